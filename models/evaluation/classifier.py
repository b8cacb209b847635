"""Whether a classifier can tell a clone's decisions from the person's: a classifier two-sample test."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.kinds import KINDS, RAISES
from ...engine.stats.intervals import clustered_mean
from ..features import COLUMN
from ..forest import Floats

WATCHED = 50
"""The hands that the classifier sees before it has to say whose they are."""
CONTEXT = [
    COLUMN[name] for name in ("street", "order", "raises", "own_action", "own_previous", "pot_odds", "ehs")
]
"""What it knows of each decision, besides the move. The last is the hand's strength."""
_LEAST_HANDS, _MOST_DECISIONS, _CV_FOLDS = 200, 4000, 3
_ROUND_AMOUNTS = (1, 2, 4, 10, 20)
"""As parts of the big blind."""


def draw_moves(
    probabilities: NDArray[np.floating], totals: NDArray, rng: np.random.Generator
) -> NDArray[np.int64]:
    """(decisions, 2): an action and a raise's total, from (decisions, 3 + sizes) and each size's total."""

    def draw(weights: NDArray[np.floating]) -> NDArray[np.intp]:
        running = weights.cumsum(axis=1)
        return (running < rng.random((len(weights), 1)) * running[:, -1:]).sum(axis=1)

    actions, sizes = draw(probabilities[:, : len(KINDS)]), draw(probabilities[:, len(KINDS) :])
    chosen = totals[np.arange(len(totals)), np.minimum(sizes, totals.shape[1] - 1)]
    return np.column_stack([np.minimum(actions, RAISES), chosen])


def move_inputs(context: Floats, stakes: NDArray, moves: NDArray) -> NDArray[np.floating]:
    """Rows for the classifier: the context and the action, and then the size in several measures."""
    called, pot, high, blind = stakes.T[:4]
    total = moves[:, 1]
    sizes = [total / blind, (total - called) / pot, total / high]
    sizes += [total * parts % blind / blind for parts in _ROUND_AMOUNTS]
    raised = np.where(moves[:, 0] == RAISES, sizes, -1).T
    return np.column_stack([np.nan_to_num(context), moves[:, 0], raised])


def held_out_log_odds(
    inputs: NDArray, real: NDArray[np.bool_], groups: NDArray, trees: int
) -> NDArray[np.float64]:
    """Each row's log-odds of being real, by gradient boosting that was fitted to the other groups."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import threadpool_limits

    found = np.zeros(len(inputs))
    with threadpool_limits(1, "openmp"):
        for test in [groups == group for group in np.unique(groups)]:
            boosting = HistGradientBoostingClassifier(
                max_iter=trees,
                max_depth=5,
                learning_rate=min(5 / trees, 0.2),
                early_stopping=False,  # pyright: ignore[reportArgumentType]
                random_state=0,
            )
            found[test] = boosting.fit(inputs[~test], real[~test]).decision_function(inputs[test])
    return found


def tell_apart(
    context: Floats, stakes: NDArray, made: NDArray, drawn: NDArray, hands: NDArray
) -> dict[str, Any] | None:
    """The AUC of a classifier that sees `WATCHED` hands, with its 95% interval. None with too few hands.

    Each real decision is set beside the move that the clone drew there. The AUC is that of sums of log-odds,
    which are close to normal.
    """
    from scipy.special import ndtr

    which = np.unique(hands, return_inverse=True)[1]
    kept = which < np.bincount(which, minlength=1).cumsum().searchsorted(_MOST_DECISIONS, "right")
    if (which := which[kept]).max(initial=0) + 1 < _LEAST_HANDS:
        return None
    inputs = np.vstack([move_inputs(context[kept], stakes[kept], moves[kept]) for moves in (made, drawn)])
    real = np.repeat([True, False], len(which))
    log_odds = held_out_log_odds(inputs, real, np.tile(which % _CV_FOLDS, 2), 12)
    person, clone = np.bincount(which, log_odds[real]), np.bincount(which, log_odds[~real])
    gap, interval, _ = clustered_mean(person - clone)
    auc, *bounds = ndtr(
        np.array([gap, *(interval or ())]) * np.sqrt(WATCHED / (person.var() + clone.var() + 1e-12))
    )
    return {"auc": float(auc), "interval": list(map(float, bounds)), "hands": len(person)}
