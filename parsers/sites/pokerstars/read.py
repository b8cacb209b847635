"""PokerStars: cash, Zoom, home games and tournaments; the Pluribus hands; and logs converted to its form."""

import re
from functools import lru_cache
from typing import NamedTuple

from ....schema import Hand, ReadError
from ....schema.hand import Limit
from ... import values
from ...builder.cash_outs import refuse_collections
from ...builder.hand_builder import HandBuilder
from ...format import Entry
from ...options import Reading
from ...text.grammar import betting, cancelled
from ...text.sections import BAD_TITLE, SectionBuilder, SectionFormat
from ...values import AMOUNT, STAKE
from .. import bovada
from .languages import LANGUAGES, in_english

_BRANDS = (
    "PokerStars|POKERSTARS|Full Tilt(?= Hand| Rush)|PokerMaster|PokerBros|Hive Poker|MPLPoker|SupremaPoker"
)
SKINS = r"Betfair(?: Poker|)|PokerStars\.\w{2,3}"
"""Other names of PokerStars itself, with the same tables, players and hand numbers."""
_NUMBERED = r"(?:Hand #\d+: ?|)"
_KIND = "(?:Zoom |Rush |Home |Home Game )?(?:Hand|Game|HAND|GAME) #"
_TITLE = re.compile(
    rf"{_NUMBERED}(?:({_BRANDS})|{SKINS}) {_KIND}(\w+):(.*\))(?: \[\w+ ID: \w+\])?[ -]+(?=\d{{4}}/)"
)
# What comes before the name tells Hold'em from 6+ Hold'em, Split Hold'em and their like.
_GAME = re.compile(
    r"(?:^|[(,\d}$€£]|[A-Z]{2}|Freeroll|Coin|Ticket) *(?i:Hold'em ((?:No |Pot |Fixed )?Limit))"
)
_STAKES = re.compile(
    rf"({STAKE})/({STAKE})(?: - ({STAKE}) Cap -)?(?:(?: -? *Ante |/){STAKE})? *([A-Z]{{3}})? *\)$"
)
_TOURNAMENT = re.compile(r"(?i)Tournament #(\w+)")


class _Game(NamedTuple):
    tournament: str | None
    currency: str
    stakes: tuple[Limit, int, int, int | None]


@lru_cache(maxsize=1024)
def _game(text: str) -> _Game:
    text = re.sub(r"\{.*\}", "", text)  # A home game's club can be called anything.
    game, stakes = _GAME.search(text), _STAKES.search(text)
    if not game:
        raise values.not_holdem(text)
    if not stakes:
        raise ReadError("the header has no stakes")
    tournament = _TOURNAMENT.search(text)
    low, high, cap = [values.stake(stakes[group] or "0") for group in (1, 2, 3)]
    return _Game(
        tournament[1] if tournament else None,
        "chips" if tournament else stakes[4] or values.currency(stakes[1]) or "play",
        (values.limit(game[1]), low, high, cap or None),
    )


class StarsBuilder(SectionBuilder):
    converted = False
    """Whether a tracker or converter wrote the text. Only then is looser accounting allowed, and counted."""

    def stated_raise(self, seat: int, step: int, total: int) -> None:
        if self.converted and total - step != self.high and step in (total, total - self.bets[seat]):
            self.note_repair("a converted log misstates the step of a raise")
            step = total - self.high
        self.raise_by_to(seat, step, total)

    def blind_or_straddle(self, seat: int, amount: int) -> None:
        if self.converted and amount > self.high >= self.hand.big_blind:
            self.straddle(seat, amount)
        else:
            self.big_blind(seat, amount)

    def small_or_missed_blind(self, seat: int, amount: int) -> None:
        if self.high and self.hand.site == "Bovada":
            self.extra_blind(seat, amount)
        else:
            self.small_blind(seat, amount)

    def keep_pots(self) -> None:
        """The house keeps what a player who cashed out would have won. Only the summary says how much."""
        refuse_collections(self)
        for seat, text in self.summary_seats():
            if "pot not awarded" in text:
                self.transfer("pot_kept", seat, -self.summary_wins(seat, text))

    def mend_accounts(self) -> None:
        """Converters leave the uncalled bet in, return all of a walk's blind, and state pots after rake."""
        due, stated = self.uncalled(), sum([amount for _, amount in self.returns])
        if due and self.total is not None and stated != due.amount:
            walk = stated == self.live[due.seat] and all(action[2] == "fold" for action in self.actions)
            if (walk or not stated) and self.total + stated == self.pot() + due.amount:
                self.note_repair("a converted log misstates the uncalled bet")
                self.returns = [due]
                self.collect(due.seat, stated - due.amount)
                self.total = self.pot()
        if self.total != self.pot() and self.total == sum([amount for _, amount in self.wins]):
            self.note_repair("a converted log states the pot after rake")
            self.total = None

    def from_bovada(self) -> None:
        """Its names are positions, and every seat's cards are listed whether or not they were shown."""
        self.owner = next((at for at, seat in enumerate(self.seats) if seat.dealt), None)
        for seat in self.seats:
            seat.anonymous = bool(bovada.POSITION.fullmatch(seat.name))
            seat.dealt = len(seat.cards) == 2


