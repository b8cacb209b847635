"""Win rates with intervals, from hands that are not independent of one another."""

from typing import NamedTuple

import numpy as np

ENOUGH_RUNS = 4
"""With so many runs, the intervals of agents that learn come from the differences between runs."""
_BLOCKS, _LEARNERS_BLOCKS = 500, 20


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
    from scipy.special import stdtrit  # slow to import

    totals, hands = totals[hands > 0], hands[hands > 0]
    blocks = len(hands)
    if not blocks:
        return Rate(None, None, None)
    mean = float(totals.sum() / hands.sum())
    if blocks == 1:
        return Rate(100 * mean, None, None)
    error = float(np.sqrt(np.square(totals - mean * hands).sum() * blocks / (blocks - 1)) / hands.sum())
    margin = float(stdtrit(blocks - 1, 0.975)) * error
    return Rate(100 * mean, (100 * (mean - margin), 100 * (mean + margin)), 100 * error)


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
