"""Ranking players by what they can be expected to win."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...engine import Counts
from ...engine.stats.intervals import Z_95
from ...schema import Player, UsageError
from ...schema.files import csv_file, csv_text
from ...schema.frames import flat_columns, flat_row, frame
from ..analysis import win_rates
from ..analysis.player_totals import COUNTED, player_totals
from ..analysis.shrinkage import TrackRecords, estimate
from ..archive import Archive
from .aliases import likely_aliases

if TYPE_CHECKING:
    from pandas import DataFrame

ORDERS = (
    *("estimate", "bb_per_100", "all_in_bb_per_100", "expectation", "earnings", "fees"),
    *("hands", "shows", "vpip", "pfr", "af"),
)
"""What a ranking can be sorted by."""
LISTED = 20
"""How many rows of each currency a user is shown unless they ask."""
CHIPS_NOTE = "Tournament chips are not prizes: a winner of chips may still have lost money."
_LOSERS = 10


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
    """In a block for each currency, the most played first."""
    qualified: int
    """How many rows there were before the list was cut to its top."""
    notes: list[str]
    warnings: list[str]
    losers: list[Standing] = field(default_factory=list)
    """Up to ten of each currency who plainly lose, the worst first, whether or not they are in `players`."""

    def leaders(self, top: int) -> "Ranking":
        """The same with only the first `top` players of each currency."""
        return replace(self, players=[one for block in blocks(self.players).values() for one in block[:top]])

    def summary(self) -> dict[str, Any]:
        """The ranking as `rank --json` prints it."""
        return vars(self) | {key: [one._asdict() for one in vars(self)[key]] for key in ("players", "losers")}

    def to_frame(self) -> "DataFrame":
        """A row for each of `players`, with the interval as `low` and `high`, and money as floats."""
        return frame([standing._asdict() for standing in self.players], Standing._fields)


def blocks(standings: list[Standing]) -> dict[str | None, list[Standing]]:
    """The rows of each currency, in their order."""
    found: dict[str | None, list[Standing]] = defaultdict(list)
    for standing in standings:
        found[standing.currency].append(standing)
    return found


def _standings(currency: str | None, rows: dict[tuple, dict[str, Any]]) -> Iterator[Standing]:
    def column(key: str) -> np.ndarray:
        return np.array([row[key] for row in rows.values()])

    known, net, squares = map(column, ("known", "net_bb", "squares"))
    count = np.maximum(known, 1)
    spread = float(win_rates.variance(known.sum(), net.sum(), squares.sum()))
    margins = win_rates.margin(count, win_rates.standard_error(count, net, squares, spread))
    records = TrackRecords(
        hands=count,
        total=column("all_in_bb"),
        squares=column("all_in_squares"),
        game_mean=column("game_means") / count,
        game_variance=column("game_variances") / count,
        decisions=column("vpip_chances"),
        extra_vpips=column("extra_vpips"),
        extra_calls=column("extra_calls"),
    )
    people = np.array([name is not None for _, name in rows]) & (known > 0)
    estimates = np.zeros((2, len(rows)))
    estimates[:, people] = estimate(
        TrackRecords(*[values[people] for values in records]), everyone=not known[~people].any()
    )
    for at, ((site, name), row) in enumerate(rows.items()):
        if name is not None:
            yield _standing(Player(site, name), currency, row, 100 * margins[at], *(100 * estimates[:, at]))


def _standing(
    player: Player, currency: str | None, row: dict[str, Any], margin: float, estimate: float, error: float
) -> Standing:
    known, counts = row["known"], Counts(**{name: row[name] for name in COUNTED})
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
    """Highest first, and the unknown last."""

    def place(standing: Standing) -> tuple:
        value = getattr(standing, by)
        return value is None, -(value or 0), standing.site, standing.player, standing.currency or ""

    return sorted(standings, key=place)


def _plain_losers(block: list[Standing]) -> list[Standing]:
    """Those who have lost, and whose record or whose estimate is clearly below zero."""
    losers = [
        one
        for one in block
        if (one.bb_per_100 or 0) < 0
        and (one.estimate or 0) < (0 if one.verdict == "loser" else -Z_95 * (one.estimate_error or 0))
    ]
    return _sorted(losers, "estimate")[::-1][:_LOSERS]


def _tied_leaders(block: list[Standing], where: str) -> list[str]:
    leaders = [standing for standing in _sorted(block, "estimate") if standing.estimate is not None]
    if len(leaders) < 2:
        return []
    estimates = np.array([leader.estimate for leader in leaders])
    errors = np.array([leader.estimate_error for leader in leaders])
    tied = int(np.sum(estimates[0] - estimates[1:] < Z_95 * np.hypot(errors[0], errors[1:])))
    if not tied:
        return []
    return [
        f"The leaders{where} cannot be told apart: {tied:,} of the other {len(leaders) - 1:,}"
        f" may well be as good as {leaders[0].player}."
    ]


def check_order(by: str) -> None:
    if by not in ORDERS:
        raise UsageError(f"a ranking cannot be sorted by {by}: choose from {', '.join(ORDERS)}")


def rank(
    archive: Archive, *, min_hands: int = 1, min_shows: int = 0, top: int = 0, by: str = "estimate"
) -> Ranking:
    """A row for each player and currency, best first within a currency. `top` is for each; 0 keeps all."""
    check_order(by)
    totals, stakes = player_totals(archive)
    everyone = [standing for currency, rows in totals.items() for standing in _standings(currency, rows)]
    standings = [one for one in everyone if one.hands >= min_hands and one.shows >= min_shows]
    ordered = sorted(blocks(standings).items(), key=lambda b: (-sum([one.hands for one in b[1]]), b[0] or ""))
    notes, warnings, players, losers = [], [], [], []
    for currency, block in ordered:
        players += _sorted(block, by)[: top or None]
        losers += _plain_losers(block)
        notes += _tied_leaders(block, f" in {currency or 'no currency'}" if len(ordered) > 1 else "")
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
    return Ranking(players, len(standings), notes, warnings, losers)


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
    standings = _sorted(rank(archive, min_hands=min_hands).players, "estimate")
    return list(dict.fromkeys(Player(one.site, one.player) for one in standings))[: top or None]


def write_csv(standings: list[Standing], path: str | Path) -> None:
    """Write the rows for a spreadsheet, with the interval in two columns."""
    with csv_file(path) as file:
        writer = csv.DictWriter(file, flat_columns(Standing._fields))
        writer.writeheader()
        for standing in standings:
            row = flat_row(standing._asdict())
            writer.writerow({k: csv_text(v) if isinstance(v, str) else v for k, v in row.items()})
