"""A clone at the table."""

import functools

import numpy as np

from ..engine import Move, View
from ..engine.cards import HOLDING_INDEX
from ..engine.view import CALL, FOLD
from ..models.clone import Clone
from ..models.features import HOLDING_START, distinct_holdings, features
from ..models.features.cards import EVERY_HOLDING
from ..models.field.translation import handicap, stand_ins
from ..models.model import Model
from ..models.paper.model import PaperModel
from .agent import Agent, Policy

_raise_to = functools.lru_cache(maxsize=4096)(functools.partial(Move, "raise"))


class CloneAgent(Agent):
    """Plays each action, and each size of raise, as often as its model expects the person to."""

    def __init__(self, clone: Clone) -> None:
        self.clone, self.name = clone, clone.name

    def _adapt(self, view: View) -> tuple[Model, float]:
        """The model to ask and the hand's `handicap`, which change only in an unfamiliar game."""
        clone = self.clone
        if not isinstance(clone.model, PaperModel):
            knows_every_game = clone.started_from or clone.base
            return clone.model, 1 if knows_every_game else handicap(clone.experience, view)
        return clone.model if clone.experience.covers(view.setup) else clone.model.without_thresholds, 1

    def _question(self, view: View) -> tuple[Model, np.ndarray]:
        (model, power), row = self._adapt(view), features(view)
        if power > 1:
            cards, which = stand_ins(view.board, power)
            row[HOLDING_START:] = cards[which[HOLDING_INDEX[view.cards]]]
        return model, row

    def policy(self, view: View) -> Policy:
        model, row = self._question(view)
        fold, call, raising, *shares = model.predict(row).tolist()
        total = fold + call + raising
        policy = {FOLD: fold / total} if fold else {}
        if call:
            policy[CALL] = call / total
        if raising:
            raising /= total * sum(shares)
            for move, share in zip(map(_raise_to, model.raises(view, row)), shares, strict=True):
                if share:
                    policy[move] = policy.get(move, 0.0) + raising * share
        return policy

    def move_at(self, view: View, point: float) -> Move:
        """What a match draws from `policy` at this point, without working out the sizes unless it raises."""
        model, row = self._question(view)
        fold, call, raising, *shares = model.predict(row).tolist()
        point *= fold + call + raising
        if point < fold:
            return FOLD
        if point < fold + call or not raising:
            return CALL
        point = (point - fold - call) / raising * sum(shares)
        sizes = sorted([pair for pair in zip(model.raises(view, row), shares, strict=True) if pair[1]])
        for to, share in sizes:
            if (point := point - share) < 0:
                return _raise_to(to)
        return _raise_to(sizes[-1][0])

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        return self.policy_for(view, EVERY_HOLDING)

    def policy_for(self, view: View, holdings: np.ndarray) -> tuple[list[Move], np.ndarray]:
        (model, power), row = self._adapt(view), features(view.with_cards(()))
        cards, which = stand_ins(view.board, power) if power > 1 else distinct_holdings(view.board)
        needed, which = np.unique(which[holdings], return_inverse=True)
        probabilities = model.for_cards(row, cards[needed]).astype(np.float64)
        moves, columns = [FOLD, CALL], probabilities[:, :2]
        if view.can_raise:
            totals = model.raises(view, row)
            distinct = sorted(set(totals))
            moves += map(_raise_to, distinct)
            shares = probabilities[:, 3:] @ np.equal.outer(totals, distinct)
            columns = np.hstack([columns, probabilities[:, 2:3] * shares])
        if not view.to_call:
            moves, columns = moves[1:], columns[:, 1:]
        return moves, (columns / columns.sum(axis=1, keepdims=True))[which]
