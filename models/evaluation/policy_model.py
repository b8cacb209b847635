"""Any agent's policy in the place of a model, so that it is scored like for like with clones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...engine import Move, View
from ...engine.kinds import KINDS, RAISES, kind_of
from ...engine.ranges import RangeTracker
from ...schema import Action
from ..model import Model


@dataclass(frozen=True, eq=False)
class PolicyModel(Model):
    """It answers for views, and not for rows of features."""

    method = "agent"

    policy: Callable[[View], Mapping[Move, float]]
    range_policy: Callable[[View], tuple[list[Move], np.ndarray]]
    forests = ()

    def answers(
        self, views: Sequence[View], actions: Sequence[Action], *, public: bool
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """As `Line.answers`."""
        policies = self._public(views, actions) if public else [self.policy(view) for view in views]
        raises = [{move.to: p for move, p in one.items() if move.kind == "raise" and p} for one in policies]
        totals = np.zeros((len(views), max(1, *map(len, raises))), np.int64)
        found = np.zeros((len(views), len(KINDS) + totals.shape[1]))
        for at, (view, policy, sizes) in enumerate(zip(views, policies, raises, strict=True)):
            for move, probability in policy.items():
                found[at, kind_of(view.fold() if move.kind == "fold" else move)] += probability
            totals[at, : len(sizes)] = list(sizes)
            found[at, len(KINDS) :][: len(sizes)] = [share / found[at, RAISES] for share in sizes.values()]
        return found, totals

    def _public(self, views: Sequence[View], actions: Sequence[Action]) -> list[Mapping[Move, float]]:
        tracker, policies = RangeTracker(), []
        for view, action in zip(views, actions, strict=True):
            tracker.remove(view.board)
            moves, probabilities = self.range_policy(view.with_cards(()))
            probabilities = np.where(tracker.live[:, None], probabilities, 0)
            policies.append(dict(zip(moves, tracker.probabilities() @ probabilities, strict=True)))
            tracker.update(probabilities @ [kind_of(move) == kind_of(action) for move in moves], floor=1e-6)
        return policies
