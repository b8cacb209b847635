"""A card abstraction of 16 buckets, quick enough to compute for every sampled deal of a search.

Fourteen go by present hand strength. Two are flush and open-ended straight draws.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ...engine.cards import HOLDINGS
from ...engine.compiled import compiled
from ...engine.ranges import starting_order
from ...engine.strength.evaluator import BEST_RANK, HOLDING_MASKS, SET_SIZE, SUIT_BITS, card_mask, mask_ranks
from ...engine.strength.kinds import STRAIGHT_OUTS
from ...schema.hand import BOARD_SIZES, Cards

_EDGES = np.array([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.94, 0.97, 0.988, 1])
BARE_DRAW, MADE_DRAW, BUCKETS = 14, 15, 16
STRENGTHS = np.array([*(_EDGES[:-1] + _EDGES[1:]) / 2, 0.25, 0.62])
"""The share of holdings that a typical hand of each bucket beats."""
_BY_THOUSANDTH = np.searchsorted(_EDGES[1:-1], np.arange(1001) / 1000, side="right").astype(np.uint8)


@compiled
def _ranks(mask: int) -> int:
    return (mask | mask >> 16 | mask >> 32 | mask >> 48) & SUIT_BITS


@compiled
def bucket_of(holding: int, board: int, round: int, strength: float) -> int:
    """The bucket after the flop of a holding that beats this share of others."""
    if round < 3 and strength < 0.78:
        cards = holding | board
        drawing = STRAIGHT_OUTS[_ranks(cards)] > STRAIGHT_OUTS[_ranks(board)] + 1
        for shift in range(0, 64, 16):
            drawing |= SET_SIZE[cards >> shift & SUIT_BITS] == 4 and holding >> shift & SUIT_BITS != 0
        if drawing:
            return BARE_DRAW if strength < 0.45 else MADE_DRAW
    return _BY_THOUSANDTH[int(1000 * strength)]


@compiled
def bucket_all(board: int, round: int, ranks: NDArray[np.int16]) -> NDArray[np.uint8]:
    """Every holding's bucket on a board, given their `mask_ranks`."""
    up_to = np.zeros(BEST_RANK + 1, dtype=np.int16)
    for rank in ranks:
        up_to[rank] += rank > 0
    for rank in range(1, BEST_RANK + 1):
        up_to[rank] += up_to[rank - 1]
    buckets = np.zeros(len(ranks), dtype=np.uint8)
    for at, rank in enumerate(ranks):
        if rank:
            strength = (up_to[rank - 1] + up_to[rank]) / (2 * up_to[BEST_RANK])
            buckets[at] = bucket_of(HOLDING_MASKS[at], board, round, strength)
    return buckets


@cache
def _before_flop() -> NDArray[np.uint8]:
    buckets = np.zeros((4, len(HOLDINGS)), dtype=np.uint8)
    buckets[0] = _BY_THOUSANDTH[(999 * (1 - starting_order())).astype(int)]
    return buckets


@lru_cache(maxsize=16)
def board_buckets(board: Cards) -> NDArray[np.uint8]:
    """Every holding's bucket in each round so far, of shape (4, 1326). The array is shared."""
    if not board:
        return _before_flop()
    round = BOARD_SIZES.index(len(board))
    buckets = board_buckets(board[: BOARD_SIZES[round - 1]]).copy()
    buckets[round] = bucket_all(card_mask(board), round, mask_ranks(card_mask(board)))
    return buckets
