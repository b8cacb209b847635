"""The `results` table: a row for each seat of each hand, in the order of the `hands` table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...engine import Counts
from ...engine.results import seat_results
from ...engine.statistics import positions
from ...parsers.reader import Accepted
from ...schema import Player
from .tables import CHIPS, FLAG, SMALL, TEXT, table_of

_MONEY = pa.float64()
RESULTS = pa.schema(
    {
        "key": TEXT,
        "site": TEXT,
        "hand": TEXT,
        "player": TEXT,
        "net": _MONEY,
        "net_chips": CHIPS,
        "scale": SMALL,
        "net_bb": _MONEY,
        "fee": _MONEY,
        "all_in_net": _MONEY,
        "currency": TEXT,
        "big_blind": _MONEY,
        "time": TEXT,
        "table_size": pa.int32(),
        "seats": SMALL,
        "seat": SMALL,
        "position": TEXT,
        "anonymous": FLAG,
        "hero": FLAG,
        "shown": FLAG,
        "showdown": FLAG,
        "logged_site": TEXT,
        "logged_name": TEXT,
    }
    | dict.fromkeys(Counts._fields, pa.int16())
)


def results_table(hands: Sequence[Accepted], aliases: Mapping[Player, Player]) -> pa.Table:
    rows = []
    for hand, table, _, _ in hands:
        unit, seats, site = 10**hand.scale, len(hand.seats), hand.site
        stakes = (hand.currency, hand.big_blind / unit, hand.time, hand.table_size, seats)
        contested = table.folded.count(False) > 1
        each = zip(
            hand.seats, seat_results(hand, table), positions(seats, hand.posts), table.counts(), strict=True
        )
        for at, (seat, (net, fee, all_in_net), position, counts) in enumerate(each):
            showdown = contested and not table.folded[at]
            rows.append(
                (
                    hand.key,
                    site,
                    hand.id,
                    seat.name,
                    None if net is None else net / unit,
                    net,
                    hand.scale,
                    None if net is None else net / hand.big_blind,
                    None if fee is None else fee / unit,
                    None if all_in_net is None else all_in_net / unit,
                    *stakes,
                    at,
                    position,
                    seat.anonymous,
                    at == hand.hero,
                    showdown and len(seat.shown) == 2,
                    showdown,
                    site,
                    seat.name,
                    *counts,
                )
            )
    results = table_of(rows, RESULTS)
    return with_aliases(results, aliases) if aliases else results


def distinct_players(
    sites: pa.ChunkedArray, names: pa.ChunkedArray
) -> tuple[list[Player], NDArray[np.int64]]:
    """The players that two columns name, and which of them each row is."""
    site, name = (pc.dictionary_encode(values.combine_chunks()) for values in (sites, names))
    all_sites, all_names = site.dictionary.to_pylist(), name.dictionary.to_pylist()
    codes = site.indices.to_numpy().astype(np.int64) * len(all_names) + name.indices.to_numpy()
    found, rows = np.unique(codes, return_inverse=True)
    pairs = zip((found // len(all_names)).tolist(), (found % len(all_names)).tolist(), strict=True)
    return [Player(all_sites[s], all_names[n]) for s, n in pairs], rows


def with_aliases(results: pa.Table, aliases: Mapping[Player, Player]) -> pa.Table:
    """Set `site` and `player` to the person behind each logged account."""
    accounts, rows = distinct_players(results["logged_site"], results["logged_name"])
    people = [aliases.get(account, account) for account in accounts]
    for field, name in enumerate(("site", "player")):
        values = pa.array([person[field] for person in people], TEXT).take(rows)
        results = results.set_column(results.column_names.index(name), name, values)
    return results


def first_rows(results: pa.Table) -> NDArray[np.int64]:
    """The row at which each hand starts, and then the number of rows. It needs the column `seat`."""
    return np.append(np.flatnonzero(results["seat"].to_numpy() == 0), len(results))
