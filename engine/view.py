"""What a seat can see, and the moves that it can make."""

from typing import NamedTuple

from ..schema import Action, Post, Rules
from ..schema.hand import Cards
from .kinds import Kind
from .stats.counts import Counts

UNKNOWN_STACK = 10**17
"""Stands for a stack that the log does not give: no bet can empty it."""


class Move(NamedTuple):
    """A choice. A check is a `call` and a bet is a `raise`; `to` is a raise's total for the round."""

    kind: Kind
    to: int = 0


FOLD = Move("fold")
CALL = Move("call")


def move_of(action: Action) -> Move:
    """The move that makes an action."""
    kind = action.kind
    if kind == "fold":
        return FOLD
    return Move("raise", action.amount) if kind == "raise" or kind == "bet" else CALL


class Setup(NamedTuple):
    """What everyone knows before the deal. Seats are in the order of play after the flop."""

    names: tuple[str, ...]
    stacks: tuple[int, ...]
    """Before any post."""
    small_blind: int
    big_blind: int
    posts: tuple[Post, ...]
    rules: Rules
    counts: tuple[Counts, ...]
    """From earlier hands only."""
    house_money: int = 0
    rake: float = 0.0
    """As in `Game`, with `rake_cap`. A replayed log does not give them."""
    rake_cap: int | None = None


class View(NamedTuple):
    """A decision as the seat to act sees it. Amounts are in chips, and tuples run by seat."""

    setup: Setup
    seat: int
    cards: Cards
    """The seat's own hole cards; empty when they are unknown."""
    board: Cards
    round: int
    actions: tuple[Action, ...]
    stacks: tuple[int, ...]
    """Chips behind."""
    bets: tuple[int, ...]
    """Chips put in during this round."""
    paid: tuple[int, ...]
    """Chips put in during the hand, dead money included."""
    folded: tuple[bool, ...]
    pot: int
    """Everything in the middle, this round's bets included."""
    to_call: int
    min_raise: int
    """The least total that a raise may make; 0 when the seat cannot raise."""
    max_raise: int

    @property
    def big_blind(self) -> int:
        return self.setup.big_blind

    @property
    def stack(self) -> int:
        return self.stacks[self.seat]

    @property
    def can_raise(self) -> bool:
        return self.min_raise > 0

    @property
    def opponents(self) -> int:
        """How many others have not folded."""
        return self.folded.count(False) - 1

    @property
    def pot_odds(self) -> float:
        """The call as a share of the pot that the seat can win by making it."""
        if not self.to_call:
            return 0.0
        reach = self.bets[self.seat] + self.to_call
        beyond = sum([bet - reach for bet in self.bets if bet > reach])
        return self.to_call / (self.pot - beyond + self.to_call)

    def with_cards(self, cards: Cards) -> "View":
        """The same decision with other hole cards."""
        return View(self.setup, self.seat, cards, *self[3:])

    def fold(self) -> Move:
        """Fold, or check when that is free."""
        return FOLD if self.to_call else CALL

    def call(self) -> Move:
        """Call or check."""
        return CALL

    def raise_to(self, total: float) -> Move:
        """The legal raise nearest to a total for the round, or a call when there is none."""
        if not self.min_raise:
            return CALL
        return Move("raise", min(max(round(total), self.min_raise), self.max_raise))

    def raise_pot(self, share: float = 1.0) -> Move:
        """Bet or raise by a share of the pot as it stands after calling."""
        return self.raise_to(self.bets[self.seat] + self.to_call + share * (self.pot + self.to_call))

    def all_in(self) -> Move:
        """Put in as much as the rules allow."""
        return self.raise_to(self.max_raise)

    def is_legal(self, move: Move) -> bool:
        """Whether a dealer takes the move. Folding when a check is free is legal, if unwise."""
        if move.kind == "raise":
            return 0 < self.min_raise <= move.to <= self.max_raise
        return move.kind in ("fold", "call")
