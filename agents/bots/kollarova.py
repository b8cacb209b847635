"""Kollárová's RoboPoker bots, which answer with a probability triple: fold, call, raise."""

from dataclasses import dataclass

from ...engine import Move, View
from ...engine.strength.hand_strength import HS
from .baseline import Call
from .formula import Choices, Formula, Holdings, ladder, strength
from .settings import check


class Simple(Call):
    """Kollárová: always calls, never raises."""


@dataclass(kw_only=True, eq=False)
class Threshold(Formula):
    """Kollárová: raises above one hand strength and calls above another."""

    raise_at: float = 0.7
    call_at: float = 0.4
    size: float = 0.75
    """A raise, as a share of the pot."""

    def __post_init__(self) -> None:
        check(self, 0.0, 1.0, "raise_at", "call_at")
        check(self, 0.0, 100.0, "size")

    def choices(self, view: View, holdings: Holdings) -> Choices:
        ahead = strength(view.board, HS, holdings)
        return ladder(view, view.raise_pot(self.size), ahead >= self.raise_at, ahead >= self.call_at)


@dataclass(kw_only=True, eq=False)
class Smart(Threshold):
    """Kollárová: weighs hand strength, to the power of the opponents, against the pot odds."""

    raise_at: float = 0.6

    def choices(self, view: View, holdings: Holdings) -> Choices:
        ahead = strength(view.board, HS, holdings) ** view.opponents
        bet = view.raise_pot(self.size)
        mine, need, cost = view.paid[view.seat], view.to_call, _cost(view, bet)
        pot = sum(
            [
                min(paid, mine + view.stack)
                for paid, out in zip(view.paid, view.folded, strict=True)
                if not out
            ]
        )
        raises = ahead >= max(self.raise_at, cost / (pot + cost))
        calls = ahead * (pot + need) >= need
        if view.round == 0 and mine:
            calls = calls | (ahead >= self.call_at)
        return ladder(view, bet, raises, calls)


def _cost(view: View, bet: Move) -> int:
    """What the rule takes a raise to cost. At fixed limit that is one big blind more, in every round."""
    if view.setup.rules.limit == "fixed" or bet.kind != "raise":
        return view.to_call + view.big_blind
    return bet.to - view.bets[view.seat]


@dataclass(kw_only=True, eq=False)
class AggressiveLoose(Smart):
    """Kollárová: `smart`, raising more and defending its blinds more."""

    raise_at: float = 0.5
    call_at: float = 0.2


@dataclass(kw_only=True, eq=False)
class AggressiveTight(Smart):
    """Kollárová: `smart`, raising more and defending its blinds less."""

    raise_at: float = 0.5
    call_at: float = 0.6


@dataclass(kw_only=True, eq=False)
class PassiveLoose(Smart):
    """Kollárová: `smart`, raising less and defending its blinds more."""

    raise_at: float = 0.7
    call_at: float = 0.2


@dataclass(kw_only=True, eq=False)
class PassiveTight(Smart):
    """Kollárová: `smart`, raising less and defending its blinds less."""

    raise_at: float = 0.7
    call_at: float = 0.6


class RandomizedSmart(Smart):
    """Kollárová: makes the move of `smart` 70% of the time, and another otherwise."""

    def choices(self, view: View, holdings: Holdings) -> Choices:
        (bet, raises), (call, calls), (fold, folds) = super().choices(view, holdings)
        return (
            (bet, 0.7 * raises + 0.2 * calls + 0.1 * folds),
            (call, 0.2 * raises + 0.7 * calls + 0.2 * folds),
            (fold, 0.1 * raises + 0.1 * calls + 0.7 * folds),
        )


BOTS = {
    "simple": Simple,
    "threshold": Threshold,
    "smart": Smart,
    "aggressive-loose": AggressiveLoose,
    "aggressive-tight": AggressiveTight,
    "passive-loose": PassiveLoose,
    "passive-tight": PassiveTight,
    "randomized-smart": RandomizedSmart,
}
