"""Predicting what the table sees of a player, by summing over the holdings that they may have."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...engine.cards import possible
from ...engine.kinds import KINDS
from ...schema.hand import BOARD_SIZES, Cards
from ..features import HOLDING_START, distinct_holdings
from ..field.model import STREET
from ..forest import Floats
from ..model import Model

FLOOR = 0.001
"""No action is scored as less likely than this."""
_possible = functools.lru_cache(maxsize=8)(possible)


def known_chances(model: Model, rows: Floats) -> Floats:
    """(decisions, 3 + sizes), for rows whose cards are known."""
    return np.array([model.for_cards(row, row[None, HOLDING_START:])[0] for row in rows])


def public_chances(model: Model, rows: Floats, board: Cards, actions: Sequence[int]) -> NDArray[np.float64]:
    """(decisions, 3 + sizes) for one seat's decisions in one hand, whatever cards the rows have.

    Each holding is weighed by how well it explains the seat's earlier actions. Nothing later is used.
    """
    weights, found = np.ones(len(_possible(()))), []
    for row, action in zip(rows, actions, strict=True):
        seen = board[: BOARD_SIZES[int(row[STREET])]]
        cards, which = distinct_holdings(seen)
        weights *= _possible(seen)
        weights /= weights.sum()
        chances, shares = model.for_cards(row, cards), np.bincount(which, weights, len(cards))
        raising = shares * (chances[:, len(KINDS) - 1] + 1e-12)
        sizes = raising @ chances[:, len(KINDS) :] / raising.sum()
        found.append(np.concatenate([shares @ chances[:, : len(KINDS)], sizes]))
        weights *= np.maximum(chances[:, action], 1e-6)[which]
    return np.array(found)


def losses(chances: NDArray[np.floating], actions: NDArray[np.integer]) -> NDArray[np.float64]:
    """The natural-log loss of each decision."""
    return -np.log(np.maximum(chances[np.arange(len(actions)), actions].astype(float), FLOOR))


def paired_gain(gains: NDArray[np.floating], hands: NDArray) -> tuple[float, tuple[float, float] | None]:
    """The mean of a gain per decision, and its 95% interval with each hand as one observation."""
    from scipy.special import stdtrit

    mean = float(gains.mean())
    by_hand = np.bincount(np.unique(hands, return_inverse=True)[1], gains - mean)
    if (count := len(by_hand)) < 2:
        return mean, None
    half = float(stdtrit(count - 1, 0.975) * np.sqrt(by_hand @ by_hand * count / (count - 1)) / len(gains))
    return mean, (mean - half, mean + half)
