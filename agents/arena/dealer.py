"""The loop that plays hands among fresh agents: one at a time, or in blocks when some answer in batches."""

import random
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial

import numpy as np

from ...engine import Event, Move
from ...engine.deal import Deal
from ...engine.fast.tables import AMOUNT, KIND, Ints, Tables
from ...engine.kinds import KINDS, RAISES, kind_of
from ...engine.session import Session
from ...engine.view import CALL, FOLD
from ..agent import Agent
from ..aivat.blocks import BlockRecord
from ..aivat.estimator import Adjuster, Decision
from ..batch_agent import answers_batches
from ..meta import MetaAgent
from ..recipe import Recipe
from ..transcript import situation
from .deals import DealArrays, SeededDeal, choose
from .faults import Blamed, Fault
from .many_tables import ManyTables
from .watchdog import Clock, watched

_FIRST_BLOCK, _GROWTH, _LARGEST_BLOCK = 64, 7, 4096
_RECENT = 251  # a prime, so that every seat meets them all
_MIXED_BLOCK = 256
"""The largest beside agents that answer one at a time, which may be slow."""

Blocks = Callable[[int], tuple[DealArrays, Ints, Ints | None]]
"""Gives the next so many hands: their deals, the player in each seat, and any stacks other than the usual."""
Report = Callable[[int], bool | None]
"""Is told how many hands are done, and ends the play by returning True."""


def stored_move(number: int) -> Move:
    """A move from `Dealer.moves`."""
    total, kind = divmod(number, len(KINDS))
    return Move(KINDS[kind], total)


