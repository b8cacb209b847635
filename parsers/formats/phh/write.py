"""Writing the Poker Hand History format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from ....engine.game import standard_rules
from ....engine.replay import decisions, setup_of
from ....engine.table import Table
from ....schema import Action, Hand, Skipped
from ....schema.hand import BOARD_SIZES, Cards
from ...records import decimal
from ...writers import Writer, Written
from ..extras import FIELD, always_lost, as_json, extras_of
from .posts import read_posts, write_posts


def _string(text: str) -> str:
    if re.search(r"['\x00-\x1f\x7f]", text):
        return as_json(text).replace("\x7f", r"\u007f")
    return f"'{text}'"


def _array(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _holding(cards: Cards) -> str:
    return "".join(cards).ljust(4, "?")


def _legal_play(hand: Hand) -> list[Action]:
    """The actions, with two raises that sites take and PHH's rules do not put as their equals in money.

    A raise that nobody can call becomes a call, and a short one that puts the others all-in a full one.
    """
    if hand.rules.limit == "fixed" or not (hand.returned or hand.rules.short_raise_may_cover):
        return hand.actions
    rules = hand.rules._replace(limit="no", short_raise_may_cover=False)
    table = Table(setup_of(hand)._replace(rules=rules))
    for _, _, kind, total, inferred in hand.actions:
        if kind in ("bet", "raise") and table.min_raise:
            table.play("raise", max(total, table.min_raise), inferred)
        else:
            table.play("fold" if kind == "fold" else "call", 0, inferred)
    return table.actions


def _rounds_a_raise_up(hand: Hand) -> bool:
    """Whether a fixed-limit raise is over a short all-in that the site first rounded up to a whole bet."""
    return hand.rules.limit == "fixed" and any(
        action.kind == "raise" and action.amount > view.max_raise > 0 for view, action in decisions(hand)
    )


def _actions(hand: Hand, play: list[Action]) -> Iterator[str]:
    for at, seat in enumerate(hand.seats, 1):
        yield f"d dh p{at} {_holding(seat.cards if seat.dealt else ())}"
    streets = [hand.board[start:end] for start, end in pairwise(BOARD_SIZES)]
    deals = [f"d db {''.join(cards)}" for cards in streets if cards]
    dealt = 0
    for round, seat, kind, amount, _ in play:
        yield from deals[dealt:round]
        dealt = round
        verb = (
            "f" if kind == "fold" else "cc" if kind in ("check", "call") else f"cbr {decimal(hand, amount)}"
        )
        yield f"p{seat + 1} {verb}"
    # All-in hands are turned up before the rest of the board. Only on the river can one be mucked.
    if len(remaining := hand.remaining()) > 1:
        winners = {win.seat for win in hand.wins}
        for at in sorted(remaining, key=lambda at: hand.seats[at].mucked):
            seat = hand.seats[at]
            lost_unseen = hand.payout == "stated" and len(seat.cards) < 2
            gives_up = (seat.mucked or lost_unseen) and at not in winners and dealt == len(deals)
            yield f"p{at + 1} sm" if gives_up else f"p{at + 1} sm {_holding(seat.cards)}"
    yield from deals[dealt:]


class PhhWriter(Writer):
    name = "phh"
    suffix = ".phhs"
    other_suffixes = (".phh",)

    def label(self, number: int) -> str:
        return f"[{number}]\n"

    def write(self, hand: Hand) -> Written:
        def amounts(values: Iterable[int | None]) -> str:
            return _array("inf" if value is None else decimal(hand, value) for value in values)

        if hand.scale > 6:
            raise Skipped("amounts with more than six decimals")
        fixed, (antes, blinds) = hand.rules.limit == "fixed", write_posts(hand)
        play = _legal_play(hand)
        stacks = [seat.stack for seat in hand.seats]
        trimmed = any(post.kind == "ante" and post.dead == stacks[post.seat] for post in hand.posts)
        sizes = hand.rules.bet_sizes or (hand.big_blind, 2 * hand.big_blind)
        bets = {"small_bet": sizes[0], "big_bet": sizes[-1]} if fixed else {"min_bet": hand.big_blind}
        fields = {
            "variant": "'FT'" if fixed else "'NT'",
            "ante_trimming_status": str(trimmed).lower(),
            "antes": amounts(antes),
            "blinds_or_straddles": amounts(blinds),
            **{name: decimal(hand, size) for name, size in bets.items()},
            "starting_stacks": amounts(stacks),
            "actions": _array(map(_string, _actions(hand, play))),
            **_setting(hand),
        }
        if hand.wins:
            won = dict(hand.wins)
            fields["winnings"] = amounts(won.get(seat, 0) for seat in range(len(stacks)))
        ends = [
            s + net for s, net in zip(stacks, hand.nets(), strict=True) if s is not None and net is not None
        ]
        if hand.payout == "stated" and len(ends) == len(stacks):
            fields["finishing_stacks"] = amounts(ends)

        # What the standard fields alone would give back shows what else must be said.
        plain = replace(hand, rules=standard_rules("fixed" if fixed else "no"))
        read_posts(plain, antes, blinds, trimmed=trimmed)
        private = [
            name
            for name in ("small_blind", "big_blind", "posts")
            if getattr(plain, name) != getattr(hand, name)
        ]
        private += [name for name in ("hero", "tournament") if getattr(hand, name) is not None]
        private += ["currency"] * (hand.currency in ("play", "chips")) + ["boards"] * (len(hand.boards) > 1)
        extras = extras_of(hand, private)
        if play != hand.actions:
            real = enumerate(hand.actions)
            extras["raises"] = [
                (at, a.amount) for at, a in real if a.kind in ("bet", "raise") and a != play[at]
            ]
        fields[FIELD] = _string(as_json(extras))
        text = "".join([f"{name} = {value}\n" for name, value in fields.items()])
        return Written(text + "\n", _lost(hand, plain, play))


def _setting(hand: Hand) -> dict[str, str]:
    texts = {
        "venue": hand.site,
        "event": hand.tournament,
        "table": hand.table,
        "time_zone" if "/" in (hand.zone or "") else "time_zone_abbreviation": hand.zone,
        "currency": None if hand.currency in ("play", "chips") else hand.currency,
    }
    fields = {name: _string(text) for name, text in texts.items() if text}
    fields["hand"] = hand.id if re.fullmatch(r"0|[1-9][0-9]{0,17}", hand.id) else _string(hand.id)
    if hand.time:
        year, month, day = (str(int(part)) for part in hand.time[:10].split("-"))
        fields |= {"year": year, "month": month, "day": day, "time": hand.time[11:19]}
    if hand.table_size:
        fields["seat_count"] = str(hand.table_size)
    fields["seats"] = _array(str(seat.number) for seat in hand.seats)
    fields["players"] = _array(_string(seat.name) for seat in hand.seats)
    return fields


def _lost(hand: Hand, plain: Hand, play: list[Action]) -> tuple[str, ...]:
    remaining = hand.remaining()
    showdown = remaining if len(remaining) > 1 else ()
    found = {
        "a second board": len(hand.boards) > 1,
        "a fee": any(fee.amount for fee in hand.fees),
        "money from outside the betting": hand.transfers,
        "the pot limit": hand.rules.limit == "pot",
        "a limit raise that was rounded up": _rounds_a_raise_up(hand),
        "a cap on the betting": hand.rules.cap,
        "the full price of a short big blind": len(hand.seats) > 2
        and any(post.kind == "big_blind" and post.live < hand.big_blind for post in hand.posts),
        "a raise that is short or that nobody can call (written as its equal)": play != hand.actions,
        "the kind of a post": sorted(plain.posts) != sorted(hand.posts),
        "cards seen outside a showdown": any(
            seat.cards and not seat.dealt and (seat.mucked or at not in showdown)
            for at, seat in enumerate(hand.seats)
        ),
        "which names are anonymous": any(seat.anonymous for seat in hand.seats),
    }
    return (*[what for what, present in found.items() if present], *always_lost(hand))
