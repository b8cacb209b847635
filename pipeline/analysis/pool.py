"""Players beside the pool: sums of every figure by player, group of hands and table size."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import asin, sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...engine.stats.hud import STATISTICS
from ...schema import Player
from ..store.arrays import of_texts
from ..store.results import distinct_rows, flags, numbers
from ..store.tables import pc

MONEY_COLUMNS = {"win_rate": "net", "fees": "fee", "all_in_win_rate": "all_in_net", "won_from": "won_from"}
"""The column behind each figure of money. The results table lacks the last, which is for two players."""
FIGURES = (*MONEY_COLUMNS, *STATISTICS, "af")
COLUMNS = (
    *("site", "player", "hero", "currency", "seats", "big_blind", "raises", "calls"),
    *("net", "fee", "all_in_net"),
    *STATISTICS,
)
"""The columns of the results table that `PoolComparison.add` reads."""

_LEAST_OPPORTUNITIES = 20

GroupKey = tuple[Any, ...]
"""A currency, and then the values of the columns that the hands are grouped by."""


class Sums(NamedTuple):
    """One figure, added up. A rate's `total` is the times taken; that of money is in big blinds."""

    opportunities: int
    total: float
    squares: float
    money: float
    """In units of the currency."""


class Matched(NamedTuple):
    """The pool's mean, with each table size weighted as in one player's own opportunities."""

    mean: float
    error: float
    opportunities: int


def figures_in(batch: pa.RecordBatch) -> list[str]:
    return [name for name in FIGURES if name != "won_from" or name in batch.column_names]


