"""Writing logs as the common XML, or in another format."""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import NamedTuple

from ...parsers import Reading, Summary
from ...parsers.identity.anonymise import Anonymiser
from ...parsers.writers import writer_for
from ...schema import UsageError
from ...schema.files import Paths, atomic_file, file_name
from ...schema.manifest import data_dir
from ...schema.sources import real
from ..messages import progress, warn
from ..store.duplicates import Gathered, count_phrases
from ..store.folder import HandsFolder, hands_folder
from ..store.parts import Part
from ..store.sources import Source, digest
from ..store.spec import TableSpec
from ..store.tables import read_table
from ..workers import spread

_TASK_HANDS = 100_000


@dataclass
class Converted(Summary):
    lost: Counter[str] = field(default_factory=Counter)
    """The count of hands by what the format could not hold of them."""
    files: list[Path] = field(default_factory=list)


class _Rows(NamedTuple):
    table: Path
    start: int
    hands: int


def convert(
    sources: Paths,
    output: str | Path,
    *,
    to: str = "xml",
    reading: Reading | None = None,
    anonymise: bool = False,
    secret: str | Path | None = None,
) -> Converted:
    """Write each accepted hand once, in a file for each log. Run again, it reads only what is new or changed.

    With `anonymise`, the stand-ins for names come from the file `secret`, or one in the user's data folder.
    """
    writer_for("", to)
    anonymiser = _anonymiser(secret, output) if anonymise or secret else None
    spec = TableSpec.of(reading, to=to, anonymiser=anonymiser)
    with hands_folder(output, "convert", sources) as folder:
        folder.private = anonymiser is not None
        found = folder.find(reading)
        names = file_names(folder, found, to)
        gathered = folder.gather(found, spec)
        return plan_files(folder, names, gathered, folder.work, to)


def file_names(folder: HandsFolder, found: Sequence[Source], to: str) -> dict[str, str]:
    """The name of each source's output, by the source's id."""
    stems = [f"hands-{at + 1:06}" for at in range(len(found))] if folder.private else _stems(found)
    names = {source.id: stem + writer_for("", to).suffix for source, stem in zip(found, stems, strict=True)}
    folder.refuse_others(names.values())
    return names


def plan_files(
    folder: HandsFolder, names: dict[str, str], gathered: Gathered, work: Path, to: str
) -> Converted:
    """Make the folder's files from the `written` tables of the parts in `work`."""
    to_write = {}
    for source, ranges in _rows_by_source(gathered.parts, work).items():
        content = digest([(one.table.name, *one[1:]) for one in ranges]) + ".out"
        folder.plan[names[source]] = content
        if not folder.has(names[source], content):
            to_write[folder.work / content] = ranges
    with progress("Writing", len(to_write)) as advance:
        for written in spread(_tasks(to_write, to)):
            advance(written)
    lost = count_phrases(gathered.parts, work, "written", "lost")
    return Converted(**vars(gathered.summary), lost=lost, files=[folder.path / name for name in folder.plan])


def _anonymiser(secret: str | Path | None, output: str | Path) -> Anonymiser:
    path = Path(secret) if secret else _default_secret()
    if real(path).is_relative_to(real(output)):
        raise UsageError(f"{path} would be shared with the hands: keep --secret outside {output}")
    return Anonymiser.from_file(path)


def _default_secret() -> Path:
    """In the user's data folder. The first release kept it in the cache, from where it is copied."""
    from ...engine.compiled import cache_dir

    path, old = data_dir() / "secret", cache_dir() / "secret"
    if not old.is_file():
        return path
    with suppress(OSError):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(old, path)
        if path.read_bytes() == old.read_bytes():
            return path
    warn(f"the secret {old} is in a cache: move it somewhere safe, and name it with --secret")
    return old


def _stems(sources: Sequence[Source]) -> list[str]:
    """A different name for each source's output: its path from where the sources' paths part."""
    paths = [PurePath(source.log.path, *source.log.members).parts for source in sources]
    shared = len(os.path.commonprefix([path[:-1] for path in paths]))  # pyright: ignore[reportArgumentType]
    stems, taken = [], Counter[str]()
    for *folders, name in (path[shared:] for path in paths):
        stem = file_name("-".join([*folders, PurePath(name.removesuffix(".gz")).stem]).replace(" ", "_"))
        taken[stem.lower()] += 1
        stems.append(stem if taken[stem.lower()] == 1 else f"{stem}~{taken[stem.lower()]}")
    return stems


def _rows_by_source(parts: Iterable[Part], work: Path) -> dict[str, list[_Rows]]:
    rows = defaultdict(list)
    for part in parts:
        start, table = 0, part.path(work, "written")
        for span in part.spans:
            if span.hands:
                rows[span.source].append(_Rows(table, start, span.hands))
            start += span.hands
    return rows


def _tasks(files: dict[Path, list[_Rows]], to: str) -> Iterator[Callable[[], int]]:
    group, hands = {}, 0
    for path, ranges in files.items():
        group[path] = ranges
        hands += sum(one.hands for one in ranges)
        if hands >= _TASK_HANDS:
            yield partial(_write, group, to)
            group, hands = {}, 0
    if group:
        yield partial(_write, group, to)


def _write(files: dict[Path, list[_Rows]], to: str) -> int:
    read = lru_cache(1)(lambda table: read_table(table, ["text"])["text"])
    for path, ranges in files.items():
        texts = (
            text for table, start, hands in ranges for text in read(table).slice(start, hands).to_pylist()
        )
        with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(writer_for("", to).join(filter(None, texts)))
    return len(files)
