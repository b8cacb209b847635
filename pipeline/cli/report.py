"""The `report` command."""

from typing import Annotated

from typer import Argument

from ..terminal.console import say
from .options import OutFile, Seed


def report(
    clones: Annotated[
        list[str],
        Argument(metavar="AGENT...", help="Clones, folders of them, built-in bots or file.py:Class."),
    ],
    output: OutFile,
    seed: Seed = 0,
) -> None:
    """Write one self-contained HTML page about clones and their people, or any agents."""
    from ..stages.report import report

    report(clones, output, seed=seed)
    say(f"Wrote {output}: open it in a browser.")


COMMANDS = [report]
