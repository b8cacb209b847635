"""An outside ACPC bot in one of our matches: the agent in its seat is the dealer that it talks to."""

import logging
import socket
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from ....engine import Acted, BoardDealt, Event, Game, HandEnded, HandStarted, Move, View
from ....engine.view import CALL, UNKNOWN_STACK, move_of
from ....parsers.formats.acpc.game import AcpcGame, read_game
from ....schema import UsageError
from ....schema.hand import Cards
from ...agent import Agent
from ...arena.faults import IllegalAnswer
from ...recipe import Recipe
from ..sockets import LOOPBACK, Lines, listen
from .rules import VERSION, DealerTable, write_cards, write_game

_DEFAULTS = {"host": LOOPBACK, "timeout": 60, "wait": 600, "repair": True, "game": ""}
_LONGEST_WAIT = 1_000_000
_log = logging.getLogger(__name__)


def outside_bot(target: str, settings: dict[str, Any]) -> Recipe:
    """The recipe for `acpc:PORT`."""
    port = target.partition(":")[2]
    if not port.isdecimal() or len(port) > 5 or int(port) > 65535:
        raise UsageError(f"{target} needs the port that the bot will connect to, as in acpc:18791")
    for key in [key for key in settings if key not in _DEFAULTS]:
        raise UsageError(f"{target} has no setting {key}: choose from {', '.join([*_DEFAULTS, 'name'])}")
    chosen = _DEFAULTS | settings
    for key in ("timeout", "wait"):
        if type(chosen[key]) not in (int, float) or not 0 < chosen[key] <= _LONGEST_WAIT:
            raise UsageError(f"{target}: {key} is a number of seconds, above 0 and at most {_LONGEST_WAIT:,}")
    if not isinstance(chosen["repair"], bool):
        raise UsageError(f"{target}: repair is on or off")
    if not isinstance(chosen["host"], str):
        raise UsageError(f"{target}: host is an address of this machine, such as {LOOPBACK}")
    path = Path(file) if (file := str(chosen.pop("game"))) else None
    dealer = Dealer(target, int(port), path, **chosen)
    game = _our_game(read_game(path), path) if path else None
    return Recipe(target, lambda: OutsideBot(dealer), game, path, outside=True, host=dealer.open)


def _our_game(game: AcpcGame, path: Path) -> Game:
    setup, fixed = game.setup(("",) * len(game.stacks)), game.rules.limit == "fixed"
    if game.first is not None:
        raise UsageError(
            f"{path}: in a match the seat after the blinds acts first, and the ACPC dealer's default is 1:"
            f" write firstPlayer = {game._replace(first=None).opener + 1} 1 1 1"
        )
    if len(set(game.stacks)) > 1 or len(setup.posts) != 2 or {post.seat for post in setup.posts} != {0, 1}:
        raise UsageError(f"{path}: a match needs equal stacks, and two blinds in the first two positions")
    stack = game.stacks[0]
    if stack == UNKNOWN_STACK:
        if not fixed or not game.rules.max_raises:
            raise UsageError(f"{path}: a match needs stacks: add a line such as stack = 20000 20000")
        capped = sum(
            size * cap for size, cap in zip(game.rules.bet_sizes, game.rules.max_raises, strict=True)
        )
        stack = max(100 * setup.big_blind, 2 * (capped + setup.big_blind))
    return Game(small_blind=setup.small_blind, big_blind=setup.big_blind, stack=stack, rules=game.rules)


def _their_game(game: Game, seats: int) -> AcpcGame:
    if game.rules.limit == "pot" or game.ante or (game.straddle and seats > 2) or game.rules.cap:
        raise UsageError("ACPC has no pot limit, antes, straddles or capped pots: play without them")
    if game.stack <= game.big_blind:
        raise UsageError("an ACPC bot needs a stack above the big blind: raise --stack")
    blinds = [0] * seats
    for post in game.setup([""] * seats).posts:
        blinds[post.seat] = post.live
    usual = tuple(game.big_blind * units for units in (1, 1, 2, 2))
    sizes = (game.rules.bet_sizes or usual) if game.rules.limit == "fixed" else ()
    return AcpcGame((game.stack,) * seats, tuple(blinds), game.rules._replace(bet_sizes=sizes))


