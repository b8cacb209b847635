"""Fitting a `Network`, from nothing or from a base model's.

This is written out, rather than left to scikit-learn, for what its networks lack: illegal actions masked,
a second output that only raises teach, an embedding for each player, and examples that keep changing.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled, inlined
from ..examples import CV_FOLDS, Examples
from ..features import HOLDING_START
from ..forest import Floats
from ..sizes import NO_SIZE
from .model import OUTPUTS, SIZES_START, to_probabilities
from .network import Network, encode
from .ramps import choose_ramps

Indices = NDArray[np.int64]
MEMBERS = CV_FOLDS
"""Of the ensemble. Each leaves out one cross-validation fold, and so can be tested on it."""
POOL = 0
"""The player whose embedding is zero. Any line of the pool is sometimes shown as theirs."""
RARE = POOL + 1
"""The embedding shared by players who are anonymous or seldom seen. Those after it are individuals'."""
EMBEDDING = 16

_WIDTH, _NARROW = 64, 32
_EMBEDDING_GAIN = 5
"""How much more an embedding weighs at first than another input, so that it is learned early."""
_BATCH, _DROPOUT = 128, 0.1
_AS_POOL = 0.15
_SIZE_WEIGHT = 0.3
_SHORTEST_PASS = 3
"""In steps. Weights decay by the pass, so the fewer the examples, the less the network moves."""


class Settings(NamedTuple):
    passes: float
    """Through the examples, where that takes a number of steps within the next two."""
    least_steps: int
    most_steps: int
    rate: float
    embedding_rate: float
    first_decay: float
    """How much of its distance from the start (from zero, without a base) a weight loses in one pass."""
    later_decay: float
    input_dropout: float
    embedding_precision: float
    """Of the Gaussian prior that keeps a seldom seen player's embedding near zero."""
    rehearsed: int
    """Rows of rehearsal in each batch, beside the real ones."""


class Rehearsal(NamedTuple):
    """Decisions that a network keeps answering soundly while it learns from real ones."""

    rows: Floats
    targets: Floats
    """(rows, outputs): probabilities. Those of the sizes add up to that of a raise."""


class Start(NamedTuple):
    """One of a base model's networks."""

    network: Network
    embedding: Floats
    """(embedding, members * width): the first layer's weights for a player's embedding."""
    individual: Floats
    """(members, embedding): where an individual's embedding starts."""


def targets_of(decisions: np.ndarray) -> Floats:
    targets = np.zeros((len(decisions), OUTPUTS), np.float32)
    targets[np.arange(len(decisions)), decisions["action"]] = 1
    sized = np.flatnonzero(decisions["size_class"] != NO_SIZE)
    targets[sized, SIZES_START + decisions["size_class"][sized]] = 1
    return targets


@compiled
def _to_errors(scores: Floats, rows: Floats, targets: Floats) -> None:
    """Turn logits into the gradient of the log loss, in place."""
    for at in range(len(rows)):
        to_probabilities(scores, at, rows[at], rows[at, HOLDING_START:], True)
        sized = np.float32(0)
        for column in range(SIZES_START, OUTPUTS):
            sized += targets[at, column]
        for column in range(OUTPUTS):
            if column < SIZES_START:
                error = scores[at, column] - targets[at, column]
            else:
                error = _SIZE_WEIGHT * (sized * scores[at, column] - targets[at, column])
            scores[at, column] = error if abs(error) > 1e-7 else 0  # denormal numbers would slow every step


@compiled
def _add_by_player(by_example: Floats, who: Indices, gradients: Floats) -> None:
    gradients[:] = 0
    for member in range(len(who)):
        for at in range(who.shape[1]):
            for dimension in range(EMBEDDING if who[member, at] != POOL else 0):
                gradients[member, who[member, at], dimension] += by_example[member, at, dimension]


@compiled
def _adam(state: Floats, rate: np.float32, decay: np.float32) -> None:
    _adam_step(state, rate, decay)  # inlined code does not test for division by zero, and so vectorises


@inlined
def _adam_step(state: Floats, rate: np.float32, decay: np.float32) -> None:
    weights, gradients, mean, square, decays = state[0], state[1], state[2], state[3], state[4]
    anchors, rates, tiny = state[5], state[6], np.float32(1e-12)
    for at in range(len(weights)):
        gradient = gradients[at] + tiny
        mean[at] += np.float32(0.1) * (gradient - mean[at])
        square[at] += np.float32(0.01) * (gradient * gradient - square[at])
        step = rate * rates[at] * mean[at] / (np.sqrt(square[at]) + np.float32(1e-4))
        step += decay * decays[at] * (weights[at] - anchors[at])
        weights[at] = weights[at] - step if abs(weights[at] - step) > tiny else 0


