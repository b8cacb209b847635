"""Playing at an ACPC dealer's table. Its messages become the views and events of a match."""

import re
import selectors
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from fractions import Fraction
from typing import NamedTuple

from ....engine import Acted, BoardDealt, Counts, Game, HandEnded, HandStarted
from ....engine.deal import Deal, as_seen_by
from ....engine.pots import award
from ....engine.stats.counts import STRANGER
from ....engine.view import CALL, UNKNOWN_STACK, move_of
from ....parsers.formats.acpc.game import AcpcGame, awaits_blind, payoffs, split_cards, standard_game
from ....schema import UsageError
from ....schema.hand import BOARD_SIZES, Cards
from ...loading import distinct
from ..fault_tolerant import FaultTolerantAgent, Score, Warn
from ..sockets import connect
from .rules import VERSION, DealerTable

_CARD = "(?:[2-9TJQKA][shdc])"
_STATE = re.compile(
    rf"MATCHSTATE:(\d):(\d{{1,20}}):((?:[fc/]|r\d{{0,18}})*):"
    rf"((?:{_CARD}{{2}})?(?:\|(?:{_CARD}{{2}})?){{1,9}}(?:/{_CARD}{{3}}(?:/{_CARD}){{0,2}})?)",
    re.ASCII,
)
_MOVE = re.compile(r"[fc]|r\d*")


class State(NamedTuple):
    """A dealer's message."""

    seat: int
    hand: int
    betting: str
    holdings: list[Cards]
    board: Cards

    @classmethod
    def of(cls, line: str) -> "State | None":
        if not (found := _STATE.fullmatch(line)):
            return None
        holdings, board = split_cards(found[4])
        state = cls(int(found[1]), int(found[2]), found[3], holdings, board)
        cards = [card for cards in (*holdings, board) for card in cards]
        sound = state.seat < len(holdings) and holdings[state.seat] and len(set(cards)) == len(cards)
        return state if sound and BOARD_SIZES.index(len(board)) == state.betting.count("/") else None


