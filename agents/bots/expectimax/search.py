"""The search of `expectimax`: the betting is laid out down to a cut-off in probability, then valued upwards.

The opponent model ignores the board, so one betting tree serves all the sampled deals.
"""

from math import erf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....engine.compiled import compiled
from ....engine.fast.state import NOBODY, SEATS, STATE, State, States, act
from ....engine.kinds import CALLS, FOLDS, RAISES
from ....engine.strength.evaluator import mask_rank
from ..betting import can_raise, owed, raise_total
from ..mcts.determinizations import rank_references, sample_boards, share_beaten
from .profile_tree import ACTIONS, OVERBETS, child, line_of, turn_key

Floats = NDArray[np.float64]

_OWN_SIZES = np.array([0.55, 1.0])
_THEIR_SIZES = np.array([0.0, 0.0, 0.75, 2.5])
# A stranger's actions by the bets to call, and how far towards the nuts each action moves its strength.
_USUAL = np.array([[0, 65, 33, 2], [30, 55, 14, 1], [40, 48, 11, 1], [60, 34, 5, 1]]) / 100
_STRENGTH_SHIFT = np.array([[0, 0, 0.3, 0.4], [0, 0.1, 0.45, 0.55], [0, 0.2, 0.5, 0.6], [0, 0.4, 0.6, 0.6]])
_PRIOR_COUNT = 3.0  # the weight of the parent's estimate, in observations
_GROUPS = 6
_NORMAL = np.array([(1 + erf(z / 2**0.5)) / 2 for z in np.linspace(-4, 4, 257)])

_NODE = np.dtype(
    (
        np.record,
        [
            *[(name, "f8") for name in ("total", "chance", "reach")],
            *[(name, "f8", (SEATS,)) for name in ("mean", "square")],
            ("place", "i4", (SEATS,)),  # in each seat's profile
            *[(name, "i4") for name in ("kind", "first", "children")],
        ],
    ),
    align=True,
)


class Knowledge(NamedTuple):
    """`Profiles.nodes`, and by seat, the root and the action counts."""

    profiles: States
    roots: NDArray[np.int64]
    action_counts: Floats


@compiled
def sample_strengths(own: int, board: int, round: int, deals: int, rng: np.random.Generator) -> Floats:
    """The hand's strength on sampled boards, by round and deal. Rounds that have been dealt stay 0."""
    boards, strengths = sample_boards(board, own, round, deals, rng), np.zeros((4, deals))
    references = np.empty(128, dtype=np.int16)
    for later in range(round + 1, 4):
        some = references if later == 3 else references[:32]  # earlier rounds only sort the deals into groups
        for deal in range(deals):
            rank_references(boards[deal, later], some, rng)
            strengths[later, deal] = share_beaten(mask_rank(own | boards[deal, later]), some)
    return strengths


def action_values(
    spots: States, kinds: NDArray[np.int64], known: Knowledge, strengths: Floats, cutoff: float
) -> list[tuple[float, int, float]]:
    """For each action at the last of `spots`: the chips that it should net, its kind and its total."""
    room = 64 + int(12 / cutoff)
    nodes, tree = np.empty(room, dtype=_NODE), np.empty(room, dtype=STATE)
    tree[0] = spots[-1]
    _follow_hand(nodes[0], spots, kinds, known)
    size = _lay_out(nodes, tree, known, cutoff)
    values = _value(nodes[:size], tree, known.profiles, strengths)
    first = nodes[1 : 1 + nodes["children"][0]]
    means = values[1 : 1 + len(first)].mean(axis=1)
    return list(zip(means.tolist(), first["kind"].tolist(), first["total"].tolist(), strict=True))


@compiled
def _believe(node: State, seat: int, profiles: States, place: int, shift: float) -> None:
    """Move a seat to a node of its profile, whose strength is shrunk towards the estimate at the parent."""
    seen, mean, keep = profiles[place], node.mean[seat], 1 - shift
    above = 1 - keep * (1 - mean)
    square = keep**2 * (node.square[seat] - mean**2) + above**2
    node.place[seat] = place
    node.mean[seat] = (seen.strength + _PRIOR_COUNT * above) / (seen.shows + _PRIOR_COUNT)
    node.square[seat] = (seen.squares + _PRIOR_COUNT * square) / (seen.shows + _PRIOR_COUNT)


@compiled
def _follow_hand(root: State, spots: States, kinds: NDArray[np.int64], known: Knowledge) -> None:
    root.reach = 1.0
    for seat in range(spots[0].seats):
        root.mean[seat], root.square[seat] = 1 / 2, 1 / 3
        _believe(root, seat, known.profiles, known.roots[seat], 0.0)
        line = line_of(spots, kinds, seat)
        for row in range(len(line)):
            turn, action = line[row, 0], line[row, 1]
            place = child(known.profiles, child(known.profiles, root.place[seat], turn), action)
            _believe(root, seat, known.profiles, place, float(_STRENGTH_SHIFT[turn % 4, action]))


@compiled
def _branch(nodes: States, tree: States, at: int, kind: int, total: float) -> int:
    new = nodes[at].first + nodes[at].children
    nodes[new], tree[new] = nodes[at], tree[at]
    nodes[at].children += 1
    nodes[new].kind, nodes[new].total = kind, total
    act(tree[new], kind, total)
    return new


@compiled
def _lay_out(nodes: States, tree: States, known: Knowledge, cutoff: float) -> int:
    """Grow the tree and return its size. The searcher's own choices share the probability of their branch."""
    hero, at, size, odds = tree[0].actor, 0, 1, np.empty(ACTIONS)
    while at < size:
        node, spot = nodes[at], tree[at]
        node.first, node.children = size, 0
        if spot.actor != NOBODY and spot.live[hero] and node.reach >= cutoff and size + ACTIONS <= len(nodes):
            if spot.actor == hero:
                _own_turn(nodes, tree, at)
            else:
                _their_turn(nodes, tree, at, known, odds)
        size += node.children
        at += 1
    return size


