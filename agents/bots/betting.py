"""What compiled searches ask of `engine.fast.state`: a hand's states so far, and raises by share of the pot.

Chips that nobody can match would only come back, so calls and raises stop at what an opponent can reach.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...engine import Setup, View
from ...engine.compiled import compiled, inlined
from ...engine.fast.state import (
    State,
    States,
    act,
    first_states,
    offer,
)
from ...engine.kinds import kind_of
from ...engine.table import Table
from ...schema import Action

OVERBET = 1.25  # of the pot
_DEEPEST = 10**5  # big blinds; an unknown stack would swamp a float


def history(setup: Setup, actions: Sequence[Action]) -> tuple[States, NDArray[np.int64]]:
    """The state before each action and after the last, and the kind of each action."""
    stacks = tuple([min(stack, _DEEPEST * setup.big_blind) for stack in setup.stacks])
    states = first_states([Table(setup._replace(stacks=stacks))]).repeat(len(actions) + 1)
    moves = np.array([(a.seat, kind_of(a), a.amount) for a in actions], dtype=np.int64).reshape(-1, 3)
    _replay(states, moves)
    return states, moves[:, 1].copy()


def history_of(view: View) -> tuple[States, NDArray[np.int64]]:
    """`history` up to a decision. The view has the last word on who acts, and on the call and the raises."""
    states, kinds = history(view.setup, view.actions)
    now = states[-1]
    most = now["stack"][view.seat] + now["bet"][view.seat]
    now["actor"], now["round"] = view.seat, view.round
    now["to_call"] = min(view.to_call, now["stack"][view.seat])
    now["min_raise"], now["max_raise"] = min(view.min_raise, most), min(view.max_raise, most)
    return states, kinds


@compiled
def _replay(states: States, moves: NDArray[np.int64]) -> None:
    for at in range(len(moves)):
        state, seat = states[at], moves[at, 0]
        offer(state, seat)  # another program's dealer may have given the turn to another seat
        states[at + 1] = state
        act(states[at + 1], moves[at, 1], float(min(moves[at, 2], state.stack[seat] + state.bet[seat])))


@inlined
def cover(state: State, seat: int) -> float:
    """The highest total for this round that any opponent of a seat can reach."""
    most = 0
    for other in range(state.seats):
        if other != seat and state.live[other]:
            most = max(most, state.bet[other] + state.stack[other])
    return float(most)


@inlined
def owed(state: State, seat: int) -> float:
    """What it costs a seat to call."""
    return max(min(min(state.high, cover(state, seat)) - state.bet[seat], state.stack[seat]), 0.0)


@inlined
def all_in_total(state: State) -> float:
    """The highest total for this round that the actor can bet and be called."""
    return min(state.bet[state.actor] + state.stack[state.actor], cover(state, state.actor))


@inlined
def can_raise(state: State) -> bool:
    return state.min_raise > 0


@inlined
def raise_total(state: State, share: float) -> float:
    """The total of the actor's raise by a share of the pot, kept within the limit and the stacks."""
    total = state.high + np.rint(share * (state.pot + state.high - state.bet[state.actor]))
    return min(max(total, state.min_raise), state.max_raise, all_in_total(state))


@inlined
def pot_share(state: State, after: State) -> float:
    """The size of the raise that was made between two states."""
    call = state.high - state.bet[state.actor]
    return (after.pot - state.pot - call) / (state.pot + call)
