"""Bovada, Ignition and Bodog. Players are named by position, so only the owner, `Hero`, is a person."""

import re
from itertools import groupby

from ...engine.game import standard_rules
from ...schema import Hand, ReadError, Skipped
from ...schema.hand import ActionKind, Cards
from .. import values
from ..format import Entry
from ..text.grammar import Lines, then_all_in
from ..text.implicit_blinds import ImplicitBlindsBuilder, ImplicitBlindsFormat
from ..values import AMOUNT, STAKE, TIME

HERO = "Hero"
RAKE = 0.05
POSITION = re.compile(r"Dealer|(?:Small|Big) Blind|UTG(?:plus\d|\+\d)?")
"""A name, as the site and the converters of its logs write it."""

_ID = re.compile(r"Hand #(\w+)")
_TIME = re.compile(rf"- ({TIME})")
_TABLE = re.compile(r"(?:TBL|ID)#(\w+)")
_TOURNAMENT = re.compile(r"Tournament #(\w+)")
_LEVEL = re.compile(rf"\(({STAKE})/({STAKE})\)")
_SEAT = re.compile(
    rf"Seat (\d{{1,6}}): (Small Blind|Big Blind|Dealer|UTG(?:\+\d)?)( +\[ME\])? \(({AMOUNT}) in chips\)"
)
_BOARD = re.compile(r"\n[ \t]*Board (\[.*\])")
_STREET = re.compile(r"\*\*\* FLOP|Card dealt to table")
_POSITIONS = ["Small Blind", "Big Blind", "UTG", *[f"UTG+{n}" for n in range(1, 10)], "Dealer"]
_FILE_LIMIT = re.compile(" - (PL|FL) - ")
_PLAY = re.compile(r" : (?:Ante|Small [Bb]|Big [Bb]|Posts|Fold|Check|Call|Bets|Raises|All-in|Return)")
_REPEATED = "a repeated line left out"


class BovadaBuilder(ImplicitBlindsBuilder):
    has_ante = False
    ended = False
    entrants: tuple[int, ...] = ()
    """A tournament's seat numbers. They follow an entrant from hand to hand, but are in no order."""

    unmarked: Cards = ()
    """The summary's board, in the logs of spring 2012 that do not say when each street came."""

    def act(self, seat: int, kind: ActionKind, total: int = 0, inferred: bool = False) -> None:
        super().act(seat, kind, total, inferred)
        if self.unmarked:
            self.deal_unmarked()

    def fold(self, seat: int) -> None:
        self.act(seat, "fold")

    def check(self, seat: int) -> None:
        self.act(seat, "check")

    def deal_unmarked(self) -> None:
        """Deal the streets that are due once nobody has a decision left in the round."""
        folded = {action[1] for action in self.actions if action[2] == "fold"}
        able = [
            s for s, player in enumerate(self.seats) if player.cards and s not in folded and self.behind(s)
        ]
        while len(self.hand.board) < len(self.unmarked):
            acted = {action[1] for action in self.actions if action[0] == self.round}
            if any(self.bets[s] < self.high or (s not in acted and len(able) > 1) for s in able):
                return
            self.board(self.unmarked[: self.round + 3])

    def end(self) -> None:
        self.ended = True

    def shove(self, seat: int, added: int) -> None:
        """An ante or a blind that takes the last chip is also written as "All-in"."""
        if self.dealing:
            self.put_in(seat, added)
        elif self.has_ante and not self.dead[seat]:
            self.ante(seat, added)
        elif not self.high and seat == self.index.get("Small Blind", self.index.get("Dealer")):
            self.small_blind(seat, added)
        elif seat == self.index.get("Big Blind"):
            self.big_blind(seat, added)
        else:
            self.both_blinds(seat, added)
        self.all_in(seat)

    def showdown(self, seat: int, best_five: Cards | None) -> None:
        cards = self.seats[seat].cards
        if cards and not set(best_five or ()) <= {*cards, *self.hand.board}:
            raise ReadError(f"{self.seats[seat].name} shows cards that were not dealt")
        self.show(seat, cards)

    def show_some(self, seat: int, held: Cards | None, shown: Cards | None) -> None:
        self.know(seat, held or ())
        self.show(seat, shown or ())

    def muck_showing_some(self, seat: int, held: Cards | None, shown: Cards | None) -> None:
        self.show_some(seat, held, shown)
        self.muck(seat)

    def fold_showing_some(self, seat: int, held: Cards, shown: Cards | None) -> None:
        self.fold(seat)
        self.show_some(seat, held, shown or held)

    def drop_repeated_wins(self) -> None:
        """Two pots can be equal, so a repeated win is left out only if too much is paid with it."""
        if sum([win.amount for win in self.wins]) > (self.total or self.pot()):
            once = [win for win, _ in groupby(self.wins)]
            if len(once) < len(self.wins):
                self.wins = once
                self.note_repair(_REPEATED)

    def totals(self, pot: int, rake: int | None) -> None:
        self.total = pot
        if rake is not None:
            self.fee("rake", rake)

    def finish(self, *, unique_id: bool = True) -> Hand:
        # Some clients list only the cards that reached the showdown, which are no fair sample.
        playing = [self.seats[seat] for seat in self.involved()]
        everyone = all(player.cards for player in playing)
        for seat, player in enumerate(self.seats):
            player.dealt = bool(player.cards) and (everyone or seat == self.owner)
        hand = super().finish(unique_id=unique_id)
        for player, number in zip(self.seats, self.entrants, strict=False):
            player.number = number
        return hand


