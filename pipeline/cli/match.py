"""The `match` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from ...schema import UsageError
from ..terminal.console import note, print_json, say
from .options import Agents, Json, Seed, parallel
from .options import seats as table_options

MoveTime = Annotated[
    float, Option(min=0, metavar="SECONDS", help="Stop if a move takes longer; 0 for no limit.")
]


def _file(help: str) -> Any:
    return Option(metavar="FILE", help=help)


@parallel
@table_options
def match(
    agents: Agents,
    hands: Annotated[int, Option(min=1, metavar="N", help="Hands in all, over runs and rotations.")] = 10_000,
    runs: Annotated[int, Option(min=1, metavar="R", help="Independent runs, each with new deals.")] = 1,
    plain: Annotated[bool, Option("--plain", help="Skip the luck adjustment.")] = False,
    round_robin: Annotated[bool, Option("--round-robin", help="Play every pair heads-up.")] = False,
    seats: Annotated[
        int | None,
        Option(
            min=2, max=10, metavar="N", help="Table size. Too few agents are copied; too many take turns."
        ),
    ] = None,
    carry: Annotated[bool, Option("--carry", help="Carry stacks from hand to hand, with top-ups.")] = False,
    move_time: MoveTime = 30,
    log: Annotated[Path | None, _file("Write the hands; the ending picks the format.")] = None,
    plot: Annotated[Path | None, _file("Draw the bankrolls, as .png, .svg or .pdf.")] = None,
    csv: Annotated[Path | None, _file("Write the table of results.")] = None,
    show: Annotated[int, Option(min=0, metavar="N", help="Print the first N hands.")] = 0,
    learned: Annotated[bool, Option("--learned", help="Print the tables that agents learned.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    table: Any,
) -> None:
    """Play agents against each other, and show their win rates with the luck taken out."""
    from ...agents.arena.faults import Interrupted
    from ...agents.loading import recipes
    from ..provenance import provenance
    from ..stages import match as stage
    from ..terminal.match import print_hands, print_match

    if as_json and show:
        raise UsageError("--show prints text, which --json has no room for: keep the hands with --log")
    found = recipes(agents)
    how: dict[str, Any] = {"hands": hands, "runs": runs, "plain": plain, "round_robin": round_robin}
    how |= {"seats": seats, "carry": carry}
    try:
        files: dict[str, Any] = {"log": log, "plot": plot, "csv": csv}
        result, whole = (
            stage.match(found, **how, **files, seed=seed, table=table, move_seconds=move_time),
            True,
        )
    except Interrupted as interrupted:
        result, whole = interrupted.result, False
    tables = {agent.name: agent.learned for agent in result.agents if learned and agent.learned}
    if as_json:
        arguments = {"agents": result.names, **how, **asdict(table)}
        source = provenance(arguments, seed, [recipe.path for recipe in found if recipe.path])
        game = asdict(result.game) | {"rules": result.game.rules._asdict()}
        print_json(
            result.summary()
            | {"game": game, "learned": tables, "interrupted": not whole, "provenance": source}
        )
    else:
        print_hands(result, show)
        print_match(result)
        for name, text in tables.items():
            say(f"\nWhat {name} learned in its last rotation\n{text}")
    if learned and not tables:
        note("None of these agents has learned tables to print.")
    if fault := result.fault:
        if fault.situation:
            note(f"\nHand {fault.hand}\n{fault.situation}")
        before = f"; the results are of the {result.hands:,} hand{'s' * (result.hands != 1)} before it"
        raise UsageError(f"{fault}{before if result.hands else ''}")
    if not whole:
        note(f"\nInterrupted: the results are of the {result.hands:,} hands that were played.")
        raise Exit(130)


COMMANDS = [match]
