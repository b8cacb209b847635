"""Called from Python, no stage writes to the terminal unless it is asked to."""

from types import SimpleNamespace

import pytest
from sample_log import hand_text, save

from helpers import play_hands
from holdemml import pipeline
from holdemml.agents import load_agent
from holdemml.parsers import write_hands
from holdemml.pipeline.messages import watching
from holdemml.pipeline.terminal import console

CALLS = {
    "open_archive": lambda stage, at: stage(at.logs).__enter__(),
    "convert": lambda stage, at: stage(at.logs, "xml"),
    "validate": lambda stage, at: stage(at.logs),
    "extract": lambda stage, at: stage(at.logs, "tables"),
    "aliases": lambda stage, at: stage(at.logs, "aliases.csv"),
    "rank": lambda stage, at: stage(at.archive),
    "stats": lambda stage, at: stage(at.archive, [at.player]),
    "hands": lambda stage, at: stage(at.archive, line="c x"),
    "tournaments": lambda stage, at: stage(at.logs),
    "compare": lambda stage, at: stage(at.archive, at.player),
    "train": lambda stage, at: stage(at.logs, "clones", top=5, min_hands=0, method="paper"),
    "pretrain": lambda stage, at: stage(at.logs, "base.clone", simulated=50),
    "evaluate": lambda stage, at: stage(at.clones, at.logs, public=False),
    "combine": lambda stage, at: stage([*at.clones, *at.clones], "meta.clone"),
    "match": lambda stage, at: stage([*at.clones, "call", "call"], hands=4, plain=True),
    "ask": lambda stage, at: stage(at.clones, "r3", seats=2, on=at.archive),
    "leaks": lambda stage, at: stage("call", effort=0.001, hands=0),
    "review": lambda stage, at: stage(at.archive, player="Ines", top=1, most=1),
    "simulate": lambda stage, at: stage(["call"], "simulated.xml", hands=2),
    "export": lambda stage, at: stage(at.clones[0], "ranges", to="ranges", seats=[3]),
    "run": lambda stage, at: stage(at.logs, "out", players=["Ines"], method="paper", hands=2),
    "demo": lambda stage, at: stage("demo", hands=6),
}


@pytest.fixture(scope="module")
def at(tmp_path_factory):
    """Logs that give cause for a warning, and what the stages make of them."""
    folder = tmp_path_factory.mktemp("messages")
    logs = folder / "logs"
    write_hands(play_hands([load_agent("call")] * 2, 32, names=["Ines", "Otto"]), logs / "game.xml")
    save(logs / "wrong.txt", hand_text(2).replace("$6.90", "$6.91"))
    with pipeline.open_archive(logs) as archive:
        trained = pipeline.train(archive, folder / "clones", players=["Ines", "Otto"], method="paper")
        clones = [one.path for one in trained]
        yield SimpleNamespace(logs=logs, archive=archive, player=archive.find("Ines"), clones=clones)


@pytest.fixture(autouse=True)
def impatient(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(console, "_QUIET_SECONDS", -1)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(pipeline.__all__) - {"verbose", "report"}))
def test_a_stage_prints_nothing(name, at, capfd, monkeypatch):
    """`report` is the last step of `run`."""
    monkeypatch.setattr("holdemml.pipeline.stages.demo.run", lambda *_, **__: None)  # it has its own turn
    CALLS[name](getattr(pipeline, name), at)
    assert capfd.readouterr() == ("", "")


def test_warnings_are_logged_and_shown_once_when_asked_for(at, capfd, caplog):
    with pipeline.open_archive(at.logs):
        assert "1 hand rejected" in caplog.text
    with pipeline.verbose(), pipeline.verbose(), pipeline.open_archive(at.logs):
        printed = capfd.readouterr()
    assert not printed.out and "Reading: 100%" in printed.err
    assert printed.err.count("warning: 32 hands accepted, but 1 hand rejected") == 1
    pipeline.validate(at.logs)
    assert capfd.readouterr() == ("", "")


def test_a_watcher_takes_the_place_of_the_bar(at, capfd):
    seen = {}
    with pipeline.verbose(), watching(lambda title, done, total: seen.update({title: done / total})):
        pipeline.validate(at.logs)
    assert seen["Reading"] == 1 and capfd.readouterr() == ("", "")
