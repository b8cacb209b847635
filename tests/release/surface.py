"""What a release promises to programs: names, signatures, commands, flags, routes and JSON keys.

`python tests/release/surface.py` records those of the code at hand, under the version in `pyproject.toml`.
It uses only what every release has, so that it can look at any of them.
"""

import asyncio
import contextlib
import dataclasses
import inspect
import io
import json
import re
import tempfile
import tomllib
import typing
from enum import Enum
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import httpx
from typer.main import get_command

from holdemml.pipeline.cli import build_app, main

PACKAGES = [
    "pipeline",
    "agents",
    "agents.environment",
    "models",
    "models.features",
    "parsers",
    "engine",
    "schema",
]
# As small as they can be while they still print every key.
CALLS = [
    "match regular,name=Ida regular,looseness=0.5,name=Jo call --hands 240 --plain --log hands.xml --jobs 1",
    "match regular hsb --hands 8 --jobs 1",
    "validate hands.xml --jobs 1",
    "convert hands.xml -o xml --jobs 1",
    "extract hands.xml -o tables --jobs 1",
    "rank tables --min-hands 10 --jobs 1",
    "aliases tables -o aliases.csv --jobs 1",
    "stats tables --player Jo --by position --jobs 1",
    "train tables --player Jo --player Ida -o clones --jobs 1",
    "evaluate clones/Jo.clone --on tables --jobs 1",
    "compare tables --player Jo --jobs 1",
    "combine clones -o meta.clone",
    "export clones/Jo.clone --to ranges --seats 2 -o ranges",
    "run tables --player Jo --method paper --min-hands 10 --hands 6 -o run --jobs 1",
    "odds AdQc --board 3h4cJh",
    "bots",
    "odds AdQc --board 3h4cJh --against QQ+",
    "simulate call --hands 2 -o simulated.xml --jobs 1",
    "hands tables --player Jo --top 1 --jobs 1",
    "tournaments summary.txt --jobs 1",
    "ask clones/Jo.clone --line r3 --seats 2 --cards AdQc --run-outs 4 --on tables",
    "leaks call --effort 0.05 --hands 0 --top 1 --jobs 1",
    "review tables --player Jo --clones clones --top 1 --most 3 --jobs 1",
    "train tables --update -o clones --jobs 1",
    "pretrain tables --simulated 50 -o base.clone --jobs 1",
]
# Each server, with the requests whose answers are pinned. All of its routes are.
SERVERS = {
    "play hsb --seed 0": ["GET /api/state", "POST /api/move", "GET /api/review/1", "GET /api/values/1"],
    "study tables --clones clones --jobs 1": [
        "GET /api/study/overview",
        "GET /api/study/players",
        "GET /api/study/player/results?name=Jo",
        "GET /api/study/player/statistics?name=Jo",
        "GET /api/study/hands?player=Jo&top=1",
        "GET /api/study/spot",
        "GET /api/study/clones",
    ],
}
# A program can reach these parts of results, but docs/python.md does not promise them.
INTERNAL = ("models.read_clone().base.", "pipeline.leaks().prices", "pipeline.hands().following")
HERE = Path(__file__).parent
SUMMARY = """\
PokerStars Tournament #3100200300, No Limit Hold'em
Buy-In: $9.80/$1.20 USD
2 players
Total Prize Pool: $19.60 USD
Tournament started 2024/03/09 15:00:00 ET

  1: Ida (Canada), $19.60 (100%)
  2: Jo (Italy),

You finished in 1st place.
"""
_CLASS_OF_HOLDINGS = re.compile(r"[2-9TJQKA]{2}[so]?")


def parameters(function):
    """Each parameter as [name, kind, whether it is required]."""
    found = inspect.signature(function).parameters.values()
    optional = ("VAR_POSITIONAL", "VAR_KEYWORD")
    return [[p.name, p.kind.name, p.default is p.empty and p.kind.name not in optional] for p in found]


def _ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("holdemml")


def _result_names(kind, path, *, top=True):
    """The fields of the record that a function returns, and of the named tuples in it."""
    for inner in (*typing.get_args(kind), *getattr(kind, "__orig_bases__", ())):
        yield from _result_names(inner, path, top=top)
    if not (inspect.isclass(kind) and _ours(kind)):
        return
    if top and hasattr(kind, "to_frame"):
        yield f"{path}.to_frame"
    if hasattr(kind, "_fields") or (top and dataclasses.is_dataclass(kind)):
        for name, inner in inspect.get_annotations(kind).items():
            if not name.startswith("_"):
                yield f"{path}.{name}"
                yield from _result_names(inner, f"{path}.{name}", top=False) if top else ()


