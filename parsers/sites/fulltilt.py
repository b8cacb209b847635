"""Full Tilt Poker, until it took PokerStars' form in 2016: cash, Rush and tournaments."""

import re

from ...schema import ReadError
from ...schema.hand import Cards
from .. import values
from ..builder.hand_builder import HandBuilder
from ..format import Entry
from ..options import Reading
from ..text.grammar import betting, cancelled
from ..text.sections import SectionBuilder, SectionFormat
from ..values import AMOUNT, STAKE

_START = "Full ?Tilt ?Poker Game #"
_TITLE = re.compile(rf"{_START}(\d+): (?:.*\((\d+)\), )?(?:Table|Match) (.*?)(?: \(([^()]*)\))? - (.*)")
_GAME = re.compile(r"\b(No Limit|Pot Limit|Limit|NL|PL|FL) Hold'em - ")
_STAKES = re.compile(rf"({STAKE})/({STAKE})(?: Ante {STAKE})? - ")
_CAP = re.compile(rf"({AMOUNT}) Cap ")
_TIME = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d))? ([A-Z]+) - (?:(\d{4})/(\d\d)/(\d\d)|\w+, (\w{3})\w* (\d\d?), (\d{4}))"
)
_SUMMARY_SEAT = re.compile(
    r"Seat (\d\d?): (.+?)(?: \((?:small blind|big blind|button)\))?"
    r" (?:collected \(|folded |didn't bet|showed \[|mucked\b|(is sitting out)).*"
)
_BETS = (
    ("raises to {amount}", HandBuilder.raise_to),
    ("posts the small blind of {amount}", HandBuilder.small_blind),
    ("posts the big blind of {amount}", HandBuilder.big_blind),
    ("posts a dead small blind of {amount}", HandBuilder.dead_blind),
    ("posts {amount}", HandBuilder.extra_blind),
    ("antes {amount}", HandBuilder.ante),
    ("straddles (?:for )?{amount}", HandBuilder.straddle),
)
_NOTICES = (
    r"has \d+ seconds (?:left to act|to reconnect)|has (?:timed out|returned|reconnected|requested TIME)"
    r"|has been disconnected|is sitting out|is feeling \w+|sits down|stands up|adds \S+"
    r"|has registered late.*|(?:rebuys|adds on|takes the add-on|finishes|finished|has been eliminated)\b.*"
)


class FullTiltBuilder(SectionBuilder):
    run = 1
    """The run that the summary has come to."""

    def summary_board_of_run(self, cards: Cards) -> None:
        self.summary_board(self.run, cards)


class FullTilt(SectionFormat):
    name = site = "Full Tilt"
    start = _START + r"(?!\d+: Table OpenTestBed - )"  # which are `meerkat.py`'s
    summary = r"Full Tilt Poker(?:\.\w+)? Tournament Summary"
    builder = FullTiltBuilder
    seat_line = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT})\)(, is sitting out)?")
    player_lines = (
        *betting(*_BETS, all_in=",? and is all in", capped=",? and is capped"),
        (
            r"(?:wins|ties for) (?:the )?(?:main |side )?pot(?: #?\d+)* \({amount}\)(?: with .*)?",
            HandBuilder.collect,
        ),
        ("shows {cards}(?: .*)?", HandBuilder.show),
        ("mucks", HandBuilder.muck),
        (r"shows [^\[\]:]+", None),
    )
    table_lines = (
        (r"\*\*\* (?:HOLE CARDS|SHOW DOWN(?: \d)?) \*\*\*|Players agree to Run It Twice", None),
        (
            r"\*\*\* {street}(?: {number})? \*\*\* {cards}(?: \(Total Pot: .*\))?",
            lambda builder, name, run, cards: builder.street(run, name, cards),
        ),
        ("The button is in seat #{number}", lambda builder, number: setattr(builder, "button", number)),
        ("Uncalled bet of {amount} returned to {player}", FullTiltBuilder.uncalled_bet),
        ("Dealt to {player} {hole}", HandBuilder.deal),
        (r"Hand #\d+ has been cancell?ed", cancelled),
        # A summary line among the play would pass for chat.
        (rf"(?!Seat \d+: ).+:(?: .*)?|.+ (?:{_NOTICES})|\d+ seconds left to act|Time has expired", None),
        (r"The blinds are now .*", None),
    )
    summary_lines = (
        (r"Total pot {amount}(?: Main pot [^|]*)? \| Rake {amount}", FullTiltBuilder.totals),
        ("Board: {cards}", FullTiltBuilder.summary_board_of_run),
        (r"\*\*\* SUMMARY {number} \*\*\*", lambda builder, run: setattr(builder, "run", run)),
        (r"Duration \d+s|Pot \d .*", None),
    )

    def title(self, builder: HandBuilder, line: str) -> None:
        hand = builder.hand
        if not (title := _TITLE.fullmatch(line)) or not (times := _TIME.findall(title[5])):
            raise ReadError("the header is cut short or damaged: it needs a number, a table and a time")
        hand.id, hand.tournament, hand.table, kind, rest = title.groups()
        if not (game := _GAME.search(rest)):
            raise values.not_holdem(rest)
        if not (stakes := _STAKES.search(rest)):
            raise ReadError("the header has no stakes")
        if line.endswith("(partial)"):
            raise ReadError("the hand is cut short: the site marks it as partial")
        cap = _CAP.search(rest)
        low, high = values.stake(stakes[1]), values.stake(stakes[2])
        builder.stakes(values.limit(game[1]), low, high, values.amount(cap[1]) if cap else None)
        hand.currency = "chips" if hand.tournament else values.currency(stakes[1]) or "play"
        if size := re.search(r"\b([2-9])\b|heads up|\bhu\b", kind or ""):
            hand.table_size = int(size[1] or 2)
        elif not hand.tournament:
            hand.table_size = 9
        # The last time is Eastern in every player's copy of a hand.
        hour, minute, second, hand.zone, year, month, day, name, *named = times[-1]
        if name:
            (day, year), month = named, name
        hand.time = values.moment(year, month, day, hour, minute, second)

    def header(self, builder: HandBuilder, lines: list[str], entry: Entry, reading: Reading) -> int:
        first = super().header(builder, lines, entry, reading)
        if not builder.seats:
            # An observer's early logs list the players only in the summary, with no stacks.
            for match in filter(None, [_SUMMARY_SEAT.fullmatch(line.strip()) for line in lines]):
                seat = builder.sit(int(match[1]), match[2], None)
                if match[3]:
                    builder.sit_out(seat)
        return first

    def settle(self, builder: FullTiltBuilder) -> None:
        if not builder.hand.tournament:
            builder.flag_absent_players()
        silent = not builder.wins
        for seat, text in builder.summary_seats():
            if text.strip().endswith("is sitting out"):
                builder.away.add(seat)
            elif silent:
                builder.summary_wins(seat, text)
        if not builder.returns:
            builder.derive_return()
        builder.check_total()


FORMATS = [FullTilt()]
