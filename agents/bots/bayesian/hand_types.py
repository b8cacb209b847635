"""The 17 hand types of the Bayesian Poker Player, and the card tables of its network."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....engine.compiled import compiled
from ....engine.strength.equity import draw
from ....engine.strength.evaluator import (
    BEST_RANK,
    CARD_MASKS,
    CATEGORIES,
    HOLDING_MASKS,
    SET_SIZE,
    SUIT_BITS,
    card_mask,
    category,
    mask_rank,
)
from ....schema.hand import Cards

Floats = NDArray[np.float64]

TYPE_NAMES = (
    *("low card", "medium card", "queen high", "king high", "ace high"),
    *("low pair", "medium pair", "queens", "kings", "aces"),
    *(name.lower() for name in CATEGORIES[2:]),
)
TYPES = len(TYPE_NAMES)
LOW_PAIR, QUEENS, TWO_PAIR, TRIPS, QUADS = 5, 7, 10, 11, 15
_CATEGORY = np.array([0, *map(category, range(1, BEST_RANK + 1))])
_DEALS = 400_000


@compiled
def _height(ranks: int) -> int:
    """0 up to a nine, 1 for a ten or a jack, then one more for each of queen, king and ace."""
    return int(ranks >= 1 << 8) + int(ranks >= 1 << 10) + int(ranks >= 1 << 11) + int(ranks >= 1 << 12)


@compiled
def hand_type(mask: int) -> int:
    """The place in `TYPE_NAMES` of up to seven cards."""
    c, d, h, s = mask & SUIT_BITS, mask >> 16 & SUIT_BITS, mask >> 32 & SUIT_BITS, mask >> 48 & SUIT_BITS
    if SET_SIZE[c] + SET_SIZE[d] + SET_SIZE[h] + SET_SIZE[s] >= 5:
        made = _CATEGORY[mask_rank(mask)]
        if made >= 2:
            return TWO_PAIR + made - 2
    twice = (c & d) | (h & s) | ((c | d) & (h | s))
    if (c & d & (h | s)) | (h & s & (c | d)):
        return QUADS if c & d & h & s else TRIPS
    if SET_SIZE[twice] > 1:
        return TWO_PAIR
    return LOW_PAIR + _height(twice) if twice else _height(c | d | h | s)


@compiled
def _holding_types(board: int) -> NDArray[np.int64]:
    types = np.empty(len(HOLDING_MASKS), dtype=np.int64)
    for at in range(len(types)):
        types[at] = hand_type(HOLDING_MASKS[at] | board)
    return types


@lru_cache(maxsize=16)
def holding_types(board: Cards) -> NDArray[np.int64]:
    """The type of each of `HOLDINGS` on a board. The array is shared."""
    return _holding_types(card_mask(board))


class CardTables(NamedTuple):
    """Each table is indexed by the parents of its node, then by the node."""

    final: Floats
    """The own final type."""
    opponent: Floats
    """An opponent's final type, given the own."""
    win: Floats
    """The chance to win given both final types, with ties as half."""
    current: Floats
    """The type now, given the round and the final type."""
    board: Floats
    """The board's type, given the round and a player's type now."""


@compiled
def _count(
    deals: int, rng: np.random.Generator, finals: Floats, wins: Floats, now: Floats, seen: Floats
) -> None:
    deck = CARD_MASKS.copy()
    for _ in range(deals):
        own, other, board = draw(deck, 0, 2, rng), draw(deck, 2, 2, rng), 0
        full = draw(deck, 4, 5, rng)
        mine, theirs = hand_type(own | full), hand_type(other | full)
        lead = np.sign(mask_rank(own | full) - mask_rank(other | full))
        finals[mine, theirs] += 1
        wins[mine, theirs] += (1 + lead) / 2
        for round in range(4):
            if round:
                board |= deck[4] | deck[5] | deck[5 + round]
            current = hand_type(own | board)
            now[round, mine, current] += 1
            seen[round, current, hand_type(board)] += 1


@cache
def card_tables() -> CardTables:
    """Counted from the same random deals every time."""
    finals, wins = np.zeros((2, TYPES, TYPES))
    now, seen = np.zeros((2, 4, TYPES, TYPES))
    _count(_DEALS, np.random.default_rng(0), finals, wins, now, seen)
    # The two players are alike, and what is too rare to have been dealt must stay possible.
    finals, wins = finals + finals.T + 0.01, wins + (finals - wins).T
    wins += 0.01 * (np.tri(TYPES) - np.eye(TYPES) / 2)
    now += 0.001 * np.tri(TYPES)
    seen += 0.001 * np.tri(TYPES)

    def given(counts: Floats) -> Floats:
        return counts / counts.sum(axis=-1, keepdims=True)

    return CardTables(given(finals.sum(axis=1)), given(finals), wins / finals, given(now), given(seen))
