"""The `paper` method's model: HoldemML as published, a forest for each round and two rules that add folds."""

import functools
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...engine import View
from ...engine.compiled import compiled
from ...engine.kinds import CALLS, FOLDS, KINDS, RAISES, kind_of
from ...schema import Action
from ..features import COLUMN, HOLDING_START
from ..features.situation import stack_behind
from ..forest import Floats, Forest, add_forest
from ..model import Model
from ..sizes import Stakes, legal_totals

STEPS = 20
PAPER_CLASSES = ("call", *[f"raise{5 * step}" for step in range(1, STEPS + 1)])
WEAK = 0.5
"""The hand strength under which the first rule folds."""

_SIZES = np.arange(1, STEPS + 1) / STEPS
_SIZES_START = len(KINDS)
_TO_CALL, _CAN_RAISE, _STREET = COLUMN["to_call_bb"], COLUMN["can_raise"], COLUMN["street"]
_HS = COLUMN["hs"] - HOLDING_START


def paper_class(view: View, action: Action) -> str:
    """One of `PAPER_CLASSES`, or "fold". A raise is the chips added over the stack behind, to the next 5%."""
    kind = kind_of(action)
    if kind != RAISES:
        return KINDS[kind]
    return raise_class(action.amount - view.bets[view.seat], stack_behind(view, view.stack))


def raise_class(added: int, stack: int) -> str:
    return PAPER_CLASSES[min(-(-added * STEPS // stack), STEPS)]


@dataclass(frozen=True, eq=False)
class PaperModel(Model):
    method = "paper"

    forests: tuple[Forest, ...]
    """For each round, the probabilities of `PAPER_CLASSES`."""
    weak_fold: float
    """How often a hand weaker than `WEAK` folds: 1 less the player's VPIP."""
    thresholds: Floats
    """For each round: the hand folds when no class is at least this probable."""

    def for_cards(self, row: Floats, cards: Floats) -> Floats:
        round = int(row.item(_STREET))
        return _decide(tuple(self.forests[round]), self.weak_fold, self.thresholds.item(round), row, cards)  # pyright: ignore[reportArgumentType]

    @functools.cached_property
    def without_thresholds(self) -> "PaperModel":
        """For a game unlike those learned, where the forests are always unsure and would fold every hand."""
        return replace(self, thresholds=np.zeros_like(self.thresholds))

    def raise_totals(self, rows: Floats, stakes: NDArray[np.int64]) -> NDArray[np.int64]:
        chips = Stakes(*stakes.T[:, :, None])
        return legal_totals(chips.bet + _SIZES * chips.stack, chips)


@compiled
def class_probabilities(forest: Forest, row: Floats, cards: Floats) -> Floats:
    """(holdings, classes): what the forest alone says."""
    probabilities = np.zeros((len(cards), STEPS + 1), dtype=np.float32)
    add_forest(forest, row, cards, probabilities)
    return probabilities


@compiled
def _decide(forest: Forest, weak_fold: float, threshold: float, row: Floats, cards: Floats) -> Floats:
    probabilities = class_probabilities(forest, row, cards)
    result = np.zeros((len(cards), _SIZES_START + STEPS), dtype=np.float32)
    for at in range(len(cards)):
        fold = 1.0 if probabilities[at].max() < threshold else weak_fold if cards[at, _HS] < WEAK else 0.0
        raises = probabilities[at, 1:].sum()
        result[at, FOLDS] = fold if row[_TO_CALL] else 0.0
        result[at, RAISES] = (1 - fold) * min(raises, 1.0) * row[_CAN_RAISE]
        result[at, CALLS] = max(1 - result[at, FOLDS] - result[at, RAISES], 0.0)
        for size in range(STEPS):
            result[at, _SIZES_START + size] = (
                probabilities[at, 1 + size] / raises if raises > 0 else size == 0
            )
    return result