def observed(batch: pa.RecordBatch, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row's opportunities for a figure, and its total: the times taken, or big blinds."""
    if name == "af":
        raises = numbers(batch["raises"])
        return raises + numbers(batch["calls"]), raises
    if name in MONEY_COLUMNS:
        column = batch[MONEY_COLUMNS[name]]
        return flags(column.is_valid()), numbers(column) / numbers(batch["big_blind"])
    return flags(batch[name].is_valid()), flags(batch[name])


def matched_mean(own: dict[int, Sums], others: dict[int, Sums]) -> Matched | None:
    """The others' mean at the player's table sizes. Both map a table size to its sums."""
    weights = mean = variance = opportunities = 0
    for seats, (weight, *_) in own.items():
        count, total, squares, _ = others.get(seats, (0, 0, 0, 0))
        if weight and count:
            weights += weight
            mean += weight * total / count
            # A success and a failure are added, so that a rate of 0 or 1 still has an error.
            spread = (squares + 1) / (count + 2) - ((total + 1) / (count + 2)) ** 2
            variance += weight**2 * spread / count
            opportunities += count
    return Matched(mean / weights, variance**0.5 / weights, opportunities) if weights else None


def clear_gap(
    taken: float, opportunities: int, other: tuple[float, float] | None, tests: int, least: float = 0.07
) -> float:
    """How far a rate is above another, given with its standard error, as Cohen's h; 0 unless that is clear.

    Among so many `tests`, chance alone gives a clear gap at most once in twenty (Bonferroni). The `least`
    size by default is 3.5 points on a rate of 50%, or 1.8 points on one of 6%.
    """
    if other is None or opportunities < _LEAST_OPPORTUNITIES:
        return 0.0
    value, (rate, error) = taken / opportunities, other
    spread = max(value * (1 - value), rate * (1 - rate))
    size = 2 * (asin(sqrt(value)) - asin(sqrt(min(rate, 1))))
    clear = abs(value - rate) > NormalDist().inv_cdf(1 - 0.025 / tests) * sqrt(
        spread / opportunities + error**2
    )
    return size if clear and abs(size) >= least else 0.0


class Totals:
    """The hands and the sums of every figure, by the number of players dealt in."""

    def __init__(self) -> None:
        self.hands = Counter[int]()
        self._sums: dict[int, np.ndarray] = defaultdict(lambda: np.zeros((len(FIGURES), len(Sums._fields))))

    def add(self, seats: int, hands: int, sums: np.ndarray) -> None:
        self.hands[seats] += hands
        self._sums[seats] += sums

    def without(self, part: "Totals") -> "Totals":
        rest = Totals()
        for seats, hands in self.hands.items():
            rest.add(seats, hands - part.hands[seats], self._sums[seats] - part._sums.get(seats, 0))
        return rest

    @classmethod
    def of(cls, parts: Collection["Totals"]) -> "Totals":
        whole = cls()
        for part in parts:
            for seats, hands in part.hands.items():
                whole.add(seats, hands, part._sums[seats])
        return whole

    def by_seats(self, name: str) -> dict[int, Sums]:
        rows = {seats: sums[FIGURES.index(name)].tolist() for seats, sums in sorted(self._sums.items())}
        return {seats: Sums(round(count), *rest) for seats, (count, *rest) in rows.items()}

    def overall(self, name: str) -> Sums:
        return Sums(*map(sum, zip((0, 0.0, 0.0, 0.0), *self.by_seats(name).values(), strict=True)))


class PoolComparison:
    """Adds up rows of the results table, for some players and for the pool: everyone but the logs' owner."""

    def __init__(self, players: Collection[Player]) -> None:
        self._players = {player: at for at, player in enumerate(players)}
        self.own: dict[Player, dict[GroupKey, Totals]] = {player: defaultdict(Totals) for player in players}
        self.pool: dict[GroupKey, Totals] = defaultdict(Totals)
        self.field: dict[str | None, Totals] = defaultdict(Totals)
        """Every seat, the owner's too, by currency."""
        self._in_pool: dict[tuple[Player, GroupKey], Totals] = defaultdict(Totals)

    def chosen(self, batch: pa.RecordBatch) -> NDArray[np.int64]:
        """For each row, the place of its player in `own`, or -1."""
        # Where most seats are anonymous there is a name for each, so the rest are set aside first.
        named = pc.is_in(batch["player"], of_texts([player.name for player in self._players]))
        names, rows = distinct_rows(batch["site"].filter(named), batch["player"].filter(named))
        places = np.full(len(batch), -1)
        places[flags(named) == 1] = np.array([self._players.get(Player(*name), -1) for name in names])[rows]
        return places

    def add(self, batch: pa.RecordBatch, groups: Sequence[pa.Array | np.ndarray] = ()) -> None:
        """Add rows that have the `COLUMNS`. `groups` are further columns, whose values are kept apart."""
        keys, cell = distinct_rows(
            self.chosen(batch), batch["hero"], batch["seats"], batch["currency"], *groups
        )
        sums = np.zeros((len(keys), len(FIGURES), len(Sums._fields)))
        for name in figures_in(batch):
            at, (count, total) = FIGURES.index(name), observed(batch, name)
            sums[:, at, 0] = np.bincount(cell, count)
            sums[:, at, 1] = sums[:, at, 2] = np.bincount(cell, total)
            if name in MONEY_COLUMNS:
                sums[:, at, 2] = np.bincount(cell, total * total)
                sums[:, at, 3] = np.bincount(cell, numbers(batch[MONEY_COLUMNS[name]]))
        players = list(self._players)
        for key, hands, cell_sums in zip(keys, np.bincount(cell).tolist(), sums, strict=True):
            (who, hero, seats), group = key[:3], key[3:]
            targets = [self.field[group[0]]] if hero else [self.field[group[0]], self.pool[group]]
            if who >= 0:
                targets.append(self.own[players[who]][group])
                if not hero:
                    targets.append(self._in_pool[players[who], group])
            for totals in targets:
                totals.add(seats, hands, cell_sums)

    def others(self, player: Player, group: GroupKey) -> Totals:
        """The pool without the player."""
        return self.pool[group].without(self._in_pool[player, group])
