"""What the two kinds of model have in common."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine import View
from .features import HOLDING_START, distinct_holdings, features
from .forest import Floats, Forest
from .sizes import Stakes


class Model:
    """From features to the probabilities of `KINDS`, then the share of raises that each size takes."""

    method: ClassVar[str]
    forests: tuple[Forest, ...]

    def for_cards(self, row: Floats, cards: Floats) -> Floats:
        """(holdings, 3 + sizes): one decision, with each row of `cards` in place of its `CARD_FEATURES`."""
        raise NotImplementedError

    def predict_rows(self, rows: Floats) -> Floats:
        """(decisions, 3 + sizes), for rows of `FEATURES` whose cards are known."""
        return np.array([self.predict(row) for row in rows])

    def raise_totals(self, rows: Floats, stakes: NDArray[np.int64]) -> NDArray[np.int64]:
        """(decisions, sizes): the legal total that each size comes to, given rows of `Stakes` too."""
        raise NotImplementedError

    def raises(self, view: View, row: Floats) -> list[int]:
        """`raise_totals` of one decision, at which a raise is open."""
        return self.raise_totals(row[None], np.array([Stakes.of(view)]))[0].tolist()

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
    """For some cross-validation folds, the same two as fitted without that fold."""
