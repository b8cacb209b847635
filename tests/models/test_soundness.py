"""The base model, and a clone of a few hands, where no log has been."""

from dataclasses import replace

import numpy as np
import pytest

from holdemml.agents import Agent, load_agent
from holdemml.agents.blunders import blunder_rates
from holdemml.agents.stored import SHIPPED_BASE, open_clone
from holdemml.engine import Game, spot
from holdemml.engine.cards import HOLDINGS, parse_cards
from holdemml.engine.game import standard_rules
from holdemml.engine.strength.preflop import preflop_equity
from holdemml.engine.view import FOLD
from holdemml.models.evaluation.verdict import blunders_made, verdict
from holdemml.models.features import features
from holdemml.models.field.offsets import fit_offsets, shifted
from holdemml.models.field.teacher import Teacher
from holdemml.models.spot_kinds import count_kinds
from small_clones import small_clone

TABLES = [
    (2, Game()),
    (6, Game(stack=30_000, straddle=200)),
    (10, Game(stack=1500, ante=12)),
    (4, Game(rules=standard_rules("fixed"))),
    (3, Game(rules=standard_rules("pot"))),
]


@pytest.fixture(params=["base", "clone"])
def agent(request, tmp_path_factory):
    return load_agent("base" if request.param == "base" else small_clone(tmp_path_factory))


def test_the_shipped_base_is_small():
    assert SHIPPED_BASE.stat().st_size < 10**7


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "game"), TABLES)
def test_it_makes_no_blunders_at_any_table(agent, seats, game):
    assert not blunders_made(blunder_rates(agent, game, seats, spots=12))


@pytest.mark.parametrize("stack", [10, 30, 100])
def test_shoving_any_two_cards_into_its_big_blind_loses(agent, stack):
    moves, probabilities = agent.range_policy(spot("a", seats=2, stack=stack))
    folds, equities = probabilities[:, moves.index(FOLD)], np.array(list(map(preflop_equity, HOLDINGS)))
    shover = np.mean(folds + (1 - folds) * stack * (1 - 2 * equities))
    assert shover < 0.3 * (stack == 10)  # at 10 big blinds, a Nash caller too gives up a little


def test_it_does_not_call_off_with_nothing(agent):
    view = spot("r2.5 c / x b50% c / x x / x a", seats=2, board="Kh8h3cTs2d", cards="5d4c")
    assert agent.policy(view)[FOLD] > 0.9


def test_blunders_are_found_in_a_bot_that_makes_them():
    class Timid(Agent):
        def policy(self, view):
            return view.fold() if view.round else view.call()

    rates = blunder_rates(Timid(), Game(), 3, spots=6)
    assert rates == {"nuts": 0.75, "monster": 1, "kings": 0, "cheap": 1}


def test_a_clone_that_blunders_is_no_likeness():
    good = {"hands": 2000, "tested": 500, "big_pots": 50, "over_base": (0.3, 0.4), "over_field": (0.01, 0.03)}
    good["told_apart"] = {"auc": 0.55, "interval": (0.4, 0.7)}
    grade, text, more = verdict(blunders={"nuts": 0.001}, **good)
    assert (grade, more) == ("likeness", 2000) and "2,000 more hands" in text
    told = {"auc": 0.85, "interval": (0.7, 0.95)}
    assert verdict(blunders={}, **good | {"told_apart": told}).grade == "rough likeness"
    grade, text, _ = verdict(blunders={"nuts": 0.12}, **good)
    assert grade == "blunders" and "folds the nuts (12.0%" in text
    assert verdict(blunders={}, **good | {"over_field": (-0.01, 0.03)})[::2] == ("typical", 6000)


def test_the_teacher_calls_a_short_shove_about_as_nash_does():
    """At 10 big blinds heads-up, the equilibrium shoves 58% of hands and calls with 37%."""
    teacher, anything = Teacher(()), np.ones(len(HOLDINGS))
    shoves = teacher.policy(spot("", seats=2, stack=10), [anything] * 2, 1000)[:, 2]
    calls = teacher.policy(spot("a", seats=2, stack=10), [anything, shoves + 1e-9], 0)[:, 1]
    assert (shoves.mean(), calls.mean()) == pytest.approx((0.58, 0.37), abs=0.1)


def test_a_clone_counts_the_decisions_like_a_spot(tmp_path_factory):
    clone = open_clone(small_clone(tmp_path_factory))
    assert clone.spot_counts.sum() == clone.decisions
    assert clone.seen(spot("", seats=3)) == 200  # its turns on the button, in 600 hands
    assert clone.seen(spot("", seats=3, stack=10)) == clone.seen(spot("", seats=2)) == 0
    small, large = (spot(f"r3 c / x {bet}", seats=2, board="Kh8h3c") for bet in ("b33%", "b200%"))
    rows = [features(small.with_cards(parse_cards(cards))) for cards in ("AsAd", "7c2d")]
    counted = replace(clone, spot_counts=count_kinds(np.array(rows)))
    assert (counted.seen(small), counted.seen(large)) == (2, 0)


def test_a_few_surprising_folds_move_no_strong_hand_and_many_are_believed():
    def folds(decisions, expected):
        """After folding in half of so many decisions, each thought a one-in-a-thousand fold."""
        cells, actions = np.zeros(decisions, np.int64), np.arange(decisions) % 2
        offsets = fit_offsets(cells, actions, np.tile(np.float32([0.001, 0.9, 0.099]), (decisions, 1)))
        return shifted(np.float32([[expected, 1 - expected, 0]]), offsets[:1])[0, 0]

    assert folds(6, 0.01) < 0.05
    assert folds(300, 0.001) == pytest.approx(0.5, abs=0.05)
