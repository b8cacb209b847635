"""Winamax: cash, the fast-fold tables and tournaments."""

import re

from ...schema import Post
from .. import values
from ..builder.hand_builder import HandBuilder
from ..text.grammar import betting, cancelled
from ..text.sections import SectionBuilder, SectionFormat
from ..values import AMOUNT, STAKE, TIME


class WinamaxBuilder(SectionBuilder):
    rounding = 0
    """How far the stated pot may be from the real one, when it is abbreviated."""

    def _revive_small_blind(self, seat: int) -> None:
        """A lone missed small blind is dead to a call, but a raise's total includes it."""
        posts = [at for at, post in enumerate(self.posts) if post[:2] == (seat, "extra")]
        if len(posts) == 1 and not self.round and not self.bets[seat]:
            amount = self.posts[posts[0]].dead
            self.posts[posts[0]] = Post(seat, "extra", amount)
            self.dead[seat] -= amount
            self.live[seat] += amount
            self.bets[seat] += amount

    def call(self, seat: int, added: int) -> None:
        if self.dead[seat] and added < self.high and added != self.behind(seat):
            self._revive_small_blind(seat)
        super().call(seat, added)

    def raise_by_to(self, seat: int, step: int, total: int) -> None:
        if self.dead[seat]:
            self._revive_small_blind(seat)
        super().raise_by_to(seat, step, total)

    def missed_big_blind(self, seat: int, amount: int) -> None:
        """Some logs put both missed blinds in the small one's figure, then post a big blind of nothing."""
        if amount:
            self.extra_blind(seat, amount)

    def abbreviated_totals(self, pot: str, rake: int | None) -> None:
        """Early logs write a pot of 6,020 as 6.02k."""
        self.totals(values.stake(pot), rake)
        self.rounding = values.stake("1" + pot[-1]) // 10 ** len(pot[:-1].partition(".")[2])


class Winamax(SectionFormat):
    name = site = "Winamax"
    start = "Winamax Poker - (?!Tournament summary)"
    summary = "Winamax Poker - Tournament summary"
    builder = WinamaxBuilder
    title_line = re.compile(
        r"Winamax Poker - (?P<tournament>Tournament)?.* - HandId: #(?P<id>[\d-]+)"
        rf" - (?P<game>.*) - (?P<time>{TIME})"
    )
    game_text = re.compile(rf"^Hold'?em ((?:no |pot |fixed )?limit) \((?:{STAKE}/)?({STAKE})/({STAKE})\)$")
    table_line = re.compile(r"Table:? '(.*)' (\d\d?)-max(?: \(.*\))? Seat #?0*(\d\d?) is the button")
    seat_line = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT})(?:, [^()]*)?\)()")
    player_lines = (
        *betting(
            ("raises {amount} to {amount}", WinamaxBuilder.raise_by_to),
            ("posts ante {amount}", HandBuilder.ante),
            ("posts small blind {amount}", HandBuilder.small_blind),
            ("posts big blind {amount}", HandBuilder.big_blind),
            ("posts small blind {amount} out of position", WinamaxBuilder.dead_post),
            ("posts big blind {amount} out of position", WinamaxBuilder.missed_big_blind),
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
        (
            r"Total pot (?=\d{1,3}(?:\.\d{1,3})?[kKM] ){text} \| (?:No rake|Rake {amount})",
            WinamaxBuilder.abbreviated_totals,
        ),
        ("Board: {cards}", lambda builder, cards: builder.summary_board(None, cards)),
    )

    def table(self, builder: HandBuilder) -> None:
        hand = builder.hand
        if hand.tournament:
            number = re.search(r"\((\d+)\)#\d+$", hand.table or "")
            hand.tournament = number[1] if number else hand.table

    def settle(self, builder: WinamaxBuilder) -> None:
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
        if builder.rounding and abs((builder.total or 0) - builder.pot()) < builder.rounding:
            builder.total = None
            builder.note_repair("an abbreviated pot taken from the bets")
        builder.check_total()


FORMATS = [Winamax()]
