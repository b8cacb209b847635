"""Absolute Poker, and UltimateBet from 2008, when the two shared a network and a log."""

import re

from ...engine.game import standard_rules
from ...schema import MoneyError, ReadError, Skipped
from .. import values
from ..format import Entry
from ..text.grammar import Lines, then_all_in
from ..text.implicit_blinds import ImplicitBlindsBuilder, ImplicitBlindsFormat, protect
from ..values import AMOUNT, STAKE, TIME

_ID = re.compile(r"Stage #(\w+):?(?: Tourney ID (\d+))? ")
_STAKES = re.compile(rf"(?i)(No Limit|Pot Limit|Normal|Limit) +({STAKE})(?:/({STAKE}))?")
_TIME = re.compile(rf"- ({TIME})")
_TABLE = re.compile(r"Table: (.*) \((Real|Play) \w+\)(?: Seat #(\d\d?) is the (?:dead )?dealer)?")
_SEAT = re.compile(rf"Seat (\d\d?) - (.+) \(({AMOUNT}) in chips\)")


class AbsoluteBuilder(ImplicitBlindsBuilder):
    has_ante = False
    has_small_blind = True
    disconnected: tuple[int, ...] = ()

    def no_small_blind(self) -> None:
        self.has_small_blind = False

    def disconnect(self, seat: int) -> None:
        self.disconnected += (seat,)

    def shove(self, seat: int, added: int) -> None:
        """An ante or a blind that takes the last chip is also written as "All-In"."""
        if self.dealing:
            self.put_in(seat, added)
        elif self.has_ante and not self.high and not self.dead[seat]:
            self.ante(seat, added)
        elif self.has_small_blind and not self.high:
            self.small_blind(seat, added)
        else:
            self.big_blind(seat, added)
        self.all_in(seat)

    def return_ante(self, seat: int, amount: int) -> None:
        if (seat, "ante", 0, amount) not in self.posts:
            raise ReadError(f"{self.seats[seat].name} gets back an ante that was not posted")
        self.posts = [post for post in self.posts if post != (seat, "ante", 0, amount)]
        self.dead[seat] -= amount
        self.sit_out(seat)

    def totals(self, pot: int, rake: int | None, jackpot: int | None, proposition: int | None) -> None:
        if sum([transfer.amount for transfer in self.transfers]) not in (0, proposition):
            raise MoneyError("the money does not balance: the 72 proposition pot is not what was collected")
        self.total = pot
        self.fee("rake", rake or 0)
        if jackpot:
            self.fee("jackpot", jackpot)

    def summary_seat(self, number: int, text: str) -> None:
        seat, text = self.summary_of(number, text)
        self.away.discard(seat)
        if match := re.search(r"\[Mucked\] (\[.*\])", text):
            self.muck(seat, values.cards(match[1]))


_PLAYS: Lines = [
    ("Folds", AbsoluteBuilder.fold),
    ("Checks", AbsoluteBuilder.check),
    ("Calls {amount}", AbsoluteBuilder.call),
    ("Bets {amount}", AbsoluteBuilder.raise_adding),
    ("Raises {amount} to {amount}", AbsoluteBuilder.raise_adding_to),
    ("All-In {amount}", AbsoluteBuilder.shove),
    (r"All-In\(Raise\) {amount} to {amount}", then_all_in(AbsoluteBuilder.raise_adding_to)),
]
_PARTS = r"(?::[^()]*)?"


