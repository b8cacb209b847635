"""A player's statistics beside the pool's."""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from ...engine.stats.hud import STATISTICS
from ...schema import Hand, Player, UsageError
from ...schema.frames import frame
from ..analysis import example_hands, pool, win_rates
from ..analysis.example_hands import ExampleHands
from ..analysis.groups import GROUPINGS, By
from ..analysis.pool import PoolComparison, Totals, matched_mean
from ..archive import Archive
from ..messages import progress
from ..store.results import distinct_rows

if TYPE_CHECKING:
    from pandas import DataFrame

MONEY = {"win_rate": "Win rate", "fees": "Fees paid", "all_in_win_rate": "All-in adjusted"}
"""The key and the label of each figure in bb/100."""
LABELS = MONEY | STATISTICS | {"af": "Aggression factor"}
_Z = 1.959964


class Figure(NamedTuple):
    """Money figures are in bb/100, with their `total` in currency units; rates are fractions."""

    value: float | None
    opportunities: int
    interval: tuple[float, float] | None
    pool: float | None
    pool_opportunities: int
    total: float | None
    examples: list[Hand]


class Group(NamedTuple):
    """The hands of one currency, and of one position, stake, table size or month if that was asked."""

    label: str
    currency: str | None
    hands: int
    figures: dict[str, Figure]

    def summary(self) -> dict[str, Any]:
        """The group as `stats --json` prints it."""
        figures = {
            name: figure._asdict()
            | {
                "examples": [
                    {"hand": hand.id, "key": hand.key, "time": hand.time} for hand in figure.examples
                ]
            }
            for name, figure in self.figures.items()
        }
        return self._asdict() | {"figures": figures}


class Stats(dict[Player, list[Group]]):
    """Each player's groups of hands."""

    def to_frame(self) -> "DataFrame":
        """A row for each player, group and figure, with the interval as `low` and `high`."""
        rows = [
            {"player": player.name, "site": player.site, "figure": name} | group._asdict() | figure._asdict()
            for player, groups in self.items()
            for group in groups
            for name, figure in group.figures.items()
        ]
        columns = ["player", "site", *Group._fields, "figure", *Figure._fields]
        return frame(rows, [name for name in columns if name not in ("figures", "examples")])


def wilson(taken: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate."""
    centre = (taken + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(taken * (count - taken) / count + _Z**2 / 4) / (count + _Z**2)
    return (centre - half if taken else 0.0), (centre + half if taken < count else 1.0)


def _figure(name: str, own: Totals, others: Totals, field: Totals, examples: list[Hand]) -> Figure:
    count, total, squares, money = own.overall(name)
    if not count:
        return Figure(None, 0, None, None, 0, None, [])
    mean, theirs = total / count, matched_mean(own.by_seats(name), others.by_seats(name))
    show: Callable[[float], float]
    if name in MONEY:
        spread = float(win_rates.variance(*field.overall(name)[:3]))
        half = float(win_rates.margin(count, win_rates.standard_error(count, total, squares, spread)))
        low, high, show = max(mean - half, 0) if name == "fees" else mean - half, mean + half, _per_100
    else:
        low, high = wilson(total, count)
        show = _odds if name == "af" else float
    return Figure(
        value=_finite(show(mean)),
        opportunities=count,
        interval=(show(low), show(high)) if math.isfinite(show(high)) else None,
        pool=_finite(show(theirs.mean)) if theirs else None,
        pool_opportunities=theirs.opportunities if theirs else 0,
        total=round(money, 6) if name in MONEY else None,
        examples=examples,
    )


def _per_100(big_blinds: float) -> float:
    return 100 * big_blinds


def _odds(share: float) -> float:
    return share / (1 - share) if share < 1 else math.inf


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def owner(archive: Archive) -> Player:
    """The one player whose logs these are."""
    owners: set[Player] = set()
    for batch in archive.results(["site", "player", "hero"]):
        own = batch.filter(batch["hero"])
        owners.update(map(Player._make, distinct_rows(own["site"], own["player"])[0]))
    if len(owners) != 1:
        whose = f"{len(owners)} owners ({', '.join(map(str, sorted(owners)[:5]))})" if owners else "no owner"
        raise UsageError(f"the logs have {whose}: choose someone with --player NAME")
    return owners.pop()


def stats(archive: Archive, players: Iterable[Player], *, by: By | None = None) -> Stats:
    """Each player's groups of hands. Their pool is everyone else but the logs' owner."""
    if by not in GROUPINGS:
        raise UsageError(f"hands cannot be grouped by {by}: choose from {', '.join(filter(None, GROUPINGS))}")
    players, grouping = list(dict.fromkeys(players)), GROUPINGS[by]
    sums, examples = PoolComparison(players), ExampleHands(players)
    columns = list(dict.fromkeys([*pool.COLUMNS, *example_hands.COLUMNS, *grouping.columns]))
    with progress("Counting") as advance:
        for batch in archive.results(columns):
            groups = grouping.values(batch)
            sums.add(batch, groups)
            examples.add(batch, sums.chosen(batch), groups)
            advance(len(batch))
    hands = archive.hands_by_key(examples.all_keys())
    found = Stats({player: [] for player in players})
    for player, groups in sums.own.items():
        for key in sorted(groups, key=lambda key: (key[0] or "", grouping.label(*key[1:]))):
            totals = groups[key], sums.others(player, key), sums.field[key[0]]
            figures = {
                name: _figure(name, *totals, [hands[hand] for hand in examples.keys(player, key, name)])
                for name in LABELS
            }
            found[player].append(
                Group(grouping.label(*key[1:])[1], key[0], groups[key].hands.total(), figures)
            )
    return found