@compiled
def _own_turn(nodes: States, tree: States, at: int) -> None:
    spot, last = tree[at], 0.0
    for kind in range(FOLDS if owed(spot, spot.actor) > 0 else CALLS, RAISES):
        _branch(nodes, tree, at, kind, 0.0)
    for share in _OWN_SIZES:
        if can_raise(spot) and raise_total(spot, share) > last:
            last = raise_total(spot, share)
            _branch(nodes, tree, at, RAISES, last)
    for new in range(nodes[at].first, nodes[at].first + nodes[at].children):
        nodes[new].reach /= nodes[at].children


@compiled
def _their_turn(nodes: States, tree: States, at: int, known: Knowledge, odds: Floats) -> None:
    spot, profiles = tree[at], known.profiles
    seat = spot.actor
    key = turn_key(spot, seat)
    turn, action_counts = child(profiles, nodes[at].place[seat], key), known.action_counts[seat, key]
    met = action_counts[0] + action_counts[1] + action_counts[2] + action_counts[3]
    for action in range(ACTIONS):
        base_rate = (action_counts[action] + _PRIOR_COUNT * _USUAL[key % 4, action]) / (met + _PRIOR_COUNT)
        taken = profiles[child(profiles, turn, action)].reached
        odds[action] = (taken + _PRIOR_COUNT * base_rate) / (profiles[turn].reached + _PRIOR_COUNT)
    if not can_raise(spot):
        odds[CALLS], odds[RAISES], odds[OVERBETS] = 1 - odds[FOLDS], 0.0, 0.0
    elif raise_total(spot, _THEIR_SIZES[OVERBETS]) == raise_total(spot, 1.0):
        odds[RAISES], odds[OVERBETS] = odds[RAISES] + odds[OVERBETS], 0.0
    for action in range(ACTIONS):
        if odds[action] > 0:
            new = nodes[
                _branch(nodes, tree, at, min(action, RAISES), raise_total(spot, _THEIR_SIZES[action]))
            ]
            new.chance = odds[action]
            new.reach *= odds[action]
            _believe(new, seat, profiles, child(profiles, turn, action), _STRENGTH_SHIFT[key % 4, action])


@compiled
def _normal(z: float) -> float:
    return _NORMAL[int(min(max(32 * z + 128.5, 0.0), 256.0))]


@compiled
def _leaf(node: State, spot: State, root: State, profiles: States, strengths: Floats, values: Floats) -> None:
    """Value the end of a hand, or guess at a cut-off: all give up, or all call and show down."""
    hero = root.actor
    spent, call = spot.paid[hero] - root.paid[hero], owed(spot, hero)
    if not spot.live[hero]:
        values[:] = -spent
        return
    stake, pot, matched, all_fold = spot.paid[hero] + call, spot.pot + call, 0.0, 1.0
    values[:] = 1.0
    for seat in range(spot.seats):
        if seat == hero:
            continue
        theirs = min(spot.paid[seat] + (owed(spot, seat) if spot.live[seat] else 0.0), stake)
        pot, matched = pot + theirs - spot.paid[seat], max(matched, theirs)
        if spot.live[seat]:
            seen = profiles[node.place[seat]]
            all_fold *= seen.gave_up / (seen.reached + _PRIOR_COUNT) if owed(spot, seat) > 0 else 0.0
            mean = node.mean[seat]
            scale = 1 / np.sqrt(max(node.square[seat] - mean**2, 4e-4))
            low, high = _normal(-mean * scale), _normal((1 - mean) * scale)  # no strength lies beyond these
            for deal in range(len(values)):
                values[deal] *= (_normal((strengths[deal] - mean) * scale) - low) / (high - low)
    unmatched = stake - matched
    for deal in range(len(values)):
        shown_down = values[deal] * (pot - unmatched) + unmatched - call
        values[deal] = all_fold * spot.pot + (1 - all_fold) * shown_down - spent


@compiled
def _value(nodes: States, tree: States, profiles: States, strengths: Floats) -> Floats:
    """What the searcher nets from the root on, by node and deal.

    It picks one action for all deals in which its hand is about as strong, so it cannot act on later cards.
    """
    deals, root = strengths.shape[1], tree[0]
    values, sums = np.zeros((len(nodes), deals)), np.empty((_GROUPS, ACTIONS))
    groups, best = np.empty((4, deals), dtype=np.int64), np.empty(_GROUPS, dtype=np.int64)
    for round in range(4):
        for deal in range(deals):
            groups[round, deal] = int(0.999 * _GROUPS * strengths[round, deal] ** 2)
    for at in range(len(nodes) - 1, 0, -1):
        spot, first, children = tree[at], nodes[at].first, nodes[at].children
        if not children:
            _leaf(nodes[at], spot, root, profiles, strengths[3], values[at])
        elif spot.actor != root.actor:
            for below in range(first, first + children):
                for deal in range(deals):
                    values[at, deal] += nodes[below].chance * values[below, deal]
        else:
            sums[:] = 0.0
            for choice in range(children):
                for deal in range(deals):
                    sums[groups[spot.round, deal], choice] += values[first + choice, deal]
            for group in range(_GROUPS):
                best[group] = first + np.argmax(sums[group, :children])
            for deal in range(deals):
                values[at, deal] = values[best[groups[spot.round, deal]], deal]
    return values
