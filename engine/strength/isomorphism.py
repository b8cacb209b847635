"""Flops that differ only in the names of their suits are one *canonical* flop, with one table."""

import functools
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cards import HOLDING_CARDS
from .evaluator import CARD_MASKS, HOLDING_MASKS, SUIT_BITS

Ints = NDArray[np.int64]
CANONICAL_FLOPS = 1755


class Flops(NamedTuple):
    masks: Ints
    """All 22,100 flops, in ascending order."""
    places: Ints
    """For each, its place in `canonical`."""
    renamings: Ints
    """For each, the row of `holdings` that renames its suits."""
    canonical: Ints
    """The masks of the canonical flops, in which suits are in descending order of their cards."""
    holdings: Ints
    """(24, 1326): what each of `HOLDINGS` becomes when the suits are renamed."""


@functools.cache
def flops() -> Flops:
    above = np.arange(52)[:, None] > HOLDING_CARDS[:, 0]
    masks = np.sort((CARD_MASKS[:, None] | HOLDING_MASKS)[above])
    shifts, digits = 16 * np.arange(4), 4 ** np.arange(3, -1, -1)
    suits = masks[:, None] >> shifts & SUIT_BITS
    new_suits = np.argsort(-suits, axis=1, kind="stable").argsort(axis=1)
    canonical, places = np.unique((suits << shifts[new_suits]).sum(axis=1), return_inverse=True)
    orders = np.array(list(permutations(range(4))))
    cards = HOLDING_CARDS // 4 * 4 + orders[:, HOLDING_CARDS % 4]
    high, low = np.maximum(cards[..., 0], cards[..., 1]), np.minimum(cards[..., 0], cards[..., 1])
    holdings = high * (high - 1) // 2 + low
    holdings.flags.writeable = False
    return Flops(masks, places, (orders @ digits).searchsorted(new_suits @ digits), canonical, holdings)
