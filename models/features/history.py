"""What the features keep of a hand's betting. Each action updates it, so nothing is replayed in play.

It knows no rules, and so follows whatever another program's dealer allowed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...engine import Setup
from ...engine.compiled import compiled, inlined
from ...engine.kinds import FOLDS, RAISES
from .packed import Numbers, pack_setup

Records = Any
"""A record of `HAND` or `SEAT`, or an array of them."""


def _integers(names: str) -> list[tuple[str, str]]:
    return [(name, "i8") for name in names.split()]


HAND = np.dtype(
    (
        np.record,
        [
            *_integers("seats big_blind big_seat fixed_limit extra pot round high callers checks limpers"),
            ("turns", "i8"),  # actions so far, but for folds
            ("bettor", "i8"),  # the last to bet or raise, or -1
            ("leader", "i8"),  # the same, before this round
            ("raises", "i8", (4,)),
            ("sizes", "f8", (4,)),  # of each round's last bet or raise, as a share of the pot
        ],
    )
)
SEAT = np.dtype(
    (
        np.record,
        [
            *_integers("stack posted bet paid folded"),
            ("acted", "i8"),  # `turns` after its last action, or 0
            ("raised", "i8"),  # and after its last bet or raise
            ("actions", "i8", (4,)),  # its last in each round: 0 none, 1 check, 2 call, 3 bet or raise
            ("counts", "i8", (8,)),
        ],
    )
)


@inlined
def begin(hand: Records, seats: Records, packed: Numbers, at: int) -> int:
    """Start a hand from the packed setup at a place, and return where that ends. It leaves the counts."""
    hand.big_blind, hand.pot, hand.fixed_limit, hand.seats = (
        packed[at + 1],
        packed[at + 2],
        packed[at + 3],
        packed[at + 4],
    )
    hand.round = hand.turns = hand.callers = hand.checks = hand.limpers = 0
    hand.bettor = hand.leader = -1
    hand.big_seat, hand.high = 1, hand.big_blind
    for place in range(hand.seats):
        seat = seats[place]
        seat.stack = packed[at + 6 + place]
        seat.posted = seat.bet = seat.paid = seat.folded = seat.acted = seat.raised = 0
        for round in range(4):
            seat.actions[round] = hand.raises[round] = hand.sizes[round] = 0
    posts = at + 6 + hand.seats
    end = posts + 4 * packed[at + 5]
    for post in range(posts, end, 4):
        seat, chips = seats[packed[post]], packed[post + 2] + packed[post + 3]
        seat.posted = seat.bet = seat.bet + packed[post + 2]
        seat.paid, seat.stack, hand.pot = seat.paid + chips, seat.stack - chips, hand.pot + chips
        hand.high = seat.bet if seat.bet > hand.high else hand.high
        hand.big_seat = packed[post] if packed[post + 1] else hand.big_seat
    blinds = hand.big_blind + packed[at]
    hand.extra = hand.pot - blinds if hand.pot > blinds else 0
    return end


@inlined
def enter_round(hand: Records, seats: Records, round: int) -> None:
    if round != hand.round:
        hand.round, hand.leader = round, hand.bettor
        hand.high = hand.callers = hand.checks = 0
        for seat in range(hand.seats):
            seats[seat].bet = 0


@inlined
def note(hand: Records, seats: Records, actor: int, kind: int, amount: int) -> None:
    """Take in an action of the present round. `amount` is as in `Action`."""
    seat, round = seats[actor], hand.round
    if kind == FOLDS:
        seat.folded = 1
        return
    seat.acted = hand.turns = hand.turns + 1
    seat.actions[round] = kind + (amount > 0)
    if kind == RAISES:
        hand.raises[round] += 1
        hand.sizes[round] = (amount - hand.high) / (hand.pot + hand.high - seat.bet or 1)
        hand.high, hand.callers, hand.bettor, seat.raised = amount, 0, actor, hand.turns
    elif amount:
        hand.callers += 1
        hand.limpers += round == 0 and hand.raises[0] == 0
    else:
        hand.checks += 1
    if amount:
        added = amount - seat.bet
        seat.bet, seat.paid, seat.stack, hand.pot = (
            amount,
            seat.paid + added,
            seat.stack - added,
            hand.pot + added,
        )


@compiled
def _begin_many(hands: Records, seats: Records, packed: Numbers) -> None:
    at = 0
    for hand in range(len(hands)):
        at = begin(hands[hand], seats[hand], packed, at)


@compiled
def _note_many(hands: Records, seats: Records, actions: Numbers) -> None:
    for row in range(len(actions)):
        at = actions[row, 0]
        enter_round(hands[at], seats[at], actions[row, 1])
        note(hands[at], seats[at], actions[row, 2], actions[row, 3], actions[row, 4])


class History(NamedTuple):
    """Many hands with the same number of seats."""

    hands: Records
    seats: Records
    """(hands, seats)"""

    @classmethod
    def of(cls, setups: Sequence[Setup], which: Numbers, counts: Numbers) -> "History":
        """A hand for each index into `setups`, before its first action. `counts` is (hands, seats, 8)."""
        hands, seats = np.empty(len(setups), HAND), np.empty((len(setups), len(setups[0].stacks)), SEAT)
        _begin_many(hands, seats, np.frombuffer(b"".join(map(pack_setup, setups)), np.int64))
        seats = seats.take(which, axis=0)
        seats["counts"] = counts
        return cls(hands.take(which), seats)

    def note(self, actions: Numbers) -> None:
        """Take in actions, each as a row of its hand, round, seat, kind and amount."""
        _note_many(self.hands, self.seats, actions)
