"""A program written against any release keeps working."""

import io
import json
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import pytest

from holdemml import engine
from holdemml.agents import environment
from holdemml.models.features import FEATURES, features
from release import surface

RELEASES = sorted(Path(__file__).parent.glob("*.jsonl"))
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)


def pinned(release, part):
    rows = map(json.loads, release.read_text().splitlines())
    return {name: value for kind, name, value in rows if kind == part}


def breaks(old, new):
    """Why a call that suited the old parameters might fail with the new ones."""
    now = {name: (at, kind, required) for at, (name, kind, required) in enumerate(new)}
    for at, (name, kind, required) in enumerate(old):
        if name not in now:
            yield f"{name} is gone"
        elif kind != "KEYWORD_ONLY" and now[name][1] != kind:
            yield f"{name} is passed in another way"
        elif kind.startswith("POSITIONAL") and now[name][0] != at:
            yield f"{name} has moved"
        elif now[name][2] and not required:
            yield f"{name} is now required"
    known = {name for name, _, _ in old}
    yield from [f"{name} is new and required" for name, _, must in new if must and name not in known]


def broken_names(then):
    now = surface.names()
    changed = [
        f"{name}: {why}" for name, old in then.items() if old for why in breaks(old, now.get(name) or [])
    ]
    return sorted(then.keys() - now.keys()) or changed


def broken_flags(then):
    now, found = surface.commands(), []
    for command, flags in then.items():
        offered = now.get(command, {})
        found += [(command, flag) for flag in flags if flag not in offered]
        found += [(command, flag) for flag, required in offered.items() if required and not flags.get(flag)]
    return found


def lost_keys(then, keys_of=surface.json_keys):
    now = {call: keys_of(call) for call in then}
    return [(call, key) for call, keys in then.items() for key in keys if key not in now[call]]


def lost_routes(then):
    now = {call: surface.routes(call, requests) for call, (requests, _) in then.items()}
    return [(call, one) for call, (_, routes) in then.items() for one in routes if one not in now[call]]


@every_release
def test_names_and_signatures_stay(release):
    assert broken_names(pinned(release, "names")) == []


@every_release
def test_commands_and_flags_stay(release):
    assert broken_flags(pinned(release, "commands")) == []


@pytest.mark.slow
def test_json_keys_and_routes_stay(tmp_path, monkeypatch):
    """Releases share most of their calls, so each is made once."""
    monkeypatch.chdir(tmp_path)
    keys_of = cache(surface.json_keys)
    for release in RELEASES:
        assert lost_keys(pinned(release, "json"), keys_of) == [], release.stem
        assert lost_routes(pinned(release, "routes")) == [], release.stem


def test_the_environment_observes_what_the_first_release_did():
    """A policy that was trained on `Holdem-v0` takes a vector of that length and order."""
    then = [name.split()[1] for name in pinned(RELEASES[0], "names") if name.startswith("feature ")]
    table = environment.HoldemEnv()
    observation, _ = table.reset(seed=0)
    assert list(environment.FEATURES) == then
    assert observation.shape == table.observation_space.shape == (82,)
    every = dict(zip(FEATURES, features(table.view), strict=True))
    assert observation.tolist() == [every[name] for name in then]


def test_this_version_is_pinned():
    assert surface.this_release() in RELEASES


def test_a_removed_name_is_noticed(monkeypatch):
    monkeypatch.setattr(engine, "__all__", [name for name in engine.__all__ if name != "replay"])
    monkeypatch.delattr(engine.View, "all_in")
    assert broken_names(pinned(RELEASES[0], "names")) == ["engine.View.all_in", "engine.replay"]


def test_a_removed_flag_is_noticed(monkeypatch):
    app = surface.get_command(surface.build_app())
    odds = app.commands["odds"]
    odds.params = [option for option in odds.params if "--board" not in option.opts]
    monkeypatch.setattr(surface, "get_command", lambda _: app)
    assert broken_flags(pinned(RELEASES[0], "commands")) == [("odds", "--board")]


def test_a_removed_key_is_noticed(monkeypatch):
    def without_descriptions(arguments, main=surface.main):
        with redirect_stdout(io.StringIO()) as printed:
            status = main(arguments)
        print(printed.getvalue().replace('"description"', '"about"'))
        return status

    monkeypatch.setattr(surface, "main", without_descriptions)
    assert lost_keys({"bots": pinned(RELEASES[0], "json")["bots"]}) == [("bots", ".bots[].description")]


@pytest.mark.slow
def test_a_removed_route_is_noticed(monkeypatch, tmp_path):
    def without_reviews(app, requests, answers=surface._answers):
        app.routes[:] = [route for route in app.routes if "review" not in route.path]
        return answers(app, requests)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(surface, "_answers", without_reviews)
    [(call, (_, routes))] = pinned(RELEASES[0], "routes").items()
    paths = [route for route in routes if route.count(" ") == 1]
    assert lost_routes({call: ([], paths)}) == [(call, "GET /api/review/{number}")]


@pytest.mark.parametrize(
    "changed",
    [
        lambda a, *, c=0: 0,
        lambda b, a, *, c=0: 0,
        lambda a, *, b=0, c=0: 0,
        lambda a, b=0, *, c: 0,
        lambda a, b=0, *, c=0, d: 0,
    ],
)
def test_a_breaking_change_of_signature_is_noticed(changed):
    old = surface.parameters(lambda a, b=0, *, c=0: 0)
    assert list(breaks(old, surface.parameters(changed)))
    assert not list(breaks(old, surface.parameters(lambda a, b=0, e=0, *, c=0, d=0: 0)))
