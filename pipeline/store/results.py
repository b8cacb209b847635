"""The `results` table: a row for each seat of each hand, in the order of the `hands` table."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import not_

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...engine import Counts
from ...engine.stats.all_in_ev import seat_results
from ...engine.stats.hud import positions
from ...parsers.reader import Accepted
from ...schema import Player
from .tables import CHIPS, FLAG, SMALL, TEXT, pc, table_of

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
_FROM_HANDS = ("key", "site", "hand", "scale", "currency", "big_blind", "time", "table_size")
_AMOUNTS = pa.schema({"net": CHIPS, "fee": _MONEY, "all_in_net": _MONEY})
_positions = lru_cache(maxsize=1024)(positions)


def results_table(
    accepted: Sequence[Accepted], hands: pa.Table, aliases: Mapping[Player, Player]
) -> pa.Table:
    """The results of hands, given their rows of the `hands` table."""
    amounts, places, counts, showdowns = [], [], [], []
    for hand, table, _, _ in accepted:
        amounts += seat_results(hand, table)
        places += _positions(len(hand.seats), tuple(hand.posts))
        counts += table.counts()
        showdowns += map(not_, table.folded) if table.folded.count(False) > 1 else [False] * len(hand.seats)
    net, fee, all_in_net = table_of(amounts, _AMOUNTS).columns
    listed = hands["seats"].combine_chunks()
    of, seats = listed.value_parent_indices(), listed.flatten()
    seat = np.arange(len(of)) - listed.offsets.to_numpy()[of]
    columns = {name: hands[name].take(of) for name in _FROM_HANDS}
    unit, big_blind = 10.0 ** columns["scale"].to_numpy(), columns["big_blind"].to_numpy().astype(float)
    money, showdown = net.cast(_MONEY, safe=False), pa.array(showdowns, FLAG)
    columns |= {
        "player": seats.field("name"),
        "net": pc.divide(money, unit),
        "net_chips": net,
        "net_bb": pc.divide(money, big_blind),
        "fee": pc.divide(fee, unit),
        "all_in_net": pc.divide(all_in_net, unit),
        "big_blind": big_blind / unit,
        "seats": listed.value_lengths().take(of),
        "seat": seat,
        "position": pa.array(places, TEXT),
        "anonymous": seats.field("anonymous"),
        "hero": pc.equal(hands["hero"].take(of), seat).fill_null(False),
        "shown": pc.and_(showdown, pc.equal(seats.field("shown").value_lengths(), 2)),
        "showdown": showdown,
        "logged_site": columns["site"],
        "logged_name": seats.field("name"),
    }
    numbers = np.frombuffer(b"".join(map(_packed, counts)), np.int16).reshape(-1, len(Counts._fields))
    results = pa.Table.from_pydict(
        columns | dict(zip(Counts._fields, numbers.T.copy(), strict=True)), RESULTS
    )
    return with_aliases(results, aliases) if aliases else results


@lru_cache(maxsize=4096)
def _packed(counts: Counts) -> bytes:
    return np.array(counts, np.int16).tobytes()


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
