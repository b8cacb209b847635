"""Ellefsen's three phases: the made hand, rollouts and hand strength, and a model of each opponent."""

from dataclasses import dataclass
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np

from ...engine import Setup, View
from ...engine.cards import HOLDING_CARDS, HOLDING_CLASS, HOLDING_INDEX, RANKS
from ...engine.kinds import KINDS, kind_of
from ...engine.strength.evaluator import BEST_RANK, board_ranks, category
from ...engine.strength.hand_strength import HS
from ...engine.strength.preflop import preflop_column
from ...schema import Action, Hand
from ...schema.hand import ROUNDS
from .formula import Choices, Formula, Holdings, Values, ladder, pick, strength
from .learner import LearningBot
from .settings import check
from .spots import played, raises_in_round, shown

_SIZE = 0.75
_HIGH, _LOW = (HOLDING_CARDS // 4).T
_POWER = np.array([0, *map(category, range(1, BEST_RANK + 1))])
_PAIR, _TWO_PAIR, _FULL_HOUSE = 1, 2, 6


class Power(Formula):
    """Ellefsen, phase I: plays its made hand and nothing else."""

    def choices(self, view: View, holdings: Holdings) -> Choices:
        raises = raises_in_round(view)
        if view.round == 0:
            paired, high = pick(_HIGH == _LOW, holdings), pick(_HIGH, holdings) >= RANKS.index("T")
            return ladder(view, view.raise_pot(_SIZE), paired * (raises < 2), paired + high > 0)
        power = _POWER[board_ranks(view.board)[holdings]]
        return ladder(
            view, view.raise_pot(_SIZE), power >= min(_TWO_PAIR + raises, _FULL_HOUSE), power >= _PAIR
        )


@cache
def _rollouts(players: int) -> np.ndarray:
    return np.array(preflop_column(f"players_{players}"))[HOLDING_CLASS]


def rated(view: View, holdings: Holdings) -> Values:
    """Rollout equity before the flop, and after it hand strength to the power of the opponents."""
    if view.round == 0:
        return pick(_rollouts(view.opponents + 1), holdings)
    return strength(view.board, HS, holdings) ** view.opponents


class Rollout(Formula):
    """Ellefsen, phase II: preflop rollouts, then hand strength to the power of the opponents."""

    def choices(self, view: View, holdings: Holdings) -> Choices:
        return ladder(view, view.raise_pot(_SIZE), *self._verdict(view, holdings))

    def _verdict(self, view: View, holdings: Holdings) -> tuple[Values, Values]:
        """Which holdings raise, and which call. Each raise in the round asks for a better hand."""
        rating, raises, fair = rated(view, holdings), raises_in_round(view), 1 / (view.opponents + 1)
        if view.round == 0:
            decay, calls = 0.88, rating >= min(view.pot_odds, fair) * 1.15 ** min(raises, 3)
        else:
            decay, calls = 0.6, rating ** (1 + raises) >= view.pot_odds
        return rating >= 1 - (1 - fair) * decay ** (1 + raises), calls


class Context(NamedTuple):
    """A kind of decision, and what was done in it."""

    round: int
    many_players: bool
    many_raises: bool
    odds: int
    """Pot odds in tenths: up to 0.1, 0.2, 0.3, and above."""
    kind: int

    @classmethod
    def of(cls, view: View, action: Action) -> "Context":
        odds = min(max(ceil(10 * view.pot_odds - 1e-9), 1), 4) - 1
        return cls(view.round, view.opponents > 1, raises_in_round(view) > 1, odds, kind_of(action))

    def __str__(self) -> str:
        players, raises = "3+" if self.many_players else "2", "2+" if self.many_raises else "0-1"
        odds = ("0-0.1", "0.1-0.2", "0.2-0.3", "0.3+")[self.odds]
        return f"{ROUNDS[self.round]:8} {players:8} {raises:7} {odds:9} {KINDS[self.kind]:7}"


@dataclass(kw_only=True, eq=False)
class Modeller(LearningBot, Rollout):
    """Learns the mean strength that each opponent shows down after each action in each context."""

    min_shows: int = 3
    """How often a context must have been seen before it is believed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check(self, 1, 10**6, "min_shows")
        self._seen: dict[str, dict[Context, tuple[float, int]]] = {}
        """The sum of the strengths shown, and their number."""

    def learn_from(self, setup: Setup, hand: Hand, own_seat: int) -> None:
        holdings = shown(hand)
        holdings.pop(own_seat, None)
        for view, action in played(setup, hand.actions, hand.board) if holdings else ():
            if view.seat in holdings:
                table = self._seen.setdefault(setup.names[view.seat], {})
                context = Context.of(view, action)
                total, count = table.get(context, (0.0, 0))
                table[context] = total + rated(view, HOLDING_INDEX[holdings[view.seat]]), count + 1

    def _ahead_of(self, view: View, holdings: Holdings) -> list[Values]:
        """For each opponent whose last action in this round has a model: which holdings beat its mean."""
        last = {
            action.seat: (spot, action)
            for spot, action in played(view.setup, view.actions, view.board)
            if action.round == view.round and action.seat != view.seat and not view.folded[action.seat]
        }
        verdicts = []
        for seat, (spot, action) in last.items():
            total, count = self._seen.get(view.setup.names[seat], {}).get(Context.of(spot, action), (0.0, 0))
            if count >= self.min_shows:
                # Rated in their spot, so that both strengths are against as many opponents.
                verdicts.append(rated(spot, holdings) > total / count)
        return verdicts

    def describe(self) -> str:
        """The learned tables, as text."""
        lines = []
        for name, table in sorted(self._seen.items()):
            lines += [
                f"{name}: strength shown down",
                "  round    players  raises  pot odds  action  mean   seen",
            ]
            lines += [
                f"  {key} {total / count:.3f} {count:5}" for key, (total, count) in sorted(table.items())
            ]
        return "\n".join(lines) or "No showdown has been learned from."


class Conservative(Modeller):
    """Ellefsen, phase III: raises when it is stronger than the best opponent seems to be."""

    def _verdict(self, view: View, holdings: Holdings) -> tuple[Values, Values]:
        raises, calls = super()._verdict(view, holdings)
        ahead = self._ahead_of(view, holdings)
        if len(ahead) < view.opponents:
            ahead.append(raises)  # phase II speaks for those of whom nothing is known
        return np.all(ahead, axis=0), calls


class Liberal(Modeller):
    """Ellefsen, phase III: raises when it is stronger than any one opponent seems to be."""

    def _verdict(self, view: View, holdings: Holdings) -> tuple[Values, Values]:
        raises, calls = super()._verdict(view, holdings)
        return np.any(self._ahead_of(view, holdings) or [raises], axis=0), calls


BOTS = {
    "power": Power,
    "rollout": Rollout,
    "modeller-conservative": Conservative,
    "modeller-liberal": Liberal,
}