_THEN = r"(?: chip info)?(?: ?\(timeout\))? {amount}"
_PLAYS: Lines = [
    ("Folds?", BovadaBuilder.fold),
    ("Checks?", BovadaBuilder.check),
    (f"Calls?{_THEN}", BovadaBuilder.call),
    (f"Bets{_THEN}", BovadaBuilder.raise_adding),
    (f"Raises{_THEN} to {{amount}}", BovadaBuilder.raise_adding_to),
    (f"Raises{_THEN}", BovadaBuilder.raise_to),
    (f"All-in{_THEN}", BovadaBuilder.shove),
    (
        r"All-in\(raise(?:-timeout)?\) {amount} to {amount}",
        then_all_in(BovadaBuilder.raise_adding_to),
    ),
    (r"All-in\(raise(?:-timeout)?\) {amount}", then_all_in(BovadaBuilder.raise_to)),
]
_NOTICES = (
    r"(?:Leave|Enter)\(Auto\)|Seat (?:re-join|sit down|sit out|stand)"
    r"|Table (?:enter user|leave user|deposit .*)"
    r"|Set dealer.*|Sit ?out.*|Stand|Re-join|Ranking \d+|Prize .*|BOUNTY PRIZE .*"
    r"|(?:Double )?[Rr]ebuy.*|Add-?on.*|Draw for dealer.*"
)
_RANK = r" ?(?:\([\w ]*\))?"


