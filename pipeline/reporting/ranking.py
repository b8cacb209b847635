"""The rows of the report's ranking."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.profile import Row
from ..stages.rank import LISTED, Ranking, blocks
from .charts import Scale, scale_of
from .people import Person
from .wording import currency_name

_MOST_LISTED = 200


class Listed(NamedTuple):
    place: int | None
    row: Row
    person: int | None
    """Its place among the cloned."""
    folded: bool = False
    """Whether it is shown only on request."""


class Block(NamedTuple):
    title: str | None
    rows: list[Listed]


def ranking_blocks(ranking: Ranking | None, people: Sequence[Person]) -> list[Block]:
    """For each currency, its leaders and cloned players, and then its plain losers."""
    cloned = {(p.clone.site, p.clone.name): at for at, p in reversed(list(enumerate(people))) if p.clone}
    leaders: dict[str | None, list[Listed]] = {}
    losers: dict[str | None, list[Listed]] = {}
    for currency, standings in blocks(ranking.players if ranking else []).items():
        leaders[currency], losers[currency] = [], []
        for place, one in enumerate(standings, 1):
            person = cloned.get((one.site, one.player))
            if place > LISTED and ranking and one in ranking.losers:
                losers[currency].insert(0, Listed(place, Row.of(one), person))
            elif person is not None or place <= _MOST_LISTED:
                leaders[currency].append(
                    Listed(place, Row.of(one), person, place > LISTED and person is None)
                )
    known = {_key(one.row) for rows in (*leaders.values(), *losers.values()) for one in rows}
    unranked = [
        Listed(None, results.row, at)
        for at, p in enumerate(people)
        if p.profile
        for results in p.profile.results
    ]
    for one in sorted(unranked, key=lambda one: (one.row.estimate is None, -(one.row.estimate or 0))):
        if _key(one.row) not in known:
            known.add(_key(one.row))
            leaders.setdefault(one.row.currency, []).append(one)
    found = []
    for currency, rows in leaders.items():
        where = f" in {currency_name(currency)}" if len(leaders) > 1 else ""
        found += [
            Block(where and f"Results{where}", rows),
            Block(f"Plain losers{where}, the worst first", losers.get(currency, [])),
        ]
    return [block for block in found if block.rows]


def _key(row: Row) -> tuple:
    return row.site, row.player, row.currency


def interval_scale(intervals: Iterable[tuple[float, float] | None]) -> Scale:
    """A few very wide intervals run off the ends, so that they do not flatten the rest."""
    ends = [end for interval in intervals for end in interval or ()]
    most = 3 * float(np.median(np.abs(ends))) if len(ends) > 16 else np.inf
    return scale_of(min(max(end, -most), most) for end in ends)