_BETS = (
    ("raises {amount} to {amount}", StarsBuilder.stated_raise),
    ("posts small blind {amount}", StarsBuilder.small_or_missed_blind),
    ("posts big blind {amount}", StarsBuilder.blind_or_straddle),
    ("posts the ante {amount}", HandBuilder.ante),
    ("posts small & big blinds {amount}", HandBuilder.both_blinds),
    ("posts (?:the )?straddle {amount}", HandBuilder.straddle),
)
_NOTICES = (
    r"leaves the table|joins the table at seat #\d+|has timed out.*|is (?:dis)?connected|has returned"
    "|was removed from the table.*|will be allowed to play after the button|finished the tournament.*"
    "|wins the tournament.*|wins .* for (?:eliminating|splitting) .*|re-buys and receives .*"
    "|takes the add-on.*|wins an entry to .*|wins a .* ticket.*|is sitting out|has (?:dis|re)connected"
    r"|wins (?:the |an? )?[^:]*(?:bounty|[Tt]icket|[Ss]eat)\b.*|has (?:requested TIME|left the table)"
)


class PokerStars(SectionFormat):
    name = site = "PokerStars"
    start = "|".join([f"{_NUMBERED}(?:{_BRANDS}|{SKINS}) {_KIND}", *[words.start for words in LANGUAGES]])
    summary = rf"(?:\x10|)(?:PokerStars|Full Tilt|{SKINS}) Tournament #\d+, "
    separator = ": "
    builder = StarsBuilder
    table_line = re.compile(r"Table '(.*)'(?: (\d\d?)-max)?(?: \(.*\))?(?: Seat #(\d\d?) is the button)?")
    seat_line = re.compile(
        rf"Seat (\d\d?): (.+) \(({AMOUNT}) in chips(?:, [^()]*)?\)( is sitting out| out of hand.*)*"
    )
    player_lines = (
        *betting(*_BETS, capped=r" and has reached the (?:\S+ )?cap"),
        (r"shows {cards}(?: \(.*\))?", HandBuilder.show),
        ("folds {cards}", HandBuilder.fold_showing),
        ("mucks hand", HandBuilder.muck),
        ("sits out|is sitting out", HandBuilder.sit_out),
        (r"doesn't show hand|Table deposit \S+", None),
    )
    table_lines = (
        (r"\*\*\* (?:HOLE CARDS|(?:\w+ )?SHOW ?DOWN) \*\*\*|Betting is capped", None),
        (r"\*\*\* (?:{run} )?{street} \*\*\* {cards}", StarsBuilder.street),
        (r"Uncalled bet \({amount}\) returned to {player}", StarsBuilder.uncalled_bet),
        ("Dealt to {player} {hole}", HandBuilder.deal),
        (r"{player} collected {amount} from (?:main |side )?pot(?:[- ]\d+)?", HandBuilder.collect),
        (r"{player} cashed out the hand for {amount}(?: \| Cash Out Fee {amount})?", StarsBuilder.cash_out),
        (r".* said, \".*", None),
        (rf".+ (?:{_NOTICES})|.+:(?: sits out| is sitting out)?", None),
        ("Hand cancelled", cancelled),
        # What converters leave in.
        (r"# \{.*\}|Table (?:enter|leave) user|Seat (?:sit down|sit out|stand|re-join)", None),
    )
    summary_lines = (
        (r"Total pot {amount}(?: Main pot [^|]*)? \| Rake {amount}", StarsBuilder.totals),
        ("(?:{run} )?Board {cards}", StarsBuilder.summary_board),
        (r"Hand was run \w+(?: times)?", None),
    )

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        entry.text = in_english(entry.text)
        return super().parse(entry, reading)

    def title(self, builder: StarsBuilder, line: str) -> None:
        hand = builder.hand
        if not (title := _TITLE.match(line)):
            raise ReadError(BAD_TITLE)
        brand, hand.id, game = title.groups()
        hand.tournament, hand.currency, stakes = _game(game)
        builder.stakes(*stakes)
        # The last time is Eastern in every player's copy of a hand, whatever their own zone.
        time = line[max(line.rfind("[") + 1, title.end()) :]
        hand.time, hand.zone = values.time_and_zone(time)
        if brand and brand != "POKERSTARS":
            hand.site = brand
        builder.converted = (
            " - " in time[:13] or not hand.zone or hand.site not in ("PokerStars", "Full Tilt")
        )

    def table(self, builder: StarsBuilder) -> None:
        hand = builder.hand
        assert hand.table is not None
        if hand.table.startswith("Pluribus Session"):
            hand.site = "Pluribus"
        elif not hand.zone and re.fullmatch(r"#\d+", hand.table):
            hand.site = "Bovada"

    def settle(self, builder: StarsBuilder) -> None:
        if builder.transfers:
            builder.keep_pots()
        if builder.converted:
            builder.mend_accounts()
            if builder.hand.site == "Bovada":
                builder.from_bovada()
        if not builder.returns:
            builder.derive_return()  # Old and mailed logs have no line for it.
        builder.check_total()


FORMATS = [PokerStars()]
