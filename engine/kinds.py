"""The three kinds of move, as names and as the numbers that arrays and compiled code use."""

from typing import Literal, Protocol

Kind = Literal["fold", "call", "raise"]
KINDS: tuple[Kind, ...] = ("fold", "call", "raise")
"""A check is a call, and a bet is a raise."""
FOLDS, CALLS, RAISES = range(len(KINDS))

MOVE_KINDS: dict[str, Kind] = {
    "fold": "fold",
    "check": "call",
    "call": "call",
    "bet": "raise",
    "raise": "raise",
}
"""The kind of move behind each kind of action."""
_NUMBERS = {name: KINDS.index(kind) for name, kind in MOVE_KINDS.items()}


class _HasKind(Protocol):
    @property
    def kind(self) -> str: ...


def kind_of(move: _HasKind) -> int:
    """The place of a `Move` or an `Action` in `KINDS`."""
    return _NUMBERS[move.kind]
