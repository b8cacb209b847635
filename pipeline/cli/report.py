"""The `report` command."""

from typing import Annotated

from typer import Argument

from ..terminal.console import say
from .options import OutFile, Seed


def report(
    clones: Annotated[list[str], Argument(metavar="CLONE...", help=".clone files, or folders of them.")],
    output: OutFile,
    seed: Seed = 0,
) -> None:
    """Write one self-contained HTML page about clones and their people."""
    from ..stages.report import report

    report(clones, output, seed=seed)
    say(f"Wrote {output}: open it in a browser.")


COMMANDS = [report]
