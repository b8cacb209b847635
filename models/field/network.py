"""The field's small neural networks as plain arrays, and their compiled forward pass."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled, inlined
from ..features import CARD_FEATURES, HOLDING_START
from ..forest import Floats

_CHUNK = 256
"""Rows at a time, so that the layers stay in the processor's cache."""
Ramps = tuple[NDArray[np.int32], Floats, Floats]
"""The first three fields of a `Network`."""


class Network(NamedTuple):
    """An ensemble: several members side by side, each with two hidden ReLU layers. Their outputs add up.

    An input is a *ramp*: `clip((feature - low) * slope, 0, 1)`. A few ramps for each feature let the first
    layer draw any curve of it, and hold a value beyond those seen in training at the nearest seen.
    """

    columns: NDArray[np.int32]
    """(ramps,): each ramp's feature, in ascending order."""
    lows: Floats
    slopes: Floats
    first: Floats
    """(ramps, members * width)"""
    first_bias: Floats
    """(members * width,): the only part that differs from one player to another."""
    second: Floats
    """(members, width, second width)"""
    second_bias: Floats
    """(members, second width)"""
    last: Floats
    """(members, second width, outputs)"""
    last_bias: Floats
    """(outputs,)"""


@inlined
def ramp(value: np.float32, low: np.float32, slope: np.float32) -> np.float32:
    return min(max((value - low) * slope, np.float32(0)), np.float32(1))


@compiled
def _encode(ramps: Ramps, rows: Floats, means: Floats, inputs: Floats) -> None:
    columns, lows, slopes = ramps
    values = np.empty(len(columns), dtype=np.float32)
    for at in range(len(rows)):
        for unit in range(len(columns)):
            values[unit] = rows[at, np.uint64(columns[unit])]
        for unit in range(len(columns)):
            inputs[at, unit] = ramp(values[unit], lows[unit], slopes[unit]) - means[unit]


def encode(ramps: Ramps, rows: Floats, means: Floats | None = None, spare: int = 0) -> Floats:
    """(rows, ramps + spare): the ramps' values less their `means`, and then zeros."""
    inputs = np.zeros((len(rows), len(ramps[0]) + spare), np.float32)
    _encode(tuple(ramps), rows, np.zeros_like(ramps[1]) if means is None else means, inputs)  # pyright: ignore[reportArgumentType]
    return inputs


@compiled
def _relu(sums: Floats, biases: Floats) -> Floats:
    """Of (members, rows, units) and (members, units). NumPy takes several times as long."""
    found = np.empty(sums.shape, np.float32)
    for member in range(sums.shape[0]):
        for at in range(sums.shape[1]):
            for unit in range(sums.shape[2]):
                value = sums[member, at, unit] + biases[member, unit]
                found[member, at, unit] = np.float32(0) if value < 0 else value
    return found


def _from_hidden(network: Network, sums: Floats, biases: Floats) -> Floats:
    members, width, _ = network.second.shape
    hidden = _relu(sums[None], biases.reshape(1, -1)).reshape(-1, members, width).swapaxes(0, 1)
    deep = _relu(hidden @ network.second, network.second_bias)
    return (deep @ network.last).sum(axis=0) + network.last_bias


def running_weights(network: Network) -> Floats:
    """The first layer's weights, summed up through each feature's ramps."""
    features = np.split(network.first, np.flatnonzero(np.diff(network.columns)) + 1)
    return np.concatenate([weights.cumsum(axis=0, dtype=float) for weights in features], dtype=np.float32)


@compiled
def _first_sums(ramps: Ramps, running: Floats, rows: Floats, sums: Floats) -> None:
    """Add the first layer, summed by parts: a feature's ramps fall from 1 to 0 in at most two steps."""
    columns, lows, slopes = ramps
    size = len(columns)
    values, steps = np.empty(size, dtype=np.float32), np.empty(size, dtype=np.float32)
    factors, listed = np.empty(size, dtype=np.float32), np.empty(size, dtype=np.uint32)
    for at in range(len(rows)):
        for unit in range(size):
            values[unit] = rows[at, np.uint64(columns[unit])]
        for unit in range(size):
            steps[unit] = values[unit] = ramp(values[unit], lows[unit], slopes[unit])
        for unit in range(size - 1):
            steps[unit] -= values[unit + 1] * np.float32(columns[unit] == columns[unit + 1])
        count = np.uint64(0)
        for unit in range(np.uint64(size)):
            listed[count], factors[count] = unit, steps[unit]
            count += np.uint64(steps[unit] != 0)
        _add_rows(running, listed, factors, int(np.int64(count)), sums, at * running.shape[1])


def batch_logits(network: Network, rows: Floats, running: Floats | None = None) -> Floats:
    """`logits` for many decisions whose cards are known. With the `running_weights`, it is quicker."""
    found = np.empty((len(rows), len(network.last_bias)), np.float32)
    for start in range(0, len(rows), _CHUNK):
        some = rows[start : start + _CHUNK]
        if running is None:
            sums = encode(network[:3], some) @ network.first
        else:
            sums = np.zeros((len(some), running.shape[1]), np.float32)
            _first_sums(network[:3], running, some, sums.ravel())
        found[start : start + _CHUNK] = _from_hidden(network, sums, network.first_bias)
    return found


