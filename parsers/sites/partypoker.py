"""PartyPoker and its skins: the client's own logs, and the histories with a summary that the site sends."""

import re
from itertools import takewhile

from ...engine.game import standard_rules
from ...schema import Hand, ReadError, Skipped
from ...schema.hand import Cards
from .. import values
from ..builder import positions
from ..builder.cash_outs import keep_unpaid_pot
from ..builder.rake import OPEN_SHARE, most_rake
from ..format import Entry, known_site
from ..records import key_without_id
from ..text.grammar import Lines
from ..text.implicit_blinds import ImplicitBlindsBuilder, ImplicitBlindsFormat, set_time
from ..values import AMOUNT, STAKE

RAKE = 1 / 18
"""Most tables take 5%, and those in the United States a cent in eighteen."""
EURO_RAKE = 1 / 15
"""Tables under national licences, which play in euros, take more."""
JACKPOT_DROP = 50
"""Cents that a bad-beat jackpot table takes besides. The log does not tell them from the rake."""

_ID = re.compile(r"Hand History [Ff]or Game (\w+) \*+(?: \(([\w. ]+)\))?")
_NO_ID = re.compile(r"1{8,}|0+")
"""What trackers write for a hand's number."""
_OTHER_GAME = re.compile(r"Omaha|Stud|Double Hold|Short ?Deck|6\+")
_STAKES = re.compile(rf"({STAKE})(?: ?/ ?({STAKE}))?(?: +([A-Z]{{3}})\b)?")
_LEVEL = re.compile(rf"(Blinds|Stakes)(?:-Antes)? ?\(({STAKE})/({STAKE})")
_LEVEL_LINE = re.compile(r"(?m)^[ \t]*(?:Trny: ?\d|(?:Blinds|Stakes)(?:-Antes)? ?\().*")
_NO_SMALL_BLIND = re.compile(r"(?m)^[ \t]*(?:There is no Small Blind|The Small Blind left the table)")
_TAKES_PART = (
    r"(?m)^[ \t]*%s (?:posts|folds|checks|calls|bets|raises|is all-In|shows|does ?n[o']t show|wins)\b"
)
_TOURNAMENT = re.compile(r"(?:Trny: ?|Tournament #?)(\d+)")
_TABLE = re.compile(
    r"Table +(.*?)(?: \(No DP\))? *\( ?(Real|Play) Money ?\)(?: -- Seat (\d\d?) is the button)?"
)
_BUTTON = re.compile(r"Seat (\d\d?) is the button")
_PLAYERS = re.compile(r"Total number of players ?: \d+(?: ?/ ?(\d\d?))?")
_SEAT = re.compile(rf"[Ss]eat ?(\d\d?): (.+?) +\( ?({AMOUNT})(?: +[A-Z]{{3}})? ?\)(?: - \([^()]*\))?")
_FROM_LEVEL = "blinds posted from the level"
_NEWCOMER = re.compile(r"((?:(?!: ).)+?) posts (?:small|big) blind.*")

_POT = r"(?: from +(?:the +)?(?:main|side) pot[\w #,()-]*)?"
_CODE = "(?: +[A-Z]{3})?"
_SUM = rf" *[\[(] ?{{amount}}{_CODE} ?[\])]"