class Dealer:
    """The one connection to a bot, which lasts through all the seatings of a match."""

    def __init__(
        self, name: str, port: int, path: Path | None, *, host: str, timeout: float, wait: float, repair: bool
    ) -> None:
        self.name, self.repair = name, repair
        self.hands = self.repairs = 0
        self._address, self._path, self._timeout, self._wait = (host, port), path, timeout, wait
        self._server: socket.socket | None = None
        self._lines: Lines | None = None
        self._heard: deque[str] = deque()

    @contextmanager
    def open(self, game: Game, seats: int) -> Iterator[None]:
        """Listen while a match lasts. Hanging up tells the bot that it is over."""
        theirs = _their_game(game, seats)
        if self._path:
            stated = read_game(self._path)
            if len(stated.stacks) != seats:
                raise UsageError(
                    f"{self._path} is for {len(stated.stacks)} players: seat so many, not {seats}"
                )
            if theirs != _their_game(_our_game(stated, self._path), seats):
                raise UsageError(f"the table's options change the game of {self._path}: leave them out")
        self.hands = self.repairs = 0
        self._heard.clear()
        with ExitStack() as self._open:
            self._server = self._open.enter_context(listen(*self._address))
            host, port = self._server.getsockname()[:2]
            _log.info(f"Waiting for an ACPC bot on {host} port {port}. Its game is:\n{write_game(theirs)}")
            try:
                yield
            finally:
                self._server = self._lines = None
        if self.repairs:
            _log.warning(f"{self.repairs:,} illegal replies of {self.name} were repaired")

    def greet(self) -> None:
        """Wait for the bot, unless it is here."""
        if self._lines:
            return
        if not self._server:
            raise UsageError("an outside bot can only play in a match")
        deadline = time.monotonic() + self._wait
        self._server.settimeout(min(self._wait, 1))  # Windows hears Ctrl-C only between waits.
        while not self._lines:
            with suppress(TimeoutError):
                self._lines = Lines(self._open.enter_context(self._server.accept()[0]))
            if not self._lines and time.monotonic() > deadline:
                raise IllegalAnswer(f"did not connect within {self._wait:g} s (the setting is wait=SECONDS)")
        self._server.close()
        line = self._read(time.monotonic() + self._timeout)
        if line is None or not line.startswith(VERSION[: VERSION.index(".") + 1]):
            raise IllegalAnswer(f"must first send {VERSION}, and sent {line or 'nothing'!r:.60}")

    def tell(self, state: str) -> None:
        assert self._lines
        self._lines.connection.settimeout(self._timeout)
        try:
            self._lines.send(state)
        except TimeoutError:
            raise IllegalAnswer(f"has read nothing for {self._timeout:g} s") from None
        except OSError:
            raise IllegalAnswer("hung up") from None

    def reply_to(self, state: str) -> str:
        """The action that the bot sends for a state. Lines about any other state are passed over."""
        deadline, stray = time.monotonic() + self._timeout, ""
        while (line := self._read(deadline)) is not None:
            if line.startswith(state + ":"):
                return line[len(state) + 1 :]
            stray = f"; it sent {line!r:.100}, which does not answer {state}"
        raise IllegalAnswer(
            f"did not reply within {self._timeout:g} s (the setting is timeout=SECONDS){stray}"
        )

    def _read(self, deadline: float) -> str | None:
        assert self._lines
        while not self._heard:
            if (left := deadline - time.monotonic()) <= 0:
                return None
            self._lines.connection.settimeout(min(left, 1))
            with suppress(TimeoutError):
                if (lines := self._lines.receive()) is None:
                    raise IllegalAnswer("hung up")
                self._heard.extend(lines)
        return self._heard.popleft()


class OutsideBot(Agent):
    """Passes on what its seat hears, and plays what comes back."""

    def __init__(self, dealer: Dealer) -> None:
        self._dealer = dealer
        self._holdings: list[Cards] = []
        self._board: Cards = ()
        self._start = self._betting = ""

    @property
    def _state(self) -> str:
        return f"{self._start}:{self._betting}:{write_cards(self._holdings, self._board)}"

    def start(self, seed: int) -> None:
        self._dealer.greet()

    def observe(self, event: Event) -> None:
        if isinstance(event, HandStarted):
            self._table = DealerTable(event.setup)
            self._holdings = [
                event.cards if seat == event.seat else () for seat in range(len(event.setup.names))
            ]
            self._start, self._betting, self._board = f"MATCHSTATE:{event.seat}:{self._dealer.hands}", "", ()
            self._dealer.hands += 1
        elif isinstance(event, Acted):
            move = move_of(event.action)
            if not self._table.takes(move):
                name = event.view.setup.names[event.action.seat]
                why = "a check was free, so use view.fold()" if move.kind == "fold" else "the round is full"
                raise IllegalAnswer(f"cannot be told of {name}'s {move.kind}, which ACPC forbids: {why}")
            self._betting += self._table.write(move)
            self._table.act(move)
        elif isinstance(event, BoardDealt):
            self._betting += "/"
            self._board = event.board
        elif isinstance(event, HandEnded):
            self._holdings = [seat.cards for seat in event.hand.seats]
            with suppress(IllegalAnswer):  # The hand is complete, and counts even if the bot has gone.
                self._dealer.tell(self._state)
        # One message follows each action, and holds the cards that the action brought.
        if self._table.actor is not None and self._table.round == self._betting.count("/"):
            self._dealer.tell(self._state)

    def policy(self, view: View) -> Move:
        table, text = self._table, self._dealer.reply_to(self._state)
        move = table.read(text)
        if move and table.takes(move):
            return move
        fault = f"replied {text!r:.40} to {self._state}, which is illegal: it could send {table.choices()}"
        if not self._dealer.repair:
            raise IllegalAnswer(fault)
        if not self._dealer.repairs:
            _log.warning(
                f"in hand {self._dealer.hands}, {self._dealer.name} {fault}. Such replies are"
                " mended as the ACPC dealer does; the setting repair=off stops the match at the first"
            )
        self._dealer.repairs += 1
        return table.view((), ()).raise_to(move.to) if move and move.kind == "raise" else CALL
