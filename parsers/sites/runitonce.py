"""Run It Once Poker, whose text is modelled on PokerStars'. Opponents have a new alias at each table."""

import re

from ...schema import Payment
from ..builder.hand_builder import HandBuilder
from ..format import Entry
from ..options import Reading
from ..text.grammar import betting, cancelled
from ..text.sections import SectionBuilder, SectionFormat
from ..values import AMOUNT, STAKE

_MARKED_OWNER = re.compile(r"(?m)^[ \t]*Seat \d+: (.+) \(.* in chips\) \[hero\]")


def _raise(builder: HandBuilder, seat: int, step: int, total: int) -> None:
    """In the site's first month, the second figure was the chips added."""
    if builder.bets[seat] and (builder.hand.time or "") < "2019-03":
        builder.note_repair("a raise's total read as the chips added")
        builder.raise_adding(seat, total)
    else:
        builder.raise_by_to(seat, step, total)


def _check(builder: HandBuilder, seat: int) -> None:
    """Those logs also have checks after an all-in."""
    folded = {action[1] for action in builder.actions if action[2] == "fold"}
    if builder.round and sum([bool(builder.behind(at)) for at in builder.involved() - folded]) < 2:
        builder.note_repair("checks after an all-in left out")
    else:
        builder.check(seat)


class RunItOnce(SectionFormat):
    name = site = "Run It Once"
    start = "Run It Once Poker Hand #"
    summary = r"Run It Once Poker Tournament #\d+, "
    separator = ": "
    title_line = re.compile(
        r"Run It Once Poker Hand #(?P<id>\d+): (?:Tournament #(?P<tournament>\d+),)?(?P<game>.*)"
        r" - (?P<time>\d{4}/\d\d/\d\d \d\d?:\d\d(?::\d\d)? [A-Z]+)(?: \[.*\])?"
    )
    game_text = re.compile(rf"Hold'em ((?:No|Pot) Limit) \(({STAKE})/({STAKE})\)$")
    table_line = re.compile(r"Table ID '(.*)' (\d\d?)-Max Seat #(\d\d?) is the button")
    seat_line = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT}) in chips\)(?: \[hero\])?( is sitting out)?")
    player_lines = (
        ("checks", _check),
        *betting(
            ("raises {amount} to {amount}", _raise),
            ("posts small blind {amount}", HandBuilder.small_blind),
            ("posts big blind {amount}", HandBuilder.big_blind),
            ("posts the ante {amount}", HandBuilder.ante),
        ),
        ("mucks hand", HandBuilder.muck),
    )
    table_lines = (
        ("Dealt to {player} {hole}", HandBuilder.deal),
        (r"\*\*\* (?:HOLE CARDS|SHOWDOWN) \*\*\*", None),
        (r"\*\*\* (?:{run} )?{street} \*\*\* {cards}", SectionBuilder.street),
        ("{player} shows {hole} for .*", HandBuilder.show),
        (r"Uncalled bet \({amount}\) returned to {player}", SectionBuilder.uncalled_bet),
        (r"{player} collected {amount} from (?:main |side )?pot(?: \d+)?", HandBuilder.collect),
        ("STP added: {amount}", SectionBuilder.drop),
        ("Hand cancell?ed", cancelled),
    )
    summary_lines = (
        (
            r"Total pot {amount}(?: \| (?:Main pot|Side pot|STP) [^|]*)* \| Rake {amount}",
            SectionBuilder.totals,
        ),
        ("(?:{run} )?Board {cards}", SectionBuilder.summary_board),
    )

    def header(self, builder: HandBuilder, lines: list[str], entry: Entry, reading: Reading) -> int:
        first = super().header(builder, lines, entry, reading)
        owner = _MARKED_OWNER.search(entry.text)
        # Everyone's cards are listed. An alias is a first name and an initial, and the owner has none.
        named = [seat.name for seat in builder.seats if not re.fullmatch(r"\w+ [A-Z]", seat.name)]
        builder.owner = builder.index.get(owner[1] if owner else named[0] if len(named) == 1 else "")
        for at, seat in enumerate(builder.seats):
            seat.anonymous = at != builder.owner
        return first

    def settle(self, builder: SectionBuilder) -> None:
        due, splash = builder.uncalled(), sum([transfer.amount for transfer in builder.transfers])
        if due and splash and builder.returns == [Payment(due.seat, due.amount + splash)]:
            builder.returns = [due]
            builder.note_repair("an uncalled bet that included the house's money corrected")
        if due and not builder.returns and builder.total == builder.pot() + due.amount:
            builder.derive_return(in_wins=True)  # A walk pays the whole big blind.
            builder.total = builder.pot()
        builder.check_total()


FORMATS = [RunItOnce()]
