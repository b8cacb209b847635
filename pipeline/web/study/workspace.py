"""What the study page works on: one archive, a folder of clones, and what has been worked out so far."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, islice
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
from ....schema import Hand, Player, UsageError
from ...analysis.subjects import Rake, usual_rake, usual_seats
from ...archive import Archive, StoredPart
from ...search.query import POOL, Who
from ...search.results import FoundHand
from ...stages.hands import find_player, hands
from ...stages.rank import Ranking, Standing, alias_warnings, rank
from ...stages.stats import owner
from ...store.tables import hands_in
from ..frames import Json
from .jobs import Job, on_these_workers

_RAKED_HANDS = 1500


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
        self.rake = cache(self._usual_rake)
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
        jobs = self._jobs
        if key not in jobs:
            jobs[key] = Job(work, self.workers)
        try:
            return jobs[key].reply()
        except Exception:
            jobs.pop(key, None)  # so that a reload tries again
            raise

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
    def warnings(self) -> list[str]:
        """Those that `rank` prints."""
        return [*self.ranking.warnings, *alias_warnings(self.archive)]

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

    def currency(self, who: Who) -> str | None:
        """The one that the player played most; for the pool, the one that most hands are in."""
        standing = self.standings.get(who) if isinstance(who, Player) else None
        return standing.currency if standing else self._currencies.most_common(1)[0][0]

    @cached_property
    def _currencies(self) -> Counter[str | None]:
        counts = Counter[str | None]()
        for part in self.archive.parts:
            counts.update(part.hands(["currency"])["currency"].to_pylist())
        return counts

    def _usual_rake(self, currency: str | None) -> Rake:
        """By currency, since one archive may hold cash games and tournaments, whose pots are not raked."""

        def flops(part: StoredPart) -> Iterable[Hand]:
            head = part.hands(["currency", "boards"])
            rows = zip(head["currency"].to_pylist(), head["boards"].to_pylist(), strict=True)
            wanted = [at for at, (theirs, boards) in enumerate(rows) if theirs == currency and boards]
            return hands_in(part.hands().take(wanted[:_RAKED_HANDS])) if wanted else ()

        return usual_rake(islice(chain.from_iterable(map(flops, self.archive.parts[::-1])), _RAKED_HANDS))

    def _find_hand(self, key: str) -> FoundHand:
        if not key or not (found := hands(self.archive, id=key, top=1).hands):
            raise UsageError(f"these logs have no hand {key}")
        return found[0]
