"""The report stage: gather what is known of some clones, and write the page."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from importlib import resources
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
from markupsafe import Markup

from ...agents.arena.results import MatchResult
from ...agents.clone import CloneAgent
from ...agents.loading import clone_files, distinct
from ...agents.meta import SwitchRule
from ...agents.stored import open_clone
from ...models.clone import Clone, MetaClone
from ...parsers import Summary
from ...schema import UsageError
from ...schema.files import Paths, as_paths, check_outputs, whole_file
from .. import reporting
from ..analysis.profile import Imported, Row
from ..reporting import wording
from ..reporting.charts import Scale, scale_of
from ..reporting.findings import MEANINGS
from ..reporting.grids import grids
from ..reporting.matches import all_clones, match_chart, match_order, short_match, unlike
from ..reporting.people import Person
from ..reporting.self_play import Entrant, self_play
from ..terminal.console import printable
from .match import describe_game
from .rank import CHIPS_NOTE, LISTED, Ranking

_MOST_LISTED = 200


class Listed(NamedTuple):
    place: int | None
    row: Row
    person: int | None
    """Its place among the cloned."""
    folded: bool = False
    """Whether it is shown only on request."""


def report(
    clones: Paths,
    output: str | Path,
    *,
    ranking: Ranking | None = None,
    match: MatchResult | Sequence[MatchResult] | None = None,
    summary: Summary | None = None,
    simulated: bool = False,
    seed: int = 0,
) -> None:
    """Write one page about `.clone` files, or folders of them.

    What is not given comes from the clones: their people's ranking and import summary, and a short match.
    """
    paths = _paths(as_paths(clones))
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{output}: the report is a web page, so end its name with .html")
    check_outputs([output], paths)
    opened = [open_clone(path) for path in paths]
    people = _people(opened)
    agents = [CloneAgent(person.clone) for person in people]
    entrants = [Entrant(agent, p.clone.game, p.tables) for agent, p in zip(agents, people, strict=True)]
    for person, habits in zip(people, self_play(entrants, seed), strict=True):
        person.habits = habits
    if match is None:
        match = short_match(paths, seed) if paths else []
    profiles = [person.profile for person in people if person.profile]
    imports = [Imported.of(summary)] if summary else [profile.imported for profile in profiles]
    page = _render(
        people=people,
        metas=[(c, SwitchRule.of(c.switch)) for c in opened if isinstance(c, MetaClone)],
        listed=_listed(ranking, people),
        ranking=ranking,
        matches=[match] if isinstance(match, MatchResult) else match,
        imports=[one for at, one in enumerate(imports) if one not in imports[:at]],
        simulated=simulated or any(profile.simulated for profile in profiles),
        grids=[grids(agent, p.clone.game, p.grid_sizes) for agent, p in zip(agents, people, strict=True)],
    )
    with whole_file(output) as scratch:
        scratch.write_bytes(printable(page).encode(errors="replace"))


def _paths(clones: Iterable[str | Path]) -> list[Path]:
    paths: dict[Path, Path] = {}
    for given in clones:
        if not (found := clone_files(given)):
            cause = (
                "does not exist" if not Path(given).exists() else "is not a .clone file or a folder of them"
            )
            raise UsageError(
                f"{given} {cause}: give what `train` wrote, or use `run` to go from logs to a report"
            )
        paths |= {path.resolve(): path for path in found}
    return list(paths.values())


def _people(opened: Sequence[Clone | MetaClone]) -> list[Person]:
    """Each clone once, although it may also be a meta-agent's tactic."""
    clones: dict[str, Clone] = {}
    for clone in [tactic for one in opened for tactic in one.tactics]:
        clones.setdefault(clone.fingerprint, clone)
    names = distinct([clone.name for clone in clones.values()])
    people = [Person(clone, name) for clone, name in zip(clones.values(), names, strict=True)]

    def estimate(person: Person) -> float:
        results = person.profile.results if person.profile else []
        return -np.inf if not results or results[0].row.estimate is None else results[0].row.estimate

    return sorted(people, key=estimate, reverse=True)


def _listed(ranking: Ranking | None, people: Sequence[Person]) -> list[Listed]:
    """The top of the ranking and the cloned players; without a ranking, only those."""
    cloned = {(person.clone.site, person.clone.name): at for at, person in reversed(list(enumerate(people)))}
    listed = [
        Listed(place, Row.of(one), person, folded=place > LISTED and person is None)
        for place, one in enumerate(ranking.players if ranking else (), 1)
        if (person := cloned.get((one.site, one.player))) is not None or place <= _MOST_LISTED
    ]
    unranked: list[Listed] = []
    for at, person in enumerate(people):
        for row in [results.row for results in person.profile.results] if person.profile else ():
            if not any(_same(row, one.row) for one in (*listed, *unranked)):
                unranked.append(Listed(None, row, at))
    return listed + sorted(unranked, key=lambda one: (one.row.estimate is None, -(one.row.estimate or 0)))


def _same(one: Row, other: Row) -> bool:
    return (one.site, one.player, one.currency) == (other.site, other.player, other.currency)


def _interval_scale(intervals: Iterable[tuple[float, float] | None]) -> Scale:
    """A few very wide intervals run off the ends, so that they do not flatten the rest."""
    ends = [end for interval in intervals for end in interval or ()]
    most = 3 * float(np.median(np.abs(ends))) if len(ends) > 16 else np.inf
    return scale_of(min(max(end, -most), most) for end in ends)


def _render(**facts: Any) -> str:
    def source(name: str) -> str:
        return resources.files(reporting).joinpath("page", name).read_text(encoding="utf-8")

    pages = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= wording.FILTERS | {"game": describe_game}
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pages.globals |= {"interval_scale": _interval_scale, "meanings": MEANINGS, "chips_note": CHIPS_NOTE}
    pages.globals |= {f.__name__: f for f in (all_clones, match_chart, match_order, unlike)}
    script = source("report.js")
    return pages.get_template("report.html").render(
        style=Markup(source("report.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        version=version("holdemml"),
        **facts,
    )
