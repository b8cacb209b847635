"""A quick bot that plays like a person, in a style set by a few numbers."""

from dataclasses import dataclass

import numpy as np

from ...engine import View
from ...engine.ranges import starting_order
from ...engine.strength.hand_strength import EHS, HS, PPOT
from .formula import Choices, Formula, Holdings, Values, ladder, pick, strength
from .settings import check
from .spots import opponents_of, raises_in_round

# How much wider than its usual share of hands it opens, by the players still to act.
_OPENING = (0.9, 1.7, 1.7, 1.15, 0.9, 0.75, 0.65, 0.58, 0.52, 0.48)


def _above(values: Values, line: float, ramp: float) -> Values:
    """A soft threshold: 0 below `line - ramp`, rising linearly to 1 at `line + ramp`."""
    share = 0.5 + (values - line) / (2 * ramp)
    return min(max(share, 0.0), 1.0) if isinstance(share, float) else np.minimum(np.maximum(share, 0.0), 1.0)


def _top(place: Values, share: float) -> Values:
    return _above(-place, -share, 0.25 * share)


@dataclass(kw_only=True, eq=False)
class Regular(Formula):
    """Plays like a person: opens by position, re-raises, continuation-bets and bluffs, in a style you set."""

    looseness: float = 0.23
    """About the share of hands that it plays at a table of six."""
    aggression: float = 0.7
    """From 0, which limps and calls, to 1, which raises nearly all that it plays."""
    bluff: float = 0.25
    size: float = 0.6
    """Its usual bet after the flop, as a share of the pot."""

    def __post_init__(self) -> None:
        check(self, 0.01, 1.0, "looseness")
        check(self, 0.0, 1.0, "aggression", "bluff")
        check(self, 0.1, 3.0, "size")

    def choices(self, view: View, holdings: Holdings) -> Choices:
        if view.round == 0:
            return self._preflop(view, pick(starting_order(), holdings))
        ahead, equity, draw = (strength(view.board, column, holdings) for column in (HS, EHS, PPOT))
        made = ((ahead + equity) / 2) ** (1 + 0.6 * (view.opponents - 1))
        drawing = _above(draw, 0.3, 0.08) * (1 - _above(ahead, 0.7, 0.1))
        if view.to_call:
            return self._facing_bet(view, made, drawing)
        return self._checked_to(view, made, drawing)

    def _preflop(self, view: View, place: Values) -> Choices:
        raises, high = raises_in_round(view), max(view.big_blind, *view.bets)
        callers = sum([action.kind == "call" for action in view.actions])
        loose, bold = self.looseness, self.aggression
        behind = len(set(opponents_of(view)) - {action.seat for action in view.actions})
        if not raises:
            width = loose * (3.2 if len(view.stacks) == 2 and behind else _OPENING[behind])
            raising = width * min(0.15 + 1.2 * bold, 1.0) * (0.7 if callers else 1.0)
            playing = width * (1.5 if 2 * view.to_call <= high and callers else 1.0)
            opening = view.raise_to(high * (1.5 + round(3.5 * self.size) / 2 + callers))
            return ladder(view, opening, _top(place, raising), _top(place, playing))
        # Each raise, and each doubling of the price, narrows the hands that go on.
        price = max(view.to_call / (2.5 * view.big_blind), 0.6)
        discount = 1.0 + 0.8 * (view.bets[view.seat] >= view.big_blind) + 0.8 * (len(view.stacks) == 2)
        playing = max(0.8 * loose * discount * 0.7 ** (raises - 1) / price**0.6, 0.02)
        raising = max((0.02 + 0.22 * loose * bold) * 0.4 ** (raises - 1), 0.012)
        value = _top(place, raising)
        light = 0.4 * self.bluff * (raises == 1) * _top(place, 1.2 * playing)
        again = view.raise_to(high * (3.2 + callers if raises == 1 else 2.3))
        return ladder(
            view, view.all_in() if raises > 2 else again, value + (1 - value) * light, _top(place, playing)
        )

    def _checked_to(self, view: View, made: Values, drawing: Values) -> Choices:
        bettors = [action.seat for action in view.actions if action.kind in ("bet", "raise")]
        leading = bool(bettors) and bettors[-1] == view.seat
        waiting = bool(bettors) and bettors[-1] > view.seat and not view.folded[bettors[-1]]
        value = _above(made, 0.8 - 0.12 * self.aggression + 0.03 * view.round, 0.08) * (
            0.6 + 0.35 * self.aggression
        )
        air = self.bluff * (1.8 if leading and view.round == 1 else 0.8) / view.opponents
        bluffs = (1 - _above(made, 0.5, 0.15)) * min(air, 0.9)
        bets = 1 - (1 - value) * (1 - bluffs) * (1 - 0.7 * self.aggression * drawing)
        bets = bets * (0.3 if waiting else 1.0)  # it mostly checks to the raiser
        large = 0.15 + 0.3 * _above(made, 0.9, 0.05)
        return (
            (view.raise_pot(0.55 * self.size), bets * (0.55 - large)),
            (view.raise_pot(self.size), bets * 0.45),
            (view.raise_pot(1.4 * self.size), bets * large),
            (view.call(), 1 - bets),
        )

    def _facing_bet(self, view: View, made: Values, drawing: Values) -> Choices:
        raises, odds = raises_in_round(view), view.pot_odds
        continuing = (
            (0.8 - 1.3 * odds + 0.4 * (self.looseness - 0.23))
            * 0.5 ** (raises - 1)
            * 0.85 ** (view.round - 1)
        )
        continuing = max(continuing, 0.04)
        calls = 1 - (1 - _above(made, 1 - continuing, 0.25 * continuing)) * (
            1 - drawing * _above(-odds, -0.33, 0.06)
        )
        value = _above(made, 1 - 0.25 * continuing, 0.1 * continuing) * (0.3 + 0.6 * self.aggression)
        bluffs = self.bluff * (0.08 + 0.6 * drawing) * (raises == 1)
        return ladder(view, view.raise_pot(1.2 * self.size), value + (1 - value) * bluffs, calls)


BOTS = {"regular": Regular}
