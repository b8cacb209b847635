"""Standard errors and empirical Bayes estimates of win rates. Everything is in big blinds a hand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

# A short record has often missed the big pots, and so looks steadier than it is.
_FIELD_HANDS = 100
LEAST_SKILL_SPREAD = 0.05
"""Players are taken to differ by 5 bb/100 or more, even where the logs are too short to show it."""


def variance(hands: ArrayLike, total: ArrayLike, squares: ArrayLike) -> np.ndarray:
    """The sample variance, from the count, the sum and the sum of squares; 0 for a single hand."""
    hands = np.asarray(hands, dtype=float)
    spread = np.asarray(squares) - np.square(total) / np.maximum(hands, 1)
    return np.maximum(spread, 0) / np.maximum(hands - 1, 1)


def standard_error(hands: ArrayLike, total: ArrayLike, squares: ArrayLike, field: float) -> np.ndarray:
    """The error of a player's mean. Their variance is raised toward the field's, never lowered."""
    hands = np.asarray(hands, dtype=float)
    own = variance(hands, total, squares)
    blend = ((hands - 1) * own + _FIELD_HANDS * field) / (hands - 1 + _FIELD_HANDS)
    return np.sqrt(np.maximum(own, blend) / hands)


def margin(hands: ArrayLike, error: ArrayLike) -> np.ndarray:
    """Half the width of the 95% interval; NaN for a single hand."""
    hands = np.asarray(hands, dtype=float)
    return stdtrit(np.where(hands > 1, hands - 1, np.nan), 0.975) * error


class Beliefs(NamedTuple):
    estimates: np.ndarray
    errors: np.ndarray


def shrink(means: np.ndarray, errors: np.ndarray, field_mean: float) -> Beliefs:
    """Each mean, pulled toward the field's as far as its error warrants (normal empirical Bayes)."""
    gaps, noise = means - field_mean, np.square(errors)

    def misfit(spread: float) -> float:
        total = noise + spread**2
        return float(np.sum(np.log(total) + gaps**2 / total))

    spreads = np.geomspace(LEAST_SKILL_SPREAD, 100 * LEAST_SKILL_SPREAD, 60)
    skill = min(spreads, key=misfit) ** 2
    trust = skill / (skill + noise)
    return Beliefs(field_mean + trust * gaps, np.sqrt(trust * noise))
