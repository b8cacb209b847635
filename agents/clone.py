"""A clone at the table."""

import numpy as np

from ..engine import Move, View
from ..engine.view import CALL, FOLD
from ..models.clone import Clone
from ..models.features import distinct_holdings, features
from .agent import Agent, Policy


class CloneAgent(Agent):
    """Plays each action, and each size of raise, as often as its model expects the person to."""

    def __init__(self, clone: Clone) -> None:
        self.clone, self.name = clone, clone.name

    def policy(self, view: View) -> Policy:
        model, row = self.clone.model, features(view)
        fold, call, raising, *shares = model.predict(row).tolist()
        total = fold + call + raising
        policy = {FOLD: fold / total} if fold else {}
        if call:
            policy[CALL] = call / total
        if raising:
            raising /= total * sum(shares)
            for to, share in zip(model.raises(view, row), shares, strict=True):
                if share:
                    move = Move("raise", to)
                    policy[move] = policy.get(move, 0.0) + raising * share
        return policy

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        return self._for_cards(view, *distinct_holdings(view.board))

    def policy_for(self, view: View, holdings: np.ndarray) -> tuple[list[Move], np.ndarray]:
        cards, which = distinct_holdings(view.board)
        needed, which = np.unique(which[holdings], return_inverse=True)
        return self._for_cards(view, cards[needed], which)

    def _for_cards(self, view: View, cards: np.ndarray, which: np.ndarray) -> tuple[list[Move], np.ndarray]:
        model, row = self.clone.model, features(view.with_cards(()))
        chances = model.for_cards(row, cards).astype(np.float64)
        moves, columns = [FOLD, CALL], chances[:, :2]
        if view.can_raise:
            totals = model.raises(view, row)
            distinct = sorted(set(totals))
            moves += [Move("raise", to) for to in distinct]
            columns = np.hstack(
                [columns, chances[:, 2:3] * (chances[:, 3:] @ np.equal.outer(totals, distinct))]
            )
        if not view.to_call:
            moves, columns = moves[1:], columns[:, 1:]
        return moves, (columns / columns.sum(axis=1, keepdims=True))[which]
