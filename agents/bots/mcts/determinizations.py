"""Determinizations: sampled deals of the rest of the board, and of a holding from each opponent's range."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....engine.compiled import compiled
from ....engine.fast.state import State
from ....engine.strength.equity import draw
from ....engine.strength.evaluator import CARD_MASKS, HOLDING_MASKS, mask_rank
from ..buckets import STRENGTHS, bucket_of

RUN_OUTS, PER_RUN_OUT = 92, 4  # twice round the 46 rivers that can follow a turn
DEALS = RUN_OUTS * PER_RUN_OUT
_REFERENCES = 128
# Coprime with DEALS and different for each seat, so that the seats' holdings are unrelated.
_STRIDES = (141, 101, 109, 85, 79, 155, 107, 133, 67, 97)
_MISSING = (5, 2, 1, 0)
# Importance sampling: strong holdings decide the big pots, so heads-up they are drawn more often.
_OVERSAMPLING = 1 / np.sqrt(1.05 - STRENGTHS)
_COMMITMENT = (2 * STRENGTHS - 1).clip(0) ** 2


class Determinizations(NamedTuple):
    """The last axis of each array runs over the sampled deals."""

    weights: NDArray[np.float32]
    """They sum to 1."""
    buckets: NDArray[np.uint8]
    """By seat and round."""
    losses: NDArray[np.float32]
    """By seat: 1 where it beats the searcher at a showdown, a half for a tie."""
    payoffs: NDArray[np.float32]
    """By seat, from -1 to 1: the implied odds of later betting, which takes two strong hands."""


@compiled
def sample_boards(
    board: int, own: int, round: int, count: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Board masks by sample and round. One deck is dealt until it runs out, so that cards come evenly."""
    deck, size = np.empty(len(CARD_MASKS), dtype=np.int64), 0
    for card in CARD_MASKS:
        if not card & (board | own):
            deck[size] = card
            size += 1
    boards, used = np.full((count, 4), board, dtype=np.int64), 0
    for sample in range(count):
        used = 0 if used + _MISSING[round] > size else used
        for later in range(round + 1, 4):
            cards = 3 if later == 1 else 1
            boards[sample, later] = boards[sample, later - 1] | draw(deck[:size], used, cards, rng)
            used += cards
    return boards


@compiled
def rank_references(board: int, ranks: NDArray[np.int16], rng: np.random.Generator) -> None:
    """Fill in the ranks of holdings spread evenly over those that a board allows."""
    at, count = int(rng.random() * len(HOLDING_MASKS)), 0
    while count < len(ranks):
        at = (at + 505) % len(HOLDING_MASKS)  # the golden section, and coprime with 1,326
        if not HOLDING_MASKS[at] & board:
            ranks[count] = mask_rank(HOLDING_MASKS[at] | board)
            count += 1


@compiled
def share_beaten(rank: int, references: NDArray[np.int16]) -> float:
    """Hand strength, estimated from the ranks of some other holdings."""
    score, own = np.int16(0), np.int16(rank)
    for at in range(len(references)):
        score = np.int16(score + (own > references[at]) + (own >= references[at]))
    return int(score) / (2 * len(references))


@compiled
def _deal_range(
    chances: NDArray[np.float64], taken: NDArray[np.int64], seat: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """A holding for each deal, spread evenly over a range, and clear of the cards `taken` there."""
    up_to = np.cumsum(chances)
    holdings, start = np.empty(DEALS, dtype=np.int64), rng.random()
    stride = _STRIDES[seat]
    for deal in range(DEALS):
        point, holding = (deal * stride % DEALS + start) / DEALS, 0
        for _ in range(50):
            holding = min(int(np.searchsorted(up_to, point * up_to[-1], side="right")), len(up_to) - 1)
            if not HOLDING_MASKS[holding] & taken[deal]:
                break
            point = rng.random()
        while HOLDING_MASKS[holding] & taken[deal]:  # the whole range is blocked
            holding = int(rng.random() * len(up_to))
        holdings[deal] = holding
        taken[deal] |= HOLDING_MASKS[holding]
    return holdings


@compiled
def determinize(
    spot: State,
    own: int,
    board: int,
    known: NDArray[np.uint8],
    ranges: NDArray[np.float64],
    rng: np.random.Generator,
) -> Determinizations:
    """Deals for the actor, who holds `own`. `known` is `board_buckets`, and `ranges` goes by seat."""
    hero, now = spot.actor, spot.round
    boards = sample_boards(board, HOLDING_MASKS[own], now, RUN_OUTS, rng)
    taken, weights = np.empty(DEALS, dtype=np.int64), np.empty(DEALS, dtype=np.float32)
    for deal in range(DEALS):
        taken[deal] = boards[deal // PER_RUN_OUT, 3] | HOLDING_MASKS[own]
    holdings, oversampled = np.full((spot.seats, DEALS), own, dtype=np.int64), spot.in_hand == 2
    weights[:] = 1.0
    for seat in range(spot.seats):
        if spot.live[seat] and seat != hero:
            chances = ranges[seat].copy()
            for holding in range(len(chances) if oversampled else 0):
                chances[holding] *= _OVERSAMPLING[known[now, holding]]
            dealt = _deal_range(chances, taken, seat, rng)
            for deal in range(DEALS):
                holdings[seat, deal] = dealt[deal]
                weights[deal] /= _OVERSAMPLING[known[now, dealt[deal]]] if oversampled else 1.0

    buckets = _bucket_deals(spot, holdings, boards, known, rng)
    losses = np.zeros((spot.seats, DEALS), dtype=np.float32)
    payoffs, total = np.zeros((spot.seats, DEALS), dtype=np.float32), weights.sum()
    for deal in range(DEALS):
        weights[deal] /= total
        full = boards[deal // PER_RUN_OUT, 3]
        mine = mask_rank(HOLDING_MASKS[own] | full)
        for seat in range(spot.seats):
            if spot.live[seat] and seat != hero:
                theirs = mask_rank(HOLDING_MASKS[holdings[seat, deal]] | full)
                losses[seat, deal] = 0.5 * (theirs > mine) + 0.5 * (theirs >= mine)
                committed = min(_COMMITMENT[buckets[hero, 3, deal]], _COMMITMENT[buckets[seat, 3, deal]])
                payoffs[seat, deal] = committed * (1 - 2 * losses[seat, deal])
    return Determinizations(weights, buckets, losses, payoffs)


@compiled
def _bucket_deals(
    spot: State,
    holdings: NDArray[np.int64],
    boards: NDArray[np.int64],
    known: NDArray[np.uint8],
    rng: np.random.Generator,
) -> NDArray[np.uint8]:
    buckets = np.zeros((spot.seats, 4, DEALS), dtype=np.uint8)
    references = np.empty(_REFERENCES, dtype=np.int16)
    for seat in range(spot.seats):
        for deal in range(DEALS):
            buckets[seat, spot.round, deal] = known[spot.round, holdings[seat, deal]]
    for round in range(spot.round + 1, 4):
        for deal in range(DEALS):
            board = boards[deal // PER_RUN_OUT, round]
            if deal % PER_RUN_OUT == 0:
                rank_references(board, references, rng)
            for seat in range(spot.seats):
                if spot.live[seat]:
                    cards = int(HOLDING_MASKS[holdings[seat, deal]])
                    strength = share_beaten(mask_rank(cards | board), references)
                    buckets[seat, round, deal] = bucket_of(cards, board, round, strength)
    return buckets
