"""The inputs that come from cards: the board's texture, and what each holding has made of it."""

import functools

import numpy as np
from numpy.typing import NDArray

from ...engine.cards import HOLDING_CARDS, HOLDING_CLASS, HOLDINGS
from ...engine.compiled import compiled
from ...engine.strength.evaluator import (
    CARD_MASK,
    HOLDING_MASKS,
    SET_SIZE,
    SUIT_BITS,
    card_mask,
    category,
    mask_rank,
)
from ...engine.strength.hand_strength import board_strength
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
}
"""Before the flop, the board's inputs and those from `hs_tight` on are 0."""

_WIDTH = len(BOARD) + len(HOLDING)
_AT = len(BOARD)
_RUNS = np.array([0x100F, *(0x1F << low for low in range(9))], dtype=np.int64)
_CATEGORY = np.array([0, *map(category, range(1, 7463))], dtype=np.int8)
_EQUITY_6 = np.array(preflop_column("players_6"))[HOLDING_CLASS]
_EQUITY_4 = np.array(preflop_column("players_4"))[HOLDING_CLASS]
_TIGHT, _LOOSE = np.flatnonzero(_EQUITY_4 >= 0.32), np.flatnonzero(_EQUITY_4 >= 0.255)
EVERY_HOLDING = np.arange(len(HOLDINGS), dtype=np.int64)


@compiled
def _ranks(mask: int) -> int:
    return (mask | mask >> 16 | mask >> 32 | mask >> 48) & SUIT_BITS


@compiled
def _texture(board: int, newest: int) -> NDArray[np.float32]:
    row = np.zeros(_AT, dtype=np.float32)
    ranks, size = _ranks(board), 0
    for rank in range(13):
        if ranks >> rank & 1:
            row[0] = rank + 2
            row[1] = row[1] or rank + 2
            row[6] += newest != 0 and 1 << rank > _ranks(newest)
    for suit in range(4):
        count = SET_SIZE[board >> 16 * suit & SUIT_BITS]
        size += count
        row[3] = max(row[3], count)
        if newest >> 16 * suit & SUIT_BITS:
            row[8] = count
    row[2] = size - SET_SIZE[ranks]
    for run in _RUNS:
        row[4] = max(row[4], SET_SIZE[ranks & run])
        row[5] += SET_SIZE[ranks & run] >= 3
    row[7] = _ranks(board ^ newest) & _ranks(newest) != 0
    return row


@compiled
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
    return 0 if made else int(SET_SIZE[outs]), ways  # pyright: ignore[reportReturnType]


@compiled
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


@compiled
def _beats(rank: int, field: NDArray[np.int16]) -> float:
    score = np.int32(0)
    for at in range(len(field)):
        score = np.int32(score + (np.int16(rank) > field[at]) + (np.int16(rank) >= field[at]))
    return float(score) / (2 * len(field))


@compiled
def _range_ranks(board: int, holdings: NDArray[np.int64]) -> NDArray[np.int16]:
    ranks, size = np.empty(len(holdings), dtype=np.int16), 0
    for index in holdings:
        if board and not HOLDING_MASKS[index] & board:
            ranks[size] = mask_rank(HOLDING_MASKS[index] | board)  # pyright: ignore[reportArgumentType]
            size += 1
    return ranks[:size]


@compiled
def _is_nuts(board: int, hole: int) -> bool:
    own = mask_rank(board | hole)
    for at in range(len(HOLDING_MASKS) - 1, -1, -1):  # high cards first, which soon beat most hands
        if not HOLDING_MASKS[at] & (board | hole) and mask_rank(board | HOLDING_MASKS[at]) > own:
            return False
    return True


@compiled
def _on_board(row: NDArray[np.float32], board: int, newest: int, index: int) -> None:
    """Fill in the inputs from `hits` on, given a row that starts there."""
    first, second = HOLDING_CARDS[index, 0], HOLDING_CARDS[index, 1]
    high, low = first // 4, second // 4
    ranks, hole = _ranks(board), _ranks(HOLDING_MASKS[index])
    high_hit, low_hit = ranks >> high & 1, ranks >> low & 1
    row[0] = high_hit + low_hit
    if high == low or high_hit or low_hit:
        row[1] = 12 - 2 * SET_SIZE[ranks >> (high if high_hit else low) + 1] - (high != low)
    if high_hit != low_hit:
        row[2] = 2 + (low if high_hit else high)
    row[3] = (ranks >> high == 0) + (ranks >> low == 0)
    row[4], row[5], row[6] = _flush(board, first, second)
    row[7], row[8] = _straights(ranks, hole)
    if newest:
        before = board ^ newest
        row[9] = 2 * (_flush(before, first, second)[0] == 4) + min(_straights(_ranks(before), hole)[0], 2)
        row[10] = (_ranks(newest) >> high & 1) + (_ranks(newest) >> low & 1)


@compiled
def _rows(
    board: int, newest: int, river: bool, table: NDArray[np.float32], places: NDArray[np.int64],
    holdings: NDArray[np.int64],
) -> NDArray[np.float32]:  # fmt: skip
    rows = np.zeros((len(holdings), _WIDTH), dtype=np.float32)
    texture = _texture(board, newest)
    tight, loose = _range_ranks(board, _TIGHT), _range_ranks(board, _LOOSE)
    for at, index in enumerate(holdings):
        for column in range(_AT):
            rows[at, column] = texture[column]
        hole, row = HOLDING_MASKS[index], rows[at, _AT:]
        if hole & board:
            continue
        for column in range(6):
            row[column] = table[places[index], column]
        first, second = HOLDING_CARDS[index, 0], HOLDING_CARDS[index, 1]
        row[6], row[7] = first // 4 + 2, second // 4 + 2
        row[8], row[9], row[10] = row[6] - row[7], first % 4 == second % 4, _EQUITY_6[index]
        if not board:
            row[11] = row[7] == 14
            continue
        rank = mask_rank(hole | board)  # pyright: ignore[reportArgumentType]
        # With nothing better out there, hand strength is 1 less half the ties, and so at least a half.
        row[11] = river and row[0] >= 0.5 and _is_nuts(board, hole)  # pyright: ignore[reportArgumentType]
        row[12], row[13], row[14] = _beats(rank, tight), _beats(rank, loose), _CATEGORY[rank]
        _on_board(row[15:], board, newest, index)
    return rows


def _masks(board: Cards) -> tuple[int, int]:
    return card_mask(board), CARD_MASK[board[-1]] if len(board) > 3 else 0


def card_rows(board: Cards, holdings: NDArray[np.int64]) -> NDArray[np.float32]:
    """`BOARD` and `HOLDING` for these indices into `HOLDINGS`. One that uses a board card has zeros."""
    return _rows(*_masks(board), len(board) == 5, *board_strength(board), holdings)


@functools.lru_cache(maxsize=1024)
def card_row(board: Cards, holding: int | None) -> NDArray[np.float32]:
    """One holding's row, shared. With no holding, `HOLDING` is NaN."""
    if holding is not None:
        return card_rows(board, EVERY_HOLDING[holding : holding + 1])[0]
    row = np.full(_WIDTH, np.nan, dtype=np.float32)
    row[:_AT] = _texture(*_masks(board))
    return row


@functools.cache
def preflop_rows() -> list[NDArray[np.float32]]:
    """Each holding's row before the flop, where most decisions are made."""
    return list(card_rows((), EVERY_HOLDING))