class AcpcSeat:
    """Follows a match from one seat. Without a `game`, it is the standard one for the dealer's table."""

    def __init__(
        self, player: FaultTolerantAgent, game: AcpcGame | None, warn: Warn, *, limit: bool = False
    ) -> None:
        self.player, self.game = player, game
        self.hands = 0
        self.won = Fraction(0)
        """In big blinds."""
        self.playing: int | None = None
        """The dealer's number for a hand that has begun and not ended."""
        self._limit, self._warn = limit, warn
        self._counts: dict[str, Counts] = {}
        self._last: State | None = None
        self._played: list[str] = []

    @property
    def score(self) -> Score:
        return Score(self.player.name, self.hands, float(self.won), self.player.faults)

    def answer(self, line: str) -> str | None:
        """The reply to a line from the dealer, if it is this seat's turn."""
        if not (state := State.of(line)):
            self._warn(f"{self.player.name} passes over a line that is not a hold'em state: {line!r:.120}")
            return None
        moves, last = _MOVE.findall(state.betting), self._last
        same = last and state[:2] == last[:2] and state.holdings[state.seat] == last.holdings[last.seat]
        if not same or moves[: len(self._played)] != self._played:
            self._begin(state)
        elif self.playing is None:
            return None
        self._last = state
        self._follow(state, moves)
        table = self._table
        if table.actor == state.seat:
            view = table.view(state.holdings[state.seat], state.board)
            return f"{line}:{table.write(CALL if view.to_call < 0 else self.player.move(view))}"
        if table.actor is None:
            if table.folded.count(False) == 1 or len(state.board) == 5:
                self._end(state)
            elif (last := self._last_turn(state)) is None:
                raise self._misfit(state, "the betting should be over")
            elif last == state.seat:
                return f"{line}:c"
        return None

    def _last_turn(self, state: State) -> int | None:
        """The only player with chips, whom the dealer asks though there is nothing to call or raise."""
        table = self._table
        if self._short_raised:
            return next((at for at, stack in enumerate(table.stacks) if stack and not table.folded[at]), None)
        return None if state.board else awaits_blind(table)

    def _begin(self, state: State) -> None:
        seats = len(state.holdings)
        self.game = self.game or standard_game(seats, limit=self._limit)
        if seats != len(self.game.stacks):
            raise self._misfit(state, f"it has {seats} seats, not {len(self.game.stacks)}")
        # Players keep their places round the table, so each is known by how far to the left they sit.
        around = distinct([self.player.name, *[f"Left{step}" for step in range(1, seats)]])
        names = tuple(around[(seat - state.seat) % seats] for seat in range(seats))
        setup = self.game.setup(names)._replace(counts=tuple(self._counts.get(n, STRANGER) for n in names))
        self._table, self._played, self._round = DealerTable(setup), [], 0
        self._short_raised = False
        self.playing, self.player.where = state.hand, f"in hand {state.hand}"
        self.player.hear(HandStarted(setup, state.seat, state.holdings[state.seat]))

    def _follow(self, state: State, moves: list[str]) -> None:
        table = self._table
        for text in moves[len(self._played) :]:
            self._played.append(text)
            if table.actor is None and text == "c":
                continue
            if table.actor is not None and text == "r" and (move := table.short_raise()):
                self._short_raised = True
            elif (
                table.actor is None
                or not (move := table.read(text))
                or not (text == "f" or table.takes(move))
            ):
                raise self._misfit(state, f"{text} is not open to that player")
            self._show(state.board)
            view = table.view((), state.board[: BOARD_SIZES[table.round]])
            self.player.hear(Acted(view._replace(to_call=max(view.to_call, 0)), table.act(move)))
        dealt = state.betting.count("/")
        if dealt > table.round or (dealt < table.round and table.actor is not None):
            raise self._misfit(state, "its rounds end at other moves")
        self._show(state.board)

    def _show(self, board: Cards) -> None:
        while self._round < min(self._table.round, BOARD_SIZES.index(len(board))):
            self._round += 1
            self.player.hear(BoardDealt(self._round, board[: BOARD_SIZES[self._round]]))

    def _end(self, state: State) -> None:
        table, setup = self._table, self._table.setup
        deal = Deal(Game(muck=False), setup, state.holdings, state.board)
        deal.table = DealerTable(setup)
        for action in table.actions:
            deal.act(move_of(action))
        for name, before, added in zip(setup.names, setup.counts, table.counts(), strict=True):
            self._counts[name] = before.plus(added)
        won = payoffs(table, state.holdings, state.board)[state.seat] / setup.big_blind
        self.hands, self.won, self.playing = self.hands + 1, self.won + won, None
        shown = [
            p._replace(seats=tuple(s for s in p.seats if state.holdings[s]) or p.seats) for p in deal.pots
        ]
        deal.wins = award(shown, state.holdings, [state.board])
        hand = as_seen_by(deal.hand(), state.seat)
        for seat, folded in zip(hand.seats, table.folded, strict=True):
            seat.stack = None if seat.stack == UNKNOWN_STACK else seat.stack
            seat.mucked = not (folded or seat.cards) and table.folded.count(False) > 1
        self.player.hear(HandEnded(hand, state.seat, hand.nets()[state.seat] or 0))

    @staticmethod
    def _misfit(state: State, reason: str) -> UsageError:
        return UsageError(
            f"the dealer's hand {state.hand} ({state.betting[:80] or 'no betting yet'}) is not of the"
            f" expected game, since {reason}: give the dealer's game definition with --game"
        )


def play_seats(
    seats: Sequence[AcpcSeat],
    host: str,
    ports: Sequence[int],
    note: Warn,
    advance: Callable[[float], None] = lambda hands: None,
) -> None:
    """Play each seat on its port until the dealer hangs up. `advance` is told of the first seat's hands."""
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for seat, port in zip(seats, ports, strict=True):
            lines = connect(host, port, note)
            with suppress(ConnectionError):  # The first read finds that it has gone.
                lines.send(VERSION)
            selector.register(stack.enter_context(lines.connection), selectors.EVENT_READ, (seat, lines))
        while selector.get_map():
            before = seats[0].hands
            for key, _ in selector.select(1):  # Windows hears Ctrl-C only between waits.
                seat, lines = key.data
                if (received := lines.receive()) is None:
                    selector.unregister(key.fileobj)
                for line in received or ():
                    if reply := seat.answer(line):
                        with suppress(ConnectionError):  # The next read finds that it has gone.
                            lines.send(reply)
            advance(seats[0].hands - before)
