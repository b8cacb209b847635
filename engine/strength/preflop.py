"""Strength before the flop: the shipped table, which `rollouts` makes, and the Chen formula."""

import csv
import functools
import math
from collections.abc import Sequence
from importlib import resources

from ... import data
from ..cards import CLASSES, HOLDING_CLASS, RANKS, holding_index

PLAYERS = range(2, 11)
TABLE_NAME = "preflop.csv"


@functools.cache
def preflop_column(name: str) -> tuple[float, ...]:
    """One column of the shipped table, in the order of `CLASSES`."""
    text = resources.files(data).joinpath(TABLE_NAME).read_text(encoding="utf-8")
    values = {row["class"]: float(row[name]) for row in csv.DictReader(text.splitlines())}
    return tuple(values[holding] for holding in CLASSES)


def preflop_equity(cards: Sequence[str], players: int = 2) -> float:
    """The share of the pot that a holding wins when this many players, its own included, all show down."""
    if players not in PLAYERS:
        raise ValueError(f"a table has 2 to 10 players, not {players}")
    return preflop_column(f"players_{players}")[HOLDING_CLASS[holding_index(cards)]]


def chen(cards: Sequence[str]) -> int:
    """Bill Chen's score for a holding, from -1 (72o) to 20 (AA)."""
    holding_index(cards)
    low, high = sorted(RANKS.index(card[0]) + 2 for card in cards)
    score = {14: 10, 13: 8, 12: 7, 11: 6}.get(high, high / 2)
    if low == high:
        return int(max(2 * score, 5))
    gap = high - low - 1
    score -= (0, 1, 2, 4, 5)[min(gap, 4)]
    if cards[0][1] == cards[1][1]:
        score += 2
    if gap <= 1 and high < 12:  # both under a queen, with room for straights on each side
        score += 1
    return math.ceil(score)
