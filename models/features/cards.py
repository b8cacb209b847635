"""The inputs that come from cards: the board's texture, and what each holding has made of it."""

# pyright: reportArgumentType=false, reportReturnType=false

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.cards import HOLDING_CARDS, HOLDING_CLASS, HOLDINGS
from ...engine.compiled import compiled, inlined
from ...engine.strength.evaluator import (
    CARD_MASK,
    HOLDING_MASKS,
    SET_SIZE,
    SUIT_BITS,
    card_mask,
    category,
    mask_rank,
)
from ...engine.strength.hand_strength import (
    EHS,
    HS,
    HS2,
    NPOT,
    NUTS,
    PPOT,
    board_strength,
    holding_strength,
    strengths,
)
from ...engine.strength.preflop import preflop_column
from ...schema.hand import Cards

BOARD = {
    "board_high": "The board's highest rank, from 2 to 14 (an ace).",
    "board_low": "The board's lowest rank.",
    "board_paired": "Board cards less distinct board ranks: 0 unpaired, 1 one pair, and so on.",
    "board_suited": "The most board cards of one suit.",
    "board_connected": "The most board ranks within one straight.",
    "board_straights": "How many of the ten straights have three or more ranks on the board.",
    "newest_place": "Turn and river: distinct board ranks above the newest card. Otherwise 0.",
    "newest_pairs": "Turn and river: 1 if the newest card pairs the board. Otherwise 0.",
    "newest_suited": "Turn and river: board cards of the newest card's suit, itself included. Otherwise 0.",
}
HOLDING = {
    "hs": "Hand strength against one random holding, ties as half. Before the flop, the percentile.",
    "ehs": "Effective hand strength: the equity against one random holding.",
    "hs2": "The mean of the square of hand strength at the river.",
    "near_nuts": "The chance that hand strength at the river is at least 0.95.",
    "ppot": "The chance of ending ahead when behind now; 0 before the flop.",
    "npot": "The chance of ending behind when ahead now; 0 before the flop.",
    "high_card": "The higher hole card's rank, from 2 to 14.",
    "low_card": "The lower hole card's rank.",
    "gap": "`high_card` less `low_card`: 0 for a pair.",
    "suited": "1 if the hole cards share a suit.",
    "equity_6": "The holding's preflop rollout equity among six players.",
    "unbeatable": "1 for aces before the flop, and on the river when no possible holding is better.",
    "hs_tight": "The share of a tight range that the hand beats now, ties as half: the classes with a"
    " four-player rollout equity of at least 0.32, less holdings that use a board card. Those that use a"
    " hole card stay in.",
    "hs_loose": "As `hs_tight`, for the classes with an equity of at least 0.255.",
    "made": "The made hand: 0 high card, 1 pair, 2 two pair, 3 trips, 4 straight, 5 flush, 6 full house, 7"
    " quads, 8 straight flush.",
    "hits": "Hole cards whose rank is on the board.",
    "pair_place": "For the best pair that uses a hole card: 12, less 2 for each distinct board rank above"
    " it, less 1 unless it is a pocket pair. 0 with no such pair.",
    "kicker": "When exactly one hole card's rank is on the board, the other's rank. Otherwise 0.",
    "overcards": "Hole cards above the board's highest.",
    "flush_cards": "The most hole and board cards of one suit, among the suits that are both in the hole and"
    " on the board. With no such suit, this and the next two are 0.",
    "flush_held": "Hole cards of that suit. Of two such suits, the higher card's counts; for a pocket pair,"
    " the first of spades, hearts, diamonds and clubs.",
    "flush_high": "13, less the higher ranks of that suit that are unseen, for the best hole card in it.",
    "straight_outs": "Ranks that would complete a straight with a hole rank in it that is not on the board;"
    " 0 when the hole and the board already hold a straight.",
    "straight_ways": "How many of the ten straights have three or more ranks in the hole and on the board,"
    " among them a hole rank that is not on the board.",
    "had_draw": "Turn and river, before the newest card: 2 if `flush_cards` was 4, plus `straight_outs`"
    " up to 2.",
    "newest_hits": "Turn and river: hole cards of the newest card's rank.",
    "outranked": "The share of the range of `hs_loose` that is strictly better now. Holdings that use a hole"
    " card do not count as better.",
}
"""Before the flop, the board's inputs and those from `hs_tight` on are 0."""

_ROW = np.dtype((np.record, [(name, np.float32) for name in BOARD | HOLDING]))
_WIDTH = len(BOARD) + len(HOLDING)
Row = Any
"""A record of `_ROW`: the same memory as a row of floats, with the features as its fields."""
Ints = NDArray[np.int64]

