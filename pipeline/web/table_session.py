"""One person against some agents, a hand at a time."""

import secrets
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any, NamedTuple

from ...agents.agent import Agent, Policy, as_policy, sample
from ...agents.arena.faults import Fault, IllegalAnswer, check_policy, describe
from ...agents.clone import CloneAgent
from ...agents.loading import Recipe
from ...agents.meta import MetaAgent
from ...engine import Event, Game, Move, View
from ...engine.deal import Deal, shuffle
from ...engine.session import Session
from ...engine.view import move_of
from ...schema import Transfer
from ..messages import warn
from .drill import Drill
from .hand_log import HandLog
from .huds import clone_hud, counts_hud
from .valuation import model_of

REVIEWED = 200
"""How many finished hands can still be reviewed."""


class Step(NamedTuple):
    """A decision and what came of it. The person's own, and those of a drill's line, have no `policy`."""

    view: View
    move: Move
    policy: Policy | None
    agent: Agent | None
    """What decided: for a meta-agent, its tactic at the time. None for the person."""


@dataclass
class TableHand:
    number: int
    order: list[int]
    """The place at the table of each seat of the deal. The person's place is 0."""
    deal: Deal
    agents: dict[int, Agent]
    """By seat: for a meta-agent, its tactic in this hand."""
    given: int = 0
    """How many of the steps were a drill's line, and nobody's choice."""
    steps: list[Step] = field(default_factory=list)
    values: dict[str, Any] | None = None
    """The values of the person's moves, once they have been worked out."""

    @property
    def hero(self) -> int:
        return self.order.index(0)

    @property
    def own_steps(self) -> list[Step]:
        return [step for step in self.steps[self.given :] if step.view.seat == self.hero]


@dataclass
class Mistakes:
    """Sums over the hands whose values have been worked out."""

    hands: int = 0
    decisions: int = 0
    count: int = 0
    """Decisions at which another move was clearly better."""
    cost: float = 0.0
    """Of those, in big blinds."""


