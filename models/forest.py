"""Random forests as plain arrays, and the compiled walk down their trees."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.compiled import compiled, inlined

Floats = NDArray[np.float32]
LEAF = -1


class Forest(NamedTuple):
    """Trees whose leaves add up: any averaging is already in `values`."""

    roots: NDArray[np.int32]
    """(trees,): the first node of each."""
    nodes: NDArray[np.int32]
    """(nodes, 3): a feature's column, and the next node when it is at most the threshold and when above it.

    A leaf has `LEAF`, its row of `values`, and 0.
    """
    thresholds: Floats
    """(nodes,)"""
    values: Floats
    """(leaves, outputs)"""


def join(forests: Iterable[Forest], outputs: int, weight: float = 1.0) -> Forest:
    """One forest that gives the sum of these, times `weight`. With none, it gives zeros."""
    roots, nodes = [np.zeros(0, np.int32)], [np.zeros((0, 3), np.int32)]
    thresholds, values = [np.zeros(0, np.float32)], [np.zeros((0, outputs), np.float32)]
    node_count = leaf_count = 0
    for forest in forests:
        moved = forest.nodes.copy()
        leaf = moved[:, 0] == LEAF
        moved[leaf, 1] += leaf_count
        moved[~leaf, 1:] += node_count
        roots.append(forest.roots + np.int32(node_count))
        nodes.append(moved)
        thresholds.append(forest.thresholds)
        values.append(forest.values * np.float32(weight))
        node_count, leaf_count = node_count + len(moved), leaf_count + len(forest.values)
    return Forest(*map(np.concatenate, (roots, nodes, thresholds, values)))  # pyright: ignore[reportArgumentType]


def from_tree(tree: Any, columns: Sequence[int], values: NDArray[Any]) -> Forest:
    """A fitted scikit-learn `tree_`, given each of its inputs' columns and each node's row of values."""
    leaf = tree.children_left < 0
    nodes = np.column_stack(
        [np.take(columns, np.maximum(tree.feature, 0)), tree.children_left, tree.children_right]
    )
    nodes[leaf] = (LEAF, 0, 0)
    nodes[leaf, 1] = np.arange(leaf.sum())
    # Rounded down, a threshold sends every float32 the same way as scikit-learn's float64 does.
    thresholds = tree.threshold.astype(np.float32)
    high = thresholds > tree.threshold
    thresholds[high] = np.nextafter(thresholds[high], np.float32(-np.inf))
    return Forest(np.zeros(1, np.int32), nodes.astype(np.int32), thresholds, values[leaf].astype(np.float32))


@compiled
def _leaves(
    roots: NDArray[np.int32], nodes: NDArray[np.int32], thresholds: Floats, row: Floats, cards: Floats
) -> NDArray[np.int32]:
    """The leaf that each tree reaches. All step down together, so that their waits for memory overlap."""
    inputs, shared = np.empty(len(row), np.float32), len(row) - len(cards)
    for column in range(len(inputs)):
        inputs[column] = row[column] if column < shared else cards[column - shared]
    reached, walking, count = roots.copy(), np.arange(len(roots)), len(roots)
    while count:
        kept = 0
        for at in range(count):
            tree = walking[at]
            node = reached[tree]
            column = nodes[node, 0]
            below = nodes[node, 1 + (inputs[max(column, 0)] > thresholds[node])]
            reached[tree], walking[kept] = node if column == LEAF else below, tree
            kept += column != LEAF
        count = kept
    return reached


@inlined
def _partition(
    order: NDArray[np.int64], start: int, stop: int, cards: Floats, column: int, threshold: float
) -> int:
    """Move the holdings that are not above the threshold to the front of a run, and say where they end."""
    middle = np.uint64(start)
    for at in range(np.uint64(start), np.uint64(stop)):
        holding = order[at]
        order[at], order[middle] = order[middle], holding
        middle += np.uint64(not cards[np.uint64(holding), np.uint64(column)] > threshold)
    return int(np.int64(middle))


@compiled
def add_forest(forest: Forest, row: Floats, cards: Floats, sums: Floats) -> None:
    """Add the forest's outputs to the first columns of `sums`, for one decision with each row of `cards`.

    Those replace the last columns of the row, so whole rows in their place give many decisions.
    """
    roots, nodes, thresholds, values = forest
    shared = len(row) - cards.shape[1]
    if len(cards) == 1:
        for leaf in _leaves(roots, nodes, thresholds, row, cards[0]):
            for output in range(values.shape[1]):
                sums[0, output] += values[nodes[leaf, 1], output]
        return
    # The holdings go down a tree together, as a run of `order`, and part only at a split on the cards.
    order, waiting = np.arange(len(cards)), np.empty((len(cards) + 1, 3), np.int64)
    for root in roots:
        node, start, stop, count = np.int64(root), 0, len(cards), 0
        while True:
            column = nodes[node, 0]
            if column == LEAF:
                for output in range(np.uint64(values.shape[1])):
                    value = values[nodes[node, 1], output]
                    for at in range(np.uint64(start), np.uint64(stop)):
                        sums[np.uint64(order[at]), output] += value
                if not count:
                    break
                count -= 1
                node, start, stop = waiting[count, 0], waiting[count, 1], waiting[count, 2]
            elif column < shared:
                node = nodes[node, 1 + (row[column] > thresholds[node])]
            else:
                middle = _partition(order, start, stop, cards, column - shared, thresholds[node])
                if start < middle < stop:
                    waiting[count, 0], waiting[count, 1], waiting[count, 2] = nodes[node, 2], middle, stop
                    count, stop = count + 1, middle
                node = nodes[node, 1 + (middle == start)]
