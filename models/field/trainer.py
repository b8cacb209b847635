"""Fitting a `Network`.

This is written out, rather than left to scikit-learn, for what its networks lack: illegal actions masked,
a second output that only raises teach, a learned embedding for each player, and examples that keep changing.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled
from ...engine.kinds import FOLDS, RAISES
from ..examples import CV_FOLDS, NO_SIZE, Examples
from ..features import FEATURES, HOLDING_START
from ..forest import Floats
from .model import CAN_RAISE, OUTPUTS, SIZES_START, TO_CALL, softmax
from .network import Network, ramp

Indices = NDArray[np.int64]
ENSEMBLE = CV_FOLDS
"""Each member leaves out one cv_fold of the logs, and so can be tested on it."""
POOL = 0
"""The player whose embedding is zero. Any line of the pool is sometimes shown as theirs."""


_WIDTH, _NARROW = 64, 32
_EMBEDDING = 16
"""The length of a player's embedding."""
_EMBEDDING_GAIN = 5
"""How much more a dimension weighs at first than another input, so that the embeddings are learned early."""
_EMBEDDING_PRECISION = 3.0
"""Of the prior that keeps a seldom seen player's embedding near zero."""
_BATCH, _RATE, _DROPOUT = 128, 0.004, 0.1
_AS_POOL = 0.15
_SIZE_WEIGHT = 0.3
_LEAST_STEPS, _MOST_STEPS = 120, 8000
_SHORTEST_PASS = 3
"""In steps. Weights decay by the pass, so the fewer the examples, the simpler the network stays."""
_UNUSED = ("last_aggressive", "last_tight", "rival_vpip", "rival_pfr", "rival_af", "rival_folds")
"""The opponents' counts tell a network which table it is at, and so who is acting. Among other opponents,
a clone that had leant on them would drift toward someone else's play."""


class Settings(NamedTuple):
    passes: int
    """Through the examples, where that takes a number of steps within bounds."""
    first_decay: float
    """How much of its size a weight of the first layer loses in one pass at the full rate."""
    later_decay: float
    input_dropout: float
    """The share of the ramps that each step leaves out."""
    card_ramps: int
    other_ramps: int


SETTINGS = (Settings(30, 0.12, 0.04, 0.0, 12, 4), Settings(35, 0.48, 0.12, 0.2, 5, 3))
"""For before the flop, where play is nearly fixed by the cards, and for after it, where it is noisy."""
USED = [column for column, name in enumerate(FEATURES) if name not in _UNUSED]
"""The columns that the `field` method learns from."""


def _knots(column: int, values: Floats, settings: Settings) -> Floats:
    distinct = np.unique(values)
    if len(distinct) <= 13:
        return distinct
    if column >= HOLDING_START:
        shares = np.linspace(0, 1, settings.card_ramps + 1)
    else:
        shares = np.linspace(0.002, 0.998, settings.other_ramps + 1)
    # A feature is often at its least (no bet, no draw), which would otherwise take most of the knots.
    above = values[values > distinct[0]]
    knots = np.quantile(above, shares, method="nearest")
    knots[0] = distinct[0] if len(above) < 0.95 * len(values) else knots[0]
    return np.unique(knots)


def _ramps(rows: Floats, settings: Settings) -> tuple[NDArray[np.int32], Floats, Floats]:
    ramps = [
        (column, low, 1 / max(high - low, 1e-6))
        for column in USED
        for knots in [_knots(column, rows[:, column], settings).tolist()]
        for low, high in pairwise(knots)
    ]
    columns, lows, slopes = np.array(ramps).reshape(-1, 3).T
    return columns.astype(np.int32), lows.astype(np.float32), slopes.astype(np.float32)


@compiled
def _encode(
    rows: Floats,
    chosen: Indices,
    ramps: tuple[NDArray[np.int32], Floats, Floats],
    means: Floats,
    inputs: Floats,
) -> None:
    columns, lows, slopes = ramps
    values = np.empty(len(columns), dtype=np.float32)
    for at in range(len(chosen)):
        for unit in range(len(columns)):
            values[unit] = rows[np.uint64(chosen[at]), np.uint64(columns[unit])]
        for unit in range(len(columns)):
            inputs[at, unit] = ramp(values[unit], lows[unit], slopes[unit]) - means[unit]


@compiled
def to_probabilities(scores: Floats, at: int, row: Floats, sized: bool) -> None:
    """Turn a row of logits into the probabilities of the legal actions, and if `sized`, of the sizes."""
    if row[TO_CALL] == 0:
        scores[at, FOLDS] = -np.inf
    if not row[CAN_RAISE]:
        scores[at, RAISES] = -np.inf
    softmax(scores, at, 0, SIZES_START)
    if sized:
        softmax(scores, at, SIZES_START, OUTPUTS)


