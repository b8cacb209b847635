"""The ACPC dealer's own betting rules, and how its messages write moves and cards."""

from collections.abc import Sequence

from ....engine import Move
from ....engine.table import Table
from ....engine.view import UNKNOWN_STACK
from ....parsers.formats.acpc.game import AcpcGame
from ....schema import Action
from ....schema.hand import Cards

VERSION = "VERSION:2.0.0"
_MOST_ACTIONS = 64


class DealerTable(Table):
    """A table whose raises are those that the dealer takes.

    They differ from the engine's with three blinds, when nobody can cover, and in a round of some 60 actions.
    """

    @property
    def _fixed_limit(self) -> bool:
        return self.setup.rules.limit == "fixed"

    def least_bet(self) -> int:
        usual = super().least_bet()
        return usual if self._fixed_limit else max(usual, *[post.live for post in self.setup.posts])

    def offered_raises(self, seat: int) -> tuple[int, int]:
        others = [at for at, stack in enumerate(self.stacks) if at != seat and stack and not self.folded[at]]
        made = sum([action.round == self.round for action in self.actions])
        return self.raise_range(seat) if others and made + len(self.stacks) <= _MOST_ACTIONS else (0, 0)

    def short_raise(self) -> Move | None:
        """In fixed limit the dealer lets a player "raise" all-in who cannot exceed the bet.

        The bet falls to their total and the others act again. One who had more in takes it back by calling,
        so their `to_call` is below zero. Our own agents are never offered this move.
        """
        seat = self.actor
        if seat is None or not self._fixed_limit or self.to_call < self.stacks[seat]:
            return None
        return Move("raise", self.bets[seat] + self.stacks[seat])

    def play(self, kind: str, total: int, inferred: bool = False) -> Action:
        if (kind, total) == self.short_raise():
            self.min_raise = self.max_raise = total
        return super().play(kind, total, inferred)

    @property
    def _earlier(self) -> int:
        """What the actor put in before this round. A no-limit raise is written as a total for the hand."""
        assert self.actor is not None
        return self.paid[self.actor] - self.bets[self.actor]

    def write(self, move: Move) -> str:
        """The actor's move as a message has it."""
        return move.kind[0] + (str(self._earlier + move.to) if move.to and not self._fixed_limit else "")

    def read(self, text: str) -> Move | None:
        """The move that `write` would write so, legal or not; None if there is none."""
        if text in ("f", "c"):
            return Move("fold" if text == "f" else "call")
        if self._fixed_limit:
            return Move("raise", self.min_raise) if text == "r" else None
        if text[:1] == "r" and text[1:].isdecimal() and len(text) < 20:
            return Move("raise", int(text[1:]) - self._earlier)
        return None

    def takes(self, move: Move) -> bool:
        """Whether the dealer takes the move as it is."""
        if move.kind == "raise":
            return 0 < self.min_raise <= move.to <= self.max_raise
        return move.kind == "call" or self.to_call > 0

    def choices(self) -> str:
        """What the actor may send, in words."""
        least, most = (self.write(Move("raise", total)) for total in (self.min_raise, self.max_raise))
        raises = [least if least == most else f"{least} to {most}"] if self.min_raise else []
        return " or ".join([*(["f"] if self.to_call else []), "c", *raises])


def write_cards(holdings: Sequence[Cards], board: Cards) -> str:
    streets = [f"/{''.join(cards)}" for cards in (board[:3], board[3:4], board[4:]) if cards]
    return "|".join(map("".join, holdings)) + "".join(streets)


def write_game(game: AcpcGame) -> str:
    """A game definition file."""
    seats, rules = len(game.stacks), game.rules
    fields = {
        "numPlayers": (seats,),
        "numRounds": (4,),
        "stack": () if UNKNOWN_STACK in game.stacks else game.stacks,
        "blind": game.blinds,
        "raiseSize": rules.bet_sizes,
        "firstPlayer": (game.opener + 1, 1, 1, 1),
        "maxRaises": rules.max_raises,
        "numSuits": (4,),
        "numRanks": (13,),
        "numHoleCards": (2,),
        "numBoardCards": (0, 3, 1, 1),
    }
    lines = [f"{key} = {' '.join(map(str, values))}" for key, values in fields.items() if values]
    return "\n".join(["GAMEDEF", "limit" if rules.limit == "fixed" else "nolimit", *lines, "END GAMEDEF"])