class Absolute(ImplicitBlindsFormat):
    name = site = "Absolute"
    start = r"Stage #\w*\d"
    separator = " - "
    builder = AbsoluteBuilder
    player_lines = (
        *[(line + r"(?: \((?:Preselection|Timeout|Disconnect\w*)\))?", handler) for line, handler in _PLAYS],
        (r"returned \({amount}\) : not called", AbsoluteBuilder.give_back),
        ("Ante {amount}", AbsoluteBuilder.ante),
        ("Ante returned {amount}", AbsoluteBuilder.return_ante),
        ("Posts small blind {amount}", AbsoluteBuilder.small_blind),
        ("Posts big blind {amount}", AbsoluteBuilder.big_blind),
        (
            "Posts {amount}(?: dead {amount})?",
            lambda d, seat, live, dead: d.post(seat, "extra", live, dead or 0),
        ),
        (
            "Posts dead {amount} dead {amount}",
            lambda d, seat, both, dead: d.post(seat, "extra", both - dead, dead),
        ),
        (r"Shows {cards}(?: \(.*\))?", AbsoluteBuilder.show),
        (r"Folds \(Fold & Show {cards}\)", AbsoluteBuilder.fold_showing),
        ("Mucks", AbsoluteBuilder.muck),
        (r"All-In \((?:Timeout|Disconnect\w*)\)", AbsoluteBuilder.disconnect),
        (r"Does not show|sitout(?: \(.*\))?", None),
    )
    table_lines = (
        (r"\*\*\* POCKET CARDS \*\*\*", AbsoluteBuilder.start_deal),
        (r"\*\*\* (?:SHOW DOWN|SUMMARY) \*\*\*", None),
        (r"\*\*\* (?:FLOP|TURN|RIVER) \*\*\* {cards}", AbsoluteBuilder.board),
        (r"{player} Collects {amount} from (?:main|side) pot(?:[- ]?\d+)?", AbsoluteBuilder.collect),
        (
            "{player} Collects {amount} from 72 proposition pot",
            lambda d, s, won: d.transfer("bounty", s, won),
        ),
        (r"Seat {number}: {text}", AbsoluteBuilder.summary_seat),
        (
            rf"Total Pot ?\({{amount}}{_PARTS}\)(?: \| Rake \({{amount}}{_PARTS}\))?"
            rf"(?: \| Jackpot Rake \({{amount}}{_PARTS}\))?(?: \| 72 Proposition Pot \({{amount}}\))?",
            AbsoluteBuilder.totals,
        ),
        ("Board {cards}", AbsoluteBuilder.same_board),
        ("Dealt to {player} {hole}", AbsoluteBuilder.deal),
        ("No small blind is posted.*", AbsoluteBuilder.no_small_blind),
    )

    def opening(self, builder: AbsoluteBuilder, lines: list[str], entry: Entry) -> int:
        hand, top = builder.hand, lines[0]
        if not (number := _ID.match(top)):
            raise ReadError("the header has no hand number")
        hand.id, hand.tournament = number[1], number[2]
        stakes, time = _STAKES.search(top), _TIME.search(top)
        if re.search(r"(?i)omaha|stud|razz|draw|seven card|badugi", top):
            raise Skipped("another game")
        table = _TABLE.fullmatch(lines[1]) if len(lines) > 1 else None
        if not re.search(r"(?i)hold'?em", top) or not stakes or not time or not table:
            raise ReadError("the header lacks the game, the stakes, the time or the table")
        hand.time, hand.zone = values.time_and_zone(time[1])
        hand.table, hand.table_size = table[1], 2 if "(1 on 1)" in top else None
        hand.currency = "chips" if hand.tournament else "play" if table[2] == "Play" else values.currency(top)
        limit = values.limit(stakes[1])
        hand.rules = standard_rules(limit)
        hand.big_blind = values.stake(stakes[2] if limit == "fixed" else stakes[3] or stakes[2])
        builder.button = int(table[3]) if table[3] else None
        builder.has_ante = " ante" in top or " - Ante " in entry.text

        at = 2
        while at < len(lines) and (match := _SEAT.fullmatch(lines[at])):
            # A player who neither posts, acts nor has a line in the summary was sitting out.
            builder.sit_out(builder.sit(int(match[1]), match[2], values.amount(match[3])))
            at += 1
        return at

    def settle(self, builder: AbsoluteBuilder) -> None:
        if builder.total is None:
            raise ReadError("the hand is cut short: it has no summary")
        builder.settle_blinds()
        builder.return_unraised_blind()
        builder.check_total()
        for seat in builder.disconnected:
            protect(builder, seat)


FORMATS = [Absolute()]
