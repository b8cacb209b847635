import random
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config

from holdemml.agents import Agent, play_match
from holdemml.agents.arena.deals import Deals, draw
from holdemml.agents.arena.match import plan
from holdemml.agents.bots.baseline import Call
from holdemml.agents.loading import Recipe, recipes
from holdemml.engine import Game, HandEnded, HandStarted, Move, replay
from holdemml.engine.view import CALL, FOLD
from holdemml.schema import UsageError


class Folder(Agent):
    def policy(self, view):
        return view.fold()


class Shover(Agent):
    def policy(self, view):
        return view.all_in()


@given(st.integers(2, 10), st.integers(1, 4), st.integers(180, 999), st.booleans())
def test_exactly_the_hands_asked_for_are_planned(agents, runs, hands, round_robin):
    seatings = plan(recipes(["call"] * agents), Game(), hands, runs=runs, seed=0, round_robin=round_robin)
    numbers = [seating.first + at for seating in seatings for at in range(seating.hands)]
    assert numbers == list(range(1, hands + 1))
    assert max(s.hands for s in seatings) - min(s.hands for s in seatings) <= 1


def test_every_agent_plays_every_seat_of_every_deal():
    hands = list(play_match(["call"] * 3, 60, runs=2, plain=True).played_hands())
    deals = {}
    for hand in hands:
        deals.setdefault((*(seat.cards for seat in hand.seats), hand.board), []).append(hand.seats[0].name)
    assert len(deals) == 20
    assert all(sorted(names) == ["call", "call-2", "call-3"] for names in deals.values())
    assert len({hand.key for hand in hands}) == 60


def test_cards_are_dealt_evenly():
    seen = Counter(cut.holdings[1][0] for cut in islice(Deals(2, 0), 5200))
    assert sum((count - 100) ** 2 / 100 for count in seen.values()) < 88  # chi-squared, 51 degrees, 99.9%


def test_moves_are_drawn_in_proportion():
    policy = {Move("raise", 300): 0.2, CALL: 0.5, Move("raise", 200): 0.0, FOLD: 0.3}
    drawn = Counter(draw(policy, (at + 0.5) / 100) for at in range(100))
    assert drawn == {FOLD: 30, CALL: 50, Move("raise", 300): 20}


def test_the_blinds_are_won_as_arithmetic_says():
    result = play_match([Shover, Folder], 40)
    assert [agent.plain.mean for agent in result.agents] == [75, -75]
    assert result.agents[0].bankroll[-1] == 30
    assert result.agents[1].counts.vpip == 0


def test_an_agent_ties_with_itself_exactly():
    for agent in play_match(["random", "random"], 200).agents:
        assert agent.rate.interval == pytest.approx((0, 0), abs=1e-6)
        assert agent.plain.interval == pytest.approx((0, 0), abs=1e-6)


def test_played_hands_are_valid_and_carry_the_results():
    game = Game(ante=10, straddle=200, rake=0.05, rake_cap=300)
    result = play_match(["random", "random", "call", Shover], 101, game=game, plain=True, statistics=True)
    won = Counter()
    for hand in result.played_hands():
        replay(hand)
        won.update({seat.name: net for seat, net in zip(hand.seats, hand.nets(), strict=True)})
    for agent in result.agents:
        assert agent.plain.mean == pytest.approx(won[agent.name] / 101)
        assert agent.tally.rate("vpip") == agent.counts.vpip
    assert sum(won.values()) < 0


@pytest.mark.slow
def test_the_seed_alone_fixes_the_result_for_any_number_of_workers():
    def play(seed):
        return play_match(["random", "call", "random"], 90, runs=2, seed=seed).summary()

    with parallel_config(n_jobs=2):
        in_parallel = play(1)
    assert in_parallel == play(1) != play(2)


class Tosser(Agent):
    def policy(self, view):
        return view.raise_pot(np.random.random()) if random.random() < 0.5 else view.call()


def test_a_bot_that_uses_the_global_generators_repeats_and_leaves_them_alone():
    first = play_match([Tosser, "call"], 40, plain=True).summary()
    random.seed(1)
    assert play_match([Tosser, "call"], 40, plain=True).summary() == first
    assert random.random() == random.Random(1).random()


def test_adjusting_changes_no_hand():
    plain, adjusted = (play_match(["random", "call"], 100, plain=plain) for plain in (True, False))
    assert list(plain.played_hands()) == list(adjusted.played_hands())
    assert plain.agents[0].rate == adjusted.agents[0].plain != adjusted.agents[0].rate


class Memory(Call):
    def start(self, seed):
        self.deals = []

    def observe(self, event):
        if isinstance(event, HandEnded):
            assert event.hand.board not in self.deals
            self.deals.append(event.hand.board)

    def describe(self):
        return f"{len(self.deals)} deals"


