"""Inference in the network of `bayesian`, and the one table that it learns: an opponent's actions by type.

An opponent's type in each round depends on its final type, so the actions of earlier rounds still count.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....engine import View
from ....engine.kinds import kind_of
from ....engine.strength.evaluator import card_mask
from ....schema import Action
from .hand_types import TYPES, Floats, card_tables, hand_type

ACTIONS = ("fold", "call", "raise", "check", "bet")
DID_FOLD, DID_CALL, DID_RAISE, DID_CHECK, DID_BET = range(5)
_PRIOR = 4.0  # the actions that the starting table counts for, in each row


def _stranger() -> Floats:
    """Counts by round, type and action, in which better types fold less and raise more."""
    after = np.array(
        [0, 0.05, 0.1, 0.15, 0.25, 0.45, 0.55, 0.65, 0.7, 0.75, 0.75, 0.85, 0.9, 0.9, 0.95, 1, 1]
    )
    before = np.array([0.1, 0.25, 0.35, 0.45, 0.6, 0.7, 0.9, *[1.0] * (TYPES - 7)])
    worth = np.array([before, after, after, after])
    folds, raises, bets = 0.01 + 0.7 * (1 - worth) ** 2, 0.03 + 0.4 * worth**3, 0.12 + 0.65 * worth**2
    return _PRIOR * np.stack([folds, 1 - folds - raises, raises, 1 - bets, bets], axis=-1)


class Finding(NamedTuple):
    """An action as the network sees it."""

    seat: int
    round: int
    action: int
    board: int
    """The type of the board."""

    @classmethod
    def of(cls, view: View, action: Action) -> "Finding":
        kind = kind_of(action)
        return cls(view.seat, view.round, kind if view.to_call else max(kind, DID_CALL) + 2, board_type(view))


def board_type(view: View) -> int:
    return hand_type(card_mask(view.board))


class Opponent:
    """The action node of one opponent."""

    def __init__(self) -> None:
        self.counts = _stranger()
        self._normalise()

    def _normalise(self) -> None:
        facing, free = self.counts[..., :DID_CHECK], self.counts[..., DID_CHECK:]
        self.chances = np.concatenate(
            [part / part.sum(axis=-1, keepdims=True) for part in (facing, free)], -1
        )
        """By round, type and action. Those that answer a bet sum to 1, and so do check and bet."""

    def _round(self, findings: Sequence[Finding], round: int, board: int) -> tuple[Floats, Floats]:
        """By final type and type now: the chance of the board, and of the board with the round's actions."""
        tables = card_tables()
        dealt = acted = tables.current[round] * tables.board[round, :, board]
        for finding in findings:
            if finding.round == round:
                acted = acted * self.chances[round, :, finding.action]
                acted /= acted.max()  # a long raising war would underflow
        return dealt, acted

    def likelihood(self, findings: Sequence[Finding], round: int, board: int) -> Floats:
        """How well each final type and type now fit this opponent's findings and the board of one round."""
        fit = self._round(findings, round, board)[1]
        for other, seen in {(finding.round, finding.board) for finding in findings if finding.round != round}:
            dealt, acted = self._round(findings, other, seen)
            fit = fit * (acted.sum(axis=1) / (dealt.sum(axis=1) + 1e-300))[:, None]
        return fit

    def credit(self, findings: Sequence[Finding], types: Sequence[int]) -> None:
        """Learn from a hand that was shown, given its type in each round."""
        for finding in findings:
            self.counts[finding.round, types[finding.round], finding.action] += 1
        self._normalise()

    def spread(self, findings: Sequence[Finding], best: int = TYPES - 1) -> None:
        """Learn from a hand that was not shown and ended no better than `best`: each type gets its share."""
        final = card_tables().final * (np.arange(TYPES) <= best)
        for round, board in {(finding.round, finding.board) for finding in findings}:
            belief = final @ self.likelihood(findings, round, board)
            for finding in findings:
                if finding.round == round:
                    self.counts[round, :, finding.action] += belief / belief.sum()
        self._normalise()


class Outlook(NamedTuple):
    """What the network expects of a move. Each array has an entry for each own type now."""

    win: Floats
    """The chance to win, given that someone stays."""
    stays: Floats
    """By opponent: the chance that it stays, given that someone does."""


def outlook(round: int, fits: Floats, folds: Floats) -> Outlook:
    """`fits` is each opponent's `likelihood`, and `folds` its chance to fold to the move with each type."""
    tables = card_tables()
    staying = (fits * (1 - folds[:, None, :])).sum(axis=2)
    evidence = fits.sum(axis=2) @ tables.opponent.T + 1e-300
    stays = staying @ tables.opponent.T / evidence
    beaten = staying @ (tables.opponent * tables.win).T / evidence
    # Every opponent's evidence holds the one board, which must count once.
    own = tables.current[round].T * tables.final * np.exp(np.log(evidence).mean(axis=0)) + 1e-300
    nobody = (1 - stays).prod(axis=0)
    contested = own @ (1 - nobody)
    return Outlook(own @ ((1 - stays + beaten).prod(axis=0) - nobody) / contested, stays @ own.T / contested)


def final_seen_from_outside(round: int, board: int) -> Floats:
    """The chance of each final type, for someone who sees only the board."""
    tables = card_tables()
    belief = tables.final * (tables.current[round] @ tables.board[round, :, board])
    return belief / belief.sum()
