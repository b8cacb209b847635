"""The match loop: fresh agents in one rotation of the seats, from its first hand to its last."""

import random
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engine import Counts, Event, Game, Move
from ...engine.deal import Deal
from ...engine.kinds import KINDS, kind_of
from ...engine.session import Session
from ...engine.stats.hud import Tally, chances
from ...engine.view import CALL, FOLD
from ...schema import Hand
from ..agent import Agent
from ..aivat.estimator import Adjuster, Decision
from ..clone import CloneAgent
from ..meta import MetaAgent
from ..recipe import Recipe
from ..transcript import situation
from .deals import Deals, SeededDeal, choose
from .faults import Fault, IllegalAnswer, describe


@dataclass(frozen=True, kw_only=True)
class Rotation:
    """One unit of a match. It holds all that its play depends on, so it can be played anywhere."""

    agents: tuple[int, ...]
    """Who is at the table, by their places among the match's agents."""
    recipes: tuple[Recipe, ...]
    game: Game
    seed: int
    run: int
    stream: int
    offset: int
    """Which of `agents` has seat 0 in the first hand."""
    first: int
    """The number of its first hand in the match."""
    hands: int

    def seeds(self) -> list[int]:
        """What each of `agents` starts with."""
        entropy = [self.seed, self.stream, 1 + self.offset, *self.agents]
        return np.random.SeedSequence(entropy).generate_state(len(self.agents)).tolist()

    def deals(self) -> Deals:
        return Deals(len(self.agents), self.seed, self.stream)

    def session(self) -> Session:
        """Its players are numbered by their places in `agents`."""
        return Session(self.game, [recipe.name for recipe in self.recipes], rotation=self.offset)


class Switch(NamedTuple):
    """A meta-agent took up another tactic, from this hand of the match on."""

    hand: int
    tactic: str


@dataclass(kw_only=True)
class RotationResult:
    """What a rotation came to. Lists and columns follow `rotation.agents`, and amounts are in big blinds."""

    rotation: Rotation
    nets: np.ndarray
    """Of shape (hands, agents), as is `adjusted`."""
    adjusted: np.ndarray
    counts: list[Counts]
    tallies: list[Tally]
    switches: list[list[Switch]]
    learned: list[str]
    """What each agent with a `describe` method says at the end."""
    learning: bool
    moves: Sequence[int] = field(repr=False)
    """The kind and the total of each move in turn."""
    fault: Fault | None
    warnings: list[str]

    @property
    def seating(self) -> Rotation:
        """The name that `rotation` was released under."""
        return self.rotation

    def played_hands(self) -> Iterator[Hand]:
        """The records of its hands, dealt again from the seed and the moves."""
        session, moves = self.rotation.session(), iter(self.moves)
        for number, dealt in enumerate(islice(self.rotation.deals(), len(self.nets)), self.rotation.first):
            deal = session.deal(dealt.holdings, dealt.board)
            while deal.actor is not None:
                deal.act(Move(KINDS[next(moves)], next(moves)))
            session.settle()
            yield deal.hand(str(number))


def _reader(agent: Agent) -> Agent | None:
    """What decides for an agent, if it answers for all holdings at once and does not change in a hand."""
    while type(agent) is MetaAgent:
        agent = agent.tactic
    return agent if agent.answers_ranges and not (agent.learns or agent.seeded) else None


class _Blamed(Exception):
    """Holds the place of the agent at fault, and what it did."""


def _blame(at: int, error: BaseException) -> _Blamed:
    return _Blamed(at, str(error) if isinstance(error, IllegalAnswer) else f"raised {describe(error)}")


