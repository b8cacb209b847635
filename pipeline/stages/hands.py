"""The hands stage: search an archive, from words as a player types them."""

from typing import Any, get_args

from ...engine.ranges import parse_range
from ...engine.spot import parse_line
from ...engine.stats.hud import POSITIONS
from ...parsers import Reading
from ...schema import Player, UsageError
from ...schema.files import Paths
from ..archive import Archive, open_archive
from ..search.query import POOL, Query, Who
from ..search.results import Found, Order, search
from ..search.textures import parse_textures

LISTED = 10


def hands(
    sources: Archive | Paths,
    *,
    player: str | Player | None = None,
    vs: str | Player | None = None,
    line: str | None = None,
    position: str | None = None,
    cards: str | None = None,
    texture: str | None = None,
    id: str | None = None,
    sort: Order = "time",
    top: int = LISTED,
    reading: Reading | None = None,
) -> Found:
    """Find the hands that fit every condition given, and sum up what came next and how they ended.

        hands("logs.zip", line="BTN r BB c / x b25-40%", sort="pot")

    `player` is by default the logs' owner, and "pool" is everyone else; `position` and `cards` (a range) are
    theirs. The first `top` hands are kept in full, or all for 0. `net` puts the worst first, and the other
    orders the largest or latest. A condition that cannot be read raises UsageError before any log is.
    """
    check_order(sort)
    conditions = parse_conditions(line=line, position=position, cards=cards, texture=texture, id=id)

    def run(archive: Archive) -> Found:
        opponent = archive.find(vs) if isinstance(vs, str) else vs
        who = find_player(archive, player) if isinstance(player, str) else player
        return search(archive, Query(player=who, vs=opponent, **conditions), sort=sort, top=top)

    if isinstance(sources, Archive):
        return run(sources)
    with open_archive(sources, reading) as archive:
        return run(archive)


def check_order(sort: str) -> None:
    if sort not in get_args(Order):
        raise UsageError(f"hands cannot be sorted by {sort}: choose from {', '.join(get_args(Order))}")


def parse_position(text: str) -> str:
    if (position := text.strip().upper()) not in POSITIONS:
        raise UsageError(f"{text!r} is not a position: choose from {', '.join(POSITIONS)}")
    return position


def parse_conditions(
    *, line: str | None, position: str | None, cards: str | None, texture: str | None, id: str | None
) -> dict[str, Any]:
    """Those arguments of a `Query` that need no archive."""
    return {
        "line": parse_line(line) if line and line.strip() else None,
        "position": parse_position(position) if position else None,
        "cards": parse_range(cards) if cards else None,
        "textures": parse_textures(texture or ""),
        "id": id and id.strip().removeprefix("#"),
    }


def find_player(archive: Archive, name: str) -> Who:
    """As `Archive.find`, but "pool" is the pool. A person of that name is SITE/pool."""
    return POOL if name.lower() == POOL else archive.find(name)
