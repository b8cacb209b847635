"""Bet sizes: the spots in which they differ, and the classes that a model chooses among."""

from bisect import bisect
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine import View
from ..engine.compiled import compiled
from .features import COLUMN
from .features.situation import stack_behind
from .forest import Floats

SPOTS = (
    "open",
    "raise over limpers",
    "3-bet",
    "4-bet or more",
    "flop bet",
    "flop raise",
    "turn bet",
    "turn raise",
    "river bet",
    "river raise",
)
IN_BLINDS = 2
"""So many spots are measured as a total in big blinds; the rest as a share of the pot after calling."""

_OPEN = (2.05, 2.2, 2.3, 2.45, 2.65, 2.9, 3.2, 3.8, 5.2)
_OVER_LIMPERS = (2.4, 2.9, 3.3, 3.8, 4.3, 4.8, 5.4, 6.4, 8.5)
_RERAISE = (0.45, 0.65, 0.8, 0.95, 1.07, 1.22, 1.4, 1.65, 2.1)
_BET = (0.22, 0.29, 0.38, 0.47, 0.56, 0.7, 0.85, 1.1, 1.7)
EDGES = (_OPEN, _OVER_LIMPERS, _RERAISE, _RERAISE, *[_BET] * 6)
"""For each spot, the sizes at which one class ends and the next begins."""
ALL_IN = len(_BET) + 1
"""The last class, whatever its size."""
CLASSES = ALL_IN + 1
NO_SIZE = -1
"""Stands for the class when the player had no choice of size."""

_STREET, _RAISES, _LIMPERS = COLUMN["street"], COLUMN["raises"], COLUMN["limpers"]


@compiled
def spot_of(row: Floats) -> int:
    """The index into `SPOTS` of a row of features."""
    street, raises = int(row[_STREET]), int(row[_RAISES])
    if street:
        return 2 + 2 * street + min(raises, 1)
    return 1 + min(raises, 2) if raises else int(row[_LIMPERS] > 0)


class Stakes(NamedTuple):
    """What a size is measured against and limited by, in chips. Arrays of them have these columns."""

    called: int
    """The seat's total for the round if it only called."""
    pot: int
    """After that call."""
    high: int
    """The round's highest total, and at least the big blind. A straddle thus counts as the blind."""
    big_blind: int
    least: int
    most: int
    """The bounds of a raise's total. Where the log gives no stack, a usual one sets the most."""
    bet: int
    stack: int
    """The seat's chips in this round, and behind."""

    @classmethod
    def of(cls, view: View) -> "Stakes":
        bet, blind, stack = view.bets[view.seat], view.big_blind, stack_behind(view, view.stack)
        most = max(min(view.max_raise, bet + stack), view.min_raise)
        pot = view.pot + view.to_call or 1
        return cls(bet + view.to_call, pot, max(blind, *view.bets), blind, view.min_raise, most, bet, stack)

    def yardstick(self, spot: int) -> tuple[int, int]:
        """A base and a unit, such that a size makes a total of `base + size * unit` for the round."""
        return (0, self.high) if spot < IN_BLINDS else (self.called, self.pot)


def legal_totals(totals: NDArray[np.floating], stakes: Stakes) -> NDArray[np.int64]:
    """Totals in whole chips and within the bounds. The fields of `stakes` are columns."""
    return np.rint(totals.clip(stakes.least, stakes.most)).astype(np.int64)


def measure(view: View, spot: int, total: int) -> tuple[int, float]:
    """The class and the size of a bet or raise to a total."""
    base, unit = Stakes.of(view).yardstick(spot)
    size = (total - base) / unit
    return ALL_IN if total >= view.stack + view.bets[view.seat] else bisect(EDGES[spot], size), size


def middles() -> Floats:
    """(spots, classes but all-in): a size for each class, for when nobody was seen to use it."""
    edges = np.array(EDGES)
    inner = (edges[:, :-1] + edges[:, 1:]) / 2
    return np.column_stack([0.85 * edges[:, 0], inner, 1.15 * edges[:, -1]]).astype(np.float32)


def class_names(spot: int) -> list[str]:
    """Each class of a spot in words, such as "38-47% pot"."""
    unit = " bb" if spot < IN_BLINDS else "% pot"
    edges = [f"{edge if spot < IN_BLINDS else 100 * edge:g}" for edge in EDGES[spot]]
    between = [f"{edges[at]}-{edges[at + 1]}{unit}" for at in range(len(edges) - 1)]
    return [f"under {edges[0]}{unit}", *between, f"over {edges[-1]}{unit}", "all-in"]
