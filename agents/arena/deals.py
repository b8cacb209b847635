"""The chance in a match, fixed by its seed: the cards, and the draws that pick moves from policies."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine import Move, View
from ...engine.cards import DECK
from ...engine.kinds import kind_of
from ...schema.hand import Cards
from ..agent import Policy
from .faults import check_move, check_policy

DRAWS_PER_SEAT = 8
_CHUNK = 128
_DECKS = np.tile(np.arange(len(DECK)), (_CHUNK, 1))
_CARDS = np.array(DECK, dtype=object)


class SeededDeal(NamedTuple):
    """All the chance of one hand. Every rotation gets the same, so that most of it cancels."""

    holdings: list[Cards]
    board: Cards
    draws: list[float]
    """Uniform numbers for each seat's first two moves of each round; -1 once used."""
    seed: int
    """For any further draws, and for the sampling that measures luck."""

    def next_draw(self, view: View) -> float:
        """A point from 0 to 1 for a decision."""
        first = DRAWS_PER_SEAT * view.seat + 2 * view.round
        for at in (first, first + 1):
            if (point := self.draws[at]) >= 0:
                self.draws[at] = -1.0
                return point
        return further_draw(self.seed, len(view.actions))


def further_draw(seed: int, actions: int) -> float:
    """The draw for a seat's third or later move in a round, after so many actions in the hand."""
    return Random(seed + actions).random()


class DealArrays(NamedTuple):
    """`SeededDeal`s, one to a row."""

    cards: NDArray[np.int64]
    """Indices into `DECK`: two for each seat, then the board."""
    draws: NDArray[np.float64]
    seeds: NDArray[np.int64]

    def unpacked(self) -> list[SeededDeal]:
        rows = zip(_CARDS[self.cards].tolist(), self.draws.tolist(), self.seeds.tolist(), strict=True)
        return [
            SeededDeal(list(zip(cards[:-5:2], cards[1:-5:2], strict=True)), tuple(cards[-5:]), draws, seed)
            for cards, draws, seed in rows
        ]


class Deals:
    """The deals of a match without end: one at a time with `next`, or many with `take`, but not both.

    Each run has a `stream` of its own, counted from 0.
    """

    def __init__(self, seats: int, seed: int, stream: int = 0) -> None:
        self._seats, self._rng = seats, np.random.default_rng([seed, stream, 0])
        self._spare = self._chunk()
        self._ready: list[SeededDeal] = []

    def _chunk(self) -> DealArrays:
        rng, seats = self._rng, self._seats
        cards = rng.permuted(_DECKS, axis=1)[:, : 2 * seats + 5]
        return DealArrays(
            cards, rng.random((_CHUNK, DRAWS_PER_SEAT * seats)), rng.integers(2**63, size=_CHUNK)
        )

    def take(self, count: int) -> DealArrays:
        chunks = [self._chunk() for _ in range(len(self._spare.seeds), count, _CHUNK)]
        columns = [np.concatenate(parts) for parts in zip(self._spare, *chunks, strict=True)]
        self._spare = DealArrays(*[column[count:] for column in columns])
        return DealArrays(*[column[:count] for column in columns])

    def __iter__(self) -> "Deals":
        return self

    def __next__(self) -> SeededDeal:
        self._ready = self._ready or self.take(_CHUNK).unpacked()[::-1]
        return self._ready.pop()


def _boldness(move: Move) -> tuple[int, int]:
    return kind_of(move), move.to


def draw(policy: Policy, point: float) -> Move:
    """The move at a point from 0 to 1, with the moves laid out from a fold to the largest raise."""
    moves = sorted(policy, key=_boldness)
    point *= sum(policy.values())
    for move in moves:
        point -= policy[move]
        if point < 0:
            return move
    return max(moves, key=policy.__getitem__)


def choose(answer: Move | Policy, view: View, deal: SeededDeal) -> tuple[Move, Policy | None]:
    """The legal move that an answer comes to, and the policy that it was drawn from."""
    if isinstance(answer, Move):
        check_move(answer, view)
        move, policy = answer, None
    else:
        check_policy(answer, view)
        policy = {move: chance for move, chance in answer.items() if chance}  # only these were checked
        move = draw(policy, deal.next_draw(view))
    return move if type(move.to) is int else Move(move.kind, int(move.to)), policy