@compiled
def _to_errors(
    scores: Floats, rows: Floats, decisions: np.ndarray, chosen: Indices, size_weight: float
) -> None:
    """Turn logits into the gradient of the log loss, in place."""
    for at, index in enumerate(chosen):
        size = decisions[index]["size_class"]
        to_probabilities(scores, at, rows[index], size != NO_SIZE)
        scores[at, decisions[index]["action"]] -= 1
        for column in range(SIZES_START, OUTPUTS):
            error = scores[at, column] - (column - SIZES_START == size)
            scores[at, column] = 0 if size == NO_SIZE else size_weight * error
        for column in range(OUTPUTS):
            if abs(scores[at, column]) < 1e-7:  # denormal numbers would slow every later step
                scores[at, column] = 0


@compiled
def _add_by_player(by_example: Floats, who: Indices, gradients: Floats) -> None:
    gradients[:] = 0
    for member in range(len(who)):
        for at in range(who.shape[1]):
            for dimension in range(_EMBEDDING if who[member, at] != POOL else 0):
                gradients[member, who[member, at], dimension] += by_example[member, at, dimension]


@compiled
def _adam(state: Floats, rate: np.float32, decay: np.float32) -> None:
    weights, gradients, mean, square, decays = state[0], state[1], state[2], state[3], state[4]
    tiny = np.float32(1e-12)
    for at in range(len(weights)):
        gradient = gradients[at] + tiny
        mean[at] += np.float32(0.1) * (gradient - mean[at])
        square[at] += np.float32(0.01) * (gradient * gradient - square[at])
        step = rate * mean[at] / (np.sqrt(square[at]) + np.float32(1e-4)) + decay * decays[at] * weights[at]
        weights[at] = weights[at] - step if abs(weights[at] - step) > tiny else 0


