"""The Poker Hand History format: a hand as a TOML document (.phh), or many as its tables (.phhs)."""

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from math import inf
from operator import sub
from typing import Any, Literal

import rtoml

from ....engine.cards import CARD_INDEX
from ....engine.game import standard_rules
from ....engine.replay import setup_of
from ....engine.table import Table
from ....schema import Fee, Hand, Payment, ReadError, RuleError, Seat, Skipped
from ....schema.hand import BOARD_SIZES, Cards
from ... import values
from ...builder.rake import OPEN_SHARE, inferred_rake, most_rake
from ...format import Entry, Format, Problem, known_site, room, site_key
from ...options import Reading
from ...records import (
    cut,
    decimal,
    derive_payout,
    in_cents_or_finer,
    key_without_id,
    take,
    under_house_rules,
    units,
)
from ..extras import FIELD, read_extras, restore_play, restore_setup
from .posts import read_posts
from .write import PhhWriter

_MARK = re.compile(r"(?m)^[ \t]*(?:variant *= *['\"]|starting_stacks *= *\[)")
_TABLE = re.compile(r"(?m)^[\ufeff \t]*\[(?:[^\W_][\w-]*|\"[^\"\n]*\")\][ \t]*(?:#.*)?$")
_VARIANT = re.compile(r"(?m)^[\ufeff \t]*variant *=")
_CONTENT = re.compile(r"(?m)^[ \t]*[^#\s]")
_OTHER_GAMES = {"NS", "PO", "FO/8", "F7S", "F7S/8", "FR", "N2L1D", "F2L3D", "FB"}
_ACTION = re.compile(
    r"d (db) (\S+)|d (dh) p(\d\d?) (\S+)|p(\d\d?) (?:(f|cc)|(cbr) (\d+\.?\d*)|(sm)(?: (\S+))?)"
)
_MOVES = {"f": "fold", "cc": "call", "cbr": "raise"}
Step = tuple[str, int, str]
"""A verb, the seat, and the cards or amount."""


@lru_cache(maxsize=16384)
def _step(action: str) -> Step | None:
    words = " ".join(action.partition("#")[0].split())
    if not words:
        return None
    if not (match := _ACTION.fullmatch(words)):
        raise ReadError(f"unknown action: {action[:60]!r}")
    if match[1]:
        return "db", 0, match[2]
    verb = match[3] or match[7] or match[8] or match[10]
    return verb, int(match[4] or match[6]) - 1, match[5] or match[9] or match[11] or ""


def _cards(text: str) -> Cards:
    """Those that are known of cards run together, as in "Ad??"."""
    cards = tuple([text[at : at + 2] for at in range(0, len(text), 2)])
    if any(card not in CARD_INDEX and "?" not in card for card in cards):
        raise ReadError(f"{text[:30]!r} are not cards")
    return tuple([card for card in cards if card in CARD_INDEX])


class Phh(Format):
    name = "PHH"
    outer_start = r"(?:\[\d+\]\s+|)variant *= *['\"]"

    def recognises(self, head: str) -> bool:
        return bool(_MARK.search(head))

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        for line, text in cut(blocks, _TABLE):
            label = _TABLE.match(text)
            text = text[label.end() :] if label else text
            # Single hands may be run together, or a table may have lost its heading.
            starts = [0, *[variant.start() for variant in _VARIANT.finditer(text)][1:], len(text)]
            for start, end in pairwise(starts):
                if label or _CONTENT.search(text, start, end):
                    number = label[0].partition("]")[0].strip('\ufeff \t["') if label else "1"
                    at = line + text.count("\n", 0, start)
                    yield Entry(self.name, file, at, text[start:end].lstrip("\ufeff"), number)

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        try:
            record = rtoml.loads(entry.text)
        except ValueError as error:
            where = re.search(r" at line (\d+).*", str(error))
            cause = str(error)[: where.start() if where else None][:80]
            raise ReadError(
                f"the hand is not TOML: {cause}", where and entry.line + int(where[1]) - 1
            ) from None
        entry.id = str(take(record, "hand", int | str, entry.context))
        if take(record, "variant", str) in _OTHER_GAMES:
            raise Skipped("another game")
        extras = read_extras(record)
        hand = in_cents_or_finer(lambda scale: _read(record, extras, scale, reading), extras.get("scale"))
        hand.id = entry.id
        ours = "hand" in record and known_site(take(record, "venue", str, ""))
        unique = extras.get("unique_id") if extras else ours
        hand.key = site_key(hand) if unique else key_without_id(hand)
        return hand


