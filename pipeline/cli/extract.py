"""The `extract` command."""

from typing import Annotated, Any

import typer

from ..terminal.console import say
from .convert import print_import_json
from .options import Json, OutFolder, Sources, parallel, reads


@parallel
@reads
def extract(
    sources: Sources,
    output: OutFolder,
    arff: Annotated[bool, typer.Option("--arff", help="Also write each round as ARFF, for Weka.")] = False,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Write Parquet tables of hands, results and each round's decisions."""
    from ..stages.extract import extract
    from ..terminal.import_summary import print_summary

    summary = extract(sources, output, reading=reading, arff=arff)
    if as_json:
        print_import_json(summary, sources, reading, {"arff": arff})
    else:
        print_summary(summary)
        say(f"Wrote the tables to {output}")


COMMANDS = [extract]
