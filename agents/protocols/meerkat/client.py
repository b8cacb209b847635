"""Playing for `HoldemmlPlayer.java`. Its messages become the views and events of a match."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Annotated, Literal

import msgspec

from ....engine import Acted, BoardDealt, Counts, HandEnded, HandStarted, Setup
from ....engine.cards import parse_cards
from ....engine.replay import setup_of
from ....engine.stats.counts import STRANGER
from ....parsers.formats.meerkat import MeerkatBuilder
from ....schema import HandError, UsageError
from ....schema.hand import Limit
from ...recipe import Recipe
from ..fault_tolerant import FaultTolerantAgent, Score, Warn
from ..sockets import Lines

Cents = Annotated[int, msgspec.Meta(ge=-(10**15), le=10**15)]


class Message(msgspec.Struct):
    """One line of JSON. Only `turn` is answered: by `fold`, `call`, or the cents to raise by."""

    player: int
    """The testbed makes a new player for each seat and each permutation of the seats."""
    event: Literal[
        "start", "sit", "small_blind", "big_blind", "deal", "board", "turn",
        "fold", "put_in", "other", "return", "show", "muck", "win", "end",
    ]  # fmt: skip
    seat: int = 0
    """From 1, as in the testbed's histories."""
    amount: Cents = 0
    text: str = ""
    """The hand's id, a name, some cards, or the name of an action that we have no use for."""
    limit: Limit = "no"
    blinds: tuple[Cents, Cents] = (0, 0)


class MeerkatSeat:
    """Follows the hands of one of the testbed's players."""

    def __init__(self, agent: FaultTolerantAgent, on_deal: Callable[[Setup], None]) -> None:
        self.agent, self._on_deal = agent, on_deal
        self.name = agent.name
        """At the table, once it has been dealt in."""
        self.hands, self.won = 0, Fraction(0)
        self._counts: dict[str, Counts] = {}
        self._start(Message(0, "start"))

    def answer(self, message: Message) -> str | None:
        if message.event == "turn":
            return self._turn()
        try:
            self._follow(message)
        except (HandError, ValueError) as error:
            if self._following:
                self.agent.blame(f"cannot follow the hand ({error}); it checks or folds until the next")
            self._following = False
        return None

    def _start(self, message: Message) -> None:
        self._builder = MeerkatBuilder()
        self._builder.game(message.limit, *message.blinds)
        self._builder.hand.id = message.text
        self._own: int | None = None
        self._following = True
        self.agent.where = f"in hand {message.text}"

    def _follow(self, message: Message) -> None:
        builder, event, amount = self._builder, message.event, message.amount
        if event == "start":
            self._start(message)
        elif event == "sit":
            builder.sit(message.seat, message.text, amount)
        elif event == "board":
            builder.board(parse_cards(message.text))
            self._tell(BoardDealt(builder.round, builder.hand.board))
        elif event == "end":
            self._end()
        elif event == "other":
            raise ValueError(f"the dealer's action {message.text} is not supported")
        else:
            seat = [seat.number for seat in builder.seats].index(message.seat)
            if event == "deal":
                self._deal(seat, message.text)
            elif event in ("fold", "put_in"):
                self._act(seat, amount, folds=event == "fold")
            elif event in ("show", "muck"):
                (builder.show if event == "show" else builder.muck)(seat, parse_cards(message.text))
            else:
                money = {"return": builder.give_back, "win": builder.collect}
                money |= {"small_blind": builder.small_blind, "big_blind": builder.big_blind}
                money[event](seat, amount)

    def _tell(self, event: HandStarted | Acted | BoardDealt | HandEnded) -> None:
        if self._following and self._own is not None:
            self.agent.hear(event)

    def _deal(self, seat: int, cards: str) -> None:
        builder = self._builder
        self._own, self.name = seat, builder.seats[seat].name
        builder.deal(seat, parse_cards(cards))
        if not builder.table:
            raise ValueError("cards are dealt before the blinds")
        counts = [self._counts.get(player.name, STRANGER) for player in builder.hand.seats]
        builder.table.setup = setup = setup_of(builder.hand, counts)
        self._on_deal(setup)
        self._tell(HandStarted(setup, builder.order.index(seat), builder.seats[seat].cards))

    def _act(self, seat: int, added: int, *, folds: bool) -> None:
        builder, table = self._builder, self._builder.table
        view = table.view((), builder.hand.board) if table and builder.is_turn(seat) else None
        builder.moves(seat, added, folds=folds)
        if table and view:
            self._tell(Acted(view, table.actions[-1]))

    def _turn(self) -> str:
        builder, seat = self._builder, self._own
        if not self._following or seat is None or not builder.table:
            return "fold"
        if not builder.is_turn(seat):
            return "call"
        view = builder.table.view(builder.seats[seat].cards, builder.hand.board)
        move = self.agent.move(view)
        return str(move.to - builder.high) if move.kind == "raise" else move.kind

    def _end(self) -> None:
        builder, table = self._builder, self._builder.table
        if self._own is None:
            return
        net = builder.nets()[self._own]
        self.hands, self.won = self.hands + 1, self.won + Fraction(net, builder.hand.big_blind)
        if self._following and table:
            for name, before, added in zip(
                table.setup.names, table.setup.counts, table.counts(), strict=True
            ):
                self._counts[name] = before.plus(added)
            self._tell(HandEnded(builder.finish(), builder.order.index(self._own), net))


def play_testbed(
    recipe: Recipe,
    lines: Lines,
    seed: int,
    warn: Warn,
    on_deal: Callable[[Setup], None] = lambda setup: None,
) -> list[Score]:
    """Play a fresh agent for each of the testbed's players, until it hangs up. Scores are by name."""
    seats: dict[int, MeerkatSeat] = {}
    decode = msgspec.json.Decoder(Message).decode
    while (received := lines.receive()) is not None:
        for line in received:
            try:
                message = decode(line)
            except msgspec.DecodeError as error:
                raise UsageError(
                    f"this is not a message of HoldemmlPlayer.java ({error}): export and compile it again"
                ) from None
            if message.player not in seats:
                agent = FaultTolerantAgent(recipe, Random(f"{seed} {message.player}").getrandbits(64), warn)
                seats[message.player] = MeerkatSeat(agent, on_deal)
            if reply := seats[message.player].answer(message):
                with suppress(ConnectionError):  # The next read finds that it has gone.
                    lines.send(reply)
    scores = []
    for name in sorted({seat.name for seat in seats.values()}):
        own = [seat for seat in seats.values() if seat.name == name]
        hands, won = sum(seat.hands for seat in own), sum(seat.won for seat in own)
        scores.append(Score(name, hands, float(won), sum(seat.agent.faults for seat in own)))
    return scores
