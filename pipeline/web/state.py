"""What the browser is told while a hand is played: only what the person's seat can see. Amounts are chips."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ...engine import View
from ...engine.cards import CARD_INDEX
from ...engine.stats.hud import positions
from ...engine.strength.evaluator import hand_name, hand_rank
from ...engine.table import Table
from ...schema.hand import BOARD_SIZES
from ..stages.match import describe_game
from .table_session import TableHand, TableSession

Json = dict[str, Any]
_CURVE_POINTS = 120
_POT_SHARES = {"⅓ pot": 1 / 3, "½ pot": 1 / 2, "¾ pot": 3 / 4, "Pot": 1}


def high_first(cards: Sequence[str]) -> list[str]:
    return sorted(cards, key=CARD_INDEX.__getitem__, reverse=True)


def made_hand(cards: Sequence[str], board: Sequence[str]) -> str | None:
    return hand_name(hand_rank([*cards, *board])).capitalize() if board else None


def state(session: TableSession) -> Json:
    curve = [0, *accumulate(session.results)]
    return {
        "sitting": session.id,
        "names": session.names,
        "game": describe_game(session.game),
        "big_blind": session.game.big_blind,
        "hands": len(session.results),
        "totals": session.totals,
        "curve": [*curve[: -1 : 1 + len(curve) // _CURVE_POINTS], curve[-1]],
        "first_reviewable": session.finished[0].number if session.finished else None,
        "saved_in": session.log.path and str(session.log.path),
        "unsaved": session.unsaved,
        "fault": session.fault and str(session.fault),
        "hand": session.current and _hand(session.current, playable=not session.fault),
    }


def _hand(dealt: TableHand, playable: bool) -> Json:
    deal, setup = dealt.deal, dealt.deal.table.setup
    return {
        "number": dealt.number,
        "turn": len(dealt.steps),
        "order": dealt.order,
        "positions": positions(len(dealt.order), setup.posts),
        "cards": high_first(deal.holdings[dealt.hero]),
        "frames": _frames(dealt),
        "choices": _choices(deal.view()) if playable and deal.actor == dealt.hero else None,
        "result": _result(dealt) if deal.actor is None else None,
    }


def _frames(dealt: TableHand) -> list[Json]:
    """The table after the posts, after each action and after each new card, to be shown in turn."""
    deal = dealt.deal
    table, frames = Table(deal.table.setup), []

    def add(round: int, bets: list[int], action: Json | None = None) -> None:
        board = deal.board[: BOARD_SIZES[round]]
        frames.append(
            {
                "round": round,
                "board": board,
                "made": made_hand(deal.holdings[dealt.hero], board),
                "pot": table.pot,
                "stacks": table.stacks.copy(),
                "bets": bets.copy(),
                "folded": table.folded.copy(),
                "actor": table.actor if round == table.round else None,
                "action": action,
            }
        )

    add(0, [sum(post.live for post in table.setup.posts if post.seat == s) for s in range(len(dealt.order))])
    for step in dealt.steps:
        for round in range(frames[-1]["round"] + 1, step.action.round + 1):
            add(round, table.bets)
        bets = table.bets.copy()
        round, seat, kind, amount, _ = table.act(step.move)
        added = amount - bets[seat] if amount else 0
        bets[seat] += added
        shown = added if kind == "call" else amount
        add(round, bets, {"seat": seat, "kind": kind, "amount": shown, "all_in": not table.stacks[seat]})
    for round in range(frames[-1]["round"] + 1, table.round + 1):
        add(round, table.bets)
    return frames


def _choices(view: View) -> Json:
    return {
        "to_call": view.to_call,
        "pot_odds": view.pot_odds,
        "verb": "Raise to" if max(view.bets) else "Bet",
        "least": view.min_raise,
        "most": view.max_raise,
        "all_in": view.stack + view.bets[view.seat],
        "sizes": _sizes(view) if view.min_raise < view.max_raise else [],
    }


def _sizes(view: View) -> list[Json]:
    """The usual sizes for the spot. One that the rules do not allow has no amount."""
    high = max(view.big_blind, *view.bets)
    if view.round:
        sizes = {
            label: view.bets[view.seat] + view.to_call + share * (view.pot + view.to_call)
            for label, share in _POT_SHARES.items()
        }
    else:
        sizes = {f"{times:g}×": times * high for times in (2, 2.5, 3, 4)}
    all_in = view.max_raise == view.stack + view.bets[view.seat]
    sizes["All-in" if all_in else "Most"] = view.max_raise
    return [
        {"label": label, "to": round(total) if view.min_raise <= round(total) <= view.max_raise else None}
        for label, total in sizes.items()
    ]


def _result(dealt: TableHand) -> Json:
    deal = dealt.deal
    hand = deal.hand()
    stacks = [stack + net for stack, net in zip(deal.table.setup.stacks, deal.nets, strict=True)]
    return {
        "nets": deal.nets,
        "wins": deal.wins,
        "stacks": stacks,
        "rake": deal.rake,
        "shown": [high_first(seat.shown) for seat in hand.seats],
        "mucked": [seat.mucked for seat in hand.seats],
        "made": [made_hand(seat.shown, deal.board) if seat.shown else None for seat in hand.seats],
    }
