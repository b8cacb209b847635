"""SimpleBot of the Open Meerkat Testbed."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...engine import Move, View
from ...engine.cards import HOLDING_CARDS, RANKS
from ...engine.compiled import compiled
from ...engine.strength.evaluator import CARD_MASKS, HOLDING_MASKS, card_mask, mask_ranks
from ...engine.strength.hand_strength import HS, PPOT
from .formula import Choices, Formula, Holdings, Values, ladder, pick, strength
from .spots import opponents_of, pot_up_to, raises_in_round

_HIGH, _LOW = (HOLDING_CARDS // 4).T
_SUITED = HOLDING_CARDS[:, 0] % 4 == HOLDING_CARDS[:, 1] % 4
_PAIRED, _BIG = _HIGH == _LOW, RANKS.index("T") <= _LOW
_RAISING = (_PAIRED & (_LOW == 0)) | (_BIG & (_PAIRED | _SUITED))
_DRAWING = _SUITED & ((_HIGH - _LOW == 1) | (RANKS.index("A") == _HIGH))
_CALLING = _PAIRED | _BIG | _DRAWING


class SimpleBot(Formula):
    """Meerkat testbed: a list of starting hands, then bets at random by strength and potential."""

    def choices(self, view: View, holdings: Holdings) -> Choices:
        raises = raises_in_round(view)
        if view.round == 0:
            return _preflop(view, holdings, raises + 1)  # the testbed counts the blinds as a raise
        ahead = strength(view.board, HS, holdings) ** view.opponents
        potential = next_card_potential(view.board, holdings)
        if not view.to_call:
            return ladder(view, _bet(view), ahead**2 + (1 - ahead**2) * potential, 1.0)
        pot = pot_up_to(view, view.paid[view.seat] + view.stack)
        calls = (ahead**2 * pot > view.to_call) | (potential > view.to_call / (pot + view.to_call))
        return ladder(view, _bet(view), ahead ** (1 + raises), calls)


def _preflop(view: View, holdings: Holdings, bets: int) -> Choices:
    listed = pick(_CALLING if bets < 3 else _DRAWING, holdings)
    whim = 0.05 if view.to_call <= view.big_blind else 0.0
    raises = pick(_RAISING, holdings) * (bets < 2)
    return ladder(view, view.raise_to(view.min_raise), raises, listed + (1 - listed) * whim)


def _bet(view: View) -> Move:
    all_ins = [view.paid[seat] for seat in opponents_of(view) if not view.stacks[seat]]
    size = 2 / 3 * (pot_up_to(view, min(all_ins, default=view.pot)) + view.to_call)
    if not view.to_call and view.stack < 2 * size:
        return view.all_in()
    return view.raise_to(view.bets[view.seat] + view.to_call + size)


def next_card_potential(board: tuple[str, ...], holdings: Holdings) -> Values:
    """The chance that the next card puts a hand ahead when it is behind now, with ties as half."""
    if len(board) > 3:
        return strength(board, PPOT, holdings)
    chosen = np.atleast_1d(np.arange(len(HOLDING_MASKS))[holdings])
    potentials = _flop_potentials(*_flop_ranks(card_mask(board)), chosen)
    return potentials.item() if isinstance(holdings, int) else potentials


@lru_cache(maxsize=8)
def _flop_ranks(flop: int) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Each holding's rank now, and after each card: (1326,) and (1326, 64), with 0 where impossible."""
    after = np.zeros((len(HOLDING_MASKS), 64), dtype=np.int16)  # padded, since a loop's remainder is slow
    for card, mask in enumerate(CARD_MASKS.tolist()):
        if not mask & flop:
            after[:, card] = mask_ranks(flop | mask)
    return mask_ranks(flop), after


@compiled
def _flop_potentials(
    now: NDArray[np.int16], after: NDArray[np.int16], holdings: NDArray[np.int64]
) -> NDArray[np.float64]:
    potentials = np.zeros(len(holdings))
    for row, mine in enumerate(holdings):
        gained = behind = 0
        for other in range(len(now)):
            if not 0 < now[mine] <= now[other] or HOLDING_MASKS[mine] & HOLDING_MASKS[other]:
                continue
            wins = ties = np.int16(0)
            for card in range(64):
                own, theirs = after[mine, card], after[other, card]
                wins = np.int16(wins + ((own > theirs) & (theirs > 0)))
                ties = np.int16(ties + ((own == theirs) & (theirs > 0)))
            level = now[mine] == now[other]
            gained += int(wins) if level else 2 * int(wins) + int(ties)
            behind += 1 if level else 2
        potentials[row] = gained / max(45 * behind, 1)
    return potentials


BOTS = {"simplebot": SimpleBot}
