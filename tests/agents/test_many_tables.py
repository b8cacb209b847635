"""Blocks of hands against one hand at a time, and matches that end early."""

import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest

from holdemml.agents import Agent, play_match
from holdemml.agents.arena.dealer import Dealer
from holdemml.agents.batch import Policies
from holdemml.agents.batch_agent import BatchAgent
from holdemml.engine import Game, Move
from holdemml.engine.game import standard_rules
from holdemml.engine.session import Session
from holdemml.models.features import COLUMN, features


class Batched(BatchAgent):
    """Raises with its strength, and folds more to those who are tight."""

    @staticmethod
    def _chances(rows, can_raise):
        strength, fold = rows[:, COLUMN["ehs"]].astype(float), 0.5 - rows[:, COLUMN["rival_vpip"]] / 2
        raising = strength**2 * can_raise * (1 - fold)
        return np.column_stack([fold, 1 - fold - raising, raising / 4, raising * 3 / 4])

    def policy(self, view):
        fold, call, most, least = self._chances(features(view)[None], view.can_raise)[0]
        answer = {Move("fold"): fold, Move("call"): call, Move("raise", view.max_raise): most}
        return answer | {Move("raise", view.min_raise): least + most * (view.min_raise == view.max_raise)}

    def policies(self, decisions):
        totals = np.column_stack([decisions.max_raise, decisions.min_raise])
        return Policies(self._chances(decisions.features, decisions.min_raise > 0), totals)


class TenLines(Agent):
    def policy(self, view):
        if len(view.actions) % 3:
            return view.raise_to(0) if view.cards[0][0] in "AKQ" else view.call()
        return {view.call(): 0.5, Move("fold"): 0.5}


