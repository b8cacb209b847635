"""The Open Meerkat Testbed: how its dealer plays a hand, and the histories that it writes.

They look like Full Tilt's, but give no total, give the blinds at every limit, and show everyone's cards.
"""

import re
from collections import Counter

from ...engine import Move
from ...engine.replay import setup_of
from ...engine.table import Table
from ...engine.view import CALL, FOLD
from ...schema import Hand, MoneyError, Payment, Post, ReadError, RuleError, Rules
from ...schema.hand import Cards, Limit, hand_key
from .. import values
from ..builder.hand_builder import HandBuilder
from ..format import Entry
from ..options import Reading
from ..text.grammar import TextFormat
from ..values import AMOUNT

SITE = "Meerkat"
_START = r"Full Tilt Poker Game #\d+: Table OpenTestBed - "
_TITLE = re.compile(
    rf"Full Tilt Poker Game #(\d+): Table (OpenTestBed) - ({AMOUNT})/({AMOUNT})"
    r" - ((?:No |Pot )?Limit) Hold'em - (\d\d):(\d\d):(\d\d) (\S+) - (\d{4})/(\d\d)/(\d\d)"
)
_SEAT = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT})\)")


class MeerkatBuilder(HandBuilder):
    """Follows a hand on a `Table` as it is told, from a history or from the testbed's events.

    Seats must be filled in the order of their numbers. The dealer's money is always counted, even in a move
    that the table refuses.
    """

    table: Table | None = None
    """There once the big blind is posted. Its seats are `order`."""

    def __init__(self, site: str = SITE) -> None:
        super().__init__(site)
        self.order: list[int] = []
        self.hand.currency = "play"

    def game(self, limit: Limit, small_blind: int, big_blind: int) -> None:
        self.hand.small_blind, self.hand.big_blind = small_blind, big_blind
        self.hand.rules = Rules(
            limit, button_posts_small_blind=False, short_all_in_reopens=True, any_raise_size=True
        )

    def big_blind(self, seat: int, amount: int) -> None:
        hand, seats = self.hand, len(self.seats)
        # Here a short big blind does not set the full price, which is how the table takes an extra post.
        self.post(seat, "big_blind" if amount >= hand.big_blind else "extra", amount)
        if [post.seat for post in self.posts] != [(seat - 1) % seats, seat] or seats < 2:
            raise RuleError("the blinds are not posted by two neighbours, once each")
        self.order = [(seat - 1 + step) % seats for step in range(seats)]
        hand.seats = [self.seats[at] for at in self.order]
        hand.posts = [Post(at, post.kind, post.live) for at, post in enumerate(self.posts)]
        self.table = Table(setup_of(hand))

    def is_turn(self, seat: int) -> bool:
        """Whether the seat has a decision. The dealer also gives a turn to the last player left."""
        table = self.table
        return bool(table) and (table.actor, table.round) == (self.order.index(seat), self.round)

    def moves(self, seat: int, added: int, *, folds: bool = False) -> None:
        """The seat folds, or puts in so many chips. Raises HandError if the table cannot follow."""
        total, high, table, name = self.bets[seat] + added, self.high, self.table, self.seats[seat].name
        self.act(seat, "call", total if added else 0)
        del self.hand.lines[-1]
        if not table:
            raise ReadError("an action comes before the blinds")
        if self.is_turn(seat):
            if not folds and total <= high and added != table.to_call:
                raise MoneyError(f"{name} puts in {self.hand.money(added)}, which is not the call")
            table.act(FOLD if folds else Move("raise", total) if total > high else CALL)
            self.hand.lines.append(self.line)
        elif not folds and table.actor is None:
            self.note_repair("a turn after the betting had closed left out")
        else:
            raise RuleError(f"{name} acts out of turn, or after the betting had closed")

    def nets(self) -> list[int]:
        """What the dealer's own payments come to, for each of `seats`."""
        nets = [-paid for paid in self.live]
        for seat, amount in (*self.returns, *self.wins):
            nets[seat] += amount
        return nets

    def finish(self, *, unique_id: bool = False) -> Hand:
        """The hand, with its key. A launcher chooses where the ids start, so they may repeat."""
        hand, table, nets = self.hand, self.table, self.nets()
        if not table:
            raise ReadError("the hand is cut short: it has no blinds")
        hand.actions, hand.returned = table.actions, table.uncalled()
        # The dealer pays some uncalled bets as side pots, so the wins are worked out from the nets.
        wins = [nets[seat] + paid for seat, paid in zip(self.order, table.paid, strict=True)]
        if hand.returned:
            wins[hand.returned.seat] -= hand.returned.amount
        hand.wins = [Payment(seat, won) for seat, won in enumerate(wins) if won]
        self._tidy_cards()
        hand.key = hand_key(hand, unique_id=unique_id)
        return hand


