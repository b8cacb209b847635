"""The Winning Poker Network (Americas Cardroom and others): the form used since 2019, and the one before."""

import re

from ...schema import Fee, MoneyError, ReadError, Skipped
from ...schema.hand import Cards
from .. import values
from ..builder.hand_builder import HandBuilder
from ..format import Entry
from ..options import Reading
from ..text.grammar import TextFormat, betting, cancelled, then_all_in, then_capped
from ..text.implicit_blinds import protect
from ..text.sections import SectionBuilder, SectionFormat
from ..values import AMOUNT, STAKE, TIME

SITE = "WPN"
_WAITING = "will be allowed to play after the button|waits for (?:the )?big blind|is sitting out|sits out"


class WPNBuilder(SectionBuilder):
    def pot_and_fees(self, pot: int, rake: int | None, jackpot: int | None) -> None:
        """The stated pot is what is left after the fees."""
        self.totals(pot, rake)
        if jackpot:
            self.fee("jackpot", jackpot)
        self.add_fees_to_total()

    def straddle(self, seat: int, amount: int) -> None:
        super().straddle(seat, amount)
        self.hand.rules = self.hand.rules._replace(straddle_sets_raise=False)

    def take_side_pot_from_return(self) -> None:
        """A side pot that all others folded out of is returned with the uncalled bet, and not collected."""
        due = self.uncalled()
        if len(self.returns) != 1 or (due and self.returns[0] == due):
            return
        seat, stated = self.returns[0]
        folded = {action[1] for action in self.actions if action[2] == "fold"}
        all_in = [self.live[other] for other in self.involved() - folded - {seat}]
        back = due.amount if due and due.seat == seat else 0
        if all_in and 0 < stated - back <= sum([max(live - max(all_in), 0) for live in self.live]) - back:
            self.returns, self.total = [due] if due else [], None
            self.collect(seat, stated - back)
            self.note_repair("a side pot taken out of the uncalled bet")

    def settle(self) -> None:
        # A walk has no line for the uncalled part of the blind, which is then in the pot.
        if not self.returns and self.total is not None and (due := self.uncalled()):
            self.derive_return(in_wins=True)
            self.total -= due.amount
        self.take_side_pot_from_return()
        if not self.hand.tournament:
            self.flag_absent_players()
        self.check_total()


class WPN(SectionFormat):
    name = site = SITE
    other_names = ("Winning",)
    start = r"(?:Game |)Hand #\d+ - "
    builder = WPNBuilder
    title_line = re.compile(
        r"(?:Game )?Hand #(?P<id>\d+) - (?:.*?Tournament #(?P<tournament>\d+) - )?"
        rf"(?P<game>.*?) ?- (?P<time>{TIME})"
    )
    game_text = re.compile(
        rf"^Hold'?em ?\(((?:No |Pot |Fixed )?Limit)\) - (?:Level \d+ \()?({STAKE})/({STAKE})\)?$"
    )
    table_line = re.compile(r"(?:Table ')?(.*?)'? (\d\d?)-max(?: Seat #(\d\d?) is the button)?")
    seat_line = re.compile(rf"Seat (\d\d?): (.+?)(?: \(({AMOUNT})\)|(?= will be))( (?:{_WAITING}))?")
    player_lines = (
        *betting(
            ("raises {amount} to {amount}", HandBuilder.raise_adding_to),
            ("caps {amount}", then_capped(HandBuilder.put_in)),
            ("posts the small blind {amount}", HandBuilder.small_blind),
            ("posts the big blind {amount}", HandBuilder.big_blind),
            ("posts ante {amount}", HandBuilder.ante),
            ("posts dead {amount}", WPNBuilder.dead_post),
            ("posts {amount}", HandBuilder.extra_blind),
            ("(?:posts (?:the )?straddle|straddles?) {amount}", WPNBuilder.straddle),
        ),
        (r"collected {amount} from (?:main |side )?pot(?:[- ]\d+)*", HandBuilder.collect),
        (r"shows {cards}(?: \(.*\))?", HandBuilder.show),
        ("mucks hand", HandBuilder.muck),
        (_WAITING, HandBuilder.sit_out),
        ("does not show", None),
    )
    table_lines = (
        (r"\*\*\* (?:HOLE CARDS|RUN IT TWICE|SHOW DOWN(?: \d)?) \*\*\*|(?:Main|Side) pot[ (-].*", None),
        (
            r"\*\*\* {street}(?: {number})? \*\*\* {cards}",
            lambda d, name, run, cards: d.street(run, name, cards),
        ),
        (r"Uncalled bet \({amount}\) returned to {player}", WPNBuilder.uncalled_bet),
        ("Dealt to {player} {hole}", HandBuilder.deal),
        (f".+ (?:{_WAITING})", None),
        ("Hand cancell?ed", cancelled),
    )
    summary_lines = (
        (r"Total pot {amount}(?: \| Rake {amount})?(?: \| JP Fee {amount})?", WPNBuilder.pot_and_fees),
        ("Board(?: {number})? {cards}", WPNBuilder.summary_board),
    )

    def settle(self, builder: WPNBuilder) -> None:
        # A pot won without a showdown is paid only in the summary.
        if not builder.wins:
            for seat, text in builder.summary_seats():
                builder.summary_wins(seat, text)
        builder.settle()


