"""Open Hand History: one JSON object a hand."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal

from ....engine.game import standard_rules
from ....engine.replay import replay
from ....schema import Hand, MoneyError, ReadError
from ....schema.hand import Cards, Limit
from ... import values
from ...builder.hand_builder import HandBuilder
from ...builder.rake import OPEN_SHARE, inferred_rake
from ...format import Entry, Format, Problem, known_site, site_key
from ...options import Reading
from ...records import (
    CoveringBuilder,
    cut,
    derive_payout,
    in_cents_or_finer,
    key_without_id,
    take,
    under_house_rules,
    units,
)
from ..extras import read_extras, restore_play, restore_setup
from .write import BET_TYPES, OhhWriter

Record = dict[str, Any]
_START = re.compile(r'"ohh"\s*:')
_MARK = re.compile(r'\{\s*"ohh"\s*:|"spec_version"\s*:')
_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0)?")
_REMAINS = re.compile(r'"(?:rounds|players|pots)"')
_LIMITS: dict[str, Limit] = {bet_type: limit for limit, bet_type in BET_TYPES.items()}
_STREETS = {"Preflop": 0, "Flop": 0, "Turn": 3, "River": 4, "Showdown": 0}
"""The board cards that are out before each."""
_NOTICES = {"Added Chips", "Sits Down", "Stands Up"}
_WAGERS = {
    "Post SB": HandBuilder.small_blind,
    "Post BB": HandBuilder.big_blind,
    "Post Ante": HandBuilder.ante,
    "Straddle": HandBuilder.straddle,
    "Post Dead": lambda builder, seat, amount: builder.post(seat, "extra", 0, amount),
    "Post Extra Blind": lambda builder, seat, amount: builder.post(seat, "extra", amount),
    "Call": HandBuilder.call,
    "Bet": HandBuilder.put_in,
    "Raise": HandBuilder.put_in,
}
_decode = json.JSONDecoder().raw_decode


def _object(text: str) -> tuple[Any, int]:
    """The value after "ohh":, and where it ends."""
    return _decode(text, len(text) - len(text.partition(":")[2].lstrip()))


class Ohh(Format):
    name = "OHH"
    outer_start = r'\{\s*"ohh"\s*:'

    def recognises(self, head: str) -> bool:
        return bool(_MARK.search(head))

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        for line, text in cut(blocks, _START):
            end = len(text) if _START.match(text) else 0
            if end and text.count('"rounds"') > 1:
                with suppress(ValueError, RecursionError):
                    end = _object(text)[1]
            if end:
                yield Entry(self.name, file, line, text[:end])
            if remains := _REMAINS.search(text, end):
                at = line + text.count("\n", 0, remains.start())
                yield Problem(file, at, None, 'a hand does not begin with {"ohh":')

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        try:
            record = _object(entry.text)[0]
        except json.JSONDecodeError as error:
            line = entry.line + error.lineno - 1
            raise ReadError(f"the hand is cut short or is not JSON: {error.msg}", line) from None
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise ReadError("the hand is not a JSON object")
        entry.id = str(take(record, "game_number", str | int))
        if (game := take(record, "game_type", str)) != "Holdem":
            raise values.not_holdem(game)
        extras = read_extras(record)
        hand = in_cents_or_finer(
            lambda scale: _Reader(record, extras, scale, reading).read(), extras.get("scale")
        )
        unique = extras.get("unique_id") if extras else known_site(hand.site)
        hand.key = site_key(hand) if unique else key_without_id(hand)
        return hand


def _whole(record: Record, key: str, default: Any = ...) -> Any:
    """An integer, which some producers write as a string or as 6.0."""
    if isinstance(value := record.get(key), str | float) and (whole := _WHOLE.fullmatch(str(value))):
        return int(whole[1])
    return take(record, key, int, default)


def _cards(record: Record) -> Cards:
    return values.cards(" ".join(take(record, "cards", list[str], [])))


class _Reader:
    def __init__(self, record: Record, extras: Record, scale: int, reading: Reading) -> None:
        site = take(record, "site_name", str, "")
        ours = known_site(site) or known_site(take(record, "network_name", str, ""))
        self.record, self.extras, self.reading = record, extras, reading
        self.builder = CoveringBuilder(ours or site or reading.site or Ohh.name)
        self.builder.hand.scale, self.builder.posts_checked = scale, bool(extras)
        self.ids: dict[int, int] = {}

    def amount(self, record: Record, key: str, default: Any = 0) -> int:
        return units(take(record, key, int | float, default), self.builder.hand.scale)

    def seat(self, record: Record) -> int:
        if (seat := self.ids.get(_whole(record, "player_id"))) is None:
            raise ReadError(f"no player has the id {record['player_id']}")
        return seat

    def read(self) -> Hand:
        builder, record = self.builder, self.record
        self.header()
        for round in take(record, "rounds", list[dict]):
            street = take(round, "street", Literal[*_STREETS])
            if street not in ("Preflop", "Showdown"):
                self.street(_STREETS[street], _cards(round))
            for action in take(round, "actions", list[dict], []):
                self.act(action)
        self.pots(take(record, "pots", list[dict]))
        hand, posted = builder.hand, {post.kind: post.live for post in builder.posts}
        hand.big_blind = hand.big_blind or posted.get("big_blind", 0)
        hand.small_blind = hand.small_blind or posted.get("small_blind", hand.big_blind // 2)
        # Older versions list those who sat out like anyone else.
        if not self.extras:
            builder.away |= set(range(len(builder.seats))) - builder.involved()
        hero = self.ids.get(_whole(record, "hero_player_id", None))
        owner = self.reading.hero if hero is None else builder.seats[hero].name
        builder.finish()
        hand.lines = []
        hand.hero = next((at for at, seat in enumerate(hand.seats) if seat.name == owner), hand.hero)
        if self.extras:
            restore_setup(hand, self.extras)
            restore_play(hand, self.extras)
            return hand
        if "Anonymous" in take(record, "flags", list[str], []):
            for at, seat in enumerate(hand.seats):
                seat.anonymous = at != hand.hero
        table = under_house_rules(hand, replay)
        if hand.payout == "unknown":
            derive_payout(hand, table)
        return hand

    def header(self) -> None:
        builder, hand, record = self.builder, self.builder.hand, self.record
        start = take(record, "start_date_utc", str, None)
        hand.id, hand.time = str(record["game_number"]), start and values.utc_time(start)
        hand.zone = hand.time and "UTC"
        hand.table, hand.table_size = (
            take(record, "table_name", str, None),
            _whole(record, "table_size", None),
        )
        currency = take(record, "currency", str, None)
        hand.currency = "play" if currency in ("XPM", "PPC") else currency
        info = take(record, "tournament_info", dict, {})
        if take(record, "tournament", bool, bool(info)):
            hand.tournament, hand.currency = str(take(info, "tournament_number", str | int, "?")), "chips"
        hand.small_blind = self.amount(record, "small_blind_amount")
        hand.big_blind = self.amount(record, "big_blind_amount")
        limit = take(record, "bet_limit", dict)
        rules = standard_rules(_LIMITS[take(limit, "bet_type", Literal[*_LIMITS])])
        hand.rules = rules._replace(cap=max(self.amount(limit, "bet_cap"), 0) or None)
        builder.button = _whole(record, "dealer_seat", None)
        for player in take(record, "players", list[dict]):
            stack = (
                None
                if player.get("starting_stack", 0) is None
                else self.amount(player, "starting_stack", ...)
            )
            seat = builder.sit(_whole(player, "seat"), take(player, "name", str), stack)
            if self.ids.setdefault(_whole(player, "id"), seat) != seat:
                raise ReadError("two players have the same id")

    def street(self, shared: int, cards: Cards) -> None:
        """A street that has been dealt already begins another run."""
        boards = self.builder.hand.boards
        run = next((at for at, board in enumerate(boards) if len(board) == shared), len(boards))
        before = boards[run] if run < len(boards) else self.builder.hand.board[:shared]
        self.builder.board(before + cards, run)

    def act(self, action: Record) -> None:
        builder, verb = self.builder, take(action, "action", str)
        if verb in ("Add to Pot", "Added To Pot"):
            return builder.transfer("drop", None, self.amount(action, "amount", ...))
        # The standard's own example repeats a pot as a "Payout".
        if verb in _NOTICES or verb == "Payout":
            return
        seat = self.seat(action)
        if verb in _WAGERS:
            if (amount := self.amount(action, "amount", ...)) < 0:
                raise MoneyError(f"{builder.seats[seat].name} puts in a negative amount")
            _WAGERS[verb](builder, seat, amount)
            if action.get("is_allin") is True and not self.extras:
                builder.all_in(seat)
        elif verb == "Fold":
            builder.fold(seat)
        elif verb == "Check":
            builder.check(seat)
        elif verb == "Dealt Cards":
            if cards := _cards(action):
                builder.deal(seat, cards)
        elif verb == "Shows Cards":
            builder.show(seat, _cards(action))
        elif verb == "Mucks Cards":
            builder.muck(seat, _cards(action))
        elif verb == "Player Adjustment":
            builder.transfer("adjustment", seat, self.amount(action, "amount", ...))
        else:
            raise ReadError(f"unknown action: {verb[:60]!r}")

    def pots(self, pots: list[Record]) -> None:
        builder = self.builder
        wins = [
            win
            for pot in pots
            for win in take(pot, "player_wins" if "player_wins" in pot else "players_wins", list[dict], [])
        ]
        for win in wins:
            seat, won = self.seat(win), self.amount(win, "win_amount", ...)
            builder.collect(seat, won)
            transfers = {"bonus": self.amount(win, "bonus_amount")}
            if cashed := self.amount(win, "cashout_amount"):
                transfers |= {
                    "cash_out": cashed,
                    "cash_out_fee": -self.amount(win, "cashout_fee"),
                    "pot_kept": -won,
                }
            for kind, amount in transfers.items():
                if amount:
                    builder.transfer(kind, seat, amount)
        for kind in ("rake", "jackpot"):
            fee = sum([self.amount(pot, kind) for pot in pots])
            if fee or (kind == "rake" and any(pot.get(kind) is not None for pot in pots)):
                builder.fee(kind, fee)
        # The standard leaves the uncalled bet out of the pot. A few producers leave it in.
        total, uncalled = sum([self.amount(pot, "amount", ...) for pot in pots]), builder.uncalled()
        left_in = bool(uncalled) and total == builder.pot() + uncalled.amount
        builder.derive_return(in_wins=left_in and bool(wins))
        if pots and not left_in:
            builder.total = total
            builder.check_total()
        if not wins:
            builder.hand.payout = "unknown"
        elif not any(fee.kind == "rake" for fee in builder.hand.fees):
            hand, pot = builder.hand, builder.pot()
            rake = (
                pot - sum([win.amount for win in builder.wins]) - sum([fee.amount or 0 for fee in hand.fees])
            )
            hand.fees.append(inferred_rake(hand, rake, pot, 0 if hand.tournament else pot * OPEN_SHARE))


FORMATS = [Ohh()]
WRITERS = [OhhWriter()]
