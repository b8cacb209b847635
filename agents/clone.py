"""A clone at the table."""

import functools

import numpy as np

from ..engine import Move, View
from ..engine.cards import HOLDING_INDEX
from ..engine.kinds import KINDS, RAISES
from ..engine.view import CALL, FOLD
from ..models.clone import Clone
from ..models.features import HOLDING_START, distinct_holdings, distinct_rows, features
from ..models.features.cards import BOARD, EVERY_HOLDING, card_rows
from ..models.field.ramps import USED
from ..models.field.translation import handicap, stand_ins
from ..models.forest import Floats
from ..models.model import Model
from ..models.paper.model import PaperModel
from ..models.sizes import Stakes
from ..schema.hand import Cards
from .agent import Policy
from .batch import Decisions, Policies
from .batch_agent import BatchAgent

_FEW = 150
"""For fewer holdings or decisions, finding those that are alike costs more than it saves."""
_raise_to = functools.lru_cache(maxsize=4096)(functools.partial(Move, "raise"))


@functools.lru_cache(maxsize=64)
def _cards_of(board: Cards, packed: bytes, power: float) -> tuple[Floats, np.ndarray | slice]:
    """The rows to ask a model about, and which of them each holding has. Searches often ask again."""
    holdings = np.frombuffer(packed, np.int64)
    if power == 1 and board and len(holdings) < _FEW:
        return np.ascontiguousarray(card_rows(board, holdings)[:, len(BOARD) :]), slice(None)
    cards, which = stand_ins(board, power) if power > 1 else distinct_holdings(board)
    needed = np.bincount(which := which[holdings], minlength=len(cards)) > 0
    return cards[needed], needed.cumsum()[which] - 1


@functools.lru_cache(maxsize=4096)
def _moves_of(facing: bool, totals: tuple[int, ...]) -> tuple[list[Move], np.ndarray]:
    """The distinct moves, and a matrix that adds a model's outputs up to them."""
    moves = [*([FOLD] if facing else []), CALL, *map(_raise_to, sorted(set(totals)))]
    outputs = [FOLD, CALL, None, *map(_raise_to, totals)]  # a raise counts by its sizes
    places = [moves.index(move) if move in moves else -1 for move in outputs]
    return moves, np.eye(len(moves) + 1, len(moves))[places]


def _answers(
    model: Model, power: float, view: View, holdings: np.ndarray
) -> tuple[list[Move], np.ndarray, np.ndarray | slice]:
    """The moves, rows of their probabilities, and which row each holding has."""
    row = features(view)
    cards, which = _cards_of(view.board, np.asarray(holdings, np.int64).tobytes(), power)
    moves, adding = _moves_of(view.to_call > 0, tuple(model.raises(view, row)) if view.can_raise else ())
    found = model.for_cards(row, cards).astype(np.float64)
    found[:, len(KINDS) :] *= found[:, RAISES, None]
    found = found[:, : len(adding)] @ adding
    return moves, found / found.sum(axis=1, keepdims=True), which


@functools.lru_cache(maxsize=1024)
def _preflop_answers(
    model: Model, power: float, view: View
) -> tuple[list[Move], np.ndarray, np.ndarray | slice]:
    """For every holding. Searches meet the same few lines again and again."""
    return _answers(model, power, view, EVERY_HOLDING)


class CloneAgent(BatchAgent):
    """Plays each action, and each size of raise, as often as its model expects the person to."""

    def __init__(self, clone: Clone) -> None:
        self.clone, self.name = clone, clone.name
        self._knows_every_game = bool(clone.started_from or clone.base)
        if isinstance(clone.model, PaperModel):
            self.answers_batches = False

    def _adapt(self, view: View) -> tuple[Model, float]:
        """The model to ask and the hand's `handicap`, which change only in an unfamiliar game."""
        clone = self.clone
        if not isinstance(clone.model, PaperModel):
            return clone.model, 1 if self._knows_every_game else handicap(clone.experience, view)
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

    def policies(self, decisions: Decisions) -> Policies:
        model, learned, limit = self.clone.model, self.clone.experience, decisions.game.rules.limit
        if self._knows_every_game or (decisions.seats <= learned.seats[2] and limit in learned.limits):
            rows = decisions.features
        else:
            rows = np.array([self._question(view)[1] for view in decisions.views()])
        # Before the flop, many of a large batch's decisions are the same to the model.
        first, which = (
            distinct_rows(rows.take(USED, axis=1)) if len(rows) > _FEW else (slice(None), slice(None))
        )
        found = model.predict_rows(rows[first]).astype(np.float64)[which]
        big_blind = decisions.game.big_blind
        stakes = {
            "called": decisions.bet + decisions.to_call,
            "pot": np.maximum(decisions.pot + decisions.to_call, 1),
            "high": np.maximum(decisions.high, big_blind),
            "big_blind": np.full(len(rows), big_blind),
            "least": decisions.min_raise,
            "most": decisions.max_raise,
            "bet": decisions.bet,
            "stack": decisions.stack,
        }
        totals = model.raise_totals(rows, np.column_stack([stakes[name] for name in Stakes._fields]))
        found[:, len(KINDS) :] *= found[:, RAISES, None]
        return Policies(found[:, np.arange(found.shape[1]) != RAISES], totals)

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        return self.policy_for(view, EVERY_HOLDING)

    def policy_for(self, view: View, holdings: np.ndarray) -> tuple[list[Move], np.ndarray]:
        question = *self._adapt(view), view.with_cards(())
        if view.board:
            moves, rows, which = _answers(*question, holdings)
            return list(moves), rows[which]
        moves, rows, which = _preflop_answers(*question)
        return list(moves), rows[np.asarray(which)[holdings]]
