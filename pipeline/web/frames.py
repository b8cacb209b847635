"""A hand as the felt draws it, whether it is being played or was logged. Amounts are chips."""

from collections.abc import Sequence
from typing import Any

from ...engine import Move, Setup, View
from ...engine.cards import CARD_INDEX
from ...engine.pots import Pot
from ...engine.strength.evaluator import hand_name, hand_rank
from ...engine.table import Table
from ...engine.view import UNKNOWN_STACK, move_of
from ...schema import Action, Hand, Payment
from ...schema.hand import BOARD_SIZES, Cards

Json = dict[str, Any]


def high_first(cards: Sequence[str]) -> list[str]:
    return sorted(cards, key=CARD_INDEX.__getitem__, reverse=True)


def made_hand(cards: Sequence[str], board: Sequence[str]) -> str | None:
    return hand_name(hand_rank([*cards, *board])).capitalize() if board and len(cards) == 2 else None


def move_json(move: Move, view: View) -> Json:
    """A move as a button names it: a call by its price, and a raise by its total."""
    if move.kind == "raise":
        kind, amount = "raise" if max(view.bets) else "bet", move.to
        return {"kind": kind, "amount": amount, "all_in": amount == view.stack + view.bets[view.seat]}
    if move.kind == "call" and view.to_call:
        return {"kind": "call", "amount": view.to_call, "all_in": view.to_call == view.stack}
    return {"kind": "fold" if move.kind == "fold" else "check", "amount": 0, "all_in": False}


def situation(view: View) -> Json:
    return {"round": view.round, "board": view.board, "pot": view.pot, "to_call": view.to_call}


def frame_before(step: int, round: int) -> int:
    """The frame that shows the decision at an action: one for each action and each round so far."""
    return step + round


def frames(setup: Setup, actions: Sequence[Action], board: Cards, cards: Cards) -> list[Json]:
    """The table after the posts, after each action and after each new card, for the holder of `cards`."""
    table, found = Table(setup), []

    def add(round: int, bets: list[int], action: Json | None = None, back: Payment | None = None) -> None:
        shared, stacks = board[: BOARD_SIZES[round]], table.stacks.copy()
        if back:
            stacks[back.seat] += back.amount
        found.append(
            {
                "round": round,
                "board": shared,
                "made": made_hand(cards, shared),
                "pot": table.pot - (back.amount if back else 0),
                "stacks": [stack if 2 * stack < UNKNOWN_STACK else None for stack in stacks],
                "bets": bets.copy(),
                "folded": table.folded.copy(),
                "actor": table.actor if round == table.round else None,
                "action": action,
            }
        )

    add(0, [sum(post.live for post in setup.posts if post.seat == seat) for seat in range(len(setup.names))])
    for action in actions:
        for round in range(found[-1]["round"] + 1, action.round + 1):
            add(round, table.bets)
        bets, made = table.bets.copy(), move_json(move_of(action), table.view((), ()))
        table.act(move_of(action))
        bets[action.seat] = action.amount or bets[action.seat]
        add(action.round, bets, {"seat": action.seat} | made)
    for round in range(found[-1]["round"] + 1, len(board) - 1):
        add(round, table.bets, back=table.uncalled() if table.actor is None else None)
    return found


def result(hand: Hand, shown: Sequence[Cards], pots: Sequence[Pot]) -> Json:
    """How a hand ended, with each seat's `shown` cards face up."""
    nets, seats = hand.nets(), range(len(hand.seats))
    stacks = [
        None if None in (s.stack, net) else (s.stack or 0) + (net or 0)
        for s, net in zip(hand.seats, nets, strict=True)
    ]
    rake, remaining = sum(fee.amount or 0 for fee in hand.fees), hand.remaining()
    return {
        "nets": nets,
        "wins": [sum(win.amount for win in hand.wins if win.seat == seat) for seat in seats],
        "stacks": stacks,
        "rake": rake,
        "pot": sum(hand.paid()) - (hand.returned.amount if hand.returned else 0),
        "pots": [pot._asdict() for pot in pots],
        "boards": hand.boards,
        "shown": [high_first(cards) for cards in shown],
        "mucked": [seat.mucked for seat in hand.seats],
        "made": [made_hand(shown[seat], hand.board) if seat in remaining else None for seat in seats],
    }