class PartyBuilder(ImplicitBlindsBuilder):
    odd_blinds = ((10, 25),)
    text = ""
    """The whole hand."""
    re_export = False
    """Whether a tracker wrote another site's hand in this form."""
    code = ""
    """The currency's code, if the header gives one: then every win must, or its amount was cut."""
    glued = False
    """Whether lines may run together, as they do in the Mac client's logs."""

    def __init__(self, site: str) -> None:
        super().__init__(site)
        self.newcomers: list[int] = []
        self.balances: dict[int, int] = {}
        self.cash_outs: dict[int, int] = {}

    def small_blind(self, seat: int, amount: int) -> None:
        """A second small blind is live here."""
        self._check_first_blind(seat)
        if self.high and not positions.owes_small_blind(self, seat):
            self.extra_blind(seat, amount)
        else:
            super().small_blind(seat, amount)

    def bare_win(self, seat: int, amount: int) -> None:
        if self.code:
            raise ReadError("the hand is cut short in its payout")
        self.collect(seat, amount)

    def totals(self, pots: str, rake: int | None) -> None:
        """The summary gives each pot after the rake."""
        rake = rake or 0
        self.total = rake + sum(map(values.amount, re.findall(rf"Pot(?: \d+)?: *({AMOUNT})", pots)))
        self.fee("rake", rake)

    def cash_out(self, seat: int, amount: int, fee: int | None = None) -> None:
        self.cash_outs[seat] = amount
        super().cash_out(seat, amount, fee)

    def result(self, seat: int, balance: int, collected: int | None, cards: Cards | None) -> None:
        self.balances[seat] = balance
        if collected := (collected or 0) - self.cash_outs.get(seat, 0):
            self.collect(seat, collected)
        if cards:
            self.show(seat, cards)

    def start_deal(self) -> None:
        super().start_deal()
        posted = self.high or self._posted("big_blind")
        if self.hand.tournament and not posted and self.hand.big_blind and self.button is not None:
            self._post_level()

    def _post_level(self) -> None:
        """The client's tournament logs have no lines for the blinds. Whoever is dealt in is named later."""
        named = [
            seat for name, seat in self.index.items() if re.search(_TAKES_PART % re.escape(name), self.text)
        ]
        seats = positions.from_button(self, named, self.button or 0)
        if len(seats) < 2:
            return
        if _NO_SMALL_BLIND.search(self.text):
            blinds = [(seats[0], self.big_blind, self.hand.big_blind)]
        else:
            small, big = seats[:2] if len(seats) > 2 else seats[::-1]
            blinds = [
                (small, self.small_blind, self.hand.small_blind),
                (big, self.big_blind, self.hand.big_blind),
            ]
        for seat, post, due in blinds:
            post(seat, due if (behind := self.behind(seat)) is None else min(due, behind))
        self.note_repair(_FROM_LEVEL)

    def sort_first_folds(self) -> None:
        """The client's tournament logs can list the absent players who fold first in reverse."""
        big = next((post.seat for post in self.posts if post.kind == "big_blind"), None)
        if big is None or _FROM_LEVEL not in self.hand.repairs:
            return
        folds = [action[1] for action in takewhile(lambda action: action[2] == "fold", self.actions)]
        if folds != (turns := positions.from_button(self, folds, self.seats[big].number)):
            self.actions[: len(folds)] = [(0, seat, "fold", 0, False) for seat in turns]
            self.note_repair("the first folds put in order")

    def mark_placeholders(self) -> None:
        """The site's exports call everyone but the owner Player1, Player2 and so on, afresh in each hand."""
        numbered = [player for player in self.seats if re.fullmatch(r"Player\d\d?", player.name)]
        if len(numbered) >= len(self.seats) - 1:
            for player in numbered:
                player.anonymous = True

    def finish(self, *, unique_id: bool = True) -> Hand:
        hand = super().finish(unique_id=unique_id)
        if self.re_export and _NO_ID.fullmatch(hand.id):
            hand.key = key_without_id(hand)
        return hand

    def return_is_in_wins(self) -> bool:
        """PartyPoker pays the uncalled bet with the pot. Not every tracker does."""
        returned = self.uncalled()
        if not returned or not any(win.seat == returned.seat for win in self.wins):
            return False
        missing = self.pot() - sum([win.amount for win in self.wins])
        most = most_rake(self.hand, self.pot() * OPEN_SHARE)
        return not self.re_export or missing < 0 or missing + returned.amount <= most

    def seat_newcomers(self) -> None:
        """Seat those who joined after the list was written, each just left of the player who acts before."""
        blinds = [post.seat for post in self.posts if post.kind in ("small_blind", "big_blind")]
        ring = list(dict.fromkeys([*blinds, *[action[1] for action in self.actions]]))
        for seat in [seat for seat in ring if seat in self.newcomers]:
            at = ring.index(seat)
            before = [self.seats[other].number for other in ring[at + 1 :] + ring[:at]]
            taken = [number for number in before if number]
            size = max([self.hand.table_size or 10, *taken])
            number = taken[-1] % size + 1 if taken else 1
            if number in taken:
                raise ReadError(f"{self.seats[seat].name} is not in the list of seats, and no seat is free")
            self.seats[seat].number = number


