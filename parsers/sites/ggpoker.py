"""GGPoker and its network, as PokerCraft exports them. Everyone but `Hero` is an alias that does not last."""

import re

from ...schema import Post, Transfer
from ..builder.hand_builder import HandBuilder
from ..text.grammar import betting, cancelled
from ..text.sections import SectionBuilder, SectionFormat
from ..values import AMOUNT, STAKE, TIME


class GGBuilder(SectionBuilder):
    cashed: tuple[tuple[int, int], ...] = ()
    """The seat of each cash-out, and the size of the board then."""

    def straddle_to(self, seat: int, total: int) -> None:
        """The figure includes the player's blind, and a new one replaces their last."""
        added = total - self.bets[seat]
        self.straddle(seat, added)
        if len(self.posts) > 1 and self.posts[-2][:2] == (seat, "straddle"):
            self.posts[-2:] = [Post(seat, "straddle", self.posts[-2].live + added)]

    def ev_cash_out(self, seat: int, amount: int) -> None:
        """A player can cash out on the flop and again on the turn, and the two payments may be equal."""
        transfer, street = Transfer("cash_out", seat, amount), len(self.hand.board)
        if transfer in self.transfers and (seat, street) not in self.cashed:
            self.transfers.remove(transfer)
            amount *= 2
        self.transfer("cash_out", seat, amount)
        self.cashed += ((seat, street),)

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
    builder = GGBuilder
    title_line = re.compile(
        rf"Poker Hand #(?P<id>\w+): (?:Tournament #(?P<tournament>\w+),)?(?P<game>.*) - (?P<time>{TIME})"
    )
    game_text = re.compile(
        r"(?<!\+ )Hold'em ((?:No |Pot |Fixed )?Limit) *(?:- Level ?\d+ ?)?"
        rf"\(({STAKE})/({STAKE})(?:[ /]?\(?{STAKE}\)?)?\)$"
    )
    table_line = re.compile(r"Table '(.*)'(?: (\d\d?)-max)? Seat #(\d\d?) is the button")
    seat_line = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT}) in chips(?:, [^()]*)?\)( is sitting out)?")
    player_lines = (
        *betting(
            ("raises {amount} to {amount}", HandBuilder.raise_by_to),
            ("posts small blind {amount}", HandBuilder.small_blind),
            ("posts big blind {amount}", HandBuilder.big_blind),
            ("posts the ante {amount}", HandBuilder.ante),
            ("posts missed blind {amount}", HandBuilder.dead_blind),
            ("straddle {amount}", GGBuilder.straddle_to),
        ),
        (r"shows {cards}(?: \(.*\))?", HandBuilder.show),
        ("mucks hand", HandBuilder.muck),
        (r"Receives Cashout \({amount}\)", GGBuilder.ev_cash_out),
        (r"Pays Cashout Risk \({amount}\)", lambda d, seat, amount: d.ev_cash_out(seat, -amount)),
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
        ("Dealt to {player} {hole}", HandBuilder.deal),
        (r"Dealt to [^\[\]]+|\*\*\* (?:HOLE CARDS|(?:\w+ )?SHOW ?DOWN) \*\*\*", None),
        (r"\*\*\* (?:{run} )?{street} \*\*\* +{cards}", GGBuilder.street),
        (r"Uncalled bet \({amount}\) returned to {player}", GGBuilder.uncalled_bet),
        ("{player} collected {amount} from (?:main |side )?pot", HandBuilder.collect),
        ("Cash Drop to Pot : total {amount}", GGBuilder.drop),
        ("Hand cancell?ed", cancelled),
    )
    summary_lines = (
        (r"Total pot {amount}{text}", GGBuilder.total_and_fees),
        ("(?:{run} )?Board {cards}", GGBuilder.summary_board),
        (r"Hand was run \w+(?: times)?|FIRST|SECOND|THIRD", None),
    )

    def settle(self, builder: GGBuilder) -> None:
        for seat in builder.seats:
            seat.anonymous = seat.name != "Hero" and not seat.dealt
        builder.place_tax()
        builder.check_total()


FORMATS = [GGPoker()]
