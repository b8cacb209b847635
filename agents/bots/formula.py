"""Bots whose rule is written once, as arithmetic that works on one holding or on all 1,326."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...engine import Move, View
from ...engine.cards import HOLDING_INDEX, HOLDINGS
from ...engine.strength.hand_strength import board_strength, holding_strength
from ...schema.hand import Cards
from ..agent import Agent, Policy, mix

Values = Any
"""A number for one holding, or an array with one for each that is asked about."""
Holdings = int | slice | np.ndarray
"""An index into `HOLDINGS`, an array of them, or `EVERY`."""
Choices = Sequence[tuple[Move, Values]]

EVERY = slice(None)


class Formula(Agent):
    """Write `choices`, and both `policy` and `range_policy` follow from it."""

    def choices(self, view: View, holdings: Holdings) -> Choices:
        """Moves with their weights. It must not look at `view.cards`."""
        raise NotImplementedError

    def policy(self, view: View) -> Policy:
        return mix(*[(move, float(weight)) for move, weight in self.choices(view, HOLDING_INDEX[view.cards])])

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        return self._rows(self.choices(view, EVERY), len(HOLDINGS))

    def policy_for(self, view: View, holdings: np.ndarray) -> tuple[list[Move], np.ndarray]:
        return self._rows(self.choices(view, holdings), len(holdings))

    @staticmethod
    def _rows(choices: Choices, count: int) -> tuple[list[Move], np.ndarray]:
        moves = list(dict.fromkeys([move for move, _ in choices]))
        weights = np.zeros((len(moves), count))
        for move, weight in choices:
            weights[moves.index(move)] += weight
        return moves, (weights / weights.sum(axis=0)).T


def pick(values: np.ndarray, holdings: Holdings) -> Values:
    """The values of these holdings, in double precision either way, so that thresholds fall alike."""
    return values.item(holdings) if isinstance(holdings, int) else values[holdings].astype(np.float64)


def strength(board: Cards, column: int, holdings: Holdings) -> Values:
    """A column of the strength table."""
    if isinstance(holdings, int):
        return holding_strength(HOLDINGS[holdings], board).item(column)
    table, rows = board_strength(board)
    return table[rows[holdings], column].astype(np.float64)


def ladder(view: View, bet: Move, raises: Values, calls: Values) -> Choices:
    """Raise with one probability; failing that, call with another; failing that, check or fold."""
    rest = 1.0 - raises
    return (bet, raises), (view.call(), rest * calls), (view.fold(), rest * (1.0 - calls))
