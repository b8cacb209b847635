"""Winamax: cash, the fast-fold tables and tournaments."""

import re

from ..builder.hand_builder import Draft
from ..text.grammar import betting, cancelled
from ..text.sections import SectionDraft, SectionFormat
from ..values import AMOUNT, TIME


def _missed_big_blind(draft: Draft, seat: int, amount: int) -> None:
    """Some logs put both missed blinds in the small one's figure, and then post a big blind of nothing."""
    if amount:
        draft.extra_blind(seat, amount)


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
            ("raises {amount} to {amount}", Draft.raise_by_to),
            ("posts ante {amount}", Draft.ante),
            ("posts small blind {amount}", Draft.small_blind),
            ("posts big blind {amount}", Draft.big_blind),
            ("posts small blind {amount} out of position", SectionDraft.dead_post),
            ("posts big blind {amount} out of position", _missed_big_blind),
            ("(?:posts straddle|straddles) {amount}", Draft.straddle),
        ),
        (r"collected {amount} from (?:main |side )?pot(?: \d+)?", Draft.collect),
        (r"shows {cards}(?: \(.*\))?", Draft.show),
        ("denies (?:big|small) blind", None),
    )
    table_lines = (
        (r"\*\*\* (?:ANTE/?BLINDS|PRE-FLOP|SHOW DOWN) \*\*\*", None),
        (r"\*\*\* {street} \*\*\*:? {cards}", lambda draft, name, cards: draft.street(None, name, cards)),
        ("Dealt to {player} {hole}", Draft.deal),
        (r"[\w -]+ to Pot ?: total {amount}", SectionDraft.drop),
        ("Hand cancell?ed", cancelled),
    )
    summary_lines = (
        (r"Total pot {amount} \| (?:No rake|Rake {amount})", SectionDraft.totals),
        ("Board: {cards}", lambda draft, cards: draft.summary_board(None, cards)),
    )

    def table(self, draft: Draft) -> None:
        hand = draft.hand
        if hand.tournament:
            number = re.search(r"\((\d+)\)#\d+$", hand.table or "")
            hand.tournament = number[1] if number else hand.table

    def settle(self, draft: SectionDraft) -> None:
        # Nothing marks a player who is not dealt in.
        draft.away = {at for at, seat in enumerate(draft.seats) if not seat.dealt}
        for at, text in draft.summary_seats():
            if text.rstrip().endswith("mucked"):
                draft.muck(at)
        for seat in draft.seats:
            seat.anonymous = seat.name.startswith("Incognito ") and not seat.dealt
        # The stated pot is after the rake, and holds the uncalled bet, which is then "collected".
        draft.derive_return(in_wins=True)
        draft.add_fees_to_total(-sum([amount for _, amount in draft.returns]))
        draft.check_total()


FORMATS = [Winamax()]
