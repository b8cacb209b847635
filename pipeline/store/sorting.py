"""Sorting more rows than fit in memory."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .arrays import numbers_in, of_numbers

RUN_BYTES = 32 << 20
"""How much is sorted in memory at once."""
_BLOCKS_A_RUN = 128


def sort_rows(tables: Iterable[pa.Table], key: str, folder: Path | None) -> Iterator[pa.Table]:
    """The tables' rows in order of a column of integers; equals keep their order. It spills into `folder`."""
    with tempfile.TemporaryFile(dir=folder) as spill:
        runs: list[_Run] = []
        held: list[pa.Table] = []
        size = 0
        for table in filter(len, tables):
            if size >= RUN_BYTES:
                runs.append(_Run(_sorted(held, key), key, spill))
                size = 0
            held.append(table)
            size += table.nbytes
        if runs:
            runs.append(_Run(_sorted(held, key), key, spill))
            yield from _merged(runs, key)
        elif held:
            yield _sorted(held, key)


def _sorted(tables: list[pa.Table], key: str) -> pa.Table:
    """Sort the tables, and empty their list so that they can be freed."""
    table = pa.concat_tables(tables).combine_chunks()
    tables.clear()
    return table.take(of_numbers(np.argsort(numbers_in(table[key]), kind="stable")))


class _Run:
    """Sorted rows on disk, of which the next few are in memory."""

    def __init__(self, table: pa.Table, key: str, spill: IO[bytes]) -> None:
        self._key, self._spill = key, spill
        self._block_rows = len(table) // _BLOCKS_A_RUN + 1
        self.blocks: list[tuple[int, int]] = []
        """The place and size of each that is still on disk, the next one last."""
        for batch in table.to_batches(self._block_rows):
            sink = pa.BufferOutputStream()
            options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
            with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
                writer.write(batch)
            self.blocks.insert(0, (spill.tell(), spill.write(sink.getvalue())))
        self._rows: pa.Table | None = None
        self.keys: NDArray[Any] = np.empty(0)

    def fill(self) -> None:
        if self.blocks and len(self.keys) < self._block_rows:
            start, size = self.blocks.pop()
            self._spill.seek(start)
            block = pa.ipc.open_stream(self._spill.read(size)).read_all()
            rows = pa.concat_tables([self._rows, block]) if len(self.keys) else block
            self._rows, self.keys = rows, numbers_in(rows[self._key])

    def take(self, count: int) -> pa.Table:
        assert self._rows is not None
        taken, self._rows, self.keys = self._rows.slice(0, count), self._rows.slice(count), self.keys[count:]
        return taken


def _merged(runs: list[_Run], key: str) -> Iterator[pa.Table]:
    ready: list[pa.Table] = []
    size = 0
    while runs:
        for run in runs:
            run.fill()
        # Nothing still on disk comes before the least of the last keys in memory.
        bound, first = min((run.keys[-1], at) for at, run in enumerate(runs))
        for at, run in enumerate(runs):
            if count := int(run.keys.searchsorted(bound, "right" if at <= first else "left")):
                ready.append(run.take(count))
                size += ready[-1].nbytes
        runs = [run for run in runs if run.blocks or len(run.keys)]
        if size >= RUN_BYTES // 4 or not runs:
            size = 0
            yield _sorted(ready, key)


def cut_at(tables: Iterable[pa.Table], key: str, ends: Iterable[int]) -> Iterator[pa.Table | None]:
    """For each of the rising `ends`, the sorted rows whose key is under it and not under the one before."""
    tables = iter(tables)
    table = next(tables, None)
    for end in ends:
        found = []
        while table is not None:
            if count := int(numbers_in(table[key]).searchsorted(end)):
                # A copy, since a slice sent to another process would take the whole table along.
                found.append(table.take(of_numbers(np.arange(count))))
            if count < len(table):
                table = table.slice(count)
                break
            table = next(tables, None)
        yield pa.concat_tables(found).combine_chunks() if found else None