@dataclass(frozen=True)
class _Weights:
    """A network as a key, equal to any other whose first layer is the same array."""

    first: int
    network: Network = field(compare=False)


@lru_cache(maxsize=32)
def _card_sums(weights: _Weights, cards: bytes) -> Floats:
    """What holdings add to the first layer. A search asks about the same ones at every step."""
    columns, lows, slopes, first = weights.network[:4]
    split = columns.searchsorted(HOLDING_START)
    rows = np.frombuffer(cards, np.float32).reshape(-1, len(CARD_FEATURES)).copy()
    return encode((columns[split:] - HOLDING_START, lows[split:], slopes[split:]), rows) @ first[split:]


def range_logits(network: Network, row: Floats, cards: Floats) -> Floats:
    """`logits` for many holdings, by matrix products."""
    columns, lows, slopes, first, first_bias = network[:5]
    split = columns.searchsorted(HOLDING_START)
    shared = encode((columns[:split], lows[:split], slopes[:split]), row[None]) @ first[:split] + first_bias
    return _from_hidden(network, _card_sums(_Weights(id(first), network), cards.tobytes()), shared)


@compiled
def _add_rows(
    weights: Floats, rows: NDArray[np.uint32], factors: Floats, count: int, sums: Floats, start: int
) -> None:
    """Add `count` rows of the weights, each times its factor, to `sums` from `start` on."""
    width, begin = np.uint64(weights.shape[1]), np.uint64(start)  # unsigned indices let the loops vectorise
    for at in range(0, count - 3, 4):
        a, b, c, d = rows[at], rows[at + 1], rows[at + 2], rows[at + 3]
        fa, fb, fc, fd = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
        for unit in range(width):
            pairs = (
                fa * weights[a, unit] + fb * weights[b, unit],
                fc * weights[c, unit] + fd * weights[d, unit],
            )
            sums[begin + unit] += pairs[0] + pairs[1]
    for at in range(count - count % 4, count):
        a, fa = rows[at], factors[at]
        for unit in range(width):
            sums[begin + unit] += fa * weights[a, unit]


@compiled
def _positive(values: Floats, start: int, stop: int, rows: NDArray[np.uint32], factors: Floats) -> int:
    """List the values above zero, and return how many. Most ramps and ReLUs are zero, and can be skipped."""
    count = np.uint64(0)
    for at in range(np.uint64(start), np.uint64(stop)):
        rows[count], factors[count] = at, values[at]
        count += np.uint64(values[at] > 0)
    return int(np.int64(count))


@compiled
def logits(network: Network, row: Floats, cards: Floats) -> Floats:
    """The outputs for one decision with each row of `cards` (its `CARD_FEATURES`), as (holdings, outputs)."""
    columns, lows, slopes, first, first_bias, second, second_bias, last, last_bias = network
    members, width, narrow = second.shape
    middle, top = second.reshape(members * width, narrow), last.reshape(members * narrow, len(last_bias))
    inputs = np.empty(len(columns), dtype=np.float32)
    factors = np.empty(max(len(columns), len(middle), len(top)), dtype=np.float32)
    rows = np.empty(len(factors), dtype=np.uint32)

    zero = split = int(np.int64(0))  # for a literal 0, the helpers would be compiled a second time
    while split < len(columns) and columns[split] < HOLDING_START:  # loading `searchsorted` imports SciPy
        inputs[split] = ramp(row[columns[split]], lows[split], slopes[split])  # pyright: ignore[reportArgumentType]
        split += 1
    shared = first_bias.copy()
    _add_rows(first, rows, factors, _positive(inputs, zero, split, rows, factors), shared, zero)

    hidden, deep = np.empty_like(shared), np.empty(len(top), dtype=np.float32)
    outputs = np.empty(len(cards) * len(last_bias), dtype=np.float32)
    for holding in range(len(cards)):
        for at in range(split, len(columns)):
            inputs[at] = ramp(cards[holding, columns[at] - HOLDING_START], lows[at], slopes[at])
        for unit in range(len(shared)):
            hidden[unit] = shared[unit]
        _add_rows(first, rows, factors, _positive(inputs, split, len(columns), rows, factors), hidden, zero)
        for member in range(members):
            for unit in range(narrow):
                deep[member * narrow + unit] = second_bias[member, unit]
            count = _positive(hidden, member * width, (member + 1) * width, rows, factors)
            _add_rows(middle, rows, factors, count, deep, member * narrow)
        start = holding * len(last_bias)
        for output in range(len(last_bias)):
            outputs[start + output] = last_bias[output]
        _add_rows(top, rows, factors, _positive(deep, zero, len(deep), rows, factors), outputs, start)
    return outputs.reshape(len(cards), len(last_bias))
