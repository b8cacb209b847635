"""`Table` as one record, which compiled code can copy by assignment and play on."""

from typing import Any

import numpy as np

from ..compiled import inlined
from ..kinds import CALLS, FOLDS, RAISES
from ..table import Table

SEATS = 10
NOBODY = -1
_LIMITS = ("no", "pot", "fixed")
NO_LIMIT, POT_LIMIT, FIXED_LIMIT = range(len(_LIMITS))

State = Any
"""A record of `STATE`. Amounts are in chips."""
States = Any
"""An array of records."""
STATE = np.dtype(
    (
        np.record,
        [
            ("big_blind", "i8"),
            ("bet_sizes", "i8", (4,)),  # the least bet of each round
            ("pot", "i8"),
            ("high", "i8"),  # the total to match in this round
            ("full_bet", "i8"),  # in fixed limit, the last total that counted as a whole bet
            ("step", "i8"),  # the least raise
            ("to_call", "i8"),
            ("min_raise", "i8"),  # 0 when the actor cannot raise
            ("max_raise", "i8"),
            ("stack", "i8", (SEATS,)),
            ("bet", "i8", (SEATS,)),
            ("paid", "i8", (SEATS,)),
            ("acted_at", "i8", (SEATS,)),  # `high` when the seat last acted in this round, or -1
            ("limit", "i4"),
            ("caps", "i4", (4,)),  # the raises allowed in each round, or -1
            ("raises_left", "i4"),
            ("seats", "i4"),
            ("round", "i4"),
            ("actor", "i4"),
            ("in_hand", "i4"),
            ("raises", "i4"),  # in this round
            ("bettor", "i4"),  # the last to bet or raise, in any round
            ("led", "i1", (SEATS,)),  # in how many earlier rounds each seat made the last bet
            ("live", "u1", (SEATS,)),
            ("waiting", "u1", (SEATS,)),  # whether the seat has a turn to come, if it can still bet
            ("short_all_in_reopens", "u1"),
            ("short_raise_may_cover", "u1"),
        ],
    ),
    align=True,
)


def first_states(tables: list[Table]) -> States:
    """The states of tables with the same number of seats, on which nobody has acted."""
    states, seats = np.zeros(len(tables), STATE), len(tables[0].stacks)
    states["seats"] = states["in_hand"] = seats
    states["acted_at"], states["bettor"] = -1, NOBODY
    states["live"][:, :seats] = states["waiting"][:, :seats] = True
    for name, attribute in (("stack", "stacks"), ("bet", "bets"), ("paid", "paid")):
        states[name][:, :seats] = [getattr(table, attribute) for table in tables]
    for name in ("round", "pot", "high", "step", "to_call", "min_raise", "max_raise"):
        states[name] = [getattr(table, name) for table in tables]
    states["full_bet"] = states["high"]
    states["actor"] = [NOBODY if table.actor is None else table.actor for table in tables]
    rules = [table.setup.rules for table in tables]
    states["big_blind"] = [table.setup.big_blind for table in tables]
    states["limit"] = [_LIMITS.index(one.limit) for one in rules]
    states["bet_sizes"] = [table.least_bets for table in tables]
    states["caps"] = [one.max_raises or (-1,) * 4 for one in rules]
    states["raises_left"] = states["caps"][:, 0]
    states["short_all_in_reopens"] = [one.short_all_in_reopens for one in rules]
    states["short_raise_may_cover"] = [one.short_raise_may_cover for one in rules]
    return states


@inlined
def act(state: State, kind: int, total: float) -> int:
    """Make the actor's move in place, unchecked. `total` matters only to a raise.

    It returns the amount that an `Action` would have.
    """
    seat, amount = state.actor, 0
    if kind == FOLDS:
        state.live[seat] = False
        state.in_hand -= 1
    elif kind == CALLS and state.to_call:
        amount = state.bet[seat] + state.to_call
    elif kind == RAISES:
        amount = int(total)
        _note_raise(state, amount)
    if amount:
        added = amount - state.bet[seat]
        state.bet[seat] = amount
        state.paid[seat] += added
        state.stack[seat] -= added
        state.pot += added
    state.waiting[seat], state.acted_at[seat] = False, state.high
    _pass_turn(state, seat + 1)
    return amount


@inlined
def _note_raise(state: State, total: int) -> None:
    if state.limit != FIXED_LIMIT:
        added = total - state.high
        state.step = max(state.step - added * state.short_all_in_reopens, added)
        state.raises_left -= 1
    elif state.short_all_in_reopens or 2 * (total - state.full_bet) >= state.step:
        state.full_bet = total
        state.raises_left -= 1
    state.high, state.bettor = total, state.actor
    state.raises += 1
    for seat in range(state.seats):
        state.waiting[seat] = True


@inlined
def _pass_turn(state: State, first: int) -> None:
    while state.in_hand > 1:
        for turn in range(first, first + state.seats):
            seat = turn - state.seats if turn >= state.seats else turn
            if state.waiting[seat] and state.live[seat] and state.stack[seat] and offer(state, seat):
                return
        if state.round == 3:
            break
        if state.raises:
            state.led[state.bettor] += 1
        state.round += 1
        state.high = state.full_bet = state.raises = first = 0
        state.step, state.raises_left = state.bet_sizes[state.round], state.caps[state.round]
        for seat in range(state.seats):
            state.bet[seat], state.waiting[seat], state.acted_at[seat] = 0, True, -1
    state.actor = NOBODY
    state.to_call = state.min_raise = state.max_raise = 0


@inlined
def offer(state: State, seat: int) -> bool:
    """Give a seat the turn, with its call and its raises. False if it has nothing to decide."""
    high, bet, all_in = state.high, state.bet[seat], state.stack[seat] + state.bet[seat]
    largest = covers = 0
    for other in range(state.seats):
        largest = max(largest, state.bet[other])
        if other != seat and state.live[other] and state.stack[other]:
            covers = max(covers, state.stack[other] + state.bet[other])
    state.actor = seat
    state.to_call = min(high if covers else min(high, largest), all_in) - bet
    state.min_raise = state.max_raise = 0
    acted_at, fixed = state.acted_at[seat], state.limit == FIXED_LIMIT
    reopened = state.full_bet > acted_at if fixed else high - acted_at >= state.step
    is_open = state.raises_left != 0 and (acted_at < 0 or reopened or state.short_all_in_reopens > 0)
    if is_open and covers > high and all_in > high:
        least = state.step + (state.full_bet if fixed else high)
        most = least if fixed else all_in
        if state.limit == POT_LIMIT:
            most = max(least, 2 * high - bet + state.pot)
        if state.short_raise_may_cover and not fixed:
            least = min(least, covers)
        state.max_raise = min(most, all_in)
        state.min_raise = min(least, state.max_raise)
    return covers > 0 or state.to_call > 0
