"""The ways in which a call, a file or a hand can be wrong."""


class UsageError(ValueError):
    """A wrong call or an unusable input. The message names the cause and the cure, on one line."""


class HandError(ValueError):
    """A hand that cannot be accepted.

    `line` is the line of the file, and `action` the index of the action at fault, where either is known.
    """

    def __init__(self, reason: str, line: int | None = None, action: int | None = None) -> None:
        super().__init__(reason)
        self.line = line
        self.action = action


class ReadError(HandError):
    """The text cannot be read as a hand."""


class RuleError(HandError):
    """The hand breaks the rules of the game."""


class MoneyError(HandError):
    """The money does not balance."""


class Skipped(Exception):
    """Not a fault: another game, a hand that was never dealt, or one that a filter leaves out."""
