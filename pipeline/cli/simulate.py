"""The `simulate` command."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ...schema import UsageError
from ..terminal.console import print_json, say
from .match import MoveTime
from .options import Agents, Json, Seed, parallel
from .options import seats as table_options


class CardsChoice(StrEnum):
    all = "all"
    shown = "shown"


@parallel
@table_options
def simulate(
    agents: Agents,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, whose ending picks the format, or a folder for tables.",
        ),
    ],
    hands: Annotated[int, Option(min=1, metavar="N", help="Hands to write.")] = 10_000,
    seats: Annotated[
        int | None,
        Option(
            min=2, max=10, metavar="N", help="Table size. Too few agents are copied; too many take turns."
        ),
    ] = None,
    stacks: Annotated[
        str | None, Option(metavar="LOW,HIGH", help="Draw each stack from this range, in big blinds.")
    ] = None,
    cards: Annotated[
        CardsChoice, Option(help="Write everyone's cards, or only those shown.")
    ] = CardsChoice.all,
    move_time: MoveTime = 30,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    table: Any,
) -> None:
    """Write hands that agents play, every deal independent, to a file or as tables."""
    from ...agents.loading import recipes
    from ..provenance import provenance
    from ..stages import simulate as stage

    found = recipes(agents)
    depths = None if stacks is None else _range(stacks)
    how: dict[str, Any] = {"hands": hands, "seats": seats, "stacks": depths, "cards": cards.value}
    made = stage.simulate(found, output, **how, seed=seed, table=table, move_seconds=move_time)
    if as_json:
        arguments = {"agents": made.names, **how, **asdict(table)}
        source = provenance(arguments, seed, [recipe.path for recipe in found if recipe.path])
        print_json({"hands": made.hands, "seats": made.seats, "output": str(output), "provenance": source})
    else:
        say(f"Wrote {made.hands:,} hand{'s' * (made.hands != 1)} of {made.seats} seats to {output}")


def _range(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise UsageError(
            f"{text!r} is not a range of stacks: write two figures in big blinds, as 40,200"
        ) from None
    return low, high


COMMANDS = [simulate]
