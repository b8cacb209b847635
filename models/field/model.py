"""The `field` method's model: networks learned from everyone, and forests that fit them to one person."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled, inlined
from ...engine.kinds import FOLDS, KINDS, RAISES
from ..features import COLUMN, HOLDING_START
from ..forest import Floats, Forest, add_forest, join
from ..model import Model
from ..size_habits import habit_totals
from ..sizes import CLASSES, IN_BLINDS, Stakes, legal_totals, spot_of
from .fold_penalty import fold_penalty
from .network import Network, batch_logits, logits, range_logits, running_weights

SIZES_START = len(KINDS)
OUTPUTS = SIZES_START + CLASSES
TO_CALL, CAN_RAISE, STREET = COLUMN["to_call_bb"], COLUMN["can_raise"], COLUMN["street"]
_UNBEATABLE = COLUMN["unbeatable"] - HOLDING_START
_MANY = 6
"""From so many holdings on, matrix products are quicker than skipping the zeros."""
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
    habits: Floats | None = None
    """From `fit_habits`: how the player arrives at an amount, in place of `sizes`."""
    penalised: bool = False
    """Whether folds pay the `fold_penalty`. If not, as in format 1, an `unbeatable` hand is never folded."""

    def for_cards(self, row: Floats, cards: Floats) -> Floats:
        round = int(row.item(STREET))
        network, *rest = self._rounds[round]
        if len(cards) < _MANY:
            scores = logits(network, row, cards)
        else:
            scores = range_logits(Network(*network), row, cards)
        _decide(*rest, row, cards, scores)  # pyright: ignore[reportCallIssue]
        return scores

    def predict_rows(self, rows: Floats) -> Floats:
        scores, after = np.empty((len(rows), OUTPUTS), np.float32), rows[:, STREET] > 0
        for network, running, inside in zip(self.networks, self._running, (~after, after), strict=True):
            scores[inside] = batch_logits(network, rows[inside], running)
        for round, (_, *rest) in enumerate(self._rounds):
            if len(inside := np.flatnonzero(rows[:, STREET] == round)):
                own, found = rows[inside], scores[inside]
                _decide(*rest, own[0], own, found)  # pyright: ignore[reportCallIssue]
                scores[inside] = found
        return scores

    def raise_totals(self, rows: Floats, stakes: NDArray[np.int64]) -> NDArray[np.int64]:
        if self.habits is not None:
            return habit_totals(self.habits, rows, np.ascontiguousarray(stakes))
        spots, chips = np.array(list(map(spot_of, rows)), np.intp), Stakes(*stakes.T[:, :, None])
        sizes = np.pad(self.sizes[spots].astype(float), ((0, 0), (0, 1)), constant_values=np.inf)
        in_blinds = spots[:, None] < IN_BLINDS
        return legal_totals(np.where(in_blinds, sizes * chips.high, chips.called + sizes * chips.pot), chips)

    def as_field(self, biases: Sequence[Floats]) -> "FieldModel":
        """This model without the person, given the field's `first_bias` for each network."""
        networks = [one._replace(first_bias=bias) for one, bias in zip(self.networks, biases, strict=True)]
        forests = (join([], SIZES_START),) * len(self.forests)
        return replace(self, networks=tuple(networks), forests=forests, size_shifts=0 * self.size_shifts)

    @functools.cached_property
    def _running(self) -> list[Floats]:
        return [_one_copy(running_weights(network)) for network in self.networks]

    @functools.cached_property
    def _rounds(self) -> list[tuple]:
        # numba takes plain tuples much faster than named ones.
        return [
            (tuple(map(_one_copy, self.networks[round > 0])), tuple(forest), self.size_shifts, self.penalised)
            for round, forest in enumerate(self.forests)
        ]


@inlined
def _softmax(scores: Floats, at: int, start: int, stop: int) -> None:
    """Turn part of a row of logits into probabilities, in place."""
    top, total = scores[at, start], np.float32(0)
    for column in range(start, stop):
        top = max(top, scores[at, column])
    for column in range(start, stop):
        scores[at, column] = np.exp(scores[at, column] - top)
        total += scores[at, column]
    for column in range(start, stop):
        scores[at, column] /= total


@inlined
def to_probabilities(scores: Floats, at: int, row: Floats, cards: Floats, penalised: bool) -> None:
    """Turn a row of logits into the probabilities of the legal actions and of the sizes, in place."""
    if row[TO_CALL] == 0 or (not penalised and cards[_UNBEATABLE]):
        scores[at, FOLDS] = -np.inf
    elif penalised:
        scores[at, FOLDS] -= fold_penalty(row, cards)
    if not row[CAN_RAISE]:
        scores[at, RAISES] = -np.inf
    _softmax(scores, at, 0, SIZES_START)
    _softmax(scores, at, SIZES_START, OUTPUTS)


@compiled
def rows_to_probabilities(scores: Floats, rows: Floats, penalised: bool) -> None:
    for at in range(len(rows)):
        to_probabilities(scores, at, rows[at], rows[at, HOLDING_START:], penalised)


@compiled
def _decide(
    forest: Forest, size_shifts: Floats, penalised: bool, row: Floats, cards: Floats, scores: Floats
) -> None:
    """Turn the network's logits into the person's probabilities, in place, for the rows of `add_forest`."""
    add_forest(forest, row, cards, scores)
    for at in range(len(cards)):
        own = cards[at] if cards.shape[1] == len(row) else row
        spot = spot_of(own)
        for size in range(CLASSES):
            scores[at, SIZES_START + size] += size_shifts[spot, size]
        to_probabilities(scores, at, own, cards[at, HOLDING_START - len(row) :], penalised)
