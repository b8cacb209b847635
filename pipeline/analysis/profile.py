"""What a report needs to know of the person behind a clone. It is stored in the clone, so it is small."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

from ...engine import replay
from ...engine.deal import SIMULATED
from ...engine.stats.all_in_ev import SeatResult, seat_results
from ...engine.stats.history import Played
from ...parsers import Summary
from ...schema import Hand, Player
from ..archive import Archive
from ..messages import progress
from ..stages.rank import Standing, rank
from ..stages.stats import POOL_HANDS
from ..typed_json import LONGEST_TEXT, typed
from .stat_counts import MULTIPLES, SPOTS, Counted, Habits, bet_sizes, seat_counts

VERSION = 1
_POINTS = 150
"""A long curve has from one to two times so many."""
_CURRENCIES, _REASONS = 6, 25


@dataclass
class Row:
    """A row of the ranking; see `rank.Standing`."""

    player: str
    site: str
    currency: str | None
    hands: int
    earnings: float | None
    bb_per_100: float | None
    interval: tuple[float, float] | None
    estimate: float | None
    verdict: str
    vpip: float | None
    pfr: float | None
    af: float | None
    style: str | None
    fees: float | None
    fees_bb_per_100: float | None
    all_in_earnings: float | None
    all_in_bb_per_100: float | None
    unknown_results: int

    @classmethod
    def of(cls, standing: Standing) -> "Row":
        earnings = None if standing.earnings is None else float(standing.earnings)
        return cls(**{name: getattr(standing, name) for name in cls.__annotations__} | {"earnings": earnings})


@dataclass
class Results:
    """The hands of one currency whose result is known, in time order."""

    row: Row
    first: str | None
    last: str | None
    points: list[tuple[int, float, float, float]]
    """After so many hands, the big blinds won: in all, all-in adjusted, and at showdowns."""
    at_showdown: float
    """In money."""


@dataclass
class Imported:
    """What became of the logs' hands. Only the commonest reasons are kept."""

    hands: int
    duplicates: int
    skipped: int
    rejected: int
    unread_files: int
    skips: list[tuple[str, int]]
    repairs: list[tuple[str, int]]
    problems: list[tuple[str, int, str]]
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
    version: int
    is_pool: bool
    simulated: bool
    tables: dict[int, int]
    """Hands by the number of players dealt in. The pool counts each of its seats in a sample of hands."""
    dealt: int
    """Hands whose cards the log gives whatever became of them."""
    shown: int
    """Other hands whose cards became known."""
    own: Counted
    pool: Counted
    sizes: dict[str, list[int]]
    results: list[Results]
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
    """Running totals, of which ever fewer are kept as the hands go on."""

    def __init__(self) -> None:
        self.now: tuple[int, float, float, float] = (0, 0.0, 0.0, 0.0)
        self.points: list[tuple[int, float, float, float]] = [self.now]
        self.step = 1
        self.at_showdown = 0.0
        self.first = self.last = None

    def add(self, hand: Hand, result: SeatResult, showdown: bool) -> None:
        if result.net is None or result.all_in_net is None:
            return
        hands, net, all_in, shown = self.now
        won = result.net / hand.big_blind
        self.now = hands + 1, net + won, all_in + result.all_in_net / hand.big_blind, shown + won * showdown
        self.at_showdown += showdown * result.net / 10**hand.scale
        if hand.time:
            self.first, self.last = self.first or hand.time[:10], hand.time[:10]
        if self.now[0] % self.step == 0:
            self.points.append(self.now)
            if len(self.points) > 2 * _POINTS:
                self.points, self.step = self.points[::2], 2 * self.step

    def results(self, standing: Standing) -> Results:
        points = [*self.points, *[self.now] * (self.points[-1] != self.now)]
        rounded = [(hands, round(a, 2), round(b, 2), round(c, 2)) for hands, a, b, c in points]
        return Results(Row.of(standing), self.first, self.last, rounded, round(self.at_showdown, 6))


