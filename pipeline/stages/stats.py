"""A player's statistics beside the pool's."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...engine import replay
from ...engine.stats.all_in_ev import seat_results
from ...engine.stats.history import Played
from ...engine.stats.hud import POSITIONS, STATISTICS, chances, positions
from ...schema import Hand, Player, UsageError
from ..analysis import win_rates
from ..archive import Archive
from ..messages import progress

By = Literal["position", "stakes", "seats", "month"]

MONEY = {"win_rate": "Win rate", "fees": "Fees paid", "all_in_win_rate": "All-in adjusted"}
"""The key and the label of each figure in bb/100."""
LABELS = MONEY | STATISTICS | {"af": "Aggression factor"}
POOL_HANDS = 100_000
"""The pool's figures come from a fixed sample of so many hands, where there are more."""
_EXAMPLES = 3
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


@dataclass(slots=True)
class _Sums:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float, times: int = 1) -> None:
        self.count += times
        self.total += value * times
        self.squares += value * value * times


@dataclass
class _Record:
    """One figure of one player."""

    sums: _Sums = field(default_factory=_Sums)
    by_seats: Counter[int] = field(default_factory=Counter)
    money: float = 0.0
    examples: list[tuple[float, Hand]] = field(default_factory=list)

    def add(self, hand: Hand, name: str, value: float, times: int) -> None:
        self.sums.add(value, times)
        self.by_seats[len(hand.seats)] += times
        if name in MONEY:
            self.money += value * hand.big_blind / 10**hand.scale
        if value:
            # The sort is stable, so of equals the latest stay.
            self.examples = sorted([*self.examples, (abs(value), hand)], key=lambda pair: pair[0])[
                -_EXAMPLES:
            ]


_Observation = tuple[str, float, int]
"""A figure's key, a value, and how many times it was seen."""


def _observe(hand: Hand) -> list[list[_Observation]]:
    table = replay(hand)
    seats = []
    for found, result, counts in zip(
        chances(hand, table), seat_results(hand, table), table.counts(), strict=True
    ):
        seen: list[_Observation] = [(name, taken, 1) for name, taken in found.items()]
        for name, amount in zip(MONEY, (result.net, result.fee, result.all_in_net), strict=True):
            if amount is not None:
                seen.append((name, amount / hand.big_blind, 1))
        seen += [("af", value, times) for value, times in ((1, counts.raises), (0, counts.calls)) if times]
        seats.append(seen)
    return seats


def _labels(hand: Hand, by: By | None) -> list[tuple[object, str]]:
    """Each seat's group: what it is sorted by, and its label."""
    if by == "position":
        return [(POSITIONS.index(name), name) for name in positions(len(hand.seats), hand.posts)]
    label: tuple[object, str] = (0, "all")
    if by == "stakes":
        blinds = [hand.money(blind).normalize() for blind in (hand.big_blind, hand.small_blind)]
        label = (tuple(blinds), f"{blinds[1]:f}/{blinds[0]:f}")
    elif by == "seats":
        label = (len(hand.seats), f"{len(hand.seats)} seats")
    elif by == "month":
        month = hand.time[:7] if hand.time else "undated"
        label = (month, month)
    return [label] * len(hand.seats)


def wilson(taken: float, count: int) -> tuple[float, float]:
    centre = (taken + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(taken * (count - taken) / count + _Z**2 / 4) / (count + _Z**2)
    return (centre - half if taken else 0.0), (centre + half if taken < count else 1.0)


class _Ledger:
    """Adds up some players' records, and the pool's by table size."""

    def __init__(self, players: Collection[Player], by: By | None) -> None:
        self.players, self.by = players, by
        self.hands: Counter[tuple] = Counter()
        self.records: dict[tuple, _Record] = defaultdict(_Record)
        self.pool: dict[tuple, _Sums] = defaultdict(_Sums)
        self.field: dict[tuple, _Sums] = defaultdict(_Sums)

    def add(self, played: Played, *, own: bool, pool: bool) -> None:
        hand = played.hand
        rows = zip(played.players, _labels(hand, self.by), _observe(hand), strict=True)  # type: ignore[arg-type]
        for seat, (player, label, seen) in enumerate(rows):
            group = (hand.currency, label)
            chosen = player in self.players
            if own and chosen:
                self.hands[player, group] += 1
                for name, value, times in seen:
                    self.records[player, group, name].add(hand, name, value, times)
            for name, value, times in seen if pool else ():
                if name in MONEY:
                    self.field[hand.currency, name].add(value)
                if seat != hand.hero:
                    self.pool[None, group, name, len(hand.seats)].add(value, times)
                    if chosen:
                        self.pool[player, group, name, len(hand.seats)].add(value, times)

    def _pool_mean(self, player: Player, group: tuple, name: str) -> tuple[float | None, int]:
        """The others' mean, with each table size weighted as in the player's own opportunities."""
        weight = total = count = 0
        for seats, share in self.records[player, group, name].by_seats.items():
            everyone, own = self.pool[None, group, name, seats], self.pool[player, group, name, seats]
            if others := everyone.count - own.count:
                weight += share
                total += share * (everyone.total - own.total) / others
                count += others
        return total / weight if weight else None, count

    def figure(self, player: Player, group: tuple, name: str) -> Figure:
        record = self.records[player, group, name]
        count, total, squares = record.sums.count, record.sums.total, record.sums.squares
        if not count:
            return Figure(None, 0, None, None, 0, None, [])
        mean, (pool, pool_count) = total / count, self._pool_mean(player, group, name)
        show: Callable[[float], float] = float
        if name in MONEY:
            everyone = self.field[group[0], name]
            spread = float(win_rates.variance(everyone.count, everyone.total, everyone.squares))
            half = float(win_rates.margin(count, win_rates.standard_error(count, total, squares, spread)))
            low, high, show = max(mean - half, 0) if name == "fees" else mean - half, mean + half, _per_100
        else:
            low, high = wilson(total, count)
            show = _odds if name == "af" else float
        return Figure(
            _finite(show(mean)),
            count,
            (show(low), show(high)) if math.isfinite(show(high)) else None,
            None if pool is None else _finite(show(pool)),
            pool_count,
            round(record.money, 6) if name in MONEY else None,
            [hand for _, hand in reversed(record.examples)],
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
        owners.update(map(Player, own["site"].to_pylist(), own["player"].to_pylist()))
    if len(owners) != 1:
        whose = f"{len(owners)} owners ({', '.join(map(str, sorted(owners)[:5]))})" if owners else "no owner"
        raise UsageError(f"the logs have {whose}: choose someone with --player NAME")
    return owners.pop()


def stats(archive: Archive, players: Iterable[Player], *, by: By | None = None) -> dict[Player, list[Group]]:
    """Each player's groups of hands. Their pool is everyone else but the logs' owner."""
    players = list(players)
    ledger = _Ledger(set(players), by)
    sampled = archive.summary.hands > POOL_HANDS
    with progress("Counting") as advance:
        for played in archive.hands(most=POOL_HANDS):
            ledger.add(played, own=not sampled, pool=True)
            advance(1)
        for played in archive.hands(ledger.players) if sampled else ():
            ledger.add(played, own=True, pool=False)
            advance(1)
    found: dict[Player, list[Group]] = {player: [] for player in players}
    for player, group in sorted(ledger.hands, key=lambda key: (key[1][0] or "", key[1][1])):
        figures = {name: ledger.figure(player, group, name) for name in LABELS}
        found[player].append(Group(group[1][1], group[0], ledger.hands[player, group], figures))
    return found
