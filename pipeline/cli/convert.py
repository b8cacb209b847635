"""The `convert` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..terminal.console import print_json, say, warn
from .options import Json, OutFolder, Sources, parallel, reads

if TYPE_CHECKING:
    from ...parsers import Summary


@parallel
@reads
def convert(
    sources: Sources,
    output: OutFolder,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="xml, phh, ohh, pokerstars or acpc.")] = "xml",
    anonymise: Annotated[
        bool, typer.Option("--anonymise", help="Replace names, so that hands can be shared.")
    ] = False,
    secret: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Anonymise with this secret, made on first use.")
    ] = None,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Check logs and write their hands as the common XML, or in another format."""
    from ..stages.convert import convert
    from ..terminal.import_summary import counted, print_summary

    done = convert(sources, output, to=to, reading=reading, anonymise=anonymise, secret=secret)
    for what, hands in done.lost.most_common():
        warn(f"{to} cannot hold {what} ({counted(hands, 'hand')})")
    if as_json:
        arguments = {"to": to, "anonymise": anonymise or bool(secret)}
        print_import_json(done, sources, reading, arguments, lost=done.lost, files=len(done.files))
    else:
        print_summary(done)
        say(f"Wrote {counted(len(done.files), 'file')} to {output}")


def print_import_json(
    summary: "Summary", sources: list[str], reading: Any, arguments: dict[str, Any], **more: Any
) -> None:
    from dataclasses import asdict

    from ..provenance import provenance
    from ..terminal.import_summary import summary_json

    origin = provenance(arguments | asdict(reading), None, sources)
    print_json(summary_json(summary) | more | {"provenance": origin})


COMMANDS = [convert]
