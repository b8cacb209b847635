"""What the study page works on: one archive, a folder of clones, and what has been worked out so far."""

from collections import Counter
from collections.abc import Callable, Hashable
from copy import copy
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from ....agents.agent import Agent
from ....agents.clone import CloneAgent
from ....agents.exploit.opponents import stand_in
from ....agents.loading import Recipe, clone_files, recipes
from ....agents.stored import open_clone
from ....engine import Game
from ....models.clone import Clone
from ....parsers import Reading
from ....schema import Player, UsageError
from ...analysis.subjects import Rake, usual_rake, usual_seats
from ...archive import Archive
from ...search.query import POOL, Who
from ...search.results import FoundHand
from ...stages.hands import find_player, hands
from ...stages.rank import Ranking, Standing, rank
from ...stages.stats import owner
from ...store.tables import hands_in
from ..frames import Json
from .jobs import Job, on_these_workers

_RAKED_HANDS = 3000


class Model(NamedTuple):
    """The agent that stands for a player."""

    agent: Agent
    kind: Literal["own", "pool", "typical"]
    recipe: Recipe


def who_is(clone: Clone) -> Who:
    return POOL if clone.pool else Player(clone.site or "", clone.name)


class Workspace:
    def __init__(self, archive: Archive, sources: list[Path], folder: Path, reading: Reading | None) -> None:
        self.archive, self.sources, self.folder, self.reading = archive, sources, folder, reading
        self.workers = on_these_workers()
        self.training: Job | None = None
        self.hand = lru_cache(maxsize=64)(self._find_hand)
        self.load_clones()

    def load_clones(self) -> None:
        clones: dict[Who, Model] = {}
        for path in clone_files(self.folder):
            if isinstance(clone := open_clone(path), Clone):
                clones.setdefault(who_is(clone), Model(CloneAgent(clone), "own", recipes([path])[0]))
        self.clones = clones
        self._jobs: dict[Hashable, Job] = {}

    def model(self, who: Who) -> Model:
        """The player's clone; or else the pool's; or else a sound player."""
        if own := self.clones.get(who):
            return own
        if pool := self.clones.get(POOL):
            return pool._replace(kind="pool")
        return Model(agent := stand_in(()), "typical", Recipe("typical", partial(copy, agent)))

    def game(self, who: Who) -> Game:
        return self.model(who).recipe.game or Game()

    def seats(self, who: Who) -> int:
        """The usual table size of the player's clone, or else of the logs."""
        model = self.model(who)
        return usual_seats([] if model.kind == "typical" else [model.agent], self._median_seats)

    def job(self, key: Hashable, work: Callable[[], Json]) -> Json:
        """The result of work that is done once for each key and set of clones, or else its progress."""
        if key not in self._jobs:
            self._jobs[key] = Job(work, self.workers)
        return self._jobs[key].reply()

    def who(self, name: str | None) -> Who:
        """The player of an id or a name. With none, the pool."""
        return find_player(self.archive, name.strip()) if name else POOL

    def person(self, name: str | None) -> Player:
        if not isinstance(who := self.who(name), Player):
            raise UsageError("the pool is many people: choose one player")
        return who

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self.archive)

    @cached_property
    def standings(self) -> dict[Player, Standing]:
        """Each player's row in the currency that they played most."""
        rows = sorted(self.ranking.players, key=lambda one: one.hands)
        return {Player(one.site, one.player): one for one in rows}

    @cached_property
    def owner(self) -> Player | None:
        """None also where the owner has a passing name."""
        try:
            found = owner(self.archive)
        except UsageError:
            return None
        return found if found in self.standings else None

    @cached_property
    def _median_seats(self) -> int:
        sizes = Counter[int]()
        for batch in self.archive.results(["seats"]):
            for row in batch["seats"].value_counts().to_pylist():
                sizes[row["values"]] += row["counts"] // row["values"]
        return next(n for n in sorted(sizes) if 2 * sum(sizes[m] for m in sizes if m <= n) >= sizes.total())

    @cached_property
    def rake(self) -> Rake:
        return usual_rake(hands_in(self.archive.parts[-1].hands().slice(0, _RAKED_HANDS)))

    def _find_hand(self, key: str) -> FoundHand:
        if not key or not (found := hands(self.archive, id=key, top=1).hands):
            raise UsageError(f"these logs have no hand {key}")
        return found[0]