@pytest.fixture
def one_at_a_time(monkeypatch):
    """Plays each block in the plain engine, with counts from the latter half of the block before."""

    def play_block(self, deals, orders, stacks):
        deal, after = Session.deal, []
        recent = getattr(self, "recent", [list(self.session.counts)])

        def with_old_counts(session, *arguments, **options):
            now, session.counts = session.counts, recent[len(after) % len(recent)]
            try:
                return deal(session, *arguments, **options)
            finally:
                session.counts = now

        with monkeypatch.context() as patch:
            patch.setattr(Session, "deal", with_old_counts)
            for dealt, order in zip(deals.unpacked(), orders.tolist(), strict=True):
                self._play_hand(dealt, order, None)
                after.append(list(self.session.counts))
        self.recent = after[len(after) // 2 :]

    return lambda: monkeypatch.setattr(Dealer, "_play_block", play_block)


def assert_same(fast, plain):
    assert fast.fault == plain.fault and fast.hands == plain.hands
    assert list(fast.played_hands()) == list(plain.played_hands())
    for ours, theirs in zip(fast.agents, plain.agents, strict=True):
        assert ours.counts == theirs.counts and ours.tally.taken == theirs.tally.taken
        assert np.array_equal(ours.nets, theirs.nets)
        assert ours.adjusted_nets == pytest.approx(theirs.adjusted_nets, abs=1e-3)


@pytest.mark.parametrize(
    "game", [Game(), Game(ante=10, straddle=200, rake=0.05, rules=standard_rules("fixed"))]
)
def test_blocks_give_the_moves_of_the_plain_engine(game, one_at_a_time, monkeypatch):
    monkeypatch.setattr("holdemml.agents.arena.dealer._FIRST_BLOCK", 5)
    agents = [Batched, TenLines, "base", "random"]
    fast = play_match(agents, 200, seed=3, game=game, statistics=True)
    one_at_a_time()
    assert_same(fast, play_match(agents, 200, seed=3, game=game, statistics=True))


class Breaks(TenLines):
    def policy(self, view):
        return Move("raise", 1) if view.round == 2 and view.cards[0][0] == "2" else super().policy(view)


class BreaksInBatches(Batched):
    def policies(self, decisions):
        probabilities, totals, _ = super().policies(decisions)
        return Policies(probabilities, totals + (decisions.round == 3)[:, None])


def test_a_fault_in_a_block_is_the_first_of_the_match_and_the_hands_before_it_count(one_at_a_time):
    fast = play_match([Batched, Breaks], 2000, plain=True)
    assert fast.fault.agent == "Breaks" and fast.fault.hand == fast.hands + 1 > 1
    fault = play_match([BreaksInBatches, "call"], 200, plain=True).fault
    assert fault.agent == "BreaksInBatches" and "illegal" in fault.reason and "river" in fault.situation
    one_at_a_time()
    assert_same(fast, play_match([Batched, Breaks], 2000, plain=True))


def test_an_agent_that_rewrites_a_policy_is_not_answered_for_by_its_parents_batches():
    class Folder(Batched):
        def policy(self, view):
            return view.fold()

    assert Batched.answers_batches and not Folder.answers_batches
    assert play_match([Folder, Batched], 100, plain=True).agents[0].counts.vpips == 0


def test_a_users_attribute_called_policies_is_left_alone():
    class Charts(Agent):
        policies = ("call",)

        def policy(self, view):
            return getattr(view, self.policies[0])()

    assert play_match([Charts, Batched], 20, plain=True).fault is None


class Hangs(TenLines):
    def __init__(self, how):
        self.how = how

    def policy(self, view):
        while view.round == 3 and view.cards[0][0] == "2":
            self.how()
        return view.call()


@pytest.mark.slow
@pytest.mark.parametrize(("other", "how"), [("call", lambda: None), (Batched, lambda: time.sleep(2700))])
def test_a_bot_that_hangs_is_named_and_the_hands_before_it_are_kept(other, how):
    play_match([other, "call"], 40, plain=True)  # compiles
    result = play_match([other, lambda: Hangs(how)], 4000, plain=True, move_seconds=1.5)
    assert result.fault.agent == "Hangs" and result.fault.hand > result.hands
    assert "took over 1.5 seconds (test_many_tables.py, line" in result.fault.reason
    assert len(list(result.played_hands())) == result.hands


needs_signals = pytest.mark.skipif(not hasattr(signal, "SIGUSR2"), reason="Windows plays in a thread")


def swallows_errors():
    with suppress(Exception):
        time.sleep(2700)


@needs_signals
@pytest.mark.parametrize("main_thread", [True, False])
def test_a_blocked_bot_is_named_whichever_thread_calls(main_thread):
    def play():
        return play_match(["call", lambda: Hangs(swallows_errors)], 400, plain=True, move_seconds=0.3)

    result = play() if main_thread else ThreadPoolExecutor().submit(play).result()
    assert result.fault.agent == "Hangs" and "took over 0.3 seconds" in result.fault.reason
    assert signal.getsignal(signal.SIGUSR2) == signal.SIG_DFL


@needs_signals
def test_a_bot_plays_in_the_thread_that_made_its_connection():
    charts = sqlite3.connect(":memory:")

    class LooksUp(Agent):
        def policy(self, view):
            charts.execute("select 1")
            return view.call()

    assert play_match([LooksUp, "call"], 4, plain=True).fault is None


def test_ctrl_c_keeps_the_hands_played():
    class Interrupts(Agent):
        def policy(self, view):
            if view.setup.counts[view.seat].vpip_chances == 50:
                signal.raise_signal(signal.SIGINT)
                time.sleep(2700)
            return view.call()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with pytest.raises(KeyboardInterrupt) as caught:
        play_match([Interrupts, "call"], 1000, plain=True)
    signal.signal(signal.SIGINT, before)
    assert caught.value.result.hands == 50 == len(list(caught.value.result.played_hands()))


def test_too_few_agents_are_copied_and_too_many_take_turns():
    result = play_match(["call", "random"], 50, seats=5, plain=True)
    assert result.names == ["call", "random", "call-2", "random-2", "call-3"] and result.seats == 5
    for agents, seats in ((3, 2), (9, 5)):
        result = play_match(["random"] * agents, 270, seats=seats, plain=True)
        assert {len(hand.seats) for hand in result.played_hands()} == {seats}
        assert {agent.hands for agent in result.agents} == {270 * seats // agents}


def test_carried_stacks_are_those_of_the_log():
    result = play_match([Batched, "random", "call"], 150, carry=True)
    hands = list(result.outcomes[0].played_hands())
    for before, after in pairwise(hands):
        left = {seat.name: seat.stack + net for seat, net in zip(before.seats, before.nets(), strict=True)}
        assert {s.name: s.stack for s in after.seats} == {
            n: c if c >= 5000 else 10_000 for n, c in left.items()
        }
    assert max(seat.stack for seat in hands[-1].seats) > 10_000
    assert sum(
        hand.nets()[[s.name for s in hand.seats].index("call")] for hand in hands
    ) / 100 == pytest.approx(result.outcomes[0].nets[:, 2].sum())
