"""A player's offsets: a shift of each action's logit in each round, by how many raises they face.

Their prior has heavy tails. Most people are near what the networks expect, but someone who never folds the
river is believed after a few dozen hands, where a Gaussian prior would need hundreds.
"""

import numpy as np
from numpy.typing import NDArray

from ...engine.kinds import KINDS
from ...schema import ROUNDS
from ..features import COLUMN
from ..forest import LEAF, Floats, Forest
from .model import STREET

_RAISES = COLUMN["raises"]
CELLS = 3 * len(ROUNDS)
SCALE, DEGREES = 0.35, 2
"""Of the prior, a Student's t."""
_PER_ROOT = 1 / 3
"""An offset moves every holding, so a few surprises must not make it large. It is at most this times √n."""


def cells_of(rows: Floats) -> NDArray[np.int64]:
    """Three for each round: no raise, one, and more. After the flop, with less data, the last two are one."""
    return (3 * rows[:, STREET] + np.minimum(rows[:, _RAISES], 2 - (rows[:, STREET] > 0))).astype(np.int64)


def shifted(probabilities: Floats, shifts: Floats) -> Floats:
    """The actions' probabilities, with their logits shifted."""
    scaled = probabilities[:, : len(KINDS)] * np.exp(shifts)
    return scaled / scaled.sum(axis=1, keepdims=True)


def fit_offsets(cells: NDArray[np.int64], actions: NDArray[np.int64], expected: Floats) -> Floats:
    """(cells, actions): the posterior's mode, by damped Newton steps."""
    expected, member = expected[:, : len(KINDS)] + 1e-20, np.eye(CELLS, dtype=np.float32)[cells].T
    taken, offsets = member @ np.eye(len(KINDS), dtype=np.float32)[actions], np.zeros((CELLS, 3), np.float32)
    most = _PER_ROOT * np.sqrt(member.sum(axis=1, keepdims=True))
    for step in range(16):
        found = shifted(expected, offsets[cells])
        # The posterior may have a second mode far from zero, so the first steps take a wide prior.
        precision = 0.5 if step < 5 else (DEGREES + 1) / (DEGREES * SCALE**2 + offsets**2)
        gradient = taken - member @ found - precision * offsets
        offsets += (0.6 * gradient / (member @ (found * (1 - found)) + precision)).clip(-1, 1)
        offsets = offsets.clip(-most, most)
    return offsets


def as_tree(offsets: Floats, round: int) -> Forest:
    """A round's offsets as one more tree of its forest."""
    nodes = [(_RAISES, 1, 2), (LEAF, 0, 0), (_RAISES, 3, 4), (LEAF, 1, 0), (LEAF, 1 if round else 2, 0)]
    thresholds = np.array([0.5, 0, 1.5, 0, 0], np.float32)
    return Forest(
        np.zeros(1, np.int32), np.array(nodes, np.int32), thresholds, offsets[3 * round :][:3].copy()
    )
