"""The `rank` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ...schema.files import check_outputs
from ..terminal.console import print_json, warn
from .options import Json, Sources, parallel, reads


@parallel
@reads
def rank(
    sources: Sources,
    min_hands: Annotated[int, Option(min=0, metavar="N", help="List only players with so many hands.")] = 1,
    min_shows: Annotated[int, Option(min=0, metavar="N", help="... and so many hands shown down.")] = 0,
    top: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Rows of each currency; 0 for all. 20 by default, all in --csv."),
    ] = None,
    by: Annotated[
        str, Option(metavar="KEY", help="estimate, bb_per_100, expectation, earnings, hands, vpip, ...")
    ] = "estimate",
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the list for a spreadsheet.")] = None,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Rank players by what they can be expected to win."""
    from ..archive import open_archive
    from ..provenance import provenance
    from ..stages import rank as stage
    from ..terminal.ranking import print_ranking

    stage.check_order(by)
    check_outputs([csv], [*sources, *filter(None, [reading.aliases, reading.game])])
    with open_archive(sources, reading) as archive:
        ranking = stage.rank(archive, min_hands=min_hands, min_shows=min_shows, top=top or 0, by=by)
        ranking.warnings += stage.alias_warnings(archive)
    if csv:
        stage.write_csv(ranking.players, csv)
    if top is None:
        ranking = ranking.leaders(stage.LISTED)
    for text in ranking.warnings:
        warn(text)
    if as_json:
        arguments = {"min_hands": min_hands, "min_shows": min_shows, "top": top, "by": by} | asdict(reading)
        print_json(ranking.summary() | {"provenance": provenance(arguments, None, sources)})
    else:
        print_ranking(ranking)


COMMANDS = [rank]