def _read(record: dict[str, Any], extras: dict[str, Any], scale: int, reading: Reading) -> Hand:
    hand = _setup(record, scale, reading)
    if extras:
        restore_setup(hand, extras)
    reading.check(hand)
    steps = [step for action in take(record, "actions", list[str]) if (step := _step(action))]
    if any(not 0 <= seat < len(hand.seats) for _, seat, _ in steps):
        raise ReadError("an action names a player who is not at the table")
    moves = [at for at, step in enumerate(steps) if step[0] in _MOVES]
    for move, total in take(extras, "raises", list[tuple[int, int]], []):
        if not 0 <= move < len(moves):
            raise ReadError(f"{FIELD} is garbled")
        steps[moves[move]] = "cbr", steps[moves[move]][1], decimal(hand, total)
    _deal(hand, steps)
    table = under_house_rules(hand, lambda hand: _bet(hand, steps))
    hand.actions, hand.returned = table.actions, table.uncalled()
    remaining = hand.remaining()
    for at, seat in enumerate(hand.seats):
        seat.mucked &= len(remaining) > 1 and at in remaining and len(seat.shown) < 2
    if extras:
        restore_play(hand, extras)
        hand.wins = _payments(_amounts(record, "winnings", hand))
    else:
        if record.get("table") == "HandHQ":
            _mark_observed(hand)
        _find_hero(hand, reading)
    if not extras or (hand.payout == "derived" and not hand.wins):
        _settle(hand, table, record)
    return hand


def _each(record: dict[str, Any], key: str, kind: Any, seats: int, default: Any = ...) -> list[Any]:
    items = take(record, key, list[kind], default)
    if items and len(items) != seats:
        raise ReadError(f"{key} has {len(items)} entries for {seats} players")
    return items


def _amounts(record: dict[str, Any], key: str, hand: Hand) -> list[int]:
    """One for each player, or none if they are not all known."""
    amounts = _each(record, key, int | float, len(hand.seats), [])
    return [] if inf in amounts else [units(amount, hand.scale) for amount in amounts]


def _setup(record: dict[str, Any], scale: int, reading: Reading) -> Hand:
    fixed = take(record, "variant", Literal["NT", "FT"]) == "FT"
    stacks = take(record, "starting_stacks", list[int | float])
    count = len(stacks)
    if not 2 <= count <= 10:
        raise RuleError(f"a hand needs 2 to 10 players, not {count}")
    names = _each(record, "players", str, count, []) or [""] * count
    numbers = _each(record, "seats", int, count, []) or range(1, count + 1)
    venue, symbol = take(record, "venue", str, ""), take(record, "currency_symbol", str, "")
    table = take(record, "table", int | str, None)
    hand = Hand(
        site=known_site(venue) or venue or reading.site or Phh.name,
        id="",
        time=_time(record),
        zone=take(record, "time_zone_abbreviation", str, None) or take(record, "time_zone", str, None),
        table=None if table is None else str(table),
        table_size=take(record, "seat_count", int, None),
        currency=take(record, "currency", str, None) or values.currency(symbol),
        scale=scale,
        small_blind=0,
        big_blind=units(take(record, "small_bet" if fixed else "min_bet", int | float), scale),
        rules=standard_rules("fixed" if fixed else "no"),
        seats=[
            Seat(number, name or f"p{at}", None if stack == inf else units(stack, scale), anonymous=not name)
            for at, (number, name, stack) in enumerate(zip(numbers, names, stacks, strict=True), 1)
        ],
    )
    # Only a tournament has levels. Its currency is that of the prizes, and the amounts are chips.
    if "level" in record:
        hand.tournament, hand.currency = take(record, "event", str, "?"), "chips"
    small_bet = hand.big_blind
    antes, blinds = (_amounts(record, key, hand) for key in ("antes", "blinds_or_straddles"))
    if not antes or not blinds:
        raise ReadError("the hand is cut short or garbled: antes or blinds_or_straddles is missing")
    read_posts(hand, antes, blinds, trimmed=take(record, "ante_trimming_status", bool, False))
    if fixed:
        big_bet = units(take(record, "big_bet", int | float), scale)
        if min(small_bet, big_bet) <= 0:
            raise ReadError("small_bet and big_bet must be above zero")
        if (small_bet, big_bet) != (hand.big_blind, 2 * hand.big_blind):
            hand.rules = hand.rules._replace(bet_sizes=(small_bet, small_bet, big_bet, big_bet))
    return hand


def _time(record: dict[str, Any]) -> str | None:
    year, month, day = (take(record, key, int, None) for key in ("year", "month", "day"))
    if None in (year, month, day):
        return None
    try:
        clock = datetime.time.fromisoformat(str(record.get("time", "00:00")))
        return datetime.datetime.combine(datetime.date(year, month, day), clock).isoformat()[:19]
    except (ValueError, OverflowError):
        raise ReadError("the date or the time does not exist") from None


def _deal(hand: Hand, steps: list[Step]) -> None:
    """The board and the hole cards. Unknown cards never replace known ones."""
    board: Cards = ()
    for verb, at, text in steps:
        seat = hand.seats[at]
        if verb == "db":
            board += _cards(text)
        elif verb == "sm" and not text:
            seat.mucked = True
        elif verb in ("dh", "sm"):
            cards = seat.cards if text == "-" else _cards(text)
            if len(set(cards)) < len(cards):
                raise RuleError(f"the card {cards[0]} appears twice")
            seat.cards += tuple([card for card in cards if card not in seat.cards])
            if verb == "dh":
                seat.dealt = bool(cards)
            else:
                # HandHQ's iPoker hands put the cards seen at a showdown in the deal, and then show "????".
                seat.dealt &= bool(cards)
                shown = cards or seat.cards
                seat.shown = tuple([card for card in seat.cards if card in shown or card in seat.shown])
    hand.boards = [board] if board else []


