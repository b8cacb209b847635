"""GGPoker and its network, as PokerCraft exports them. Everyone but `Hero` is an alias that does not last."""

import re
from functools import lru_cache

from ...schema import Post, ReadError
from .. import values
from ..builder.hand_builder import Draft
from ..text.grammar import betting, cancelled
from ..text.sections import SectionDraft, SectionFormat
from ..values import AMOUNT, TIME

_FEE = re.compile(rf" \| ([A-Za-z ]+) ({AMOUNT})")


@lru_cache(maxsize=4096)
def _fees(text: str) -> dict[str, int]:
    if _FEE.sub("", text):
        raise ReadError(f"unknown fees: {text[:120]!r}")
    return {kind.lower().replace(" ", "_"): values.amount(amount) for kind, amount in _FEE.findall(text)}


class GGDraft(SectionDraft):
    def straddle_to(self, seat: int, total: int) -> None:
        """The figure includes the player's blind, and a new one replaces their last."""
        added = total - self.bets[seat]
        self.straddle(seat, added)
        if len(self.posts) > 1 and self.posts[-2][:2] == (seat, "straddle"):
            self.posts[-2:] = [Post(seat, "straddle", self.posts[-2].live + added)]

    def total_and_fees(self, pot: int, fees: str) -> None:
        """The rake, and after it the jackpot, bingo, fortune and tax, all of which leave the pot."""
        amounts = _fees(fees)
        self.totals(pot, amounts.get("rake"))
        for kind, amount in amounts.items():
            if amount and kind != "rake":
                self.fee(kind, amount)

    def place_tax(self) -> None:
        """In some hands the pot is wholly paid out without the tax, which then came from somewhere else."""
        fees = [fee for fee in self.hand.fees if fee.kind != "tax"]
        paid = sum([fee.amount or 0 for fee in fees]) + sum([amount for _, amount in self.wins])
        if len(fees) < len(self.hand.fees) and paid == self.total:
            self.hand.fees = fees
            self.hand.repairs.append("a stated tax did not leave the pot")


class GGPoker(SectionFormat):
    name = site = "GGPoker"
    start = "Poker Hand #"
    summary = r"Tournament #\d+, "
    separator = ": "
    draft = GGDraft
    title_line = re.compile(
        rf"Poker Hand #(?P<id>\w+): (?:Tournament #(?P<tournament>\w+),)?(?P<game>.*) - (?P<time>{TIME})"
    )
    game_text = re.compile(
        r"(?<!\+ )Hold'em ((?:No |Pot |Fixed )?Limit) *(?:- Level ?\d+ ?)?"
        rf"\(({AMOUNT})/({AMOUNT})(?:[ /]?\(?{AMOUNT}\)?)?\)$"
    )
    table_line = re.compile(r"Table '(.*)'(?: (\d\d?)-max)? Seat #(\d\d?) is the button")
    seat_line = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT}) in chips(?:, [^()]*)?\)( is sitting out)?")
    player_lines = (
        *betting(
            ("raises {amount} to {amount}", Draft.raise_by_to),
            ("posts small blind {amount}", Draft.small_blind),
            ("posts big blind {amount}", Draft.big_blind),
            ("posts the ante {amount}", Draft.ante),
            ("posts missed blind {amount}", Draft.dead_blind),
            ("straddle {amount}", GGDraft.straddle_to),
        ),
        (r"shows {cards}(?: \(.*\))?", Draft.show),
        ("mucks hand", Draft.muck),
        (r"Receives Cashout \({amount}\)", lambda d, seat, amount: d.transfer("cash_out", seat, amount)),
        (r"Pays Cashout Risk \({amount}\)", lambda d, seat, amount: d.transfer("cash_out", seat, -amount)),
        (
            r"pay premium of all-in insurance \({amount}\)",
            lambda d, seat, x: d.transfer("insurance", seat, -x),
        ),
        (
            r"gets? [\w -]*compensation[\w -]* \({amount}\)",
            lambda d, seat, x: d.transfer("insurance", seat, x),
        ),
        (r"Chooses to EV Cashout|get an all-in insurance \(.*\)|doesn't show hand", None),
    )
    table_lines = (
        ("Dealt to {player} {hole}", Draft.deal),
        (r"Dealt to [^\[\]]+|\*\*\* (?:HOLE CARDS|(?:\w+ )?SHOW ?DOWN) \*\*\*", None),
        (r"\*\*\* (?:{run} )?{street} \*\*\* +{cards}", GGDraft.street),
        (r"Uncalled bet \({amount}\) returned to {player}", GGDraft.uncalled_bet),
        ("{player} collected {amount} from (?:main |side )?pot", Draft.collect),
        ("Cash Drop to Pot : total {amount}", GGDraft.drop),
        ("Hand cancell?ed", cancelled),
    )
    summary_lines = (
        (r"Total pot {amount}{text}", GGDraft.total_and_fees),
        ("(?:{run} )?Board {cards}", GGDraft.summary_board),
        (r"Hand was run \w+(?: times)?|FIRST|SECOND|THIRD", None),
    )

    def settle(self, draft: GGDraft) -> None:
        for seat in draft.seats:
            seat.anonymous = seat.name != "Hero" and not seat.dealt
        draft.place_tax()
        draft.check_total()


FORMATS = [GGPoker()]
