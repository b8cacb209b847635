from dataclasses import replace

import pytest

from helpers import play_hands, run_json
from holdemml.agents import MetaAgent, load_agent
from holdemml.agents.stored import open_clone
from holdemml.engine import Game
from holdemml.parsers import read_hands
from holdemml.parsers.writers import write_hands
from holdemml.pipeline.cli import main
from holdemml.pipeline.stages.leaks import Leaks

QUICK = ["--hands", 24, "--jobs", 1]


@pytest.fixture(scope="module")
def hands():
    agents = [load_agent(name) for name in ("regular", "hsb", "random")]
    return play_hands(agents, 520, names=["Ines", "Otto", "Wild Uli"])


@pytest.fixture
def log(hands, tmp_path):
    write_hands(hands, tmp_path / "logs" / "game.xml")
    return tmp_path / "logs"


def test_logs_become_a_ranking_clones_a_meta_agent_matches_and_a_report(
    log, hands, tmp_path, capsys, monkeypatch
):
    def quick_leaks(path, seats, seed):
        """The search itself is tested with the report."""
        found = {"bb_per_100": None, "interval": None, "note": None} | dict.fromkeys(
            ("leaks", "unproven", "prices"), ()
        )
        return Leaks(name=open_clone(path).name, seats=seats, game=Game(), **found)

    monkeypatch.setattr("holdemml.pipeline.stages.run.quick_leaks", quick_leaks)
    monkeypatch.setattr("holdemml.pipeline.stages.run._QUICK_HANDS", 0)
    out = tmp_path / "out"
    result = run_json(capsys, "run", log, "-o", out, "--top", 2, *QUICK)
    assert result["hands"] == 520
    ranked = [row["player"] for row in result["players"]]
    assert ranked[-1] == "Wild Uli"
    assert [clone["player"] for clone in result["clones"]] == ranked[:2]
    meta = load_agent(result["meta"])
    assert isinstance(meta, MetaAgent)
    assert [tactic.name for tactic in meta.tactics] == ranked[:2]
    assert [agent["name"] for agent in result["match"]["agents"]] == ["meta", "hsb", "call"]
    assert result["match"]["hands"] == result["clones_match"]["hands"] == 24
    assert [found["name"] for found in result["leaks"]] == ranked[:2]
    assert "How to beat them" in (out / "report.html").read_text(encoding="utf-8")
    assert read_hands(out / "xml")[0] == hands
    assert "Wild Uli" in (out / "report.html").read_text(encoding="utf-8")
    assert (out / "ranking.csv").read_text(encoding="utf-8").count("\n") == 4


def test_one_player_skips_the_meta_agent_and_the_output_may_lie_among_the_logs(log, capsys):
    call = ["run", log, "-o", log / "out", "--player", "Wild Uli", "--method", "paper", *QUICK]
    assert main(list(map(str, call))) == 0
    printed = capsys.readouterr().out
    assert "The meta-agent is skipped" in printed
    assert "--player 'simulated/Wild Uli'" in printed or '--player "simulated/Wild Uli"' in printed
    assert not (log / "out" / "meta.clone").exists()
    again = run_json(capsys, *call)
    assert (again["hands"], again["duplicates"], again["problems"]) == (520, 0, [])


@pytest.mark.parametrize("options", [["--top", 3], ["--pool"]])
def test_anonymous_opponents_are_cloned_as_the_pool(hands, tmp_path, capsys, options):
    def own(hand):
        seats = [replace(seat, anonymous=seat.name != "Ines") for seat in hand.seats]
        return replace(hand, seats=seats, hero=[seat.name for seat in seats].index("Ines"))

    write_hands(map(own, hands), tmp_path / "own.xml")
    result = run_json(capsys, "run", tmp_path / "own.xml", "-o", tmp_path / "out", *options, *QUICK)
    assert [clone["player"] for clone in result["clones"]] == ["Ines", "pool"]
    assert result["meta"] is None
    assert [agent["name"] for agent in result["clones_match"]["agents"]] == ["Ines", "pool", "pool-2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--player", "Inez"], "the nearest are Ines"), (["--switch", "moody"], "choose from random")],
)
def test_a_wrong_call_stops_before_any_training(log, tmp_path, capsys, options, message):
    assert main(["run", str(log), "-o", str(tmp_path / "out"), "--jobs", "1", *options]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out" / "clones").exists()


def test_the_logs_folder_is_not_taken_as_the_output(log, capsys):
    assert main(["run", str(log), "-o", str(log)]) == 2
    assert "both a source and the output" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "warned"), [("Ines", False), ("Nobody", True)])
def test_an_owner_who_is_in_no_hand_is_pointed_out(hands, tmp_path, capsys, name, warned):
    write_hands(hands[:5], tmp_path / "few.xml")
    assert main(["rank", str(tmp_path / "few.xml"), "--hero", name, "--jobs", "1"]) == 0
    assert ("is in none of the hands" in capsys.readouterr().err) == warned
