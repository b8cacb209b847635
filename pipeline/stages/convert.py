"""Writing logs as the common XML, or in another format."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import NamedTuple

from ...parsers import Reading, Summary
from ...parsers.identity.anonymise import Anonymiser
from ...parsers.writers import writer_for
from ...schema import UsageError
from ...schema.files import Paths, as_paths, file_name, whole_file
from ..messages import progress
from ..store.duplicates import count_phrases, gather, require_hands
from ..store.folder import output_folder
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

    With `anonymise`, the stand-ins for names come from the file `secret`, or else one in the user's cache.
    """
    sources, writer = as_paths(sources), writer_for("", to)
    anonymiser = _anonymiser(secret, output) if anonymise or secret else None
    spec = TableSpec.of(reading, to=to, anonymiser=anonymiser)
    with output_folder(output, "convert", sources) as folder:
        found = folder.find(sources)
        stems = [f"hands-{at + 1:06}" for at in range(len(found))] if anonymiser else _stems(found)
        names = {source.id: stem + writer.suffix for source, stem in zip(found, stems, strict=True)}
        folder.refuse_others(names.values())
        parts, summary, needed = gather(found, spec, folder.work)
        require_hands(summary)

        rows = _rows_by_source(parts, folder.work)
        plan, to_write = {}, {}
        for source, ranges in rows.items():
            content = plan[names[source]] = digest([(one.table.name, *one[1:]) for one in ranges]) + ".out"
            if not folder.has(names[source], content):
                to_write[folder.work / content] = ranges
        with progress("Writing", len(to_write)) as advance:
            for written in spread(_tasks(to_write, to)):
                advance(written)
        lost = count_phrases(parts, folder.work, "written", "lost")
        if anonymiser:  # the work names files and quotes rejected hands
            folder.sources, folder.logs, needed = [], [], set()
        folder.publish(plan)
        folder.tidy(needed)
    return Converted(**vars(summary), lost=lost, files=[Path(output, name) for name in plan])


def _anonymiser(secret: str | Path | None, output: str | Path) -> Anonymiser:
    from ...engine.compiled import cache_dir

    path = Path(secret) if secret else cache_dir() / "secret"
    if path.resolve().is_relative_to(Path(output).resolve()):
        raise UsageError(f"{path} would be shared with the hands: keep --secret outside {output}")
    return Anonymiser.from_file(path)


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
        with whole_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(writer_for("", to).join(filter(None, texts)))
    return len(files)
