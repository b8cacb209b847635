"""Ranks of poker hands, from 1 (seven high) to 7462 (a royal flush): 7463 minus the rank in treys.

Compiled code passes cards as a mask, with bit `16 * suit + rank` set for each card.
"""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from treys.lookup import LookupTable

from ..cards import DECK, HOLDING_CARDS
from ..compiled import compiled, inlined

CARD_MASKS: NDArray[np.int64] = np.array([1 << 16 * (i % 4) + i // 4 for i in range(52)], dtype=np.int64)
HOLDING_MASKS: NDArray[np.int64] = CARD_MASKS[HOLDING_CARDS[:, 0]] | CARD_MASKS[HOLDING_CARDS[:, 1]]
CARD_MASK: dict[str, int] = dict(zip(DECK, CARD_MASKS.tolist(), strict=True))
SUIT_BITS = 0x1FFF
BEST_RANK = 7462

_FIRST_RANKS = (1, 1278, 4138, 4996, 5854, 5864, 7141, 7297, 7453)
_HIGH_CARD, _PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL_HOUSE, _QUADS, _STRAIGHT_FLUSH = _FIRST_RANKS
CATEGORIES = tuple(LookupTable.RANK_CLASS_TO_STRING[number] for number in range(9, 0, -1))
"""The names that treys gives, from "High Card" to "Straight Flush"."""


def _tables() -> tuple[NDArray[np.int16], NDArray[np.int16], NDArray[np.int16]]:
    """For each set of ranks: its size, the place of its best k among sets of k, and its best five cards."""
    sets = np.arange(SUIT_BITS + 1)
    size = ((sets[:, None] >> np.arange(13)) & 1).sum(axis=1)
    straight = np.zeros_like(sets)
    for height, run in enumerate([0x100F, *(0x1F << low for low in range(9))], start=1):
        straight[sets & run == run] = height

    # Among sets of one size, the order of the masks as numbers is their order as kickers.
    place = np.zeros((6, len(sets)), dtype=np.int16)
    best = sets
    for keep in range(12, 0, -1):
        best = np.where(size[best] > keep, best & (best - 1), best)
        if keep <= 5:
            place[keep] = (np.cumsum((size == keep) & (straight == 0)) - 1)[best]
    unpaired = np.where(straight > 0, _STRAIGHT + straight - 1, _HIGH_CARD + place[5])
    return size.astype(np.int16), place, unpaired.astype(np.int16)


SET_SIZE, _PLACE, _UNPAIRED = _tables()
_TO_FLUSH = np.where(_UNPAIRED >= _STRAIGHT, _STRAIGHT_FLUSH - _STRAIGHT, _FLUSH - _HIGH_CARD)
FLUSH_RANKS: NDArray[np.int16] = ((_UNPAIRED + _TO_FLUSH) * (SET_SIZE >= 5)).astype(np.int16)
"""For each set of ranks in one suit, the rank of its flush, or 0 with fewer than five cards."""


@inlined
def _without(ranks: int, rank: int) -> int:
    """Take one rank out of a set and close the gap, so that kickers are numbered densely."""
    below = (1 << rank) - 1
    return (ranks & below) | ((ranks >> 1) & ~below)


@compiled
def mask_rank(mask: int) -> int:
    """The rank of a mask of 5 to 7 cards, unchecked. Other compiled code can call it."""
    c, d, h, s = mask & SUIT_BITS, mask >> 16 & SUIT_BITS, mask >> 32 & SUIT_BITS, mask >> 48 & SUIT_BITS
    # Seven cards cannot hold both a flush and a full house or quads.
    return FLUSH_RANKS[c] | FLUSH_RANKS[d] | FLUSH_RANKS[h] | FLUSH_RANKS[s] or offsuit_rank(c, d, h, s)


@inlined
def offsuit_rank(c: int, d: int, h: int, s: int) -> int:
    """The rank of the cards in four sets of ranks, as if no flush could be made."""
    ranks = c | d | h | s
    twice = (c & d) | (h & s) | ((c | d) & (h | s))
    thrice = (c & d & (h | s)) | (h & s & (c | d))
    if twice == 0 or _UNPAIRED[ranks] >= _STRAIGHT:  # a straight leaves no room for a full house or quads
        return _UNPAIRED[ranks]
    if thrice:
        if c & d & h & s:
            top = _PLACE[1, c & d & h & s]
            return _QUADS + 12 * top + _PLACE[1, _without(ranks, top)]
        top = _PLACE[1, thrice]
        if SET_SIZE[twice] > 1:
            return _FULL_HOUSE + 12 * top + _PLACE[1, _without(twice, top)]
        return _TRIPS + 66 * top + _PLACE[2, _without(ranks, top)]
    top = _PLACE[1, twice]
    kickers = _without(ranks, top)
    if SET_SIZE[twice] == 1:
        return _PAIR + 220 * top + _PLACE[3, kickers]
    second = _PLACE[1, _without(twice, top)]
    return _TWO_PAIR + 11 * _PLACE[2, twice] + _PLACE[1, _without(kickers, second)]


@compiled
def mask_ranks(board: int) -> NDArray[np.int16]:
    """`board_ranks` for a mask of 3 to 5 cards."""
    ranks = np.zeros(len(HOLDING_MASKS), dtype=np.int16)
    for index, holding in enumerate(HOLDING_MASKS):
        if not holding & board:
            ranks[index] = mask_rank(holding | board)
    return ranks


def card_mask(cards: Iterable[str]) -> int:
    """The mask of these cards, which must be real and distinct."""
    mask = 0
    for card in cards:
        bit = CARD_MASK.get(card)
        if bit is None:
            raise ValueError(f"{card!r} is not a card: write a rank and a suit, as in 'Ad'")
        if mask & bit:
            raise ValueError(f"{card} appears twice: give each card once")
        mask |= bit
    return mask


def hand_rank(cards: Iterable[str]) -> int:
    """The rank of the best five among 5 to 7 cards. Higher is better."""
    mask = card_mask(cards)
    if not 5 <= mask.bit_count() <= 7:
        raise ValueError(f"a hand has 5 to 7 cards, not {mask.bit_count()}")
    return mask_rank(mask)


def board_ranks(board: Iterable[str]) -> NDArray[np.int16]:
    """The rank of each of `HOLDINGS` on a board of 3 to 5 cards; 0 where it uses a board card."""
    mask = card_mask(board)
    if not 3 <= mask.bit_count() <= 5:
        raise ValueError(f"a board has 3 to 5 cards, not {mask.bit_count()}")
    return mask_ranks(mask)


def category(rank: int) -> int:
    """The place of a rank in `CATEGORIES`: 0 for a high card, up to 8 for a straight flush."""
    if not 1 <= rank <= BEST_RANK:
        raise ValueError(f"a hand's rank is from 1 to {BEST_RANK}, not {rank}")
    return bisect_right(_FIRST_RANKS, rank) - 1


def hand_name(rank: int) -> str:
    """The name that treys gives to a hand of this rank."""
    return LookupTable.RANK_CLASS_TO_STRING[0] if rank == BEST_RANK else CATEGORIES[category(rank)]
