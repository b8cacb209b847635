"""The OnGame network: bwin, Betfair and others."""

import re

from ...engine.game import standard_rules
from ...schema import MoneyError, ReadError
from .. import values
from ..builder import positions
from ..format import Entry
from ..text.grammar import betting
from ..text.implicit_blinds import ImplicitBlindsBuilder, ImplicitBlindsFormat, set_time
from ..values import AMOUNT, STAKE

_ID = re.compile(r"History for hand ([\w-]+)(?: \((TOURNAMENT\b.*)\))? \*")
_FIELD = re.compile(r"(Start hand|Tournament|Table|User|Button|Players in round): (.*)")
_TABLE = re.compile(rf"(.*?) *\[(\d+)\] \((NO_LIMIT|POT_LIMIT|LIMIT) (\w+) ({STAKE})/({STAKE})(.*)\)")
_SEAT = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT})\)")
_RESULT = re.compile(rf" \(({AMOUNT})\)(?:, net: [+-]?{AMOUNT})?(?:, (\[[^\[\]]*\]).*)?")


class OnGameBuilder(ImplicitBlindsBuilder):
    ended = False
    even_stakes = False

    def __init__(self, site: str) -> None:
        super().__init__(site)
        self.balances: dict[int, int] = {}

    def end(self) -> None:
        self.ended = True

    def name_even_blinds(self) -> None:
        """Two equal blinds are both logged as big. A newcomer who posted there would have acted first."""
        if [post.kind for post in self.posts[:2]] == ["big_blind", "extra"] and self.actions:
            small, big = self.posts[:2]
            if big.seat in positions.order(self)[:2] and self.actions[0][1] != big.seat:
                self.posts[:2] = small._replace(kind="small_blind"), big._replace(kind="big_blind")
                self.hand.small_blind = small.live

    def pay_pot(self, amount: int, winners: str) -> None:
        """A pot before the rake, and its winners, as in "Ann ($1.20), Bo ($1.20)"."""
        self.total = (self.total or 0) + amount
        names = "|".join(map(re.escape, sorted(self.index, key=len, reverse=True)))
        winner = re.compile(rf"({names}) \(({AMOUNT})\)(?:, |$)")
        while winners:
            if not (match := winner.match(winners)) or match[1] not in self.index:
                raise ReadError(f"a pot goes to a player who has no seat: {winners[:60]!r}")
            self.collect(self.index[match[1]], values.amount(match[2]))
            winners = winners[match.end() :]

    def rake(self, text: str) -> None:
        self.fee("rake", values.amount(text))
        self.hand.currency = self.hand.currency or values.currency(text)

    def summary_seat(self, number: int, text: str) -> None:
        seat, text = self.summary_of(number, text)
        if not (match := _RESULT.fullmatch(text)):
            raise ReadError(f"the summary of seat {number} cannot be read")
        self.balances[seat] = values.amount(match[1])
        if match[2]:
            self.show(seat, values.cards(match[2]))


_BETS = [
    ("raises {amount} to {amount}", OnGameBuilder.raise_adding_to),
    (r"posts small blind \({amount}\)", OnGameBuilder.small_blind),
    (r"posts big blind \({amount}\)", OnGameBuilder.big_blind),
    (r"posts ante \(?{amount}\)?", OnGameBuilder.ante),
    (r"posts dead blind \({amount}\)", OnGameBuilder.dead_blind),
]


class OnGame(ImplicitBlindsFormat):
    name = site = "OnGame"
    start = r"\*{5} History for hand "
    builder = OnGameBuilder
    player_lines = betting(*_BETS, all_in=r" \[all in\]")
    table_lines = (
        ("-{3,}|Summary:", None),
        ("Dealing pocket cards", OnGameBuilder.start_deal),
        ("(?:--- )?Dealing to {player}: {hole}", OnGameBuilder.deal),
        ("--- Dealing {text} {cards}", OnGameBuilder.street),
        (r"(?:Main|Side) pot(?: \d+)?: {amount} won by {text}", OnGameBuilder.pay_pot),
        ("Rake taken: {text}", OnGameBuilder.rake),
        ("Seat {number}: {text}", OnGameBuilder.summary_seat),
        (r"\*{5} End of hand [\w-]+ \*{5}", OnGameBuilder.end),
    )

    def opening(self, builder: OnGameBuilder, lines: list[str], entry: Entry) -> int:
        hand = builder.hand
        if not (number := _ID.search(lines[0])):
            raise ReadError("the header has no hand number")
        hand.id = number[1]
        fields, at = {}, 1
        while at < len(lines) and (match := _FIELD.fullmatch(lines[at])):
            fields[match[1]] = match[2]
            at += 1
        if not (table := _TABLE.fullmatch(fields.get("Table", ""))):
            raise ReadError("the header lacks the table, the game or the stakes")
        if table[4] != "TEXAS_HOLDEM":
            raise values.not_holdem(table[4])
        set_time(hand, fields.get("Start hand", ""))
        hand.table, hand.rules = table[1], standard_rules(values.limit(table[3]))
        # Stakes such as 1/1 are bets too, and do not give the small blind.
        builder.even_stakes = table[5] == table[6]
        if table[3] == "LIMIT" or builder.even_stakes:
            hand.big_blind = values.stake(table[5])
        else:
            hand.small_blind, hand.big_blind = values.stake(table[5]), values.stake(table[6])
        named = number[2] or fields.get("Tournament")
        if named or hand.id.startswith("T") or re.search(r"(?i)tournament|\bTC\b|chips", table[7]):
            name = named or table[2]
            number = re.search(r"\b(?:[A-Z]\d?-)?\d{5,}(?:-\d+)?", name)
            hand.tournament, hand.currency = number[0] if number else name, "chips"
        else:
            hand.currency = "play" if "Play money" in table[7] else values.currency(table[5])
        if size := re.search(r"\((\d\d?)\)", fields.get("Players in round", "")):
            hand.table_size = int(size[1])
        if button := re.fullmatch(r"seat (\d\d?)", fields.get("Button", "")):
            builder.button = int(button[1])

        while at < len(lines) and (match := _SEAT.fullmatch(lines[at])):
            builder.sit(int(match[1]), match[2], values.amount(match[3]))
            at += 1
        return at

    def settle(self, builder: OnGameBuilder) -> None:
        if not builder.ended:
            raise ReadError("the hand is cut short: it has no end line")
        if builder.total is None and builder.actions:
            raise MoneyError("the money does not balance: no pot is paid")
        builder.settle_seats()
        if builder.even_stakes:
            builder.name_even_blinds()
        builder.settle_blinds()
        builder.derive_return()
        builder.check_total()
        for seat, balance in builder.balances.items():
            builder.check_balance(seat, balance)


FORMATS = [OnGame()]
