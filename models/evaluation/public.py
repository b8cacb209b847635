"""Predicting what the table sees of a player, by summing over the holdings that they may have."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...engine.kinds import KINDS, RAISES
from ...engine.ranges import RangeTracker
from ...schema.hand import BOARD_SIZES, Cards
from ..features import distinct_holdings
from ..features.cards import BOARD, card_rows
from ..field.model import STREET
from ..forest import Floats
from ..model import Model

FLOOR = 0.001
"""No action is scored as less likely than this."""


def public_probabilities(
    model: Model, rows: Floats, board: Cards, actions: Sequence[int], sample: int | None = None
) -> NDArray[np.float64]:
    """(decisions, 3 + sizes) for one seat's decisions in one hand, whatever cards the rows have.

    Each holding is weighed by how well it explains the seat's earlier actions. Nothing later is used. From
    the flop on, a `sample` of so many holdings can stand for the range, which is many times quicker.
    """
    tracker, found = RangeTracker(), []
    for row, action in zip(rows, actions, strict=True):
        seen = board[: BOARD_SIZES[int(row[STREET])]]
        tracker.remove(seen)
        weights = tracker.probabilities()
        if seen and sample:
            if len(tracker.holdings) > sample:  # systematic resampling
                drawn = weights.cumsum().searchsorted((np.arange(sample) + 0.5) / sample)
                tracker.weights = weights = np.bincount(drawn, minlength=len(weights)) / sample
            cards = np.ascontiguousarray(card_rows(seen, tracker.holdings)[:, len(BOARD) :])
            which = np.maximum(np.cumsum(weights > 0) - 1, 0)
        else:
            cards, which = distinct_holdings(seen)
        probabilities, shares = model.for_cards(row, cards), np.bincount(which, weights, len(cards))
        raising = shares * (probabilities[:, RAISES] + 1e-12)
        sizes = raising @ probabilities[:, len(KINDS) :] / raising.sum()
        found.append(np.concatenate([shares @ probabilities[:, : len(KINDS)], sizes]))
        tracker.update(probabilities[which, action], floor=1e-6)
    return np.array(found)


def losses(probabilities: NDArray[np.floating], actions: NDArray[np.integer]) -> NDArray[np.float64]:
    """The natural-log loss of each decision."""
    return -np.log(np.maximum(probabilities[np.arange(len(actions)), actions].astype(float), FLOOR))
