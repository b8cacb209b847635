"""Hands as a player reads them, and the summary of a search."""

from collections.abc import Iterator
from decimal import Decimal
from textwrap import wrap

from ...engine.cards import RANKS
from ...engine.replay import setup_of
from ...engine.stats.hud import positions
from ...engine.table import Table
from ...engine.view import move_of
from ...schema import ROUNDS, Hand
from ...schema.hand import BOARD_SIZES
from ..reporting.wording import money, stakes
from ..search.columns import ACTION_KINDS
from ..search.query import ENDINGS
from ..search.results import Found, FoundHand
from .console import print_table, say
from .import_summary import counted

_WIDTH = 110
_VERBS = {"fold": "folds", "check": "checks", "call": "calls", "bet": "bets", "raise": "raises to"}
_MOST_GROUPS = 8


def _money(amount: Decimal, currency: str | None) -> str:
    return money(float(amount), currency or "units").replace("−", "-")


def _bb(chips: int, hand: Hand, spec: str = "") -> str:
    return f"{chips / hand.big_blind:{spec}z,.2f}".rstrip("0").rstrip(".") + " bb"


def hand_lines(found: FoundHand) -> Iterator[str]:
    """A heading, the players who were in the pot, a line for each round, and the result."""
    hand, own = found.hand, found.seat
    places, nets = positions(len(hand.seats), hand.posts), hand.nets()
    about = [
        hand.time and hand.time.replace("T", " "),
        hand.site,
        stakes(hand),
        f"{len(places)} players",
    ]
    yield f"Hand {hand.id}: {', '.join(filter(None, about))}"

    first = {action.seat: action for action in reversed(hand.actions)}
    gave_up = {seat for seat, action in first.items() if action.kind == "fold" and not action.round} - {own}
    seats = [seat for seat in range(len(places)) if seat not in gave_up]
    width = max(len(found.players[seat].name) for seat in seats)
    for seat in seats:
        stack, net = hand.seats[seat].stack, nets[seat]
        won = (
            "result unknown"
            if net is None
            else f"{_bb(net, hand, '+')} ({_money(hand.money(net), hand.currency)})"
        )
        held = sorted(hand.seats[seat].cards, key=lambda card: -RANKS.index(card[0]))
        cards, depth = " ".join(held) or "?? ??", "" if stack is None else _bb(stack, hand)
        mark = ">" if seat == own else " "
        yield f"{mark} {places[seat]:<7} {found.players[seat].name:<{width}}  {cards:<5}  {depth:>9}  {won}"

    for round, pot, moves in _rounds(hand, places, gave_up):
        cards = " ".join(hand.board[BOARD_SIZES[round - 1] : BOARD_SIZES[round]])
        head = f"{cards} (pot {_bb(pot, hand)}){':' if moves else ''} " if round else ""
        yield from wrap(
            head + ", ".join(moves),
            _WIDTH,
            initial_indent=f"  {ROUNDS[round]:<8}",
            subsequent_indent=" " * 10,
        )
    for board in hand.boards[1:]:
        yield f"  also run as {' '.join(board)}"


def _rounds(hand: Hand, places: list[str], gave_up: set[int]) -> list[tuple[int, int, list[str]]]:
    """Each round that was dealt, with the pot at its start and its moves in words."""
    table = Table(setup_of(hand))
    straddles = [
        f"{places[p.seat]} straddles {_bb(p.live, hand)}" for p in hand.posts if p.kind == "straddle"
    ]
    rounds = [(0, table.pot, straddles)]
    for action in hand.actions:
        if action.round > rounds[-1][0]:
            rounds.append((action.round, table.pot, []))
        chips = table.to_call if action.kind == "call" else action.amount
        table.act(move_of(action))
        if action.seat not in gave_up:
            words = [places[action.seat], _VERBS[action.kind], _bb(chips, hand) if chips else ""]
            rounds[-1][2].append(" ".join(words).strip() + ("" if table.stacks[action.seat] else " (all-in)"))
    pot = table.pot - (hand.returned.amount if hand.returned else 0)
    rounds += [(round, pot, []) for round in range(rounds[-1][0] + 1, len(hand.board) - 1)]
    if not rounds[0][2]:
        rounds[0][2].append("all fold" if hand.actions else "no betting")
    return rounds


def print_found(found: Found, *, after_line: bool) -> None:
    if not found.count:
        say("No hand fits. In a line, a size may be a span, as b25-40%, and a move with no size matches any.")
        return
    for one in found.hands:
        say("\n".join(hand_lines(one)) + "\n")
    rest = (
        f", and {len(found.hands):,} printed (--top 0 prints all)" if found.count > len(found.hands) else ""
    )
    say(f"{counted(found.count, 'hand')} found{rest}.")
    if found.count == 1:
        return
    if groups := found.next[:_MOST_GROUPS]:
        kinds = [kind for kind in ACTION_KINDS if any(kind in group.moves for group in groups)]
        rows = []
        for position, own, moves in groups:
            times = sum(moves.values())
            shares = [f"{moves.get(kind, 0) / times:.0%} ({moves.get(kind, 0):,})" for kind in kinds]
            rows.append([found.who(own) + (f" in {position}" if position else ""), f"{times:,}", *shares])
        say()
        print_table(["next move" if after_line else "first move", "times", *kinds], rows)
    where = {"preflop": "before the flop", "showdown": "at a showdown"}
    ended = [
        f"{found.ended[e] / found.count:.0%} {where.get(e, f'on the {e}')}" for e in ENDINGS if found.ended[e]
    ]
    say(f"\nThey ended {', '.join(ended)}.")
    for own, sums in found.winnings.items():
        figures, who = sums.summary(), found.who(own)
        who = who if own and len(found.players) == 1 else f"The {who.removeprefix('the ')}"
        amounts = ", ".join(_money(net, currency) for currency, net in sums.net.items())
        interval = (
            " (95% interval {:+z.2f} to {:+z.2f})".format(*figures["interval"]) if sums.hands > 1 else ""
        )
        say(
            f"{who} won {sums.won:,} of {counted(sums.hands, 'hand')}:"
            f" {sums.net_bb:+z,.1f} bb ({amounts}), or {figures['mean']:+z.2f} bb a hand{interval}."
        )
