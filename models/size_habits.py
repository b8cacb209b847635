"""Amounts as people choose them: a button for a share of the pot, a multiple of the bet, or a round number.

A class of size says about how much; a *habit* makes that an amount. It is six numbers: its kind, its value,
the step that it rounds to and in which direction, and the real raise that it came from and its big blind.
The step and the raise are in big blinds.
"""

import numpy as np
from numpy.typing import NDArray

from ..engine.compiled import compiled
from .features import BOARD_START
from .forest import Floats
from .sizes import ALL_IN, CLASSES, EDGES, IN_BLINDS, NO_SIZE, SPOTS, middles, spot_of

TYPED, BUTTON, MULTIPLE = range(3)
"""A size in the spot's own unit, a share of the pot; a multiple of the highest bet."""
SLOTS, NUMBERS = 24, 6
"""Habits for each class of each spot, and the numbers in a habit."""
_DOWN, _NEAREST, _UP = 0.001, 0.501, 0.999
"""Added to a number of steps before the fraction is dropped. Sites differ in how their buttons round."""
_BUTTONS = np.array(
    [0.25, 0.3, 0.33, 1 / 3, 0.4, 0.5, 0.6, 0.66, 2 / 3, 0.67, 0.7, 0.75, 0.8, 1, 1.25, 1.5, 2]
)
_MULTIPLES = np.array([2.1, 2.2, 2.25, 2.3, 2.5, 3, 3.5, 4, 5])
_OF_POWER, _OF_BLIND = np.array([1, 0.5, 0.25, 0.1, 0.05, 0.025, 0.01]), np.array([1, 0.5, 0.25, 0.1])
"""Round steps: shares of the power of ten below the amount, and of the big blind."""
_BORROWED = 3
"""How many of a spot's own raises those of like spots are worth together."""
_MOST_RAISES = 20_000
_BOUNDS = np.pad(np.array(EDGES), ((0, 0), (1, 1)), constant_values=(-1e9, 1e9))


def fit_habits(decisions: np.ndarray, rng: np.random.Generator) -> Floats | None:
    """(spots, classes but all-in, slots, numbers), from `examples.DECISION`s. None if no size was chosen."""
    raises = decisions[(decisions["size_class"] != NO_SIZE) & (decisions["size_class"] != ALL_IN)]
    if not len(raises := raises[-_MOST_RAISES:]):
        return None
    seen, habits = _explain(raises, rng), np.empty((len(SPOTS), ALL_IN, SLOTS, NUMBERS), np.float32)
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
    offered = np.hstack([called + pot * _BUTTONS, high * _MULTIPLES * (called > 0)])
    chip, rounding, pressed = np.empty_like(total), np.empty(len(total)), np.empty(offered.shape, np.bool_)
    for level in np.unique(blind):
        at = blind[:, 0] == level
        chip[at] = np.gcd.reduce([level, *total[at][total[at] > least[at]]])
        chips = offered[at] / chip[at]
        fits = {way: chip[at] * np.floor(chips + way) == total[at] for way in (_DOWN, _NEAREST, _UP)}
        rounding[at], pressed[at] = max(fits.items(), key=lambda fit: fit[1].any(axis=1).sum())
    steps = np.hstack([10 ** np.floor(np.log10(total)) * _OF_POWER, blind * _OF_BLIND, chip]).round(6)
    likelihoods = np.hstack(
        [
            ((steps >= chip) & (steps % 1 == 0) & (total % steps == 0)) * steps / total + 1e-12,
            pressed,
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
    numbers = kinds[drawn], value, step / blind[:, 0], rounding, total / blind, blind
    return np.column_stack(numbers).clip(0, 1e7)


@compiled
def habit_totals(habits: Floats, rows: Floats, stakes: NDArray[np.int64]) -> NDArray[np.int64]:
    """(decisions, classes): the legal total of each class, given rows of features and of `Stakes`.

    A class has one amount in any one decision, so that a policy stays a few moves. Its habit is drawn by a
    hash of the betting and the running counts, which differs from hand to hand and says nothing of the cards.
    Round numbers are round in money, so habits from the table's own stakes come first.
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
            own_stakes = False
            for slot in range(SLOTS):
                own_stakes |= habits[spot, size_class, slot, -1] == blind
            for tried in range(draw // 64, draw // 64 + SLOTS):
                kind, value, step, rounding, seen, level = habits[spot, size_class, tried % SLOTS]
                if own_stakes and level != blind:
                    continue
                step = max(np.float64(step) * blind, 1.0)
                if kind == BUTTON:
                    total = called + np.float64(value) * pot
                elif kind == MULTIPLE:
                    total = np.float64(value) * high
                else:
                    total, rounding = base + np.float64(value) * unit, _NEAREST
                    if total > 5 * seen * blind:
                        step *= 10  # people round larger amounts more coarsely
                total = max(np.rint(step * np.floor(total / step + rounding)), least)
                size = (total - base) / unit
                outside = max(_BOUNDS[spot, size_class] - size, size - _BOUNDS[spot, size_class + 1] + 1e-9)
                if outside < nearest:
                    nearest, totals[at, size_class] = outside, int(min(total, most))
                if outside <= 0:
                    break
    return totals
