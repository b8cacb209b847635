"""The interface that clones, built-in bots and users' bots share."""

from collections.abc import Mapping
from random import Random

import numpy as np

from ..engine import Event, Move, View
from ..engine.cards import HOLDINGS, possible

Policy = Mapping[Move, float]
"""A few legal moves with probabilities that sum to 1."""


class Agent:
    """A player. Only `policy` has to be written."""

    name: str = ""
    """Shown in results; the class's name is used when it is empty."""

    learns: bool = False
    """Whether it hears events, and so may change as it plays. Writing `observe` sets this."""
    seeded: bool = False
    """Whether its play may depend on the seed given to `start`. Writing `start` sets this."""
    answers_ranges: bool = False
    """Whether it answers for all holdings at once. Writing `range_policy` sets this."""

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        for flag, method in (("learns", "observe"), ("seeded", "start"), ("answers_ranges", "range_policy")):
            nearest = next(base for base in cls.__mro__ if flag in vars(base) or method in vars(base))
            if flag not in vars(nearest):  # a class that declares the flag has the last word
                setattr(cls, flag, True)

    def policy(self, view: View) -> Move | Policy:
        """One move, or a few with their probabilities.

        It must change nothing and give the same answer when asked again, since it may be asked about cards
        that the agent was not dealt.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a policy(self, view) method")

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        """The policy for every holding: moves, and probabilities of shape (1326, moves).

        Rows follow `holdemml.engine.HOLDINGS`, and those that clash with the board mean nothing. An agent
        that can answer for all holdings at once overrides this.
        """
        rows = {
            row: as_policy(self.policy(view.with_cards(HOLDINGS[row])))
            for row in np.flatnonzero(possible(view.board)).tolist()
        }
        moves = sorted({move for policy in rows.values() for move in policy})
        probabilities = np.zeros((len(HOLDINGS), len(moves)))
        for row, policy in rows.items():
            probabilities[row] = [policy.get(move, 0.0) for move in moves]
        return moves, probabilities

    def policy_for(self, view: View, holdings: np.ndarray) -> tuple[list[Move], np.ndarray]:
        """These rows of `range_policy`, with the columns of equal moves added up, as `mix` adds them.

        An agent for which fewer holdings are less work overrides this.
        """
        moves, probabilities = self.range_policy(view)
        if len(probabilities) != len(HOLDINGS):
            raise ValueError("there must be a row for each holding")
        rows, distinct = np.asarray(probabilities)[holdings], list(dict.fromkeys(moves))
        if len(distinct) < len(moves):
            rows = rows @ np.eye(len(distinct))[[distinct.index(move) for move in moves]]
        return distinct, rows

    def start(self, seed: int) -> None:
        """Called once on a fresh agent, before its first hand. Any randomness must come from this seed."""

    def observe(self, event: Event) -> None:
        """Hear an event. This is the only place where an agent may change as it plays."""


def as_policy(answer: Move | Policy) -> Policy:
    """An agent's answer as probabilities."""
    return {answer: 1.0} if isinstance(answer, Move) else answer


def mix(*choices: tuple[Move, float]) -> dict[Move, float]:
    """A policy from weighted moves, of which some may turn out to be the same move."""
    total = sum([weight for _, weight in choices if weight > 0])
    policy: dict[Move, float] = {}
    for move, weight in choices:
        if weight > 0:
            policy[move] = policy.get(move, 0.0) + weight / total
    return policy


def sample(answer: Move | Policy, rng: Random) -> Move:
    """Draw a move from an agent's answer."""
    if isinstance(answer, Move):
        return answer
    point = rng.random()
    for move, probability in answer.items():
        point -= probability
        if point < 0:
            return move
    return max(answer, key=answer.__getitem__)
