"""Matching a line against thousands of hands at once. It is tested equal to `engine.spot.matches`."""

from typing import NamedTuple

import numpy as np

from ...engine.spot import Line, Step
from ...engine.stats.hud import POSITIONS
from .columns import ACTION_KINDS, Columns, Ints, Mask

_FOLD, _CHECK, _CALL, _BET, _RAISE = range(len(ACTION_KINDS))


class Matched(NamedTuple):
    hands: Ints
    following: Ints
    """For each of them, the place of the action after the line, or -1 if the betting ends there."""
    in_line: Mask
    """By seat: whether it makes one of the line's moves, or is still in after them."""


def match_line(line: Line, columns: Columns, hands: Ints) -> Matched:
    """Those of the hands that begin with the line."""
    actions = columns.actions
    at, ends = actions.starts[hands], actions.starts[1:]
    moved, passed = np.zeros((2, len(columns.hand_of)), bool)

    def pass_over(step: Step | None) -> None:
        waiting = np.arange(len(hands))
        while len(waiting := waiting[at[waiting] < ends[hands[waiting]]]):
            here = at[waiting]
            skip = (actions.round[here] == 0) & (actions.kind[here] <= _CHECK)
            if step and not step.round:
                skip &= ~(_is_by(step, columns, here) if step.position else _is_kind(step, columns, here))
            passed[actions.row[here[skip & (actions.kind[here] == _FOLD)]]] = True
            waiting = waiting[skip]
            at[waiting] += 1

    for step in line.steps:
        pass_over(step)
        kept = np.flatnonzero(at < ends[hands])
        kept = kept[actions.round[at[kept]] == step.round]
        if step.position:
            kept = kept[_is_by(step, columns, at[kept])]
        if step.kind and len(kept):
            kept = kept[_fits(step, columns, at[kept])]
        hands, at = hands[kept], at[kept]
        if step.kind:
            moved[actions.row[at]] = True
            at += 1
    if line.rounds:
        pass_over(None)
    following = np.where(at < ends[hands], at, -1)
    reached = np.where(following >= 0, np.append(actions.round, 0)[following], columns.last_round[hands])
    return Matched(hands[reached >= line.rounds], following[reached >= line.rounds], moved | ~passed)


def at_position(position: str, columns: Columns) -> Mask:
    """By seat. Heads-up the button is also the small blind, and at six seats UTG is also the lojack."""
    found = columns.position == POSITIONS.index(position)
    if other := {"SB": (2, "BTN"), "LJ": (6, "UTG")}.get(position):
        lacking = (columns.sizes == other[0]) & ~columns.any_seat(found)
        found |= lacking[columns.hand_of] & (columns.position == POSITIONS.index(other[1]))
    return found


def _is_by(step: Step, columns: Columns, here: Ints) -> Mask:
    assert step.position
    return at_position(step.position, columns)[columns.actions.row[here]]


def _is_kind(step: Step, columns: Columns, here: Ints) -> Mask:
    kinds = columns.actions.kind[here]
    if step.kind == "all-in":
        return columns.all_in[here]
    return kinds >= _BET if step.kind == "raise" else kinds == ACTION_KINDS.index(step.kind)


def _fits(step: Step, columns: Columns, here: Ints) -> Mask:
    fits = _is_kind(step, columns, here)
    if step.low is None or step.high is None:
        return fits
    amount = columns.actions.amount[here]
    if step.in_pots:
        pot, high, added = (values[here] for values in columns.money[:3])
        size = (amount - high) / np.maximum(pot + high - (amount - added), 1)
    else:
        size = amount / columns.big_blind[columns.actions.hand[here]]
    return fits & (step.low <= size) & (size <= step.high)
