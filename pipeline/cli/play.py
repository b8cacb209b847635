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
    seed: Annotated[int | None, Option(min=0, help="Deal the same cards again; new ones by default.")] = None,
    browser: Annotated[bool, Option(help="Open the table in your browser.")] = True,
    *,
    table: Any,
) -> None:
    """Sit down against clones or bots, at a table in your browser."""
    from ..stages.play import play
    from ..terminal.play import print_closing, print_opening

    options = {"seats": seats, "port": port, "table": table, "seed": seed, "name": name, "output": output}
    session = play(agents, browser=browser, ready=print_opening, **options)
    print_closing(session)
    if session.fault:
        saved = "; the hands that were finished are saved" if session.log.hands else ""
        raise UsageError(f"{session.fault}{saved}")


COMMANDS = [play]
