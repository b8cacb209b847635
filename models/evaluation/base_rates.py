"""The simplest predictor, which every model is set beside: how often the player does each thing."""

import numpy as np
from numpy.typing import NDArray

from ...engine.kinds import FOLDS, KINDS
from ...schema import ROUNDS
from ..forest import Floats
from ..sizes import CLASSES, NO_SIZE, SPOTS


def base_rates(rounds: NDArray, faced: NDArray[np.bool_], actions: NDArray) -> Floats:
    """(rounds, 2, actions): without and with a bet to face."""
    counts = np.full((len(ROUNDS), 2, len(KINDS)), 0.5)
    counts[:, 0, FOLDS] = 0
    np.add.at(counts, (rounds, faced.astype(np.intp), actions), 1)
    return (counts / counts.sum(axis=2, keepdims=True)).astype(np.float32)


def base_sizes(spots: NDArray, classes: NDArray) -> Floats:
    """(spots, classes)"""
    counts = np.full((len(SPOTS), CLASSES), 1 / CLASSES)
    np.add.at(counts, (spots[classes != NO_SIZE], classes[classes != NO_SIZE]), 1)
    return (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
