"""Cards as two-letter text ("Ad"), the 1,326 holdings and their 169 preflop classes."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from treys import Card

RANKS = "23456789TJQKA"
SUITS = "cdhs"

DECK: tuple[str, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARD_INDEX: dict[str, int] = {card: index for index, card in enumerate(DECK)}

# Higher card first, in an order that puts (high, low) at high * (high - 1) / 2 + low.
_PAIRS = [(high, low) for high in range(52) for low in range(high)]
HOLDINGS: tuple[tuple[str, str], ...] = tuple((DECK[high], DECK[low]) for high, low in _PAIRS)
HOLDING_CARDS: NDArray[np.int64] = np.array(_PAIRS, dtype=np.int64)
HOLDING_INDEX: dict[tuple[str, ...], int] = {
    pair: index for index, holding in enumerate(HOLDINGS) for pair in (holding, holding[::-1])
}


def _class_name(row: int, column: int) -> str:
    high, low = RANKS[12 - min(row, column)], RANKS[12 - max(row, column)]
    return high + low + ("" if row == column else "s" if row < column else "o")


def _grid_cell(high: int, low: int) -> int:
    first, second = 12 - high // 4, 12 - low // 4
    return first * 13 + second if high % 4 == low % 4 else second * 13 + first


# The usual grid, row by row: aces top left, suited hands above the diagonal.
CLASSES: tuple[str, ...] = tuple(_class_name(row, column) for row in range(13) for column in range(13))
HOLDING_CLASS: NDArray[np.int64] = np.array([_grid_cell(*pair) for pair in _PAIRS], dtype=np.int64)

_WITHOUT = {card: np.not_equal(HOLDING_CARDS, index).all(axis=1) for card, index in CARD_INDEX.items()}


def parse_cards(text: str) -> tuple[str, ...]:
    """Read cards as people type them: "AdQc", "Ad Qc" or "ad,10c"."""
    cards: list[str] = []
    for word in re.findall(r"(?:10|[^\s,])[^\s,]?", text):
        card = word[:-1].replace("10", "T").upper() + word[-1].lower()
        if card not in CARD_INDEX:
            raise ValueError(
                f"{word!r} is not a card: write a rank (2-9, T, J, Q, K, A) and a suit (c, d, h, s), as in Ad"
            )
        if card in cards:
            raise ValueError(f"{card} appears twice: give each card once")
        cards.append(card)
    return tuple(cards)


def cards_text(cards: Iterable[str], symbols: bool = False) -> str:
    """Cards for people to read: "Ad Qc", or with the suits' `symbols` as treys prints them."""
    if symbols:
        cards = [card[0] + Card.PRETTY_SUITS[Card.get_suit_int(Card.new(card))] for card in cards]
    return " ".join(cards)


def holding_index(cards: Iterable[str]) -> int:
    """The place of two cards, in either order, in `HOLDINGS`."""
    pair = tuple(cards)
    index = HOLDING_INDEX.get(pair)
    if index is None:
        raise ValueError(f"a holding is two different cards, such as Ad Qc, not {' '.join(pair) or 'none'}")
    return index


def possible(dead_cards: Iterable[str]) -> NDArray[np.bool_]:
    """Which of `HOLDINGS` use none of these cards."""
    live = np.ones(len(HOLDINGS), dtype=np.bool_)
    for card in dead_cards:
        live &= _WITHOUT[card]
    return live
