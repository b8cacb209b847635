"""Kinds of hand as players name them: sets, top pairs, draws and air."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...schema.hand import Cards
from ..cards import CARD_INDEX, HOLDING_CARDS
from .evaluator import BEST_RANK, board_ranks, category, hand_rank

KINDS = (
    "full house or better",
    "flush",
    "straight",
    "set or trips",
    "two pair",
    "overpair",
    "top pair",
    "weaker pair",
    "draw",
    "air",
)
"""The best first. Only what the hole cards add to the board counts. A draw is unpaired, with eight outs."""
FULL_HOUSE, FLUSH, STRAIGHT, TRIPS, TWO_PAIR, OVERPAIR, TOP_PAIR, WEAKER_PAIR, DRAW, AIR = range(len(KINDS))

_RANKS, _SUITS = np.divmod(HOLDING_CARDS, 4)
_CATEGORY = np.array([0, *map(category, range(1, BEST_RANK + 1))])


def _straight_outs() -> NDArray[np.uint8]:
    sets, runs = np.arange(1 << 13), [0x100F, *(0x1F << low for low in range(9))]
    straight = np.any([sets & run == run for run in runs], axis=0)
    return np.array([straight[sets | 1 << rank] & ~straight for rank in range(13)]).sum(0).astype(np.uint8)


STRAIGHT_OUTS = _straight_outs()
"""For each set of ranks, how many other ranks make a straight with it."""


@lru_cache(maxsize=64)
def hand_kinds(board: Cards) -> NDArray[np.int64]:
    """Each holding's place in `KINDS` on a board of 3 to 5 cards. The array is shared."""
    ranks, suits = np.divmod([CARD_INDEX[card] for card in board], 4)
    on_board, of_suit = np.bincount(ranks, minlength=13), np.bincount(suits, minlength=4)
    values = board_ranks(board)
    made = _CATEGORY[values] * (values > (hand_rank(board) if len(board) == 5 else 0))
    pocket, hits, high = _RANKS[:, 0] == _RANKS[:, 1], on_board[_RANKS], _RANKS[:, 0]
    paired = pocket | hits.any(axis=1)

    board_bits = int((1 << np.unique(ranks)).sum())
    outs = STRAIGHT_OUTS[board_bits | 1 << _RANKS[:, 0] | 1 << _RANKS[:, 1]]
    flush_draw = (of_suit[_SUITS] + 1 + (_SUITS[:, :1] == _SUITS[:, 1:]) == 4).any(axis=1)
    tests = [
        (made >= 6) & paired | (made == 8),
        made == 5,
        made == 4,
        (hits.max(axis=1) + pocket) >= 2,
        hits.all(axis=1),
        pocket & (high > ranks.max()),
        (ranks.max() == _RANKS).any(axis=1),
        paired,
        (flush_draw | (outs > STRAIGHT_OUTS[board_bits] + 1)) & (len(board) < 5),
    ]
    return np.select(tests, range(len(tests)), AIR)
