"""The `Hand` record, its XML, and the error types."""

from .errors import HandError, MoneyError, ReadError, RuleError, Skipped, UsageError
from .hand import ROUNDS, Action, Fee, Hand, Payment, Post, Rules, Seat, Transfer
from .player import Player

__all__ = [
    "ROUNDS",
    "Action",
    "Fee",
    "Hand",
    "HandError",
    "MoneyError",
    "Payment",
    "Player",
    "Post",
    "ReadError",
    "RuleError",
    "Rules",
    "Seat",
    "Skipped",
    "Transfer",
    "UsageError",
]
