"""How someone plays, as counts: statistics by table size, and bet sizes, of people and clones alike."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from ...engine import View, decisions
from ...engine.stats.hud import chances
from ...engine.table import Table
from ...schema import Hand
from ..typed_json import ShortDict, Text, Whole
from .pool import Sums, matched_mean

SPOTS = {
    "open": "Open",
    "over_limpers": "Raise over limpers",
    "three_bet": "3-bet",
    "four_bet": "4-bet or more",
    "flop": "Flop bet",
    "turn": "Turn bet",
    "river": "River bet",
    "raise": "Raise after the flop",
}
PREFLOP_SPOTS = ("open", "over_limpers", "three_bet", "four_bet")
MULTIPLES = ("2×", "2.5×", "3×", "3.5×", "4×", "5×", "more", "all-in")
"""The sizes before the flop, in multiples of the blind or of the bet that is raised."""
POT_SHARES = ("¼", "⅓", "½", "⅔", "¾", "pot", "more", "all-in")
"""The sizes after the flop, in shares of the pot after calling."""
_MULTIPLE_EDGES = (2.25, 2.75, 3.25, 3.75, 4.5, 5.5)
_POT_EDGES = (0.29, 0.415, 0.585, 0.71, 0.875, 1.15)

Count = tuple[Whole, Whole]
"""Times taken, and chances."""
Counted = ShortDict[Whole, ShortDict[Text, Count]]
"""By the number of players dealt in, and then by statistic."""


class StatCounts:
    """One player's hands, statistics and bet sizes, added up as they are played."""

    def __init__(self) -> None:
        self.tables: dict[int, int] = defaultdict(int)
        self.counted: Counted = defaultdict(dict)
        self.sizes: dict[str, list[int]] = defaultdict(lambda: [0] * len(MULTIPLES))

    def add(self, seats: int, seen: Mapping[str, Count]) -> None:
        self.tables[seats] += 1
        counted = self.counted[seats]
        for name, (taken, count) in seen.items():
            before = counted.get(name, (0, 0))
            counted[name] = before[0] + taken, before[1] + count


def seat_counts(hand: Hand, table: Table) -> list[dict[str, Count]]:
    """Each seat's counts in a hand. Under `af`, bets and raises are taken, and calls are not."""
    return [
        {name: (int(taken), 1) for name, taken in found.items()} | {"af": (c.raises, c.raises + c.calls)}
        for found, c in zip(chances(hand, table), table.counts(), strict=True)
    ]


def bet_sizes(hand: Hand, seats: Collection[int]) -> Iterator[tuple[int, str, int]]:
    """The seat, the spot and the place among the sizes of each bet or raise that these seats made."""
    if hand.rules.limit != "fixed" and any(
        a.seat in seats and a.kind in ("bet", "raise") for a in hand.actions
    ):
        for view, action in decisions(hand):
            if action.seat in seats and action.kind in ("bet", "raise"):
                yield action.seat, _spot(view), _size(view, action.amount)


def _spot(view: View) -> str:
    if view.round:
        return "raise" if max(view.bets) else ("flop", "turn", "river")[view.round - 1]
    kinds = [action.kind for action in view.actions]
    if raises := kinds.count("raise") + kinds.count("bet"):
        return "three_bet" if raises == 1 else "four_bet"
    return "over_limpers" if "call" in kinds else "open"


def _size(view: View, total: int) -> int:
    if total >= view.stack + view.bets[view.seat]:
        return len(MULTIPLES) - 1
    if view.round:
        return bisect(_POT_EDGES, (total - max(view.bets)) / (view.pot + view.to_call or 1))
    return bisect(_MULTIPLE_EDGES, total / max(view.big_blind, *view.bets))


def total(counted: Counted, name: str) -> Count:
    """A statistic's count over all table sizes."""
    counts = [by_name.get(name, (0, 0)) for by_name in counted.values()]
    return sum([taken for taken, _ in counts]), sum([count for _, count in counts])


def matched(others: Counted, own: Counted, name: str) -> tuple[float, float] | None:
    """The others' rate and its standard error, with table sizes weighted as in one's own opportunities."""

    def sums(counted: Counted) -> dict[int, Sums]:
        counts = {seats: by_name.get(name, (0, 0)) for seats, by_name in counted.items()}
        return {seats: Sums(count, taken, taken, 0) for seats, (taken, count) in counts.items()}

    found = matched_mean(sums(own), sums(others))
    return found and (found.mean, found.error)
