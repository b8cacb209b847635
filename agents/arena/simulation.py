"""Hands for a data set: every deal is independent, and the seats are drawn anew for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...engine import Game
from ...engine.deal import Deal, as_seen_by
from ...engine.session import Session
from ...schema import Hand, UsageError
from ..recipe import Recipe
from .dealer import Dealer
from .deals import DealArrays, Deals

PART_HANDS = 4000
_STREAMS = 2**32
"""The streams from here on, so that no deal is that of a match with the same seed."""
_NUMBERS = 10**10
"""Each seed has so many hand numbers of its own, since some formats tell hands apart by number alone."""


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """It is played in parts, each with fresh agents, so that any number of workers give the same hands."""

    recipes: tuple[Recipe, ...]
    game: Game
    hands: int
    seats: int
    seed: int
    stacks: tuple[int, int] | None = None
    """The least and the most chips, between which each stack is drawn evenly."""
    all_cards: bool = True
    """If not, only the cards that were shown."""
    move_seconds: float | None = None

    def parts(self) -> Iterator[range]:
        """The places of each part's hands."""
        return (range(at, min(at + PART_HANDS, self.hands)) for at in range(0, self.hands, PART_HANDS))

    def play(self, part: range) -> list[Hand]:
        """Raises UsageError if an agent is at fault."""
        stream, players = _STREAMS + part.start, len(self.recipes)
        deals, rng = Deals(self.seats, self.seed, stream), np.random.default_rng([self.seed, stream, 1])
        hands: list[Hand] = []

        def blocks(count: int) -> tuple[DealArrays, np.ndarray, np.ndarray | None]:
            # A hand's numbers are drawn together, so that a longer run begins with a shorter one's hands.
            points, stacks = rng.random((count, players + self.seats)), None
            if self.stacks:
                low, high = self.stacks
                stacks = low + (points[:, players:] * (high + 1 - low)).astype(np.int64)
            return deals.take(count), points[:, :players].argsort(axis=1)[:, : self.seats], stacks

        def keep(deal: Deal, _: Sequence[int]) -> None:
            hand = deal.hand(str(self.seed * _NUMBERS + part[len(hands)] + 1))
            hands.append(hand if self.all_cards else as_seen_by(hand, None))

        session = Session(self.game, [recipe.name for recipe in self.recipes])
        dealer = Dealer(session, self.recipes, rng.integers(2**32, size=players).tolist(), on_hand=keep)
        if fault := dealer.play(blocks, len(part), lambda _: None, self.move_seconds):
            raise UsageError(str(fault._replace(hand=part.start + fault.hand + 1)))
        if dealer.interrupted:
            raise KeyboardInterrupt
        return hands
