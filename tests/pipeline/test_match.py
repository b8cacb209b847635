import codecs
import csv
import json

import pytest

from helpers import run_json
from holdemml.agents import MetaAgent, load_agent, play_match
from holdemml.agents.bots import built_in
from holdemml.pipeline.cli import main
from holdemml.pipeline.reporting.plots import bankroll_figure

BOT = """
from holdemml.agents import Agent

print("loading")

class Chatty(Agent):
    name = "=chatty $x$"

    def policy(self, view):
        print("thinking")
        if view.setup.counts[view.seat].vpip_chances == 5:
            raise RuntimeError("tired")
        return view.call()
"""
QUICK = ("--jobs", "1", "--hands", "60")


def test_json_has_the_agents_in_order_and_the_provenance(capsys):
    result = run_json(capsys, "match", "random", "call", *QUICK, "--seed", 4, "--limit", "fixed", "--runs", 3)
    assert result["hands"] == 60
    assert [agent["name"] for agent in result["agents"]] == ["random", "call"]
    call = result["agents"][1]
    assert call["interval"][0] < call["bb_per_100"] < call["interval"][1]
    assert call["plain_interval"][0] < call["plain_bb_per_100"] < call["plain_interval"][1]
    assert (call["pfr"], call["af"], call["style"], call["runs"]["runs"]) == (0, 0, "loose-passive", 3)
    assert (result["provenance"]["seed"], result["game"]["rules"]["limit"]) == (4, "fixed")


@pytest.mark.parametrize("ending", ["xml", "txt"])
def test_the_log_is_read_back_whole(capsys, tmp_path, ending):
    log = tmp_path / f"hands.{ending}"
    run_json(capsys, "match", "random", "call", "threshold,size=1", *QUICK, "--rake", "5,3", "--log", log)
    assert run_json(capsys, "validate", log, "--jobs", 1)["hands"] == 60


def test_a_round_robin_prints_and_writes_every_pair(capsys, tmp_path):
    table = tmp_path / "table.csv"
    assert (
        main(["match", "random", "call", "call", *QUICK, "--round-robin", "--csv", str(table), "--show", "1"])
        == 0
    )
    printed = capsys.readouterr().out
    assert printed.startswith("Hand 1\n  dealt    random [")
    assert "each row against each column" in printed
    assert table.read_bytes().startswith(codecs.BOM_UTF8)
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["hands"] for row in rows] == ["40"] * 3 + ["20"] * 6


def test_a_failing_bot_is_named_and_the_results_so_far_are_kept(capsys, tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    outputs = ["--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.svg", "--log", tmp_path / "a.xml"]
    assert main(["match", f"{tmp_path / 'bot.py'}:Chatty", "call", *QUICK, *map(str, outputs), "--json"]) == 2
    printed = capsys.readouterr()
    assert json.loads(printed.out)["hands"] == 5
    assert "error: in hand 6, =chatty $x$ raised RuntimeError: tired (bot.py, line 12)" in printed.err
    assert "\n'=chatty" in (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert "=chatty $x$" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert (tmp_path / "a.xml").stat().st_size


def test_the_plot_marks_each_switch_on_the_curve():
    meta = MetaAgent([load_agent("call"), load_agent("random")], switch="periodic", period=10)
    result = play_match([meta, "call"], 60, plain=True)
    lines = {line.get_label().strip(): line for line in bankroll_figure(result).axes[0].get_lines()}
    assert lines["meta switches"].get_xdata().tolist() == [10, 20, 40, 50]
    assert lines["meta switches"].get_ydata()[0] == result.agents[0].nets[:10].sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--log a.doc", "ending picks the format"),
        ("--plot a.txt", "ending picks the format"),
        ("--csv .", "is a folder"),
        ("--csv bot.py", "one of the inputs"),
        ("--csv a.xml --log a.xml", "a file of its own"),
        ("--csv bot.py/a.csv", "cannot be written"),
        ("--stack 0", "above zero"),
        ("--show 1 --json", "--log"),
    ],
)
def test_a_wrong_call_is_refused_before_any_play(capsys, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    assert main(["match", "bot.py:Chatty", "call", *QUICK, *options.split()]) == 2
    printed = capsys.readouterr().err
    assert message in printed
    assert "thinking" not in printed


def test_bots_lists_each_with_settings_that_load(capsys):
    listed = run_json(capsys, "bots")["bots"]
    assert [bot["name"] for bot in listed] == list(built_in())
    for bot in listed:
        assert bot["description"]
        load_agent(",".join([bot["name"], *(f"{key}={value}" for key, value in bot["settings"].items())]))
    assert main(["bots"]) == 0
    assert "raise_at=0.7,call_at=0.4" in capsys.readouterr().out
