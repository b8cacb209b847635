"""The `tournaments` command."""

from dataclasses import asdict
from typing import Annotated, Any

from typer import Option

from ...schema import UsageError
from ..terminal.console import print_json
from .options import Json, Sources, parallel, reads


@parallel
@reads
def tournaments(
    sources: Sources,
    player: Annotated[
        str | None, Option(metavar="NAME", help="NAME or SITE/NAME; the logs' owners by default.")
    ] = None,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Show what tournaments cost and paid, from their summaries and logs."""
    from ..provenance import provenance
    from ..stages.tournaments import tournaments as stage
    from ..terminal.tournaments import print_tournaments, warn_of_problems

    found = stage(sources, player=player, reading=reading)
    warn_of_problems(found)
    if not found.players and not found.missing:
        raise UsageError("no tournaments were found: give their summaries or hands, and check any filter")
    if as_json:
        source = provenance({"player": player} | asdict(reading), None, sources)
        print_json(found.summary() | {"provenance": source})
    else:
        print_tournaments(found)


COMMANDS = [tournaments]
