"""One person against some agents, a hand at a time."""

import secrets
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NamedTuple

from ...agents.agent import Agent, Policy, as_policy, sample
from ...agents.arena.faults import Fault, IllegalAnswer, check_policy, describe
from ...agents.loading import Recipe
from ...agents.meta import MetaAgent
from ...engine import Event, Game, Move, View
from ...engine.deal import Deal, shuffle
from ...engine.session import Session
from ...schema import Action
from ..messages import warn
from .hand_log import HandLog

REVIEWED = 200
"""How many finished hands can still be reviewed."""


class Step(NamedTuple):
    """A decision and what came of it. The person's own have no `policy` or `agent`."""

    view: View
    move: Move
    action: Action
    policy: Policy | None
    agent: Agent | None
    """What decided: for a meta-agent, its tactic at the time."""


@dataclass
class TableHand:
    number: int
    order: list[int]
    """The place at the table of each seat of the deal. The person's place is 0."""
    deal: Deal
    steps: list[Step] = field(default_factory=list)

    @property
    def hero(self) -> int:
        return self.order.index(0)


class TableSession:
    """Between calls it is the person's turn, or the hand is over, or an agent is at `fault`."""

    def __init__(self, name: str, opponents: Sequence[Recipe], game: Game, seed: int, log: HandLog) -> None:
        self.names = [name, *[recipe.name for recipe in opponents]]
        self.game, self.log = game, log
        self.id = secrets.token_hex(4)
        """Lets the server ignore a page that an earlier session left open."""
        self.current: TableHand | None = None
        self.finished: deque[TableHand] = deque(maxlen=REVIEWED)
        self._session = Session(game, self.names, rotation=1)
        self.totals = self._session.totals
        self.results: list[int] = []
        """The person's net in each finished hand."""
        self.fault: Fault | None = None
        self.unsaved: str | None = None
        # Two generators, so that a seed deals the same cards however the hands are played.
        self._deck, self._rng = Random(f"deck {seed}"), Random(f"dice {seed}")
        self._agents: dict[int, Agent] = {}
        for place, recipe in enumerate(opponents, 1):
            with self._blaming(place):
                agent = self._agents[place] = recipe.named()
                agent.start(self._rng.getrandbits(32))
        if not self.fault:
            self.next_hand()

    @property
    def over(self) -> bool:
        return bool(self.finished) and self.finished[-1] is self.current

    def next_hand(self) -> None:
        listeners = {place: partial(self._hear, place) for place in self._agents}
        deal = self._session.deal(*shuffle(len(self.names), self._deck), listeners)
        self.current = TableHand(len(self.results) + 1, list(self._session.order), deal)
        self._play_on()

    def act(self, move: Move) -> None:
        """Make the person's move, which must be legal, and let the agents answer."""
        self._move(move, None, None)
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
            agent, view, policy = self._agents[place], deal.view(), {}
            with self._blaming(place):
                check_policy(answer := agent.policy(view), view)
                policy = {Move(m.kind, int(m.to)): float(p) for m, p in as_policy(answer).items() if p > 0}
            while isinstance(agent, MetaAgent):
                agent = agent.tactic
            if policy:
                self._move(sample(policy, self._rng), policy, agent)
        if deal.actor is None:
            self._finish(self.current)

    def _move(self, move: Move, policy: Policy | None, agent: Agent | None) -> None:
        assert self.current
        view = self.current.deal.view()
        self.current.steps.append(Step(view, move, self.current.deal.act(move), policy, agent))

    def _finish(self, dealt: TableHand) -> None:
        deal = dealt.deal
        self._session.settle()
        self.results.append(deal.nets[dealt.hero])
        self.finished.append(dealt)
        try:
            self.log.add(deal.hand(), dealt.hero)
            self.unsaved = None
        except OSError as error:
            self.unsaved = f"Your hands cannot be saved in {self.log.folder}: {error.strerror}"
            warn(self.unsaved)
