"""PokerStars: cash, Zoom and tournaments, and the dialect in which the Pluribus hands were published."""

import re

from ...engine.game import standard_rules
from ...schema import ReadError, Skipped
from ...schema.hand import Cards, Limit
from .. import values
from ..draft import Draft
from ..format import Entry
from ..options import Reading
from ..text import Lines, TextFormat, cancelled, then_all_in
from ..values import AMOUNT

_ID = re.compile(r"#(\w+):")
_GAME = re.compile(r"(?<!\+ )Hold'em (No Limit|Pot Limit|Limit)")
_STAKES = re.compile(rf"\(({AMOUNT})/({AMOUNT})(?: - ({AMOUNT}) Cap -)? *([A-Z]{{3}})? *\)")
_TIME = re.compile(r"(\d{4})/(\d\d)/(\d\d) (?:- )?(\d?\d):(\d\d):(\d\d)(?: \(?([A-Z]+))?")
_TOURNAMENT = re.compile(r"Tournament #(\w+)")
_TABLE = re.compile(r"Table '(.*)'(?: (\d\d?)-max)?(?: \(.*\))?(?: Seat #(\d\d?) is the button)?")
_SEAT = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT}) in chips(?:, [^()]*bounty)?\)(.*)")
_LIMITS: dict[str, Limit] = {"No Limit": "no", "Pot Limit": "pot", "Limit": "fixed"}
_RUNS = {None: 0, "FIRST": 0, "SECOND": 1, "THIRD": 2}


class StarsDraft(Draft):
    def street(self, run: str | None, cards: Cards) -> None:
        if run not in _RUNS:
            raise ReadError(f"{run!r} does not number a board")
        self.board(cards, _RUNS[run])

    def summary_board(self, run: str | None, cards: Cards) -> None:
        if self.hand.boards[_RUNS.get(run, 0) :][:1] != [cards]:
            raise ReadError("the summary's board is not the one that was dealt")

    def totals(self, pot: int, rake: int) -> None:
        self.total = pot
        self.fee("rake", rake)

    def cash_out(self, seat: int, amount: int, fee: int | None) -> None:
        self.transfer("cash_out", seat, amount + (fee or 0))
        if fee:
            self.transfer("cash_out_fee", seat, -fee)

    def summary_seat(self, line: str) -> None:
        """A summary line can give cards that no other line does, and a pot that the house kept."""
        number, _, text = line[5:].partition(": ")
        seat = next((at for at, seat in enumerate(self.seats) if str(seat.number) == number), None)
        if seat is None or not text.startswith(self.seats[seat].name):
            raise ReadError(f"the summary names a player who is not in seat {number}")
        text = text[len(self.seats[seat].name) :]
        if match := re.search(r"(showed|mucked) \[(.*?)\]", text):
            (self.show if match[1] == "showed" else self.muck)(seat, values.cards(match[2]))
        if "pot not awarded" in text:
            for won in re.findall(rf"won \(({AMOUNT})\)", text):
                self.collect(seat, values.amount(won))
                self.transfer("pot_kept", seat, -values.amount(won))


_BETS: Lines = [
    ("calls {amount}", Draft.call),
    ("raises {amount} to {amount}", Draft.raise_by_to),
    ("bets {amount}", Draft.raise_adding),
    ("posts small blind {amount}", Draft.small_blind),
    ("posts big blind {amount}", Draft.big_blind),
    ("posts the ante {amount}", Draft.ante),
    ("posts small & big blinds {amount}", Draft.both_blinds),
    ("posts straddle {amount}", Draft.straddle),
]
_NOTICES = (
    "leaves the table|joins the table at seat #\\d+|has timed out.*|is (?:dis)?connected|has returned"
    "|was removed from the table.*|will be allowed to play after the button|finished the tournament.*"
    "|wins the tournament.*|wins .* for (?:eliminating|splitting) .*|re-buys and receives .*"
    "|takes the add-on.*|wins an entry to .*|wins a .* ticket.*"
)