_RUNS = np.array([0x100F, *(0x1F << low for low in range(9))], dtype=np.int64)
_CATEGORY = np.array([0, *map(category, range(1, 7463))], dtype=np.int8)
_EQUITY_6 = np.array(preflop_column("players_6"))[HOLDING_CLASS]
_EQUITY_4 = np.array(preflop_column("players_4"))[HOLDING_CLASS]
_LOOSE = HOLDING_MASKS[np.argsort(-_EQUITY_4, kind="stable")[: (_EQUITY_4 >= 0.255).sum()]]
_TIGHT = int((_EQUITY_4 >= 0.32).sum())
"""The tight range is the first so many of the loose one."""
_MANY = 400
"""From so many holdings on, a board's whole table of strengths is counted, and kept for the next call."""
_NO_HOLDING = np.array([-1])
EVERY_HOLDING = np.arange(len(HOLDINGS), dtype=np.int64)


@inlined
def _ranks(mask: int) -> int:
    return (mask | mask >> 16 | mask >> 32 | mask >> 48) & SUIT_BITS


@inlined
def _texture(row: Row, board: int, newest: int) -> None:
    """Fill in `BOARD`, in a row of zeros."""
    ranks, size, suited, connected, straights = _ranks(board), 0, 0, 0, 0
    for rank in range(13):
        if ranks >> rank & 1:
            row.board_high = rank + 2
            row.board_low = row.board_low or rank + 2
            row.newest_place += newest != 0 and 1 << rank > _ranks(newest)
    for suit in range(4):
        count = SET_SIZE[board >> 16 * suit & SUIT_BITS]
        size += count
        suited = count if count > suited else suited
        if newest >> 16 * suit & SUIT_BITS:
            row.newest_suited = count
    for run in _RUNS:
        count = SET_SIZE[ranks & run]
        connected = count if count > connected else connected
        straights += count >= 3
    row.board_suited, row.board_connected, row.board_straights = suited, connected, straights
    row.board_paired = size - SET_SIZE[ranks]
    row.newest_pairs = _ranks(board ^ newest) & _ranks(newest) != 0


@inlined
def _straights(board: int, hole: int) -> tuple[int, int]:
    """`straight_outs` and `straight_ways`, from two sets of ranks."""
    outs = ways = 0
    made = False
    for run in _RUNS:
        count = SET_SIZE[(board | hole) & run]
        made |= count == 5
        if hole & ~board & run:
            ways += count >= 3
            if count == 4:
                outs |= run & ~(board | hole)
    return 0 if made else int(SET_SIZE[outs]), ways


