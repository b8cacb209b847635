"""The `leaks` command."""

from typing import Annotated, Any

from typer import Argument, Option

from ..terminal.console import print_json
from .options import Json, Seed, parallel, reads, seats


@parallel
@reads
@seats
def leaks(
    agent: Annotated[str, Argument(metavar="CLONE", help="A clone, a built-in bot or file.py:Class.")],
    on: Annotated[
        list[str] | None, Option(metavar="SOURCE", help="Logs, for the real hands behind each.")
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="The most leaks to list.")] = 5,
    seats: Annotated[
        int | None, Option(metavar="N", help="By default the clone's usual; 2 for a bot.")
    ] = None,
    effort: Annotated[
        float, Option(metavar="X", help="Times the usual simulation; 4 halves its noise.")
    ] = 1.0,
    hands: Annotated[int | None, Option(min=0, metavar="N", help="The nemesis's match; 0 skips it.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    table: Any,
    reading: Any,
) -> None:
    """Find how to beat a player: their dearest leaks, each with its price."""
    from ..stages import leaks as stage
    from ..terminal.leaks import print_leaks

    how = {"top": top, "seats": seats, "table": table, "effort": effort, "hands": hands, "seed": seed}
    result = stage.leaks(agent, on=on, reading=reading, **how)
    if as_json:
        print_json(result.summary())
    else:
        print_leaks(result)


COMMANDS = [leaks]
