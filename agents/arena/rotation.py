"""The unit of a match: fresh agents in one rotation of the seats, from its first hand to its last."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engine import Counts, Game
from ...engine.deal import Deal
from ...engine.session import Session
from ...engine.stats.hud import Tally, chances
from ...schema import Hand
from ..agent import Agent
from ..meta import MetaAgent
from ..recipe import Recipe
from .dealer import Dealer, Report, stored_move
from .deals import DealArrays, Deals
from .faults import Fault, Interrupted, describe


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
    carry: bool = False

    def seeds(self) -> list[int]:
        """What each of `agents` starts with."""
        entropy = [self.seed, self.stream, 1 + self.offset, *self.agents]
        return np.random.SeedSequence(entropy).generate_state(len(self.agents)).tolist()

    def deals(self) -> Deals:
        return Deals(len(self.agents), self.seed, self.stream)

    def session(self) -> Session:
        """Its players are numbered by their places in `agents`."""
        return Session(
            self.game, [recipe.name for recipe in self.recipes], rotation=self.offset, carry=self.carry
        )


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
    """Each move in turn, for `stored_move`."""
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
                deal.act(stored_move(next(moves)))
            session.settle()
            yield deal.hand(str(number))


def play_rotation(
    rotation: Rotation,
    *,
    adjust: bool = True,
    statistics: bool = False,
    report: Report = lambda hands: None,
    move_seconds: float | None = None,
) -> RotationResult:
    """Play until the hands run out or an agent is at fault. Ctrl-C raises `Interrupted`."""
    session, deals, seats = rotation.session(), rotation.deals(), len(rotation.agents)
    tallies = [Tally() for _ in range(seats)]

    def blocks(hands: int) -> tuple[DealArrays, np.ndarray, None]:
        turns = rotation.offset + session.hands + np.arange(hands)
        return deals.take(hands), (turns[:, None] + np.arange(seats)) % seats, None

    def tally(deal: Deal, order: Sequence[int]) -> None:
        for at, found in zip(order, chances(deal.hand(), deal.table), strict=True):
            tallies[at].add(found)

    dealer = Dealer(
        session, rotation.recipes, rotation.seeds(), adjust=adjust, on_hand=tally if statistics else None
    )
    fault = dealer.play(blocks, rotation.hands, report, move_seconds)
    nets = np.array(dealer.nets).reshape(-1, seats) / rotation.game.big_blind
    luck = np.array(dealer.luck).reshape(-1, seats)[: len(nets)] / rotation.game.big_blind
    agents = [*dealer.agents, *[Agent()] * (seats - len(dealer.agents))]
    result = RotationResult(
        rotation=rotation,
        nets=nets,
        adjusted=nets - luck if adjust else nets,
        counts=session.counts,
        tallies=tallies,
        switches=[_switches(agent, rotation.first, len(nets)) for agent in agents],
        learned=["" if dealer.clock.abandoned else _learned(agent) for agent in agents],
        learning=any(agent.learns or agent.seeded for agent in agents),
        moves=dealer.moves,
        fault=fault and fault._replace(hand=rotation.first + fault.hand),
        warnings=dealer.adjuster.warnings if dealer.adjuster else [],
    )
    if dealer.interrupted:
        raise Interrupted(result)
    return result


def _switches(agent: Agent, first: int, hands: int) -> list[Switch]:
    found = agent.switches if isinstance(agent, MetaAgent) else []
    return [Switch(first + after, tactic) for after, tactic in found if after < hands]


def _learned(agent: Agent) -> str:
    try:
        with redirect_stdout(sys.stderr):
            return str(getattr(agent, "describe", str)())
    except (Exception, SystemExit) as error:
        return f"describe() raised {describe(error)}"