@inlined
def _flush(board: int, first: int, second: int) -> tuple[int, int, int]:
    """`flush_cards`, `flush_held` and `flush_high`, for two indices into the deck, the higher first."""
    most = held = high = 0
    for card in (first, second):
        shared = board >> 16 * (card % 4) & SUIT_BITS
        own = 1 + (first % 4 == second % 4)
        if shared and SET_SIZE[shared] + own > most:
            most, held = int(SET_SIZE[shared]) + own, own
            high = 13 - int(SET_SIZE[(~shared & SUIT_BITS) >> card // 4 + 1])
    return most, held, high


@inlined
def _beats(rank: int, ranks: NDArray[np.int16], size: int) -> float:
    score = np.int32(0)
    for at in range(np.uint64(size)):
        score = np.int32(score + (np.int16(rank) > ranks[at]) + (np.int16(rank) >= ranks[at]))
    return score / (2 * size)


@inlined
def _outranked(rank: int, hole: int, ranks: NDArray[np.int16], masks: Ints, size: int) -> float:
    count = 0
    for at in range(np.uint64(size)):
        count += (ranks[at] > np.int16(rank)) & (masks[at] & hole == 0)
    return count / size


@inlined
def _rank_range(board: int, ranks: NDArray[np.int16], masks: Ints) -> tuple[int, int]:
    """List the loose range's holdings that the board leaves. Returns the sizes of the two ranges."""
    flush_suit = tight = loose = rank = last = 0
    for suit in range(4):
        if SET_SIZE[board >> 16 * suit & SUIT_BITS] >= 3:
            flush_suit = SUIT_BITS << 16 * suit
    for place in range(len(_LOOSE)):
        hole = _LOOSE[place]
        if not hole & board:
            # Neighbours mostly differ only in suits that cannot make a flush.
            kind = _ranks(hole) | _ranks(hole & flush_suit) << 16
            if kind != last:
                rank = mask_rank(hole | board)
            last = kind
            ranks[loose], masks[loose] = rank, hole
            loose += 1
            tight += place < _TIGHT
    return tight, loose


@inlined
def _is_nuts(board: int, hole: int) -> bool:
    own = mask_rank(board | hole)
    for at in range(len(HOLDING_MASKS) - 1, -1, -1):  # high cards first, which soon beat most hands
        if not HOLDING_MASKS[at] & (board | hole) and mask_rank(board | HOLDING_MASKS[at]) > own:
            return False
    return True


@inlined
def _on_board(row: Row, board: int, newest: int, holding: int) -> None:
    """Fill in the features from `hits` on."""
    first, second = HOLDING_CARDS[holding, 0], HOLDING_CARDS[holding, 1]
    high, low = first // 4, second // 4
    ranks, hole = _ranks(board), _ranks(HOLDING_MASKS[holding])
    high_hit, low_hit = ranks >> high & 1, ranks >> low & 1
    row.hits = high_hit + low_hit
    if high == low or high_hit or low_hit:
        row.pair_place = 12 - 2 * SET_SIZE[ranks >> (high if high_hit else low) + 1] - (high != low)
    if high_hit != low_hit:
        row.kicker = 2 + (low if high_hit else high)
    row.overcards = (ranks >> high == 0) + (ranks >> low == 0)
    row.flush_cards, row.flush_held, row.flush_high = _flush(board, first, second)
    row.straight_outs, row.straight_ways = _straights(ranks, hole)
    if newest:
        before = board ^ newest
        outs = _straights(_ranks(before), hole)[0]
        row.had_draw = 2 * (_flush(before, first, second)[0] == 4) + (outs if outs < 2 else 2)
        row.newest_hits = (_ranks(newest) >> high & 1) + (_ranks(newest) >> low & 1)


@compiled
def _fill(
    rows: Row, spots: Ints, strength: NDArray[np.float32], ranks: NDArray[np.int16], masks: Ints
) -> None:
    """`spots` has the boards, their newest cards and the holdings. The last two are room for a range."""
    ranked = tight = loose = 0
    for at in range(len(rows)):
        row, board, newest, holding = rows[at, 0], spots[0, at], spots[1, at], spots[2, at]
        _texture(row, board, newest)
        hole = HOLDING_MASKS[holding]
        if holding < 0 or hole & board:
            continue
        row.hs, row.ehs, row.hs2 = strength[at, HS], strength[at, EHS], strength[at, HS2]
        row.near_nuts, row.ppot, row.npot = strength[at, NUTS], strength[at, PPOT], strength[at, NPOT]
        first, second = HOLDING_CARDS[holding, 0], HOLDING_CARDS[holding, 1]
        row.high_card, row.low_card = first // 4 + 2, second // 4 + 2
        row.gap, row.suited = row.high_card - row.low_card, first % 4 == second % 4
        row.equity_6 = _EQUITY_6[holding]
        if not board:
            row.unbeatable = row.low_card == 14
            continue
        if board != ranked:
            ranked, (tight, loose) = board, _rank_range(board, ranks, masks)
        rank, river = mask_rank(hole | board), row.board_paired + SET_SIZE[_ranks(board)] == 5
        # With nothing better out there, hand strength is 1 less half the ties, and so at least a half.
        row.unbeatable = river and row.hs >= 0.5 and _is_nuts(board, hole)
        row.hs_tight, row.hs_loose = _beats(rank, ranks, tight), _beats(rank, ranks, loose)
        row.made, row.outranked = _CATEGORY[rank], _outranked(rank, hole, ranks, masks, loose)
        _on_board(row, board, newest, holding)


def board_masks(board: Cards) -> tuple[int, int]:
    """The masks of a board and of its newest card, which a flop does not have."""
    return card_mask(board), CARD_MASK[board[-1]] if len(board) > 3 else 0


def _rows(
    boards: Ints | int, newest: Ints | int, holdings: Ints, strength: NDArray[np.float32]
) -> NDArray[np.float32]:
    rows, spots = np.zeros((len(holdings), _WIDTH), np.float32), np.empty((3, len(holdings)), np.int64)
    spots[0], spots[1], spots[2] = boards, newest, holdings
    _fill(rows.view(_ROW), spots, strength, np.empty(len(_LOOSE), np.int16), np.empty_like(_LOOSE))
    return rows


def many_card_rows(boards: Ints, newest: Ints, holdings: Ints) -> NDArray[np.float32]:
    """`card_row` for many `board_masks` and holdings, -1 being none. Neighbours on one board share work."""
    hidden = holdings < 0
    rows = _rows(boards, newest, holdings, strengths(np.where(hidden, 0, boards), holdings))
    rows[hidden, len(BOARD) :] = np.nan
    return rows


def card_rows(board: Cards, holdings: Ints) -> NDArray[np.float32]:
    """`BOARD` and `HOLDING` for these indices into `HOLDINGS`. One that uses a board card has zeros."""
    mask, newest = board_masks(board)
    if len(board) > 3 and len(holdings) < _MANY:
        return _rows(mask, newest, holdings, strengths(np.full(len(holdings), mask), holdings))
    table, rows = board_strength(board)
    return _rows(mask, newest, holdings, table.take(rows[holdings], axis=0))


@functools.lru_cache(maxsize=1024)
def card_row(board: Cards, holding: int | None) -> NDArray[np.float32]:
    """One holding's row, shared. With no holding, `HOLDING` is NaN."""
    if holding is None:
        row = _rows(*board_masks(board), _NO_HOLDING, np.empty((1, 0), np.float32))[0]
        row[len(BOARD) :] = np.nan
        return row
    strength = holding_strength(HOLDINGS[holding], board)[None].copy()
    return _rows(*board_masks(board), EVERY_HOLDING[holding : holding + 1], strength)[0]


@functools.cache
def preflop_rows() -> NDArray[np.float32]:
    """Each holding's row before the flop, where most decisions are made. It is shared."""
    return card_rows((), EVERY_HOLDING)