def test_each_seating_gets_fresh_agents():
    result = play_match([Memory, "call"], 40, plain=True)
    assert result.fault is None
    assert result.learning
    assert result.agents[0].learned == "20 deals"


def test_an_outside_agent_stays_here_and_never_meets_a_deal_twice():
    agent = Memory()
    agent.start(0)
    agent.start = lambda seed: None
    with parallel_config(n_jobs=2):
        result = play_match([Recipe("far", lambda: agent, outside=True), "call"], 40)
    assert result.fault is None
    assert len(agent.deals) == 40


def test_a_round_robin_plays_every_pair():
    result = play_match([Shover, Folder, "call"], 120, round_robin=True, plain=True)
    assert [agent.hands for agent in result.agents] == [80, 80, 80]
    assert result.versus(0, 1).rate.mean == 75 == -result.versus(1, 0).rate.mean
    assert result.versus(0, 2).rate.mean == 0
    assert result.agents[0].rate.mean == 37.5


def test_a_contrast_is_a_difference_of_rates():
    assert play_match([Shover, Folder], 40, plain=True).contrast([1, -1]).mean == 150


class Faulty(Agent):
    def __init__(self, answer):
        self.answer, self.hands = answer, 0

    def observe(self, event):
        self.hands += isinstance(event, HandStarted)

    def policy(self, view):
        return self.answer(view) if self.hands == 8 else view.call()


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda view: 1 / 0, "raised ZeroDivisionError: division by zero (test_arena.py, line"),
        (lambda view: exit(3), "raised SystemExit"),
        (lambda view: None, "answered None"),
        (lambda view: "call", "answered 'call'"),
        (lambda view: {"call": 1.0}, "answered 'call'"),
        (lambda view: Move("raise", 101), "illegal: it could fold, call or raise to between 200 and 10000"),
        (lambda view: Move("check"), "illegal"),
        (lambda view: Move("call", 100), "only a raise has an amount"),
        (lambda view: Move("raise", 250.5), "whole number"),
        (lambda view: {CALL: 0.999, Move("raise", 1): 0.001}, "illegal"),
        (lambda view: {CALL: 0.5}, "sum to 0.5"),
        (lambda view: {}, "sum to 0"),
        (lambda view: {CALL: float("nan")}, "probability nan"),
        (lambda view: {CALL: 2, FOLD: -1}, "probability -1"),
    ],
)
def test_a_fault_names_the_agent_and_the_hand_and_keeps_the_results(answer, reason):
    result = play_match(["call", Faulty(answer)], 100, runs=2)
    assert (result.fault.agent, result.fault.hand) == ("Faulty", 8)
    assert reason in result.fault.reason
    assert "Faulty [" in result.fault.situation
    assert result.hands == len(list(result.played_hands())) == 7


@pytest.mark.parametrize("method", ["start", "observe"])
def test_a_fault_outside_the_policy_is_named_too(method):
    deaf = type("Deaf", (Call,), {method: lambda self, argument: [][0]})
    result = play_match(["call", deaf], 10)
    assert str(result.fault).startswith("in hand 1, Deaf raised IndexError")
    assert result.summary()["agents"][0]["bb_per_100"] is None


@pytest.mark.parametrize("total", [1e30, None])
def test_a_move_that_is_never_drawn_may_be_anything(total):
    result = play_match(["call", Faulty(lambda view: {CALL: 1, Move("raise", total): 0})], 20)
    assert (result.fault, result.hands) == (None, 20)


@dataclass(frozen=True)
class Frozen(Shover):
    def describe(self):
        return self.name


class Named(Shover):
    name = property(lambda self: "mine")

    def describe(self):
        exit(1)


def test_a_bot_that_cannot_be_changed_plays():
    result = play_match([Frozen, Frozen, Named], 6, plain=True)
    assert (result.fault, result.names) == (None, ["Frozen", "Frozen-2", "mine"])
    assert result.agents[1].learned == "Frozen-2"
    assert result.agents[2].learned.startswith("describe() raised SystemExit")


def test_numpy_numbers_are_taken():
    answer = {Move("raise", np.int64(300)): np.float32(0.25), CALL: np.float32(0.75)}
    assert play_match(["call", Faulty(lambda view: CALL if view.round else answer)], 40).fault is None


@pytest.mark.parametrize(
    ("agents", "options", "message"),
    [(1, {}, "at least two"), (11, {}, "round-robin"), (2, {"hands": 3, "runs": 4}, "too few")],
)
def test_a_match_that_cannot_be_played_is_refused(agents, options, message):
    with pytest.raises(UsageError, match=message):
        play_match(["call"] * agents, **options)
