"""Empirical Bayes estimates of win rates, under a heavy-tailed prior whose mean depends on style.

A true win rate is the mean of the player's games, plus an edge. Edges grow with the pots, but more slowly, so
their unit is the geometric mean of the player's standard deviation a hand and the usual one: in an ordinary
game an edge of 0.01 is 9 bb/100. An edge is a linear function of style, plus a draw from a mixture of
normals. EM fits the coefficients and the mixture's weights to the field. Both have priors, so that a small
field gets the values of an ordinary one. The whole is fitted at several scales, which are averaged by their
evidence, since the players of some fields differ far more than those of others.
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
_NEARLY_NORMAL = 0.25 * _WEIGHTS + 0.75 * (_DEVIATIONS == 0.01)
_FIELDS = [
    (0.8, 1, _WEIGHTS),
    (0.1, 2, _NEARLY_NORMAL),
    (0.05, 4, _NEARLY_NORMAL),
    (0.03, 8, _NEARLY_NORMAL),
    (0.02, 16, _NEARLY_NORMAL),
]
"""Kinds of field: the prior probability, the scale of the edges, and the mixture's weights."""
_FITTED, _ITERATIONS = 5000, 30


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


def _densities(residuals: np.ndarray, noise: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Each player's posterior probability of each part of the mixture, and the log likelihood of them all."""
    variances = noise[:, None] + _DEVIATIONS**2
    logs = np.log(weights) - (np.log(variances) + (residuals[:, None] - _MEANS) ** 2 / variances) / 2
    totals = np.logaddexp.reduce(logs, axis=1, keepdims=True)
    return np.exp(logs - totals), float(totals.sum())


class _Prior(NamedTuple):
    weights: np.ndarray
    coefficients: np.ndarray
    covariance: np.ndarray
    """Of the coefficients."""
    log_evidence: float
    """Laplace's approximation, up to a constant."""


def _fit(edges: np.ndarray, noise: np.ndarray, style: np.ndarray, usual: np.ndarray) -> _Prior:
    weights, coefficients, covariance = usual, _COEFFICIENTS, np.diag(_COEFFICIENT_ERRORS**2)
    for _ in range(_ITERATIONS):
        shares = _densities(edges - style @ coefficients, noise, weights)[0]
        weights = (shares.sum(axis=0) + _PRIOR_PLAYERS * usual) / (len(edges) + _PRIOR_PLAYERS)
        precisions = shares / (noise[:, None] + _DEVIATIONS**2)
        covariance = np.linalg.inv(
            style.T * precisions.sum(axis=1) @ style + np.diag(_COEFFICIENT_ERRORS**-2)
        )
        evidence = style.T @ (precisions * (edges[:, None] - _MEANS)).sum(axis=1)
        coefficients = covariance @ (evidence + _COEFFICIENTS / _COEFFICIENT_ERRORS**2)
    log_prior = _PRIOR_PLAYERS * usual @ np.log(weights / usual)
    log_prior -= np.square((coefficients - _COEFFICIENTS) / _COEFFICIENT_ERRORS).sum() / 2
    log_likelihood = _densities(edges - style @ coefficients, noise, weights)[1]
    return _Prior(
        weights, coefficients, covariance, log_likelihood + log_prior + np.linalg.slogdet(covariance)[1] / 2
    )


def _moments(shares: np.ndarray, means: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of a mixture, whose parts run along the last axis."""
    mean = (shares * means).sum(axis=1)
    return mean, (shares * (variances + (means - mean[:, None]) ** 2)).sum(axis=1)


def _posterior(edges: np.ndarray, noise: np.ndarray, style: np.ndarray, prior: _Prior) -> np.ndarray:
    """(2, players): the mean and variance of each edge."""
    expected = style @ prior.coefficients
    shares = _densities(edges - expected, noise, prior.weights)[0]
    trust = _DEVIATIONS**2 / (noise[:, None] + _DEVIATIONS**2)
    mean, variance = _moments(
        shares, _MEANS + trust * ((edges - expected)[:, None] - _MEANS), trust * noise[:, None]
    )
    variance += (1 - (shares * trust).sum(axis=1)) ** 2 * (style @ prior.covariance * style).sum(axis=1)
    return np.array([expected + mean, variance])


def estimate(records: TrackRecords, *, everyone: bool = True) -> Estimates:
    """The win rates of players who each have a hand or more. With `everyone`, they filled all the seats."""
    hands, total, squares = records[:3]
    if not len(hands):
        return Estimates(np.zeros(0), np.zeros(0))
    games = np.maximum(records.game_variance, 1e-4)
    own = win_rates.variance(hands, total, squares)
    deviation = np.sqrt(((hands - 1) * own + _DEVIATION_HANDS * games) / (hands - 1 + _DEVIATION_HANDS))
    # One huge pot has no variance of its own, and would pass for skill.
    errors = np.maximum(win_rates.standard_error(hands, total, squares, games), np.sqrt(squares) / hands)
    style, longest = _style(records), np.argsort(-hands, kind="stable")[:_FITTED]

    posteriors, logs = [], []
    for chance, scale, weights in _FIELDS:
        unit = scale * np.sqrt(_USUAL_DEVIATION * deviation)
        edges, noise = (total / hands - records.game_mean) / unit, (errors / unit) ** 2
        divisors = [1, scale, scale, scale]  # style is worth the same in any field
        prior = _fit(edges[longest], noise[longest], style[longest] / divisors, weights)
        posteriors.append(_posterior(edges, noise, style / divisors, prior) * [unit, unit**2])
        logs.append(prior.log_evidence + np.log(chance) - len(longest) * np.log(scale))
    mean, variance = _moments(np.exp(logs - np.logaddexp.reduce(logs)), *np.stack(posteriors, axis=-1))
    if everyone:
        # The edges add up to nothing. The least certain take up most of what their estimates leave over.
        mean -= hands * variance * (hands @ mean) / (np.square(hands, dtype=float) @ variance)
    return Estimates(records.game_mean + mean, np.sqrt(variance))
