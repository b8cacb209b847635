"""Boards that differ only in the names of their suits are one *canonical* board, with one table.

Such a table has a row for each holding that the canonical board leaves possible, in the order of
`HOLDINGS`, and then a row of zeros, which index -1 gives for the others.
"""

import numpy as np
from numpy.typing import NDArray

from ..cards import HOLDING_CARDS
from ..compiled import compiled
from .evaluator import CARD_MASKS, SUIT_BITS


@compiled
def _new_suit(board: int, suit: int) -> int:
    """Suits are renamed in descending order of their cards on the board."""
    own = board >> 16 * suit & SUIT_BITS
    place = 0
    for other in range(4):
        cards = board >> 16 * other & SUIT_BITS
        place += cards > own or (cards == own and other < suit)
    return place


@compiled
def canonical(board: int) -> int:
    """The mask of the canonical form of a board's mask."""
    mask = 0
    for suit in range(4):
        mask |= (board >> 16 * suit & SUIT_BITS) << 16 * _new_suit(board, suit)
    return mask


@compiled
def _with_another_card(boards: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.array([canonical(board | card) for board in boards for card in CARD_MASKS if not board & card])


def every_canonical(size: int) -> NDArray[np.int64]:
    """The canonical boards of this many cards, sorted: 1,755 flops or 16,432 turns."""
    boards = np.zeros(1, dtype=np.int64)
    for _ in range(size):
        boards = np.unique(_with_another_card(boards))
    return boards


@compiled
def _number(board: int, renamed: int, card: int) -> int:
    """A card's place, once its suit is renamed, among the cards that are not on the board."""
    card = card // 4 * 4 + _new_suit(board, card % 4)
    place = card
    for lower in range(card):
        place -= CARD_MASKS[lower] & renamed != 0
    return place


@compiled
def _row(first: int, second: int) -> int:
    high, low = max(first, second), min(first, second)
    return high * (high - 1) // 2 + low


@compiled
def locate_holding(boards: NDArray[np.int64], board: int, first: int, second: int) -> tuple[int, int]:
    """A board's place in `every_canonical`, and the row of its table for two indices into `DECK`."""
    renamed = canonical(board)
    row = _row(_number(board, renamed, first), _number(board, renamed, second))
    return int(np.searchsorted(boards, renamed)), row


@compiled
def locate_board(boards: NDArray[np.int64], board: int) -> tuple[int, NDArray[np.int64]]:
    """A board's place in `every_canonical`, and the row of its table for each of `HOLDINGS`."""
    renamed = canonical(board)
    numbers = np.empty(52, dtype=np.int64)
    for card in range(52):
        numbers[card] = -1 if CARD_MASKS[card] & board else _number(board, renamed, card)
    rows = np.empty(len(HOLDING_CARDS), dtype=np.int64)
    for index in range(len(rows)):
        first, second = numbers[HOLDING_CARDS[index, 0]], numbers[HOLDING_CARDS[index, 1]]
        rows[index] = -1 if min(first, second) < 0 else _row(int(first), int(second))
    return int(np.searchsorted(boards, renamed)), rows
