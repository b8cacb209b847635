"""The `export` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..terminal.console import print_json, say
from .options import Json, OutFolder, seats


class Target(StrEnum):
    onnx = "onnx"
    ranges = "ranges"
    meerkat = "meerkat"


@seats
def export(
    clone: Annotated[Path, Argument(metavar="CLONE", help="A .clone file, of one player or a meta-agent.")],
    to: Annotated[
        Target, Option(help="Models with worked examples, preflop ranges for solvers, or a Meerkat player.")
    ],
    output: OutFolder,
    sizes: Annotated[
        list[int] | None,
        Option(
            "--seats",
            min=2,
            max=10,
            metavar="N",
            help="Ranges for this table size; by default, those learned.",
        ),
    ] = None,
    as_json: Json = False,
    *,
    table: Any,
) -> None:
    """Write a clone for use elsewhere, as ONNX models, preflop ranges or a Meerkat player."""
    from ..stages.export import export as stage

    files = stage(clone, output, to=to.value, seats=sizes or (), table=table)
    if as_json:
        print_json({"files": files})
        return
    for path in files:
        if path.suffix != ".txt":
            say(str(path))
    if ranges := [path for path in files if path.suffix == ".txt"]:
        example = next((path for path in ranges if path.stem.endswith("raise")), ranges[0])
        say(f"and {len(ranges):,} ranges to paste, such as {example}")


COMMANDS = [export]
