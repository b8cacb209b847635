"""The strength tables of the canonical flops, kept in one file that is filled as flops come up.

Each table has a fixed place and a checksum. One that is missing, half written or damaged fails its check and
is counted again, so the file needs no lock: two writers write the same bytes.
"""

import contextlib
import os
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..cards import HOLDINGS
from .isomorphism import CANONICAL_FLOPS, flops
from .potential import COLUMNS, count_strength

# Part of the file's name. Raise it whenever the layout or the values change.
FORMAT = 2
_CHECKSUM_BYTES = 4
_BUILD_EVERY = 12
"""A table costs about twenty single holdings, so only one in so many misses builds it."""


class FlopStore:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"strength-3-v{FORMAT}.bin"
        self.tables = np.zeros((CANONICAL_FLOPS, len(HOLDINGS), len(COLUMNS)), dtype=np.float32)
        self.ready = np.zeros(CANONICAL_FLOPS, dtype=np.bool_)
        """Which of `tables` have been filled and checked."""
        self._record_bytes = self.tables[0].nbytes + _CHECKSUM_BYTES
        self._misses = 0

    def table(self, place: int) -> NDArray[np.float32]:
        """The read-only table of the flop at this place in `flops().canonical`."""
        if not self.ready[place] and not self._load(place):
            self._build(place)
        table = self.tables[place]
        table.flags.writeable = False
        return table

    def offers(self, place: int, holdings: int = 1) -> bool:
        """Whether to read so many holdings from `tables`. If not, counting them alone is quicker."""
        if not self.ready[place] and not self._load(place):
            self._misses += holdings
            if self._misses < _BUILD_EVERY:
                return False
            self._misses = 0
            self._build(place)
        return True

    @staticmethod
    def _checksum(place: int, data: bytes) -> bytes:
        return zlib.crc32(data, place).to_bytes(_CHECKSUM_BYTES, "little")

    def _load(self, place: int) -> bool:
        with contextlib.suppress(OSError), self.path.open("rb", buffering=0) as file:
            file.seek(place * self._record_bytes)
            record = file.read(self._record_bytes)
            data, checksum = record[:-_CHECKSUM_BYTES], record[-_CHECKSUM_BYTES:]
            if len(record) == self._record_bytes and checksum == self._checksum(place, data):
                self.tables[place] = np.frombuffer(data, "<f4").reshape(len(HOLDINGS), -1)
                self.ready[place] = True
        return bool(self.ready[place])

    def _build(self, place: int) -> None:
        every = np.arange(len(HOLDINGS))
        self.tables[place] = count_strength(np.full_like(every, flops().canonical[place]), every)
        self.ready[place] = True
        data = self.tables[place].astype("<f4").tobytes()
        with contextlib.suppress(OSError), open(self.path, "r+b", opener=_create) as file:
            file.seek(place * self._record_bytes)
            file.write(data + self._checksum(place, data))


def _create(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o666)
