"""All-in equity: the expected shares of known hands, over every run-out or a sample of them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..cards import holding_index
from ..compiled import compiled
from .evaluator import CARD_MASKS, HOLDING_MASKS, card_mask, mask_rank


@compiled
def draw(deck: NDArray[np.int64], start: int, count: int, rng: np.random.Generator) -> int:
    """Shuffle `count` random cards of `deck[start:]` to the front of that part, and return their mask."""
    mask = 0
    for place in range(start, start + count):
        other = place + int(rng.random() * (len(deck) - place))
        deck[place], deck[other] = deck[other], deck[place]
        mask |= deck[place]
    return mask


@compiled
def _sampled_boards(
    board: int, deck: NDArray[np.int64], missing: int, samples: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    boards = np.empty(samples, dtype=np.int64)
    for index in range(samples):
        boards[index] = board | draw(deck, 0, missing, rng)
    return boards


@compiled
def _all_boards(board: int, deck: NDArray[np.int64], missing: int, count: int) -> NDArray[np.int64]:
    boards = np.empty(count, dtype=np.int64)
    chosen = np.arange(missing)
    for index in range(count):
        full = board
        for place in range(missing):
            full |= deck[chosen[place]]
        boards[index] = full
        # Step to the next combination: raise the lowest card that has room, and reset those under it.
        for place in range(missing):
            chosen[place] += 1
            if place + 1 == missing or chosen[place] < chosen[place + 1]:
                break
            chosen[place] = place
    return boards


def full_boards(
    board: Sequence[str], dead: Iterable[str] = (), samples: int | None = None, seed: int = 0
) -> NDArray[np.int64]:
    """The masks of all ways to finish a board, or of `samples` random ones if there are more than that."""
    if len(board) > 5:
        raise ValueError(f"a board has at most 5 cards, not {len(board)}")
    if samples is not None and samples < 1:
        raise ValueError(f"samples must be at least 1, not {samples}")
    deck = CARD_MASKS[CARD_MASKS & card_mask([*board, *dead]) == 0]
    missing = 5 - len(board)
    count = math.comb(len(deck), missing)
    if not count:
        raise ValueError("too few cards are left to finish the board")
    if samples is None or count <= samples:
        return _all_boards(card_mask(board), deck, missing, count)
    return _sampled_boards(card_mask(board), deck, missing, samples, np.random.default_rng(seed))


@compiled
def _mean_shares(
    hands: NDArray[np.int64], boards: NDArray[np.int64], contends: NDArray[np.bool_]
) -> NDArray[np.float64]:
    shares = np.zeros(contends.shape)
    ranks = np.empty(len(hands), dtype=np.int64)
    for board in boards:
        for hand in range(len(hands)):
            ranks[hand] = mask_rank(hands[hand] | board)
        for group in range(len(contends)):
            best = winners = 0
            for hand in range(len(hands)):
                best = max(best, ranks[hand] * contends[group, hand])
            for hand in range(len(hands)):
                winners += ranks[hand] * contends[group, hand] == best
            for hand in range(len(hands)):
                shares[group, hand] += (ranks[hand] * contends[group, hand] == best) / winners
    return shares / len(boards)


def showdown_shares(
    hands: Sequence[Sequence[str]],
    board: Sequence[str] = (),
    groups: Sequence[Iterable[int]] | None = None,
    dead: Iterable[str] = (),
    samples: int | None = None,
    seed: int = 0,
) -> NDArray[np.float64]:
    """Each hand's expected share of each pot, as an array of groups by hands whose rows sum to 1.

    A group lists the indices of the hands that contend for one pot; by default all contend for one.
    The result is exact, unless there are more run-outs than `samples`: then it is an unbiased estimate.
    """
    groups = [range(len(hands))] if groups is None else groups
    contends = np.zeros((len(groups), len(hands)), dtype=np.bool_)
    for row, group in zip(contends, groups, strict=True):
        members = list(group)
        if not members or not all(0 <= member < len(hands) for member in members):
            raise ValueError(f"a group needs one or more indices of the {len(hands)} hands, not {members}")
        row[members] = True
    masks = HOLDING_MASKS[[holding_index(hand) for hand in hands]]
    boards = full_boards(board, [*dead, *(card for hand in hands for card in hand)], samples, seed)
    return _mean_shares(masks, boards, contends)
