import shutil
from pathlib import Path

import pytest

from helpers import run_json
from holdemml.agents import MetaAgent, load_agent, play_match
from holdemml.agents.meta import SWITCHES
from holdemml.pipeline.cli import main
from holdemml.pipeline.cli.combine import SwitchChoice
from small_clones import small_clone


@pytest.fixture
def clones(tmp_path_factory, tmp_path, monkeypatch):
    """Two clones that are both named Jo, in the folder `clones`."""
    monkeypatch.chdir(tmp_path)
    Path("clones").mkdir()
    return [shutil.copy(small_clone(tmp_path_factory, m), f"clones/{m}.clone") for m in ("field", "paper")]


def test_the_command_offers_every_switch():
    assert list(SwitchChoice) == list(SWITCHES)


@pytest.mark.parametrize("switch", SWITCHES)
def test_the_file_alone_plays_as_its_clones_do_under_that_switch(capsys, clones, switch):
    made = run_json(capsys, "combine", "clones", "--switch", switch, "--period", 5, "-o", "both.clone")
    assert (made["name"], made["tactics"], made["period"]) == ("both", ["Jo", "Jo-2"], 5)
    assert [source["name"] for source in made["provenance"]["inputs"]] == ["field.clone", "paper.clone"]
    direct = MetaAgent([load_agent(clone) for clone in clones], switch=switch, period=5)
    expected = play_match([direct, "random"], 80, plain=True).agents[0]
    shutil.rmtree("clones")
    stored = play_match(["both.clone", "random"], 80, plain=True).agents[0]
    assert stored.nets.tolist() == expected.nets.tolist()
    assert [s.hand for s in stored.switches] == [s.hand for s in expected.switches] != []


def test_a_meta_agent_gives_its_tactics_and_a_repeat_counts_once(capsys, clones):
    run_json(capsys, "combine", *clones, "-o", "clones/meta.clone")
    assert len(run_json(capsys, "combine", "clones/meta.clone", "-o", "again.clone")["tactics"]) == 2
    assert len(run_json(capsys, "combine", "clones", "-o", "again.clone")["tactics"]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("clones/field.clone -o a.clone", "at least two different"),
        ("clones/field.clone clones/field.clone -o a.clone", "at least two different"),
        ("clones -o clones/paper.clone", "one of the inputs"),
        ("clones -o a.zip", "end in .clone"),
        ("clones hsb -o a.clone", "does not exist"),
        ("clones . -o a.clone", "neither a .clone file nor a folder of them"),
        ("clones --memory 5 -o a.clone", "no memory"),
        ("clones --switch often -o a.clone", "not one of"),
    ],
)
def test_a_wrong_call_writes_nothing(capsys, clones, arguments, message):
    assert main(["combine", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["clones"]


@pytest.mark.parametrize(
    ("options", "warnings"),
    [("hsb --jobs 1", 0), ("--jobs 1 --limit fixed --stack 10", 1), ("--jobs 2 --runs 2", 1)],
)
def test_clones_in_a_game_unlike_their_own_give_one_warning(capfd, clones, options, warnings):
    assert main(["match", "clones", "--hands", "12", "--plain", *options.split()]) == 0
    assert capfd.readouterr().err.count("warning") == warnings
