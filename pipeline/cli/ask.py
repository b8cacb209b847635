"""The `ask` command."""

from typing import Annotated, Any

from typer import Option

from ..terminal.console import print_json
from .options import Agents, Json, Seed, reads, seats


@reads
@seats
def ask(
    agents: Agents,
    line: Annotated[
        str, Option("--line", metavar="LINE", help='The betting, as "BTN r2.5 BB c / x b33%".')
    ] = "",
    board: Annotated[str, Option(metavar="CARDS", help="The board, such as Ks7d2c.")] = "",
    cards: Annotated[str, Option(metavar="CARDS", help="The actor's cards, to value each move.")] = "",
    seats: Annotated[int | None, Option(metavar="N", help="By default the clones' usual, or 6.")] = None,
    on: Annotated[
        list[str] | None, Option(metavar="SOURCE", help="Logs, for the real hands like it.")
    ] = None,
    run_outs: Annotated[int, Option(min=4, metavar="N", help="Boards sampled for the values.")] = 32,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    table: Any,
    reading: Any,
) -> None:
    """Show each player's range in a spot, what they do next, and the value of each move.

    The agents sit in the order of those still in the hand, and the last fills the table.
    BB=AGENT picks a seat.
    """
    from ..stages import ask as stage
    from ..terminal.ask import print_answer

    spot = {"board": board, "cards": cards, "seats": seats, "table": table}
    answer = stage.ask(agents, line, **spot, on=on, reading=reading, run_outs=run_outs, seed=seed)
    if as_json:
        print_json(answer.summary())
    else:
        print_answer(answer)


COMMANDS = [ask]
