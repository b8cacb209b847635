"""The `play` command."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ...schema import UsageError
from .options import Agents, seats


@seats
def play(
    agents: Agents,
    seats: Annotated[
        int | None, Option(metavar="N", help="Seats, yours included; copies of the agents fill them.")
    ] = None,
    port: Annotated[int | None, Option(min=0, max=65535, metavar="P", help="0 takes any free one.")] = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder that your hands are saved in.")
    ] = Path("my-hands"),
    name: Annotated[str, Option("--name", metavar="NAME", help="Your name in the saved hands.")] = "You",
    seed: Annotated[
        int | None, Option(min=0, metavar="N", help="Deal the same cards again; new ones by default.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the table in your browser.")] = True,
    line: Annotated[
        str,
        Option(
            "--line", metavar="LINE", help="Drill this spot, as 'BTN r2.5 BB c / x b33%'.", show_default=False
        ),
    ] = "",
    position: Annotated[
        str | None, Option(metavar="P", help="Your position in a drill; by default the next to act.")
    ] = None,
    cards: Annotated[str | None, Option(metavar="RANGE", help="Your cards in a drill, as 'AK,QQ+'.")] = None,
    board: Annotated[
        str, Option(metavar="B", help="The board's first cards in a drill, as Ks7d2c.", show_default=False)
    ] = "",
    carry: Annotated[bool, Option("--carry", help="Keep stacks from hand to hand.")] = False,
    *,
    table: Any,
) -> None:
    """Sit down against clones or bots, or drill one spot, at a table in your browser."""
    from ..stages.play import play
    from ..terminal.play import print_closing, print_opening

    options: dict[str, Any] = {
        "seats": seats,
        "port": port,
        "table": table,
        "seed": seed,
        "name": name,
        "output": output,
    }
    options |= {"line": line, "position": position, "cards": cards, "board": board, "carry": carry}
    session = play(agents, browser=browser, ready=print_opening, **options)
    print_closing(session)
    if session.fault:
        saved = "; the hands that were finished are saved" if session.log.hands else ""
        raise UsageError(f"{session.fault}{saved}")


COMMANDS = [play]