class _Dealer:
    """The agents of a rotation, and what is kept from hand to hand."""

    def __init__(self, rotation: Rotation, adjust: bool, statistics: bool) -> None:
        self.rotation, self.statistics = rotation, statistics
        self.names = [recipe.name for recipe in rotation.recipes]
        seats = len(self.names)
        self.seeds = rotation.seeds()
        self.adjuster = Adjuster() if adjust else None
        self.agents: list[Agent] = []
        self.listeners: dict[int, Callable[[Event], None]] = {}
        self.session = rotation.session()
        self.tallies = [Tally() for _ in range(seats)]
        self.nets, self.luck, self.moves = array("d"), array("d"), array("q")
        self.deal: Deal | None = None

    def sit_down(self) -> None:
        for at, recipe in enumerate(self.rotation.recipes):
            try:
                agent = recipe.named()
                agent.start(self.seeds[at])
            except (Exception, SystemExit) as error:
                raise _blame(at, error) from error
            self.agents.append(agent)
            if agent.learns:
                self.listeners[at] = self._listener(at, agent)

    @staticmethod
    def _listener(at: int, agent: Agent) -> Callable[[Event], None]:
        def listen(event: Event) -> None:
            try:
                agent.observe(event)
            except (Exception, SystemExit) as error:
                raise _blame(at, error) from error

        return listen

    def play(self, dealt: SeededDeal) -> None:
        """Play one hand, and keep its results."""
        self.deal = None
        self.deal = deal = self.session.deal(dealt.holdings, dealt.board, self.listeners)
        order = self.session.order
        decisions: list[Decision] = []
        table, agents, keep = deal.table, self.agents, self.moves.extend
        while (seat := table.actor) is not None:
            view, agent, policy = deal.view(), agents[order[seat]], None
            try:
                if type(agent) is CloneAgent and not self.adjuster:  # only luck needs the whole policy
                    move = agent.move_at(view, dealt.next_draw(view))
                elif (answer := agent.policy(view)) is CALL or answer is FOLD:
                    move = CALL if answer is CALL else FOLD
                else:
                    move, policy = choose(answer, view, dealt)
            except (Exception, SystemExit) as error:
                raise _blame(order[seat], error) from error
            keep((kind_of(move), move.to))
            if self.adjuster:
                decisions.append(Decision(view, move, policy, _reader(agent)))
            deal.act(move)

        self.nets.extend(self.session.settle())
        if self.adjuster:
            luck = self.adjuster.luck(deal, decisions, dealt.seed)
            self.luck.extend([luck[order.index(at)] for at in range(len(order))])
        if self.statistics:
            for at, found in zip(order, chances(deal.hand(), table), strict=True):
                self.tallies[at].add(found)

    def outcome(self, fault: Fault | None) -> RotationResult:
        rotation, seats = self.rotation, len(self.names)
        nets = np.array(self.nets).reshape(-1, seats) / rotation.game.big_blind
        luck = np.array(self.luck).reshape(-1, seats) / rotation.game.big_blind
        agents = [*self.agents, *[Agent()] * (seats - len(self.agents))]
        return RotationResult(
            rotation=rotation,
            nets=nets,
            adjusted=nets - luck if self.adjuster else nets,
            counts=self.session.counts,
            tallies=self.tallies,
            switches=[_switches(agent, rotation.first, len(nets)) for agent in agents],
            learned=[_learned(agent) for agent in agents],
            learning=any(agent.learns or agent.seeded for agent in agents),
            moves=self.moves,
            fault=fault,
            warnings=self.adjuster.warnings if self.adjuster else [],
        )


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


def play_rotation(
    rotation: Rotation,
    *,
    adjust: bool = True,
    statistics: bool = False,
    report: Callable[[int], None] = lambda hands: None,
) -> RotationResult:
    """Play until the hands run out or an agent is at fault. `report` is told how many hands are done."""
    dealer, done = _Dealer(rotation, adjust, statistics), 0
    # An agent that prints must not spoil the results on standard output.
    with redirect_stdout(sys.stderr), _seeded_globals(sum(dealer.seeds) % 2**32):
        try:
            dealer.sit_down()
            for dealt in islice(rotation.deals(), rotation.hands):
                dealer.play(dealt)
                done += 1
                report(done)
        except _Blamed as blamed:
            at, reason = blamed.args
            so_far = situation(dealer.deal) if dealer.deal else ""
            return dealer.outcome(Fault(dealer.names[at], rotation.first + done, reason, so_far))
        return dealer.outcome(None)


def _switches(agent: Agent, first: int, hands: int) -> list[Switch]:
    found = agent.switches if isinstance(agent, MetaAgent) else []
    return [Switch(first + after, tactic) for after, tactic in found if after < hands]


def _learned(agent: Agent) -> str:
    try:
        return str(getattr(agent, "describe", str)())
    except (Exception, SystemExit) as error:
        return f"describe() raised {describe(error)}"
