"""Hand strength against random holdings: exact counts, for one holding or for all 1,326."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cards import HOLDING_CLASS, HOLDINGS, holding_index
from ..compiled import cache_dir
from .cache import FlopStore
from .evaluator import CARD_MASK, card_mask
from .isomorphism import flops
from .potential import COLUMNS, EHS, HS, HS2, NPOT, NUTS, PPOT, count_strength
from .preflop import chen, preflop_column, preflop_equity

__all__ = [
    "COLUMNS",
    "EHS",
    "HS",
    "HS2",
    "NPOT",
    "NUTS",
    "PPOT",
    "Strength",
    "board_strength",
    "chen",
    "hand_strength",
    "holding_strength",
    "strength_table",
    "strengths",
]

_IN_ORDER = np.arange(len(HOLDINGS), dtype=np.int64)
_IN_ORDER.flags.writeable = False


class Strength(NamedTuple):
    hs: float  # the chance of being ahead now, with ties as half
    ppot: float  # the chance of ending ahead when behind now
    npot: float  # the chance of ending behind when ahead now
    ehs: float  # hs * (1 - npot) + (1 - hs) * ppot


def hand_strength(cards: Sequence[str], board: Sequence[str] = (), opponents: int = 1) -> Strength:
    """Exact strength and potentials to the river. HS is raised to the power of `opponents`.

    Before the flop HS is the holding's percentile, EHS its rollout equity, and the potentials are 0.
    """
    if not 1 <= opponents <= 9:
        raise ValueError(f"there can be 1 to 9 opponents, not {opponents}")
    index, mask = _holding_and_board(cards, board)
    if not mask:
        percentile = preflop_column("hs")[HOLDING_CLASS[index]]
        return Strength(percentile**opponents, 0.0, 0.0, preflop_equity(cards, opponents + 1))
    row = _count_one(mask, index).tolist()
    hs, ppot, npot = row[HS] ** opponents, row[PPOT], row[NPOT]
    return Strength(hs, ppot, npot, hs * (1 - npot) + (1 - hs) * ppot)


def holding_strength(cards: Sequence[str], board: Sequence[str] = ()) -> NDArray[np.float32]:
    """One holding's row of `strength_table`, read-only."""
    index, mask = _holding_and_board(cards, board)
    return _row(mask, index)


@functools.lru_cache(maxsize=1024)
def _row(board: int, holding: int) -> NDArray[np.float32]:
    if not board:
        return _preflop_table()[holding]
    if board.bit_count() == 3:
        place, rows = _locate(board)
        if _store().offers(place):
            return _store().table(place)[rows[holding]]
    row = _count_one(board, holding).astype(np.float32)
    row.flags.writeable = False
    return row


def _count_one(board: int, holding: int) -> NDArray[np.float64]:
    return count_strength(np.array([board], dtype=np.int64), np.array([holding], dtype=np.int64))[0]


def strengths(boards: NDArray[np.int64], holdings: NDArray[np.int64]) -> NDArray[np.float32]:
    """`holding_strength` for many masks of boards, each with an index into `HOLDINGS`; zeros for a clash.

    It is quickest when rows with the same board are neighbours.
    """
    known, store, found = flops(), _store(), _preflop_table()[holdings]
    at = np.minimum(known.masks.searchsorted(boards), len(known.masks) - 1)
    stored = known.masks[at] == boards
    if stored.any():
        places = known.places[at]
        if (missing := stored & ~store.ready[places]).any():
            for place, count in zip(*np.unique(places[missing], return_counts=True), strict=True):
                store.offers(int(place), int(count))
            stored &= store.ready[places]
        rows = known.holdings[known.renamings[at[stored]], holdings[stored]]
        found[stored] = store.tables[places[stored], rows]
    if (counted := ~stored & (boards != 0)).any():
        found[counted] = count_strength(boards[counted], holdings[counted])
    return found


def board_strength(board: Sequence[str] = ()) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """A shared, read-only table and its row for each holding: `table[rows]` is `strength_table(board)`."""
    mask = _board_mask(board)
    if len(board) != 3:
        return (_later_table(mask) if mask else _preflop_table()), _IN_ORDER
    place, rows = _locate(mask)
    return _store().table(place), rows


def _locate(flop: int) -> tuple[int, NDArray[np.int64]]:
    """The place of a flop's table, and its row for each holding."""
    known = flops()
    at = known.masks.searchsorted(flop)
    return known.places.item(at), known.holdings[known.renamings[at]]


def strength_table(board: Sequence[str] = ()) -> NDArray[np.float32]:
    """`COLUMNS` for each of `HOLDINGS`, as a new array. Holdings that use a board card have zeros."""
    table, rows = board_strength(board)
    return table.take(rows, axis=0)


def _board_mask(board: Sequence[str]) -> int:
    if len(board) not in (0, 3, 4, 5):
        raise ValueError(f"a board has 3, 4 or 5 cards, or none before the flop, not {len(board)}")
    return card_mask(board)


def _holding_and_board(cards: Sequence[str], board: Sequence[str]) -> tuple[int, int]:
    index, mask = holding_index(cards), _board_mask(board)
    for card in cards:
        if CARD_MASK[card] & mask:
            raise ValueError(f"{card} is both in the hand and on the board: give each card once")
    return index, mask


@functools.cache
def _store() -> FlopStore:
    return FlopStore(cache_dir())


@functools.cache
def _preflop_table() -> NDArray[np.float32]:
    table = np.zeros((len(HOLDINGS), len(COLUMNS)), dtype=np.float32)
    for column, name in ((HS, "hs"), (EHS, "players_2"), (HS2, "hs2"), (NUTS, "nuts")):
        table[:, column] = np.array(preflop_column(name))[HOLDING_CLASS]
    table.flags.writeable = False
    return table


@functools.lru_cache(maxsize=512)
def _later_table(board: int) -> NDArray[np.float32]:
    table = count_strength(np.full_like(_IN_ORDER, board), _IN_ORDER).astype(np.float32)
    table.flags.writeable = False
    return table
