"""The strength tables of all flops or all turns: one memory-mapped file, filled as boards come up.

The file is a "ready" byte for each canonical board, then the tables. It needs no lock: a table is written
before its byte, so a killed process leaves nothing half done, and two writers write the same bytes.
"""

import contextlib
import functools
import math
import mmap
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .isomorphism import every_canonical
from .potential import COLUMNS, count_strength, live_holdings

# Part of the files' names. Raise it whenever the layout or the values change.
FORMAT = 1


class StrengthStore:
    """Tables for the boards of 3 or of 4 cards, laid out as `suits` describes."""

    def __init__(self, folder: Path, board_size: int) -> None:
        self.boards = every_canonical(board_size)
        self.path = folder / f"strength-{board_size}-v{FORMAT}.bin"
        self._shape = (math.comb(52 - board_size, 2) + 1, len(COLUMNS))
        self._table_bytes = 4 * math.prod(self._shape)
        self._start = math.ceil(len(self.boards) / 4096) * 4096
        # Serves the boards that could not be saved, on a full disk for instance.
        self._built = functools.lru_cache(maxsize=1024)(self._build)
        self._mapped: mmap.mmap | None = None
        with contextlib.suppress(OSError, ValueError):
            self._map()

    def table(self, place: int) -> NDArray[np.float32]:
        """The read-only table of the canonical board at this place in `boards`."""
        if self._mapped is not None and self._mapped[place]:
            return self._tables[place]
        return self._built(place)

    def _map(self) -> None:
        size = self._start + len(self.boards) * self._table_bytes
        with self.path.open("a+b") as file:
            self._identity = os.fstat(file.fileno())
            if self._identity.st_size < size:
                if self._identity.st_size:  # cut short by a copy, so its bytes may promise lost tables
                    with self.path.open("r+b") as damaged:
                        damaged.write(bytes(self._start))
                file.truncate(size)
            mapped = mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
        self._tables = np.frombuffer(mapped, np.float32, offset=self._start).reshape(-1, *self._shape)
        self._mapped = mapped

    def _build(self, place: int) -> NDArray[np.float32]:
        board = int(self.boards[place])
        table = np.zeros(self._shape, dtype=np.float32)
        table[:-1] = count_strength(board, live_holdings(board))
        table.flags.writeable = False
        if self._mapped is not None:
            with contextlib.suppress(OSError):
                self._save(place, table)
        return table

    def _save(self, place: int, table: NDArray[np.float32]) -> None:
        # Not through the map, where a full disk would kill the process instead of raising an error.
        with self.path.open("r+b") as file:
            if os.path.samestat(os.fstat(file.fileno()), self._identity):  # the cache may have been cleared
                file.seek(self._start + place * self._table_bytes)
                file.write(table.tobytes())
                file.flush()
                file.seek(place)
                file.write(b"\1")
