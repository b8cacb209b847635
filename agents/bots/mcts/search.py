"""The search of `mcts`: a tree of betting actions, in which every node carries all the determinizations.

An iteration walks down to a leaf, expands it, estimates its children and backs the values up. An opponent's
node splits each deal among its actions as the opponent model says. The searcher's node takes the best action
for each group of deals in which its own hand looks alike, so it never acts on cards that it could not see.
All actions are tried on the same deals (common random numbers), so most sampling noise cancels.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....engine.compiled import compiled
from ....engine.fast.state import FIXED_LIMIT, NOBODY, STATE, State, States, act
from ....engine.kinds import CALLS, FOLDS, RAISES
from ..betting import all_in_total, can_raise, owed, raise_total
from ..buckets import BUCKETS
from .determinizations import DEALS, PER_RUN_OUT, RUN_OUTS, Determinizations
from .opponent_model import (
    BETS,
    FEATURES,
    OVERBETS,
    RERAISES,
    STAYS,
    Floats,
    choice_probabilities,
    describe_spot,
)

Row = NDArray[np.float32]

_ALL_IN = 1e9
_FIRST_SIZES = np.array([0.4, 0.8, 1.5, _ALL_IN])
_LATER_SIZES = np.array([0.75, _ALL_IN])
_WIDEST = 2 + len(_FIRST_SIZES)
_GROUP = np.array([0, 0, 0, 1, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8], dtype=np.uint8)
_GROUPS = 9
_TEMPERATURE = 0.4  # an action that is this share of the pot worse than the best gets 1/e of its visits
_GROWTH = (0.0, 0.6, 1.4, 2.4, 2.4)  # pots that two strong hands each bet, by the rounds left
_ROOT_TEMPERATURE = 1.4  # searching an action raises its value, so those that are compared get like shares
_HELD_OUT = 0.5  # see `_back_up`

_NODE = np.dtype(
    (
        np.record,
        [
            *[(name, "f8") for name in ("total", "priority")],
            *[(name, "i4") for name in ("kind", "parent", "first", "children", "visits", "solved")],
        ],
    ),
    align=True,
)


class Tree(NamedTuple):
    """Arrays by node. The root is node 0, and a node's children lie side by side."""

    nodes: States
    spots: States
    reach: Row
    """The weight of each deal, times the chance that the opponents play to the node in it."""
    values: Row
    """What the searcher nets from the root on, in pots, times `reach`, summed by run-out."""


class Scratch(NamedTuple):
    features: Floats
    odds: Floats
    sums: Floats
    rows: Row


def search(
    spot: State, deals: Determinizations, weights: Floats, sizes: Floats, iterations: int
) -> tuple[States, Floats, Floats]:
    """The actor's choices, each with a `kind` and a `total`, their values in pots, and the variances.

    `weights` and `sizes` are those of each seat's opponent model.
    """
    room = 1 + _WIDEST * iterations
    reach, values = np.empty((room, DEALS), "f4"), np.empty((room, RUN_OUTS), "f4")
    tree = Tree(np.zeros(room, dtype=_NODE), np.empty(room, dtype=STATE), reach, values)
    scratch = Scratch(
        np.empty(FEATURES),
        np.empty((7, BUCKETS)),
        np.empty((_WIDEST + 1, _GROUPS)),
        np.empty((4, DEALS), "f4"),
    )
    tree.spots[0], reach[0] = spot, deals.weights
    _grow(tree, deals, weights, sizes, scratch, iterations)

    choices = slice(1, 1 + tree.nodes["children"][0])
    means, shares = values[choices].sum(axis=1), deals.weights.reshape(RUN_OUTS, -1).sum(axis=1)
    return tree.nodes[choices], means, np.square(values[choices] - means[:, None] * shares).sum(axis=1)


@compiled
def _grow(
    tree: Tree, deals: Determinizations, weights: Floats, sizes: Floats, scratch: Scratch, iterations: int
) -> None:
    nodes, spots = tree.nodes, tree.spots
    hero, size = spots[0].actor, 1
    nodes[0].parent = NOBODY
    for _ in range(iterations):
        at = _select(nodes)
        nodes[at].first = size
        if spots[at].actor == hero:
            _expand_own(tree, at)
        else:
            _expand_opponent(tree, at, deals, weights, sizes, scratch)
        size += nodes[at].children
        for child in range(nodes[at].first, size):
            nodes[child].solved = spots[child].actor == NOBODY or not spots[child].live[hero]
            _estimate(tree, child, deals, weights, scratch)
        while at != NOBODY:
            _back_up(tree, at, deals.buckets[hero, spots[at].round], scratch.sums)
            at = nodes[at].parent
        if nodes[0].solved:
            break


@compiled
def _select(nodes: States) -> int:
    """The leaf to expand. A node's unsolved children share its visits in proportion to their priority."""
    at = 0
    while nodes[at].children:
        best, most = 0, -1.0
        for child in range(nodes[at].first, nodes[at].first + nodes[at].children):
            due = nodes[child].priority / (nodes[child].visits + 0.5)
            if not nodes[child].solved and due > most:
                best, most = child, due
        at = best
    return at


