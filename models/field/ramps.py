"""Choosing a network's inputs: a piecewise-linear encoding of each feature, with knots at its quantiles."""

from itertools import pairwise

import numpy as np

from ..features import FEATURES, HOLDING_START
from ..forest import Floats
from .model import STREET
from .network import Ramps

_UNUSED = ("last_aggressive", "last_tight", "rival_vpip", "rival_pfr", "rival_af", "rival_folds")
"""The opponents' counts tell a network which table it is at, and so who is acting. Among other opponents,
a clone that had leant on them would drift toward someone else's play."""
USED = [column for column, name in enumerate(FEATURES) if name not in _UNUSED]
"""The columns that the `field` method learns from."""
_TABLE_SIZE = ("seats", "position")
"""A base model does without these. Six-handed play is then full-ring play after three folds, and real hands
teach both."""


def choose_ramps(rows: Floats, *, wide: bool) -> Ramps:
    """For rows that are all before the flop or all after it. `wide` ones span every game, and get more."""
    # Before the flop, play is nearly fixed by the cards. After it, it is noisy.
    of_cards, others = (5, 3) if rows[:, STREET].any() else (12, 4)
    ramps = [
        (column, low, 1 / max(high - low, 1e-6))
        for column in USED
        if not (wide and FEATURES[column] in _TABLE_SIZE)
        for count in [(of_cards if column >= HOLDING_START else others) + 3 * wide]
        for low, high in pairwise(_knots(rows[:, column], count, 0.002 * (column < HOLDING_START)).tolist())
    ]
    columns, lows, slopes = np.array(ramps).reshape(-1, 3).T
    return columns.astype(np.int32), lows.astype(np.float32), slopes.astype(np.float32)


def _knots(values: Floats, ramps: int, tail: float) -> Floats:
    distinct = np.unique(values)
    if len(distinct) <= 13:
        return distinct
    # A feature is often at its least (no bet, no draw), which would otherwise take most of the knots.
    above = values[values > distinct[0]]
    knots = np.quantile(above, np.linspace(tail, 1 - tail, ramps + 1), method="nearest")
    knots[0] = distinct[0] if len(above) < 0.95 * len(values) else knots[0]
    return np.unique(knots)