class TableSession:
    """Between calls it is the person's turn, or the hand is over, or an agent is at `fault`."""

    def __init__(
        self,
        name: str,
        opponents: Sequence[Recipe],
        game: Game,
        seed: int,
        log: HandLog,
        *,
        carry: bool = False,
        drill: Drill | None = None,
    ) -> None:
        self.names = [name, *[recipe.name for recipe in opponents]]
        self.game, self.log, self.carry, self.drill = game, log, carry, drill
        self.id = secrets.token_hex(4)
        """Lets the server ignore a page that an earlier session left open."""
        self.current: TableHand | None = None
        self.finished: deque[TableHand] = deque(maxlen=REVIEWED)
        self.totals = [0] * len(self.names)
        self.results: list[int] = []
        """The person's net in each finished hand."""
        self.mistakes = Mistakes()
        self.fault: Fault | None = None
        self.unsaved: str | None = None
        self._session = Session(game, self.names, rotation=1, carry=carry)
        # Two generators, so that a seed deals the same cards however the hands are played.
        self._deck, self._rng = Random(f"deck {seed}"), Random(f"dice {seed}")
        self._agents: dict[int, Agent] = {}
        for place, recipe in enumerate(opponents, 1):
            with self._blaming(place):
                agent = self._agents[place] = recipe.named()
                agent.start(self._rng.getrandbits(32))
        self._huds = {p: clone_hud(a.clone) for p, a in self._agents.items() if isinstance(a, CloneAgent)}
        if not self.fault:
            self.next_hand()

    @property
    def over(self) -> bool:
        return bool(self.finished) and self.finished[-1] is self.current

    def huds(self) -> list[dict[str, Any] | None]:
        """Each place's main statistics: those of a clone's person, or else those of this session."""
        return [self._huds.get(at) or counts_hud(counts) for at, counts in enumerate(self._session.counts)]

    def next_hand(self) -> None:
        number = len(self.results) + 1
        listeners = {place: partial(self._hear, place) for place in self._agents}
        if self.drill:
            self._deal_drill(self.drill, number, listeners)
        else:
            deal = self._session.deal(*shuffle(len(self.names), self._deck), listeners)
            self._seat(number, list(self._session.order), deal)
        self._play_on()

    def _deal_drill(self, drill: Drill, number: int, listeners: dict[int, Any]) -> None:
        # Outside the Session, whose counts would tell the clones that the person always plays this line.
        order = drill.order(number)
        models = {place: model_of(_tactic(agent)) for place, agent in self._agents.items()}
        holdings, board = drill.deal(order, models | {0: model_of(None)}, self._deck)
        names = tuple(self.names[place] for place in order)
        setup = drill.setup._replace(names=names, rake=self.game.rake, rake_cap=self.game.rake_cap)
        by_seat = {order.index(place): listen for place, listen in listeners.items()}
        dealt = self._seat(number, order, Deal(self.game, setup, holdings, board, by_seat))
        dealt.given = len(drill.actions)
        for action in drill.actions:
            self._move(move_of(action), None)

    def _seat(self, number: int, order: list[int], deal: Deal) -> TableHand:
        agents = {seat: _tactic(self._agents[place]) for seat, place in enumerate(order) if place}
        self.current = TableHand(number, order, deal, agents)
        return self.current

    def act(self, move: Move) -> None:
        """Make the person's move, which must be legal, and let the agents answer."""
        self._move(move, None)
        self._play_on()

    @contextmanager
    def _blaming(self, place: int) -> Iterator[None]:
        """Note an agent's error and go on, so that a hand that is just ending is still saved."""
        try:
            yield
        except (Exception, SystemExit) as error:
            reason = str(error) if isinstance(error, IllegalAnswer) else f"raised {describe(error)}"
            self.fault = self.fault or Fault(self.names[place], len(self.results) + 1, reason)

    def _hear(self, place: int, event: Event) -> None:
        with self._blaming(place):
            self._agents[place].observe(event)

    def _play_on(self) -> None:
        assert self.current
        deal = self.current.deal
        while not self.fault and deal.actor is not None and (place := self.current.order[deal.actor]):
            view, policy = deal.view(), {}
            with self._blaming(place):
                check_policy(answer := self._agents[place].policy(view), view)
                policy = {Move(m.kind, int(m.to)): float(p) for m, p in as_policy(answer).items() if p > 0}
            if policy:
                self._move(sample(policy, self._rng), policy)
        if deal.actor is None:
            self._finish(self.current)

    def _move(self, move: Move, policy: Policy | None) -> None:
        assert self.current
        view = self.current.deal.view()
        self.current.deal.act(move)
        self.current.steps.append(Step(view, move, policy, self.current.agents.get(view.seat)))

    def _finish(self, dealt: TableHand) -> None:
        deal, hand = dealt.deal, dealt.deal.hand()
        if not self.drill:
            self._session.settle()
        for place, net in zip(dealt.order, deal.nets, strict=True):
            self.totals[place] += net
        self.results.append(deal.nets[dealt.hero])
        self.finished.append(dealt)
        # Nobody chose a drill's first moves, so no clone or statistic may count them.
        hand.actions[: dealt.given] = [
            action._replace(inferred=True) for action in hand.actions[: dealt.given]
        ]
        if drop := deal.table.setup.house_money:  # in a drill of a real hand
            hand.transfers.append(Transfer("drop", None, drop))
        try:
            self.log.add(hand, dealt.hero)
            self.unsaved = None
        except OSError as error:
            self.unsaved = f"Your hands cannot be saved in {self.log.folder}: {error.strerror}"
            warn(self.unsaved)


def _tactic(agent: Agent) -> Agent:
    while isinstance(agent, MetaAgent):
        agent = agent.tactic
    return agent
