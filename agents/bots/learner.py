"""Bots that learn from each hand once it is over."""

from dataclasses import dataclass

from ...engine import Event, HandEnded, HandStarted, Setup
from ...schema import Hand
from ..agent import Agent
from .settings import check_switches


@dataclass(kw_only=True, eq=False)
class LearningBot(Agent):
    """Write `learn_from`, and `describe` to say what was learned. Opponents are known by their names."""

    learn: bool = True

    def __post_init__(self) -> None:
        check_switches(self, "learn")
        self._setup: Setup | None = None

    def observe(self, event: Event) -> None:
        if isinstance(event, HandStarted):
            self._setup = event.setup
        elif isinstance(event, HandEnded) and self.learn and self._setup:
            self.learn_from(self._setup, event.hand, event.seat)

    def learn_from(self, setup: Setup, hand: Hand, own_seat: int) -> None:
        """Learn from a hand, as this seat saw it."""
        raise NotImplementedError
