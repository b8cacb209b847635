"""What a seat hears as a hand is played. No event holds a card that the seat could not see."""

from typing import NamedTuple

from ..schema import Action, Hand
from ..schema.hand import Cards
from .view import Setup, View


class HandStarted(NamedTuple):
    setup: Setup
    seat: int
    """The listener's own seat, and `cards` its own cards."""
    cards: Cards


class Acted(NamedTuple):
    view: View
    """The decision as the actor faced it, without their cards."""
    action: Action


class BoardDealt(NamedTuple):
    round: int
    board: Cards


class HandEnded(NamedTuple):
    hand: Hand
    """The record as the listener's own log would have it: its cards, and those that were shown."""
    seat: int
    net: int


Event = HandStarted | Acted | BoardDealt | HandEnded
