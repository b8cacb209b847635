"""Ranking players by what they can be expected to win."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from ...engine import Counts
from ...schema import Player, UsageError
from ...schema.files import csv_text, whole_file
from ...schema.frames import flat_columns, flat_row, frame
from ..analysis import win_rates
from ..archive import Archive
from ..store.tables import pc
from .aliases import likely_aliases

if TYPE_CHECKING:
    from pandas import DataFrame

ORDERS = (
    *("estimate", "bb_per_100", "all_in_bb_per_100", "expectation", "earnings", "fees"),
    *("hands", "shows", "vpip", "pfr", "af"),
)
"""What a ranking can be sorted by."""
LISTED = 20
"""How many rows a user is shown unless they ask."""
CHIPS_NOTE = "Tournament chips are not prizes: a winner of chips may still have lost money."
_IN_MONEY = ("expectation", "earnings", "fees")

_KEYS = ["site", "player", "currency", "scale"]
_READ = [*_KEYS, "anonymous", "big_blind", "net_chips", "net_bb", "fee", "all_in_net", "shown"]
_COUNTED = ["vpip_chances", "vpips", "pfr_chances", "pfrs", "raises", "calls"]
_MOST_PENDING_ROWS = 500_000


class Standing(NamedTuple):
    """A player's results in one currency. Money is in units of it; what the logs cannot tell is None."""

    player: str
    site: str
    currency: str | None
    hands: int
    shows: int
    earnings: Decimal | None
    expectation: float | None
    bb_per_100: float | None
    interval: tuple[float, float] | None
    estimate: float | None
    verdict: str
    vpip: float | None
    pfr: float | None
    af: float | None
    style: str | None
    fees: float | None
    fees_bb_per_100: float | None
    all_in_earnings: float | None
    all_in_bb_per_100: float | None
    estimate_error: float | None
    unknown_results: int
    """Hands whose result the log does not determine. They count in `hands`, but in no money figure."""


@dataclass
class Ranking:
    players: list[Standing]
    qualified: int
    """How many rows there were before the list was cut to its top."""
    notes: list[str]
    warnings: list[str]

    def summary(self) -> dict[str, Any]:
        """The ranking as `rank --json` prints it."""
        return vars(self) | {"players": [standing._asdict() for standing in self.players]}

    def to_frame(self) -> "DataFrame":
        """A row for each of `players`, with the interval as `low` and `high`, and money as floats."""
        return frame([standing._asdict() for standing in self.players], Standing._fields)


def _sums(batch: pa.RecordBatch) -> pa.Table:
    """The figures to add up for each seat. Anonymous seats share one player, None, who is not ranked."""
    column = batch.column
    return pa.table(
        {key: column(key) for key in _KEYS}
        | {
            "player": pc.if_else(column("anonymous"), None, column("player")),
            "hands": np.ones(len(batch), np.int8),
            "shows": column("shown"),
            "known": pc.is_valid(column("net_bb")),
            "chips": column("net_chips"),
            "net_bb": column("net_bb"),
            "squares": pc.multiply(column("net_bb"), column("net_bb")),
            "fees_known": pc.is_valid(column("fee")),
            "fees": column("fee"),
            "fees_bb": pc.divide(column("fee"), column("big_blind")),
            "all_in": column("all_in_net"),
            "all_in_bb": pc.divide(column("all_in_net"), column("big_blind")),
        }
        | {name: column(name) for name in _COUNTED}
    )


def _add_up(table: pa.Table) -> pa.Table:
    summed = [name for name in table.column_names if name not in _KEYS]
    grouped = table.group_by(_KEYS, use_threads=False).aggregate([(name, "sum") for name in summed])
    return grouped.rename_columns([name.removesuffix("_sum") for name in grouped.column_names])


def _totals(archive: Archive) -> tuple[dict[str | None, dict[tuple, dict[str, Any]]], set[float]]:
    """The sums by currency and player, and the big blinds of the hands that name no currency."""
    parts: list[pa.Table] = []
    stakes: set[float] = set()
    for batch in archive.results([*_READ, *_COUNTED]):
        stakes.update(batch["big_blind"].filter(batch["currency"].is_null()).unique().to_pylist())
        parts.append(_add_up(_sums(batch)))
        if sum(map(len, parts[1:])) > _MOST_PENDING_ROWS:
            parts = [_add_up(pa.concat_tables(parts))]
    totals: dict[str | None, dict[tuple, dict[str, Any]]] = defaultdict(dict)
    for batch in _add_up(pa.concat_tables(parts)).to_batches(10_000) if parts else ():
        for row in batch.to_pylist():
            site, name, currency, scale = (row.pop(key) for key in _KEYS)
            row["chips"] = Decimal(row["chips"] or 0).scaleb(-scale)
            before = totals[currency].get((site, name), {})
            totals[currency][site, name] = {key: (n or 0) + before.get(key, 0) for key, n in row.items()}
    return totals, stakes


def _standings(currency: str | None, rows: dict[tuple, dict[str, Any]]) -> Iterator[Standing]:
    known, net, squares = (
        np.array([row[key] for row in rows.values()]) for key in ("known", "net_bb", "squares")
    )
    count = np.maximum(known, 1)
    field = float(win_rates.variance(known.sum(), net.sum(), squares.sum()))
    errors = win_rates.standard_error(count, net, squares, field)
    margins = win_rates.margin(count, errors)
    people = np.array([name is not None for _, name in rows]) & (known > 0)
    beliefs = np.zeros((2, len(rows)))
    # One huge pot has no variance of its own, and would pass for skill.
    noise = np.maximum(errors, np.sqrt(squares) / count)
    beliefs[:, people] = win_rates.shrink(
        (net / count)[people], noise[people], net.sum() / max(known.sum(), 1)
    )
    for at, ((site, name), row) in enumerate(rows.items()):
        if name is not None:
            yield _standing(Player(site, name), currency, row, 100 * margins[at], *(100 * beliefs[:, at]))


