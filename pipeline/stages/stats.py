"""A player's statistics beside the pool's."""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from ...engine.stats.hud import STATISTICS
from ...engine.stats.intervals import wilson
from ...schema import Hand, Player, UsageError
from ...schema.frames import frame
from ..analysis import example_hands, pool, win_rates
from ..analysis.example_hands import ExampleHands
from ..analysis.groups import GROUPINGS, By, Grouping, by_session, sessions
from ..analysis.head_to_head import results_against
from ..analysis.pool import PoolComparison, Totals, clear_gap, matched_mean
from ..archive import Archive
from ..messages import progress
from ..store.results import distinct_rows

if TYPE_CHECKING:
    from pandas import DataFrame

MONEY = {
    "win_rate": "Win rate",
    "fees": "Fees paid",
    "all_in_win_rate": "All-in adjusted",
    "won_from": "Won from them",
}
"""The key and the label of each figure in bb/100. The last needs an opponent."""
_ORDER = (
    "vpip pfr limp cold_call steal blind_defence three_bet fold_to_three_bet squeeze four_bet"
    " fold_to_four_bet c_bet fold_to_c_bet donk_bet turn_barrel fold_to_turn_barrel river_barrel"
    " fold_to_river_barrel check_raise river_raise went_to_showdown won_at_showdown"
)
LABELS = (
    MONEY | {name: STATISTICS[name] for name in _ORDER.split()} | STATISTICS | {"af": "Aggression factor"}
)
"""In the order of a hand's play."""


class Figure(NamedTuple):
    """Money figures are in bb/100, with their `total` in currency units; rates are fractions."""

    value: float | None
    opportunities: int
    interval: tuple[float, float] | None
    pool: float | None
    pool_opportunities: int
    total: float | None
    examples: list[Hand]
    gap: Literal["high", "low"] | None = None
    """Set for a rate that is clearly above or below the pool's."""


class Group(NamedTuple):
    """The hands of one currency, and of one position, stake, session or the like if that was asked."""

    label: str
    currency: str | None
    hands: int
    figures: dict[str, Figure]
    start: str | None = None
    """The time of a session's first hand, and `end` of its last."""
    end: str | None = None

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


def _figure(name: str, own: Totals, others: Totals, field: Totals, examples: list[Hand]) -> Figure:
    count, total, squares, money = own.overall(name)
    if not count:
        return Figure(None, 0, None, None, 0, None, [])
    mean, theirs = total / count, matched_mean(own.by_seats(name), others.by_seats(name))
    show: Callable[[float], float]
    gap = 0.0
    if name in MONEY:
        spread = float(win_rates.variance(*field.overall(name)[:3]))
        half = float(win_rates.margin(count, win_rates.standard_error(count, total, squares, spread)))
        low, high, show = max(mean - half, 0) if name == "fees" else mean - half, mean + half, _per_100
    else:
        low, high = wilson(total, count)
        show = _odds if name == "af" else float
        gap = clear_gap(total, count, theirs and theirs[:2], len(STATISTICS) + 1, least=0)
    return Figure(
        value=_finite(show(mean)),
        opportunities=count,
        interval=(show(low), show(high)) if math.isfinite(show(high)) else None,
        pool=_finite(show(theirs.mean)) if theirs else None,
        pool_opportunities=theirs.opportunities if theirs else 0,
        total=round(money, 6) if name in MONEY else None,
        examples=examples,
        gap="high" if gap > 0 else "low" if gap < 0 else None,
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


def stats(
    archive: Archive, players: Iterable[Player], *, by: By | None = None, vs: Player | None = None
) -> Stats:
    """Each player's groups of hands. Their pool is everyone else but the logs' owner.

    With an opponent `vs`, only that player's hands count, and only the decisions made against them.
    """
    if by is not None and by not in get_args(By):
        raise UsageError(f"hands cannot be grouped by {by}: choose from {', '.join(get_args(By))}")
    players = list(dict.fromkeys(players))
    if vs in players:
        raise UsageError(f"{vs} cannot be their own opponent: give --vs another player")
    if by != "session":
        return _count(archive, players, GROUPINGS[by], vs)
    found = Stats()
    for player in players:
        found |= _count(archive, [player], by_session(sessions(archive, player)), vs)
    return found


def _count(archive: Archive, players: list[Player], grouping: Grouping, vs: Player | None) -> Stats:
    sums, examples = PoolComparison(players), ExampleHands(players)
    columns = list(dict.fromkeys([*pool.COLUMNS, *example_hands.COLUMNS, *grouping.columns]))
    with progress("Counting") as advance:
        for batch in results_against(archive, vs) if vs else archive.results(columns):
            groups = grouping.values(batch)
            sums.add(batch, groups)
            examples.add(batch, sums.chosen(batch), groups)
            advance(len(batch))
    hands = archive.hands_by_key(examples.all_keys())
    found = Stats({player: [] for player in players})
    for player, groups in sums.own.items():
        for key in sorted(groups, key=lambda key: (key[0] or "", grouping.label(*key[1:]))):
            currency, *values = key
            totals = groups[key], sums.others(player, key), sums.field[currency]
            figures = {
                name: _figure(name, *totals, [hands[hand] for hand in examples.keys(player, key, name)])
                for name in LABELS
                if vs or name != "won_from"
            }
            label, count = grouping.label(*values)[1], groups[key].hands.total()
            found[player].append(Group(label, currency, count, figures, *grouping.span(*values)))
    return found