_PLAYS: Lines = [
    ("folds", PartyBuilder.fold),
    ("checks", PartyBuilder.check),
    (f"calls{_SUM}", PartyBuilder.call),
    (f"(?:bets|raises){_SUM}", PartyBuilder.raise_adding),
    (r"raises +[\[(]?{amount}[\])]? to {amount}", PartyBuilder.raise_adding_to),
    (f"is all-In{_SUM}", PartyBuilder.shove),
    ("is all-In", PartyBuilder.all_in),
    (f"posts small blind{_SUM}", PartyBuilder.small_blind),
    (f"posts big blind{_SUM}", PartyBuilder.big_blind),
    (rf"posts big blind \+ dead{_SUM}", PartyBuilder.both_blinds),
    (f"posts ante(?: of)?{_SUM}", PartyBuilder.ante),
    (r"shows +{cards}[\w ,.()-]*", PartyBuilder.show),
    (r"(?:doesn't|does not) show +{cards}[\w ,.()-]*", PartyBuilder.muck),
    (f"wins +{{amount}} +(?:[A-Z]{{3}}|chips){_POT}", PartyBuilder.collect),
    (f"wins +{{amount}}{_POT}", PartyBuilder.bare_win),
    ("Cashout Amount is {amount}", PartyBuilder.cash_out),
    (
        r"(?:Cashed out +)?balance {amount}, (?:bet [^\[]*?, collected {amount}, )?[^\[]*"
        r"(?:{hole}(?: *\[[^\[\]]*\])?)?",
        PartyBuilder.result,
    ),
]
_NOTICES = (
    r"has (?:joined|left) the table|is sitting out|does not show cards|will be using \w+ time bank.*"
    r"|(?:did|could) not respond in time.*|is disconnected.*|has been (?:re|dis)connected.*|has been moved .*"
    r"|finished in \d+.*|opted for cash-out|Cash-out Premium .*|probabi?li?ty is .*|Forward Folds"
)


