"""The meta-agent: several tactics, and a switch that picks one of them before each hand."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, fields
from random import Random
from typing import Any

import numpy as np

from ..engine import Event, HandEnded, Move, View
from ..schema import UsageError
from .agent import Agent, Policy
from .aivat.one_seat import result_without_luck
from .bots.settings import check

SWITCHES = {"random": 1, "periodic": 100, "losing": 50, "bandit": 10}
"""Each switch, with its default period."""


@dataclass(frozen=True, kw_only=True)
class SwitchRule:
    """When a meta-agent changes its tactic. It is stored in a `.clone` as these fields."""

    switch: str
    period: int
    """The hands that a tactic plays at least; for `losing`, also those whose results are added up."""
    memory: int = 2000
    """For `bandit`: the hands after which a result has lost half its weight, since opponents adapt."""

    def __post_init__(self) -> None:
        if not isinstance(self.switch, str) or self.switch not in SWITCHES:
            raise UsageError(f"{self.switch!r} is not a switch: choose from {', '.join(SWITCHES)}")
        check(self, 1, 10**9, "period", "memory")

    @classmethod
    def of(cls, settings: dict[str, Any]) -> "SwitchRule":
        """A rule from stored or typed settings, with defaults for those left out."""
        known = [field.name for field in fields(cls)]
        for key in [key for key in settings if key not in known]:
            raise UsageError(f"a meta-agent has no setting {key}: choose from {', '.join(known)}")
        return cls(**{"switch": None, "period": SWITCHES.get(str(settings.get("switch")), 1)} | settings)


class MetaAgent(Agent):
    """Plays one tactic at a time. Every tactic hears every event, so one that learns loses nothing."""

    name = "meta"

    def __init__(self, tactics: Sequence[Agent], *, switch: str = "losing", **settings: int) -> None:
        if len(tactics) < 2:
            raise UsageError("a meta-agent switches between tactics: give it at least two")
        for tactic in [tactic for tactic in tactics if not isinstance(tactic, Agent)]:
            raise UsageError(f"the tactic {tactic!r:.60} is not an agent: make one with load_agent")
        self.tactics = list(tactics)
        self.rule = SwitchRule.of({"switch": switch, **settings})
        self._begin(0)

    def _begin(self, seed: int) -> None:
        self.switches: list[tuple[int, str]] = []
        """After how many hands it took up which tactic."""
        self._rng = Random(seed)
        self._playing = self._rng.randrange(len(self.tactics)) if self.rule.switch == "random" else 0
        self._hands = self._stint = 0
        self._recent: deque[int] = deque(maxlen=self.rule.period)
        self._record = np.zeros((3, len(self.tactics)))
        """For each tactic, fading with time: its hands, their results and the squares of those."""

    @property
    def tactic(self) -> Agent:
        """The tactic that plays this hand."""
        return self.tactics[self._playing]

    def policy(self, view: View) -> Move | Policy:
        return self.tactic.policy(view)

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        return self.tactic.range_policy(view)

    def start(self, seed: int) -> None:
        self._begin(seed)
        for tactic in self.tactics:
            tactic.start(self._rng.getrandbits(32))

    def observe(self, event: Event) -> None:
        for tactic in self.tactics:
            tactic.observe(event)
        if not isinstance(event, HandEnded):
            return
        self._hands += 1
        self._stint += 1
        self._recent.append(event.net)
        if self.rule.switch == "bandit":
            result = result_without_luck(event.hand, event.seat)
            self._record *= 0.5 ** (1 / self.rule.memory)
            self._record[:, self._playing] += 1, result, result**2
        if self._stint >= self.rule.period and (chosen := self._choose()) is not None:
            self._stint = 0
            if chosen != self._playing:
                self._playing = chosen
                self.switches.append((self._hands, self.tactic.name or type(self.tactic).__name__))

    def _choose(self) -> int | None:
        """The tactic for the next period, or None to look again after the next hand."""
        if self.rule.switch == "random":
            return self._rng.randrange(len(self.tactics))
        if self.rule.switch == "bandit":
            return self._most_promising()
        if self.rule.switch == "losing" and sum(self._recent) >= 0:
            return None
        return (self._playing + 1) % len(self.tactics)

    def _most_promising(self) -> int:
        """Thompson sampling: draw a win rate for each tactic from what its results allow."""
        hands, totals, squares = self._record
        if hands.min() < 1e-3:
            return int(hands.argmin())
        # One spread for all: a tactic's own would be far too small until it has played a big pot.
        variance = max(squares.sum() / hands.sum() - (totals.sum() / hands.sum()) ** 2, 1.0)
        draws = [self._rng.gauss(t / n, math.sqrt(variance / n)) for t, n in zip(totals, hands, strict=True)]
        return draws.index(max(draws))