@compiled
def _add_child(nodes: States, spots: States, at: int, kind: int, total: float) -> int:
    child = nodes[at].first + nodes[at].children
    nodes[at].children += 1
    nodes[child].parent, nodes[child].kind, nodes[child].total = at, kind, total
    spots[child] = spots[at]
    act(spots[child], kind, total)
    return child


@compiled
def _expand_own(tree: Tree, at: int) -> None:
    nodes, spots, reach = tree.nodes, tree.spots, tree.reach
    spot, last = spots[at], 0.0
    for kind in range(FOLDS if owed(spot, spot.actor) > 0 else CALLS, RAISES):
        _add_child(nodes, spots, at, kind, 0.0)
    if can_raise(spot):
        for share in _LATER_SIZES if at else _FIRST_SIZES:
            total = raise_total(spot, share)
            if total > 0.7 * all_in_total(spot):  # too little would be left to fold
                total = raise_total(spot, _ALL_IN)
            if total > last and (at == 0 or share < _ALL_IN or total <= raise_total(spot, 2.5)):
                _add_child(nodes, spots, at, RAISES, total)
                last = total
    for child in range(nodes[at].first, nodes[at].first + nodes[at].children):
        for deal in range(DEALS):
            reach[child, deal] = reach[at, deal]


@compiled
def _expand_opponent(
    tree: Tree, at: int, deals: Determinizations, weights: Floats, sizes: Floats, scratch: Scratch
) -> None:
    nodes, spots, reach, features, odds = tree.nodes, tree.spots, tree.reach, scratch.features, scratch.odds
    spot = spots[at]
    seat, stage = spot.actor, min(spot.round, 1)
    facing, raising = owed(spot, seat) > 0, can_raise(spot)
    usual, large = raise_total(spot, sizes[seat, stage, 0]), raise_total(spot, sizes[seat, stage, 1])
    stays, raises, overbets = odds[4], odds[5], odds[6]
    stays[:], raises[:], overbets[:] = 1.0, 0.0, 0.0
    describe_spot(spot, seat, features)
    if facing:
        choice_probabilities(weights[seat, stage, STAYS], features, stays)
    if raising:
        choice_probabilities(weights[seat, stage, RERAISES if facing else BETS], features, raises)
    if raising and large > usual:
        choice_probabilities(weights[seat, stage, OVERBETS], features, overbets)
    overbetting = overbets.sum() > 0.08 * BUCKETS
    for bucket in range(BUCKETS):
        raised = stays[bucket] * raises[bucket]
        odds[0, bucket], odds[1, bucket] = 1 - stays[bucket], stays[bucket] - raised
        odds[3, bucket] = raised * overbets[bucket] * overbetting
        odds[2, bucket] = raised - odds[3, bucket]

    buckets = deals.buckets[seat, spot.round]
    for action, offered in enumerate((facing, True, raising, overbetting)):
        if offered:
            child = _add_child(nodes, spots, at, min(action, RAISES), large if action == 3 else usual)
            mass = 0.0
            for deal in range(DEALS):
                reach[child, deal] = reach[at, deal] * odds[action, buckets[deal]]
                mass += reach[child, deal]
            nodes[child].priority = mass


@compiled
def _later_bets(spot: State, pot: float) -> float:
    """What each of two strong hands will bet in the rounds that have not been opened."""
    first = spot.round if spot.round and not spot.raises else spot.round + 1
    if spot.limit != FIXED_LIMIT:
        return pot * _GROWTH[4 - first]
    total = 0.0
    for round in range(first, 4):
        total += 1.5 * spot.bet_sizes[round]
    return total


@compiled
def _estimate(tree: Tree, at: int, deals: Determinizations, weights: Floats, scratch: Scratch) -> None:
    """Value a new node: those who owe chips call or fold, and the hands show down. Exact at a hand's end."""
    spot, root, reach, values = tree.spots[at], tree.spots[0], tree.reach[at], tree.values[at]
    hero, unit, nets = root.actor, 1 / root.pot, scratch.rows[3]
    folding = np.float32((root.paid[hero] - spot.paid[hero]) * unit)
    call = owed(spot, hero) if spot.live[hero] else 0.0
    nets[:] = folding - call * unit
    if spot.live[hero]:
        stake, low, dead = spot.paid[hero] + call, 0.0, spot.pot
        for seat in range(spot.seats):
            dead -= spot.paid[seat]
        while low < stake or dead > 0:
            low = _add_side_pot(spot, hero, low, dead, unit, deals, weights, scratch, nets)
            dead = 0.0

    if call > 0:
        buckets, gains = deals.buckets[hero, spot.round], scratch.sums[0]
        gains[:] = 0.0
        for deal in range(DEALS):
            gains[_GROUP[buckets[deal]]] += (nets[deal] - folding) * reach[deal]
        for deal in range(DEALS):
            if gains[_GROUP[buckets[deal]]] < 0:
                nets[deal] = folding
    for run_out in range(RUN_OUTS):
        total = np.float32(0)
        for deal in range(run_out * PER_RUN_OUT, (run_out + 1) * PER_RUN_OUT):
            total += nets[deal] * reach[deal]
        values[run_out] = total


