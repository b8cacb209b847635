"""The `paper` method: a random forest for each round, from the hands that the player showed down."""

from typing import Any

import numpy as np

from ...engine.kinds import CALLS, FOLDS, RAISES
from ...schema import ROUNDS
from ..examples import HIDDEN, Examples
from ..features import COLUMN, HOLDING_START, PAPER_FEATURES
from ..field.imputation import HiddenCards
from ..field.model import TO_CALL
from ..forest import Floats, Forest, from_tree, join
from ..model import Fitted
from .model import PAPER_CLASSES, WEAK, PaperModel, class_probabilities

PAPER_COLUMNS = [COLUMN[name] for name in PAPER_FEATURES]
LEAST_SHOWDOWNS = 10
_TREES = 100
_MOST_ROWS = 2000
"""For one tree, and for fitting a threshold."""


def shown_down(lines: np.ndarray) -> np.ndarray:
    return lines["showdown"] & (lines["holding"] != HIDDEN)


def fit_classifier(rows: Floats, classes: np.ndarray, seed: int) -> Any:
    """scikit-learn's forest on the paper's eight columns of the rows."""
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(
        _TREES, max_samples=min(len(rows), _MOST_ROWS), random_state=seed, n_jobs=1
    )
    return forest.fit(rows[:, PAPER_COLUMNS], classes)


def as_forest(classifier: Any) -> Forest:
    """A forest from `fit_classifier` as arrays that give the probabilities of `PAPER_CLASSES`."""
    trees = []
    for tree in [estimator.tree_ for estimator in classifier.estimators_]:
        values = np.zeros((tree.node_count, len(PAPER_CLASSES)))
        values[:, classifier.classes_] = tree.value[:, 0] / tree.value[:, 0].sum(axis=1, keepdims=True)
        trees.append(from_tree(tree, PAPER_COLUMNS, values))
    return join(trees, len(PAPER_CLASSES), 1 / len(trees))


def fit_paper(examples: Examples, rng: np.random.Generator) -> Fitted:
    """One player's model, from their lines alone."""
    if np.any(examples.lines["holding"] == HIDDEN):
        # Only the fold thresholds use these: the paper knows nothing of unseen cards, so any are as likely.
        HiddenCards(examples, rng).draw(lambda chosen, cards, _: np.zeros((len(chosen), cards.shape[1])))
    rest = examples.take(examples.lines["cv_fold"] != 0)
    tests: dict = {0: (_fit(rest, rng), None)} if shown_down(rest.lines).any() else {}
    return Fitted(_fit(examples, rng), None, tests)


def _fit(examples: Examples, rng: np.random.Generator) -> PaperModel:
    rows, decisions = examples.rows, examples.decisions
    faced, before = rows[:, TO_CALL] > 0, decisions["round"] == 0
    entered = before & ((decisions["action"] == RAISES) | (decisions["action"] == CALLS) & faced)
    weak_fold = 1 - len(np.unique(decisions["line"][entered])) / len(examples.lines)
    shown = shown_down(examples.lines)[decisions["line"]]
    forests, thresholds = [], []
    for round in range(len(ROUNDS)):
        inside = decisions["round"] == round
        taught = shown & inside if np.any(shown & inside) else shown
        forests.append(
            as_forest(fit_classifier(rows[taught], decisions["paper"][taught], int(rng.integers(2**31))))
        )
        asked = rng.permutation(np.flatnonzero(inside & faced))[:_MOST_ROWS]
        folds = float(np.sum(decisions["action"][asked] == FOLDS))
        thresholds.append(_threshold(forests[-1], rows[asked], weak_fold, folds))
    return PaperModel(tuple(forests), float(np.float32(weak_fold)), np.array(thresholds, dtype=np.float32))


def _threshold(forest: Forest, rows: Floats, weak_fold: float, folds: float) -> float:
    """The threshold at which the two rules together fold as often as the player did."""
    tops = np.array([class_probabilities(forest, row, row[None, HOLDING_START:]).max() for row in rows])
    first_rule = weak_fold * (rows[:, COLUMN["hs"]] < WEAK)
    # Votes come in hundredths. Thresholds lie between them, so that rounding never decides a fold.
    options = (np.arange(_TREES) + 0.4637) / _TREES
    totals = np.array([np.where(tops < option, 1, first_rule).sum() for option in options])
    return float(options[np.abs(totals - folds).argmin()])
