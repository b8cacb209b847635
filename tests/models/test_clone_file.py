import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import play_hands
from holdemml.agents import MetaAgent, load_agent
from holdemml.models import clone_file
from holdemml.models.clone_file import read_clone, write_clone
from holdemml.parsers import write_hands
from holdemml.pipeline import train
from holdemml.pipeline.cli import main
from holdemml.schema import UsageError
from paper_hands import deal

FIXTURES = Path(__file__).parent / "fixtures"
FIELD, PAPER, META = (FIXTURES / f"{kind}-v1.clone" for kind in ("field", "paper", "meta"))
# Recorded when the format was released. They must never change, or clones that people hold would too.
CASES = {version: json.loads((FIXTURES / f"policies-v{version}.json").read_text()) for version in (1, 2)}


def assert_recorded(agent, method, version=1):
    for case in CASES[version]:
        view = deal(case["stacks"], case["moves"], holdings=case["holdings"], board=case["board"]).view()
        policy = {f"{move.kind} {move.to}": chance for move, chance in agent.policy(view).items()}
        assert policy == pytest.approx(dict.fromkeys(policy, 0) | case[method], abs=2e-5)


def test_released_clones_give_their_recorded_policies():
    assert_recorded(load_agent(FIELD), "field")
    assert_recorded(load_agent(PAPER), "paper")


@pytest.mark.parametrize("kind", ["field", "base"])
def test_files_of_version_2_give_their_recorded_policies(kind):
    assert_recorded(load_agent(FIXTURES / f"{kind}-v2.clone"), kind, version=2)


def test_a_released_base_still_starts_a_clone(tmp_path):
    base = FIXTURES / "base-v2.clone"
    write_hands(play_hands([load_agent("regular")] * 3, 60), tmp_path / "hands.xml")
    (trained,) = train([tmp_path / "hands.xml"], tmp_path / "clones", players=["Player1"], base=base)
    assert trained.clone.started_from == read_clone(FIXTURES / "field-v2.clone").started_from is not None


def test_a_released_meta_agent_has_its_tactics_and_switch():
    meta = load_agent(META)
    assert isinstance(meta, MetaAgent) and (meta.rule.switch, meta.rule.period) == ("periodic", 2)
    assert_recorded(meta.tactics[0], "field")
    assert_recorded(meta.tactics[1], "paper")
    assert load_agent(f"{META},period=7").rule.period == 7
    with pytest.raises(UsageError, match="no setting period"):
        load_agent(f"{FIELD},period=7")


def test_a_clone_that_is_written_again_plays_the_same(tmp_path):
    write_clone(read_clone(META), tmp_path / "copy.clone")
    assert_recorded(load_agent(tmp_path / "copy.clone").tactics[0], "field")
    assert_recorded(load_agent(tmp_path / "copy.clone").tactics[1], "paper")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def changed(folder, changes, source=FIELD):
    """A copy in which each named member is replaced, dropped (None), or edited in place by a function."""
    contents = members(source)
    for name, change in changes.items():
        if callable(change):
            is_json = name.endswith(".json")
            value = json.loads(contents[name]) if is_json else np.load(io.BytesIO(contents[name]))
            change(value)
            change = json.dumps(value).encode() if is_json else npy(value)
        contents[name] = change
    with zipfile.ZipFile(folder / "changed.clone", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in contents.items():
            if data is not None:
                archive.writestr(name, data)
    return folder / "changed.clone"


def put(place, value):
    return lambda target: target.__setitem__(place, value)


def test_inputs_are_found_by_name(tmp_path):
    last = len(json.loads(members(FIELD)["clone.json"])["inputs"]) - 1

    def mirror(array):
        places = array if array.ndim == 1 else array[:, 0]
        places[places >= 0] = last - places[places >= 0]

    changes = {name: mirror for name in members(FIELD) if name.endswith(("columns.npy", "nodes.npy"))}
    path = changed(tmp_path, changes | {"clone.json": lambda index: index["inputs"].reverse()})
    assert_recorded(load_agent(path), "field")


NODES = "0/forest/preflop/nodes.npy"
FAULTS = [
    ("clone.json", put("version", 3), "newer format 3.*upgrade"),
    ("clone.json", lambda index: index["inputs"].append("tilt"), "needs the input 'tilt'.*upgrade"),
    ("clone.json", put("tactics", []), "0 tactics"),
    ("clone.json", lambda index: index["tactics"][0].update(method="magic"), "magic"),
    ("clone.json", lambda index: index["tactics"][0]["game"].update(seats=[1, 6, 99]), "game.seats"),
    ("clone.json", b"[" * 100_000, "not JSON"),
    ("clone.json", None, "clone.json is missing"),
    (NODES, put((0, 1), 0), "stray branch"),
    (NODES, put((0, 2), 10**9), "stray branch"),
    (NODES, put((0, 0), 10_000), "input that it lacks"),
    (NODES, put((0, 0), -2), "input that it lacks"),
    (NODES, put((-1, 1), 10**6), "stray leaf"),
    ("0/forest/preflop/roots.npy", put(1, -5), "root out of place"),
    ("0/network/preflop/columns.npy", put(0, 999), "input that it lacks"),
    ("0/network/postflop/first.npy", put((0, 0), np.nan), "number out of range"),
    ("0/network/postflop/last.npy", npy(np.zeros((5, 8, 2), np.float32)), "wrong shape"),
    ("0/network/postflop/second.npy", npy(np.zeros((0, 8, 2), np.float32)), "impossible size"),
    ("0/sizes.npy", npy(np.zeros((10, 10), object)), "wrong type"),
    ("0/sizes.npy", pickle.dumps([1]), "not an array"),
    ("0/trained_on.npy", npy(np.zeros(100, np.uint64))[:-8], "wrong shape"),
]


@pytest.mark.parametrize(("member", "change", "cause"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_refused_by_name(tmp_path, member, change, cause):
    with pytest.raises(UsageError, match=f"changed.clone.*{cause}"):
        read_clone(changed(tmp_path, {member: change}))


def test_an_unknown_switch_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"changed.clone.*not a switch"):
        load_agent(changed(tmp_path, {"clone.json": put("switch", {"switch": "moon"})}, META))


def test_a_clone_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(clone_file, "MOST_BYTES", 2 << 20)
    path = changed(tmp_path, {"0/trained_on.npy": npy(np.zeros(1 << 19, np.uint64))})
    assert path.stat().st_size < 1 << 20
    with pytest.raises(UsageError, match="too large"):
        read_clone(path)


@pytest.mark.parametrize(
    "data", [b"", pickle.dumps({}), FIELD.read_bytes()[:5000]], ids=["empty", "pickle", "cut"]
)
def test_a_command_refuses_in_one_line(tmp_path, capsys, data):
    (tmp_path / "bad.clone").write_bytes(data)
    assert main(["match", str(tmp_path / "bad.clone"), "call"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "bad.clone is damaged" in line


@settings(max_examples=30)
@given(place=st.integers(0, PAPER.stat().st_size - 1) | st.integers(-1500, -1), flip=st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(tmp_path, place, flip):
    data = bytearray(PAPER.read_bytes())
    data[place] ^= flip
    (path := tmp_path / f"{place}-{flip}.clone").write_bytes(data)
    try:
        agent = load_agent(path)
    except UsageError:
        return
    assert_recorded(agent, "paper")
