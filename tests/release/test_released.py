"""A program written against any release keeps working."""

import json
from pathlib import Path

import pytest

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


@every_release
def test_names_and_signatures_stay(release):
    now, then = surface.names(), pinned(release, "names")
    assert not then.keys() - now.keys()
    assert not [(name, why) for name, old in then.items() if old for why in breaks(old, now[name] or [])]


@every_release
def test_commands_and_flags_stay(release):
    now = surface.commands()
    for command, flags in pinned(release, "commands").items():
        assert not flags.keys() - now[command].keys(), command
        assert not [flag for flag, required in now[command].items() if required and not flags.get(flag)]


@every_release
def test_json_keys_stay(release):
    then = pinned(release, "json")
    now = surface.json_keys(then)
    assert not [(call, key) for call, keys in then.items() for key in keys if key not in now[call]]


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
