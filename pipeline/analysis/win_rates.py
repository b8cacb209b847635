"""Standard errors and intervals of win rates. Everything is in big blinds a hand."""

import numpy as np
from numpy.typing import ArrayLike

from ...engine.stats.intervals import student_95

# A short record has often missed the big pots, and so looks steadier than it is.
_FIELD_HANDS = 100


def variance(hands: ArrayLike, total: ArrayLike, squares: ArrayLike) -> np.ndarray:
    """The sample variance, from the count, the sum and the sum of squares; 0 for a single hand."""
    hands = np.asarray(hands, dtype=float)
    spread = np.asarray(squares) - np.square(total) / np.maximum(hands, 1)
    return np.maximum(spread, 0) / np.maximum(hands - 1, 1)


def standard_error(hands: ArrayLike, total: ArrayLike, squares: ArrayLike, field: ArrayLike) -> np.ndarray:
    """The error of a player's mean. Their variance is raised toward the field's, never lowered."""
    hands = np.asarray(hands, dtype=float)
    own = variance(hands, total, squares)
    blend = ((hands - 1) * own + _FIELD_HANDS * np.asarray(field)) / (hands - 1 + _FIELD_HANDS)
    return np.sqrt(np.maximum(own, blend) / hands)


def margin(hands: ArrayLike, error: ArrayLike) -> np.ndarray:
    """Half the width of the 95% interval; NaN for a single hand."""
    return student_95(hands) * error