class PokerStars(TextFormat):
    name = site = "PokerStars"
    start = r"PokerStars (?:Zoom |Home Game )?(?:Hand|Game) #"
    separator = ": "
    draft = StarsDraft
    player_lines = (
        ("folds", Draft.fold),
        ("checks", Draft.check),
        *[(line + "(?: and has reached the cap)?", handler) for line, handler in _BETS],
        *[(line + " and is all-in", then_all_in(handler)) for line, handler in _BETS if handler],
        (r"shows {cards}(?: \(.*\))?", Draft.show),
        ("folds {cards}", lambda draft, seat, cards: (draft.fold(seat), draft.show(seat, cards))),
        ("mucks hand", Draft.muck),
        ("sits out|is sitting out", Draft.sit_out),
        ("doesn't show hand", None),
    )
    table_lines = (
        (r"\*\*\* (?:HOLE CARDS|SUMMARY|(?:\w+ )?SHOW ?DOWN) \*\*\*", None),
        (r"\*\*\* (?:{text} )?(?:FLOP|TURN|RIVER) \*\*\* {cards}", StarsDraft.street),
        (
            r"Uncalled bet \({amount}\) returned to {player}",
            lambda d, amount, seat: d.give_back(seat, amount),
        ),
        (r"Total pot {amount}(?: Main pot [^|]*)? \| Rake {amount}", StarsDraft.totals),
        ("Dealt to {player} {cards}", Draft.deal),
        ("Board {cards}", lambda draft, cards: draft.summary_board(None, cards)),
        (r".* said, \".*", None),
        (r"{player} collected {amount} from (?:main |side )?pot(?:-\d+)?", Draft.collect),
        (r"{player} cashed out the hand for {amount}(?: \| Cash Out Fee {amount})?", StarsDraft.cash_out),
        ("{text} Board {cards}", StarsDraft.summary_board),
        (rf".+ (?:{_NOTICES})|.+:(?: sits out| is sitting out)?|Hand was run \w+(?: times)?", None),
        ("Hand cancelled", cancelled),
    )

    def header(self, draft: Draft, lines: list[str], entry: Entry, reading: Reading) -> int:
        hand, top = draft.hand, lines[0].replace("\xa0", " ")
        if not (number := _ID.search(top)):
            raise ReadError("the header has no hand number")
        hand.id = number[1]
        game, stakes, times = _GAME.search(top), _STAKES.search(top), _TIME.findall(top)
        if not game and times:
            raise Skipped("another game")
        if len(lines) < 3:
            raise ReadError("the hand is cut short in its header")
        if not game or not stakes or not times or not (table := _TABLE.fullmatch(lines[1].strip())):
            raise ReadError("the header lacks the game, the stakes, the time or the table")
        # The last time is Eastern in every player's copy of a hand, whatever their own zone.
        year, month, day, hour, minute, second, zone = times[-1]
        hand.time, hand.zone = f"{year}-{month}-{day}T{hour:0>2}:{minute}:{second}", zone or None
        hand.table, hand.table_size = table[1], int(table[2]) if table[2] else None
        draft.button = int(table[3]) if table[3] else None
        if hand.table.startswith("Pluribus Session"):
            hand.site = "Pluribus"
        if tournament := _TOURNAMENT.search(top):
            hand.tournament, hand.currency = tournament[1], "chips"
        else:
            hand.currency = stakes[4] or values.currency(stakes[1]) or "play"
        hand.small_blind, hand.big_blind = values.amount(stakes[1]), values.amount(stakes[2])
        if game[1] != "No Limit" or stakes[3]:
            cap = values.amount(stakes[3]) if stakes[3] else None
            hand.rules = standard_rules(_LIMITS[game[1]])._replace(cap=cap)
        if game[1] == "Limit":
            hand.small_blind, hand.big_blind = hand.small_blind // 2, hand.small_blind

        at = 2
        while at < len(lines) and (match := _SEAT.match(lines[at])):
            seat = draft.sit(int(match[1]), match[2], values.amount(match[3]))
            if match[4].strip():
                draft.sit_out(seat)
            at += 1
        return at

    def read_lines(self, draft: Draft, lines: list[str], first: int) -> None:
        assert isinstance(draft, StarsDraft)
        end = len(lines)
        while end and (lines[end - 1].startswith("Seat ") or not lines[end - 1].strip()):
            end -= 1
        super().read_lines(draft, lines[:end], first)
        for draft.line, line in enumerate(lines[end:], first + end):
            if "[" in line:
                draft.summary_seat(line)

    def settle(self, draft: Draft) -> None:
        if draft.total is None:
            raise ReadError("the hand is cut short: it has no summary")
        draft.check_total()


FORMATS = [PokerStars()]
