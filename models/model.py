"""What the two kinds of model have in common."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..engine import View
from .features import HOLDING_START, distinct_holdings, features
from .features.situation import stack_behind
from .forest import Floats, Forest


class Model:
    """From features to the probabilities of `KINDS`, then the share of raises that each size takes."""

    method: ClassVar[str]
    forests: tuple[Forest, ...]

    def for_cards(self, row: Floats, cards: Floats) -> Floats:
        """(holdings, 3 + sizes): one decision, with each row of `cards` in place of its `CARD_FEATURES`."""
        raise NotImplementedError

    def sizing(self, view: View, row: Floats) -> tuple[int, int, Sequence[float]]:
        """A base, a unit and the sizes: each makes a total of `base + size * unit`, if the rules allow."""
        raise NotImplementedError

    def raises(self, view: View, row: Floats) -> list[int]:
        """The legal total that each size comes to, at a decision where a raise is open."""
        base, unit, sizes = self.sizing(view, row)
        least, most = view.min_raise, view.max_raise
        top = min(most, view.bets[view.seat] + stack_behind(view, view.stack))
        totals = [base + size * unit for size in sizes]
        return [max(top, least) if to >= top else least if to <= least else round(to) for to in totals]

    def predict(self, row: Floats) -> Floats:
        """(3 + sizes,) for a row of `FEATURES` whose cards are known."""
        return self.for_cards(row, row[None, HOLDING_START:])[0]

    def predict_range(self, view: View) -> Floats:
        """(1326, 3 + sizes), in the order of `HOLDINGS`. Rows that clash with the board mean nothing."""
        cards, which = distinct_holdings(view.board)
        return np.take(self.for_cards(features(view), cards), which, axis=0)


class Fitted(NamedTuple):
    """A player's model, as a method returns it."""

    model: Model
    field: Any
    """The `FieldModel` without the person, or None."""
    tests: dict[int, tuple[Model, Any]]
    """For some parts of the logs, the same two as fitted without that part."""
