"""The whole job: from logs to a ranking, clones, a meta-agent, matches and a report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from ...agents.arena.results import MatchResult
from ...agents.loading import default_game, recipes
from ...agents.meta import SwitchRule
from ...engine.game import TableOptions
from ...parsers import Reading, Summary
from ...parsers.io.own_output import without_own_output
from ...schema import Player, UsageError
from ...schema.files import check_outputs
from ...schema.sources import Paths, expand, is_litter, real, walk
from ..archive import Archive, archive_of
from ..messages import verbose, warn
from ..outputs import Folder, output_folder
from ..store.folder import hands_folder, scratch_folder
from ..store.spec import TableSpec
from ..terminal.console import print_section, say
from ..terminal.import_summary import print_summary, summary_json
from ..terminal.leaks import print_leaks
from ..terminal.match import print_match
from ..terminal.ranking import print_ranking
from ..terminal.tournaments import print_tournaments
from ..terminal.training import print_trained
from .combine import combine
from .convert import file_names, plan_files
from .extract import plan_tables
from .leaks import Leaks
from .match import match
from .rank import LISTED, Ranking, alias_warnings, rank, write_csv
from .report import quick_leaks, report
from .tournaments import TournamentResults, tournaments
from .train import MIN_HANDS, Trained, by_default, mostly_anonymous, train

MATCH_HANDS = 3_000
BOTS = ("hsb", "call", "random", "regular", "simplebot", "smart", "rollout", "power", "threshold")
"""The opponents of the match, as many of them as fill the clones' usual table."""
_LEADERS = 10
_QUICK_HANDS = 1_000
"""Shorter matches than this ask for a quick run, which does not look for leaks."""
_RANKING, _META, _REPORT = "ranking.csv", "meta.clone", "report.html"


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
    leaks: list[Leaks] = field(default_factory=list)
    """Of each clone, from a quick search."""

    @property
    def report(self) -> Path:
        return self.folder / _REPORT

    def summary(self) -> dict[str, Any]:
        """The job as `run --json` prints it."""
        return summary_json(self.imported) | {
            "players": self.ranking.summary()["players"][:LISTED],
            "clones": [one.summary() for one in self.clones],
            "meta": self.meta,
            "match": self.match and self.match.summary(),
            "clones_match": self.clones_match and self.clones_match.summary(),
            "leaks": [one.summary() for one in self.leaks],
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
    """Run every stage into a folder. Clones are chosen as in `train`; `show` prints results as they come.

    The folder changes only if every stage succeeds, and then holds this run alone.
    """
    folder, players = Path(output), list(players)
    SwitchRule.of({"switch": switch})
    logs = list(_apart_from(folder, expand(sources)))
    check_outputs([folder / name for name in (_RANKING, _META, _REPORT)], logs)

    def section(title: str, write: Callable[[Any], None], result: Any) -> None:
        if show:
            print_section(title, write, result)

    with ExitStack() as stack:
        stack.enter_context(verbose(show))
        own = stack.enter_context(output_folder(folder, "run"))
        cloned = stack.enter_context(output_folder(folder / "clones", "train"))
        archive = _read(logs, folder, reading, stack)
        section("Hands", print_summary, archive.summary)
        named = [one if isinstance(one, Player) else archive.find(one) for one in players]
        ranking = _rank(archive, own.stage(_RANKING))
        section("Ranking", print_ranking, ranking.leaders(_LEADERS))
        if results := _tournaments(logs, reading, archive.summary, ranking):
            section("Tournaments", print_tournaments, results)

        pool = pool or mostly_anonymous(archive)
        if pool and not named and top is None:  # `train` would clone the pool alone
            named = by_default(archive, min_hands)[0]
        how = {"top": top, "pool": pool, "method": method, "min_hands": min_hands, "seed": seed}
        # The later stages read the staged files, while the job names them as they will be published.
        clones = train(archive, own.work / "clones", players=named, reading=reading, inputs=logs, **how)
        clones = [one._replace(path=one.path.replace(cloned.stage(one.path.name))) for one in clones]
        job = Job(
            folder,
            archive.summary,
            ranking,
            [one._replace(path=cloned.path / one.path.name) for one in clones],
        )
        section("Clones", print_trained, job.clones)
        for clone, path in clones if hands >= _QUICK_HANDS else ():
            job.leaks.append(quick_leaks(path, clone.experience.seats[1], seed))
            section(f"Leaks of {clone.name}", print_leaks, job.leaks[-1])
        meta = _combine(job, clones, own, switch)
        section("Meta-agent", say, job.notes[-1])

        table = _usual_table(clones)
        job.match = match(_against_bots(clones, meta), hands=hands, seed=seed, table=table)
        section("Match against the bots", print_match, job.match)
        if len(clones) > 1:
            job.clones_match = match(_against_each_other(clones), hands=hands, seed=seed, table=table)
            section("Match between the clones", print_match, job.clones_match)
        report(
            [*[one.path for one in clones], *filter(None, [meta])],
            own.stage(_REPORT),
            ranking=ranking,
            match=[played for played in (job.match, job.clones_match) if played],
            summary=job.imported,
            tournaments=results,
            simulated=simulated,
            seed=seed,
            leaks=job.leaks,
        )
    return job


def _read(logs: Sequence[Path], folder: Path, reading: Reading | None, stack: ExitStack) -> Archive:
    """Read the logs once, for both the tables and the XML, which are published when the stack closes."""
    xml = stack.enter_context(hands_folder(folder / "xml", "convert", logs))
    tables = stack.enter_context(hands_folder(folder / "tables", "extract", logs))
    xml.take(found := tables.find(reading))
    names = file_names(xml, found, "xml")
    spec = TableSpec.of(reading, results=True, betting=True, to="xml").for_sources(found)
    gathered, files = plan_tables(tables, found, spec)
    xml.warn_of_losses(gathered.parts, tables.work)
    plan_files(xml, names, gathered, tables.work, "xml")
    return archive_of(files, gathered.summary, spec.aliases, stack.enter_context(scratch_folder()))


def _apart_from(output: Path, sources: Iterable[Path]) -> Iterator[Path]:
    """The sources, with a folder that holds the output given by its other contents, as for `run . -o out`."""
    for source in sources:
        if real(source) == real(output):
            raise UsageError(f"{source} is both a source and the output: write to a folder of its own")
        if real(source) in real(output).parents:
            files = {path: list(walk(path)) for path in _beside(output, source)}
            # Once named, the other outputs there would be read as if the user had asked for them.
            listing = without_own_output([file for found in files.values() for file in found], [source])
            logs = set(listing.announced())
            yield from (path for path, found in files.items() if not logs.isdisjoint(found))
        else:
            yield source


def _beside(output: Path, folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if real(path) in real(output).parents:
            yield from _beside(output, path) if real(folder) in real(path).parents else ()
        elif real(path) != real(output) and not is_litter(path.name):
            yield path


def _rank(archive: Archive, csv: Path) -> Ranking:
    ranking = rank(archive)
    ranking.warnings += alias_warnings(archive)
    for text in ranking.warnings:
        warn(text)
    write_csv(ranking.players, csv)
    return ranking


def _tournaments(
    logs: Sequence[Path], reading: Reading | None, summary: Summary, ranking: Ranking
) -> TournamentResults | None:
    """The owner's money results, where the logs have tournaments and tell of any."""
    if "tournament summary" in summary.skipped or any(one.currency == "chips" for one in ranking.players):
        with suppress(UsageError):  # as from extracted tables, which hold no prizes
            found = tournaments(logs, reading=reading)
            return found if found.players else None
    return None


def _combine(job: Job, clones: Sequence[Trained], own: Folder, switch: str) -> Path | None:
    """Stage the meta-agent, if there are people enough for one."""
    people = [one for one in clones if not one.clone.pool]
    if len(people) < 2:
        cloned = f"only {people[0].clone.name} was cloned as a person" if people else "no person was cloned"
        job.notes.append(f"The meta-agent is skipped: it switches between players, and {cloned}.")
        return None
    job.meta = job.folder / _META
    combine([one.path for one in people], staged := own.stage(_META), switch=switch)
    names = ", ".join(one.clone.name for one in people)
    job.notes.append(f"{job.meta} switches between {names}, by the rule `{switch}`.")
    return staged


def usual_seats(clones: Sequence[Trained]) -> int:
    sizes = [one.clone.experience.seats[1] for one in clones]
    return max(sizes, key=sizes.count)


def _usual_table(clones: Sequence[Trained]) -> TableOptions:
    """One game for both matches, whichever of the clones sit down."""
    game = default_game(recipes([one.path for one in clones]))
    blind = game.big_blind
    return TableOptions(limit=game.rules.limit, stack=game.stack / blind, ante=game.ante / blind)


def _against_bots(clones: Sequence[Trained], meta: Path | None) -> list[str | Path]:
    ours = [meta] if meta else [one.path for one in clones]
    seats = usual_seats(clones)
    return [*ours[: seats - 1], *BOTS][:seats]


def _against_each_other(clones: Sequence[Trained]) -> list[Path]:
    """The first that fit the table. Empty seats go to copies of the pool, or else of the clones."""
    fillers = [one for one in clones if one.clone.pool] or clones
    return [one.path for one in [*clones, *islice(cycle(fillers), 10)][: usual_seats(clones)]]
