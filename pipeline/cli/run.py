"""The `run` command."""

import sys
from dataclasses import asdict
from pathlib import Path
from shutil import which
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..terminal.console import command_line, note, print_json, say
from .options import Json, OutFolder, Seed, Sources, parallel, reads
from .train import Method

if TYPE_CHECKING:
    from ..stages.run import Job


@parallel
@reads
def run(
    sources: Sources,
    output: OutFolder,
    player: Annotated[list[str] | None, Option(metavar="NAME", help="Clone NAME or SITE/NAME.")] = None,
    top: Annotated[int | None, Option(min=0, metavar="N", help="Clone the N best; 0 for all.")] = None,
    min_hands: Annotated[int, Option(min=0, metavar="N", help="The hands that the best must have.")] = 500,
    pool: Annotated[bool, Option("--pool", help="Also clone the typical opponent.")] = False,
    method: Annotated[Method, Option(help="`paper` is HoldemML as published.")] = Method.field,
    switch: Annotated[
        str, Option(metavar="RULE", help="The meta-agent's: random, periodic, losing or bandit.")
    ] = "losing",
    hands: Annotated[int, Option(min=1, metavar="N", help="The hands of each match.")] = 3_000,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Do the whole job: convert, extract, rank, clone, combine, play a match and write a report."""
    from ..stages.run import run

    how = {"top": top, "min_hands": min_hands, "pool": pool, "method": method.value}
    how |= {"players": player or [], "switch": switch, "hands": hands}
    job = run(sources, output, seed=seed, reading=reading, show=not as_json, **how)
    finish(job, as_json, how | asdict(reading), seed, sources)


def finish(job: "Job", as_json: bool, arguments: dict[str, Any], seed: int, sources: list[str]) -> None:
    from ..provenance import provenance

    if as_json:
        for text in job.notes:
            note(text)
        print_json(job.summary() | {"provenance": provenance(arguments, seed, sources)})
        return
    say(f"== What to try next ==\n\nOpen {job.report} in a browser, or:\n")
    for what, command in _next_steps(job):
        say(f"  # {what}\n  {command_line([_program(), *map(str, command)])}")


def _next_steps(job: "Job") -> list[tuple[str, list[object]]]:
    from ..stages.run import usual_seats

    people = [one for one in job.clones if not one.clone.pool]
    pool = [one.path for one in job.clones if one.clone.pool]
    seats, first = usual_seats(job.clones), job.clones[0].path
    rivals = [*pool, "--seats", seats] if pool and len(people) < 2 else [p.path for p in people[: seats - 1]]
    steps: list[tuple[str, list[object]]] = [("sit down against the clones", ["play", *rivals])]
    if people:
        who = f"{people[0].clone.site}/{people[0].clone.name}"
        steps.append(
            ("see where a player differs from the pool", ["stats", job.folder / "tables", "--player", who])
        )
    steps.append(("play a clone against the strongest bot", ["match", first, "mcts", "--hands", 2000]))
    steps.append(
        ("write its preflop ranges", ["export", first, "--to", "ranges", "-o", job.folder / "ranges"])
    )
    return steps


def _program() -> str:
    """The command as it can be typed, also where its environment is not activated."""
    return sys.argv[0] if not which("holdemml") and Path(sys.argv[0]).stem == "holdemml" else "holdemml"


COMMANDS = [run]
