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
    stack = "stack"
    session = "session"


@parallel
@reads
def stats(
    sources: Sources,
    player: Annotated[
        str | None, Option(metavar="NAME", help="NAME or SITE/NAME; the logs' owner by default.")
    ] = None,
    by: Annotated[Grouping | None, Option(help="Split the hands into these groups.")] = None,
    vs: Annotated[
        str | None, Option(metavar="NAME", help="Count only the play against this opponent.")
    ] = None,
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
    if show == "won_from" and vs is None:
        raise UsageError("won_from needs an opponent: give --vs NAME")
    with open_archive(sources, reading) as archive:
        who = stage.owner(archive) if player is None else archive.find(player)
        opponent = None if vs is None else archive.find(vs)
        groups = stage.stats(archive, [who], by=by.value if by else None, vs=opponent)[who]
    if opponent and not groups:
        raise UsageError(f"{who} and {opponent} were never dealt into the same hand")
    if as_json:
        source = provenance({"player": player, "by": by, "vs": vs} | asdict(reading), None, sources)
        found = [group.summary() for group in groups]
        subject = {"player": who.name, "site": who.site, "by": by, "vs": opponent and opponent.name}
        print_json(subject | {"groups": found, "provenance": source})
    else:
        print_stats(who, groups, show=show, vs=opponent, sessions=by == "session")


COMMANDS = [stats]