class Trainer:
    """The members of one network, trained side by side on some of the examples' decisions."""

    def __init__(
        self,
        examples: Examples,
        chosen: Indices,
        who: Indices,
        rng: np.random.Generator,
        settings: Settings,
        start: Start | None = None,
        rehearsal: tuple[Rehearsal, NDArray[np.floating]] | None = None,
    ) -> None:
        """`who` has the number of each decision's embedding. A `rehearsal` comes with each row's weight."""
        self.examples, self.who, self.rng, self.settings = examples, who, rng, settings
        self.chosen, cv_folds = chosen, examples.of_lines("cv_fold")[chosen]
        own = [chosen[cv_folds != member] for member in range(MEMBERS)]
        self._own = [indices if len(indices) else chosen for indices in own]
        self._in_pool, self._targets = examples.of_lines("in_pool"), targets_of(examples.decisions)
        counts = np.bincount(who[chosen], minlength=who.max() + 1)
        self._prior = (settings.embedding_precision / np.maximum(counts, 1)).astype(np.float32)
        self._rehearsal, self._steps = rehearsal, 0
        self._per_pass = max(map(len, self._own)) / _BATCH
        self._length = min(max(settings.passes * self._per_pass, settings.least_steps), settings.most_steps)

        sample = examples.rows[rng.permutation(chosen)[:20_000]]
        if rehearsal and not start:
            sample = np.concatenate([sample, rng.permutation(rehearsal[0].rows)[:20_000]])
        self.ramps = start.network[:3] if start else choose_ramps(sample, wide=rehearsal is not None)
        self._means = encode(self.ramps, sample).sum(axis=0) / np.float32(max(len(sample), 1))
        self._allocate(start)
        # Drawing new masks for each step would take as long as the step, so each takes a stretch of these.
        self._masks: dict[float, NDArray] = {
            share: ((rng.random(1 << 20, np.float32) >= share) / np.float32(1 - share))
            for share in (_DROPOUT, settings.input_dropout)
        }

    def _allocate(self, start: Start | None) -> None:
        count = len(self._means)
        width, narrow = start.network.second.shape[1:] if start else (_WIDTH, _NARROW)
        shapes = {
            "first": (count + EMBEDDING, width),
            "second": (width, narrow),
            "last": (narrow, OUTPUTS),
            "first_bias": (1, width),
            "second_bias": (1, narrow),
            "last_bias": (1, OUTPUTS),
            "players": (len(self._prior), EMBEDDING),
        }
        ends = np.cumsum([MEMBERS * math.prod(shape) for shape in shapes.values()])
        self._state = np.zeros((7, ends[-1]), dtype=np.float32)

        def named(flat: Floats) -> dict[str, Floats]:
            pieces = zip(shapes.items(), np.split(flat, ends[:-1]), strict=True)
            return {name: piece.reshape(MEMBERS, *shape) for (name, shape), piece in pieces}

        self.weights, self.gradients, _, _, decays, _, rates = map(named, self._state)
        # Few examples would be learned by heart at the full rate, and what the base knows be lost.
        slowed = (self._length / self.settings.most_steps) ** 0.25 if start else 1
        self._state[6], rates["players"][:] = slowed * self.settings.rate, self.settings.embedding_rate
        decays["first"][:, :count] = self.settings.first_decay / slowed
        decays["second"][:] = decays["last"][:] = self.settings.later_decay / slowed
        if not start:
            for name in ("first", "second", "last"):
                self.weights[name][:] = self.rng.normal(0, shapes[name][0] ** -0.5, self.weights[name].shape)
            self.weights["first"][:, count:] *= _EMBEDDING_GAIN
            return
        network = start.network
        self.weights["first"][:] = np.split(np.vstack([network.first, start.embedding]), MEMBERS, axis=1)
        self.weights["first_bias"][:, 0] = np.split(network.first_bias + self._means @ network.first, MEMBERS)
        self.weights["second"][:], self.weights["second_bias"][:, 0] = network.second, network.second_bias
        self.weights["last"][:], self.weights["last_bias"][:] = MEMBERS * network.last, network.last_bias
        self.weights["players"][:, RARE + 1 :] = start.individual[:, None]
        self._state[5] = self._state[0]

    def _mask(self, share: float, shape: tuple[int, ...]) -> Floats:
        masks, size = self._masks[share], math.prod(shape)
        start = self.rng.integers(len(masks) - size)
        return masks[start : start + size].reshape(shape)

    def train(self, start: float, stop: float) -> None:
        """Train between two points of the schedule, from 0 to 1. The learning rate falls to the end."""
        settings, per_pass, length = self.settings, self._per_pass, self._length
        if not per_pass:
            return
        steps = math.ceil((stop - start) * length)
        orders = [np.resize(self.rng.permutation(own), (steps, _BATCH)) for own in self._own]
        rehearsed = np.zeros((steps, MEMBERS, 0), np.int64)
        if self._rehearsal:
            totals = self._rehearsal[1].cumsum(dtype=np.float64)
            rehearsed = totals.searchsorted(
                self.rng.random((steps, MEMBERS, settings.rehearsed)) * totals[-1]
            )
        for step, chosen in enumerate(np.stack(orders, axis=1)):
            as_pool = self._in_pool[chosen] & (self.rng.random(chosen.shape) < _AS_POOL)
            rows, targets = self.examples.rows[chosen], self._targets[chosen]
            if self._rehearsal:
                pairs = zip((rows, targets), self._rehearsal[0], strict=True)
                rows, targets = (np.hstack([real, other[rehearsed[step]]]) for real, other in pairs)
            self.find_gradients(rows, targets, np.where(as_pool, POOL, self.who[chosen]))
            self._steps += 1
            pace = min(self._steps / min(30, length / 4), 1) * (1 - (start + (stop - start) * step / steps))
            _adam(self._state, np.float32(pace), np.float32(pace / max(per_pass, _SHORTEST_PASS)))

    def find_gradients(self, rows: Floats, targets: Floats, who: Indices) -> None:
        """Backpropagate a batch for each member. Rows beyond the length of `who` are rehearsal.

        They are shown as the same players', so that everyone is held to them, but move no embedding.
        """
        weights, gradients, count = self.weights, self.gradients, len(self._means)
        flat, real = rows.reshape(-1, rows.shape[2]), who.shape[1]
        inputs = encode(self.ramps, flat, self._means, EMBEDDING).reshape(*rows.shape[:2], -1)
        if self.settings.input_dropout:
            inputs *= self._mask(self.settings.input_dropout, inputs.shape)
        embeddings = weights["players"][np.arange(MEMBERS)[:, None], who]
        inputs[:, :real, count:], inputs[:, real:, count:] = embeddings, embeddings[:, : rows.shape[1] - real]

        hidden = inputs @ weights["first"] + weights["first_bias"]
        gate = self._mask(_DROPOUT, hidden.shape) * (hidden > 0)
        hidden *= gate
        deep = np.maximum(hidden @ weights["second"] + weights["second_bias"], 0)
        errors = deep @ weights["last"] + weights["last_bias"]
        _to_errors(errors.reshape(-1, OUTPUTS), flat, targets.reshape(-1, OUTPUTS))

        ones = np.ones((1, rows.shape[1]), dtype=np.float32)
        for name, below, opened in (
            ("last", deep, deep > 0),
            ("second", hidden, gate),
            ("first", inputs, None),
        ):
            np.matmul(below.swapaxes(1, 2), errors, out=gradients[name])
            np.matmul(ones, errors, out=gradients[f"{name}_bias"])
            if opened is not None:
                errors = errors @ weights[name].swapaxes(1, 2) * opened
        by_example = errors[:, :real] @ weights["first"][:, count:].swapaxes(1, 2)
        _add_by_player(by_example + self._prior[who][:, :, None] * embeddings, who, gradients["players"])  # pyright: ignore[reportArgumentType]

    def biases(self, members: slice) -> Floats:
        """(players, members * width): the `first_bias` that makes the network each player's."""
        weights, count = {name: array[members] for name, array in self.weights.items()}, len(self._means)
        first = weights["first"]
        shared = weights["first_bias"] - self._means[None] @ first[:, :count]
        return np.concatenate(list(shared + weights["players"] @ first[:, count:]), axis=1)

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
        """The member that left out a cross-validation fold, and its `biases`."""
        return self.network(slice(cv_fold, cv_fold + 1)), self.biases(slice(cv_fold, cv_fold + 1))

    def mean_individual(self) -> Floats:
        individuals = self.weights["players"][:, RARE + 1 :]
        return individuals.sum(axis=1) / np.float32(max(individuals.shape[1], 1))

    def embedding_weights(self) -> Floats:
        return np.concatenate(list(self.weights["first"][:, len(self._means) :]), axis=1)