class Trainer:
    """The members of one network, trained side by side on some of the examples' decisions."""

    def __init__(
        self, examples: Examples, chosen: Indices, who: Indices, rng: np.random.Generator, settings: Settings
    ) -> None:
        """`who` has, for each of the examples' decisions, the number of its player's embedding."""
        self.examples, self.who, self.rng, self.settings = examples, who, rng, settings
        self.chosen, cv_folds = chosen, examples.of_lines("cv_fold")[chosen]
        own = [chosen[cv_folds != member] for member in range(ENSEMBLE)]
        self._own = [indices if len(indices) else chosen for indices in own]
        self._in_pool = examples.of_lines("in_pool")
        self._prior = (
            _EMBEDDING_PRECISION / np.maximum(np.bincount(who[chosen], minlength=who.max() + 1), 1)
        ).astype(np.float32)
        self._steps = 0

        sample = rng.permutation(chosen)[:20_000]
        self.ramps = _ramps(examples.rows[sample], settings)
        count = len(self.ramps[0])
        inputs = np.empty((len(sample), count), dtype=np.float32)
        _encode(examples.rows, sample, self.ramps, np.zeros(count, np.float32), inputs)
        self._means = inputs.sum(axis=0) / np.float32(max(len(sample), 1))

        shapes = {
            "first": (count + _EMBEDDING, _WIDTH),
            "second": (_WIDTH, _NARROW),
            "last": (_NARROW, OUTPUTS),
            "first_bias": (1, _WIDTH),
            "second_bias": (1, _NARROW),
            "last_bias": (1, OUTPUTS),
            "players": (len(self._prior), _EMBEDDING),
        }
        ends = np.cumsum([ENSEMBLE * math.prod(shape) for shape in shapes.values()])
        self._state = np.zeros((5, ends[-1]), dtype=np.float32)

        def named(flat: Floats) -> dict[str, Floats]:
            pieces = zip(shapes.items(), np.split(flat, ends[:-1]), strict=True)
            return {name: piece.reshape(ENSEMBLE, *shape) for (name, shape), piece in pieces}

        self.weights, self.gradients, decays = (
            named(self._state[0]),
            named(self._state[1]),
            named(self._state[4]),
        )
        for name in ("first", "second", "last"):
            self.weights[name][:] = rng.normal(0, shapes[name][0] ** -0.5, self.weights[name].shape)
            decays[name][:] = settings.later_decay
        decays["first"][:, :count], decays["first"][:, count:] = settings.first_decay, 0
        self.weights["first"][:, count:] *= _EMBEDDING_GAIN
        # Drawing new masks for each step would take as long as the step, so each takes a stretch of these.
        self._masks = {
            share: ((rng.random(1 << 20) >= share) / (1 - share)).astype(np.float32)
            for share in (_DROPOUT, settings.input_dropout)
        }

    def _mask(self, share: float, shape: tuple[int, ...]) -> Floats:
        masks, size = self._masks[share], math.prod(shape)
        start = self.rng.integers(len(masks) - size)
        return masks[start : start + size].reshape(shape)

    def train(self, start: float, stop: float) -> None:
        """Train between two points, from 0 to 1. The learning rate falls to the end."""
        per_pass = max(map(len, self._own)) / _BATCH
        if not per_pass:
            return
        steps = math.ceil(
            (stop - start) * np.clip(self.settings.passes * per_pass, _LEAST_STEPS, _MOST_STEPS)
        )
        orders = [np.resize(self.rng.permutation(own), (steps, _BATCH)) for own in self._own]
        for step, chosen in enumerate(np.stack(orders, axis=1)):
            self.find_gradients(chosen)
            self._steps += 1
            pace = min(self._steps / 30, 1) * (1 - (start + (stop - start) * step / steps))
            _adam(self._state, np.float32(pace * _RATE), np.float32(pace / max(per_pass, _SHORTEST_PASS)))

    def find_gradients(self, chosen: Indices) -> None:
        weights, gradients, settings = self.weights, self.gradients, self.settings
        rows, count = self.examples.rows, len(self._means)
        as_pool = self._in_pool[chosen] & (self.rng.random(chosen.shape) < _AS_POOL)
        who = np.where(as_pool, POOL, self.who[chosen])
        member = np.arange(ENSEMBLE)[:, None]
        inputs = np.zeros((*chosen.shape, count + _EMBEDDING), dtype=np.float32)
        _encode(rows, chosen.ravel(), self.ramps, self._means, inputs.reshape(chosen.size, -1))
        if settings.input_dropout:
            inputs *= self._mask(settings.input_dropout, inputs.shape)
        embeddings = inputs[:, :, count:] = weights["players"][member, who]

        hidden = inputs @ weights["first"] + weights["first_bias"]
        gate = self._mask(_DROPOUT, hidden.shape) * (hidden > 0)
        hidden *= gate
        deep = np.maximum(hidden @ weights["second"] + weights["second_bias"], 0)
        errors = deep @ weights["last"] + weights["last_bias"]
        _to_errors(errors.reshape(-1, OUTPUTS), rows, self.examples.decisions, chosen.ravel(), _SIZE_WEIGHT)

        ones = np.ones((1, chosen.shape[1]), dtype=np.float32)
        for name, below, opened in (
            ("last", deep, deep > 0),
            ("second", hidden, gate),
            ("first", inputs, None),
        ):
            np.matmul(below.swapaxes(1, 2), errors, out=gradients[name])
            np.matmul(ones, errors, out=gradients[f"{name}_bias"])
            if opened is not None:
                errors = errors @ weights[name].swapaxes(1, 2) * opened
        by_example = (
            errors @ weights["first"][:, count:].swapaxes(1, 2) + self._prior[who][:, :, None] * embeddings
        )
        _add_by_player(by_example, who, gradients["players"])  # pyright: ignore[reportArgumentType]

    def biases(self, members: slice) -> Floats:
        """(players, members * width): the `first_bias` that makes the network each player's."""
        weights, count = {name: array[members] for name, array in self.weights.items()}, len(self._means)
        first = weights["first"]
        biases = (
            weights["first_bias"]
            - self._means[None] @ first[:, :count]
            + weights["players"] @ first[:, count:]
        )
        return np.concatenate(list(biases), axis=1)

    def network(self, members: slice) -> Network:
        """The mean of some members, as the pool's network."""
        weights = {name: array[members] for name, array in self.weights.items()}
        return Network(
            *self.ramps,
            np.concatenate(list(weights["first"][:, : len(self._means)]), axis=1),
            self.biases(members)[POOL],
            weights["second"].copy(),
            weights["second_bias"][:, 0].copy(),
            weights["last"] / np.float32(len(weights["last"])),
            weights["last_bias"].mean(axis=(0, 1)),
        )

    def member(self, cv_fold: int) -> tuple[Network, Floats]:
        """The member that left out a cv_fold of the logs, and its `biases`."""
        return self.network(slice(cv_fold, cv_fold + 1)), self.biases(slice(cv_fold, cv_fold + 1))
