"""Choosing a few hands to show for each figure of `stats`."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...schema import Player
from ..store.results import distinct_rows, flags, seconds
from .pool import MONEY_COLUMNS, GroupKey, figures_in, observed

EXAMPLES = 3
COLUMNS = ("key", "time", "cards")
"""The columns of the results table that are read besides the pool's."""


class ExampleHands:
    """The latest hands in which a player did a thing, and for money the largest. Known cards come first."""

    def __init__(self, players: Sequence[Player]) -> None:
        self._players, self._rows = players, 0
        self._best: dict[tuple[Player, GroupKey, str], list[tuple]] = defaultdict(list)

    def add(
        self, batch: pa.RecordBatch, chosen: NDArray[np.int64], groups: Sequence[pa.Array | np.ndarray]
    ) -> None:
        """`chosen` is the place of each row's player among the players, or -1."""
        cells, cell = distinct_rows(chosen, batch["currency"], *groups)
        time, keys = seconds(batch["time"]), batch["key"]
        known = flags(batch["cards"].is_valid())
        for name in figures_in(batch):
            total = observed(batch, name)[1]
            rows = np.flatnonzero((chosen >= 0) & (total != 0))
            size = np.abs(total[rows]) if name in MONEY_COLUMNS else np.zeros(len(rows))
            order = np.lexsort((time[rows], known[rows], size, cell[rows]))
            ends = cell[rows][order].searchsorted(cell[rows][order], "right")
            for at in order[ends - np.arange(len(order)) <= EXAMPLES].tolist():
                row = int(rows[at])
                who, *group = cells[cell[row]]
                best = self._best[self._players[who], tuple(group), name]
                best.append((size[at], known[row], time[row], self._rows + row, keys[row].as_py()))
                best[:] = sorted(best, reverse=True)[:EXAMPLES]
        self._rows += len(batch)

    def keys(self, player: Player, group: GroupKey, name: str) -> list[str]:
        best = self._best.get((player, group, name), ())
        return [key for *_, key in sorted(best, key=lambda example: not example[1])]

    def all_keys(self) -> set[str]:
        return {key for best in self._best.values() for *_, key in best}
