"""The facts that the report gives about one clone and its person."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...engine.stats.counts import style
from ...models.clone import Clone
from ..analysis.profile import Profile, Results, read_profile
from ..analysis.stat_counts import MULTIPLES, POT_SHARES, PREFLOP_SPOTS, SPOTS, StatCounts, total
from ..messages import warn
from ..typed_json import Real, Text, Whole, typed
from .charts import Chart, line_chart
from .findings import Departure, Statistic, departures, statistics
from .grids import table_sizes

_FEW_HANDS, _MANY_HANDS = 500, 2000
_ALL_KNOWN = 0.98
_LEAST_BETS = 10


@dataclass
class Test:
    """The part of a clone's `trust` that was measured on hands that it had not learned from."""

    set_aside: Text
    scored: Text
    decisions: Whole
    accuracy: Real
    gain_over_base_interval: tuple[Real, Real] | None = None
    gain_over_field_interval: tuple[Real, Real] | None = None


@dataclass
class Trust:
    cards_known: Real
    test: Test | None = None


class Sizes(NamedTuple):
    """The share of each size in one spot. A row is empty when there were too few bets."""

    title: str
    labels: tuple[str, ...]
    bets: int
    person: list[float]
    clone: list[float]


def _shares(counts: list[int]) -> list[float]:
    return [count / sum(counts) for count in counts] if sum(counts) >= _LEAST_BETS else []


def _beats(interval: tuple[float, float] | None) -> bool | None:
    return interval and interval[0] > 0


class Person:
    def __init__(self, clone: Clone, name: str) -> None:
        self.clone, self.name = clone, name
        self.habits = StatCounts()
        """The clone's own, once it has been watched."""
        self.profile: Profile | None = None
        self.trust: Trust | None = None
        try:
            self.profile = None if clone.profile is None else read_profile(clone.profile)
        except ValueError as error:
            warn(f"the profile in the clone of {name} is left out, since {error}")
        try:
            self.trust = typed(Trust, clone.trust, "trust")
        except ValueError as error:
            warn(f"the test of the clone of {name} is left out, since {error}")

    @property
    def tables(self) -> dict[int, int]:
        return (
            self.profile.tables if self.profile else {self.clone.experience.seats[1]: self.clone.hands or 1}
        )

    @property
    def grid_sizes(self) -> list[int]:
        return table_sizes(self.tables)

    @property
    def cards_inferred(self) -> bool:
        return not self.trust or self.trust.cards_known <= _ALL_KNOWN

    @cached_property
    def statistics(self) -> list[Statistic]:
        own, pool = (self.profile.own, self.profile.pool) if self.profile else ({}, {})
        return statistics(own, pool, self.habits.counted)

    @cached_property
    def departures(self) -> list[Departure]:
        return departures(self.statistics)

    @property
    def style(self) -> str | None:
        if not self.profile:
            return None
        (entered, hands), (raises, moves) = total(self.profile.own, "vpip"), total(self.profile.own, "af")
        calls = moves - raises
        return style(entered / hands if hands else None, raises / calls if calls else None if raises else 0.0)

    @property
    def sizes(self) -> list[Sizes]:
        rows = []
        for spot, title in SPOTS.items():
            own = self.profile.sizes.get(spot, []) if self.profile else []
            labels = MULTIPLES if spot in PREFLOP_SPOTS else POT_SHARES
            rows.append(
                Sizes(title, labels, sum(own), _shares(own), _shares(self.habits.sizes.get(spot, [])))
            )
        return [row for row in rows if row.person or (row.clone and not self.profile)]

    @staticmethod
    def chart(results: Results) -> Chart:
        hands, net, all_in, showdown = zip(*results.points, strict=True)
        other = [won - shown for won, shown in zip(net, showdown, strict=True)]
        return line_chart(
            [
                ("Showdown", "showdown", hands, showdown),
                ("No showdown", "other", hands, other),
                ("All-in adj.", "all-in", hands, all_in),
                ("Net", "net", hands, net),
            ]
        )

    @property
    def beats_base(self) -> bool | None:
        return _beats(self.trust.test.gain_over_base_interval) if self.trust and self.trust.test else None

    @property
    def trails_base(self) -> bool:
        interval = self.trust.test.gain_over_base_interval if self.trust and self.trust.test else None
        return interval is not None and interval[1] < 0

    @property
    def beats_field(self) -> bool | None:
        """None where it does not apply: the pool is the field, and the paper's method has none."""
        test = self.trust.test if self.trust and not self.clone.pool else None
        return _beats(test.gain_over_field_interval) if test else None

    @property
    def compared(self) -> list[Statistic]:
        return [row for row in self.statistics if row.comparable]

    @property
    def misses(self) -> list[Statistic]:
        return [row for row in self.compared if row.from_clone]

    @property
    def likeness(self) -> str:
        """A grade, by the rule that docs/report.md gives."""
        hands, missed = self.clone.hands, len(self.misses)
        if not self.compared:
            return "unchecked"
        if hands < _FEW_HANDS or not self.beats_base or 2 * missed > len(self.compared):
            return "rough"
        close = hands >= _MANY_HANDS and missed <= 2 and self.beats_field is not False
        return "close" if close and not self.cards_inferred else "fair"
