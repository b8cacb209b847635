"""The Meerkat player. Its messages are made from a history in the testbed's form."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import run_json
from holdemml.agents import Agent
from holdemml.agents.protocols.meerkat.client import play_testbed
from holdemml.agents.recipe import Recipe
from holdemml.engine import Acted, HandEnded, HandStarted, View, replay
from holdemml.engine.table import Table
from holdemml.parsers import read_hands
from holdemml.pipeline.cli import main
from holdemml.schema import UsageError

TESTS = Path(__file__).parents[1]
HISTORY = TESTS / "parsers" / "fixtures" / "meerkat" / "history.txt"
CLONE = TESTS / "models" / "fixtures" / "meta-v1.clone"
ANN, BO, CY = "Agt 1 (Demo/Ann)", "Agt 2 (Demo/Bo)", "Agt 4 (Demo/Cy)"


def cents(text):
    return round(100 * float(text))


def messages(own, player=0):
    """What the Java player of that name would send."""
    # The testbed's events have the raise that its history understates.
    for line in HISTORY.read_text().replace("raises to $0.31", "raises to $0.33").splitlines():
        sent, amounts = [], [cents(text) for text in re.findall(r"\$([\d.]+)", line)]
        cards = " ".join(re.findall(r"\[(.*?)\]", line))
        name = (re.findall(r"Agt \d \(\S+\)", line) or [""])[0]
        seat = {"seat": int(name[4])} if name else {}
        if line.startswith("Full Tilt"):
            limit, bets = "no" if "No Limit" in line else "fixed", {}
            sent = [{"event": "start", "text": line[22:25], "limit": limit, "blinds": amounts}]
        elif re.fullmatch(r"Seat .*\) \(\$.*", line):
            sent = [{"event": "sit", "text": name, "amount": amounts[0]}]
        elif line.startswith(f"Dealt to {own}"):
            sent = [{"event": "deal", "text": cards}]
        elif re.match(r"\*\*\* [FTR]", line):
            sent, bets = [{"event": "board", "text": cards}], {}
        elif "SUMMARY" in line:
            sent = [{"event": "end"}]
        elif found := re.search(r"\) (posts the \w+|calls|checks|bets|raises|folds)", line):
            added = sum(amounts) - (bets.get(name, 0) if found[1] == "raises" else 0)
            bets[name] = bets.get(name, 0) + added
            event = f"{found[1][10:]}_blind" if "posts" in line else "fold" if "folds" in line else "put_in"
            sent = [{"event": "turn"}] if name == own and "posts" not in line else []
            sent.append({"event": event, "amount": added})
        elif found := re.search(r"\) (show|muck|win)s| (return)ed", line):
            sent = [{"event": found[1] or found[2], "amount": sum(amounts), "text": cards}]
        yield from [json.dumps({"player": player} | seat | message) for message in sent]


class Recorder(Agent):
    def __init__(self):
        self.told = []

    def observe(self, event):
        self.told.append(event)

    def policy(self, view):
        self.told.append(view)
        return view.raise_to(0)


class Connection:
    def __init__(self, lines):
        self.batches, self.replies = [list(lines)], []

    def receive(self):
        return self.batches.pop() if self.batches else None

    def send(self, line):
        self.replies.append(line)


def play(lines):
    agents, warnings, connection = [], [], Connection(lines)
    recipe = Recipe("Recorder", lambda: agents.append(Recorder()) or agents[-1])
    scores = play_testbed(recipe, connection, 0, warnings.append)
    return scores, [agent.told for agent in agents], connection.replies, warnings


@pytest.mark.parametrize(("name", "big_blinds"), [(ANN, 42.0), (BO, -41.0)])
def test_an_agent_is_told_the_hands_that_the_history_gives(name, big_blinds):
    scores, [told], _, warnings = play(messages(name))
    assert (scores, warnings) == ([(name, 3, big_blinds, 0)], [])
    hands = read_hands(HISTORY)[0]
    assert [e.action for e in told if isinstance(e, Acted)] == [a for hand in hands for a in hand.actions]
    for hand, ended in zip(hands, [e for e in told if isinstance(e, HandEnded)], strict=True):
        replay(ended.hand)
        assert (ended.hand.nets(), ended.net) == (hand.nets(), hand.nets()[ended.seat])
        assert all(seat.cards == seat.shown for seat in ended.hand.seats if seat.name != name)
    for view in [view for view in told if isinstance(view, View)]:  # as agents that look ahead rebuild it
        assert Table.from_view(view).view(view.cards, view.board) == view


def test_heads_up_the_button_has_the_big_blind_and_a_mucked_hand_stays_unseen():
    _, [told], _, _ = play(messages(ANN))
    assert (told[0].setup.names, told[0].seat, told[0].setup.posts[1][:2]) == ((ANN, BO), 0, (1, "big_blind"))
    other = next(event for event in told if isinstance(event, HandEnded)).hand.seats[1]
    assert (other.mucked, other.cards) == (True, ())


def test_stacks_are_the_testbeds_and_counts_follow_the_names():
    _, [told], _, _ = play(messages(ANN))
    setup = [event.setup for event in told if isinstance(event, HandStarted)][1]
    assert (setup.names, setup.stacks, setup.rules.limit) == ((CY, ANN, BO), (50, 274, 126), "fixed")
    assert [counts.vpips for counts in setup.counts] == [0, 1, 1]


def test_a_raise_is_answered_as_its_step_and_a_turn_with_no_decision_by_a_check():
    assert play(messages(ANN))[2][:3] == ["2", "10", "20"]
    _, [told], replies, _ = play(line for line in list(messages(CY))[-22:])
    assert replies == ["2", "call"]
    assert sum(isinstance(view, View) for view in told) == 1


def test_each_permutation_has_a_fresh_agent_and_the_scores_add_up_by_name():
    scores, told, _, _ = play([*messages(ANN, 0), *messages(BO, 1), *messages(ANN, 2)])
    assert scores == [(ANN, 6, 84.0, 0), (BO, 3, -41.0, 0)]
    assert told[2] == told[0]


def test_a_hand_that_cannot_be_followed_is_given_up_and_still_counted():
    lines = list(messages(ANN))
    lines.insert(6, json.dumps({"player": 0, "event": "other", "text": "of type 10"}))
    scores, _, replies, [warning] = play(lines)
    assert scores == [(ANN, 3, 42.0, 1)]
    assert "in hand 701" in warning
    assert replies[:2] == ["fold", "fold"]


def test_another_programs_line_is_an_error():
    with pytest.raises(UsageError, match="export and compile it again"):
        play(["MATCHSTATE:0:0::AhKh|"])


def test_the_command_says_who_runs_it(capsys):
    assert main(["serve", "call", "--protocol", "meerkat"]) == 2
    assert "export --to meerkat" in capsys.readouterr().err


def test_the_export_holds_the_clone_under_a_name_that_java_can_pass_on(capsys, tmp_path):
    files = [
        Path(file) for file in run_json(capsys, "export", CLONE, "--to", "meerkat", "-o", tmp_path)["files"]
    ]
    [settings] = [file for file in files if file.suffix == ".pd"]
    values = dict(re.findall(r"(?m)^(\w+)=(.*)", settings.read_text(encoding="ascii")))
    assert (settings.parent / values["AGENT"]).read_bytes() == CLONE.read_bytes()
    assert f"{values['AI_NAME']}/{values['PLAYER_NAME']}" in (settings.parent / "README.md").read_text()


@pytest.mark.slow
def test_the_java_player_plays_a_hand_against_a_stand_in_for_the_api(capsys, tmp_path):
    if not shutil.which("javac"):
        pytest.skip("there is no Java compiler on PATH")
    files = run_json(capsys, "export", CLONE, "--to", "meerkat", "-o", tmp_path)["files"]
    [settings] = [Path(file) for file in files if file.endswith(".pd")]
    (settings.parent / "raiser.py").write_text(
        "from holdemml.agents import Agent\nclass Raiser(Agent):\n"
        "  def policy(self, view): return view.raise_pot()"
    )
    text = re.sub("AGENT=.*", "AGENT=raiser.py:Raiser", settings.read_text())
    settings.write_text(text.replace("OPTIONS=", "OPTIONS=--json "))
    sources = [
        *(TESTS / "agents" / "meerkat_stand_in").glob("*.java"),
        settings.with_name("HoldemmlPlayer.java"),
    ]
    subprocess.run(["javac", "-d", tmp_path, *sources], check=True)
    printed = subprocess.check_output(["java", "-cp", tmp_path, "OneHand", settings], text=True)
    moves, scores = printed.split("\n", 1)
    assert moves == "4 0.01 0.04, 3 0.0 0.12"  # a raise by the pot, and a bet of it
    [score] = json.loads(scores)["agents"]
    assert (score["name"], score["hands"], score["big_blinds"], score["faults"]) == ('Zoë "1"', 1, 3, 0)
