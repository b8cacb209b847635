import math
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import play_hands
from holdemml.agents import Agent, load_agent
from holdemml.engine import Game, decisions
from holdemml.engine.stats.history import with_counts
from holdemml.models.evaluation.classifier import CONTEXT, tell_apart
from holdemml.models.examples import Collector, Role
from holdemml.models.features import features
from holdemml.models.size_habits import fit_habits, habit_totals
from holdemml.models.sizes import ALL_IN, NO_SIZE, Stakes


class Sizer(Agent):
    """Bets when it may, to a total that a rule gives."""

    def __init__(self, rule):
        self.rule, self.rng = rule, Random(0)

    def policy(self, view):
        if view.to_call > view.big_blind or (view.round and view.to_call) or self.rng.random() < 0.4:
            return view.call()
        return view.raise_to(self.rule(view, self.rng))


def typed(view, rng):
    return 50 * round((max(view.bets) + (view.pot + view.to_call) * rng.uniform(0.4, 1)) / 50)


def half_pot(view, rng):
    return view.pot // 2 if view.round else rng.randrange(201, 400)


def watched(rule, hands=250, blinds=(100,)):
    collector, games = (
        Collector(),
        [Game(small_blind=blind // 2, big_blind=blind, stack=500 * blind) for blind in blinds],
    )
    dealt = [hand for game in games for hand in play_hands([Sizer(rule), Sizer(half_pot)], hands, game=game)]
    for played in with_counts(dealt):
        collector.add(played, {[seat.name for seat in played.hand.seats].index("Player1"): Role(1, True)})
    examples = collector.examples()
    habits = fit_habits(examples.decisions, np.random.default_rng(0))
    sized = examples.decisions["size_class"] != NO_SIZE
    totals = habit_totals(habits, examples.rows, np.ascontiguousarray(examples.decisions["stakes"]))
    return examples, habits, totals, sized


@pytest.fixture(scope="module")
def typist():
    return watched(typed)


def test_someone_who_types_round_numbers_gets_no_others(typist):
    examples, _, totals, sized = typist
    least, most = examples.decisions["stakes"][sized, 4:6].T[:, :, None]
    assert np.all((totals[sized] % 50 == 0) | (totals[sized] == least) | (totals[sized] == most))
    assert len(np.unique(totals[sized])) > 30


def test_round_numbers_are_those_of_the_tables_own_stakes():
    examples, _, totals, sized = watched(typed, 120, blinds=(100, 300))
    chosen = examples.decisions[sized & (examples.decisions["size_class"] != ALL_IN)]
    drawn = totals[sized & (examples.decisions["size_class"] != ALL_IN), chosen["size_class"]]
    assert np.mean((drawn % 50 == 0) | (drawn == chosen["stakes"][:, 4])) > 0.97


@pytest.mark.parametrize("rounded", [math.floor, math.ceil, lambda amount: math.floor(amount + 0.5)])
def test_someone_who_presses_a_button_gets_its_exact_amount(rounded):
    def button(view, rng):
        return rounded(0.75 * view.pot) if view.round else rng.randrange(201, 400)

    examples, _, totals, sized = watched(button, 100)
    bets = examples.decisions[after := sized & (examples.decisions["round"] > 0)]
    drawn = totals[after][np.arange(len(bets)), bets["size_class"]]
    assert np.mean(drawn == bets["total"]) > 0.97 and np.mean(bets["total"] % 5 > 0) > 0.5


def test_a_classifier_tells_odd_amounts_from_the_persons_and_not_those_of_their_habits(typist):
    examples, _, totals, _ = typist
    made = np.column_stack([examples.decisions["action"], examples.decisions["total"]])
    drawn = np.column_stack([made[:, 0], totals[np.arange(len(made)), examples.decisions["size_class"]]])
    given = examples.rows[:, CONTEXT], examples.decisions["stakes"], made
    assert tell_apart(*given, drawn, examples.of_lines("hand"))["auc"] < 0.75
    assert tell_apart(*given, made + np.array([0, 7]), examples.of_lines("hand"))["interval"][0] > 0.99


@given(seed=st.integers(0, 10**6), blind=st.sampled_from([2, 25, 100, 30_000]), depth=st.integers(2, 400))
def test_every_total_is_legal_at_any_stakes(typist, seed, blind, depth):
    game = Game(small_blind=blind // 2, big_blind=blind, stack=blind * depth)
    (hand,) = play_hands([load_agent("random")] * 3, 1, game=game, seed=seed)
    for view in [view for view, _ in decisions(hand) if view.can_raise]:
        (totals,) = habit_totals(typist[1], features(view)[None], np.array([Stakes.of(view)]))
        assert view.min_raise <= totals.min() and totals.max() == totals[ALL_IN] == view.max_raise
