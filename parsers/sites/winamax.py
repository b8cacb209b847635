"""Winamax: cash, the fast-fold tables and tournaments."""

import re

from ..builder.hand_builder import HandBuilder
from ..text.grammar import betting, cancelled
from ..text.sections import SectionBuilder, SectionFormat
from ..values import AMOUNT, TIME


def _missed_big_blind(builder: HandBuilder, seat: int, amount: int) -> None:
    """Some logs put both missed blinds in the small one's figure, and then post a big blind of nothing."""
    if amount:
        builder.extra_blind(seat, amount)


class Winamax(SectionFormat):
    name = site = "Winamax"
    start = "Winamax Poker - (?!Tournament summary)"
    summary = "Winamax Poker - Tournament summary"
    title_line = re.compile(
        r"Winamax Poker - (?P<tournament>Tournament)?.* - HandId: #(?P<id>[\d-]+)"
        rf" - (?P<game>.*) - (?P<time>{TIME})"
    )
    game_text = re.compile(rf"^Hold'?em ((?:no |pot |fixed )?limit) \((?:{AMOUNT}/)?({AMOUNT})/({AMOUNT})\)$")
    table_line = re.compile(r"Table:? '(.*)' (\d\d?)-max(?: \(.*\))? Seat #?0*(\d\d?) is the button")
    seat_line = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT})(?:, [^()]*)?\)()")
    player_lines = (
        *betting(
            ("raises {amount} to {amount}", HandBuilder.raise_by_to),
            ("posts ante {amount}", HandBuilder.ante),
            ("posts small blind {amount}", HandBuilder.small_blind),
            ("posts big blind {amount}", HandBuilder.big_blind),
            ("posts small blind {amount} out of position", SectionBuilder.dead_post),
            ("posts big blind {amount} out of position", _missed_big_blind),
            ("(?:posts straddle|straddles) {amount}", HandBuilder.straddle),
        ),
        (r"collected {amount} from (?:main |side )?pot(?: \d+)?", HandBuilder.collect),
        (r"shows {cards}(?: \(.*\))?", HandBuilder.show),
        ("denies (?:big|small) blind", None),
    )
    table_lines = (
        (r"\*\*\* (?:ANTE/?BLINDS|PRE-FLOP|SHOW DOWN) \*\*\*", None),
        (r"\*\*\* {street} \*\*\*:? {cards}", lambda builder, name, cards: builder.street(None, name, cards)),
        ("Dealt to {player} {hole}", HandBuilder.deal),
        (r"[\w -]+ to Pot ?: total {amount}", SectionBuilder.drop),
        ("Hand cancell?ed", cancelled),
    )
    summary_lines = (
        (r"Total pot {amount} \| (?:No rake|Rake {amount})", SectionBuilder.totals),
        ("Board: {cards}", lambda builder, cards: builder.summary_board(None, cards)),
    )

    def table(self, builder: HandBuilder) -> None:
        hand = builder.hand
        if hand.tournament:
            number = re.search(r"\((\d+)\)#\d+$", hand.table or "")
            hand.tournament = number[1] if number else hand.table

    def settle(self, builder: SectionBuilder) -> None:
        # Nothing marks a player who is not dealt in.
        builder.away = {at for at, seat in enumerate(builder.seats) if not seat.dealt}
        for at, text in builder.summary_seats():
            if text.rstrip().endswith("mucked"):
                builder.muck(at)
        for seat in builder.seats:
            seat.anonymous = seat.name.startswith("Incognito ") and not seat.dealt
        # The stated pot is after the rake, and holds the uncalled bet, which is then "collected".
        builder.derive_return(in_wins=True)
        builder.add_fees_to_total(-sum([amount for _, amount in builder.returns]))
        builder.check_total()


FORMATS = [Winamax()]
