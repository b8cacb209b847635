"""Winamax: cash, the fast-fold tables and tournaments."""

import re

from ...schema import ReadError, Skipped
from .. import values
from ..draft import Draft
from ..sections import LIMITS, SectionDraft, SectionFormat
from ..text import cancelled, with_all_in
from ..values import AMOUNT

_TITLE = re.compile(
    r"Winamax Poker - (.*) - HandId: #([\d-]+) - (.*) \((.*)\)"
    r" - (\d{4})/(\d\d)/(\d\d) (\d\d?):(\d\d):(\d\d)(?: ([A-Z]+))?"
)
_GAME = re.compile(r"Hold'?em (no |pot |fixed |)limit")
_STAKES = re.compile(rf"(?:{AMOUNT}/)?({AMOUNT})/({AMOUNT})")


def _missed_big_blind(draft: Draft, seat: int, amount: int) -> None:
    """Some logs put both missed blinds in the small one's figure, and then post a big blind of nothing."""
    if amount:
        draft.extra_blind(seat, amount)


class Winamax(SectionFormat):
    name = site = "Winamax"
    start = "Winamax Poker - (?!Tournament summary)"
    summary = "Winamax Poker - Tournament summary"
    table_line = re.compile(r"Table:? '(.*)' (\d\d?)-max(?: \(.*\))? Seat #?0*(\d\d?) is the button")
    seat_line = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT})(?:, [^()]*)?\)()")
    player_lines = (
        ("folds", Draft.fold),
        ("checks", Draft.check),
        *with_all_in(
            ("calls {amount}", Draft.call),
            ("raises {amount} to {amount}", Draft.raise_by_to),
            ("bets {amount}", Draft.raise_adding),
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

    def title(self, draft: Draft, line: str) -> None:
        hand = draft.hand
        if not (title := _TITLE.fullmatch(line)):
            raise ReadError(
                "the header is cut short or damaged: it needs a number, a game, stakes and a time"
            )
        hand.id, hand.zone = title[2], title[11]
        if not (game := _GAME.fullmatch(title[3])):
            raise Skipped("another game")
        if not (stakes := _STAKES.fullmatch(title[4])):
            raise ReadError("the header's stakes cannot be read")
        hand.time = values.moment(*title.groups()[4:10])
        hand.currency = "chips" if title[1].startswith("Tournament") else values.currency(title[4]) or "play"
        draft.stakes(LIMITS[game[1]], values.amount(stakes[1]), values.amount(stakes[2]))

    def table(self, draft: Draft) -> None:
        hand = draft.hand
        if hand.currency == "chips":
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