def _bet(hand: Hand, steps: list[Step]) -> Table:
    """Play the betting, since only the rules tell how much a call is. Nothing is inserted to make it fit."""
    table, board = Table(setup_of(hand)), 0
    for verb, seat, text in steps:
        if verb == "db":
            board += len(text) // 2
            if board > BOARD_SIZES[table.round]:
                late = "" if table.actor is None else f": {hand.seats[table.actor].name} has yet to act"
                raise RuleError(f"board cards come out of turn{late}")
        elif verb in _MOVES:
            if table.actor is None and verb == "cc" and _has_nothing_to_decide(table, seat):
                continue
            if seat != table.actor or board != BOARD_SIZES[table.round]:
                raise RuleError(f"{hand.seats[seat].name} acts out of turn")
            table.play(_MOVES[verb], units(float(text), hand.scale) if text else 0)
    if table.actor is not None and not (board == 5 and _run_out(hand, table)):
        raise RuleError(f"the hand is cut short: {hand.seats[table.actor].name} has yet to act")
    return table


def _run_out(hand: Hand, table: Table) -> bool:
    """Finish a hand that stops at the river card because of an all-in that unknown stacks cannot show.

    The checks since the last call were never made, and that call may have been for less than the bet.
    """
    actions = table.actions
    call = max([at for at, action in enumerate(actions) if action.kind not in ("check", "fold")], default=0)
    players = [seat for seat, folded in zip(hand.seats, table.folded, strict=True) if not folded]
    if actions[-1].round == 3 or actions[call].kind != "call" or any(seat.stack for seat in players):
        return False
    while table.actor is not None:
        table.play("call", 0)
    last = actions[call].round
    actions[call:] = [action._replace(inferred=action.round > last) for action in actions[call:]]
    for seat in players:
        seat.dealt, seat.shown = all(other.cards for other in hand.seats), seat.cards
    hand.payout = "unknown"
    hand.repairs.append("an all-in of unknown size inferred")
    return True


def _has_nothing_to_decide(table: Table, seat: int) -> bool:
    """Whether a check is by the only player with chips, which some engines ask for."""
    return bool(table.stacks[seat]) and not table.folded[seat] and table.folded.count(False) > 1


def _mark_observed(hand: Hand) -> None:
    """HandHQ watched its iPoker tables from outside, so cards in the deal were really shown at the end."""
    remaining = hand.remaining()
    for at, seat in enumerate(hand.seats):
        if seat.cards and at not in remaining:
            raise RuleError(f"{seat.name} folds and yet shows down: the log hides an all-in")
        seat.dealt, seat.shown = False, seat.cards


def _find_hero(hand: Hand, reading: Reading) -> None:
    dealt = [at for at, seat in enumerate(hand.seats) if seat.dealt]
    named = [at for at, seat in enumerate(hand.seats) if seat.name == reading.hero]
    hand.hero = named[0] if named else dealt[0] if len(dealt) == 1 else None


def _payments(amounts: list[int]) -> list[Payment]:
    return [Payment(seat, amount) for seat, amount in enumerate(amounts) if amount]


def _settle(hand: Hand, table: Table, record: dict[str, Any]) -> None:
    """The result: from the finishing stacks, else from the winnings, else from the play."""
    back = [0] * len(hand.seats)
    if hand.returned:
        back[hand.returned.seat] = hand.returned.amount
    pot = table.pot - sum(back)
    most = most_rake(hand, pot * OPEN_SHARE)
    finish, wins = _amounts(record, "finishing_stacks", hand), _amounts(record, "winnings", hand)
    stacks = [seat.stack for seat in hand.seats if seat.stack is not None]
    if finish and len(stacks) == len(finish):
        wins = [f - s + paid - b for f, s, paid, b in zip(finish, stacks, table.paid, back, strict=True)]
    elif hand.payout == "unknown":
        hand.fees = [Fee("rake", None, "unknown")]
        return
    elif not any(wins):
        # HandHQ has winnings of zero for everyone where it did not read them.
        return derive_payout(hand, table)
    elif sum(wins) > pot or ((site := room(hand.site)) and site.wins_include_uncalled):
        # Some sites count the uncalled bet as won.
        less = list(map(sub, wins, back))
        wins = less if min(less) >= 0 and pot - sum(less) <= most else wins
    rake = inferred_rake(hand, pot - sum(wins), pot, most)
    hand.payout, hand.wins, hand.fees = "stated", _payments(wins), [rake]


FORMATS = [Phh()]
WRITERS = [PhhWriter()]
