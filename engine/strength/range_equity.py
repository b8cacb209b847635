"""Strength and equity against a range: a weight for each of `HOLDINGS`, on any scale.

Card removal is exact. Where a holding is impossible, or blocks the whole range, the answer is NaN.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..cards import HOLDING_CARDS, HOLDINGS, holding_index
from ..compiled import compiled
from .equity import full_boards
from .evaluator import BEST_RANK, HOLDING_MASKS, card_mask, mask_rank, mask_ranks


def strength_against(board: Sequence[str], weights: ArrayLike) -> NDArray[np.float64]:
    """Every holding's chance of being ahead of the range on the present board, with ties as half."""
    if not 3 <= len(board) <= 5:
        raise ValueError(f"a board has 3 to 5 cards, not {len(board)}")
    return _all_against(np.array([card_mask(board)], dtype=np.int64), _checked(weights))


def equities_against(
    board: Sequence[str], weights: ArrayLike, samples: int | None = None, seed: int = 0
) -> NDArray[np.float64]:
    """Every holding's equity to the river. Exact, unless there are more run-outs than `samples`."""
    return _all_against(full_boards(board, (), samples, seed), _checked(weights))


def equity_against(
    cards: Sequence[str], board: Sequence[str], weights: ArrayLike, samples: int | None = None, seed: int = 0
) -> float:
    """One holding's equity to the river. Exact, unless there are more run-outs than `samples`."""
    holding = int(HOLDING_MASKS[holding_index(cards)])
    return _one_against(holding, full_boards(board, cards, samples, seed), _checked(weights))


def _checked(weights: ArrayLike) -> NDArray[np.float64]:
    array = np.array(weights, dtype=np.float64)
    if array.shape != (len(HOLDINGS),) or not (array.min() >= 0 and array.max() < math.inf):
        raise ValueError("a range is 1,326 finite weights, none negative, in the order of HOLDINGS")
    return array


@compiled
def _one_against(holding: int, boards: NDArray[np.int64], weights: NDArray[np.float64]) -> float:
    opposing = np.flatnonzero(weights)
    won = met = 0.0
    for board in boards:
        own = mask_rank(holding | board)
        for other in opposing:
            if not HOLDING_MASKS[other] & (holding | board):
                rank = mask_rank(HOLDING_MASKS[other] | board)
                won += weights[other] * ((own > rank) + (own >= rank))
                met += weights[other] * 2
    return won / met if met else math.nan


@compiled
def _weakest_first(ranks: NDArray[np.int16]) -> NDArray[np.int64]:
    """A counting sort of the possible holdings."""
    starts = np.zeros(BEST_RANK + 1, dtype=np.int16)
    for rank in ranks:
        starts[rank] += 1
    total = 0
    for rank in range(1, BEST_RANK + 1):
        starts[rank], total = total, total + starts[rank]
    order = np.empty(total, dtype=np.int64)
    for holding, rank in enumerate(ranks):
        if rank:
            order[starts[rank]] = holding
            starts[rank] += 1
    return order


@compiled
def _all_against(boards: NDArray[np.int64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    won, met = np.zeros(len(weights)), np.zeros(len(weights))
    for board in boards:
        ranks = mask_ranks(board)
        order = _weakest_first(ranks)
        # The weight passed so far: in all, and of the holdings with each card, which that card blocks.
        passed, with_card = 0.0, np.zeros(52)
        start = 0
        while start < len(order):
            stop = start
            while stop < len(order) and ranks[order[stop]] == ranks[order[start]]:
                holding = order[stop]
                a, b = HOLDING_CARDS[holding, 0], HOLDING_CARDS[holding, 1]
                won[holding] += passed - with_card[a] - with_card[b]
                stop += 1
            for place in range(start, stop):
                holding = order[place]
                passed += weights[holding]
                with_card[HOLDING_CARDS[holding, 0]] += weights[holding]
                with_card[HOLDING_CARDS[holding, 1]] += weights[holding]
            for place in range(start, stop):
                holding = order[place]
                a, b = HOLDING_CARDS[holding, 0], HOLDING_CARDS[holding, 1]
                won[holding] += passed - with_card[a] - with_card[b] + weights[holding]
            start = stop
        for holding in order:
            a, b = HOLDING_CARDS[holding, 0], HOLDING_CARDS[holding, 1]
            left = passed - with_card[a] - with_card[b] + weights[holding]
            if left > 1e-12 * passed:  # less is only what the subtraction rounded
                met[holding] += 2 * left
    for holding in range(len(won)):
        won[holding] = min(max(won[holding] / met[holding], 0.0), 1.0) if met[holding] else math.nan
    return won
