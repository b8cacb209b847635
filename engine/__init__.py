"""Cards, hand strength, the betting rules, replay, and what a seat sees."""

from .cards import HOLDINGS, parse_cards
from .events import Acted, BoardDealt, Event, HandEnded, HandStarted
from .game import Game, TableOptions
from .replay import decisions, replay
from .spot import spot
from .stats.counts import Counts
from .strength.hand_strength import hand_strength
from .view import Move, Setup, View

__all__ = [
    "HOLDINGS",
    "Acted",
    "BoardDealt",
    "Counts",
    "Event",
    "Game",
    "HandEnded",
    "HandStarted",
    "Move",
    "Setup",
    "TableOptions",
    "View",
    "decisions",
    "hand_strength",
    "parse_cards",
    "replay",
    "spot",
]
