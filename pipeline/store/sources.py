"""What a run reads: log files, and the `hands` tables of folders that `extract` wrote."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from ...engine import replay
from ...parsers import Problem, Reading
from ...parsers.format import renew_key
from ...parsers.io.files import Log, logs_in
from ...parsers.io.own_output import without_own_output
from ...parsers.io.split import Found, split_log
from ...parsers.reader import Accepted, ReadResult, read_entry
from ...schema import Hand, HandError, Player, Skipped
from ...schema.sources import Paths, expand, real, walk
from .contents import CONTENTS, TABLES, is_extracted, read_contents, warn_of_others
from .tables import hands_in, read_table

_UNPACKED = 8
"""About how many bytes of log a byte of `hands` stands for."""

Item = Found | Hand


def digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


class Source(NamedTuple):
    """One file to read. Its `log` has an absolute path, as workers may be in other folders."""

    id: str
    """Changes when the file does."""
    name: str
    """As the user knows it."""
    log: Log
    stored: bool

    @property
    def size(self) -> int:
        return self.log.size * (_UNPACKED if self.stored else 1)

    def items(self, reading: Reading) -> Iterator[Item]:
        return hands_in(read_table(self.log.path)) if self.stored else split_log(self.log, reading)


def read_item(item: Item, reading: Reading) -> ReadResult:
    if not isinstance(item, Hand):
        return read_entry(item, reading)
    try:
        reading.check(item)
        renew_key(item)
        return Accepted(item, replay(item), "", 0)
    except Skipped as skipped:
        return Skipped(str(skipped))
    except HandError as error:
        return Problem("", 0, item.id, str(error))


def find_sources(
    sources: Paths, reading: Reading | None = None, ours: Callable[[Path], bool] | None = None
) -> list[Source]:
    """Every log in a fixed order, but for the reading's own files and those that `ours` claims."""
    real_folder, extracted = cache(real), cache(is_extracted)
    settings = {real(path) for path in (reading and reading.aliases, reading and reading.game) if path}
    paths, files = expand(sources), []
    for path in paths:
        if extracted(path) and not (ours and ours(real_folder(path) / CONTENTS)):
            warn_of_others(path)
            files += _hands_files(path)
            continue
        for file in walk(path):
            found = real_folder(file.parent) / file.name
            if found not in settings and not (ours and ours(found)):
                files.append(file)

    seen = Counter[str]()
    logs: list[Source] = []
    named, whole = set(paths), set[Path]()
    listing = without_own_output(files, paths)

    def add(file: Path, stored: bool) -> None:
        path = real_folder(file.parent) / file.name
        for log in logs_in(file, listing.packed):
            id = digest(str(path), log.members, log.stamp, log.fault, _touched(log))
            seen[id] += 1
            logs.append(Source(f"{id}-{seen[id]}", log.name, log._replace(path=path), stored))

    for file in listing.announced():
        folder = _tables_folder(file)
        if folder is None or not extracted(folder):
            add(file, False)
        elif file.parent.name == "hands" and (file in named or folder in named):
            add(file, True)
        elif file.parent.name == "hands" and folder not in whole:
            whole.add(folder)
            for part in _hands_files(folder):
                add(part, True)
    return logs


def _hands_files(folder: Path) -> list[Path]:
    return [folder / "hands" / part for part in read_contents(folder).parts]


def _touched(log: Log) -> int | None:
    """When a file last changed, by a clock that copying tools cannot set. A zip's member has a checksum."""
    with suppress(OSError):
        return None if log.members else log.path.stat().st_ctime_ns


def stored_aliases(sources: Iterable[Source]) -> dict[Player, Player]:
    """The aliases that any tables among the sources were written with."""
    folders = dict.fromkeys(source.log.path.parent.parent for source in sources if source.stored)
    return {account: person for f in folders for account, person in read_contents(f).aliases.items()}


def _tables_folder(path: Path) -> Path | None:
    """The folder that a file would belong to, if `extract` wrote it."""
    if path.name == CONTENTS or path.suffix == ".arff":
        return path.parent
    return path.parent.parent if path.suffix == ".parquet" and path.parent.name in TABLES else None
