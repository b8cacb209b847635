"""Empirical Bayes estimates of win rates, under a heavy-tailed prior whose mean depends on style.

A true win rate is the mean of the player's games, plus an edge. Edges grow with the pots, but more slowly, so
their unit is the geometric mean of the player's standard deviation a hand and the usual one: in an ordinary
game an edge of 0.01 is 9 bb/100. An edge is a linear function of style, plus a draw from a mixture of
normals. EM fits the coefficients and the mixture's weights to the field. Both have priors, so that a small
field gets the values of an ordinary one.
"""

from typing import NamedTuple

import numpy as np

from . import win_rates

# The weight, mean and deviation of each part of the mixture. Few can win much, but anyone can lose much.
_WEIGHTS, _MEANS, _DEVIATIONS = np.array(
    [
        (0.400, 0.0, 0.005),
        (0.320, 0.0, 0.01),
        (0.150, 0.0, 0.02),
        (0.030, 0.0, 0.05),
        (0.004, 0.0, 0.15),
        (0.001, 0.0, 0.6),
        (0.065, -0.04, 0.02),
        (0.025, -0.1, 0.05),
        (0.005, -0.3, 0.15),
    ]
).T
_PRIOR_PLAYERS = 20
"""The weights above count for so many players."""
# The prior mean and deviation of each coefficient: the intercept, and those of the columns of `_style`.
_COEFFICIENTS, _COEFFICIENT_ERRORS = np.array([(0.0, 0.01), (0.0, 0.04), (-0.08, 0.08), (-0.06, 0.06)]).T
_STYLE_HANDS, _DEVIATION_HANDS = 30, 300
"""A player's style and variance are shrunk toward their games', which count for so many hands."""
_USUAL_DEVIATION = 9
"""Of a hand of no-limit with stacks of 100 big blinds."""
_FITTED, _ITERATIONS = 20_000, 60


class TrackRecords(NamedTuple):
    """An array of each, with an entry for each player. Results are in big blinds."""

    hands: np.ndarray
    total: np.ndarray
    squares: np.ndarray
    game_mean: np.ndarray
    """Of a hand, over every seat of the games that the player was in, as is `game_variance`."""
    game_variance: np.ndarray
    decisions: np.ndarray
    """Hands with a decision before the flop."""
    extra_vpips: np.ndarray
    """How many more of those the player entered than their games' VPIP would give."""
    extra_calls: np.ndarray
    """The same for those entered without raising."""


class Estimates(NamedTuple):
    """Posterior means and deviations, in big blinds a hand."""

    means: np.ndarray
    errors: np.ndarray


def _style(records: TrackRecords) -> np.ndarray:
    """(players, 4): a 1, looseness, looseness where it is positive, and passivity."""
    loose, passive = np.array([records.extra_vpips, records.extra_calls]) / (records.decisions + _STYLE_HANDS)
    style = np.column_stack([loose, np.maximum(loose, 0), passive])
    # What some lose the others win, so the styles' effects add up to nothing.
    return np.column_stack([np.ones(len(style)), style - np.average(style, 0, records.hands)])


def _responsibilities(residuals: np.ndarray, noise: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(players, parts): the posterior probability of each part of the mixture."""
    variances = noise[:, None] + _DEVIATIONS**2
    logs = np.log(weights) - (np.log(variances) + (residuals[:, None] - _MEANS) ** 2 / variances) / 2
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _fit(
    edges: np.ndarray, noise: np.ndarray, style: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mixture's weights, and the coefficients with their covariance."""
    weights, coefficients, covariance = _WEIGHTS, _COEFFICIENTS, np.diag(_COEFFICIENT_ERRORS**2)
    for _ in range(_ITERATIONS):
        shares = _responsibilities(edges - style @ coefficients, noise, weights)
        weights = (shares.sum(axis=0) + _PRIOR_PLAYERS * _WEIGHTS) / (len(edges) + _PRIOR_PLAYERS)
        precisions = shares / (noise[:, None] + _DEVIATIONS**2)
        covariance = np.linalg.inv(
            style.T * precisions.sum(axis=1) @ style + np.diag(_COEFFICIENT_ERRORS**-2)
        )
        evidence = style.T @ (precisions * (edges[:, None] - _MEANS)).sum(axis=1)
        coefficients = covariance @ (evidence + _COEFFICIENTS / _COEFFICIENT_ERRORS**2)
    return weights, coefficients, covariance


def estimate(records: TrackRecords) -> Estimates:
    """The win rates of a field of players, each of whom has at least one hand."""
    hands, total, squares = records[:3]
    if not len(hands):
        return Estimates(np.zeros(0), np.zeros(0))
    games = np.maximum(records.game_variance, 1e-4)
    own = win_rates.variance(hands, total, squares)
    deviation = np.sqrt(((hands - 1) * own + _DEVIATION_HANDS * games) / (hands - 1 + _DEVIATION_HANDS))
    unit = np.sqrt(_USUAL_DEVIATION * deviation)
    # One huge pot has no variance of its own, and would pass for skill.
    errors = np.maximum(win_rates.standard_error(hands, total, squares, games), np.sqrt(squares) / hands)
    edges, noise = (total / hands - records.game_mean) / unit, (errors / unit) ** 2
    style = _style(records)

    longest = np.argsort(-hands, kind="stable")[:_FITTED]
    weights, coefficients, covariance = _fit(edges[longest], noise[longest], style[longest])
    residuals = edges - style @ coefficients
    shares = _responsibilities(residuals, noise, weights)
    trust = _DEVIATIONS**2 / (noise[:, None] + _DEVIATIONS**2)
    means = _MEANS + trust * (residuals[:, None] - _MEANS)
    mean = (shares * means).sum(axis=1)
    variance = (shares * (trust * noise[:, None] + (means - mean[:, None]) ** 2)).sum(axis=1)
    variance += (1 - (shares * trust).sum(axis=1)) ** 2 * (style @ covariance * style).sum(axis=1)
    return Estimates(records.game_mean + unit * (style @ coefficients + mean), unit * np.sqrt(variance))
