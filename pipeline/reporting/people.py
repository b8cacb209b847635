"""The facts that the report gives about one clone and its person."""

from functools import cached_property
from typing import NamedTuple

from ...agents.blunders import blunder_rates
from ...agents.clone import CloneAgent
from ...agents.loading import Recipe
from ...engine import Game
from ...engine.stats.counts import style
from ...models.clone import Clone
from ...models.evaluation.verdict import TOLD_APART, blunders_made
from ..analysis.askable import askable
from ..analysis.profile import Profile, Results, read_profile
from ..analysis.stat_counts import MULTIPLES, POT_SHARES, PREFLOP_SPOTS, SPOTS, StatCounts, total
from ..messages import warn
from ..stages.leaks import Leaks
from .charts import Chart, line_chart
from .findings import Departure, Statistic, departures, statistics
from .grids import table_sizes
from .trust import Trust, read_trust

_FEW_HANDS, _MANY_HANDS = 500, 2000
_ALL_KNOWN = 0.98
_LEAST_BETS = 10
_AGENTS_SEATS, _FEW_AT_A_SIZE = 6, 100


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
    """A clone and its person; or any other agent, which has no `clone`, `profile` or `trust`."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.name, self.game = recipe, recipe.name, recipe.game or Game()
        self.agent = recipe.named()
        self.clone = self.agent.clone if isinstance(self.agent, CloneAgent) else None
        self.askable = askable(self.agent)
        self.habits = StatCounts()
        """The agent's own, once it has been watched."""
        self.leaks: Leaks | None = None
        self.profile: Profile | None = None
        self.trust: Trust | None = None
        if self.clone:
            self._read(self.clone, self.name)

    def _read(self, clone: Clone, name: str) -> None:
        try:
            self.profile = None if clone.profile is None else read_profile(clone.profile)
        except ValueError as error:
            warn(f"the profile in the clone of {name} is left out, since {error}")
        try:
            self.trust = read_trust(clone)
        except ValueError as error:
            warn(f"the test of the clone of {name} is left out, since {error}")

    @property
    def usual_seats(self) -> int:
        return self.clone.experience.seats[1] if self.clone else _AGENTS_SEATS

    @property
    def tables(self) -> dict[int, int]:
        return self.profile.tables if self.profile else {self.usual_seats: 1}

    def rarely_played(self, seats: int) -> bool:
        """Whether a clone's play at a table size is a guess."""
        if not self.clone:
            return False
        least, _, most = self.clone.experience.seats
        hands = (
            self.profile.tables.get(seats, 0)
            if self.profile
            else self.clone.hands * (seats == self.usual_seats)
        )
        return hands < _FEW_AT_A_SIZE or not least <= seats <= most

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
        test = self.trust.test if self.trust and self.clone and not self.clone.pool else None
        return _beats(test.gain_over_field_interval) if test else None

    @cached_property
    def blunders(self) -> list[str] | None:
        """In words, those that it makes too often. None if it cannot be asked."""
        if self.trust and self.trust.blunders is not None:
            return blunders_made(self.trust.blunders)
        return blunders_made(blunder_rates(self.agent, self.game, self.usual_seats)) if self.askable else None

    @property
    def told_apart(self) -> bool:
        classifier = self.trust.test.classifier if self.trust and self.trust.test else None
        return classifier is not None and classifier.auc > TOLD_APART

    @property
    def compared(self) -> list[Statistic]:
        return [row for row in self.statistics if row.comparable]

    @property
    def misses(self) -> list[Statistic]:
        return [row for row in self.compared if row.from_clone]

    @property
    def likeness(self) -> str:
        """A grade, by the rule that docs/report.md gives."""
        if self.blunders:
            return "blunders"
        if not self.clone or not self.compared:
            return "unchecked"
        hands, missed = self.clone.hands, len(self.misses)
        if hands < _FEW_HANDS or not self.beats_base or self.told_apart or 2 * missed > len(self.compared):
            return "rough"
        if self.beats_field is False:
            return "typical"
        close = hands >= _MANY_HANDS and missed <= 2
        return "close" if close and not self.cards_inferred else "fair"
