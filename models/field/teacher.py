"""A sound strategy for any table and any bet, from which a base model learns where real hands are silent.

It follows every player's range. It calls by equity against those ranges, and often enough that betting any
two cards does not pay (the minimum defence frequency). It bets hands that are ahead when called, with bluffs
in proportion to the size.
"""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...engine import View
from ...engine.cards import CLASSES, HOLDING_CLASS, possible
from ...engine.strength.evaluator import CARD_MASK, mask_ranks
from ...schema.hand import Cards
from ..features import BOARD_START, COLUMN
from ..features.cards import EVERY_HOLDING, card_rows
from .fold_penalty import random_share

Weights = NDArray[np.floating]
"""A number for each of `HOLDINGS`."""

_BLUFF_EQUITY = (0.35, 0.2, 0.12, 0.0)
"""By round: the equity that a good bluff has when it is called."""
_BLUFFS = (0.0, 2.0, 1.4, 1.0)
"""By round: bluffs for each value bet, as a multiple of those that let a river call break even."""
_UNREALISED = ((0.12, 0.3), (0.1, 0.2), (0.06, 0.12), (0.0, 0.0))
"""By round, in position and out of it: the share of its equity that a call loses to later betting."""
_SHOVE_DEPTH, _COMMITTED = 14, 0.4


@functools.cache
def _preflop_equities() -> NDArray[np.float64]:
    """(169, 169): each class's equity against each, over a fixed sample of boards."""
    rng, masks = np.random.default_rng(0), np.array(list(CARD_MASK.values()))
    won, met = np.zeros((2, len(CLASSES), len(CLASSES)))
    for _ in range(4000):
        ranks = mask_ranks(int(rng.choice(masks, 5, replace=False).sum()))
        drawn, shuffled = np.zeros(len(CLASSES), np.int16), rng.permutation(len(ranks))
        drawn[HOLDING_CLASS[shuffled]] = ranks[shuffled]
        both = np.outer(drawn > 0, drawn > 0)
        won += both * (1 + np.sign(drawn[:, None] - drawn))
        met += both
    return won / (2 * met)


def _above(values: Weights, threshold: float, softness: float) -> Weights:
    return 0.5 + 0.5 * np.tanh((values - threshold) / (2 * softness))


class Teacher:
    """The strategy on one board."""

    def __init__(self, board: Cards) -> None:
        self.board, self.live = board, possible(board)
        self.rows = card_rows(board, EVERY_HOLDING)
        hs, hs2, ehs, six, ppot, self._npot, near_nuts = (
            self.rows[:, COLUMN[name] - BOARD_START]
            for name in ("hs", "hs2", "ehs", "equity_6", "ppot", "npot", "near_nuts")
        )
        self._outs = 0.4 * ppot + 0.5 * np.minimum(near_nuts, ppot)
        self._hs, self._tier = hs, np.unique(hs, return_inverse=True)[1]
        self.best_first = np.argsort(-(hs2 if board else ehs + 2 * six), kind="stable")

    def _best(self, weights: Weights, share: float) -> Weights:
        """The strongest share of a range."""
        ordered, kept = weights[self.best_first], np.empty(len(weights))
        kept[self.best_first] = np.clip(share * ordered.sum() - ordered.cumsum() + ordered, 0, ordered)
        return kept

    def _ahead(self, ranges: Sequence[tuple[Weights, float]]) -> Weights:
        """Each holding's chance of beating all the ranges, each of which counts as so many opponents."""
        if not self.board:
            classes = [np.bincount(HOLDING_CLASS, weights) / weights.sum() for weights, _ in ranges]
            equities = _preflop_equities() @ np.transpose(classes)
            return (1 / (1 + (1 / equities - 1) @ [count for _, count in ranges]))[HOLDING_CLASS]
        ahead = 1.0
        for weights, count in ranges:
            tiers = np.bincount(self._tier, weights) / weights.sum()
            ahead = ahead * (tiers.cumsum() - tiers / 2) ** count
        return np.take(ahead, self._tier)

    def _equity(self, ahead: Weights) -> Weights:
        return ahead * (1 - self._npot) + (1 - ahead) * self._outs if self.board else ahead

    def policy(self, view: View, ranges: Sequence[Weights], total: int) -> NDArray[np.floating]:
        """(1326, 3): the probabilities of fold, call and a raise to `total`, given each seat's range."""
        going_on = self._goes_on(view, ranges) if view.to_call else np.ones(len(self.live))
        raising = np.zeros(len(self.live))
        if view.can_raise:
            value, raising = self._raises(view, ranges, total)
            if _first_in(view):  # a hand that is worth only a limp is mostly raised or folded
                raising, going_on = raising + 0.25 * (1 - raising) * going_on, 0.15 * going_on
            going_on = np.maximum(going_on, value)
        return np.column_stack([(1 - raising) * (1 - going_on), (1 - raising) * going_on, raising])

    def _goes_on(self, view: View, ranges: Sequence[Weights]) -> Weights:
        high, opponents = max(view.bets), _opponents(view)
        waiting = [seat for seat in opponents if view.bets[seat] < high and view.stacks[seat]]
        against = [(ranges[seat], 1.0) for seat in opponents if seat not in waiting]
        joining = 0.09 if view.pot_odds < 0.42 else 0.03
        against += [(self._best(ranges[seat], 0.2), joining) for seat in waiting]
        equity, pot = self._equity(self._ahead(against)), view.to_call / view.pot_odds
        if view.round:
            equity = equity + (1 - equity) * random_share(view.round, view.pot_odds) * self._hs
        left = _effective(view) - view.to_call
        lost = _UNREALISED[view.round][view.seat < max(opponents)] * min(left / (3 * pot), 1)
        needed = view.pot_odds / (1 - lost * (0.4 if view.setup.rules.limit == "fixed" else 1))
        if (raised := _last_raise(view)) and not waiting:
            risked, defenders = raised
            share = _defence(view.round, pot - view.to_call - risked, risked, pot, defenders, not left)
            order = np.argsort(-equity, kind="stable")
            totals = ranges[view.seat][order].cumsum()
            marginal = equity[order[totals.searchsorted(min(share, 0.999) * totals[-1])]]
            needed = float(np.clip(marginal, (0.75 if left or view.round else 0.8) * needed, 1.1 * needed))
        return _above(np.log(equity + 1e-3), np.log(needed), 0.1 if view.round else 0.025)

    def _raises(self, view: View, ranges: Sequence[Weights], total: int) -> tuple[Weights, Weights]:
        """How far each holding is worth the raise for value, and how often it makes it."""
        opponents, raises = _opponents(view), _raises_so_far(view)
        risked = min(total - view.bets[view.seat], _effective(view))
        bet, all_in = risked - view.to_call, risked == _effective(view)
        pot, able = view.pot + risked + bet, [seat for seat in opponents if view.stacks[seat]]
        share = _defence(view.round, view.pot, risked, pot, len(able), all_in)
        callers = sum(self._best(ranges[seat], share) / ranges[seat].sum() for seat in able)
        against = [(callers, 1.0), *[(ranges[seat], 1.0) for seat in opponents if seat not in able]]
        ahead = self._ahead(against)  # pyright: ignore[reportArgumentType]
        equity = self._equity(ahead)
        if not view.round:
            limped = any(action.kind == "call" for action in view.actions) or not view.to_call
            needed = 0.5 + 0.02 * raises if raises else 0.45 if limped else 0.38 + 0.006 * len(able)
            if all_in:
                needed = 0.39 + 0.03 * raises if raises else 0.41 if limped else 0.355
            strong = _above(equity, needed / (1 + 0.4 * (len(opponents) - len(able))), 0.016)
            return strong, 0.95 * strong
        strong = _above(equity, 0.53 + 0.025 * view.round + 0.05 * min(raises, 2), 0.03)
        value = strong * (0.97 if view.round == 3 and (raises or view.seat > max(opponents)) else 0.7)
        bettors = [action.seat for action in view.actions if action.kind in ("bet", "raise")]
        if not raises and bettors and bettors[-1] > view.seat and bettors[-1] in opponents:
            value *= 0.3  # it mostly checks to the raiser
        own = ranges[view.seat]
        due = own @ value * bet / (pot - bet) * (1 if all_in else _BLUFFS[view.round]) / len(opponents)
        suits = (1 - ahead) ** 2 * (self._outs + 0.02) if view.round < 3 else (1 - ahead) ** 12
        bluffs = np.minimum(suits * due / (own @ suits + 1e-9), 0.7 * 0.35**raises)
        return strong, value + (1 - strong) * bluffs


