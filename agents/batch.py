"""Many decisions put to one agent at once, and its answers, as arrays with a row for each decision."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine import Game, Move, View
from ..engine.kinds import CALLS, RAISES, kind_of
from ..engine.view import CALL, FOLD

Ints = NDArray[np.int64]


@dataclass(frozen=True, kw_only=True, eq=False)
class Decisions:
    """Decisions at tables of one game. The arrays have what a `View` has under the same names."""

    game: Game
    seats: int
    round: Ints
    pot: Ints
    to_call: Ints
    min_raise: Ints
    max_raise: Ints
    bet: Ints
    """The seat's own chips in this round."""
    stack: Ints
    high: Ints
    """The round's highest total."""
    view: Callable[[int], View]
    """Makes the view of one row."""
    find_features: Callable[[], NDArray[np.float32]]

    def __len__(self) -> int:
        return len(self.round)

    def views(self) -> Iterator[View]:
        return map(self.view, range(len(self)))

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """(decisions, features): `models.features.features` of each view, without making the views."""
        return self.find_features()


class Policies(NamedTuple):
    """A policy for each of some `Decisions`."""

    probabilities: np.ndarray
    """(decisions, 2 + raises): of a fold, of a call, and of each raise. A row sums to 1."""
    totals: Ints
    """(decisions, raises): what each raise is to. They may repeat, and must be legal unless never played."""
    certain: NDArray[np.bool_] | None = None
    """The rows whose answer was one move and not a policy, so that nothing is drawn for them."""

    @classmethod
    def of(cls, answers: Sequence[Move | Mapping[Move, float]]) -> "Policies":
        """From what `Agent.policy` gave."""
        cells, width = [], 1
        for row, answer in enumerate(answers):
            raises = 0
            for move, probability in [(answer, 1.0)] if isinstance(answer, Move) else answer.items():
                if probability:
                    kind = kind_of(move)
                    cells.append((row, kind + raises * (kind == RAISES), move.to, probability))
                    raises += kind == RAISES
            width = max(width, raises)
        rows, columns, amounts, values = map(list, zip(*cells, strict=True))
        probabilities, totals = (np.zeros((len(answers), RAISES + width), kind) for kind in (float, np.int64))
        probabilities[rows, columns], totals[rows, columns] = values, amounts
        return cls(probabilities, totals[:, RAISES:], np.array([isinstance(one, Move) for one in answers]))

    def as_dict(self, row: int) -> dict[Move, float]:
        """One row as `Agent.policy` would give it."""
        fold, call, *raises = self.probabilities[row].tolist()
        merged: dict[int, float] = {}
        for total, probability in zip(self.totals[row].tolist(), raises, strict=True):
            merged[total] = merged.get(total, 0.0) + probability
        pairs = [(FOLD, fold), (CALL, call), *[(Move("raise", to), p) for to, p in merged.items()]]
        return {move: probability for move, probability in pairs if probability}

    def draw(self, points: np.ndarray) -> Ints:
        """The column at each point from 0 to 1, with the moves laid out from a fold to the largest raise."""
        sums = self.probabilities.cumsum(axis=1, dtype=np.float64)
        points = points * sums[:, -1]
        columns = (sums[:, :RAISES] <= points[:, None]).sum(axis=1)
        if len(rows := (columns == RAISES).nonzero()[0]):
            order = self.totals[rows].argsort(axis=1, kind="stable") + RAISES
            raises = self.probabilities[rows[:, None], order].cumsum(axis=1, dtype=np.float64)
            # Rounding must not carry a point past the last raise that is ever made.
            passed = (raises <= (points[rows] - sums[rows, CALLS])[:, None]) & (raises < raises[:, -1:])
            columns[rows] = order[np.arange(len(rows)), passed.sum(axis=1)]
        return columns
