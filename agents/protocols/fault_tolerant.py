"""One of our agents at someone else's table, where a fault must not stop the game."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ...engine import Event, Game, Move, Setup, View
from ...engine.deal import Deal, shuffle
from ...engine.view import CALL
from ..agent import sample
from ..arena.faults import IllegalAnswer, check_policy, describe
from ..loading import Recipe
from ..meta import MetaAgent

Warn = Callable[[str], None]


class Score(NamedTuple):
    """How an agent did at an outside table."""

    name: str
    hands: int
    big_blinds: float
    faults: int

    @property
    def plain_bb_per_100(self) -> float | None:
        return 100 * self.big_blinds / self.hands if self.hands else None


class FaultTolerantAgent:
    """A fresh agent. When it fails, that is told and counted, and it checks or folds."""

    def __init__(self, recipe: Recipe, seed: int, warn: Warn) -> None:
        self.name = recipe.name
        self.faults = 0
        self.where = "before its first hand"
        """For messages."""
        self._rng, self._warn = Random(seed), warn
        self.agent = recipe.named()
        try:
            self.agent.start(self._rng.getrandbits(32))
        except (Exception, SystemExit) as error:
            self.blame(f"raised {describe(error)}")

    def move(self, view: View) -> Move:
        """A legal move. It is never a fold when a check is free."""
        try:
            answer = self.agent.policy(view)
            check_policy(answer, view)
        except (Exception, SystemExit) as error:
            reason = str(error) if isinstance(error, IllegalAnswer) else f"raised {describe(error)}"
            self.blame(f"{reason}; it {'folds' if view.to_call else 'checks'} instead")
            return view.fold()
        move = sample(answer, self._rng)
        return view.fold() if move.kind == "fold" else Move(move.kind, int(move.to))

    def hear(self, event: Event) -> None:
        try:
            self.agent.observe(event)
        except (Exception, SystemExit) as error:
            self.blame(f"raised {describe(error)}")

    def blame(self, reason: str) -> None:
        """Count a fault, and warn of it."""
        self.faults += 1
        self._warn(f"{self.where}, {self.name} {reason}")


def warm_up(recipe: Recipe, setup: Setup) -> None:
    """Take a spare copy through a hand, so that code is compiled before a dealer's clock runs."""
    with suppress(Exception, SystemExit):  # A fault that matters will show again in play.
        spare = FaultTolerantAgent(recipe, 0, lambda text: None)
        deal = Deal(Game(), setup, *shuffle(len(setup.stacks), Random(0)), {0: spare.hear})
        while deal.actor is not None:
            if deal.actor == 0:
                for agent in spare.agent.tactics if isinstance(spare.agent, MetaAgent) else [spare.agent]:
                    agent.policy(deal.view())
            deal.act(CALL)