def usual_raises(view: View) -> list[int]:
    """The totals that the teacher raises to, equally often, from the least."""
    raises, high = _raises_so_far(view), max(view.big_blind, *view.bets)
    reach = view.bets[view.seat] + _effective(view)
    if view.round or raises:
        shares = (0.6, 0.8, 1.0) if raises else (0.33, 0.5, 0.5, 0.66, 0.75, 1.0)
        totals = [view.raise_pot(share).to for share in shares]
    else:
        limps = sum(action.kind == "call" for action in view.actions) + (not view.to_call)
        totals = [view.raise_to(high * (size + limps)).to for size in (2, 2.25, 2.5, 3)]
    short = not view.round and reach <= _SHOVE_DEPTH * high
    committing = _COMMITTED + 0.25 * bool(view.round)
    return [view.max_raise if short or total >= committing * reach else total for total in totals]


def _defence(round: int, won: float, risked: float, pot: float, defenders: int, all_in: bool) -> float:
    """The share of their range that each defender must play for a bluff to break even."""
    lost = risked - _BLUFF_EQUITY[round] * (1.1 if all_in else 1) * pot  # all-in, it realises all its equity
    won = max(won, 1.0)
    return 1 - (1 - min(won / (won + max(lost, 0)), 0.98)) ** (1 / defenders)


def _first_in(view: View) -> bool:
    """Whether everyone has folded to a seat that is not in the blinds."""
    return not view.round and not view.bets[view.seat] and all(one.kind == "fold" for one in view.actions)


def _opponents(view: View) -> list[int]:
    return [seat for seat, folded in enumerate(view.folded) if not folded and seat != view.seat]


def _effective(view: View) -> int:
    """The most that the seat can still lose."""
    deepest = max(view.stacks[seat] + view.bets[seat] for seat in _opponents(view))
    return max(min(view.stack, deepest - view.bets[view.seat]), view.to_call)


def _raises_so_far(view: View) -> int:
    return sum(action.round == view.round and action.kind in ("bet", "raise") for action in view.actions)


def _last_raise(view: View) -> tuple[int, int] | None:
    """What the round's last bet or raise risked against this seat, and how many players had to answer it."""
    bets = [0] * len(view.bets)
    for post in view.setup.posts if not view.round else ():
        bets[post.seat] += post.live
    risked = folds = 0
    for action in [action for action in view.actions if action.round == view.round]:
        if action.kind in ("bet", "raise"):
            risked, folds = min(action.amount, view.bets[view.seat] + view.to_call) - bets[action.seat], 0
        folds += action.kind == "fold"
        bets[action.seat] = action.amount or bets[action.seat]
    return (risked, view.opponents + folds) if risked > 0 else None
