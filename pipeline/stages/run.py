"""The whole job: from logs to a ranking, clones, a meta-agent, matches and a report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from ...agents.arena.results import MatchResult
from ...agents.loading import clone_files, default_game, recipes
from ...agents.meta import SwitchRule
from ...engine.game import TableOptions
from ...parsers import Reading, Summary
from ...parsers.io.files import expand
from ...schema import Player, UsageError
from ...schema.files import Paths, check_outputs
from ..archive import Archive, open_archive
from ..messages import note, warn
from ..terminal.console import say
from ..terminal.import_summary import print_summary, summary_json
from ..terminal.match import print_match
from ..terminal.ranking import print_ranking
from ..terminal.training import print_trained
from .combine import combine
from .convert import convert
from .extract import extract
from .match import match
from .rank import LISTED, Ranking, alias_warnings, rank, write_csv
from .report import report
from .train import MIN_HANDS, Trained, by_default, mostly_anonymous, train

MATCH_HANDS = 3_000
BOTS = ("hsb", "call", "random", "regular", "simplebot", "smart", "rollout", "power", "threshold")
"""The opponents of the match, as many of them as fill the clones' usual table."""
_LEADERS = 10


@dataclass
class Job:
    """What `run` made. Its files are in `folder`."""

    folder: Path
    imported: Summary
    ranking: Ranking
    clones: list[Trained]
    meta: Path | None = None
    match: MatchResult | None = None
    """Against the built-in bots."""
    clones_match: MatchResult | None = None
    """The clones against each other, when there are several."""
    notes: list[str] = field(default_factory=list)

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def summary(self) -> dict[str, Any]:
        """The job as `run --json` prints it."""
        return summary_json(self.imported) | {
            "players": self.ranking.summary()["players"][:LISTED],
            "clones": [one.summary() for one in self.clones],
            "meta": self.meta,
            "match": self.match and self.match.summary(),
            "clones_match": self.clones_match and self.clones_match.summary(),
            "report": self.report,
            "notes": [*self.ranking.notes, *self.notes],
        }


def run(
    sources: Paths,
    output: str | Path,
    *,
    players: Iterable[str | Player] = (),
    top: int | None = None,
    pool: bool = False,
    min_hands: int = MIN_HANDS,
    method: str = "field",
    switch: str = "losing",
    hands: int = MATCH_HANDS,
    seed: int = 0,
    reading: Reading | None = None,
    simulated: bool = False,
    show: bool = False,
) -> Job:
    """Run every stage into a folder. Clones are chosen as in `train`; `show` prints results as they come."""
    folder, players, given = Path(output), list(players), expand(sources)
    SwitchRule.of({"switch": switch})
    logs = list(_apart_from(folder, given))
    check_outputs([folder / name for name in ("ranking.csv", "meta.clone", "report.html")], logs)

    def section(title: str, write: Callable[[Any], None], result: Any) -> None:
        if show:
            say(f"== {title} ==\n")
            write(result)
            say()

    extract(logs, folder / "tables", reading=reading)
    with open_archive([folder / "tables"], quiet=True) as archive:
        section("Hands", print_summary, archive.summary)
        named = [one if isinstance(one, Player) else archive.find(one) for one in players]
        convert(logs, folder / "xml", reading=reading)
        ranking = _rank(archive, folder)
        leaders = ranking.leaders(_LEADERS)
        section("Ranking", print_ranking, leaders)
        pool = pool or mostly_anonymous(archive)
        if pool and not named and top is None:  # `train` would clone the pool alone
            named = by_default(archive, min_hands)[0]
        clones = train(
            archive,
            folder / "clones",
            players=named,
            top=top,
            pool=pool,
            method=method,
            min_hands=min_hands,
            seed=seed,
            reading=reading,
            inputs=logs,
        )
        job = Job(folder, archive.summary, ranking, clones)
    section("Clones", print_trained, clones)
    _warn_of_leftovers(job)

    _combine(job, switch)
    section("Meta-agent", say, job.notes[-1])
    table = _usual_table(clones)
    job.match = match(_against_bots(job), hands=hands, seed=seed, table=table)
    section("Match against the bots", print_match, job.match)
    if len(clones) > 1:
        job.clones_match = match(_against_each_other(clones), hands=hands, seed=seed, table=table)
        section("Match between the clones", print_match, job.clones_match)
    report(
        [*[one.path for one in clones], *filter(None, [job.meta])],
        job.report,
        ranking=ranking,
        match=[played for played in (job.match, job.clones_match) if played],
        summary=job.imported,
        simulated=simulated,
        seed=seed,
    )
    return job


def _apart_from(output: Path, sources: Iterable[Path]) -> Iterator[Path]:
    """The sources, with a folder that holds the output given by its other contents, as for `run . -o out`."""
    for source in sources:
        if source.resolve() == output.resolve():
            raise UsageError(f"{source} is both a source and the output: write to a folder of its own")
        if source.resolve() in output.resolve().parents:
            inside = [path for path in sorted(source.iterdir()) if not path.name.startswith(".")]
            yield from _apart_from(output, [path for path in inside if path.resolve() != output.resolve()])
        else:
            yield source


def _rank(archive: Archive, folder: Path) -> Ranking:
    ranking = rank(archive)
    ranking.warnings += alias_warnings(archive)
    for text in ranking.warnings:
        warn(text)
    write_csv(ranking.players, folder / "ranking.csv")
    return ranking


def _warn_of_leftovers(job: Job) -> None:
    if earlier := sorted(set(clone_files(job.folder / "clones")) - {one.path for one in job.clones}):
        note(f"{job.folder / 'clones'} also holds, from before: {', '.join(path.name for path in earlier)}")


def _combine(job: Job, switch: str) -> None:
    people = [one for one in job.clones if not one.clone.pool]
    if len(people) < 2:
        cloned = f"only {people[0].clone.name} was cloned as a person" if people else "no person was cloned"
        job.notes.append(f"The meta-agent is skipped: it switches between players, and {cloned}.")
        return
    job.meta = job.folder / "meta.clone"
    combine([one.path for one in people], job.meta, switch=switch)
    names = ", ".join(one.clone.name for one in people)
    job.notes.append(f"{job.meta} switches between {names}, by the rule `{switch}`.")


def usual_seats(clones: Sequence[Trained]) -> int:
    sizes = [one.clone.experience.seats[1] for one in clones]
    return max(sizes, key=sizes.count)


def _usual_table(clones: Sequence[Trained]) -> TableOptions:
    """One game for both matches, whichever of the clones sit down."""
    game = default_game(recipes([one.path for one in clones]))
    blind = game.big_blind
    return TableOptions(limit=game.rules.limit, stack=game.stack / blind, ante=game.ante / blind)


def _against_bots(job: Job) -> list[str | Path]:
    ours = [job.meta] if job.meta else [one.path for one in job.clones]
    seats = usual_seats(job.clones)
    return [*ours[: seats - 1], *BOTS][:seats]


def _against_each_other(clones: Sequence[Trained]) -> list[Path]:
    """The first that fit the table. Empty seats go to copies of the pool, or else of the clones."""
    fillers = [one for one in clones if one.clone.pool] or clones
    return [one.path for one in [*clones, *islice(cycle(fillers), 10)][: usual_seats(clones)]]
