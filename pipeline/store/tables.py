"""The `hands` table, which loses nothing, and reading and writing Parquet."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ...schema import Action, Fee, Hand, Payment, Post, Rules, Seat, Transfer, UsageError
from ...schema.files import atomic_file
from .arrays import of_bytes, of_text_lists

pc: Any = pyarrow.compute  # its functions are made at run time, so they have no types

FORMAT = 1
"""The version of the tables. Adding a column does not change it."""

TEXT, FLAG, SMALL, CHIPS = pa.string(), pa.bool_(), pa.int8(), pa.int64()
_CARDS = pa.list_(TEXT)
_BATCH = 1000
_MARK = b"holdemml_format"

# Each struct has the fields of its record, in their order.
_RULES = pa.struct(
    {
        "limit": TEXT,
        "bet_sizes": pa.list_(CHIPS),
        "max_raises": pa.list_(pa.int32()),
        "cap": CHIPS,
        "button_posts_small_blind": FLAG,
        "short_all_in_reopens": FLAG,
        "short_raise_may_cover": FLAG,
        "straddle_sets_raise": FLAG,
        "chip": CHIPS,
        "any_raise_size": FLAG,
    }.items()
)
_SEAT = pa.struct(
    {
        "number": pa.int32(),
        "name": TEXT,
        "stack": CHIPS,
        "cards": _CARDS,
        "dealt": FLAG,
        "shown": _CARDS,
        "mucked": FLAG,
        "anonymous": FLAG,
        "account": TEXT,
    }.items()
)
_POST = pa.struct({"seat": SMALL, "kind": TEXT, "live": CHIPS, "dead": CHIPS}.items())
_ACTION = pa.struct({"round": SMALL, "seat": SMALL, "kind": TEXT, "amount": CHIPS, "inferred": FLAG}.items())
_PAYMENT = pa.struct({"seat": SMALL, "amount": CHIPS}.items())
_FEE = pa.struct({"kind": TEXT, "amount": CHIPS, "source": TEXT}.items())
_TRANSFER = pa.struct({"kind": TEXT, "seat": SMALL, "amount": CHIPS}.items())

HANDS = pa.schema(
    {
        "key": TEXT,
        "site": TEXT,
        "hand": TEXT,
        "time": TEXT,
        "zone": TEXT,
        "table": TEXT,
        "table_size": pa.int32(),
        "tournament": TEXT,
        "currency": TEXT,
        "scale": SMALL,
        "small_blind": CHIPS,
        "big_blind": CHIPS,
        "rules": _RULES,
        "seats": pa.list_(_SEAT),
        "hero": SMALL,
        "posts": pa.list_(_POST),
        "actions": pa.list_(_ACTION),
        "boards": pa.list_(_CARDS),
        "returned": _PAYMENT,
        "wins": pa.list_(_PAYMENT),
        "payout": TEXT,
        "fees": pa.list_(_FEE),
        "transfers": pa.list_(_TRANSFER),
        "repairs": pa.list_(TEXT),
    }
)
RECORDS: dict[str, Any] = {
    "rules": Rules,
    "seats": Seat,
    "posts": Post,
    "actions": Action,
    "returned": Payment,
    "wins": Payment,
    "fees": Fee,
    "transfers": Transfer,
}
"""The record that each nested column holds."""


def _attribute(column: str) -> str:
    return "id" if column == "hand" else column


_pack = msgspec.msgpack.Encoder().encode
_hand_row = attrgetter(*map(_attribute, HANDS.names))
_seat_row = attrgetter(*[field.name for field in _SEAT])


def lists(firsts: NDArray[Any], values: NDArray[Any]) -> pa.Array:
    """The values as lists, each from one of the `firsts` up to the next."""
    return pa.ListArray.from_arrays(pa.array(firsts.astype(np.int32)), pa.array(values))


def table_of(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    """A table from rows that are tuples."""
    return pa.Table.from_arrays(pa.array(rows, pa.struct(list(schema))).flatten(), schema=schema)


def hands_table(hands: Sequence[Hand]) -> pa.Table:
    at = HANDS.get_field_index("seats")
    rows = [(*row[:at], list(map(_seat_row, row[at])), *row[at + 1 :]) for row in map(_hand_row, hands)]
    return table_of(rows, HANDS)


def packed_table(hands: Sequence[Hand]) -> pa.Table:
    """Stands for the `hands` table where only duplicates are read back. It is far quicker to make."""
    packed = of_bytes(list(map(_pack, hands)))
    return pa.Table.from_arrays(
        [packed, of_text_lists([hand.repairs for hand in hands])], ["packed", "repairs"]
    )


def hands_in(table: pa.Table) -> Iterator[Hand]:
    """The records of a `hands` table, or of a packed one. Columns that are not a hand's are passed over."""
    if "packed" in table.column_names:
        yield from map(msgspec.msgpack.Decoder(Hand).decode, table["packed"].to_pylist())
        return
    names = [name for name in HANDS.names if name in table.column_names]
    attributes = list(map(_attribute, names))
    for batch in table.select(names).to_batches(_BATCH):
        columns = [_values(batch[name], RECORDS.get(name), list) for name in names]
        for row in zip(*columns, strict=True):
            yield Hand(**dict(zip(attributes, row, strict=True)))


def _values(array: pa.Array, record: Any, sequence: Callable[[Any], Any] = tuple) -> list[Any]:
    """`to_pylist`, but with records for structs, tuples for inner lists, and several times as fast."""
    if pa.types.is_list(array.type):
        items = sequence(_values(array.flatten(), record))
        ends = np.from_dlpack(array.offsets)
        return [items[start:stop] for start, stop in pairwise((ends - ends[0]).tolist())]
    if pa.types.is_struct(array.type):
        records = list(map(record, *[_values(field, None) for field in array.flatten()]))
        if array.null_count:
            return [
                r if valid else None for r, valid in zip(records, array.is_valid().to_pylist(), strict=True)
            ]
        return records
    return array.to_pylist()


def write_table(table: pa.Table, path: Path) -> None:
    sink = pa.BufferOutputStream()
    table = table.replace_schema_metadata({_MARK: str(FORMAT)})
    # Dictionaries and statistics would double the time and save little: the rows are in no useful order.
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    )
    with atomic_file(path) as scratch:
        scratch.write_bytes(sink.getvalue())


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    try:
        with path.open("rb") as stream:
            file = pq.ParquetFile(stream, pre_buffer=False, page_checksum_verification=True)
            check_format(path, int((file.metadata.metadata or {}).get(_MARK, FORMAT)))
            return file.read(columns and list(columns), use_threads=False).replace_schema_metadata()
    except PermissionError:
        raise
    except (pa.ArrowException, OSError):
        raise UsageError(f"{path} is missing or damaged: run the command that wrote it again") from None


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise UsageError(f"{path} has tables of format {version}, newer than {FORMAT}: upgrade holdemml")
