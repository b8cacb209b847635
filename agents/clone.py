"""A clone at the table."""

import functools

import numpy as np

from ..engine import Move, View
from ..engine.cards import HOLDING_INDEX
from ..engine.view import CALL, FOLD
from ..models.card_features import EVERY_HOLDING
from ..models.clone import Clone
from ..models.features import HOLDING_START, distinct_holdings, features
from ..models.translation import handicap, stand_ins
from .agent import Agent, Policy

_raise_to = functools.lru_cache(maxsize=4096)(functools.partial(Move, "raise"))


class CloneAgent(Agent):
    """Plays each action, and each size of raise, as often as its model expects the person to."""

    def __init__(self, clone: Clone) -> None:
        self.clone, self.name = clone, clone.name

    def _handicap(self, view: View) -> float:
        return (
            handicap(self.clone.experience, view) if self.clone.field else 1
        )  # the paper's stays as published

    def policy(self, view: View) -> Policy:
        model, row = self.clone.model, features(view)
        if (power := self._handicap(view)) > 1:
            cards, which = stand_ins(view.board, power)
            row[HOLDING_START:] = cards[which[HOLDING_INDEX[view.cards]]]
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

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        return self.policy_for(view, EVERY_HOLDING)

    def policy_for(self, view: View, holdings: np.ndarray) -> tuple[list[Move], np.ndarray]:
        model, row, power = self.clone.model, features(view.with_cards(())), self._handicap(view)
        cards, which = stand_ins(view.board, power) if power > 1 else distinct_holdings(view.board)
        needed, which = np.unique(which[holdings], return_inverse=True)
        chances = model.for_cards(row, cards[needed]).astype(np.float64)
        moves, columns = [FOLD, CALL], chances[:, :2]
        if view.can_raise:
            totals = model.raises(view, row)
            distinct = sorted(set(totals))
            moves += map(_raise_to, distinct)
            shares = chances[:, 3:] @ np.equal.outer(totals, distinct)
            columns = np.hstack([columns, chances[:, 2:3] * shares])
        if not view.to_call:
            moves, columns = moves[1:], columns[:, 1:]
        return moves, (columns / columns.sum(axis=1, keepdims=True))[which]
