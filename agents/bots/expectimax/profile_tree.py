"""What `expectimax` knows of its opponents: for each, a tree of the turns it had and of what it did there.

Below a root, turns and actions alternate. A turn is told from its siblings by the round, the players left and
the bets to call. The strengths that were shown down are kept at the last action of their hand.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ....engine.compiled import compiled
from ....engine.fast.state import FIXED_LIMIT, SEATS, State, States
from ....engine.kinds import FOLDS, RAISES
from ..betting import OVERBET, owed, pot_share

UNSEEN, OVERBETS = 0, 3
"""The node that stands for every line not met yet, and the action after fold, call and raise."""
ACTIONS, TURNS = 4, 4 * SEATS * 4
_STEPS = 200  # strengths are kept to half a percent, so that a long match costs no more than a short one
_NODE = np.dtype(
    (
        np.record,
        [
            *[(name, "f8") for name in ("reached", "gave_up", "shows", "strength", "squares")],
            *[(name, "i4") for name in ("key", "first", "next")],
        ],
    ),
    align=True,
)

Showdowns = Mapping[tuple[float, bool], int]
"""How often each strength was shown (True), or was the bound on a hand that was mucked (False)."""


def kaplan_meier(showdowns: Showdowns) -> tuple[float, float]:
    """The mean strength and its mean square. A mucked hand was at most as strong as its bound.

    Going down from the strongest, each mucked hand passes its weight on to those below it. What is left under
    the lowest bound is spread evenly down to 0.
    """
    left, at_risk, mean, square, strength = 1.0, sum(showdowns.values()), 0.0, 0.0, 0.0
    for (strength, shown), count in sorted(showdowns.items(), reverse=True):
        if shown:
            weight = left * count / at_risk
            left, mean, square = left - weight, mean + weight * strength, square + weight * strength**2
        at_risk -= count
    return mean + left * strength / 2, square + left * strength**2 / 3


@compiled
def turn_key(spot: State, seat: int) -> int:
    """The kind of turn. Without a fixed bet, half a pot, a pot and more stand for one, two and three bets."""
    call = owed(spot, seat)
    if spot.limit == FIXED_LIMIT:
        bets = min(int(np.ceil(call / spot.bet_sizes[spot.round])), 3)
    else:
        before = spot.pot - call
        bets = int(call > 0) + int(call > 0.6 * before) + int(call > OVERBET * before)
    return (spot.round * SEATS + spot.in_hand - 1) * 4 + bets


@compiled
def child(nodes: States, at: int, key: int) -> int:
    """The node of a turn or an action below another, or `UNSEEN`."""
    at = nodes[at].first
    while at != UNSEEN and nodes[at].key != key:
        at = nodes[at].next
    return at


@compiled
def line_of(spots: States, kinds: NDArray[np.int64], seat: int) -> NDArray[np.int64]:
    """The keys from a seat's root down: a row of turn and action for each of its decisions."""
    line, count = np.empty((len(kinds), 2), dtype=np.int64), 0
    for at, kind in enumerate(kinds):
        if spots[at].actor == seat:
            large = kind == RAISES and pot_share(spots[at], spots[at + 1]) > OVERBET
            line[count, 0], line[count, 1] = turn_key(spots[at], seat), OVERBETS if large else kind
            count += 1
    return line[:count]


class Profiles:
    """The trees of all opponents, in one array that compiled code can walk."""

    def __init__(self) -> None:
        self.nodes = np.zeros(64, dtype=_NODE)
        self.roots: dict[str, int] = {}
        self.action_counts: dict[str, NDArray[np.float64]] = {}
        """How often each action was taken in each kind of turn, whatever came before."""
        self._size = 1
        self._showdowns: dict[int, Counter[tuple[float, bool]]] = defaultdict(Counter)
        self._sums: dict[int, NDArray[np.float64]] = {}

    def learn(self, name: str, line: NDArray[np.int64], showdown: tuple[float, bool] | None) -> None:
        """Add a hand: its `line_of`, and the strength shown or the bound on a mucked hand."""
        if name not in self.roots:
            self.roots[name], self.action_counts[name] = self._add(), np.zeros((TURNS, ACTIONS))
        path = [self.roots[name]]
        for turn, action in line.tolist():
            self.action_counts[name][turn, action] += 1
            for key in (turn, action):
                path.append(child(self.nodes, path[-1], key) or self._add(path[-1], key))
        self.nodes["reached"][path] += 1
        if FOLDS in line[:, 1]:
            self.nodes["gave_up"][path] += 1
        if showdown:
            seen = self._showdowns[path[-1]]
            seen[round(showdown[0] * _STEPS) / _STEPS, showdown[1]] += 1
            # A parent's moments are the mean of its children's, weighted by their showdowns.
            sums = seen.total() * np.array([1.0, *kaplan_meier(seen)])
            change = sums - self._sums.get(path[-1], 0.0)
            self._sums[path[-1]] = sums
            for field, amount in zip(("shows", "strength", "squares"), change, strict=True):
                self.nodes[field][path] += amount

    def _add(self, parent: int = UNSEEN, key: int = 0) -> int:
        at, self._size = self._size, self._size + 1
        if at == len(self.nodes):
            self.nodes = np.append(self.nodes, np.zeros_like(self.nodes)).view(_NODE)
        if parent != UNSEEN:
            self.nodes["key"][at], self.nodes["next"][at] = key, self.nodes["first"][parent]
            self.nodes["first"][parent] = at
        return at

    def children(self, at: int) -> list[int]:
        """The nodes below one, in the order of their keys."""
        found, at = [], self.nodes["first"][at]
        while at != UNSEEN:
            found.append(int(at))
            at = self.nodes["next"][at]
        return sorted(found, key=self.nodes["key"].__getitem__)
