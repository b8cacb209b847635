"""The one function from a view to a model's inputs, for training and for play alike.

Clones name the inputs that they use, so a released feature never changes its meaning: add a new one.
"""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...engine import View
from ...engine.cards import HOLDING_INDEX, HOLDINGS
from ...schema.hand import Cards
from .cards import (
    BOARD,
    EVERY_HOLDING,
    HOLDING,
    board_masks,
    card_row,
    card_rows,
    many_card_rows,
    preflop_rows,
)
from .packed import Numbers
from .situation import SITUATION, packed_situations, situation_row

__all__ = ["CARD_FEATURES", "DEFINITIONS", "FEATURES", "PAPER_FEATURES", "features", "range_features"]

DEFINITIONS = SITUATION | BOARD | HOLDING
"""Each feature's name and meaning, in the order of a row."""
FEATURES = tuple(DEFINITIONS)
COLUMN = {name: column for column, name in enumerate(FEATURES)}
CARD_FEATURES = tuple(HOLDING)
"""Those that need the seat's hole cards. They come last."""
PAPER_FEATURES = (
    "position",
    "ehs",
    "call_share",
    "paid_share",
    "win_share",
    "last_raised",
    "last_aggressive",
    "last_tight",
)
"""The eight of the HoldemML paper, in its order."""

BOARD_START = len(SITUATION)
HOLDING_START = BOARD_START + len(BOARD)
_HASH = np.random.default_rng(0).integers(2**64, size=len(FEATURES), dtype=np.uint64)


def features(view: View) -> NDArray[np.float32]:
    """A new row of `FEATURES`. Without hole cards in the view, `CARD_FEATURES` are NaN."""
    row = np.empty(len(FEATURES), dtype=np.float32)
    row[:BOARD_START] = situation_row(view)
    holding = HOLDING_INDEX[view.cards] if view.cards else None
    row[BOARD_START:] = (
        card_row(view.board, holding) if view.board or holding is None else preflop_rows()[holding]
    )
    return row


def action_features(
    hands: Numbers, counts: Numbers, boards: Sequence[Cards], seen: Numbers, holdings: Numbers
) -> tuple[NDArray[np.float32], Numbers]:
    """`features` before each action of many packed hands, and the chips of `packed_situations`.

    For each action, `seen` has its place in `boards`, and `holdings` its place in `HOLDINGS` or -1.
    """
    rows, chips = packed_situations(len(seen), hands, counts)
    pairs, which = np.unique(seen * (len(HOLDINGS) + 1) + holdings + 1, return_inverse=True)
    board_of, held = np.divmod(pairs, len(HOLDINGS) + 1)
    masks, newest = np.array(list(map(board_masks, boards)), np.int64).reshape(-1, 2)[board_of].T
    return np.hstack([rows, many_card_rows(masks, newest, held - 1)[which]]), chips


def range_features(view: View) -> NDArray[np.float32]:
    """`features` for each of the 1,326 `HOLDINGS`. Rows that clash with the board mean nothing."""
    rows = np.empty((len(HOLDINGS), len(FEATURES)), dtype=np.float32)
    rows[:, :BOARD_START] = situation_row(view)
    rows[:, BOARD_START:] = card_rows(view.board, EVERY_HOLDING)
    return rows


@functools.lru_cache(maxsize=64)
def distinct_holdings(board: Cards) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """The distinct rows of `CARD_FEATURES` on a board, and which of them each of `HOLDINGS` has.

    Suits seldom matter, so a model that is asked about every holding has far fewer than 1,326 to answer.
    """
    rows = np.ascontiguousarray(card_rows(board, EVERY_HOLDING)[:, len(BOARD) :])
    first, which = distinct_rows(rows)
    return rows[first], which


def distinct_rows(rows: NDArray[np.float32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first of each set of equal rows, and which of those each row is."""
    hashes = rows.view(np.uint32) @ _HASH[: rows.shape[1]]
    return np.unique(hashes, return_index=True, return_inverse=True)[1:]
