"""Finding the log files in a user's sources."""

import gzip
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from ..schema import UsageError


class Log(NamedTuple):
    """A file, perhaps inside archives. It can be sent to another process and opened there."""

    path: Path
    members: tuple[str, ...]
    size: int
    stamp: str
    """Changes when the content does."""

    @property
    def name(self) -> str:
        return "/".join([str(self.path), *self.members])

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.members:
            with zipfile.ZipFile(self.path) as archive, archive.open(self.members[0]) as stream:
                yield stream
        else:
            with (gzip.open if self.path.suffix == ".gz" else open)(self.path, "rb") as stream:
                yield stream  # type: ignore[misc]


def find_logs(sources: Iterable[str | Path]) -> Iterator[Log]:
    for source in map(Path, sources):
        if not source.exists():
            raise UsageError(f"{source}: no such file or folder")
        for path in sorted(p for p in source.rglob("*") if p.is_file()) if source.is_dir() else [source]:
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    for info in sorted(archive.infolist(), key=lambda info: info.filename):
                        if not info.is_dir():
                            yield Log(path, (info.filename,), info.file_size, f"{info.CRC:x}")
            else:
                yield Log(path, (), path.stat().st_size, str(path.stat().st_mtime_ns))
