"""PokerNow's JSON export. Its hands have the same ids as in the CSV log, so the two merge."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec

from ....schema import Hand, MoneyError, ReadError, Skipped
from ....schema.hand import Cards
from ... import values
from ...format import Entry, Format, Problem
from ...io.limits import MAX_HAND
from ...options import Reading
from ...records import units
from .builder import SITE, PokerNowBuilder

_HANDS = re.compile(r'"hands"\s*:\s*\[')
_NEXT = re.compile(r"[\s,]*+(?=[^\]])")
_HAND = re.compile(r'\{\s*"id"\s*:\s*"[^"]*",\s*"(?:handVersion|number)"')
"""How the site begins a hand. It finds the next one after damage."""
_decode = json.JSONDecoder().raw_decode
_OWNER = re.compile(r'"playerId"\s*:\s*"([^"]*)"')
_HOLDEM = "th"
_CHECK, _ANTE, _BIG_BLIND, _SMALL_BLIND, _MISSED_BIG_BLIND, _MISSED_SMALL_BLIND, _STRADDLE = range(7)
_CALL, _RAISE, _BOARD, _WIN, _FOLD, _SHOW = range(7, 13)
_RUN_IT_TWICE_VOTE, _END, _UNCALLED = range(14, 17)


class _Player(msgspec.Struct):
    id: str
    seat: int
    name: str
    stack: float
    hand: list[str | None] | None = None


class _Payload(msgspec.Struct, rename="camel"):
    type: int
    seat: int | None = None
    value: float | None = None
    all_in: bool | None = None
    bomb_pot: bool | None = None
    cards: list[str | None] | None = None
    turn: int = 0
    """Of a board: 1 is the flop."""
    run: int = 1


class _Event(msgspec.Struct):
    payload: dict[str, Any]


class _Record(msgspec.Struct, rename="camel"):
    id: str
    game_type: str
    small_blind: float
    big_blind: float
    started_at: Annotated[int, msgspec.Meta(ge=0, lt=10**14)]
    players: list[_Player]
    events: list[_Event]
    dealer_seat: int | None = None
    cents: bool = False
    """Whether amounts count cents."""
    player_net: float | None = None


class PokerNowExport(Format):
    name = "PokerNow JSON"
    site = SITE
    nicknames = True
    outer_start = r'\{\s{0,99}"generatedAt"'

    def recognises(self, head: str) -> bool:
        marked = _HANDS.search(head) and re.search('"(?:generatedAt|handVersion|payload)"', head)
        return head.lstrip().startswith("{") and bool(marked)

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        text, line, counted = "".join(blocks), 1, 0
        # Exports that were joined end to end have a list and an owner each.
        lists, owners = list(_HANDS.finditer(text)), _OWNER.findall(text)
        for number, hands in enumerate(lists):
            end = lists[number + 1].start() if number + 1 < len(lists) else len(text)
            owner = owners[number] if len(owners) == len(lists) else None
            for start, stop in _items(text, hands.end(), end):
                line, counted = line + text.count("\n", counted, start), start
                yield Entry(self.name, file, line, text[start:stop], owner)

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        try:
            record = msgspec.convert(_decode(entry.text)[0], _Record, strict=False)
            entry.id = record.id
            return _Reader(record).read(entry.context)
        except json.JSONDecodeError as error:
            line = entry.line + error.lineno - 1
            raise ReadError(f"the hand is cut short or is not JSON: {error.msg}", line) from None
        except (msgspec.ValidationError, RecursionError) as error:
            raise ReadError(f"the hand is garbled: {error}") from None


def _items(text: str, at: int, end: int) -> Iterator[tuple[int, int]]:
    """Where each item of a JSON list begins and ends. One that is damaged runs to the next hand."""
    while item := _NEXT.match(text, at, end):
        start = item.end()
        following = _HAND.search(text, start + 1, min(end, start + MAX_HAND))
        at = following.start() if following else min(end, start + MAX_HAND)
        with suppress(ValueError, RecursionError):
            record, length = _decode(text[start:at])
            if isinstance(record, dict) and (not following or '"events"' in text[start + length : at]):
                at = start + length
        yield start, at


def _cards(cards: list[str | None] | None) -> Cards:
    return values.cards(" ".join(filter(None, cards or ())))


class _Reader:
    def __init__(self, record: _Record) -> None:
        self.record, self.builder = record, PokerNowBuilder(SITE)
        self.seats = {player.seat: at for at, player in enumerate(record.players)}

    def amount(self, value: float | None) -> int:
        return units(value, 0 if self.record.cents else 2)

    def read(self, owner: str | None) -> Hand:
        record, builder, hand = self.record, self.builder, self.builder.hand
        if record.game_type != _HOLDEM:
            raise Skipped("another game")
        hand.id, hand.zone = record.id, "UTC"
        hand.time = datetime.fromtimestamp(record.started_at // 1000, UTC).isoformat()[:19]
        builder.set_table("no", whole_chips=not record.cents)
        hand.small_blind, hand.big_blind = self.amount(record.small_blind), self.amount(record.big_blind)
        builder.seat_all([(p.seat, p.name, p.id, self.amount(p.stack)) for p in record.players])
        builder.button = record.dealer_seat
        for seat, player in enumerate(record.players):
            (builder.deal if player.id == owner else builder.know)(seat, _cards(player.hand))
        for event in record.events:
            self.event(event.payload)
        if not builder.ended or not (builder.wins or builder.returns):
            raise ReadError("the hand is cut short: it has no ending")
        builder.settle()
        builder.finish()
        hand.lines = []
        nets = {seat.account: net for seat, net in zip(hand.seats, hand.nets(), strict=True)}
        if owner in nets and record.player_net is not None and nets[owner] != self.amount(record.player_net):
            raise MoneyError("the money does not balance: playerNet is not what the play gives")
        return hand

    def event(self, payload: dict[str, Any]) -> None:
        builder, event = self.builder, msgspec.convert(payload, _Payload, strict=False)
        if event.type == _BOARD:
            boards, run = builder.hand.boards, max(event.run - 1, 0)
            new = _cards(event.cards)
            shared = event.turn + 1 if event.turn > 1 else 0
            builder.street(run, (boards[run] if run < len(boards) else builder.hand.board[:shared]) + new)
        elif event.type == _END:
            builder.ended = True
        elif event.type in range(_SHOW + 1) or event.type == _UNCALLED:
            if event.seat not in self.seats:
                raise ReadError(f"an event names seat {event.seat}, where nobody sits")
            self.play(self.seats[event.seat], event)
        elif event.type != _RUN_IT_TWICE_VOTE and not payload.keys() <= {
            "type",
            "seat",
            "cards",
            "turn",
            "run",
        }:
            raise ReadError(f"unknown event, which may move money: type {event.type}")

    def play(self, seat: int, event: _Payload) -> None:
        builder, kind = self.builder, event.type
        if kind in (_SHOW, _WIN):
            builder.show(seat, _cards(event.cards))
        if kind in (_CHECK, _FOLD):
            (builder.check if kind == _CHECK else builder.fold)(seat)
        elif kind != _SHOW:
            payments = {
                _ANTE: builder.ante,
                _BIG_BLIND: builder.big_blind,
                _SMALL_BLIND: builder.small_blind,
                _MISSED_BIG_BLIND: builder.missed_big_blind,
                _MISSED_SMALL_BLIND: builder.dead_blind,
                _STRADDLE: builder.straddle_to,
                _CALL: builder.call_to,
                _RAISE: builder.bet_to,
                _WIN: builder.collect,
                _UNCALLED: builder.give_back,
            }
            (builder.bomb if event.bomb_pot else payments[kind])(seat, self.amount(event.value))
            if event.all_in:
                builder.all_in(seat)


FORMATS = [PokerNowExport()]
