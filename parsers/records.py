"""What the readers of structured logs (TOML, JSON, XML, CSV) share."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from ..engine.payouts import contenders
from ..engine.pots import Pot, award, build_pots
from ..engine.table import Table
from ..schema import Fee, Hand, Payment, ReadError, RuleError
from ..schema.hand import hand_key
from .builder.hand_builder import HandBuilder
from .io.limits import MAX_HAND

T = TypeVar("T")


class CoveringBuilder(HandBuilder):
    """For logs that also call it all-in when a player bets all that any opponent has."""

    def all_in(self, seat: int) -> None:
        folded = {action[1] for action in self.actions if action[2] == "fold"}
        others = [at for at in range(len(self.seats)) if at != seat and at not in folded]
        reach = [self.bets[at] + left for at in others if (left := self.behind(at)) is not None]
        if len(reach) < len(others) or self.bets[seat] < max(reach, default=0):
            super().all_in(seat)


def cut(blocks: Iterable[str], start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The text before the first match of `start`, then from each match to the next, with its first line."""
    line, rest, dropped = 1, "", 0
    for block in blocks:
        rest, at = rest + block, 0
        for match in start.finditer(rest):
            if match.start() > at:
                yield line, rest[at : match.start()]
                line, at, dropped = line + dropped + rest.count("\n", at, match.start()), match.start(), 0
        # Of a record that will be refused as too long, only enough to show that is kept.
        dropped += rest.count("\n", at + 2 * MAX_HAND)
        rest = rest[at : at + 2 * MAX_HAND]
    if rest:
        yield line, rest


def take(record: dict[str, Any], key: str, kind: Any, default: Any = ...) -> Any:
    """A field of a decoded record, checked against a type. Without a default, it must be there."""
    value = record.get(key)
    if value is None or value == "":
        if default is ...:
            raise ReadError(f"the hand is cut short or garbled: {key} is missing")
        return default
    try:
        return value if type(value) is kind else msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise ReadError(f"{key} cannot be {value!r:.60}") from None


class TooFine(ReadError):
    """An amount has more decimals than the scale that was tried."""


def units(amount: Any, scale: int) -> int:
    """A decoded number in units of 10 ** -scale. Producers that count in floats leave noise, which goes."""
    if type(amount) not in (int, float) or not abs(amount) < 10 ** (15 - scale):
        raise ReadError(f"{str(amount)[:30]} is not an amount")
    exact = amount * 10**scale
    whole = round(exact)
    if scale < 6 and abs(exact - whole) > min(max(abs(exact) * 4e-7, 0.002), 0.04 + abs(exact) * 1e-15):
        raise TooFine(f"the amount {amount} has more than {scale} decimals")
    return whole


def in_cents_or_finer(read: Callable[[int], T], scale: int | None) -> T:
    """Read at the stated scale; else in cents, or in millionths if the amounts need it."""
    if scale is not None:
        return read(scale)
    try:
        return read(2)
    except TooFine:
        return read(6)


def decimal(hand: Hand, amount: int) -> str:
    """An amount as TOML and JSON write numbers."""
    text = f"{hand.money(amount):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def key_without_id(hand: Hand) -> str:
    """The key of a hand whose id may repeat. Without the cards, two walks differ only in setting."""
    if all(seat.cards for seat in hand.seats):
        return hand_key(hand, unique_id=False)
    stacks = [seat.stack and hand.money(seat.stack).normalize() for seat in hand.seats]
    blind = [replace(seat, cards=()) for seat in hand.seats]
    return hand_key(replace(hand, id=f"{hand.id} {hand.time} {stacks}", seats=blind), unique_id=False)


def under_house_rules(hand: Hand, play: Callable[[Hand], T]) -> T:
    """Play a hand whose format does not state the table's rules.

    One that breaks the usual rules is tried under each rule that some real table has, and the one that it
    needs is counted as a repair.
    """
    usual = hand.rules
    try:
        return play(hand)
    except RuleError:
        others = {
            "a raise of one big blind over a straddle": usual._replace(straddle_sets_raise=False),
            "a short raise that puts the others all-in": usual._replace(short_raise_may_cover=True),
            "no cap on raises": usual._replace(max_raises=()),
        }
        for name, hand.rules in others.items():
            try:
                played = play(hand)
            except RuleError:
                continue
            hand.repairs.append(f"house rule inferred: {name}")
            return played
        hand.rules = usual
        raise


def derive_payout(hand: Hand, table: Table) -> None:
    """For a log with no result: award the pots, before fees, if the cards that are known decide them."""
    pots = [Pot(pot.amount, tuple(contenders(hand, pot))) for pot in build_pots(table)]
    holdings = [seat.cards for seat in hand.seats]
    contested = [seat for pot in pots if len(pot.seats) > 1 for seat in pot.seats]
    cards = [*hand.board, *[card for held in holdings for card in held]]
    hand.fees = [Fee("rake", None, "unknown")]
    if contested and (
        any(len(holdings[seat]) != 2 for seat in contested)
        or {len(board) for board in hand.boards} != {5}
        or len(set(cards)) < len(cards)
    ):
        hand.payout, hand.wins = "unknown", []
    else:
        wins = award(pots, holdings, hand.boards, hand.rules.chip)
        hand.payout, hand.wins = "derived", [Payment(seat, won) for seat, won in enumerate(wins) if won]
