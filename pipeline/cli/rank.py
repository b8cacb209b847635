"""The `rank` and `stats` commands."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ...schema import UsageError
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
        Option(min=0, metavar="N", help="Rows to list; 0 for all. 20 by default, and all in --csv."),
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
        del ranking.players[stage.LISTED :]
    for text in ranking.warnings:
        warn(text)
    if as_json:
        arguments = {"min_hands": min_hands, "min_shows": min_shows, "top": top, "by": by} | asdict(reading)
        print_json(ranking.summary() | {"provenance": provenance(arguments, None, sources)})
    else:
        print_ranking(ranking)


class Grouping(StrEnum):
    position = "position"
    stakes = "stakes"
    seats = "seats"
    month = "month"


@parallel
@reads
def stats(
    sources: Sources,
    player: Annotated[
        str | None, Option(metavar="NAME", help="NAME or SITE/NAME; the logs' owner by default.")
    ] = None,
    by: Annotated[Grouping | None, Option(help="A table for each of these.")] = None,
    show: Annotated[
        str | None, Option(metavar="KEY", help="Print the example hands of a statistic, such as three_bet.")
    ] = None,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Show a player's statistics beside the pool's."""
    from ..archive import open_archive
    from ..provenance import provenance
    from ..stages import stats as stage
    from ..terminal.ranking import print_stats

    if show is not None and show not in stage.LABELS:
        raise UsageError(f"{show} is not a statistic: choose from {', '.join(stage.LABELS)}")
    with open_archive(sources, reading) as archive:
        who = stage.owner(archive) if player is None else archive.find(player)
        groups = stage.stats(archive, [who], by=by.value if by else None)[who]
    if as_json:
        source = provenance({"player": player, "by": by} | asdict(reading), None, sources)
        found = [group.summary() for group in groups]
        print_json({"player": who.name, "site": who.site, "by": by, "groups": found, "provenance": source})
    else:
        print_stats(who, groups, show=show)


COMMANDS = [rank, stats]
