"""Telling a notice, which a hand can do without, from a line of play and from another hand."""

import re

from ..builder.state import HandState
from ..values import SYMBOLS

PASSED_OVER = "an unknown line that moves no money passed over"
MOST_UNKNOWN = 8
"""Lines in a hand. More are taken for another format."""

_CARD = r"(?:10|[2-9TJQKA])[cdhs♠♥♦♣]"
_SEAT_OR_CARDS = re.compile(rf"(?m)^[ \t]*(?:Seat \d|[^\W\d]+ ?#?\d\d?: .*\(.*\d)|\[ ?{_CARD}[ ,]+{_CARD}")
_STRUCTURE = re.compile(rf"^(?:[Ss]eat\b|\*\*|-- |Total [Pp]ot|Board)|\b{_CARD}(?:[ ,]+{_CARD}| ?[\].])")
_PRICE = re.compile(r"[{0}] ?\d|\d ?[{0}]|[\[(] ?\d|\d[.,]\d\d\b".format("".join(SYMBOLS)))
_PAYMENT = re.compile(
    r"(?i)\b(?:post|blind|antes?\b|straddl|cash|insur|bount|wins?\b|won\b|collect|call|bets?\b|rais|return"
    r"|pay|paid|receiv|fees?\b)"
)


def looks_like_a_hand(text: str) -> re.Match[str] | None:
    """Find a list of seats or a pair of cards, in any language."""
    return _SEAT_OR_CARDS.search(text)


def may_be_notice(state: HandState, line: str) -> bool:
    """Whether an unknown line can be passed over, if the rest of the hand is legal and balances.

    A tournament's chips must balance exactly. Cash can hide in an inferred rake or be paid outside the pot,
    so there the line must give no figure for a player, and no price for anything that sounds like a payment.
    """
    if _STRUCTURE.search(line) or looks_like_a_hand(line):
        return False
    if state.hand.tournament:
        return True
    rest = line
    for name in sorted(state.index, key=len, reverse=True):
        rest = re.sub(rf"(?<!\w){re.escape(name.strip())}(?!\w)", "", rest)
    if not re.search(r"\d", rest) or (not _PRICE.search(rest) and re.search(r"\d ?(?:sec|min)", rest)):
        return True
    sentence = (line[0].isupper() or not _PRICE.search(line)) and len(line.split()) > 2
    return rest == line and sentence and not (_PRICE.search(line) and _PAYMENT.search(line))
