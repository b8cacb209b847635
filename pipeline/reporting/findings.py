"""A person's statistics beside the pool's and the clone's, and what stands out, in plain words."""

from typing import NamedTuple

from ...engine.stats.hud import CORE_STATISTICS
from ...engine.stats.intervals import wilson
from ..analysis.pool import clear_gap
from ..analysis.stat_counts import Counted, matched, total

MEANINGS = {
    "vpip": "puts money in before the flop",
    "pfr": "raises before the flop",
    "three_bet": "re-raises a raise",
    "fold_to_three_bet": "folds when re-raised",
    "steal": "raises first in, late",
    "blind_defence": "plays on against a steal",
    "c_bet": "bets the flop after raising",
    "fold_to_c_bet": "folds to that bet",
    "went_to_showdown": "of flops seen",
    "won_at_showdown": "of showdowns",
    "af": "bets or raises, not calls",
}
_LABELS = CORE_STATISTICS | {"af": "Aggression"}
_WORDS = {
    "vpip": ("Plays more hands", "Plays fewer hands", "Enters {} of pots"),
    "pfr": ("Raises more before the flop", "Raises less before the flop", "Raises {} of hands"),
    "three_bet": ("3-bets more", "3-bets less", "Re-raises {} of raises"),
    "fold_to_three_bet": ("Gives up to 3-bets more", "Gives up to 3-bets less", "Folds to {} of them"),
    "steal": ("Attacks the blinds more", "Attacks the blinds less", "Steals {} of the time"),
    "blind_defence": ("Defends the blinds more", "Defends the blinds less", "Contests {} of steals"),
    "c_bet": ("Follows through on the flop", "Slows down on the flop", "C-bets {} of flops"),
    "fold_to_c_bet": (
        "Gives up on the flop more",
        "Gives up on the flop less",
        "Folds to {} of c-bets",
    ),
    "went_to_showdown": ("Goes to showdown more", "Goes to showdown less", "Takes {} of flops to showdown"),
    "won_at_showdown": ("Wins more showdowns", "Wins fewer showdowns", "Wins {} of them"),
    "af": ("Is more aggressive", "Is less aggressive", "Bets or raises rather than calls {} of the time"),
}
_LEAST_CHANCES = 20
_DEPARTURES = 4


class Statistic(NamedTuple):
    key: str
    label: str
    value: float | None
    chances: int
    interval: tuple[float, float] | None
    pool: float | None
    clone: float | None
    clone_chances: int
    from_pool: float
    """The size of the gap to the pool, positive when the person is higher; 0 unless it is clear."""
    from_clone: float

    @property
    def comparable(self) -> bool:
        return self.chances >= _LEAST_CHANCES and self.clone is not None


def statistics(own: Counted, pool: Counted, clone: Counted) -> list[Statistic]:
    """A row for each statistic. If the person has no counts, the rows hold only the clone's rates."""
    rows = []
    for key, label in _LABELS.items():
        taken, chances = total(own, key)
        theirs, its = matched(pool, own, key), matched(clone, own or clone, key)
        value, interval = (taken / chances, wilson(taken, chances)) if chances else (None, None)
        gaps = [clear_gap(taken, chances, other, len(_LABELS)) for other in (theirs, its)]
        rows.append(
            Statistic(
                key,
                label,
                value,
                chances,
                interval,
                theirs and theirs[0],
                its and its[0],
                total(clone, key)[1],
                *gaps,
            )
        )
    return rows


class Departure(NamedTuple):
    higher: bool
    title: str
    detail: str


def departures(rows: list[Statistic]) -> list[Departure]:
    """The largest of the clear gaps to the pool."""
    found = []
    for row in sorted([row for row in rows if row.from_pool], key=lambda row: -abs(row.from_pool)):
        more, less, what = _WORDS[row.key]
        digits = int(min(row.value or 0, row.pool or 0) < 0.1)
        detail = f"{what.format(f'{row.value:.{digits}%}')}, against the pool's {row.pool:.{digits}%}."
        found.append(Departure(row.from_pool > 0, more if row.from_pool > 0 else less, detail))
    return found[:_DEPARTURES]
