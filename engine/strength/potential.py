"""The compiled count behind hand strength: every run-out against every opposing holding.

Suits are first ignored, which leaves 91 pairs of ranks for the run-out and 91 for the opponent. The count is
then corrected for each suit that could make a flush, where a card matters only by its *kind*: its rank, plus
13 if it has that suit. All sums are integers, so nothing depends on the order of cards or the names of suits.
"""

# pyright: reportArgumentType=false, reportReturnType=false

import math

import numpy as np
from numpy.typing import NDArray

from ..cards import HOLDING_CARDS
from ..compiled import compiled, inlined
from .evaluator import FLUSH_RANKS, HOLDING_MASKS, SET_SIZE, SUIT_BITS, offsuit_rank

Ints = NDArray[np.int64]
Field = NDArray[np.int16]

COLUMNS = ("hs", "ehs", "hs2", "nuts", "ppot", "npot")
HS, EHS, HS2, NUTS, PPOT, NPOT = range(len(COLUMNS))

_NO_SUIT = 4
_KINDS, _RANK_PAIRS, _KIND_PAIRS = 26, 91, 351
_HIGH, _LOW = (np.ascontiguousarray(kinds) for kinds in np.tril_indices(_KINDS))
"""The kinds of each pair, in an order that puts the pairs of plain ranks first."""
_PAIR = np.zeros((_KINDS, _KINDS), dtype=np.int64)
_PAIR[_HIGH, _LOW] = _PAIR[_LOW, _HIGH] = np.arange(_KIND_PAIRS)
_PLAIN = _PAIR[_HIGH % 13, _LOW % 13].astype(np.uint64)
_SUITED = (1 << _HIGH | 1 << _LOW) >> 13
_KIND = np.array([[card // 4 + 13 * (card % 4 == suit) for card in range(52)] for suit in range(5)])
_HOLDING_PAIR = np.ascontiguousarray(_PAIR[_KIND[:, HOLDING_CARDS[:, 0]], _KIND[:, HOLDING_CARDS[:, 1]]])

# The field has a column for each class of opposing holding, and these rows: its rank now and at the river,
# its two kinds, how many cards of each are unseen, and a factor that makes their product twice the holdings.
_NOW, _LAST, _FIRST, _SECOND, _FIRSTS, _SECONDS, _FACTOR = range(7)
_BLOCK = 32  # columns are counted in whole blocks, since a loop's remainder is slow
_OFFSUIT_END = 3 * _BLOCK
_WIDTH = _OFFSUIT_END + 16 * _BLOCK
_EMPTY_FIELD = np.zeros((7, _WIDTH), dtype=np.int16)
_EMPTY_FIELD[[_FIRST, _SECOND, _FACTOR], :_RANK_PAIRS] = np.array([_HIGH, _LOW, 2 - (_HIGH == _LOW)])[:, :91]

# What is kept for each suit and pair of kinds: six sums over the run-outs; the latest scores without suits;
# and 1 if a holding needs it. The last column lists the pairs that are needed, and ends with their number.
_BEFORE, _AFTER, _GAIN, _SQUARES, _NEAR_NUTS, _RUN_OUTS, _LATEST = range(7)
_NEEDED, _LIST = _LATEST + 3, _LATEST + 4

# A win scores 2 and a tie 1, against each of the 990 holdings that a full board leaves to an opponent.
_FULL_SCORE = 2 * 990
_NEAR_NUTS_SCORE = _FULL_SCORE * 95 // 100

_CHOOSE = np.array([[math.comb(n, k) for k in range(6)] for n in range(18)])
_ranks = np.zeros((math.comb(18, 5), _RANK_PAIRS), dtype=np.int16)
"""For the ranks of each board, the rank of each pair without suits. It is filled as boards come up."""


def count_strength(boards: Ints, holdings: Ints) -> NDArray[np.float64]:
    """`COLUMNS` for each mask of 3 to 5 cards with its index into `HOLDINGS`; zeros where the two clash.

    Neighbours with the same board share most of the work.
    """
    table = np.zeros((len(boards), len(COLUMNS)))
    sums = np.empty((5, _KIND_PAIRS + 1, _LIST + 1), dtype=np.int64)
    sums[:, :, _NEEDED] = 0
    # Copies, since arrays that are read-only or strided would be compiled for anew.
    _count(
        table,
        boards.copy(),
        holdings.copy(),
        _EMPTY_FIELD.copy(),
        _ranks,
        sums,
        np.empty((2, 32), dtype=np.int64),
    )
    return table


@inlined
def _with_rank(layers: int, rank: int) -> int:
    """Add a card of a rank to a mask, in any suit that is free."""
    card = 1 << rank
    while layers & card and card < 1 << 48:
        card <<= 16
    return layers | card


@inlined
def _rank_pairs(field: Field, ranks: Field, row: int, board: int) -> None:
    # The board's place among the multisets of five ranks, in which a missing card is a fourteenth rank.
    place = cards = 0
    for rank in range(14):
        copies = board >> rank & 0x0001_0001_0001_0001
        for _ in range(copies * 0x0001_0001_0001_0001 >> 48 if rank < 13 else 5 - cards):
            place += _CHOOSE[rank + cards, cards + 1]
            cards += 1
    if not ranks[place, _RANK_PAIRS - 1]:
        for pair in range(_RANK_PAIRS):
            m = _with_rank(_with_rank(board, _HIGH[pair]), _LOW[pair])
            ranks[place, pair] = offsuit_rank(
                m & SUIT_BITS, m >> 16 & SUIT_BITS, m >> 32 & SUIT_BITS, m >> 48
            )
    for pair in range(_RANK_PAIRS):
        field[row, pair] = ranks[place, pair]


@inlined
def _score(field: Field, start: int, stop: int, pair: int, now: int, last: int) -> tuple[int, int, int]:
    """A holding's score against columns of the field: now, at the river, and the gains between the two."""
    # Every step is cast back to 16 bits, which lets the compiler take 16 columns at a time.
    i16 = np.int16
    a, b, own_now, own_last = i16(_HIGH[pair]), i16(_LOW[pair]), i16(now), i16(last)
    before = after = best = i16(0)
    for at in range(np.uint64(start), np.uint64(stop)):
        high, low = field[_FIRST, at], field[_SECOND, at]
        firsts = i16(field[_FIRSTS, at] - i16(high == a) - i16(high == b))
        seconds = i16(field[_SECONDS, at] - i16(low == a) - i16(low == b))
        count = i16(i16(firsts * seconds) * field[_FACTOR, at])
        first = i16(i16(own_now > field[_NOW, at]) + i16(own_now >= field[_NOW, at]))
        second = i16(i16(own_last > field[_LAST, at]) + i16(own_last >= field[_LAST, at]))
        before = i16(before + i16(count * first))
        after = i16(after + i16(count * second))
        best = i16(best + i16(count * i16(max(first, second))))
    return before >> 1, after >> 1, (best - before) >> 1


@inlined
def _ways(unseen: Ints, row: int, pair: int, first: int, second: int) -> int:
    """How many run-outs add cards of these kinds, beside a holding. A kind of -1 is no card."""
    high, low, ways = _HIGH[pair], _LOW[pair], 1
    if first >= 0:
        ways = unseen[row, first] - (high == first) - (low == first)
    if second >= 0:
        ways *= unseen[row, second] - (high == second) - (low == second) - (first == second)
        ways >>= first == second
    return ways


@inlined
def _add(sums: Ints, suit: int, pair: int, ways: int, before: int, after: int, gain: int) -> None:
    sums[suit, pair, _BEFORE] += ways * before
    sums[suit, pair, _AFTER] += ways * after
    sums[suit, pair, _GAIN] += ways * gain
    sums[suit, pair, _SQUARES] += ways * after * after
    sums[suit, pair, _NEAR_NUTS] += ways * (after >= _NEAR_NUTS_SCORE)
    sums[suit, pair, _RUN_OUTS] += ways


@inlined
def _with_flush(field: Field, row: int, suited: int, pair: int) -> int:
    """The rank of a pair of kinds, given the ranks of the board's cards in the suit."""
    plain, flush = field[row, _PLAIN[pair]], FLUSH_RANKS[np.uint64(suited | _SUITED[pair])]
    return flush if flush > plain else plain


@inlined
def _flush_columns(field: Field, unseen: Ints, suited: int, first: int, second: int, final: int) -> int:
    """For each holding that makes a flush, a column that counts it and one that takes back its plain rank."""
    end = _OFFSUIT_END
    for high in range(0 if SET_SIZE[final] == 5 else 13, _KINDS):
        highs = unseen[1, high] - (high == first) - (high == second)
        for low in range(13 if SET_SIZE[final] == 3 else 0, high + 1 if highs else 0):
            lows = unseen[1, low] - (low == first) - (low == second) - (low == high)
            if lows:
                pair = _PAIR[high, low]
                plain = _PLAIN[pair]
                for at in range(end, end + 2):
                    field[_FIRST, at], field[_SECOND, at] = high, low
                    field[_FIRSTS, at], field[_SECONDS, at] = highs, lows
                field[_NOW, end], field[_NOW, end + 1] = (
                    _with_flush(field, _NOW, suited, pair),
                    field[_NOW, plain],
                )
                field[_LAST, end], field[_LAST, end + 1] = (
                    _with_flush(field, _LAST, final, pair),
                    field[_LAST, plain],
                )
                field[_FACTOR, end], field[_FACTOR, end + 1] = 2 - (low == high), (low == high) - 2
                end += 2
    while end % _BLOCK:
        field[_FACTOR, end] = 0
        end += 1
    return end


@inlined
def _correct(field: Field, sums: Ints, unseen: Ints, suit: int, suited: int, first: int, second: int) -> None:
    """Count again the run-outs that add these kinds, if they leave three or more cards of the suit."""
    final = suited | (1 << first + 1 | 1 << second + 1) >> 14
    if SET_SIZE[final] < 3 or (first >= 0 and not unseen[1, first]):
        return
    if second >= 0 and unseen[1, second] <= (first == second):
        return
    end = _flush_columns(field, unseen, suited, first, second, final)
    for at in range(sums[suit, _KIND_PAIRS, _LIST]):
        pair = sums[suit, at, _LIST]
        ways = _ways(unseen, 1, pair, first, second)
        if ways > 0:
            plain = _PLAIN[pair]
            before, after = sums[_NO_SUIT, plain, _LATEST], sums[_NO_SUIT, plain, _LATEST + 1]
            gain = sums[_NO_SUIT, plain, _LATEST + 2]
            _add(sums, suit, pair, -ways, before, after, gain)
            now, last = _with_flush(field, _NOW, suited, pair), _with_flush(field, _LAST, final, pair)
            if last != field[_LAST, plain] or now != field[_NOW, plain]:
                before, after, gain = _score(field, 0, _OFFSUIT_END, plain, now, last)
            more = _score(field, _OFFSUIT_END, end, pair, now, last)
            _add(sums, suit, pair, ways, before + more[0], after + more[1], gain + more[2])


@inlined
def _count_ranks(
    field: Field, ranks: Field, sums: Ints, unseen: Ints, board: int, first: int, second: int
) -> None:
    """Count the run-outs that add these ranks."""
    full = board if first < 0 else _with_rank(board, first)
    _rank_pairs(field, ranks, _LAST, full if second < 0 else _with_rank(full, second))
    for pair in range(_RANK_PAIRS):
        high, low = _HIGH[pair], _LOW[pair]
        field[_FIRSTS, pair] = unseen[0, high] - (high == first) - (high == second)
        field[_SECONDS, pair] = unseen[0, low] - (low == first) - (low == second) - (low == high)
    for at in range(sums[_NO_SUIT, _KIND_PAIRS, _LIST]):
        pair = sums[_NO_SUIT, at, _LIST]
        ways = _ways(unseen, 0, pair, first, second)
        if ways > 0:
            before, after, gain = _score(field, 0, _OFFSUIT_END, pair, field[_NOW, pair], field[_LAST, pair])
            sums[_NO_SUIT, pair, _LATEST], sums[_NO_SUIT, pair, _LATEST + 1] = before, after
            sums[_NO_SUIT, pair, _LATEST + 2] = gain
            _add(sums, _NO_SUIT, pair, ways, before, after, gain)
    for suit in range(4):
        if sums[suit, _KIND_PAIRS, _LIST]:
            suited = board >> 16 * suit & SUIT_BITS
            for rank in range(13):
                unseen[1, 13 + rank] = ~suited >> rank & 1
                unseen[1, rank] = unseen[0, rank] - unseen[1, 13 + rank]
            # Which of the new cards have the suit. Of two cards of one rank, only the first can.
            for pattern in range(1 if first < 0 else 2 if second < 0 or first == second else 4):
                _correct(
                    field,
                    sums,
                    unseen,
                    suit,
                    suited,
                    first + 13 * (pattern & 1),
                    second + 13 * (pattern >> 1),
                )


@compiled
def _count(
    table: NDArray[np.float64],
    boards: Ints,
    holdings: Ints,
    field: Field,
    ranks: Field,
    sums: Ints,
    unseen: Ints,
) -> None:
    """`unseen` is for the cards of each rank, and of each kind, that are not on the board."""
    start = 0
    while start < len(boards):
        board, stop, missing = boards[start], start, 5
        while stop < len(boards) and boards[stop] == board:
            stop += 1
        for rank in range(13):
            unseen[0, rank] = 4
            for suit in range(4):
                unseen[0, rank] -= board >> 16 * suit + rank & 1
            missing -= 4 - unseen[0, rank]
        for suit in range(5):
            needed = 0
            if suit == _NO_SUIT or SET_SIZE[board >> 16 * suit & SUIT_BITS] + missing >= 3:
                for row in range(start, stop):
                    pair = _HOLDING_PAIR[suit, holdings[row]]
                    if not HOLDING_MASKS[holdings[row]] & board and not sums[suit, pair, _NEEDED]:
                        for column in range(_LATEST):
                            sums[suit, pair, column] = 0
                        sums[suit, pair, _NEEDED], sums[suit, needed, _LIST] = 1, pair
                        needed += 1
            sums[suit, _KIND_PAIRS, _LIST] = needed

        _rank_pairs(field, ranks, _NOW, board)
        for first in range(0 if missing else -1, 13 if missing else 0):
            for second in range(0 if missing == 2 else -1, first + 1 if missing == 2 else 0):
                if (first < 0 or unseen[0, first]) and (second < 0 or unseen[0, second] > (first == second)):
                    _count_ranks(field, ranks, sums, unseen, board, first, second)

        for row in range(start, stop):
            if not HOLDING_MASKS[holdings[row]] & board:
                _write(table, row, sums, holdings[row])
        for suit in range(5):
            for at in range(sums[suit, _KIND_PAIRS, _LIST]):
                sums[suit, sums[suit, at, _LIST], _NEEDED] = 0
        start = stop


@inlined
def _write(table: NDArray[np.float64], row: int, sums: Ints, holding: int) -> None:
    before = after = gain = squares = near_nuts = run_outs = 0
    for suit in range(5):
        if sums[suit, _KIND_PAIRS, _LIST]:
            pair = _HOLDING_PAIR[suit, holding]
            before += sums[suit, pair, _BEFORE]
            after += sums[suit, pair, _AFTER]
            gain += sums[suit, pair, _GAIN]
            squares += sums[suit, pair, _SQUARES]
            near_nuts += sums[suit, pair, _NEAR_NUTS]
            run_outs += sums[suit, pair, _RUN_OUTS]
    total = run_outs * _FULL_SCORE
    table[row, HS] = before / total
    table[row, EHS] = after / total
    table[row, HS2] = squares / (total * _FULL_SCORE)
    table[row, NUTS] = near_nuts / run_outs
    table[row, PPOT] = gain / (total - before or 1)
    table[row, NPOT] = (gain - (after - before)) / (before or 1)
