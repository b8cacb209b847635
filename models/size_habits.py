"""Amounts as people choose them: a button for a share of the pot, a multiple of the bet, or a round number.

A class of size says about how much; a *habit* makes that an amount. It is four numbers: its kind, its value,
and, in big blinds, the step that it rounds to and the amount of the real raise that it came from.
"""

import numpy as np
from numpy.typing import NDArray

from ..engine.compiled import compiled
from .features import BOARD_START
from .forest import Floats
from .sizes import ALL_IN, CLASSES, EDGES, IN_BLINDS, NO_SIZE, SPOTS, middles, spot_of

TYPED, BUTTON, MULTIPLE = range(3)
"""A size in the spot's own unit, rounded; a share of the pot, rounded down; a multiple of the highest bet."""
SLOTS = 24
"""Habits for each class of each spot."""
_BUTTONS = np.array(
    [0.25, 0.3, 0.33, 1 / 3, 0.4, 0.5, 0.6, 0.66, 2 / 3, 0.67, 0.7, 0.75, 0.8, 1, 1.25, 1.5, 2]
)
_MULTIPLES = np.array([2.2, 2.25, 2.5, 3, 3.5, 4, 5])
_OF_POWER, _OF_BLIND = np.array([1, 0.5, 0.25, 0.1, 0.05, 0.025, 0.01]), np.array([1, 0.5, 0.25, 0.1])
"""Round steps: shares of the power of ten below the amount, and of the big blind."""
_BORROWED = 3
"""How many of a spot's own raises those of like spots are worth together."""
_MOST_RAISES = 20_000
_BOUNDS = np.pad(np.array(EDGES), ((0, 0), (1, 1)), constant_values=(-1e9, 1e9))


def fit_habits(decisions: np.ndarray, rng: np.random.Generator) -> Floats | None:
    """(spots, classes but all-in, slots, 4), from `examples.DECISION`s. None if no size was ever chosen."""
    raises = decisions[(decisions["size_class"] != NO_SIZE) & (decisions["size_class"] != ALL_IN)]
    if not len(raises := raises[-_MOST_RAISES:]):
        return None
    seen, habits = _explain(raises, rng), np.empty((len(SPOTS), ALL_IN, SLOTS, 4), np.float32)
    for spot, sizes in enumerate(middles()):
        own = raises["spot"] == spot
        alike = np.isin(raises["spot"], [at for at, edges in enumerate(EDGES) if edges == EDGES[spot]])
        for size_class, size in enumerate(sizes):
            inside = raises["size_class"] == size_class
            borrowed = inside & alike & ~own & (seen[:, 0] != MULTIPLE)
            weights = (inside & own) + borrowed * min(_BORROWED / max(borrowed.sum(), 1), 1)
            if weights.any():
                habits[spot, size_class] = seen[_resample(weights, rng)]
            else:  # the middle of the class, rounded as the player rounds
                habits[spot, size_class] = seen[_resample(0.01 + alike, rng)]
                habits[spot, size_class, :, :2] = TYPED, size
    return habits


def _resample(weights: np.ndarray, rng: np.random.Generator) -> NDArray[np.intp]:
    totals = weights.cumsum()
    return rng.permutation(
        totals.searchsorted((np.arange(SLOTS) + rng.random()) / SLOTS * totals[-1], "right")
    )


def _explain(raises: np.ndarray, rng: np.random.Generator) -> NDArray[np.float64]:
    """A habit for each raise, drawn from its posterior in a mixture of all that could have led to the amount.

    Half of a pot of 600 is also a round number. Expectation-maximisation tells which from the other raises.
    """
    total = raises["total"][:, None]
    called, pot, high, blind, least = raises["stakes"].T[:5, :, None]
    chip = np.empty_like(total)
    for level in np.unique(blind):
        chip[blind == level] = np.gcd.reduce([level, *total[(blind == level) & (total > least)]])
    steps = np.hstack([10 ** np.floor(np.log10(total)) * _OF_POWER, blind * _OF_BLIND, chip]).round(6)
    likelihoods = np.hstack(
        [
            ((steps >= chip) & (steps % 1 == 0) & (total % steps == 0)) * steps / total + 1e-12,
            np.abs(total - called - pot * _BUTTONS) < np.minimum(chip, 0.02 * total + 1),
            (np.abs(total - high * _MULTIPLES) < np.minimum(chip, 0.02 * total + 1)) & (called > 0),
            total == least,
        ]
    )
    typed = steps.shape[1]
    prior = np.where(np.arange(likelihoods.shape[1]) < typed, 0.3, 0.03)
    posterior = np.empty(likelihoods.shape)
    groups = np.where(raises["round"] > 0, 2, raises["spot"] >= IN_BLINDS)
    for inside in [groups == group for group in np.unique(groups)]:
        shares = prior
        for _ in range(20):
            joint = likelihoods[inside] * shares
            posterior[inside] = joint / joint.sum(axis=1, keepdims=True)
            shares = prior + posterior[inside].sum(axis=0)
    drawn = (posterior.cumsum(axis=1)[:, :-1] < rng.random((len(raises), 1))).sum(axis=1)

    kinds = np.repeat([TYPED, BUTTON, MULTIPLE, TYPED], [typed, len(_BUTTONS), len(_MULTIPLES), 1])
    values = np.concatenate([np.zeros(typed), _BUTTONS, _MULTIPLES, [0]])  # 0 is lifted to the least raise
    step = steps[np.arange(len(raises)), np.minimum(drawn, typed - 1)]
    value = np.where(drawn < typed, raises["size"], values[drawn])
    return np.column_stack([kinds[drawn], value, step / blind[:, 0], (total / blind)[:, 0]]).clip(0, 1e6)


@compiled
def habit_totals(habits: Floats, rows: Floats, stakes: NDArray[np.int64]) -> NDArray[np.int64]:
    """(decisions, classes): the legal total of each class, given rows of features and of `Stakes`.

    A class has one amount in any one decision, so that a policy stays a few moves. Its habit is drawn by a
    hash of the betting and the running counts, which differs from hand to hand and says nothing of the cards.
    """
    totals = np.empty((len(rows), CLASSES), np.int64)
    for at in range(len(rows)):
        called, pot, high, blind, least, most, _, _ = stakes[at]
        spot, draw = spot_of(rows[at]), 0
        base, unit = (0, high) if spot < IN_BLINDS else (called, pot)
        for column in range(BOARD_START):
            draw = (draw * 48271 + int(min(rows[at, column], 1e6) * 4096)) % 2147483647
        totals[at, ALL_IN] = most
        for size_class in range(ALL_IN):
            draw, nearest = (draw * 48271 + 1) % 2147483647, np.inf
            for tried in range(habits.shape[2]):
                kind, value, step, seen = habits[spot, size_class, (draw // 64 + tried) % habits.shape[2]]
                step = max(np.float64(step) * blind, 1.0)
                if kind == BUTTON:
                    total = step * np.floor((called + np.float64(value) * pot) / step + 1e-3)
                else:
                    total = np.float64(value) * high if kind == MULTIPLE else base + np.float64(value) * unit
                    if kind == TYPED and total > 5 * seen * blind:
                        step *= 10  # people round larger amounts more coarsely
                    total = step * np.rint(total / step)
                total = max(np.rint(total), least)
                size = (total - base) / unit
                outside = max(_BOUNDS[spot, size_class] - size, size - _BOUNDS[spot, size_class + 1] + 1e-9)
                if outside < nearest:
                    nearest, totals[at, size_class] = outside, int(min(total, most))
                if outside <= 0:
                    break
    return totals
