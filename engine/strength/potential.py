"""The compiled count behind hand strength: every run-out against every opposing holding.

On a full board at most one suit can make a flush, so a card matters only by its *kind*: its rank, and
whether it has that suit. Run-outs and holdings of the same kinds play alike and are ranked once. All sums
are integers, so the results do not depend on the order of the cards or the names of the suits.
"""

import numpy as np
from numpy.typing import NDArray

from ..cards import HOLDING_CARDS
from ..compiled import compiled
from .evaluator import CARD_MASKS, HOLDING_MASKS, SET_SIZE, SUIT_BITS, mask_rank

COLUMNS = ("hs", "ehs", "hs2", "nuts", "ppot", "npot")
HS, EHS, HS2, NUTS, PPOT, NPOT = range(len(COLUMNS))

_NO_SUIT = 4
_KINDS = 26
# The kind of each card, and the pair of kinds of each holding, for each suit that a flush could have.
_KIND = np.array([[card // 4 + 13 * (card % 4 == suit) for card in range(52)] for suit in range(5)])
_PAIR = (_KIND[:, HOLDING_CARDS].max(axis=2) * _KINDS + _KIND[:, HOLDING_CARDS].min(axis=2)).astype(np.uint16)
_PAIRS = _KINDS * _KINDS
_BLOCK = 32  # rows are padded to whole blocks with counts of 0, since a loop's remainder is slow

# A win scores 2 and a tie 1, against each of the 990 holdings that a full board leaves to an opponent.
_FULL_SCORE = 2 * 990
_NEAR_NUTS = _FULL_SCORE * 95 // 100


@compiled
def _flush_suit(board: int) -> int:
    for suit in range(4):
        if SET_SIZE[board >> 16 * suit & SUIT_BITS] >= 3:
            return suit
    return _NO_SUIT


@compiled
def run_outs(board: int) -> NDArray[np.int64]:
    """The masks of all five-card boards that can follow a mask of 3 to 5 cards."""
    size = 0
    for card in CARD_MASKS:
        size += card & board != 0
    if size == 5:
        return np.full(1, board, dtype=np.int64)
    more = CARD_MASKS if size == 4 else HOLDING_MASKS
    return more[more & board == 0] | board


@compiled
def _likeness(board: int, full: int) -> int:
    """A number shared by the run-outs of this board that add the same kinds of card."""
    suit, added = _flush_suit(full), full ^ board
    low = high = 0
    for card in range(52):
        if CARD_MASKS[card] & added:
            kind = _KIND[suit, card] + 1
            low, high = min(high, kind), max(high, kind)
    return suit << 10 | high << 5 | low


@compiled
def _rank_kinds(board: int, full: int, suit: int, field: NDArray[np.int16]) -> int:
    """Fill `field` with the opponents' rank now, rank at the river and number; return its last row's length.

    Row k has the holdings that contain one given card of kind k, and the last row has every pair of kinds.
    """
    field[:, :_KINDS, :_KINDS] = 0
    counts = np.zeros(_PAIRS, dtype=np.int16)
    size = 0
    for index, holding in enumerate(HOLDING_MASKS):
        if holding & full:
            continue
        pair = _PAIR[suit, index]
        counts[pair] += 1
        if counts[pair] == 1:
            a, b = pair // _KINDS, pair % _KINDS
            field[0, a, b] = field[0, b, a] = mask_rank(holding | board)
            field[1, a, b] = field[1, b, a] = mask_rank(holding | full)
    for card in range(52):
        if not CARD_MASKS[card] & full:
            for a in range(_KINDS):
                field[2, a, _KIND[suit, card]] += 1
    for a in range(_KINDS):
        field[2, a, a] -= 1  # a card does not pair with itself
        for b in range(a + 1):
            if counts[a * _KINDS + b]:
                field[0, _KINDS, size] = field[0, a, b]
                field[1, _KINDS, size] = field[1, a, b]
                field[2, _KINDS, size] = counts[a * _KINDS + b]
                size += 1
    field[2, _KINDS, size:] = 0
    return (size + _BLOCK - 1) // _BLOCK * _BLOCK


@compiled
def _score(field: NDArray[np.int16], row: int, size: int, now: int, last: int) -> tuple[int, int, int]:
    """A hand's score against one row of the field: now, at the river, and the gains between the two."""
    # Every step is cast back to 16 bits, which lets the compiler take 16 columns at a time.
    before = after = best = np.int16(0)
    for column in range(size):
        their_now, their_last, count = field[0, row, column], field[1, row, column], field[2, row, column]
        first = np.int16(np.int16(count * (now > their_now)) + np.int16(count * (now >= their_now)))
        second = np.int16(np.int16(count * (last > their_last)) + np.int16(count * (last >= their_last)))
        before = np.int16(before + first)
        after = np.int16(after + second)
        best = np.int16(best + max(first, second))
    return int(before), int(after), int(best - before)


@compiled
def count_strength(board: int, holdings: NDArray[np.int64]) -> NDArray[np.float64]:
    """`COLUMNS` for these indices into `HOLDINGS`, none of which may use a card of the board's mask."""
    boards = run_outs(board)
    likeness = np.empty(len(boards), dtype=np.int64)
    for index, full in enumerate(boards):
        likeness[index] = _likeness(board, full)

    field = np.zeros((3, _KINDS + 1, 11 * _BLOCK), dtype=np.int16)  # 26 kinds make 351 pairs
    scores = np.zeros((_PAIRS, 6), dtype=np.int64)
    scored_for = np.full(_PAIRS, -1)
    sums = np.zeros((len(holdings), 6), dtype=np.int64)
    current, suit, size = -1, 0, 0
    for index in np.argsort(likeness):
        full = int(boards[index])
        if likeness[index] != current:
            current, suit = likeness[index], _flush_suit(full)
            size = _rank_kinds(board, full, suit, field)
        for row in range(len(holdings)):
            if HOLDING_MASKS[holdings[row]] & full:
                continue
            pair = _PAIR[suit, holdings[row]]
            if scored_for[pair] != current:
                scored_for[pair] = current
                a, b = pair // _KINDS, pair % _KINDS
                now, last = field[0, a, b], field[1, a, b]
                everyone = _score(field, _KINDS, size, now, last)
                with_a, with_b = _score(field, a, _BLOCK, now, last), _score(field, b, _BLOCK, now, last)
                # The holding itself, a tie, is taken away twice and so is given back once.
                after = everyone[1] - with_a[1] - with_b[1] + 1
                scores[pair, 0] = everyone[0] - with_a[0] - with_b[0] + 1
                scores[pair, 1] = after
                scores[pair, 2] = everyone[2] - with_a[2] - with_b[2]
                scores[pair, 3] = after * after
                scores[pair, 4] = after >= _NEAR_NUTS
                scores[pair, 5] = 1
            for column in range(6):
                sums[row, column] += scores[pair, column]
    return _shares(sums)


@compiled
def _shares(sums: NDArray[np.int64]) -> NDArray[np.float64]:
    table = np.empty((len(sums), len(COLUMNS)))
    for row in range(len(sums)):
        before, after, gain, squares, near_nuts, boards = sums[row]
        total = boards * _FULL_SCORE
        table[row, HS] = before / total
        table[row, EHS] = after / total
        table[row, HS2] = squares / (total * _FULL_SCORE)
        table[row, NUTS] = near_nuts / boards
        table[row, PPOT] = gain / max(total - before, 1)
        table[row, NPOT] = (gain - (after - before)) / max(before, 1)
    return table


@compiled
def live_holdings(board: int) -> NDArray[np.int64]:
    """The indices of the holdings that use no card of this mask."""
    return np.flatnonzero(HOLDING_MASKS & board == 0)
