"""The tree search, its model of an opponent, and the compiled betting that the searches share."""

import numpy as np
import pytest

from helpers import play_hands
from holdemml.agents import Agent, load_agent
from holdemml.engine import hand_strength
from holdemml.engine.cards import parse_cards
from paper_hands import deal

TO_THE_RIVER = "c c c c c c"


def view(cards, moves="", stacks=(1000, 1000), board="3h4cJh 8s 2d"):
    return deal(stacks, moves, board=board).view().with_cards(parse_cards(cards))


def test_a_last_call_is_valued_by_the_pots_that_it_can_win():
    bot, royal = load_agent("mcts"), "QhJhTh 2c 3d"
    for cards, net in [("AhKh", 20 + 990), ("5c4d", -990)]:
        spot = view(cards, f"{TO_THE_RIVER} 990", board=royal)
        assert bot.action_values(spot)[1] == pytest.approx([0, net], abs=10)
    # With 90 behind, the nuts win 90 from each of two deep stacks, and the 30 that were there.
    short = view("AhKh", "c c c " * 3 + "990 c", (1000, 1000, 100), royal)
    assert bot.action_values(short)[1] == pytest.approx([0, 210], abs=0.1)


def test_more_iterations_make_the_values_surer():
    spot = view("AdQc", "30 c")
    few, many = (load_agent(f"mcts,iterations={count}").action_values(spot)[2] for count in (200, 3200))
    assert many.mean() == pytest.approx(few.mean() / 4, rel=0.4)


def test_it_plays_a_table_of_strangers_soundly():
    bot, six = load_agent("mcts"), [1000] * 6
    assert bot.policy(view("7d2c", "", six)).kind == "fold"
    assert bot.policy(view("AdAc", "30", six)).kind != "fold"
    assert bot.policy(view("Kd9c", "1000", six)).kind == "fold"
    assert bot.policy(view("AdAc", "1000", six)).kind == "call"
    assert bot.policy(view("6s5s", f"{TO_THE_RIVER} c")).kind == "raise"


class Shover(Agent):
    def policy(self, view):
        return view.all_in()


class Timid(Agent):
    """Checks every hand down, and on the river calls only with the nuts or nearly."""

    def policy(self, view):
        weak = view.round == 3 and hand_strength(view.cards, view.board).hs < 0.97
        return view.fold() if weak else view.call()


def after_playing(*opponents, bot="mcts,iterations=20"):
    bot = load_agent(bot)
    for opponent in opponents:
        play_hands([bot, opponent], 150, names=["P0", "P1"])
    return bot


def test_it_learns_to_call_one_who_always_moves_in():
    spot = view("Kd9c", "1000")  # 58% against any two cards
    assert after_playing(Shover()).policy(spot).kind == "call"
    assert after_playing(Shover(), bot="mcts,iterations=1,learn=off").policy(spot).kind == "fold"


def test_it_bluffs_one_who_folds_and_stops_when_that_player_changes():
    spot, caller = view("7d5c", TO_THE_RIVER), load_agent("call")
    assert after_playing(Timid()).policy(spot).kind == "raise"
    values = after_playing(Timid(), caller, caller).action_values(spot)[1]
    assert np.argmax(values) == 0
