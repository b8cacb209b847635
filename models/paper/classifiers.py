"""The paper's choice of a classifier, redone: ten-fold error on its eight features, round by round."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...engine import decisions
from ...engine.stats.history import Played
from ...engine.stats.intervals import clustered_mean
from ...schema import ROUNDS, Player
from ..features import COLUMN, PAPER_FEATURES, features
from .model import paper_class

TEN_FOLDS = 10
CLASSIFIERS = (
    "commonest action",
    "naive Bayes",
    "logistic regression",
    "nearest neighbours",
    "support vectors",
    "neural network",
    "decision tree",
    "random forest",
)
_COLUMNS = [COLUMN[name] for name in PAPER_FEATURES]


class Decisions(NamedTuple):
    """A player's decisions in one round, each with the paper's class and the number of its hand."""

    rows: np.ndarray
    classes: np.ndarray
    hands: np.ndarray


def paper_decisions(hands: Iterable[Played], player: Player, *, all_known: bool) -> dict[str, Decisions]:
    """By round, from the hands that the player showed down, or from all where the log deals them cards."""
    found: list[list[tuple]] = [[] for _ in ROUNDS]
    for number, (hand, players, counts) in enumerate(hands):
        seat, remaining = players.index(player), hand.remaining()
        shown_down = len(remaining) > 1 and seat in remaining
        if len(hand.seats[seat].cards) == 2 and (shown_down or (all_known and hand.seats[seat].dealt)):
            for view, action in decisions(hand, counts):
                if view.seat == seat:
                    found[view.round].append((features(view)[_COLUMNS], paper_class(view, action), number))
    return {
        round: Decisions(*map(np.array, zip(*rows, strict=True)))
        for round, rows in zip(ROUNDS, found, strict=True)
        if rows
    }


def folds_by_hand(hands: np.ndarray, seed: int) -> np.ndarray:
    """Each decision's fold. Those of one hand share their cards, so they stay together."""
    distinct, which = np.unique(hands, return_inverse=True)
    return np.random.default_rng(seed).permutation(len(distinct))[which] % TEN_FOLDS


def _classifier(name: str, seed: int, examples: int) -> Any:
    from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import QuantileTransformer, StandardScaler

    classifier = {
        # Rare classes have next to no spread of their own, and would otherwise rule out everything.
        "naive Bayes": naive_bayes.GaussianNB(var_smoothing=0.01),
        "logistic regression": linear_model.LogisticRegression(max_iter=300),
        "nearest neighbours": neighbors.KNeighborsClassifier(min(5, examples)),
        "support vectors": svm.SVC(),
        "neural network": neural_network.MLPClassifier(
            (32,), learning_rate_init=0.01, max_iter=100, random_state=seed
        ),
        "decision tree": tree.DecisionTreeClassifier(min_samples_leaf=5, random_state=seed),
        "random forest": ensemble.RandomForestClassifier(100, min_samples_leaf=2, random_state=seed),
    }[name]
    # Shares of a stack have long tails, which would leave the classifiers that measure distance blind.
    ranks = QuantileTransformer(n_quantiles=min(100, examples), random_state=seed)
    return make_pipeline(ranks, StandardScaler(), classifier)


def mistakes(name: str, data: Decisions, seed: int) -> np.ndarray:
    """Whether each decision is predicted wrongly by a classifier fitted to the other nine folds."""
    folds, wrong = folds_by_hand(data.hands, seed), np.zeros(len(data.classes), bool)
    for fold in np.unique(folds):
        test = folds == fold
        rows, classes = data.rows[~test], data.classes[~test]
        seen = Counter(classes.tolist())
        if name == CLASSIFIERS[0] or len(seen) == 1:
            wrong[test] = data.classes[test] != seen.most_common(1)[0][0]
            continue
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of convergence and rare classes, which the errors show
            guesses = _classifier(name, seed, len(rows)).fit(rows, classes).predict(data.rows[test])
        wrong[test] = guesses != data.classes[test]
    return wrong


def error_rate(wrong: Sequence[np.ndarray], hands: Sequence[np.ndarray]) -> tuple[float, tuple[float, float]]:
    """The share of mistakes over some rounds, and its 95% interval with the hand as the unit."""
    rate, interval, _ = clustered_mean(np.concatenate(wrong), np.concatenate(hands))
    low, high = interval or (0.0, 1.0)
    return rate, (max(low, 0.0), min(high, 1.0))