def names():
    """Each public name, built-in bot and feature, with its parameters if it can be called."""
    found = {}
    for package in PACKAGES:
        module = import_module(f"holdemml.{package}")
        for name in getattr(module, "__all__", []):
            thing, path = getattr(module, name), f"{package}.{name}"
            found[path] = None
            if _ours(thing) and callable(thing):
                with contextlib.suppress(ValueError):  # an exception without its own __init__
                    found[path] = parameters(thing)
            if _ours(thing) and inspect.isfunction(thing):
                found |= dict.fromkeys(_result_names(inspect.signature(thing).return_annotation, f"{path}()"))
            if _ours(thing) and inspect.isclass(thing):
                members = {name for base in thing.__mro__ if _ours(base) for name in vars(base)}
                if dataclasses.is_dataclass(thing):
                    members |= {field.name for field in dataclasses.fields(thing)}
                for member in sorted(name for name in members if not name.startswith("_")):
                    value = getattr(thing, member, None)
                    method = inspect.isfunction(value) or inspect.ismethod(value)
                    found[f"{path}.{member}"] = parameters(value) if method else None
    for name, bot in import_module("holdemml.agents.bots").built_in().items():
        found[f"bot {name}"] = [[setting, "KEYWORD_ONLY", must] for setting, _, must in parameters(bot)]
    found |= dict.fromkeys(f"feature {name}" for name in import_module("holdemml.models").FEATURES)
    return {name: value for name, value in found.items() if not name.startswith(INTERNAL)}


def _choices(kind):
    if inspect.isclass(kind) and issubclass(kind, Enum):
        return [member.value for member in kind]
    return [choice for inner in typing.get_args(kind) for choice in _choices(inner)]


def commands():
    """Each command's arguments, flags and their choices, and whether each is required."""
    app, found = get_command(build_app()), {}
    for name, command in {"": app, **app.commands}.items():
        flags = found[name] = {}
        declared = inspect.signature(command.callback).parameters
        for at, option in enumerate(command.params):
            for flag in option.opts + option.secondary_opts:
                flags[flag if flag.startswith("-") else f"argument {at}"] = option.required
            flags |= {
                f"{option.opts[0]} {choice}": False for choice in _choices(declared[option.name].annotation)
            }
    return found


def key_paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            key = "<class>" if _CLASS_OF_HOLDINGS.fullmatch(key) else key
            yield f"{path}.{key}"
            yield from key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from key_paths(inner, f"{path}[]")


def json_keys(call):
    """The path of every key that a call prints. It needs the files that the earlier `CALLS` left here."""
    if "summary.txt" in call:
        Path("summary.txt").write_text(SUMMARY)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main([*call.split(), "--json"]) == 0, call
    return sorted(set(key_paths(json.loads(printed.getvalue()))))


async def _answers(app, requests):
    """Each route, and the keys of these requests' answers. A move calls until the hand is over."""
    # Scripts and style sheets are the pages' own business.
    routes = [route for route in app.routes if "." not in route.path]
    found = [f"{method} {route.path}" for route in routes for method in route.methods - {"HEAD"}]
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client:
        for request in requests:
            method, path = request.split()
            answer = (await client.get(path if method == "GET" else "/api/state")).json()
            while method == "POST" and (hand := answer["hand"])["choices"]:
                order = {"sitting": answer["sitting"], "hand": hand["number"], "turn": hand["turn"]}
                answer = (await client.post(path, json=order | {"kind": "call"})).json()
            assert "error" not in answer, (request, answer)
            found += [f"{request} {key}" for key in key_paths(answer)]
    return sorted(set(found))


def routes(call, requests):
    """What a command would serve. Its application is called in this process, in place of the server."""
    found = []

    def run(server, sockets):
        found.extend(asyncio.run(_answers(server.config.app, requests)))

    with patch("uvicorn.Server.run", run), contextlib.redirect_stdout(io.StringIO()):
        assert main([*call.split(), "--no-browser", "--port", "0"]) == 0, call
    return found


def record(path, calls, servers):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        parts = {
            "names": names(),
            "commands": commands(),
            "json": {call: json_keys(call) for call in calls},
            "routes": {call: [requests, routes(call, requests)] for call, requests in servers.items()},
        }
    lines = [json.dumps([part, *item]) for part, items in parts.items() for item in items.items()]
    path.write_text("\n".join(lines) + "\n")


def this_release():
    version = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text())["project"]["version"]
    return HERE / f"{version.rpartition('.')[0]}.jsonl"


if __name__ == "__main__":
    record(this_release(), CALLS, SERVERS)
