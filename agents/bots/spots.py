"""Facts about a decision that several bots ask for."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from ...engine import Move, Setup, View
from ...engine.cards import HOLDING_INDEX
from ...engine.kinds import CALLS, RAISES
from ...engine.table import Table
from ...schema import Action, Hand
from ...schema.hand import BOARD_SIZES, Cards


def raises_in_round(view: View) -> int:
    """Bets and raises so far in this round, the blinds not counted."""
    return sum([action.round == view.round and action.kind in ("bet", "raise") for action in view.actions])


def pot_up_to(view: View, stake: int) -> int:
    """The part of the pot that a player with this much in the hand can win."""
    return view.pot - sum([paid - stake for paid in view.paid if paid > stake])


def opponents_of(view: View) -> list[int]:
    """The other seats that have not folded."""
    return [seat for seat, folded in enumerate(view.folded) if not folded and seat != view.seat]


def played(setup: Setup, actions: Sequence[Action], board: Cards) -> Iterator[tuple[View, Action]]:
    """Each action with the decision that it answered, without hole cards."""
    table = Table(setup)
    for action in actions:
        yield table.view((), board[: BOARD_SIZES[action.round]]), action
        table.follow(action)


table_at = Table.from_view


def shown(hand: Hand) -> dict[int, Cards]:
    """The holdings that were shown, by seat."""
    return {at: seat.shown for at, seat in enumerate(hand.seats) if len(seat.shown) == 2}


def move_for(view: View, kind: int, total: float) -> Move:
    """The legal move nearest to a search's choice."""
    return view.raise_to(total) if kind == RAISES else view.call() if kind == CALLS else view.fold()


def decision_rng(view: View, seed: int) -> np.random.Generator:
    """Random numbers fixed by a seed and a decision, so that a policy that samples can be asked twice."""
    hand = (seed, view.setup.counts[view.seat], view.seat, HOLDING_INDEX[view.cards])
    decision = repr((*hand, view.board, view.paid, len(view.actions)))
    return np.random.default_rng(crc32(decision.encode()))
