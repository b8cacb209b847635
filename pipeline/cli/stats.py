"""The `stats` command."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from ...schema import UsageError
from ..terminal.console import print_json
from .options import Json, Sources, parallel, reads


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
    from ..terminal.stats import print_stats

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


COMMANDS = [stats]
