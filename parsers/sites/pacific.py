"""888poker, once Pacific Poker, and its skins. Localised clients translate the cards and the amounts."""

import re

from ...engine.game import standard_rules
from ...schema import ReadError, Skipped
from ...schema.hand import Cards
from .. import values
from ..format import Entry
from ..text.implicit_blinds import ImplicitBlindsBuilder, ImplicitBlindsFormat
from ..values import AMOUNT, STAKE

RAKE = 0.0625

_ID = re.compile(r"Hand History for Game (\w+) \*")
_GAME = re.compile(
    rf"({STAKE})/({STAKE}) Blinds (No|Pot|Fix) Limit (.+?)"
    r" - \*\*\*(?: (\d\d) (\d\d) (\d{4}) (\d\d):(\d\d):(\d\d))?"
)
_TABLE = re.compile(
    r"(?:Tournament #(\d+) .*?)?(?:Table(?: (.*?))??|(?<=\S)(?!.*Table))(?: +(\d\d?) Max)? *"
    r"\((Real Money|[\w ]*Play[\w ]*)\)"
)
_BUTTON = re.compile(r"Seat (\d\d?) is the button")
_SEAT = re.compile(rf"Seat (\d\d?): (.*) \( ?({AMOUNT}) ?\)")

_CARD = re.compile(r"(Kn|10|.)(Herz|Pik|Karo|Kreuz|[cdhs])")
_SUITS = {"Herz": "h", "Pik": "s", "Karo": "d", "Kreuz": "c"}
_RANKS = {
    **{"B": "J", "D": "Q", "H": "K"},  # German and Dutch
    **{"Kn": "J", "E": "A"},  # Swedish
    **{"\u0412": "J", "\u0414": "Q", "\u041a": "K", "\u0422": "A"},  # Russian
}
_SPACED_SIGN = re.compile(r"(^|[\[(/+] ?)([$€£])[ \xa0](?=\d)")


def _plain(line: str, dutch: bool) -> str:
    """A line with ordinary amounts. V is a queen only to the Dutch client, which writes "$ 10"."""
    if dutch:
        line = re.sub(r"(?<=[\[,] )V(?=[cdhs](?:,| \]))", "Q", _SPACED_SIGN.sub(r"\1\2", line))
    return line.replace("Â\xa0", "\xa0")


