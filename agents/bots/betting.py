"""The betting in a form that compiled searches can copy and play on.

It follows `engine.table`, except that an all-in of less than a full raise counts as a raise like any other.
That only colours a look ahead: the move that a bot makes always comes from its `View`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine import Setup, View
from ...engine.compiled import compiled
from ...engine.kinds import CALLS, FOLDS, RAISES, kind_of
from ...engine.table import Table
from ...schema import Action

SEATS = 10
NOBODY = -1
NO_LIMIT, POT_LIMIT, FIXED_LIMIT = range(3)
OVERBET = 1.25  # of the pot
_DEEPEST = 10**5  # big blinds; an unknown stack would swamp a float

Spot = Any
"""A record of `SPOT`. Amounts are in chips."""
Spots = Any
"""An array of records."""
SPOT = np.dtype(
    (
        np.record,
        [
            ("big_blind", "f8"),
            ("bet_sizes", "f8", (4,)),
            ("pot", "f8"),
            ("high", "f8"),
            ("step", "f8"),
            ("stack", "f8", (SEATS,)),
            ("bet", "f8", (SEATS,)),
            ("paid", "f8", (SEATS,)),
            ("limit", "i4"),
            ("caps", "i4", (4,)),
            ("seats", "i4"),
            ("round", "i4"),
            ("actor", "i4"),
            ("in_hand", "i4"),
            ("raises", "i4"),  # in this round
            ("bettor", "i4"),  # the last to bet or raise, in any round
            ("led", "i1", (SEATS,)),  # in how many earlier rounds each seat made the last bet
            ("live", "u1", (SEATS,)),
            ("waiting", "u1", (SEATS,)),
        ],
    ),
    align=True,
)


def history(setup: Setup, actions: Sequence[Action]) -> tuple[Spots, NDArray[np.int64]]:
    """The spot before each action and after the last, and the kind of each action."""
    table, rules, blind = Table(setup), setup.rules, setup.big_blind
    seats = np.array([table.stacks, table.bets, table.paid], dtype=np.float64)
    sizes = rules.bet_sizes or (blind, blind, 2 * blind, 2 * blind)
    limit = ("no", "pot", "fixed").index(rules.limit)
    game = np.array([blind, table.pot, limit, *sizes, *(rules.max_raises or (99,) * 4)], dtype=np.float64)
    moves = np.array([(a.seat, kind_of(a), a.amount) for a in actions], dtype=np.int64).reshape(-1, 3)
    spots = np.zeros(len(actions) + 1, dtype=SPOT)
    _replay(spots, game, seats, NOBODY if table.actor is None else table.actor, moves)
    return spots, moves[:, 1].copy()


def history_of(view: View) -> tuple[Spots, NDArray[np.int64]]:
    """`history` up to a decision. The view has the last word on who acts and whether they may raise."""
    spots, kinds = history(view.setup, view.actions)
    now = spots[-1]
    now["actor"], now["round"] = view.seat, view.round
    if not view.can_raise:
        now["caps"][view.round] = 0
    return spots, kinds


@compiled
def _replay(
    spots: Spots, game: NDArray[np.float64], seats: NDArray[np.float64], first: int, moves: NDArray[np.int64]
) -> None:
    spot = spots[0]
    spot.big_blind, spot.pot, spot.limit = game[0], game[1], int(game[2])
    for round in range(4):
        spot.bet_sizes[round], spot.caps[round] = game[3 + round], int(game[7 + round])
    spot.seats = spot.in_hand = seats.shape[1]
    spot.actor, spot.bettor, spot.high = first, NOBODY, spot.big_blind
    for seat in range(spot.seats):
        spot.stack[seat] = min(seats[0, seat], _DEEPEST * spot.big_blind)
        spot.bet[seat], spot.paid[seat] = seats[1, seat], seats[2, seat]
        spot.live[seat] = spot.waiting[seat] = True
        spot.high = max(spot.high, spot.bet[seat])
    spot.step = spot.high
    for at in range(len(moves)):
        spots[at].actor = moves[at, 0]
        spots[at + 1] = spots[at]
        act(spots[at + 1], moves[at, 1], float(moves[at, 2]))


@compiled
def cover(spot: Spot, seat: int) -> float:
    """The highest total for this round that any rival of a seat can reach."""
    most = 0.0
    for other in range(spot.seats):
        if other != seat and spot.live[other]:
            most = max(most, spot.bet[other] + spot.stack[other])
    return most


@compiled
def owed(spot: Spot, seat: int) -> float:
    """What it costs a seat to call."""
    return max(min(min(spot.high, cover(spot, seat)) - spot.bet[seat], spot.stack[seat]), 0.0)


@compiled
def all_in_total(spot: Spot) -> float:
    """The highest total for this round that the actor can bet and be called."""
    return min(spot.bet[spot.actor] + spot.stack[spot.actor], cover(spot, spot.actor))


@compiled
def can_raise(spot: Spot) -> bool:
    return spot.raises < spot.caps[spot.round] and all_in_total(spot) > spot.high


@compiled
def raise_total(spot: Spot, share: float) -> float:
    """The total of the actor's raise by a share of the pot, kept within the limit and the stacks."""
    if spot.limit == FIXED_LIMIT:
        step = spot.bet_sizes[spot.round]
    else:
        share = min(share, 1.0) if spot.limit == POT_LIMIT else share
        step = max(np.rint(share * (spot.pot + spot.high - spot.bet[spot.actor])), spot.step)
    return min(spot.high + step, all_in_total(spot))


@compiled
def pot_share(spot: Spot, after: Spot) -> float:
    """The size of the raise that was made between two spots."""
    call = spot.high - spot.bet[spot.actor]
    return (after.pot - spot.pot - call) / (spot.pot + call)


@compiled
def act(spot: Spot, kind: int, total: float) -> None:
    """Make the actor's move in place. `total` matters only to a raise."""
    seat, added = spot.actor, 0.0
    if kind == FOLDS:
        spot.live[seat] = False
        spot.in_hand -= 1
    elif kind == CALLS:
        added = max(min(spot.high - spot.bet[seat], spot.stack[seat]), 0.0)
    elif kind == RAISES:
        added = min(total - spot.bet[seat], spot.stack[seat])
        spot.step, spot.high = max(spot.step, total - spot.high), total
        spot.raises += 1
        spot.bettor = seat
        for other in range(spot.seats):
            spot.waiting[other] = True
    spot.bet[seat] += added
    spot.paid[seat] += added
    spot.stack[seat] -= added
    spot.pot += added
    spot.waiting[seat] = False
    _pass_turn(spot, seat + 1)


@compiled
def _pass_turn(spot: Spot, first: int) -> None:
    spot.actor = NOBODY
    with_chips = 0
    for seat in range(spot.seats):
        with_chips += spot.live[seat] > 0 and spot.stack[seat] > 0
    while spot.in_hand > 1:
        for turn in range(first, first + spot.seats):
            seat = turn - spot.seats if turn >= spot.seats else turn
            due = spot.waiting[seat] and spot.live[seat] and spot.stack[seat] > 0
            if due and (with_chips > 1 or owed(spot, seat) > 0):
                spot.actor = seat
                return
        if spot.round == 3:
            return
        if spot.raises:
            spot.led[spot.bettor] += 1
        spot.round += 1
        spot.high, spot.step, spot.raises, first = 0.0, spot.big_blind, 0, 0
        for seat in range(spot.seats):
            spot.bet[seat], spot.waiting[seat] = 0.0, True
