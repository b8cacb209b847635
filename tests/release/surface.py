"""What a release promises to programs: names, signatures, commands, flags and JSON keys.

`python tests/release/surface.py FILE` records those of the installed code, for a new release.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import sys
import tempfile
from importlib import import_module
from pathlib import Path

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
]


def parameters(function):
    """Each parameter as [name, kind, whether it is required]."""
    found = inspect.signature(function).parameters.values()
    optional = ("VAR_POSITIONAL", "VAR_KEYWORD")
    return [[p.name, p.kind.name, p.default is p.empty and p.kind.name not in optional] for p in found]


def _ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("holdemml")


def names():
    """Each public name, with its parameters if it can be called."""
    found = {}
    for package in PACKAGES:
        module = import_module(f"holdemml.{package}")
        for name in getattr(module, "__all__", []):
            thing, path = getattr(module, name), f"{package}.{name}"
            found[path] = None
            if _ours(thing) and callable(thing):
                with contextlib.suppress(ValueError):  # an exception without its own __init__
                    found[path] = parameters(thing)
            if _ours(thing) and inspect.isclass(thing):
                members = {name for base in thing.__mro__ if _ours(base) for name in vars(base)}
                if dataclasses.is_dataclass(thing):
                    members |= {field.name for field in dataclasses.fields(thing)}
                for member in sorted(name for name in members if not name.startswith("_")):
                    value = getattr(thing, member, None)
                    method = inspect.isfunction(value) or inspect.ismethod(value)
                    found[f"{path}.{member}"] = parameters(value) if method else None
    return found


def commands():
    """Each command's flags and arguments, and whether each is required."""
    return {
        name: {
            flag if flag.startswith("-") else f"argument {at}": option.required
            for at, option in enumerate(command.params)
            for flag in option.opts + option.secondary_opts
        }
        for name, command in get_command(build_app()).commands.items()
    }


def key_paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from key_paths(inner, f"{path}[]")


def json_keys(calls):
    """The path of every key that each call prints. The calls run in turn, in an empty folder."""
    found = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for call in calls:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                assert main([*call.split(), "--json"]) == 0, call
            found[call] = sorted(set(key_paths(json.loads(printed.getvalue()))))
    return found


if __name__ == "__main__":
    parts = {"names": names(), "commands": commands(), "json": json_keys(CALLS)}
    lines = [json.dumps([part, *item]) for part, items in parts.items() for item in items.items()]
    Path(sys.argv[1]).write_text("\n".join(lines) + "\n")
