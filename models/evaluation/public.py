"""Predicting what the table sees of a player, by summing over the holdings that they may have."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...engine.kinds import KINDS
from ...engine.ranges import RangeTracker
from ...schema.hand import BOARD_SIZES, Cards
from ..features import distinct_holdings
from ..field.model import STREET
from ..forest import Floats
from ..model import Model

FLOOR = 0.001
"""No action is scored as less likely than this."""


def public_probabilities(
    model: Model, rows: Floats, board: Cards, actions: Sequence[int]
) -> NDArray[np.float64]:
    """(decisions, 3 + sizes) for one seat's decisions in one hand, whatever cards the rows have.

    Each holding is weighed by how well it explains the seat's earlier actions. Nothing later is used.
    """
    tracker, found = RangeTracker(), []
    for row, action in zip(rows, actions, strict=True):
        seen = board[: BOARD_SIZES[int(row[STREET])]]
        cards, which = distinct_holdings(seen)
        tracker.remove(seen)
        probabilities, shares = (
            model.for_cards(row, cards),
            np.bincount(which, tracker.probabilities(), len(cards)),
        )
        raising = shares * (probabilities[:, len(KINDS) - 1] + 1e-12)
        sizes = raising @ probabilities[:, len(KINDS) :] / raising.sum()
        found.append(np.concatenate([shares @ probabilities[:, : len(KINDS)], sizes]))
        tracker.update(probabilities[which, action], floor=1e-6)
    return np.array(found)


def losses(probabilities: NDArray[np.floating], actions: NDArray[np.integer]) -> NDArray[np.float64]:
    """The natural-log loss of each decision."""
    return -np.log(np.maximum(probabilities[np.arange(len(actions)), actions].astype(float), FLOOR))
