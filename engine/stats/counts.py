"""A player's running counts: what the table knows of them from earlier hands."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from numba.extending import register_jitable

from ...schema import Action

TIGHT_VPIP = 0.28
AGGRESSIVE_AF = 1.0

# The prior of each rate is an ordinary player's, with the weight of this many opportunities.
_PRIOR_WEIGHT = 10
_PRIOR_VPIP, _PRIOR_PFR, _PRIOR_RAISE_SHARE, _PRIOR_FOLD = 0.26, 0.17, 0.6, 0.5


def style(vpip: float | None, af: float | None) -> str | None:
    """Sklansky's class, such as "tight-aggressive". No `af` means no calls, which is aggressive."""
    if vpip is None:
        return None
    aggressive = af is None or af > AGGRESSIVE_AF
    return f"{'tight' if vpip <= TIGHT_VPIP else 'loose'}-{'aggressive' if aggressive else 'passive'}"


@register_jitable  # the features call `tendencies` from compiled code
def _shrunk(hits: int, chances: int, prior: float) -> float:
    return (hits + prior * _PRIOR_WEIGHT) / (chances + _PRIOR_WEIGHT)


class Counts(NamedTuple):
    """Opportunities, and how many were taken. A rate with no opportunities is None."""

    vpip_chances: int = 0
    vpips: int = 0
    pfr_chances: int = 0
    pfrs: int = 0
    raises: int = 0
    """Bets and raises, in all rounds."""
    calls: int = 0
    bets_faced: int = 0
    """After the flop, as is `folds`."""
    folds: int = 0

    def plus(self, other: Sequence[int]) -> "Counts":
        # Spelled out, as a match adds these for every seat of every hand.
        a, b, c, d, e, f, g, h = self
        s, t, u, v, w, x, y, z = other
        return tuple.__new__(Counts, (a + s, b + t, c + u, d + v, e + w, f + x, g + y, h + z))

    @property
    def vpip(self) -> float | None:
        return self.vpips / self.vpip_chances if self.vpip_chances else None

    @property
    def pfr(self) -> float | None:
        return self.pfrs / self.pfr_chances if self.pfr_chances else None

    @property
    def af(self) -> float | None:
        return self.raises / self.calls if self.calls else None

    @property
    def style(self) -> str | None:
        return style(self.vpip, self.af if self.raises else 0.0)

    def tendencies(self) -> tuple[float, float, float, float]:
        """VPIP, PFR, `af` and the share of bets folded to, each shrunk toward an ordinary player's."""
        share = _shrunk(self.raises, self.raises + self.calls, _PRIOR_RAISE_SHARE)
        return (
            _shrunk(self.vpips, self.vpip_chances, _PRIOR_VPIP),
            _shrunk(self.pfrs, self.pfr_chances, _PRIOR_PFR),
            share / (1 - share),
            _shrunk(self.folds, self.bets_faced, _PRIOR_FOLD),
        )


STRANGER = Counts()


# While a hand is counted, a seat's counts are the digits of one integer, which is far quicker than a list.
_BITS = 16
_VPIP_CHANCE, _VPIP, _PFR_CHANCE, _PFR, _RAISE, _CALL, _BET_FACED, _FOLD = (
    1 << _BITS * at for at in range(8)
)
_RAISED_PREFLOP = _VPIP_CHANCE | _VPIP | _PFR_CHANCE | _PFR


@lru_cache(maxsize=4096)
def _unpacked(digits: int) -> Counts:
    return Counts._make([digits >> _BITS * at & (1 << _BITS) - 1 for at in range(8)])


def count_actions(seats: int, actions: Sequence[Action], could_raise: Sequence[bool]) -> list[Counts]:
    """Each seat's counts for one hand. Posts and straddles are not voluntary; nor is an inferred action."""
    rows = [0] * seats
    bet_round = 0
    for (round, seat, kind, _, inferred), raise_open in zip(actions, could_raise, strict=True):
        raised = kind == "raise" or kind == "bet"
        faced = bet_round == round
        if raised:
            bet_round = round
        if inferred:
            continue
        row = rows[seat]
        if raised:
            row += _RAISE
        elif kind == "call":
            row += _CALL
        if round:
            if faced:
                row += _BET_FACED + _FOLD if kind == "fold" else _BET_FACED
        elif raised:
            row |= _RAISED_PREFLOP
        else:
            row |= _VPIP_CHANCE | _PFR_CHANCE if raise_open else _VPIP_CHANCE
            if kind == "call":
                row |= _VPIP
        rows[seat] = row
    return list(map(_unpacked, rows))