class Bovada(ImplicitBlindsFormat):
    name = site = "Bovada"
    other_names = ("Ignition", "Bodog")
    start = r"(?:Bovada|Ignition|Bodog(?:\.com|\.eu| UK| Canada|88)?) Hand #"
    separator = " : "
    builder = BovadaBuilder
    player_lines = (
        ("Card dealt to a spot {cards}", BovadaBuilder.know),
        *[(line + r"(?: ?\([A-Za-z -]+\))?", handler) for line, handler in _PLAYS],
        (_NOTICES, None),
        ("(?:Ante/)?Small [Bb]lind {amount}", BovadaBuilder.small_blind),
        ("Big [Bb]lind(?:/Bring in)? {amount}", BovadaBuilder.big_blind),
        ("Hand [Rr]esult(?:-Side [Pp]ot)? {amount}", BovadaBuilder.collect),
        ("Return uncalled portion of bet {amount}", BovadaBuilder.give_back),
        ("Does not show(?: {hole})?(?: Show[12] {hole})?" + _RANK, BovadaBuilder.show_some),
        ("Showdown(?: {cards})?" + _RANK, BovadaBuilder.showdown),
        ("Mucks(?: {hole})?(?: Show[12] {hole})?" + _RANK, BovadaBuilder.muck_showing_some),
        ("Folds & [Ss]how[s12] {hole}(?: Show[12] {hole})?", BovadaBuilder.fold_showing_some),
        ("Show[s12] {hole}" + _RANK, BovadaBuilder.show),
        ("Ante chip {amount}", BovadaBuilder.ante),
        ("Posts (?:dead )?chip {amount}", BovadaBuilder.both_blinds),
    )
    table_lines = (
        # The summary's seats say "lost with" of players who folded, and add nothing to the play.
        (
            rf"Seat[+ ]\d+:(?!.* in chips\)).*|(?:[\w +\[\]]+ : )?(?:{_NOTICES})"
            "|(?:Table|Player|Seating) Info: .*",
            None,
        ),
        (r"\*\*\* HOLE CARDS \*\*\*", BovadaBuilder.start_deal),
        (r"\*\*\* (?:FLOP|TURN|RIVER) \*\*\* {cards}", BovadaBuilder.board),
        (r"\*\*\* SUMMARY \*\*\*", BovadaBuilder.end),
        (r"Total Pot\({amount}\)(?: \| Rake \({amount}\))?", BovadaBuilder.totals),
        ("Board {cards}", BovadaBuilder.same_board),
        ("Card dealt to table {cards}", BovadaBuilder.more_board),
    )

    def opening(self, builder: BovadaBuilder, lines: list[str], entry: Entry) -> int:
        hand, top = builder.hand, lines[0]
        if not (number := _ID.search(top)):
            raise ReadError("the header has no hand number")
        hand.id = number[1]
        if re.search("OMAHA|7CARD|STUD", top):
            raise Skipped("another game")
        time, table, tournament = _TIME.search(top), _TABLE.search(top), _TOURNAMENT.search(top)
        if "HOLDEM" not in top or not time or not (" Limit" in top or tournament):
            raise ReadError("the header lacks the game or the time")
        hand.time, hand.zone = values.time_and_zone(time[1])
        hand.table = table[1] if table else None
        # A tournament's limit is only in the file's name.
        named = _FILE_LIMIT.search(entry.file)
        limit = values.limit(top if " Limit" in top else named[1] if named else "NL")
        hand.rules = standard_rules(limit)
        if tournament:
            hand.tournament, hand.currency = tournament[1], "chips"
            builder.has_ante = " : Ante chip " in entry.text
            if limit != "fixed" and (level := _LEVEL.search(top)):
                hand.small_blind, hand.big_blind = values.stake(level[1]), values.stake(level[2])

        if hand.time < "2013" and (board := _BOARD.search(entry.text)) and not _STREET.search(entry.text):
            builder.unmarked = values.cards(board[1])
            hand.repairs.append("streets inferred from the betting")

        at = 2 if len(lines) > 1 and lines[1].startswith("Table Info:") else 1
        seats = []
        while at < len(lines) and (match := _SEAT.fullmatch(lines[at])):
            seats.append(match)
            at += 1
        if tournament:
            seats.sort(key=lambda match: _POSITIONS.index(match[2]) if match[2] in _POSITIONS else 0)
            builder.entrants = tuple([int(match[1]) for match in seats])
        for place, match in enumerate(seats, 1):
            self._sit(builder, place if tournament else int(match[1]), match)
        return at

    @staticmethod
    def _sit(builder: BovadaBuilder, number: int, match: re.Match[str]) -> None:
        position = match[2]
        seat = builder.sit(number, position, values.amount(match[4]))
        builder.hand.currency = builder.hand.currency or values.currency(match[4]) or "play"
        if position == "Dealer":
            builder.button = number
        if match[3]:
            builder.owner, builder.seats[seat].name = seat, HERO
            builder.index[f"{position} [ME]"] = builder.index[f"{position}  [ME]"] = seat
        else:
            builder.seats[seat].anonymous = True

    def read_lines(self, builder: BovadaBuilder, lines: list[str], first: int) -> None:  # type: ignore[override]
        """Some clients write a line several times. Where streets are unmarked, a player can check twice."""
        last = ""
        for at, line in enumerate(lines):
            if line == last and _PLAY.search(line) and not (builder.unmarked and "Check" in line):
                lines[at] = ""
                builder.note_repair(_REPEATED)
            elif line and not line.isspace():
                last = line
        super().read_lines(builder, lines, first)

    def settle(self, builder: BovadaBuilder) -> None:
        if not builder.ended:
            raise ReadError("the hand is cut short: it has no summary")
        builder.settle_seats()
        builder.settle_blinds()
        builder.drop_repeated_wins()
        builder.return_unraised_blind()
        builder.check_total()
        if not builder.hand.fees:
            builder.infer_rake(RAKE)


FORMATS = [Bovada()]
