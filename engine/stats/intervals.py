"""Means with 95% intervals, from observations that come in clusters: decisions in hands, hands in blocks."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z_95 = 1.959964
"""Half of a 95% normal interval, in standard errors."""
ENOUGH_RUNS = 4
"""With so many runs, the intervals of agents that learn come from the differences between runs."""
_BLOCKS, _LEARNERS_BLOCKS = 500, 20


class Estimate(NamedTuple):
    """A mean. One cluster gives no interval and no error."""

    mean: float
    interval: tuple[float, float] | None
    """95%."""
    error: float | None
    """The standard error."""


def student_95(observations: ArrayLike) -> np.ndarray:
    """Half of Student's 95% interval for a mean of so many, in standard errors. NaN for a single one."""
    from scipy.special import stdtrit  # slow to import

    counts = np.asarray(observations, dtype=np.float64)
    return stdtrit(np.where(counts > 1, counts - 1, np.nan), 0.975)


def wilson(taken: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate."""
    centre = (taken + Z_95**2 / 2) / (count + Z_95**2)
    half = Z_95 * math.sqrt(taken * (count - taken) / count + Z_95**2 / 4) / (count + Z_95**2)
    return (centre - half if taken else 0.0), (centre + half if taken < count else 1.0)


def ratio_of_totals(totals: np.ndarray, sizes: np.ndarray) -> Estimate:
    """The mean per observation, from each cluster's total and its number of observations.

    The error is the cluster-robust one, and the interval is Student's, on one degree of freedom fewer than
    there are clusters.
    """
    clusters, mean = len(sizes), float(totals.sum() / sizes.sum())
    if clusters == 1:
        return Estimate(mean, None, None)
    error = float(np.sqrt(np.square(totals - mean * sizes).sum() * clusters / (clusters - 1)) / sizes.sum())
    margin = float(student_95(clusters)) * error
    return Estimate(mean, (mean - margin, mean + margin), error)


def clustered_mean(values: ArrayLike, clusters: ArrayLike | None = None) -> Estimate:
    """The mean of one or more values, given each one's cluster. Without clusters they are independent."""
    values = np.asarray(values, dtype=np.float64)
    which = np.arange(len(values)) if clusters is None else np.unique(clusters, return_inverse=True)[1]
    return ratio_of_totals(np.bincount(which, values), np.bincount(which))


class Rate(NamedTuple):
    """In big blinds per 100 hands. What too few hands cannot tell is None."""

    mean: float | None
    interval: tuple[float, float] | None
    """95%."""
    error: float | None
    """The standard error."""


def blocks_per_run(runs: int, learning: bool) -> int:
    """Into how many blocks of consecutive deals a run is cut. Blocks are taken to be independent.

    A block holds every seating of its deals. What a learner does depends on all that went before, so it
    gets few and long blocks, or whole runs.
    """
    if learning and runs >= ENOUGH_RUNS:
        return 1
    return -(-(_LEARNERS_BLOCKS if learning else _BLOCKS) // runs)


def rate(totals: np.ndarray, hands: np.ndarray) -> Rate:
    """The win rate and Student's interval, from the big blinds won and the hands played in each block."""
    if not hands.any():
        return Rate(None, None, None)
    mean, interval, error = ratio_of_totals(totals[hands > 0], hands[hands > 0])
    if interval is None or error is None:
        return Rate(100 * mean, None, None)
    return Rate(100 * mean, (100 * interval[0], 100 * interval[1]), 100 * error)


class RunSummary(NamedTuple):
    """McGain's summary of independent runs, by the chips that were really won."""

    runs: int
    won: int
    won_t: float | None
    """The share of runs won against a half; a drawn run counts as half."""
    mean: float
    """Big blinds per 100 hands, as is `deviation`."""
    deviation: float | None
    t: float | None
    """The mean against zero."""


def summarise_runs(rates: np.ndarray) -> RunSummary:
    """Sum up each run's win rate. Both t-values have one degree of freedom fewer than there are runs."""

    def t_value(values: np.ndarray) -> float | None:
        spread = values.std(ddof=1) if len(values) > 1 else 0.0
        return float(values.mean() / spread * np.sqrt(len(values))) if spread > 1e-9 else None

    rates = rates.round(9)
    deviation = float(rates.std(ddof=1)) if len(rates) > 1 else None
    won = int((rates > 0).sum())
    return RunSummary(
        len(rates), won, t_value(np.sign(rates)), float(rates.mean()), deviation, t_value(rates)
    )