class PartyPoker(ImplicitBlindsFormat):
    name = site = "PartyPoker"
    short_post_is_live = wins_include_uncalled = True
    start = (
        r"(?:Game #\d+ starts\.\s{1,40}|)(?:#Game No : \d+\s{1,40}|)"
        r"\*{5} Hand History [Ff]or Game "
    )
    builder = PartyBuilder
    player_lines = (*[(rf"{line}\.?", handler) for line, handler in _PLAYS], (rf"(?:{_NOTICES})\.?", None))
    table_lines = (
        (r"\*\* Dealing down cards \*\*", PartyBuilder.start_deal),
        (r"\*\* Dealing {text} \*\*[ :]*{cards}", PartyBuilder.street),
        ("Dealt to {player} +{hole}", PartyBuilder.deal),
        (r"(?=Main Pot: ){text}(?: Rake: {amount})?", PartyBuilder.totals),
        ("Board: +{cards}", PartyBuilder.same_board),
        (
            r"\*\* Summary \*\*|Game #\d+ starts\.|#Game No : \d+|Creating (?:Main|Side) Pot .*|Trny: ?\d+ .*"
            r"|(?:Blinds|Stakes)(?:-Antes)? ?\(.*|Your time bank .*|Congratulations .*"
            r"|There is no Small Blind .*|Table Closed|Due to current high memory use .*"
            r"|Connection Lost .*|The Small Blind left the table.*|>?You have options at .*"
            r"|The time at which hand ended.*|Chat has been (?:dis|en)abled.*"
            r"|The hand history for this hand number is not available.*",
            None,
        ),
    )

    def opening(self, builder: PartyBuilder, lines: list[str], entry: Entry) -> int:
        hand = builder.hand
        at = next((at for at, line in enumerate(lines) if "*****" in line), 0)
        if not (number := _ID.search(lines[at])):
            raise ReadError("the header has no hand number")
        # Trackers export other sites' hands in this form, and name the site after the header.
        hand.id, hand.site = number[1], known_site(number[2] or hand.site) or number[2]
        builder.text, builder.re_export = entry.text, bool(number[2])
        if len(lines) < at + 4:
            raise ReadError("the hand is cut short in its header")
        game, table = lines[at + 1], _TABLE.fullmatch(lines[at + 2])
        if _OTHER_GAME.search(game):
            raise Skipped("another game")
        if not re.search("Hold'?em", game) or not table:
            raise ReadError("the header lacks the game or the table")
        set_time(hand, game)
        hand.table, builder.button = table[1], int(table[3]) if table[3] else None
        self._stakes(builder, game, " ".join(_LEVEL_LINE.findall(entry.text)))
        if table[2] == "Play" and not hand.tournament:
            hand.currency = "play"

        at += 3
        while at < len(lines):
            line = lines[at]
            if match := _SEAT.fullmatch(line):
                # Someone who has just sat down is listed with nothing, whatever they brought.
                builder.sit(int(match[1]), match[2], values.amount(match[3]) or None)
                hand.currency = hand.currency or values.currency(match[3])
                builder.glued = line.startswith("s")
            elif match := _BUTTON.fullmatch(line):
                builder.button = int(match[1])
            elif match := _PLAYERS.fullmatch(line):
                hand.table_size = int(match[1]) if match[1] else None
            else:
                break
            at += 1
        return at

    @staticmethod
    def _stakes(builder: PartyBuilder, game: str, level_lines: str) -> None:
        """One figure is the buy-in, which does not fix the blinds; two are the blinds, or a limit's bets."""
        hand = builder.hand
        named = re.search(r"\b(?:NL|PL)\b", game)
        hand.rules = standard_rules(values.limit(named[0] if named else ""))
        stakes = _STAKES.match(game)
        if tournament := _TOURNAMENT.search(f"{game} {level_lines}"):
            hand.tournament, hand.currency = tournament[1], "chips"
        elif game.startswith("Tourney Hand"):
            tournament, hand.currency = re.search(r"\d{5,}|^.*$", hand.table or "?"), "chips"
            hand.tournament = tournament[0] if tournament else "?"
        elif not stakes:
            raise ReadError("the header lacks the stakes")
        else:
            builder.code = stakes[3] or ""
            hand.currency = stakes[3] or values.currency(stakes[0])
        if level := _LEVEL.search(f"{level_lines} {game}"):
            low, high = values.stake(level[2]), values.stake(level[3])
            hand.small_blind, hand.big_blind = (low, high) if level[1] == "Blinds" else (low // 2, low)
        elif named and stakes and stakes[2]:
            hand.small_blind, hand.big_blind = values.stake(stakes[1]), values.stake(stakes[2])
        elif stakes and stakes[2] and not tournament:
            hand.big_blind = values.stake(stakes[1])

    def read_lines(self, builder: PartyBuilder, lines: list[str], first: int) -> None:  # type: ignore[override]
        if not builder.glued:
            return super().read_lines(builder, lines, first)
        names = "|".join(map(re.escape, builder.index))
        seam = re.compile(rf"(?:(?<=[a-z]\.)|(?<=is sitting out))(?=(?:{names}) (?:wins|posts) )")
        for number, line in enumerate(lines, first):
            for part in [line] if ": " in line else seam.split(line):
                super().read_lines(builder, [part], number)

    def unknown_line(self, builder: PartyBuilder, line: str) -> None:
        """Chat, which may come from anyone; a notice about someone with no seat; or a newcomer's post."""
        if re.match(r"(?![Ss]eat ?\d|Main Pot|Board|\*\*).{1,40}?:(?: |$)", line):
            return
        if re.fullmatch(rf".+ (?:{_NOTICES})\.?", line):
            return
        match = _NEWCOMER.fullmatch(line)
        if not match or match[1] in builder.index or builder.dealing:
            return super().unknown_line(builder, line)
        builder.newcomers.append(builder.sit(0, match[1], None))
        builder.hand.repairs.append("a poster missing from the seats was added")
        super().read_lines(builder, [line], builder.line)

    def settle(self, builder: PartyBuilder) -> None:
        hand = builder.hand
        if not builder.wins and not builder.cash_outs:
            raise ReadError("the hand is cut short: nobody wins the pot")
        builder.settle_seats()
        builder.sort_first_folds()
        builder.mark_placeholders()
        if any(builder.seats[seat].stack is None for seat in builder.involved() - set(builder.newcomers)):
            hand.repairs.append("a stack listed as zero was marked unknown")
        builder.seat_newcomers()
        builder.settle_blinds()
        returned = builder.uncalled()
        builder.derive_return(in_wins=builder.return_is_in_wins())
        if builder.total is None:
            drop = JACKPOT_DROP if "jackpot" in (hand.table or "").lower() else 0
            # Some tables round the rake up to the next cent.
            share = OPEN_SHARE if builder.re_export else EURO_RAKE if hand.currency == "EUR" else RAKE
            builder.infer_rake(share, extra=drop + 1)
            return
        # The summary's pot holds the uncalled bet when nobody is all-in.
        if returned and builder.total == builder.pot() + returned.amount:
            builder.total -= returned.amount
        builder.check_total()
        keep_unpaid_pot(builder)
        for seat, balance in builder.balances.items():
            builder.check_balance(seat, balance)


FORMATS = [PartyPoker()]
