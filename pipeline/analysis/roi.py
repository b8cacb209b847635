"""An interval for the return on tournaments, whose results are far too skewed for Student's."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_DRAWS = 4000
_PAID = 0.15
"""The share of a field that is usually paid. Prizes are taken to fall as one over the place."""


class Outcome(NamedTuple):
    spent: float
    won: float
    field_size: int


def _big_prize(field_size: int) -> float:
    """The prize, in buy-ins, that the average unit of a prize pool is part of: the size-biased mean."""
    shares = 1 / np.arange(1, min(max(round(_PAID * field_size), 1), 100_000) + 1)
    return float(field_size * np.square(shares / shares.sum()).sum())


def roi_interval(outcomes: Sequence[Outcome]) -> tuple[float, float] | None:
    """A 95% interval for winnings over costs, less 1. None for one tournament, or if all were free.

    It is a Bayesian bootstrap with one tournament added: a loss for the lower end, and a big prize for the
    upper. Without that, a record that lacks a big win would look certain.
    """
    spent = sum([outcome.spent for outcome in outcomes])
    if len(outcomes) < 2 or not spent:
        return None
    big = {size: _big_prize(size) for size in {outcome.field_size for outcome in outcomes}}
    cost = sum([outcome.spent**2 for outcome in outcomes]) / spent
    prize = sum([outcome.spent**2 * big[outcome.field_size] for outcome in outcomes]) / spent
    rng, totals = np.random.default_rng(0), np.zeros((2, _DRAWS))
    for amounts, times in sorted(Counter(outcome[:2] for outcome in outcomes).items()):
        totals += np.outer(amounts, rng.gamma(times, size=_DRAWS))
    added = rng.exponential(size=_DRAWS)
    costs = totals[0] + added * cost
    low, high = np.quantile(totals[1] / costs, 0.025), np.quantile((totals[1] + added * prize) / costs, 0.975)
    return float(low - 1), float(high - 1)
