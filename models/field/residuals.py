"""What a player does that the networks do not expect: forests for the actions, and shifts for the sizes."""

import numpy as np
from numpy.typing import NDArray

from ..forest import Floats, Forest, from_tree, join
from ..sizes import ALL_IN, CLASSES, NO_SIZE, SPOTS
from .model import SIZES_START
from .ramps import USED

_TREES, _LEAF, _DEPTH, _ROWS = 6, 20, 8, 4000
"""Trees for each cross-validation fold; the fewest decisions in a leaf; and the most that shape one tree."""
_RIDGE = 5.0
"""Added to the curvature of a leaf, which keeps its step small when its decisions are few."""
_PSEUDO_COUNT = 0.7


def residual_forest(
    rows: Floats, actions: NDArray[np.int64], expected: Floats, rng: np.random.Generator
) -> Forest:
    """A random forest of the residuals. Each leaf takes a regularised Newton step in the logits."""
    from sklearn.tree import DecisionTreeRegressor

    if len(rows) < 2 * _LEAF:
        return join([], SIZES_START)
    residuals, spreads = np.eye(SIZES_START)[actions] - expected, expected * (1 - expected)
    rows, trees = np.ascontiguousarray(rows[:, USED]), []
    for _ in range(_TREES):
        sample = rng.integers(len(rows), size=min(len(rows), _ROWS))
        tree = DecisionTreeRegressor(
            min_samples_leaf=_LEAF, max_depth=_DEPTH, max_features=0.15, random_state=rng.integers(2**31)
        ).fit(rows[sample], residuals[sample], check_input=False)
        leaves, size = tree.apply(rows, check_input=False), tree.tree_.node_count
        sums = [[np.bincount(leaves, column, size) for column in table.T] for table in (residuals, spreads)]
        values = np.transpose(sums[0]) / (np.transpose(sums[1]) + _RIDGE)
        trees.append(from_tree(tree.tree_, USED, values))
    return join(trees, SIZES_START, 1 / len(trees))


def size_shifts(decisions: np.ndarray, expected: Floats) -> Floats:
    """(spots, classes): how much more or less often the player used each size than expected, as logits."""
    sized = decisions["size_class"] != NO_SIZE
    spots, expected = decisions["spot"][sized], expected[sized]
    member, shifts = np.eye(len(SPOTS))[spots].T, np.zeros((len(SPOTS), CLASSES))
    used = member @ np.eye(CLASSES)[decisions["size_class"][sized]]
    for _ in range(8):  # iterative scaling, with a gamma prior on each factor
        found = expected * np.exp(shifts[spots])
        due = member @ (found / found.sum(axis=1, keepdims=True)) / np.exp(shifts)
        shifts = np.log((used + _PSEUDO_COUNT) / (due + _PSEUDO_COUNT))
    return shifts.astype(np.float32)


def usual_sizes(decisions: np.ndarray, otherwise: Floats) -> Floats:
    """(spots, classes but all-in): the median of the sizes that were used in each."""
    sizes = otherwise.copy()
    sized = decisions[(decisions["size_class"] != NO_SIZE) & (decisions["size_class"] != ALL_IN)]
    cells = sized["spot"] * ALL_IN + sized["size_class"]
    for cell in np.unique(cells):
        found = np.sort(sized["size"][cells == cell])
        sizes.flat[cell] = min(max(found[(len(found) - 1) // 2], 0), 1000)
    return sizes