_STARTED = re.compile(r"Game started at: (\d{4})/(\d\d?)/(\d\d?) (\d\d?):(\d\d?):(\d\d?)")
_OLD_TITLE = re.compile(rf"Game ID: (\d+) ({STAKE})/({STAKE}) (.*) \(([^()]*)\)(?: (\d\d?)-max)?")
_OLD_SEAT = re.compile(rf"Seat (\d\d?): (.*) \(({AMOUNT})\)\.|Seat (\d\d?) is the button")
_TOURNAMENT_FILE = re.compile(r"HH\d{8} T(\d+)-G\d+[^/\\]*$")
_JACKPOT_TABLE = re.compile(r"\b(?:JP|Beast)\b")
_JACKPOT_FEE = 25
_RESULT = r" ?Bets: {amount}\. Collects: {amount}\. (?:Wins|Loses): \S+"


class OldWPNBuilder(WPNBuilder):
    def __init__(self, site: str) -> None:
        super().__init__(site)
        self.dealt_in: set[int] = set()
        self.disconnected: list[int] = []
        self.reported: dict[int, int] = {}
        """What the summary says that each seat put in."""

    def receive(self, seat: int, card: Cards | None) -> None:
        self.dealt_in.add(seat)
        if card:
            self.deal(seat, card)

    def first_big_blind(self, seat: int, amount: int) -> None:
        """The header does not give the limit, but in fixed limit the big blind is its lower figure."""
        hand = self.hand
        if amount == hand.small_blind < hand.big_blind and self.behind(seat) != amount:
            self.stakes("fixed", hand.small_blind, hand.big_blind)
        self.big_blind(seat, amount)

    def result(self, seat: int, shown: Cards | None, bets: int, collected: int) -> None:
        if shown:
            self.show(seat, shown)
        self.reported[seat] = bets
        self.collect(seat, collected)

    def result_mucked(self, seat: int, cards: Cards | None, bets: int, collected: int) -> None:
        self.muck(seat, cards or ())
        self.result(seat, None, bets, collected)

    def infer_jackpot(self) -> None:
        """Early logs do not state the fixed fee that a jackpot table takes from a raked pot."""
        hand = self.hand
        unstated = [fee.kind for fee in hand.fees if fee.amount] == ["rake"]
        if unstated and self.total == self.pot() - _JACKPOT_FEE and _JACKPOT_TABLE.search(hand.table or ""):
            hand.fees.append(Fee("jackpot", _JACKPOT_FEE, "inferred"))
            self.total = self.pot()

    def check_bets(self, logged: dict[int, int]) -> None:
        returned = dict(self.returns)
        for seat, stated in self.reported.items():
            paid = self.live[seat] + self.dead[seat]
            if stated not in (paid, paid - returned.get(seat, 0), paid - logged.get(seat, 0)):
                name, money = self.seats[seat].name, self.hand.money
                raise MoneyError(
                    f"the money does not balance: {name} bets {money(paid)}, not {money(stated)}"
                )


