"""Every player's results added up, beside what is usual in the games that they played."""

from collections import defaultdict
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ..archive import Archive
from ..store.results import distinct_rows, flags, numbers
from ..store.tables import pc
from . import win_rates

COUNTED = ["vpip_chances", "vpips", "pfr_chances", "pfrs", "raises", "calls"]
_KEYS = ["site", "player", "currency", "scale"]
_OF_GAMES = ["site", "currency", "big_blind", "seats", "all_in_net", "vpip_chances", "vpips", "pfrs"]
_READ = [*_KEYS, *_OF_GAMES, *COUNTED, "anonymous", "net_chips", "net_bb", "fee", "shown"]
_MOST_PENDING_ROWS = 500_000
_CURRENCY_ROWS = 200
"""A game's variance is shrunk toward that of its currency, which counts for so many results."""

Row = dict[str, Any]


class Usual(NamedTuple):
    """What is usual in a game: a site's tables of one currency, stake and number of players."""

    mean: float
    variance: float
    vpip: float
    pfr: float


def _games(batch: pa.RecordBatch) -> tuple[list[tuple], np.ndarray]:
    # A tournament's levels are not stakes.
    in_chips = flags(pc.equal(batch["currency"], "chips"))
    stakes = np.where(in_chips, 0, numbers(batch["big_blind"]))
    return distinct_rows(batch["currency"], batch["site"], batch["seats"], stakes)


def _usual(archive: Archive) -> dict[tuple, Usual]:
    sums: dict[tuple, np.ndarray] = defaultdict(lambda: np.zeros(6))
    for batch in archive.results(_OF_GAMES):
        games, rows = _games(batch)
        won = numbers(batch["all_in_net"]) / numbers(batch["big_blind"])
        columns = [flags(batch["all_in_net"].is_valid()), won, won * won]
        columns += [numbers(batch[name]) for name in ("vpip_chances", "vpips", "pfrs")]
        for game, added in zip(games, np.column_stack([np.bincount(rows, c) for c in columns]), strict=True):
            sums[game] += added
    currencies: dict[str | None, np.ndarray] = defaultdict(lambda: np.zeros(3))
    for game, added in sums.items():
        currencies[game[0]] += added[:3]
    usual = {}
    for game, (known, total, squares, decisions, vpips, pfrs) in sums.items():
        spread = known * win_rates.variance(known, total, squares)
        spread += _CURRENCY_ROWS * win_rates.variance(*currencies[game[0]])
        rates = vpips / max(decisions, 1), pfrs / max(decisions, 1)
        usual[game] = Usual(total / max(known, 1), float(spread) / (known + _CURRENCY_ROWS), *rates)
    return usual


def _sums(batch: pa.RecordBatch, usual: dict[tuple, Usual]) -> pa.Table:
    """The figures to add up for each seat. Anonymous seats share one player, None, who is not ranked."""
    column = batch.column
    games, rows = _games(batch)
    mean, variance, vpip, pfr = np.array([usual[game] for game in games])[rows].T
    known, all_in = flags(column("net_bb").is_valid()), pc.divide(column("all_in_net"), column("big_blind"))
    decisions, vpips, pfrs = (numbers(column(name)) for name in ("vpip_chances", "vpips", "pfrs"))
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
            "all_in_bb": all_in,
            "all_in_squares": pc.multiply(all_in, all_in),
            "game_means": known * mean,
            "game_variances": known * variance,
            "extra_vpips": vpips - decisions * vpip,
            "extra_calls": vpips - pfrs - decisions * (vpip - pfr),
        }
        | {name: column(name) for name in COUNTED}
    )


def _add_up(table: pa.Table) -> pa.Table:
    summed = [name for name in table.column_names if name not in _KEYS]
    grouped = table.group_by(_KEYS, use_threads=False).aggregate([(name, "sum") for name in summed])
    return grouped.rename_columns([name.removesuffix("_sum") for name in grouped.column_names])


def player_totals(archive: Archive) -> tuple[dict[str | None, dict[tuple, Row]], set[float]]:
    """The sums by currency and then site and name, and the big blinds of the hands that name no currency."""
    usual, parts = _usual(archive), []
    for batch in archive.results(list(dict.fromkeys(_READ))):
        parts.append(_add_up(_sums(batch, usual)))
        if sum(map(len, parts[1:])) > _MOST_PENDING_ROWS:
            parts = [_add_up(pa.concat_tables(parts))]
    totals: dict[str | None, dict[tuple, Row]] = defaultdict(dict)
    for batch in _add_up(pa.concat_tables(parts)).to_batches(10_000) if parts else ():
        for row in batch.to_pylist():
            site, name, currency, scale = (row.pop(key) for key in _KEYS)
            row["chips"] = Decimal(row["chips"] or 0).scaleb(-scale)
            before = totals[currency].get((site, name), {})
            totals[currency][site, name] = {key: (n or 0) + before.get(key, 0) for key, n in row.items()}
    return totals, {stakes for currency, _, _, stakes in usual if currency is None}
