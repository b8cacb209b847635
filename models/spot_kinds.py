"""Kinds of spot, by which a clone counts how many real decisions were like a given one."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.compiled import compiled
from .features import FEATURES
from .forest import Floats

BIG_POT = 30
"""In big blinds, with the bet that is faced."""
PRICES = (0.12, 0.24, 0.34, 0.43)
"""The pot odds that part one price from the next."""
SHAPE = (2, 3, 4, 3, 4, 5, 3, 2)
"""Limit, depth, round, players, raises, price, position and pot. Stored clones count by these."""
SPOT_KINDS = math.prod(SHAPE)
_ROW = np.dtype((np.record, [(name, np.float32) for name in FEATURES]))


def spot_kinds(rows: Floats) -> NDArray[np.int64]:
    """The kind of each row of features. Cards play no part."""
    kinds = np.empty(len(rows), np.int64)
    _fill(np.ascontiguousarray(rows).view(_ROW), kinds)
    return kinds


@compiled
def _fill(rows: Any, kinds: NDArray[np.int64]) -> None:
    for at in range(len(rows)):
        row = rows[at, 0]
        stack, odds = row.effective_bb + row.pot_bb / 2, row.pot_odds
        if row.street:
            players, price = 1 + (row.opponents > 1), int(row.initiative) + 1
            position = int(row.behind > 0)
        else:
            players, price = 1 + (row.order > 5), int(row.limpers > 0)
            position = int(row.order > 1) + (row.order > 3)
        if row.seats == 2:
            players, position = 0, int(row.behind > 0)
        if row.raises:
            price = int(odds > PRICES[0]) + (odds > PRICES[1]) + (odds > PRICES[2]) + (odds > PRICES[3])
        depth, raises = int(stack > 20) + (stack > 50), min(int(row.raises), 3)
        big = int(row.pot_bb >= BIG_POT)
        places = int(row.fixed_limit), depth, int(row.street), players, raises, price, position, big
        kinds[at] = 0
        for axis in range(len(SHAPE)):
            kinds[at] = kinds[at] * SHAPE[axis] + min(max(places[axis], 0), SHAPE[axis] - 1)


def count_kinds(rows: Floats) -> NDArray[np.int32]:
    return np.bincount(spot_kinds(rows), minlength=SPOT_KINDS).astype(np.int32)
