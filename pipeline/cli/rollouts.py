"""The `rollouts` command."""

from typing import Annotated

import typer

from ...schema.files import whole_file
from ..messages import progress
from ..terminal.console import say
from .options import OutFile


def rollouts(
    output: OutFile,
    deals: Annotated[
        int, typer.Option(min=1, metavar="N", help="Deals for each of the 169 classes.")
    ] = 250_000,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The defaults give the shipped table.")] = 0,
) -> None:
    """Remake the table of preflop equities for 2 to 10 players."""
    from ...engine.strength.rollouts import STEPS, preflop_csv

    with whole_file(output) as scratch, progress("Rolling out", STEPS) as advance:
        scratch.touch()  # fail now, not after the work
        scratch.write_text(preflop_csv(deals, seed, lambda: advance(1)), encoding="utf-8", newline="\n")
    say(f"Wrote {output}")


COMMANDS = [rollouts]