class _Subject(Habits):
    def __init__(self) -> None:
        super().__init__()
        self.dealt = self.shown = 0
        self.simulated = True
        self.curves: dict[str | None, _Curve] = defaultdict(_Curve)
        self.in_pool = Habits()
        """Their part in the pool's figures, which is taken out again."""

    def sit(self, hand: Hand, seat: int, seen: dict) -> None:
        self.add(len(hand.seats), seen)
        if len(hand.seats[seat].cards) == 2:
            self.dealt += hand.seats[seat].dealt
            self.shown += not hand.seats[seat].dealt
        self.simulated &= hand.site == SIMULATED


class _Ledger:
    def __init__(self, players: Iterable[Player], pool_sizes: bool) -> None:
        self.people = {player: _Subject() for player in players}
        self.pool, self.pool_sizes = _Subject(), pool_sizes

    def add(self, played: Played, *, own: bool, pool: bool) -> None:
        hand, table = played.hand, replay(played.hand)
        sizing: dict[int, list[_Subject]] = defaultdict(list)
        results = None
        for seat, (player, seen) in enumerate(zip(played.players, seat_counts(hand, table), strict=True)):
            person = None if hand.seats[seat].anonymous else self.people.get(player)
            if pool and seat != hand.hero:
                self.pool.sit(hand, seat, seen)
                if self.pool_sizes:
                    sizing[seat].append(self.pool)
                if person:
                    person.in_pool.add(len(hand.seats), seen)
            if own and person:
                person.sit(hand, seat, seen)
                sizing[seat].append(person)
                results = results or seat_results(hand, table)
                showdown = table.folded.count(False) > 1 and not table.folded[seat]
                person.curves[hand.currency].add(hand, results[seat], showdown)
        for seat, spot, size in bet_sizes(hand, sizing):
            for subject in sizing[seat]:
                subject.sizes[spot][size] += 1

    def others(self, person: _Subject) -> Counted:
        """The pool without a person, at the table sizes that they played."""
        return {
            seats: {
                name: (taken - own[0], count - own[1])
                for name, (taken, count) in self.pool.counted[seats].items()
                for own in [person.in_pool.counted[seats].get(name, (0, 0))]
            }
            for seats in person.tables
            if seats in self.pool.tables
        }


def profiles(archive: Archive, players: Iterable[Player], *, pool: bool = False) -> dict[Player | None, dict]:
    """The profile of each player, and under None of the pool, as JSON. Its figures are those of `stats`."""
    ledger = _Ledger(players, pool)
    sampled = archive.summary.hands > POOL_HANDS
    hands = archive.players()
    again = sum([hands[player] for player in ledger.people]) * sampled
    with progress("Profiling", min(archive.summary.hands, POOL_HANDS) + again) as advance:
        for played in archive.hands(most=POOL_HANDS):
            ledger.add(played, own=not sampled, pool=True)
            advance(1)
        for played in archive.hands(ledger.people) if again else ():
            ledger.add(played, own=True, pool=False)
            advance(1)
    standings = sorted(rank(archive).players, key=lambda one: -one.hands) if ledger.people else []
    imported = Imported.of(archive.summary)

    def profile(player: Player | None, subject: _Subject) -> dict:
        rows = (one for one in standings if (one.site, one.player) == player)
        results = (subject.curves[one.currency].results(one) for one in islice(rows, _CURRENCIES))
        made = Profile(
            version=VERSION,
            is_pool=player is None,
            simulated=subject.simulated,
            tables=dict(subject.tables),
            dealt=subject.dealt,
            shown=subject.shown,
            own=dict(subject.counted),
            pool=ledger.others(subject) if player else {},
            sizes=dict(subject.sizes),
            results=list(results),
            imported=imported,
        )
        return json.loads(json.dumps(asdict(made)))

    subjects = {**ledger.people, **({None: ledger.pool} if pool else {})}
    return {player: profile(player, subject) for player, subject in subjects.items()}