@compiled
def _add_side_pot(
    spot: State,
    hero: int,
    low: float,
    dead: float,
    unit: float,
    deals: Determinizations,
    weights: Floats,
    scratch: Scratch,
    values: Row,
) -> float:
    """Add what the searcher wins of the pot that starts at a stake of `low`, and return where it ends."""
    call = owed(spot, hero)
    top = spot.paid[hero] + call
    for seat in range(spot.seats):
        if spot.live[seat] and spot.paid[seat] + owed(spot, seat) > low:
            top = min(top, spot.paid[seat] + owed(spot, seat))
    pot = dead
    for seat in range(spot.seats):
        pot += top - low if seat == hero else max(min(spot.paid[seat], top) - low, 0.0)

    ahead, prize, stay, odds = scratch.rows[0], scratch.rows[1], scratch.rows[2], scratch.odds[0]
    ahead[:], prize[:] = 1.0, pot * unit
    one = np.float32(1)
    for seat in range(spot.seats):
        owing = owed(spot, seat)
        if seat == hero or not spot.live[seat] or spot.paid[seat] + owing <= low:
            continue
        if owing > 0:
            describe_spot(spot, seat, scratch.features)
            choice_probabilities(weights[seat, min(spot.round, 1), STAYS], scratch.features, odds)
            buckets = deals.buckets[seat, spot.round]
            for deal in range(DEALS):
                stay[deal] = odds[buckets[deal]]
        else:
            stay[:] = 1.0
        adds = np.float32((top - max(min(spot.paid[seat], top), low)) * unit)
        later = 0.0
        if low == 0 and spot.actor != NOBODY:
            behind = min(spot.stack[hero] - call, spot.stack[seat] - owing)
            later = min(_later_bets(spot, spot.pot + call + owing), behind) / np.sqrt(spot.in_hand - 1)
        implied, losses, payoffs = np.float32(later * unit), deals.losses[seat], deals.payoffs[seat]
        for deal in range(DEALS):
            survives = one - stay[deal] * losses[deal]
            prize[deal] = prize[deal] * survives + ahead[deal] * adds * stay[deal] * (one - losses[deal])
            ahead[deal] *= survives
        for deal in range(DEALS):
            values[deal] += implied * stay[deal] * payoffs[deal]
    for deal in range(DEALS):
        values[deal] += prize[deal]
    return top


@compiled
def _back_up(tree: Tree, at: int, buckets: NDArray[np.uint8], sums: Floats) -> None:
    """Value a node from its children.

    The action that did best on some deals looks better on them than it is, and more so the deeper the tree.
    So part of a run-out's value comes from the action that did best on the other run-outs of its group.
    """
    nodes, spots, values = tree.nodes, tree.spots, tree.values
    first, children, own = nodes[at].first, nodes[at].children, values[at]
    nodes[at].visits += 1
    nodes[at].solved = True
    for child in range(first, first + children):
        nodes[at].solved &= nodes[child].solved
    if spots[at].actor != spots[0].actor:
        own[:] = 0.0
        for child in range(first, first + children):
            theirs = values[child]
            for run_out in range(RUN_OUTS):
                own[run_out] += theirs[run_out]
        return

    mass, reach = sums[_WIDEST], tree.reach[at]
    sums[:] = 0.0
    for run_out in range(RUN_OUTS):
        group = _GROUP[buckets[run_out * PER_RUN_OUT]]
        for deal in range(run_out * PER_RUN_OUT, (run_out + 1) * PER_RUN_OUT):
            mass[group] += reach[deal]
        for choice in range(children):
            sums[choice, group] += values[first + choice, run_out]
    _set_priority(nodes, at, sums, spots[at].pot / spots[0].pot)
    passive = 1 if nodes[first].kind == FOLDS else 0  # what is done when nothing else is known
    for run_out in range(RUN_OUTS):
        group, best, fair, most = _GROUP[buckets[run_out * PER_RUN_OUT]], 0, 0, -np.inf
        for choice in range(children):
            best = choice if sums[choice, group] > sums[best, group] else best
            others = sums[choice, group] - values[first + choice, run_out] + 1e-9 * (choice == passive)
            if others > most:
                fair, most = choice, others
        own[run_out] = (
            _HELD_OUT * values[first + fair, run_out] + (1 - _HELD_OUT) * values[first + best, run_out]
        )


@compiled
def _set_priority(nodes: States, at: int, sums: Floats, pot: float) -> None:
    """The priority of the searcher's actions: a softmax of their values, summed over the groups of deals."""
    first, children, mass = nodes[at].first, nodes[at].children, sums[_WIDEST]
    for choice in range(children):
        nodes[first + choice].priority = 0.0
    for group in range(_GROUPS):
        if mass[group] > 0:
            most, scale = -np.inf, (_TEMPERATURE if at else _ROOT_TEMPERATURE) * mass[group] * pot
            for choice in range(children):
                most = max(most, sums[choice, group])
            for choice in range(children):
                nodes[first + choice].priority += mass[group] * np.exp((sums[choice, group] - most) / scale)
