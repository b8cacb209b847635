"""What `evaluate` scores: stored clones, and other agents that stand in for a player. Workers open either."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...agents.agent import Agent, as_policy
from ...agents.clone import CloneAgent
from ...agents.loading import AgentLike, clone_files, recipes
from ...agents.recipe import Recipe
from ...agents.stored import open_clone
from ...engine.kinds import KINDS
from ...models.clone import Clone
from ...models.evaluation.policy_model import PolicyModel
from ...models.features.cards import EVERY_HOLDING
from ...models.sizes import CLASSES, SPOTS
from ...models.training_domain import TrainingDomain
from ...schema import ROUNDS, Player, UsageError
from ..archive import Archive
from ..messages import note, warn
from .training_set import POOL_NAME, log_owners


class Stored(NamedTuple):
    path: Path
    tactic: int
    answers_ranges: bool = True

    def open(self) -> Clone:
        return open_clone(self.path).tactics[self.tactic]

    def agent(self) -> Agent:
        return CloneAgent(self.open())

    def whose(self, clone: Clone) -> str:
        return clone.name


class StandIn(NamedTuple):
    """An agent as the model of a player, or for None, of the pool. It is fresh, and hears no events."""

    recipe: Recipe
    player: Player | None
    beside: Stored | None
    """That player's clone, whose base rates and game it shares."""
    answers_ranges: bool

    def open(self) -> Clone:
        agent = self.agent()
        facts = {
            "name": f"{self.recipe.name} as {self.whose()}",
            "model": PolicyModel(
                lambda view: as_policy(agent.policy(view)), lambda view: agent.policy_for(view, EVERY_HOLDING)
            ),
            "field": None,
            "trained_on": np.zeros(0, np.uint64),
        }
        if self.beside:
            return replace(self.beside.open(), **facts)
        return Clone(
            site=self.player and self.player.site,
            pool=self.player is None,
            hands=0,
            decisions=0,
            experience=TrainingDomain(),
            base_rates=np.zeros((len(ROUNDS), 2, len(KINDS)), np.float32),
            base_sizes=np.zeros((len(SPOTS), CLASSES), np.float32),
            **facts,
        )

    def agent(self) -> Agent:
        (agent := self.recipe.named()).start(0)
        return agent

    def whose(self, clone: Clone | None = None) -> str:
        return self.player.name if self.player else POOL_NAME


Contestant = Stored | StandIn


def sort_out(given: AgentLike | Iterable[AgentLike]) -> tuple[list[Stored], list[Recipe]]:
    """The clones, each once, and the other agents."""
    stored, others = {}, []
    for target in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        paths = clone_files(Path(target)) if isinstance(target, str | os.PathLike) else []
        for path in paths:
            # A meta-agent often lies in one folder with its own tactics.
            for at, clone in enumerate(open_clone(path).tactics):
                stored.setdefault(clone.fingerprint, Stored(path.absolute(), at))
        others += [] if paths else [target]
    agents = recipes(others)
    if not stored and not agents:
        raise UsageError("there is no clone to score: give what train wrote")
    for recipe in [recipe for recipe in agents if recipe.outside]:
        raise UsageError(f"{recipe.name} is another program, which can only play: it cannot be scored")
    return list(stored.values()), agents


def stand_ins(
    agents: Sequence[Recipe],
    clones: Sequence[tuple[Stored, Player | None]],
    player: str | Player | None,
    archive: Archive,
) -> list[StandIn]:
    """Each agent as the `player`, or as its namesake, the clones' players, the logs' owner or the pool."""
    if player and not agents:
        warn("--player has no effect, since a clone is always scored on its own player")
    cloned = {owner: stored for stored, owner in reversed(clones) if owner or stored.open().pool}
    named = [archive.find(player) if isinstance(player, str) else player] if player and agents else []
    found = []
    for recipe in agents:
        namesakes = [one for one in archive.players() if one.name == recipe.name]
        whose = named or namesakes or list(reversed(cloned)) or list(log_owners(archive))[:1] or [None]
        if not (ranges := recipe.named().answers_ranges):
            note(f"{recipe.name} has no range_policy, so it is scored only where the cards are known.")
        found += [StandIn(recipe, who, cloned.get(who), ranges) for who in whose]
    return found
