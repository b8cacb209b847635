"""What a report needs to know of the person behind a clone. It is stored in the clone, so it is small."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
import pyarrow as pa

from ...engine.deal import SIMULATED
from ...parsers import Summary
from ...schema import Player
from ..archive import Archive
from ..messages import progress
from ..stages.rank import Standing, rank
from ..store.results import UNDATED, distinct_rows, flags, numbers, seconds
from ..typed_json import LONGEST_TEXT, Real, ShortDict, ShortList, Text, Whole, typed
from .pool import COLUMNS, FIGURES, MONEY_COLUMNS, PoolComparison, Totals
from .stat_counts import MULTIPLES, SPOTS, Counted, bet_sizes

VERSION = 1
POOL_HANDS = 100_000
"""The pool's bet sizes come from a fixed sample of so many hands, where there are more."""
_POINTS = 150
"""A long curve has from one to two times so many."""
_CURRENCIES, _REASONS = 6, 25


@dataclass
class Row:
    """A row of the ranking; see `rank.Standing`."""

    player: Text
    site: Text
    currency: Text | None
    hands: Whole
    earnings: Real | None
    bb_per_100: Real | None
    interval: tuple[Real, Real] | None
    estimate: Real | None
    verdict: Text
    vpip: Real | None
    pfr: Real | None
    af: Real | None
    style: Text | None
    fees: Real | None
    fees_bb_per_100: Real | None
    all_in_earnings: Real | None
    all_in_bb_per_100: Real | None
    unknown_results: Whole

    @classmethod
    def of(cls, standing: Standing) -> "Row":
        earnings = None if standing.earnings is None else float(standing.earnings)
        return cls(**{name: getattr(standing, name) for name in cls.__annotations__} | {"earnings": earnings})


@dataclass
class Results:
    """The hands of one currency whose result is known, in time order."""

    row: Row
    first: Text | None
    last: Text | None
    points: ShortList[tuple[Whole, Real, Real, Real]]
    """After so many hands, the big blinds won: in all, all-in adjusted, and at showdowns."""
    at_showdown: Real
    """In money."""


@dataclass
class Imported:
    """What became of the logs' hands. Only the commonest reasons are kept."""

    hands: Whole
    duplicates: Whole
    skipped: Whole
    rejected: Whole
    unread_files: Whole
    skips: ShortList[tuple[Text, Whole]]
    repairs: ShortList[tuple[Text, Whole]]
    problems: ShortList[tuple[Text, Whole, Text]]
    """The reason, how often, and the first place."""

    @classmethod
    def of(cls, summary: Summary) -> "Imported":
        def commonest(reasons: Counter[str]) -> list[tuple[str, int]]:
            return [(reason[:LONGEST_TEXT], count) for reason, count in reasons.most_common(_REASONS)]

        places: dict[str, str] = {}
        for file, line, _, reason in summary.problems:
            # Folders are left out, since clones and reports get passed around.
            if reason[:LONGEST_TEXT] not in places:
                place = PureWindowsPath(file).name + (f", line {line}" if line else "")
                places[reason[:LONGEST_TEXT]] = place[-LONGEST_TEXT:]
        reasons = commonest(Counter(problem.reason for problem in summary.problems))
        return cls(
            hands=summary.hands,
            duplicates=summary.duplicates,
            skipped=summary.skipped.total(),
            rejected=summary.rejected,
            unread_files=len(summary.problems) - summary.rejected,
            skips=commonest(summary.skipped),
            repairs=commonest(summary.repairs),
            problems=[(reason, count, places[reason]) for reason, count in reasons],
        )


@dataclass
class Profile:
    version: Whole
    is_pool: bool
    simulated: bool
    tables: ShortDict[Whole, Whole]
    """Hands by the number of players dealt in. The pool counts each of its seats."""
    dealt: Whole
    """Hands whose cards the log gives whatever became of them."""
    shown: Whole
    """Other hands whose cards became known."""
    own: Counted
    pool: Counted
    sizes: ShortDict[Text, ShortList[Whole]]
    results: ShortList[Results]
    imported: Imported

    @property
    def hands(self) -> int:
        return sum(self.tables.values())


def read_profile(stored: Any) -> Profile:
    """A profile from a clone, which anyone may have written. Raises ValueError with what is wrong with it."""
    if not isinstance(stored, dict) or stored.get("version") != VERSION:
        raise ValueError(f"it is not of version {VERSION}")
    profile = typed(Profile, stored, "profile")
    if not profile.tables or not all(2 <= seats <= 10 and hands for seats, hands in profile.tables.items()):
        raise ValueError("it has no hands at tables of 2 to 10")
    counts = [c for counted in (profile.own, profile.pool) for row in counted.values() for c in row.values()]
    if any(taken > count for taken, count in counts) or profile.dealt + profile.shown > profile.hands:
        raise ValueError("it counts a thing more often than there were chances")
    if any(spot not in SPOTS or len(row) != len(MULTIPLES) for spot, row in profile.sizes.items()):
        raise ValueError("its bet sizes are not the known ones")
    if len(profile.results) > _CURRENCIES or not all(results.points for results in profile.results):
        raise ValueError("its results are empty or too many")
    return profile


