"""The `results` table: a row for each seat of each hand, in the order of the `hands` table."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import not_
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...engine import Counts, replay
from ...engine.stats.all_in_ev import seat_results
from ...engine.stats.hud import STATISTICS, Chances, chances, positions
from ...engine.table import Table
from ...parsers.reader import Accepted
from ...schema import Hand, Player
from .tables import CHIPS, FLAG, SMALL, TEXT, hands_in, pc, read_table, table_of

UNDATED = -(2**62)
_MONEY = pa.float64()
_ADDED = (
    dict.fromkeys(("small_blind", "stack", "stack_bb", "effective_stack_bb"), _MONEY)
    | {"tournament": TEXT, "cards": TEXT, "dealt": FLAG}
    | dict.fromkeys(STATISTICS, FLAG)
)
"""The columns that tables from the first release lack. They are rebuilt from the hands when read."""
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
    | _ADDED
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
    packed = np.frombuffer(b"".join(map(_packed, counts)), np.int16).reshape(-1, len(Counts._fields))
    columns |= dict(zip(Counts._fields, packed.T.copy(), strict=True))
    columns |= _added_columns([(one.hand, one.table) for one in accepted], hands)
    results = pa.Table.from_pydict(columns, RESULTS)
    return with_aliases(results, aliases) if aliases else results


def _added_columns(played: Iterable[tuple[Hand, Table]], hands: pa.Table) -> dict[str, Any]:
    listed = hands["seats"].combine_chunks()
    of, seats = listed.value_parent_indices().to_numpy(), listed.flatten()
    cards = seats.field("cards")
    unit = 10.0 ** hands["scale"].to_numpy()[of]
    stacks = np.where(flags(seats.field("stack").is_valid()), numbers(seats.field("stack")), np.nan)
    big_blind = hands["big_blind"].to_numpy()[of]
    found = [seat for hand, table in played for seat in chances(hand, table)]
    return statistic_columns(found) | {
        "small_blind": hands["small_blind"].to_numpy()[of] / unit,
        "stack": _nullable(stacks / unit),
        "stack_bb": _nullable(stacks / big_blind),
        "effective_stack_bb": _nullable(_effective(stacks, of) / big_blind),
        "tournament": hands["tournament"].combine_chunks().take(of),
        "cards": pc.if_else(pc.equal(cards.value_lengths(), 2), pc.binary_join(cards, ""), None),
        "dealt": seats.field("dealt"),
    }


def _nullable(values: NDArray[np.float64]) -> pa.Array:
    return pa.array(values, mask=np.isnan(values))


def _effective(stacks: NDArray[np.float64], hand: NDArray[Any]) -> NDArray[np.float64]:
    """Each stack, or the largest other at its table if that is less. An unknown one (NaN) covers the rest."""
    order = np.lexsort((stacks, hand))
    return np.where(
        np.isnan(stacks), np.nan, np.fmin(stacks, stacks[order[hand.searchsorted(hand, "right") - 2]])
    )


def statistic_columns(seats: Iterable[Chances]) -> dict[str, pa.Array]:
    """For each statistic, whether each seat took its opportunity; null where it had none."""
    rows = b"".join([_packed_chances(tuple(found.items())) for found in seats])
    columns = np.frombuffer(rows, np.uint8).reshape(-1, len(STATISTICS)).T
    return {name: pa.array(c == 1, mask=c == 2) for name, c in zip(STATISTICS, columns, strict=True)}


@lru_cache(maxsize=4096)
def _packed_chances(found: tuple[tuple[str, bool], ...]) -> bytes:
    return bytes([dict(found).get(name, 2) for name in STATISTICS])


def read_results(path: Path, hands: Path, columns: Sequence[str]) -> pa.Table:
    """Columns of a file of results, given the file of its hands. Those that it lacks are worked out."""
    table = read_table(path, columns)
    if missing := [name for name in columns if name not in table.column_names]:
        stored = read_table(hands)
        added = _added_columns(((hand, replay(hand)) for hand in hands_in(stored)), stored)
        for name in missing:
            table = table.append_column(name, pa.array(added[name], _ADDED[name]))
    return table.select(list(columns))


def numbers(column: pa.Array) -> NDArray[Any]:
    """A column of numbers, with 0 for null. `to_numpy` would import pandas, which is slow."""
    known = np.from_dlpack(column.drop_null())
    if len(known) == len(column):
        return known
    values = np.zeros(len(column), known.dtype)
    values[flags(column.is_valid()) == 1] = known
    return values


def seconds(times: pa.Array) -> NDArray[np.int64]:
    """A column of times as seconds since 1970, with `UNDATED` for null."""
    known = flags(times.is_valid()) == 1
    return np.where(known, numbers(times.cast(pa.timestamp("s")).cast(pa.int64())), UNDATED)


def flags(column: pa.Array) -> NDArray[np.uint8]:
    """A column of booleans as 1 and 0, with 0 for null."""
    return numbers(pc.and_kleene(column, column.is_valid()).cast(pa.uint8()))


def distinct_rows(*columns: pa.Array | np.ndarray) -> tuple[list[tuple], NDArray[np.int64]]:
    """The combinations of values that the columns hold, and which of them each row has."""
    found: list[tuple] = [()]
    rows = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        if isinstance(column, np.ndarray):
            values, codes = np.unique(column, return_inverse=True)
        else:
            encoded = pc.dictionary_encode(column, null_encoding="encode")
            values, codes = encoded.dictionary, numbers(encoded.indices)
        values = values.tolist()
        if len(values) == 1:  # as a site or a currency usually is
            found = [(*before, *values) for before in found]
            continue
        pairs, rows = np.unique(rows * len(values) + codes, return_inverse=True)
        found = [(*found[pair // len(values)], values[pair % len(values)]) for pair in pairs.tolist()]
    return found, rows


@lru_cache(maxsize=4096)
def _packed(counts: Counts) -> bytes:
    return np.array(counts, np.int16).tobytes()


def distinct_players(
    sites: pa.ChunkedArray, names: pa.ChunkedArray
) -> tuple[list[Player], NDArray[np.int64]]:
    """The players that two columns name, and which of them each row is."""
    found, rows = distinct_rows(sites.combine_chunks(), names.combine_chunks())
    return list(map(Player._make, found)), rows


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