class Dealer:
    """Plays a session, and keeps each hand's moves, nets and luck. Players are numbered as in the session.

    Agents that learn, and stacks that carry, need the hands in turn. Otherwise, if an agent answers in
    batches, a block of hands is played at once, and they see counts from shortly before it.
    `on_hand` is given each finished hand, and the player in each of its seats.
    """

    def __init__(
        self,
        session: Session,
        recipes: Sequence[Recipe],
        seeds: Sequence[int],
        *,
        adjust: bool = False,
        on_hand: Callable[[Deal, Sequence[int]], None] | None = None,
    ) -> None:
        self.session, self.recipes, self.seeds, self.on_hand = session, recipes, seeds, on_hand
        self.agents: list[Agent] = []
        self.nets, self.luck, self.moves = array("d"), array("d"), array("q")
        """Nets and luck are in chips, with a number for each player in each hand."""
        self.interrupted = False
        self.clock = Clock()
        self.adjuster = Adjuster(self._time) if adjust else None
        self._listeners: dict[int, Callable[[Event], None]] = {}
        self._recent: Ints = np.array([session.counts])
        """The counts after each of the latest hands. A block's hands take them in turn, and do not share one
        set, because a clone's choice among like amounts of a raise varies with the counts."""
        self._deal: Deal | None = None
        self._block: ManyTables | None = None

    def play(self, blocks: Blocks, hands: int, report: Report, move_seconds: float | None) -> Fault | None:
        """Play until the hands run out, an agent is at fault, or the user interrupts.

        The fault's hand is counted from 0.
        """
        if any(recipe.outside for recipe in self.recipes):
            move_seconds = None  # its dealer keeps the time
        # An agent that prints must not spoil the results on standard output.
        with redirect_stdout(sys.stderr), _seeded_globals(sum(self.seeds) % 2**32):
            try:
                watched(lambda: self._play(blocks, hands, report), self.clock, move_seconds)
            except KeyboardInterrupt:
                self.interrupted = True
            except Blamed as blamed:
                hand, deal = self.session.hands, self._deal
                if self._block:
                    hand, deal = hand + self._block.asked, self._block.tables.deal(self._block.asked)
                return Fault(blamed.agent, hand, blamed.reason, situation(deal) if deal else "")
        return None

    def _play(self, blocks: Blocks, hands: int, report: Report) -> None:
        session = self.session
        self._sit_down()
        in_blocks = any(map(answers_batches, self.agents)) and not (
            session.carry or any(agent.learns or agent.seeded for agent in self.agents)
        )
        largest = _LARGEST_BLOCK if all(map(answers_batches, self.agents)) else _MIXED_BLOCK
        self.interrupted = bool(report(0))
        while session.hands < hands and not self.interrupted:
            # Blocks start small, so that the players are soon known by their counts.
            size = min(max(_GROWTH * session.hands, _FIRST_BLOCK), largest)
            deals, orders, stacks = blocks(min(size, hands - session.hands))
            if in_blocks:
                self._play_block(deals, orders, stacks)
                self.interrupted = bool(report(session.hands))
                continue
            each = [None] * len(orders) if stacks is None else stacks.tolist()
            for dealt, order, own in zip(deals.unpacked(), orders.tolist(), each, strict=True):
                self._play_hand(dealt, order, own)
                if report(session.hands):
                    self.interrupted = True
                    break

    def _time(self, name: str) -> None:
        self.clock.turn = [name]

    def _sit_down(self) -> None:
        for at, recipe in enumerate(self.recipes):
            self._time(recipe.name)
            try:
                agent = recipe.named()
                agent.start(self.seeds[at])
            except (Exception, SystemExit) as error:
                raise Blamed.of(recipe.name, error) from error
            self.agents.append(agent)
            if agent.learns:
                self._listeners[at] = self._listener(recipe.name, agent)

    def _listener(self, name: str, agent: Agent) -> Callable[[Event], None]:
        def listen(event: Event) -> None:
            self.clock.turn = [name]
            try:
                agent.observe(event)
            except (Exception, SystemExit) as error:
                raise Blamed.of(name, error) from error

        return listen

    def _play_hand(self, dealt: SeededDeal, order: list[int], stacks: list[int] | None) -> None:
        self._deal = None
        self._deal = deal = self.session.deal(
            dealt.holdings, dealt.board, self._listeners, order=order, stacks=stacks
        )
        decisions: list[Decision] = []
        table, agents, keep, clock = deal.table, self.agents, self.moves.append, self.clock
        names = table.setup.names
        while (seat := table.actor) is not None:
            view, agent, policy = deal.view(), agents[order[seat]], None
            clock.turn = [names[seat]]
            try:
                if (move := agent.policy(view)) is not CALL and move is not FOLD:
                    move, policy = choose(move, view, dealt)
            except (Exception, SystemExit) as error:
                raise Blamed.of(names[seat], error) from error
            assert isinstance(move, Move)
            keep(move.to * len(KINDS) + kind_of(move))
            if self.adjuster:
                decisions.append(Decision(view, move, policy, _reader(agent)))
            deal.act(move)
        self._finish(order, self.adjuster and self.adjuster.luck(deal, decisions, dealt.seed))
        if self.on_hand:
            self.on_hand(deal, order)
        self.nets.extend(self.session.settle())

    def _finish(self, order: list[int], luck: list[float] | None) -> None:
        if self.clock.abandoned:
            raise SystemExit
        self.clock.turn = None
        if luck:
            self.luck.extend([luck[order.index(at)] for at in range(len(order))])

    def _play_block(self, deals: DealArrays, orders: Ints, stacks: Ints | None) -> None:
        session = self.session
        counts = self._recent[np.arange(len(orders)) % len(self._recent)]
        tables = Tables(session.game, session.names, counts, orders, deals.cards, stacks)
        self._block = block = ManyTables(tables, deals, self.clock, bool(self.adjuster))
        block.play(self.agents, session.names)
        if self.clock.abandoned:
            raise SystemExit
        if self.adjuster and block.record:
            for hand, known in enumerate(block.record.hands(block.hands)):
                block.asked, replay = hand, partial(self._replay, tables, block.record, hand)
                luck = self.adjuster.luck_of(*known, session.game.big_blind, int(deals.seeds[hand]), replay)
                self._finish(orders[hand].tolist(), luck.tolist())
        if self.on_hand:
            for hand, order in enumerate(orders[: block.hands].tolist()):
                self.on_hand(tables.deal(hand), order)
        actions, nets = tables.actions(block.hands), np.zeros((block.hands, len(session.names)), np.int64)
        np.put_along_axis(nets, orders[: block.hands], tables.nets(block.hands), axis=1)
        kinds = actions[:, KIND]
        self.moves.frombytes((actions[:, AMOUNT] * (kinds == RAISES) * len(KINDS) + kinds).tobytes())
        self.nets.frombytes(nets.astype(np.float64).tobytes())
        added = tables.counts(block.hands)
        self._recent = (np.array(session.counts) + added.cumsum(axis=0))[block.hands // 2 :][-_RECENT:]
        session.add(block.hands, nets.sum(axis=0).tolist(), added.sum(axis=0).tolist())
        self._block = None
        if block.blamed:
            self._deal = tables.deal(block.hands)
            raise block.blamed

    def _replay(self, tables: Tables, record: BlockRecord, hand: int) -> tuple[Deal, list[Decision]]:
        """A finished hand in the plain engine, with its decisions."""
        deal, decisions = tables.new_deal(hand), []
        for step, move in enumerate(tables.moves(hand)):
            view = deal.view()
            reader = _reader(self.agents[tables.orders[hand, view.seat]])
            decisions.append(Decision(view, move, record.policy(hand, step), reader))
            deal.act(move)
        return deal, decisions


def _reader(agent: Agent) -> Agent | None:
    """What decides for an agent, if it answers for all holdings at once and does not change in a hand."""
    while type(agent) is MetaAgent:
        agent = agent.tactic
    return agent if agent.answers_ranges and not (agent.learns or agent.seeded) else None


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """A user's bot may well call `random.random()`, and its matches should repeat all the same."""
    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