class _Curve:
    """A row for each hand in one currency: the time, the money won at a showdown, and each curve's step."""

    def __init__(self) -> None:
        self._rows: list[np.ndarray] = []

    def add(self, rows: np.ndarray) -> None:
        self._rows.append(rows)

    def results(self, standing: Standing) -> Results:
        rows = np.concatenate([np.zeros((0, 5)), *self._rows])
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        times = rows[rows[:, 0] > UNDATED, 0].astype("datetime64[s]").astype("datetime64[D]")
        first, last = (str(times[0]), str(times[-1])) if len(times) else (None, None)
        step = 1
        while len(rows) // step >= 2 * _POINTS:
            step *= 2
        running = np.vstack([np.zeros(3), rows[:, 2:].cumsum(axis=0)]).round(2)
        points = [(at, *running[at].tolist()) for at in sorted({*range(0, len(rows), step), len(rows)})]
        return Results(Row.of(standing), first, last, points, round(float(rows[:, 1].sum()), 6))


class _Details:
    """What a profile holds besides the statistics."""

    def __init__(self) -> None:
        self.dealt = self.shown = 0
        self.simulated = True
        self.sizes: dict[str, list[int]] = defaultdict(lambda: [0] * len(MULTIPLES))
        self.curves: dict[str | None, _Curve] = defaultdict(_Curve)

    def add_cards(self, site: str, known: np.ndarray, dealt: np.ndarray) -> None:
        self.dealt += int((known & dealt).sum())
        self.shown += int((known & ~dealt).sum())
        self.simulated &= site == SIMULATED


def _add_details(batch: pa.RecordBatch, chosen: np.ndarray, people: list[_Details], pool: _Details) -> None:
    known, dealt = flags(batch["cards"].is_valid()) == 1, flags(batch["dealt"]) == 1
    net, showdown = numbers(batch["net"]), flags(batch["showdown"])
    in_blinds = np.array([net, numbers(batch["all_in_net"]), net * showdown]) / numbers(batch["big_blind"])
    curves = np.column_stack([seconds(batch["time"]), net * showdown, *in_blinds])
    settled, in_pool = flags(batch["net"].is_valid()) == 1, flags(batch["hero"]) == 0
    cells, cell = distinct_rows(chosen, batch["site"], batch["currency"])
    for at, (who, site, currency) in enumerate(cells):
        rows = cell == at
        if (rows & in_pool).any():
            pool.add_cards(site, known[rows & in_pool], dealt[rows & in_pool])
        if who >= 0:
            people[who].add_cards(site, known[rows], dealt[rows])
            people[who].curves[currency].add(curves[rows & settled])


def _add_sizes(archive: Archive, people: dict[Player, _Details], pool: _Details | None) -> None:
    with progress("Profiling") as advance:
        for played in archive.hands(people) if people else ():
            seats = {seat: people[player] for seat, player in enumerate(played.players) if player in people}
            for seat, spot, size in bet_sizes(played.hand, seats):
                seats[seat].sizes[spot][size] += 1
            advance(1)
        if pool is None:
            return
        for hand, _, _ in archive.hands(most=POOL_HANDS):
            for _, spot, size in bet_sizes(hand, set(range(len(hand.seats))) - {hand.hero}):
                pool.sizes[spot][size] += 1
            advance(1)


def _counted(totals: Totals, sizes: Iterable[int]) -> Counted:
    counted: Counted = {seats: {} for seats in sizes if seats in totals.hands}
    for name in FIGURES[len(MONEY_COLUMNS) :]:
        for seats, sums in totals.by_seats(name).items():
            if seats in counted and sums.opportunities:
                counted[seats][name] = round(sums.total), sums.opportunities
    return counted


def profiles(archive: Archive, players: Iterable[Player], *, pool: bool = False) -> dict[Player | None, dict]:
    """The profile of each player, and under None of the pool, as JSON. Its figures are those of `stats`."""
    people, everyone = {player: _Details() for player in players}, _Details()
    sums = PoolComparison(people)
    for batch in archive.results([*COLUMNS, "time", "showdown", "cards", "dealt"]):
        sums.add(batch)
        _add_details(batch, sums.chosen(batch), list(people.values()), everyone)
    _add_sizes(archive, people, everyone if pool else None)
    standings = sorted(rank(archive).players, key=lambda one: -one.hands) if people else []
    imported = Imported.of(archive.summary)

    def profile(player: Player | None, details: _Details) -> dict:
        own = Totals.of((sums.own[player] if player else sums.pool).values())
        others = Totals.of([sums.others(player, group) for group in list(sums.pool)] if player else [])
        rows = (one for one in standings if (one.site, one.player) == player)
        made = Profile(
            version=VERSION,
            is_pool=player is None,
            simulated=details.simulated,
            tables=dict(own.hands),
            dealt=details.dealt,
            shown=details.shown,
            own=_counted(own, own.hands),
            pool=_counted(others, own.hands),
            sizes=dict(details.sizes),
            results=[details.curves[one.currency].results(one) for one in islice(rows, _CURRENCIES)],
            imported=imported,
        )
        return json.loads(json.dumps(asdict(made)))

    subjects = {**people, **({None: everyone} if pool else {})}
    return {player: profile(player, details) for player, details in subjects.items()}
