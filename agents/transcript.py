"""Hands as text for people to read."""

from collections.abc import Sequence

from ..engine.cards import cards_text
from ..engine.deal import Deal
from ..engine.strength.evaluator import hand_name, hand_rank
from ..schema import Action, Hand, Post
from ..schema.hand import BOARD_SIZES, ROUNDS, Cards

_VERBS = {"fold": "folds", "check": "checks", "call": "calls", "bet": "bets", "raise": "raises to"}


def transcript(hand: Hand, symbols: bool = False) -> str:
    """A hand with every card that is known. Amounts are in big blinds, and are totals for the round."""
    names = [seat.name for seat in hand.seats]
    holdings = [seat.cards for seat in hand.seats]
    lines = [
        f"Hand {hand.id}",
        *_play(names, holdings, hand.posts, hand.actions, hand.board, hand.big_blind, symbols),
    ]
    remaining = hand.remaining()
    for run, board in enumerate(hand.boards if len(remaining) > 1 else ()):
        made = [f"{names[seat]}: {_made(holdings[seat], board)}" for seat in remaining]
        lines.append(_line("showdown", made, cards_text(board, symbols) if run else ""))
    results = [
        f"{name} unknown" if net is None else f"{name} {net / hand.big_blind:+g}"
        for name, net in zip(names, hand.nets(), strict=True)
        if net != 0
    ]
    results += [f"{fee.kind} {fee.amount / hand.big_blind:g}" for fee in hand.fees if fee.amount]
    return "\n".join([*lines, _line("result", results or ["split pot"])])


def _made(cards: Cards, board: Cards) -> str:
    return hand_name(hand_rank(cards + board)).lower() if len(cards) == 2 and len(board) >= 3 else "not seen"


def situation(deal: Deal) -> str:
    """A hand that is still in play, in the same form."""
    setup = deal.table.setup
    return "\n".join(
        _play(setup.names, deal.holdings, setup.posts, deal.table.actions, deal.board, setup.big_blind)
    )


def _line(title: str, parts: Sequence[str], cards: str = "") -> str:
    shown = f"[{cards}] " if cards else ""
    return f"  {title:<9}{shown}{', '.join(parts)}".rstrip()


def _play(
    names: Sequence[str],
    holdings: Sequence[Cards],
    posts: Sequence[Post],
    actions: Sequence[Action],
    board: Cards,
    big_blind: int,
    symbols: bool = False,
) -> list[str]:
    dealt = [
        f"{name} [{cards_text(cards, symbols)}]" if cards else name
        for name, cards in zip(names, holdings, strict=True)
    ]
    dealt[-1] += " on the button"
    posted = [f"{names[p.seat]} {p.kind.replace('_', ' ')} {(p.live + p.dead) / big_blind:g}" for p in posts]
    lines = [_line("dealt", dealt), _line("posts", posted)]
    for round, size in enumerate(BOARD_SIZES):
        if size <= len(board):
            moves = [
                f"{names[a.seat]} {_VERBS[a.kind]}" + (f" {a.amount / big_blind:g}" if a.amount else "")
                for a in actions
                if a.round == round
            ]
            lines.append(_line(ROUNDS[round], moves, cards_text(board[:size], symbols)))
    return lines