class PacificBuilder(ImplicitBlindsBuilder):
    dutch = False

    def fold(self, seat: int) -> None:
        """Before the deal, a fold only declines to post."""
        if self.dealing:
            super().fold(seat)
        elif seat not in self.involved():
            self.sit_out(seat)
        else:
            self.act(seat, "fold", inferred=True)

    def allow_raises_over_short_all_ins(self) -> None:
        """The least raise is counted from the last full one, and not from a short all-in above it."""
        round, full, high, step, needed = -1, 0, 0, 0, False
        for action_round, seat, kind, total, _ in self.actions:
            if action_round != round:
                round, step = action_round, self.hand.big_blind
                full = high = 0 if round else max([step, *[post.live for post in self.posts]])
            if kind not in ("bet", "raise"):
                continue
            all_in = self.behind(seat) == 0 and total == max(
                a[3] for a in self.actions if a[:2] == (round, seat)
            )
            if total >= full + step:
                needed |= total < high + step and not all_in
                full, step = total, max(step, total - high)
            elif not all_in:
                return
            high = total
        if needed:
            self.hand.rules = self.hand.rules._replace(any_raise_size=True)
            self.note_repair("house rule inferred: the least raise is counted from the last full one")

    def return_is_in_wins(self) -> bool:
        """Whether the uncalled bet is part of what was collected. It is in some years and not in others."""
        returned = self.uncalled()
        if not returned:
            return False
        pot = self.pot()
        missing = pot - sum([win.amount for win in self.wins])
        if missing < 0 or (len(self.wins) > 1 and returned in self.wins):
            return True
        # A return smaller than the rake balances either way. Blinds are often in, and bets were in 2012.
        likely = not self.raised() or (self.hand.time or "").startswith("2012")
        return likely and bool(self.hand.boards) and missing + returned.amount in (pot // 20, pot // 16)


class Pacific(ImplicitBlindsFormat):
    name = site = "888"
    other_names = ("Pacific",)
    ids_repeat = True
    start = r"(?:#Game No : \d+\s{1,40}|)\*{5} [\w.][\w. ]{0,40} Hand History for Game "
    summary = r"\*{5} (?:\w+ )?Tournament Summary \*{5}"
    builder = PacificBuilder
    player_lines = (
        ("folds", PacificBuilder.fold),
        ("checks", PacificBuilder.check),
        (r"calls \[{amount}\]", PacificBuilder.call),
        (r"(?:bets|raises) \[{amount}\]", PacificBuilder.put_in),
        (r"posts small blind \[{amount}\]", PacificBuilder.small_blind),
        (r"posts big blind \[{amount}\]", PacificBuilder.big_blind),
        (r"posts ante \[{amount}\]", PacificBuilder.ante),
        (r"posts straddle \[{amount}\]", PacificBuilder.straddle),
        (
            r"posts dead blind \[{amount} \+ {amount}\]",
            lambda d, s, dead, live: d.post(s, "extra", live, dead),
        ),
        (r"collected \[ ?{amount} ?\]", PacificBuilder.collect),
        ("shows {cards}", PacificBuilder.show),
        ("mucks {cards}", PacificBuilder.muck),
        ("did not show (?:his|her|their) hand", None),
    )
    table_lines = (
        (r"\*\* Dealing down cards \*\*", PacificBuilder.start_deal),
        (r"\*\* Dealing {text} \*\* {cards}", PacificBuilder.street),
        ("Dealt to {player} {hole}", PacificBuilder.deal),
        (r"\*\* Summary \*\*|#Game No : \d+", None),
    )

    def cards(self, text: str) -> Cards:
        def english(word: str) -> str:
            match = _CARD.fullmatch(word)
            return _RANKS.get(match[1], match[1]) + _SUITS.get(match[2], match[2]) if match else word

        return values.cards(" ".join(map(english, re.findall(r"[^\s,\[\]]+", text))))

    def opening(self, builder: PacificBuilder, lines: list[str], entry: Entry) -> int:
        hand, at = builder.hand, int(lines[0].startswith("#"))
        if not (number := _ID.search("\n".join(lines[: at + 1]))):
            raise ReadError("the header has no hand number")
        hand.id = number[1]
        if len(lines) < at + 5:
            raise ReadError("the hand is cut short in its header")
        builder.dutch = bool(_SPACED_SIGN.match(lines[at + 1]))
        game = _GAME.fullmatch(_plain(lines[at + 1], builder.dutch))
        if game and re.search(r"Omaha|Stud|6\+|Short", game[4]):
            raise Skipped("another game")
        game = game if game and game[4].startswith("Holdem") else None
        table, button = _TABLE.fullmatch(lines[at + 2]), _BUTTON.match(lines[at + 3])
        if not game or not table or not button or not lines[at + 4].startswith("Total number of players"):
            raise ReadError("the header lacks the game, the stakes, the time, the table or the button")
        day, month, year, *clock = game.groups()[4:]
        hand.time = values.moment(year, month, day, *clock) if year else None
        hand.small_blind, hand.big_blind = values.stake(game[1]), values.stake(game[2])
        hand.rules = standard_rules(values.limit(f"{game[3]} Limit"))
        hand.tournament, hand.table, hand.table_size = (
            table[1],
            table[2] or None,
            int(table[3]) if table[3] else None,
        )
        hand.currency = (
            "chips" if table[1] else values.currency(game[1]) if table[4] == "Real Money" else "play"
        )
        builder.button = int(button[1])

        at += 5
        while at < len(lines) and (match := _SEAT.fullmatch(_plain(lines[at], builder.dutch))):
            if not match[2].strip():
                raise ReadError(f"the player in seat {match[1]} has no name")
            builder.sit(int(match[1]), match[2], values.amount(match[3]))
            at += 1
        return at

    def read_lines(self, builder: PacificBuilder, lines: list[str], first: int) -> None:  # type: ignore[override]
        super().read_lines(builder, [_plain(line, builder.dutch) for line in lines], first)

    def settle(self, builder: PacificBuilder) -> None:
        if not builder.wins:
            raise ReadError("the hand is cut short: nobody collects the pot")
        builder.settle_seats()
        builder.settle_blinds()
        if builder.hand.rules.limit == "no" and 0 in map(builder.behind, range(len(builder.seats))):
            builder.allow_raises_over_short_all_ins()
        builder.derive_return(in_wins=builder.return_is_in_wins())
        builder.infer_rake(RAKE)


FORMATS = [Pacific()]
