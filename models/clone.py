"""What a `.clone` file holds: one player's model, or several as the tactics of a meta-agent."""

import json
from dataclasses import dataclass
from dataclasses import field as default
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine import Game, View
from .features import features
from .field.base import Base
from .field.model import FieldModel
from .forest import Floats
from .model import Model
from .spot_kinds import spot_kinds
from .training_domain import TrainingDomain


@dataclass(frozen=True, eq=False, kw_only=True)
class Clone:
    name: str
    site: str | None
    """None for a pool that spans several sites."""
    pool: bool = False
    """Whether this is the typical opponent, and not a person."""
    hands: int
    decisions: int
    experience: TrainingDomain
    model: Model
    field: FieldModel | None
    """What the same training knew without the player's own part. The paper's method has none."""
    base_rates: Floats
    """(rounds, 2, actions): how often the player took each action, without and with a bet to face."""
    base_sizes: Floats
    """(spots, classes): how often the player chose each size."""
    trained_on: NDArray[np.uint64]
    """The `hand_fingerprint` of each hand that it learned from, in ascending order."""
    spot_counts: NDArray[np.int32] | None = None
    """The decisions that it learned from, by `spot_kinds`. Format 1 has none."""
    started_from: str | None = None
    """The `fingerprint` of the base model that its training started from."""
    base: Base | None = None
    """Only in a base model: what training needs to start from it."""
    trust: dict[str, Any] = default(default_factory=dict)
    profile: dict[str, Any] | None = None
    """Free JSON about the person, for reports."""
    provenance: dict[str, Any] = default(default_factory=dict)

    @cached_property
    def fingerprint(self) -> str:
        """The same for every copy of a clone, whatever its name: a meta-agent renames its tactics."""
        arrays = [self.trained_on, self.base_rates, *[forest.values for forest in self.model.forests]]
        text = json.dumps([self.method, self.site, self.trust, self.provenance], default=str)
        return blake2b(b"".join([*[array.tobytes() for array in arrays], text.encode()])).hexdigest()[:32]

    def seen(self, view: View) -> int:
        """How many of the person's real decisions were like this one. It is 0 for a clone of format 1."""
        return 0 if self.spot_counts is None else int(self.spot_counts[spot_kinds(features(view)[None])[0]])

    @property
    def method(self) -> str:
        return self.model.method

    @property
    def game(self) -> Game:
        return self.experience.game

    @property
    def tactics(self) -> tuple["Clone", ...]:
        """Itself, so that a clone and a meta-agent can be gone through alike."""
        return (self,)


@dataclass(frozen=True, eq=False, kw_only=True)
class MetaClone:
    name: str
    tactics: tuple[Clone, ...]
    switch: dict[str, Any]
    """The fields of `agents.meta.SwitchRule`."""
    provenance: dict[str, Any] = default(default_factory=dict)

    @property
    def game(self) -> Game:
        """The game that most of the tactics learned."""
        games = [tactic.game for tactic in self.tactics]
        return max(games, key=games.count)
