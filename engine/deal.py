"""Dealing one hand, a move at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import sub
from random import Random

from ..schema import Action, Fee, Hand, Payment, Seat
from ..schema.hand import BOARD_SIZES, Cards, hand_key
from .cards import DECK
from .events import Acted, BoardDealt, Event, HandEnded, HandStarted
from .game import Game
from .pots import Pot, award, best_hands, build_pots, take_fee
from .table import Table
from .view import Move, Setup, View

SIMULATED = "simulated"
"""The site of the hands that this engine deals."""


def shuffle(seats: int, rng: Random) -> tuple[list[Cards], Cards]:
    """A holding for each seat, and a board of five."""
    cards = rng.sample(DECK, 2 * seats + 5)
    return [(cards[2 * seat], cards[2 * seat + 1]) for seat in range(seats)], tuple(cards[-5:])


class Deal:
    """A hand in play. While `actor` is not None, hand `view()` to that seat and its move to `act`.

    `listeners` maps a seat to the function that hears its events.
    """

    def __init__(
        self,
        game: Game,
        setup: Setup,
        holdings: Sequence[Cards],
        board: Cards,
        listeners: Mapping[int, Callable[[Event], object]] | None = None,
    ) -> None:
        self.game = game
        self.table = Table(setup)
        self.holdings = holdings
        self.board: Cards = ()
        """The cards dealt so far."""
        self.pots: list[Pot] = []
        """Once the hand is over, the pots after rake; `wins` and `nets` are then set too."""
        self.wins: list[int] = []
        self.nets: list[int] = []
        self.rake = 0
        self._run_out = board
        self._round = 0
        self._listeners = listeners or {}
        for seat, listen in self._listeners.items():
            listen(HandStarted(setup, seat, holdings[seat]))
        self._advance()

    @property
    def actor(self) -> int | None:
        return self.table.actor

    def view(self) -> View:
        """The view of the seat to act."""
        table = self.table
        assert table.actor is not None
        return table.view(self.holdings[table.actor], self.board)

    def act(self, move: Move) -> Action:
        """Make the actor's move. An illegal one raises RuleError and changes nothing."""
        table = self.table
        kind, total = move
        if self._listeners:
            view = table.view((), self.board)
            action = table.play(kind, total)
            self._tell(Acted(view, action))
        else:
            action = table.play(kind, total)
        if table.round != self._round or table.actor is None:
            self._advance()
        return action

    def _tell(self, event: Event) -> None:
        for listen in self._listeners.values():
            listen(event)

    def _advance(self) -> None:
        while self._round < self.table.round:
            self._round += 1
            self.board = self._run_out[: BOARD_SIZES[self._round]]
            if self._listeners:
                self._tell(BoardDealt(self._round, self.board))
        if self.table.actor is None:
            self._settle()

    def _settle(self) -> None:
        table = self.table
        self.pots = build_pots(table)
        if self.game.rake:
            self.rake = self.game.rake_on(sum([pot.amount for pot in self.pots]), table.round)
            self.pots = take_fee(self.pots, self.rake)
        self.wins = award(self.pots, self.holdings, [self.board], table.setup.rules.chip)
        self.nets = list(map(sub, self.wins, table.paid))
        if returned := table.uncalled():
            self.nets[returned.seat] += returned.amount
        if self._listeners:
            hand = self.hand()
            for seat, listen in self._listeners.items():
                listen(HandEnded(as_seen_by(hand, seat), seat, self.nets[seat]))

    def _showing(self) -> list[int]:
        """Who shows: the river's last bettor first, then each player in turn who is not already beaten."""
        table = self.table
        seats = [seat for seat, folded in enumerate(table.folded) if not folded]
        if len(seats) == 1:
            return []
        if not self.game.muck or not all(table.stacks[seat] for seat in seats):
            return seats
        bettors = [a.seat for a in table.actions if a.round == 3 and a.kind in ("bet", "raise")]
        first = seats.index(bettors[-1]) if bettors else 0
        showing: list[int] = []
        for seat in seats[first:] + seats[:first]:
            if seat in best_hands([*showing, seat], self.holdings, self.board):
                showing.append(seat)
        return showing

    def hand(self, id: str | None = None) -> Hand:
        """The record of the finished hand, with everyone's cards. It gets a key when it gets an id."""
        table, setup = self.table, self.table.setup
        showing = self._showing()
        seats = [
            Seat(
                seat + 1,
                name,
                setup.stacks[seat],
                self.holdings[seat],
                dealt=True,
                shown=self.holdings[seat] if seat in showing else (),
                mucked=bool(showing) and seat not in showing and not table.folded[seat],
            )
            for seat, name in enumerate(setup.names)
        ]
        hand = Hand(
            site=SIMULATED,
            id=id or "",
            table_size=len(seats),
            currency="play",
            scale=0,
            small_blind=setup.small_blind,
            big_blind=setup.big_blind,
            rules=setup.rules,
            seats=seats,
            posts=list(setup.posts),
            actions=list(table.actions),
            boards=[self.board] if self.board else [],
            returned=table.uncalled(),
            wins=[Payment(seat, won) for seat, won in enumerate(self.wins) if won],
            fees=[Fee("rake", self.rake)],
        )
        if id is not None:
            hand.key = hand_key(hand, unique_id=False)
        return hand


def as_seen_by(hand: Hand, hero: int | None) -> Hand:
    """A hand with only the cards that one seat saw, or with None, that someone watching saw."""
    seats = [
        Seat(s.number, s.name, s.stack, s.shown, False, s.shown, s.mucked, s.anonymous, s.account)
        for s in hand.seats
    ]
    if hero is not None:
        seats[hero] = replace(hand.seats[hero])
    return replace(hand, seats=seats, hero=hero)