class OldWPN(TextFormat):
    name = "WPN before 2019"
    site = SITE
    start = "Game started at: "
    builder = OldWPNBuilder
    player_lines = (
        ("folds", HandBuilder.fold),
        ("checks", HandBuilder.check),
        (r"received (?:a card\.|card: {hole})", OldWPNBuilder.receive),
        (r"calls \({amount}\)", HandBuilder.call),
        (r"(?:bets|raises) \({amount}\)", HandBuilder.raise_adding),
        (r"allin \({amount}\)", then_all_in(HandBuilder.put_in)),
        (r"caps \({amount}\)", then_capped(HandBuilder.put_in)),
        (r"has small blind \({amount}\)", HandBuilder.small_blind),
        (r"has big blind \({amount}\)", OldWPNBuilder.first_big_blind),
        (r"(?:posts )?ante \({amount}\)", HandBuilder.ante),
        (r"posts \({amount}\)", HandBuilder.extra_blind),
        (r"posts \({amount}\) as a dead bet", HandBuilder.dead_blind),
        (r"straddle \({amount}\)", WPNBuilder.straddle),
        ("mucks cards", HandBuilder.muck),
        ("sitting out|wait BB", HandBuilder.sit_out),
        (r"is timed out\.|allin", None),
        (r"is disconnected and ALL IN\.", lambda builder, seat: builder.disconnected.append(seat)),
        (r"(?:shows: [^\[\]]*{hole}|does not show cards)\." + _RESULT, OldWPNBuilder.result),
        (r"mucks \(does not show(?: cards|: {hole})\)\." + _RESULT, OldWPNBuilder.result_mucked),
    )
    table_lines = (
        (r"\*\*\* {street} \*\*\*: {cards}", lambda builder, name, cards: builder.street(None, name, cards)),
        (r"Uncalled bet \({amount}\) returned to {player}", WPNBuilder.uncalled_bet),
        (r"Pot: {amount}(?:\. Rake {amount})?(?:\. JP fee {amount})?\.?", WPNBuilder.pot_and_fees),
        ("Board: {cards}", lambda builder, cards: builder.summary_board(None, cards)),
        (r"-+ Summary -+|Game ended at: .*|\W+", None),
        (
            r"(?:.* )?(?:sitting out|wait BB|is timed out\.|does not show cards\.Bets: 0\. Collects: 0\. .*)",
            None,
        ),
    )

    def header(self, builder: HandBuilder, lines: list[str], entry: Entry, reading: Reading) -> int:
        hand = builder.hand
        filled = [(at, line) for at, text in enumerate(lines) if (line := text.strip())]
        started = _STARTED.fullmatch(filled[0][1])
        if not started or len(filled) < 2 or not (title := _OLD_TITLE.fullmatch(filled[1][1])):
            raise ReadError(
                "the header is cut short or damaged: it needs a time, a number, stakes and a game"
            )
        hand.id, hand.table = title[1], title[4]
        if title[5] != "Hold'em":
            raise values.not_holdem(title[5])
        hand.time = values.moment(*started.groups())
        builder.stakes("no", values.stake(title[2]), values.stake(title[3]))
        if size := re.search(r"(?i)\b(\d\d?)[- ]max\b", filled[1][1]):
            hand.table_size = int(size[1])
        # The text says neither the kind of game nor the currency: the names of the file and the table do.
        if file := _TOURNAMENT_FILE.search(entry.file):
            hand.tournament = file[1]
        elif table := re.fullmatch(r"(.*), Table \d+", title[4]):
            hand.tournament = table[1]
        hand.currency = "chips" if hand.tournament else "play" if title[4].startswith("PM ") else "USD"
        for at, line in filled[2:]:
            if not (seat := _OLD_SEAT.match(line)):
                return at
            if seat[4]:
                builder.button = int(seat[4])
            elif seat[2]:
                builder.sit(int(seat[1]), seat[2], values.amount(seat[3]))
        return len(lines)

    def read_lines(self, builder: HandBuilder, lines: list[str], first: int) -> None:
        # The winner's line in the summary has a star before it.
        lines = [
            line.partition(" ")[2] if line.startswith(("Player ", "*Player ")) else line
            for line in map(str.lstrip, lines)
        ]
        super().read_lines(builder, lines, first)

    def unknown_line(self, builder: HandBuilder, line: str) -> None:
        if self._player(line):
            raise ReadError(f"a player with no name takes part: {line[:120]!r}")
        super().unknown_line(builder, line)

    def settle(self, builder: OldWPNBuilder) -> None:
        if builder.total is None or not builder.reported.keys() >= builder.involved():
            raise ReadError("the hand is cut short: its summary is missing or lacks a player")
        if not builder.total and not builder.actions:
            raise Skipped("cancelled")
        if builder.hand.rules.limit == "fixed":
            builder.fit_limit_rules()
        builder.infer_jackpot()
        returned = dict(builder.returns)
        builder.settle()
        builder.check_bets(returned)
        for seat in builder.disconnected:
            protect(builder, seat)
        builder.away = set(range(len(builder.seats))) - builder.dealt_in


FORMATS = [WPN(), OldWPN()]
