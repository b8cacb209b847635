"""The `field` method's model: networks learned from everyone, and forests that fit them to one person."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from weakref import WeakValueDictionary

import numpy as np

from ...engine import View
from ...engine.compiled import compiled
from ...engine.kinds import FOLDS, KINDS, RAISES
from ..features import COLUMN, HOLDING_START
from ..forest import Floats, Forest, add_forest, join
from ..model import Model
from ..sizes import CLASSES, spot_of, yardstick
from .network import Network, logits

SIZES_START = len(KINDS)
OUTPUTS = SIZES_START + CLASSES
TO_CALL, CAN_RAISE, STREET = COLUMN["to_call_bb"], COLUMN["can_raise"], COLUMN["street"]
_UNBEATABLE = COLUMN["unbeatable"] - HOLDING_START
_in_use: WeakValueDictionary[tuple, np.ndarray] = WeakValueDictionary()


def _one_copy(array: np.ndarray) -> np.ndarray:
    """Clones trained together have the same weights, and one copy of them stays in the processor's cache."""
    key = array.shape, array.dtype, array.flags.writeable, blake2b(array.tobytes()).digest()
    return _in_use.setdefault(key, array)


@dataclass(frozen=True, eq=False)
class FieldModel(Model):
    method = "field"

    networks: tuple[Network, ...]
    """For before the flop and for after it. They give the logits of the actions, then of the sizes."""
    forests: tuple[Forest, ...]
    """For each round, a shift of the actions' logits."""
    size_shifts: Floats
    """(spots, classes): a shift of the sizes' logits."""
    sizes: Floats
    """(spots, classes but all-in): the size that the player uses within each class."""

    def for_cards(self, row: Floats, cards: Floats) -> Floats:
        return _decide(*self._rounds[int(row.item(STREET))], row, cards)  # pyright: ignore[reportCallIssue]

    def sizing(self, view: View, row: Floats) -> tuple[int, int, Sequence[float]]:
        spot = spot_of(row)
        return *yardstick(view, spot), self._sizes[spot]

    def as_field(self, biases: Sequence[Floats]) -> "FieldModel":
        """This model without the person, given the field's `first_bias` for each network."""
        networks = [one._replace(first_bias=bias) for one, bias in zip(self.networks, biases, strict=True)]
        forests = (join([], SIZES_START),) * len(self.forests)
        return FieldModel(tuple(networks), forests, np.zeros_like(self.size_shifts), self.sizes)

    @functools.cached_property
    def _rounds(self) -> list[tuple]:
        # numba takes plain tuples much faster than named ones.
        return [
            (tuple(map(_one_copy, self.networks[round > 0])), tuple(forest), self.size_shifts)
            for round, forest in enumerate(self.forests)
        ]

    @functools.cached_property
    def _sizes(self) -> list[list[float]]:
        return [[*sizes, math.inf] for sizes in self.sizes.tolist()]


@compiled
def softmax(scores: Floats, at: int, start: int, stop: int) -> None:
    """Turn part of a row of logits into probabilities, in place."""
    top, total = scores[at, start], np.float32(0)
    for column in range(start, stop):
        top = max(top, scores[at, column])
    for column in range(start, stop):
        scores[at, column] = np.exp(scores[at, column] - top)
        total += scores[at, column]
    for column in range(start, stop):
        scores[at, column] /= total


@compiled
def _decide(network: Network, forest: Forest, size_shifts: Floats, row: Floats, cards: Floats) -> Floats:
    scores = logits(network, row, cards)
    add_forest(forest, row, cards, scores)
    spot = spot_of(row)
    for at in range(len(cards)):
        if row[TO_CALL] == 0 or cards[at, _UNBEATABLE]:
            scores[at, FOLDS] = -np.inf
        if not row[CAN_RAISE]:
            scores[at, RAISES] = -np.inf
        for size in range(CLASSES):
            scores[at, SIZES_START + size] += size_shifts[spot, size]
        softmax(scores, at, 0, SIZES_START)
        softmax(scores, at, SIZES_START, OUTPUTS)
    return scores
