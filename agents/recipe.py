"""How to make a fresh agent, in any process."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..engine import Game
from .agent import Agent


@dataclass(frozen=True)
class Recipe:
    """How to make an agent. `make` can be pickled, and each call gives one that has seen nothing."""

    name: str
    make: Callable[[], Agent]
    game: Game | None = None
    """The game that a clone learned."""
    path: Path | None = None
    """The file that it comes from."""
    outside: bool = False
    """Another program plays: it stays in this process, and is never dealt the same cards twice."""
    host: Callable[[Game, int], AbstractContextManager[None]] | None = None
    """Given the game and the number of seats, keeps the line to that program open while a match lasts."""

    def named(self) -> Agent:
        """A fresh agent that knows its name at the table."""
        agent = self.make()
        with suppress(AttributeError):  # its name may be a property, and it may be a frozen dataclass
            object.__setattr__(agent, "name", self.name)
        return agent
