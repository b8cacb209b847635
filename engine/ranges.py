"""A player's range: a weight for each of the 1,326 holdings, narrowed by Bayes' rule as a hand goes on."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .cards import CLASSES, HOLDING_CLASS, HOLDINGS, possible


class RangeTracker:
    """What one player may hold. Arrays follow `cards.HOLDINGS`.

    It takes likelihoods and not an agent, so that models, agents and pages can all use it:

        tracker = RangeTracker(dead=my_cards)
        tracker.remove(board)
        tracker.update(chances[:, moves.index(made)])
    """

    def __init__(self, dead: Iterable[str] = ()) -> None:
        self.live: NDArray[np.bool_] = possible(dead)
        """The holdings that use no card known to be elsewhere."""
        self.weights: NDArray[np.float64] = self.live.astype(np.float64)
        """Each holding's probability of having played as the player did. They do not sum to 1."""

    def remove(self, cards: Iterable[str]) -> None:
        """Rule out the holdings that use any of these cards."""
        self.live = self.live & possible(cards)
        self.weights = self.weights * self.live

    def update(self, likelihoods: ArrayLike, floor: float = 0.0) -> None:
        """Take in an action, given each holding's probability of it, which counts as at least `floor`."""
        self.weights = self.weights * np.maximum(likelihoods, floor)

    @property
    def holdings(self) -> NDArray[np.int64]:
        """The indices of the holdings that are still possible. None are after an action that none takes."""
        return np.flatnonzero(self.weights)

    @property
    def share(self) -> float:
        """The share of the live holdings that play this way, as in "opens 18% of hands"."""
        return float(self.weights.sum() / self.live.sum())

    def probabilities(self) -> NDArray[np.float64]:
        """The weights scaled to sum to 1, or zeros if the range is empty."""
        total = self.weights.sum()
        return self.weights / total if total else np.zeros(len(HOLDINGS))

    def grid(self) -> list[float | None]:
        """The mean weight in each of `cards.CLASSES`, with the likeliest at 1. None if no holding is live."""
        combos = np.bincount(HOLDING_CLASS, self.live, len(CLASSES))
        means = np.bincount(HOLDING_CLASS, self.weights, len(CLASSES)) / np.maximum(combos, 1)
        scaled = (means / (means.max() or 1.0)).round(3).tolist()
        return [weight if left else None for weight, left in zip(scaled, combos, strict=True)]

    def copy(self) -> "RangeTracker":
        """A range that can be narrowed without touching this one."""
        twin = RangeTracker()
        twin.live, twin.weights = self.live, self.weights  # never changed in place
        return twin
