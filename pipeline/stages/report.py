"""The report stage: gather what is known of some clones or other agents, and write the page."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from importlib import resources
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from ...agents.arena.results import MatchResult
from ...agents.clone import CloneAgent
from ...agents.loading import AgentLike, Recipe, clone_files, default_game, distinct, recipes
from ...agents.meta import SwitchRule
from ...agents.stored import open_clone
from ...engine import Game
from ...models.clone import Clone, MetaClone
from ...models.spot_kinds import BIG_POT
from ...parsers import Summary
from ...schema import UsageError
from ...schema.files import check_outputs, whole_file
from ...schema.sources import real
from .. import reporting
from ..analysis.profile import Imported
from ..reporting import wording
from ..reporting.findings import MEANINGS
from ..reporting.grids import grids
from ..reporting.matches import all_clones, match_chart, match_order, short_match, unlike
from ..reporting.people import Person
from ..reporting.ranking import interval_scale, ranking_blocks
from ..reporting.self_play import Entrant, self_play
from ..terminal.console import printable
from .leaks import Leaks
from .leaks import leaks as find_leaks
from .match import describe_game
from .rank import CHIPS_NOTE, Ranking
from .tournaments import TournamentResults

LEAKS_EFFORT = 0.25
_LEAKS = 3
_MOST_TOURNAMENT_ROWS = 20


def report(
    clones: AgentLike | Iterable[AgentLike],
    output: str | Path,
    *,
    ranking: Ranking | None = None,
    match: MatchResult | Sequence[MatchResult] | None = None,
    summary: Summary | None = None,
    simulated: bool = False,
    seed: int = 0,
    tournaments: TournamentResults | None = None,
    leaks: Sequence[Leaks] | None = None,
) -> None:
    """Write one page about `.clone` files, folders of them, or any other agents.

    What is not given comes from the agents: their people's ranking and import summary, a short match, and a
    quick search for leaks. `leaks` are matched by name, and an empty list leaves them out.
    """
    found = _recipes(clones)
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{output}: the report is a web page, so end its name with .html")
    check_outputs([output], [recipe.path for recipe in found if recipe.path])
    stored = {recipe.name: recipe.path for recipe in found if recipe.path and clone_files(recipe.path)}
    opened = [open_clone(path) for path in stored.values()]
    people = _people(opened, [recipe for recipe in found if recipe.name not in stored], default_game(found))
    entrants = [Entrant(person.agent, person.game, person.tables) for person in people]
    for person, counts in zip(people, self_play(entrants, seed), strict=True):
        person.habits = counts
        if leaks is not None:
            person.leaks = next((one for one in leaks if one.name == person.name), None)
        elif person.askable:
            person.leaks = quick_leaks(person.recipe, person.usual_seats, seed)
    if match is None:
        seats = max([person.usual_seats for person in people], default=0)
        match = short_match(found, seats, seed) if found else []
    profiles = [person.profile for person in people if person.profile]
    imports = [Imported.of(summary)] if summary else [profile.imported for profile in profiles]
    page = _render(
        people=people,
        metas=[(c, SwitchRule.of(c.switch)) for c in opened if isinstance(c, MetaClone)],
        blocks=ranking_blocks(ranking, people),
        ranking=ranking,
        tournaments=tournaments if tournaments and (tournaments.players or tournaments.missing) else None,
        matches=[match] if isinstance(match, MatchResult) else match,
        imports=[one for at, one in enumerate(imports) if one not in imports[:at]],
        simulated=simulated or any(profile.simulated for profile in profiles),
        grids=[grids(p.agent, p.game, p.grid_sizes) if p.askable else None for p in people],
    )
    with whole_file(output) as scratch:
        scratch.write_bytes(printable(page).encode(errors="replace"))


def quick_leaks(agent: AgentLike, seats: int, seed: int) -> Leaks:
    """The dearest few, from a short simulation and without the nemesis's match."""
    return find_leaks(agent, top=_LEAKS, seats=seats, effort=LEAKS_EFFORT, hands=0, seed=seed)


def _recipes(agents: AgentLike | Iterable[AgentLike]) -> list[Recipe]:
    """Each clone file once, however often it is named."""
    given: list[AgentLike] = []
    for agent in agents if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]:
        if isinstance(agent, str | Path) and Path(agent).exists() and Path(agent).suffix != ".py":
            if not (paths := clone_files(agent)):
                raise UsageError(
                    f"{agent} is not a .clone file or a folder of them: give what `train` wrote,"
                    " or use `run` to go from logs to a report"
                )
            given += [
                path for path in paths if real(path) not in [real(p) for p in given if isinstance(p, Path)]
            ]
        else:
            given.append(agent)
    found = recipes(given)
    for recipe in [recipe for recipe in found if recipe.outside]:
        raise UsageError(f"{recipe.name} is another program, which only `match` and `play` can seat")
    return found


def _people(opened: Sequence[Clone | MetaClone], others: Sequence[Recipe], game: Game) -> list[Person]:
    """Each clone once, although it may also be a meta-agent's tactic; and then the other agents."""
    clones: dict[str, Clone] = {}
    for clone in [tactic for one in opened for tactic in one.tactics]:
        clones.setdefault(clone.fingerprint, clone)
    found = [*[Recipe(c.name, partial(CloneAgent, c), c.game) for c in clones.values()], *others]
    names = distinct([recipe.name for recipe in found])
    people = [
        Person(replace(r, name=name, game=r.game or game)) for r, name in zip(found, names, strict=True)
    ]

    def estimate(person: Person) -> float:
        results = person.profile.results if person.profile else []
        return -np.inf if not results or results[0].row.estimate is None else results[0].row.estimate

    return sorted(people, key=estimate, reverse=True)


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
    pages.globals |= {"interval_scale": interval_scale, "meanings": MEANINGS, "chips_note": CHIPS_NOTE}
    pages.globals |= {f.__name__: f for f in (all_clones, match_chart, match_order, unlike)}
    pages.globals |= {"most_tournament_rows": _MOST_TOURNAMENT_ROWS, "big_pot": BIG_POT}
    script = source("report.js")
    return pages.get_template("report.html").render(
        style=Markup(source("report.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        version=version("holdemml"),
        **facts,
    )
