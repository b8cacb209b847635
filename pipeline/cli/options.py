"""Arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ...schema import UsageError

Sources = Annotated[
    list[str],
    Argument(metavar="SOURCE...", help="Logs, folders, wildcards, zip or gzip files, or extracted tables."),
]
Agents = Annotated[
    list[str], Argument(metavar="AGENT...", help="Clones, folders of them, built-in bots or file.py:Class.")
]
OutFolder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")]
OutFile = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same result.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]

Command = Callable[..., Any]


def _group(
    name: str, build: Callable[..., Any], run: Callable[..., Any] | None = None
) -> Callable[[Command], Command]:
    """A decorator that gives a command the options of `build`, and passes it the result as `name`."""
    shared = [p.replace(kind=p.KEYWORD_ONLY) for p in inspect.signature(build).parameters.values()]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def call(**arguments: Any) -> Any:
            value = build(**{parameter.name: arguments.pop(parameter.name) for parameter in shared})
            return run(value, command, arguments) if run else command(**arguments, **{name: value})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
        call.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
        return call

    return decorate


def _in(panel: str, help: str, metavar: str | None = None, **settings: Any) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel=panel, **settings)


def _reading(
    since: Annotated[str | None, _in("Reading", "Keep hands from this day or time on.", "DATE")] = None,
    until: Annotated[str | None, _in("Reading", "Keep hands up to and including this one.", "DATE")] = None,
    stakes: Annotated[list[str] | None, _in("Reading", "Keep these, as 0.25/0.50 or NL50.", "SB/BB")] = None,
    table_size: Annotated[list[int] | None, _in("Reading", "Keep tables with so many seats.", "N")] = None,
    only_site: Annotated[list[str] | None, _in("Reading", "Keep this site.", "SITE")] = None,
    site: Annotated[str | None, _in("Reading", "The site of logs that name none.", "NAME")] = None,
    hero: Annotated[str | None, _in("Reading", "The logs' owner.", "NAME")] = None,
    aliases: Annotated[Path | None, _in("Reading", "A CSV of site,name,person.", "FILE")] = None,
    game: Annotated[Path | None, _in("Reading", "The ACPC game definition of dealer logs.", "FILE")] = None,
) -> Any:
    from ...parsers import Reading
    from ...parsers.filters import big_blind

    if "" in (since, until):
        raise UsageError("--since and --until need a date, such as 2024-01-31")
    return Reading(
        since=since,
        until=until,
        stakes=tuple(map(big_blind, stakes or ())),
        table_size=tuple(table_size or ()),
        only_site=tuple(only_site or ()),
        site=site,
        hero=hero,
        aliases=aliases,
        game=game,
    )


class LimitChoice(StrEnum):
    no = "no"
    pot = "pot"
    fixed = "fixed"


def _table(
    limit: Annotated[LimitChoice | None, _in("Table", "The betting limit.")] = None,
    stack: Annotated[float | None, _in("Table", "Each stack, in big blinds.", "BB")] = None,
    ante: Annotated[float | None, _in("Table", "Each player's ante, in big blinds.", "BB")] = None,
    straddle: Annotated[
        bool, Option("--straddle", help="A straddle of two big blinds.", rich_help_panel="Table")
    ] = False,
    rake: Annotated[str | None, _in("Table", "The rake, with its cap in big blinds.", "PERCENT,CAP")] = None,
) -> Any:
    from ...engine.game import TableOptions

    percent, _, cap = (rake or "0").partition(",")
    try:
        share, most = float(percent.rstrip("%")) / 100, float(cap) if cap else None
    except ValueError:
        raise UsageError(
            f"{rake!r} is not a rake: write the percentage and the cap in big blinds, as 5,3"
        ) from None
    return TableOptions(
        limit=limit.value if limit else None,
        stack=stack,
        ante=ante,
        straddle=straddle,
        rake=share,
        rake_cap=most,
    )


def _workers(
    jobs: Annotated[int | None, _in("Running", "Processes to use; all cores by default.", "N", min=1)] = None,
    scheduler: Annotated[str | None, _in("Running", "Run on this Dask cluster.", "ADDRESS")] = None,
) -> Any:
    from ..workers import workers

    return workers(jobs, scheduler)


def _run_within(context: Any, command: Command, arguments: dict[str, Any]) -> Any:
    with context:
        return command(**arguments)


reads = _group("reading", _reading)
"""For a command with a keyword `reading`, which gets a `parsers.Reading`."""
seats = _group("table", _table)
"""For a command with a keyword `table`, which gets an `engine.game.TableOptions`."""
parallel = _group("", _workers, _run_within)
"""Adds --jobs and --scheduler, and runs the command with joblib set to them."""