class _HistoryBuilder(MeerkatBuilder):
    def __init__(self, site: str) -> None:
        super().__init__(site)
        self.summary: list[Payment] | None = None
        self._forgotten: dict[tuple[int, int], int] = {}

    def raises_to(self, seat: int, total: int) -> None:
        # Once a big blind has raised with nothing to call, the writer leaves the blind out of their totals.
        if forgotten := self._forgotten.get((self.round, seat), 0):
            self.note_repair("the big blind added to a second raise that left it out")
        if self.bets[seat] == self.high:
            self._forgotten[self.round, seat] = self.high
        self.moves(seat, total + forgotten - self.bets[seat])

    def street(self, name: str, cards: Cards) -> None:
        self.board(cards)

    def summary_seat(self, seat: int, amount: int) -> None:
        if self.summary is None:
            raise ReadError("a line of the summary comes before it")
        self.summary.append(Payment(seat, amount))


class Meerkat(TextFormat):
    name = site = SITE
    start = _START
    builder = _HistoryBuilder
    player_lines = (
        ("folds", lambda builder, seat: builder.moves(seat, 0, folds=True)),
        ("checks", lambda builder, seat: builder.moves(seat, 0)),
        ("(?:calls|bets) {amount}", MeerkatBuilder.moves),
        ("raises to {amount}", _HistoryBuilder.raises_to),
        ("posts the small blind of {amount}", MeerkatBuilder.small_blind),
        ("posts the big blind of {amount}", MeerkatBuilder.big_blind),
        (r"(?:wins|ties for) the pot \({amount}\)", MeerkatBuilder.collect),
        # The dealer builds some side pots wrongly, even below zero. Replay checks who was paid what.
        (r"(?:wins|ties for) the pot \(\$-{amount}\)", lambda b, seat, amount: b.collect(seat, -amount)),
        ("shows {cards}", MeerkatBuilder.show),
        ("mucks", MeerkatBuilder.muck),
    )
    table_lines = (
        (r"\*\*\* HOLE CARDS \*\*\*|The button is in seat #\d+", None),
        (r"\*\*\* {street} \*\*\* {cards}", _HistoryBuilder.street),
        ("Uncalled bet of {amount} returned to {player}", lambda b, amount, seat: b.give_back(seat, amount)),
        ("Dealt to {player} {hole}", MeerkatBuilder.deal),
        (r"\*\*\* SUMMARY \*\*\*", lambda builder: setattr(builder, "summary", [])),
        (
            r"Seat \d+: {player} (?:showed \[.....\] and won|collected) \({amount}\)",
            _HistoryBuilder.summary_seat,
        ),
    )

    def header(self, builder: _HistoryBuilder, lines: list[str], entry: Entry, reading: Reading) -> int:
        hand = builder.hand
        if not (title := _TITLE.fullmatch(lines[0].strip())):
            raise ReadError("the header is cut short or damaged: it needs blinds, a game and a time")
        hand.id, hand.table, small, big, limit, hour, minute, second, hand.zone = title.groups()[:9]
        hand.time = values.moment(title[10], title[11], title[12], hour, minute, second)
        builder.game(values.limit(limit), values.amount(small), values.amount(big))
        for line in lines[1:]:
            if not (seat := _SEAT.fullmatch(line.strip())):
                break
            builder.sit(int(seat[1]), seat[2], values.amount(seat[3]))
        hand.table_size = max([seat.number for seat in builder.seats], default=None)
        return 1 + len(builder.seats)

    def settle(self, builder: _HistoryBuilder) -> None:
        if not builder.summary:
            raise ReadError("the hand is cut short: it has no summary")
        won = Counter[int]()
        for seat, amount in builder.wins:
            won[seat] += amount
        if dict(builder.summary) != +won:
            raise MoneyError("the money does not balance: the summary's winnings are not those of the play")


FORMATS = [Meerkat()]