def _standing(
    player: Player, currency: str | None, row: dict[str, Any], margin: float, estimate: float, error: float
) -> Standing:
    known, counts = row["known"], Counts(**{name: row[name] for name in _COUNTED})
    rate = 100 * row["net_bb"] / max(known, 1)
    low, high = float(rate - margin), float(rate + margin)
    return Standing(
        player=player.name,
        site=player.site,
        currency=currency,
        hands=row["hands"],
        shows=row["shows"],
        earnings=row["chips"] if known else None,
        expectation=float(row["chips"] / known) if known else None,
        bb_per_100=rate if known else None,
        interval=(low, high) if known > 1 else None,
        estimate=float(estimate) if known else None,
        verdict="winner" if low > 0 else "loser" if high < 0 else "too early to tell",
        vpip=counts.vpip,
        pfr=counts.pfr,
        af=counts.af,
        style=counts.style,
        fees=round(row["fees"], 6) if row["fees_known"] else None,
        fees_bb_per_100=100 * row["fees_bb"] / row["fees_known"] if row["fees_known"] else None,
        all_in_earnings=round(row["all_in"], 6) if known else None,
        all_in_bb_per_100=100 * row["all_in_bb"] / known if known else None,
        estimate_error=float(error) if known else None,
        unknown_results=row["hands"] - known,
    )


def _sorted(standings: list[Standing], by: str) -> list[Standing]:
    """Highest first. Money in two currencies does not compare, so then the most played one comes first."""
    hands: dict[str | None, int] = defaultdict(int)
    for standing in standings:
        hands[standing.currency] += standing.hands

    def place(standing: Standing) -> tuple:
        value, currency = getattr(standing, by), standing.currency
        group = (-hands[currency], currency or "") if by in _IN_MONEY else ()
        return group, value is None, -(value or 0), standing.site, standing.player, currency or ""

    return sorted(standings, key=place)


def _tied_leaders(standings: list[Standing]) -> list[str]:
    leaders = [standing for standing in _sorted(standings, "estimate") if standing.estimate is not None]
    if len(leaders) < 2:
        return []
    estimates = np.array([leader.estimate for leader in leaders])
    errors = np.array([leader.estimate_error for leader in leaders])
    tied = int(np.sum(estimates[0] - estimates[1:] < 1.96 * np.hypot(errors[0], errors[1:])))
    if not tied:
        return []
    return [
        f"The leaders cannot be told apart: {tied:,} of the other {len(leaders) - 1:,}"
        f" may well be as good as {leaders[0].player}."
    ]


def check_order(by: str) -> None:
    if by not in ORDERS:
        raise UsageError(f"a ranking cannot be sorted by {by}: choose from {', '.join(ORDERS)}")


def rank(
    archive: Archive, *, min_hands: int = 1, min_shows: int = 0, top: int = 0, by: str = "estimate"
) -> Ranking:
    """A row for each player and currency, best first. `top=0` keeps them all."""
    check_order(by)
    totals, stakes = _totals(archive)
    everyone = [standing for currency, rows in totals.items() for standing in _standings(currency, rows)]
    standings = [one for one in everyone if one.hands >= min_hands and one.shows >= min_shows]
    notes, warnings = _tied_leaders(standings), []
    if everyone and not standings:
        hands, shows = max(one.hands for one in everyone), max(one.shows for one in everyone)
        notes.append(f"Nobody has played that much: the most is {hands:,} hands and {shows:,} shows.")
    if any(name is None for rows in totals.values() for _, name in rows):
        notes.append("Names that last only a hand or an evening are not ranked; they count in the pool.")
    if any(one.currency == "chips" for one in standings):
        notes.append(CHIPS_NOTE)
    if len(stakes) > 1:
        warnings.append(
            f"amounts with no currency span {len(stakes)} stakes (big blinds of {min(stakes):g} to"
            f" {max(stakes):g}), so their earnings may mix units: go by bb/100, or choose with --stakes"
        )
    if unknown := sum(one.unknown_results for one in everyone):
        warnings.append(
            f"{unknown:,} results that the logs do not determine are left out of the money figures"
        )
    return Ranking(_sorted(standings, by)[: top or None], len(standings), notes, warnings)


def alias_warnings(archive: Archive) -> list[str]:
    """A warning when some of the ranked names look like one person's."""
    if not (groups := likely_aliases(archive)):
        return []
    examples = "; ".join(" and ".join(player.name for player in group[:3]) for group in groups[:3])
    return [
        f"{sum(map(len, groups)):,} names that are ranked apart look like those of {len(groups):,}"
        f" {'person' if len(groups) == 1 else 'people'} ({examples}):"
        " `holdemml aliases` proposes a file to pass as --aliases"
    ]


def best_players(archive: Archive, top: int, min_hands: int) -> list[Player]:
    """The best by their estimate, among those with so many hands in one currency."""
    standings = rank(archive, min_hands=min_hands).players
    return list(dict.fromkeys(Player(one.site, one.player) for one in standings))[: top or None]


def write_csv(standings: list[Standing], path: str | Path) -> None:
    """Write the rows for a spreadsheet, with the interval in two columns."""
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, flat_columns(Standing._fields))
        writer.writeheader()
        for standing in standings:
            row = flat_row(standing._asdict())
            writer.writerow({k: csv_text(v) if isinstance(v, str) else v for k, v in row.items()})
