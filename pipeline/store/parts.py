"""Reading sources in parallel into parts on disk. What an earlier run has read is not read again.

A part is a few thousand hands, from several small files or from some of a large one.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...parsers import Problem
from ...parsers.format import Entry
from ...parsers.io.files import keeping_archives_open
from ...parsers.io.split import INTERNAL_ERROR
from ...parsers.reader import Accepted
from ...schema import Skipped
from ...schema.files import atomic_file
from ...schema.manifest import checksum
from ..messages import progress
from ..workers import spread
from .sources import Item, Source, digest, read_item
from .spec import TableSpec
from .tables import read_table, write_table

PART_HANDS = 8000
PART_BYTES = (4 << 20, 12 << 20)
"""The least and the most. Between them, a run is cut into enough tasks to keep its workers busy."""
_TASKS = 64
_CHUNK = 250
_MISHAPS = ("the file cannot be read", f"{INTERNAL_ERROR}: MemoryError")
"""Faults of the machine, such as a full disk, which the next run may not meet."""

Fault = tuple[int | None, str | None, str]
"""A `Problem` without its file."""


@dataclass
class Span:
    """What became of the items of one source from `start` up to `stop`."""

    source: str
    start: int
    stop: int
    last: bool = False
    hands: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)


@dataclass
class Part:
    """Tables in a work folder, whose rows are the spans' hands. The id stands for their content."""

    id: str
    spec: str
    spans: list[Span]
    duplicates: int = 0
    conflicts: list[tuple[str, Fault]] = field(default_factory=list)
    """Copies that would not merge with a hand here, each with its source."""
    checksums: dict[str, str] = field(default_factory=dict)
    """Of each table's file."""

    @property
    def hands(self) -> int:
        return sum(span.hands for span in self.spans)

    def path(self, work: Path, table: str) -> Path:
        return work / f"{self.id}.{table}"

    def read(self, work: Path, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return read_table(self.path(work, table), columns)

    def write(self, work: Path, tables: Mapping[str, pa.Table]) -> None:
        for name, table in tables.items():
            write_table(table, self.path(work, name))
            self.checksums[name] = checksum(self.path(work, name))

    def commit(self, path: Path) -> None:
        """Mark the part as done. Only the process that holds the folder's lock does so."""
        with atomic_file(path) as scratch:
            scratch.write_text(json.dumps(vars(self), default=vars), encoding="ascii")

    @classmethod
    def load(cls, path: Path) -> "Part | None":
        """A committed part, if its tables are whole. If not, it is forgotten."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            saved: dict[str, Any] = json.loads(path.read_bytes())
            part = cls(**saved | {"spans": [Span(**span) for span in saved["spans"]]})
            if all(checksum(part.path(path.parent, t)) == known for t, known in part.checksums.items()):
                return part
        path.unlink(missing_ok=True)
        return None


_Batch = list[tuple[Span, list[Item]]]
_Done = Mapping[str, Sequence[Span]]


def read_parts(sources: Sequence[Source], spec: TableSpec, work: Path) -> list[Part]:
    """Parts that hold each item of the sources once. They may also hold spans of files since changed."""
    wanted = {source.id for source in sources}
    saved = filter(None, map(Part.load, sorted(work.glob("*.part"))))
    parts = [p for p in saved if p.spec == spec.id and any(s.source in wanted for s in p.spans)]
    done: dict[str, list[Span]] = defaultdict(list)
    for part in parts:
        for span in part.spans:
            done[span.source].append(span)
    to_read = [source for source in sources if not _whole(done[source.id])]
    total = sum(source.size for source in to_read)
    size = min(max(total // _TASKS, PART_BYTES[0]), PART_BYTES[1])
    with progress("Reading", total) as advance, keeping_archives_open():
        for made, read in spread(_tasks(to_read, done, size, spec, work)):
            for part in made:
                if not any(fault[2].startswith(_MISHAPS) for s in part.spans for fault in s.faults):
                    part.commit(part.path(work, "part"))
            parts += made
            advance(read)
    return parts


def _whole(spans: Sequence[Span]) -> bool:
    return any(s.last and s.stop == sum(other.stop - other.start for other in spans) for s in spans)


def _tasks(
    sources: Sequence[Source], done: _Done, size: int, spec: TableSpec, work: Path
) -> Iterator[Callable[[], tuple[list[Part], int]]]:
    """Small files go to the workers by name. A large one is cut up here, so that all of them can share it."""
    group: list[Source] = []
    filled = 0
    for source in sources:
        large = source.size > 2 * size and not source.stored
        if group and (large or filled >= size):
            yield partial(_read_files, group, {s.id: done[s.id] for s in group}, size, spec, work)
            group, filled = [], 0
        if large:
            for batch in _batches([source], done, size, spec):
                yield partial(_read_batch, batch, spec, work)
        else:
            group.append(source)
            filled += source.size
    if group:
        yield partial(_read_files, group, {s.id: done[s.id] for s in group}, size, spec, work)


def _batches(sources: Iterable[Source], done: _Done, size: int, spec: TableSpec) -> Iterator[_Batch]:
    """The items not yet `done`. A batch is cut before an item, so that it knows if it holds the last."""
    batch: _Batch = []
    count = filled = 0
    for source in sources:
        skips = {span.start: span.stop for span in done[source.id]}
        span, items, resume, at = None, [], 0, -1
        for at, item in enumerate(source.items(spec.reading)):
            resume = skips.get(at, resume)
            if at < resume:
                span = None
                continue
            if count >= PART_HANDS or filled >= size:
                yield batch
                batch, count, filled, span = [], 0, 0, None
            if span is None:
                span, items = Span(source.id, at, at), []
                batch.append((span, items))
            items.append(item)
            span.stop = at + 1
            count += 1
            filled += _size(item)
        if span is not None:
            span.last = True
    if batch:
        yield batch


def _size(item: Item) -> int:
    return len(item.text) if isinstance(item, Entry) else 0


def _read_files(
    sources: Sequence[Source], done: _Done, size: int, spec: TableSpec, work: Path
) -> tuple[list[Part], int]:
    with keeping_archives_open():
        parts = [_part(batch, spec, work) for batch in _batches(sources, done, 3 * size, spec)]
    return parts, sum(source.size for source in sources)


def _read_batch(batch: _Batch, spec: TableSpec, work: Path) -> tuple[list[Part], int]:
    return [_part(batch, spec, work)], sum(_size(item) for _, items in batch for item in items)


def _part(batch: _Batch, spec: TableSpec, work: Path) -> Part:
    spans: list[Span] = []
    chunks: list[dict[str, pa.Table]] = []
    accepted: list[tuple[Span, Accepted]] = []
    for blank, items in batch:
        # A copy, as a cluster may run one task twice in one process.
        spans.append(span := Span(**asdict(blank)))
        skipped = Counter[str]()
        for item in items:
            outcome = read_item(item, spec.reading)
            if isinstance(outcome, Problem):
                span.faults.append(outcome[1:])
            elif isinstance(outcome, Skipped):
                skipped[str(outcome)] += 1
            else:
                if spec.anonymiser:
                    outcome = outcome._replace(hand=spec.anonymiser(outcome.hand))
                accepted.append((span, outcome))
                if len(accepted) == _CHUNK:
                    chunks += _tabulate(accepted, spec)
                    accepted = []
        span.skipped = dict(skipped)
    chunks += _tabulate(accepted, spec)
    chunks = chunks or [spec.tables([])]
    part = Part(digest(spec.id, spans), spec.id, spans)
    part.write(work, {name: pa.concat_tables([chunk[name] for chunk in chunks]) for name in chunks[0]})
    return part


def _tabulate(accepted: Sequence[tuple[Span, Accepted]], spec: TableSpec) -> list[dict[str, pa.Table]]:
    """The hands as tables. One that cannot be stored, such as a bet past 64 bits, is rejected alone."""
    try:
        tables = spec.tables([item for _, item in accepted])
    except (OverflowError, ValueError, TypeError) as error:
        if len(accepted) != 1:
            return [tables for one in accepted for tables in _tabulate([one], spec)]
        span, item = accepted[0]
        span.faults.append((item.line, item.hand.id, f"the hand cannot be stored: {error!s:.200}"))
        return []
    for span, _ in accepted:
        span.hands += 1
    return [tables]
