"""The game that a clone learned, and how another game differs from it."""

from statistics import median_low
from typing import NamedTuple

import numpy as np

from ..engine import Game, Setup
from ..engine.game import standard_rules
from ..engine.view import UNKNOWN_STACK
from ..schema.hand import Limit

LIMITS: dict[Limit, str] = {"no": "no-limit", "pot": "pot-limit", "fixed": "fixed-limit"}
_SLACK = 1.5
"""Stacks up to so many times deeper or shallower than those seen play much the same."""


class TrainingDomain(NamedTuple):
    """Each triple is the least, the usual and the most, rare cases aside."""

    limits: tuple[Limit, ...] = ("no",)
    """The commonest first."""
    seats: tuple[int, int, int] = (6, 6, 6)
    stacks: tuple[float, float, float] = (100, 100, 100)
    """Effective stacks, in big blinds."""
    ante: float = 0.0
    """The usual one, in big blinds."""

    @classmethod
    def of(cls, lines: np.ndarray) -> "TrainingDomain":
        """From a player's `examples.LINE`s."""
        counts = np.bincount(lines["limit"], minlength=len(LIMITS))
        limits = [list(LIMITS)[at] for at in np.argsort(-counts) if counts[at] >= 0.1 * len(lines)]
        few, many = np.quantile(lines["seats"], [0.02, 0.98], method="nearest").tolist()
        shallow, usual, deep = np.quantile(lines["stack"], [0.02, 0.5, 0.98]).clip(1, 100_000).tolist()
        # Winnings leave stacks a little above the buy-in, and clones of one game should agree on its depth.
        step = 50 if usual >= 85 else 5 if usual >= 10 else 1
        usual = step * round(usual / step)
        usual_seats = int(np.bincount(lines["seats"]).argmax())
        return cls(
            tuple(limits),  # pyright: ignore[reportArgumentType]
            (min(few, usual_seats), usual_seats, max(many, usual_seats)),
            (min(round(shallow), usual), usual, max(round(deep), usual)),
            round(float(np.median(lines["ante"])), 2),
        )

    @property
    def game(self) -> Game:
        """The usual game, with a big blind of 100 chips."""
        stack, ante = round(100 * self.stacks[1]), round(100 * self.ante)
        return Game(stack=stack, ante=ante, rules=standard_rules(self.limits[0]))

    def _knows_depth(self, depth: float) -> bool:
        return self.stacks[0] / _SLACK <= depth <= self.stacks[2] * _SLACK

    def covers(self, setup: Setup) -> bool:
        """Whether a table is like those learned, going by its middle stack."""
        seats, stack = len(setup.stacks), median_low(setup.stacks)
        depth_known = stack >= UNKNOWN_STACK or self._knows_depth(stack / setup.big_blind)
        return depth_known and self.seats[0] <= seats <= self.seats[2] and setup.rules.limit in self.limits

    def differences(self, game: Game, seats: int) -> list[str]:
        """Each way in which a table is unlike those learned, such as "2 seats (learned: 6)"."""

        def span(values: tuple[float, float, float]) -> str:
            return " to ".join(dict.fromkeys(f"{value:g}" for value in values[::2]))

        found, depth = [], game.stack / game.big_blind
        if not self.seats[0] <= seats <= self.seats[2]:
            found.append(f"{seats} seats (learned: {span(self.seats)})")
        if not self._knows_depth(depth):
            found.append(f"stacks of {depth:g} bb (learned: {span(self.stacks)})")
        if game.rules.limit not in self.limits:
            found.append(f"{LIMITS[game.rules.limit]} (learned: {LIMITS[self.limits[0]]})")
        return found
