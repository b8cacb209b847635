import pytest

from helpers import run_json
from holdemml.agents import play_match
from holdemml.parsers import read_hands
from holdemml.pipeline import open_archive, simulate, validate
from holdemml.pipeline.cli import main

ONE = ("--jobs", "1")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch, tmp_path):
    monkeypatch.setattr("holdemml.agents.arena.simulation.PART_HANDS", 25)
    monkeypatch.chdir(tmp_path)


def deals(hands):
    return [frozenset(frozenset(seat.cards) for seat in hand.seats) for hand in hands]


@pytest.mark.parametrize("ending", ["xml", "phhs", "ohh", "txt"])
def test_deals_are_independent_and_stacks_come_from_the_range(ending, capsys):
    options = ["--hands", 60, "--seats", 4, "--stacks", "20,50", "--ante", 0.1, "-o", f"a.{ending}", *ONE]
    assert run_json(capsys, "simulate", "random", "call", *options)["hands"] == 60
    hands, summary = read_hands(f"a.{ending}")
    assert len(set(deals(hands))) == 60 and not summary.problems
    assert {seat.name for hand in hands for seat in hand.seats} == {"random", "call", "random-2", "call-2"}
    depths = [seat.stack / hand.big_blind for hand in hands for seat in hand.seats]
    assert 20 <= min(depths) < 22 and 48 < max(depths) <= 50


def test_sets_from_other_seeds_and_from_matches_share_nothing():
    for seed in (0, 1):
        simulate(["random"] * 3, f"{seed}.txt", hands=30, seed=seed)
    hands, summary = read_hands("0.txt", "1.txt")
    assert len(set(deals(hands))) == 60 and not summary.duplicates and not summary.problems
    assert not set(deals(hands)) & set(deals(play_match(["call"] * 3, 90, plain=True).played_hands()))


def test_shown_cards_leave_the_play_as_it_is_and_more_agents_than_seats_all_play():
    for cards in ("all", "shown"):
        simulate(["random"] * 5, f"{cards}.xml", hands=40, seats=3, cards=cards)
    every, shown = read_hands("all.xml")[0], read_hands("shown.xml")[0]
    assert [hand.actions for hand in every] == [hand.actions for hand in shown]
    assert all(seat.cards == seat.shown for hand in shown for seat in hand.seats)
    assert {bool(seat.cards) for hand in shown for seat in hand.seats} == {False, True}
    assert len({seat.name for hand in shown for seat in hand.seats}) == 5


@pytest.mark.slow
def test_tables_hold_the_hands_of_a_file_and_a_second_run_replaces_them():
    simulate(["call"], "tables", hands=80, seed=5)
    for output in ("tables", "a.xml"):
        assert simulate(["random"], output, hands=60, stacks=(5, 100)).hands == 60
    assert not validate("tables").problems
    with open_archive("tables") as archive:
        assert [played.hand for played in archive.hands()] == read_hands("a.xml")[0]
        assert len(archive.to_frame("preflop")) >= 5 * 60


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--stacks 40", "as 40,200"),
        ("--stacks 200,40", "lower figure first"),
        ("--stacks 0,40", "above zero"),
        ("--stacks 20,40 --stack 30", "one of them"),
        ("-o a.doc", "ending picks the format"),
        ("-o a.parquet", "name a folder"),
        ("bot.py:Broken", "in hand 1, Broken raised ZeroDivisionError"),
    ],
)
def test_a_wrong_call_or_a_failing_bot_writes_nothing(options, cause, tmp_path, capsys):
    bot = "from holdemml.agents import Agent\nclass Broken(Agent):\n    def policy(self, view): 1 / 0\n"
    (tmp_path / "bot.py").write_text(bot)
    assert main(["simulate", "call", "-o", "a.xml", "--hands", "5", *ONE, *options.split()]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["bot.py"]
