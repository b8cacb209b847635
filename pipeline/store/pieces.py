"""Reading sources in parallel into pieces on disk. What an earlier run has read is not read again.

A piece is a few thousand hands, from several small files or from a stretch of a large one.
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
from ...schema.files import whole_file
from ..messages import progress
from ..workers import spread
from .recipe import Recipe
from .sources import Item, Source, digest, read_item
from .tables import read_table, write_table

PIECE_HANDS = 8000
PIECE_BYTES = (4 << 20, 12 << 20)
"""The least and the most. Between them, a run is cut into enough tasks to keep its workers busy."""
_TASKS = 64
_CHUNK = 250
_MISHAPS = ("the file cannot be read", f"{INTERNAL_ERROR}: MemoryError")
"""Faults of the machine, such as a full disk, which the next run may not meet."""

Fault = tuple[int | None, str | None, str]
"""A `Problem` without its file."""


@dataclass
class Section:
    """What became of the items of one source from `start` up to `stop`."""

    source: str
    start: int
    stop: int
    last: bool = False
    hands: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)


@dataclass
class Piece:
    """Tables in a work folder, whose rows are the sections' hands. The id stands for their content."""

    id: str
    recipe: str
    sections: list[Section]
    duplicates: int = 0
    conflicts: list[tuple[str, Fault]] = field(default_factory=list)
    """Copies that would not merge with a hand here, each with its source."""
    sizes: dict[str, int] = field(default_factory=dict)

    @property
    def hands(self) -> int:
        return sum(section.hands for section in self.sections)

    def path(self, work: Path, table: str) -> Path:
        return work / f"{self.id}.{table}"

    def read(self, work: Path, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return read_table(self.path(work, table), columns)

    def write(self, work: Path, tables: Mapping[str, pa.Table]) -> None:
        for name, table in tables.items():
            write_table(table, self.path(work, name))
            self.sizes[name] = self.path(work, name).stat().st_size

    def commit(self, path: Path) -> None:
        """Mark the piece as done. Only the process that holds the folder's lock does so."""
        with whole_file(path) as scratch:
            scratch.write_text(json.dumps(vars(self), default=vars), encoding="ascii")

    @classmethod
    def load(cls, path: Path) -> "Piece | None":
        """A committed piece, if its tables are whole. If not, it is forgotten."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            saved: dict[str, Any] = json.loads(path.read_bytes())
            piece = cls(**saved | {"sections": [Section(**section) for section in saved["sections"]]})
            if all(piece.path(path.parent, t).stat().st_size == size for t, size in piece.sizes.items()):
                return piece
        path.unlink(missing_ok=True)
        return None


_Batch = list[tuple[Section, list[Item]]]
_Done = Mapping[str, Sequence[Section]]


def read_pieces(sources: Sequence[Source], recipe: Recipe, work: Path) -> list[Piece]:
    """Pieces that hold each item of the sources once. They may also hold sections of files since changed."""
    wanted = {source.id for source in sources}
    saved = filter(None, map(Piece.load, sorted(work.glob("*.piece"))))
    pieces = [p for p in saved if p.recipe == recipe.id and any(s.source in wanted for s in p.sections)]
    done: dict[str, list[Section]] = defaultdict(list)
    for piece in pieces:
        for section in piece.sections:
            done[section.source].append(section)
    to_read = [source for source in sources if not _whole(done[source.id])]
    total = sum(source.size for source in to_read)
    size = min(max(total // _TASKS, PIECE_BYTES[0]), PIECE_BYTES[1])
    with progress("Reading", total) as advance, keeping_archives_open():
        for made, read in spread(_tasks(to_read, done, size, recipe, work)):
            for piece in made:
                if not any(fault[2].startswith(_MISHAPS) for s in piece.sections for fault in s.faults):
                    piece.commit(piece.path(work, "piece"))
            pieces += made
            advance(read)
    return pieces


def _whole(sections: Sequence[Section]) -> bool:
    return any(s.last and s.stop == sum(other.stop - other.start for other in sections) for s in sections)


def _tasks(
    sources: Sequence[Source], done: _Done, size: int, recipe: Recipe, work: Path
) -> Iterator[Callable[[], tuple[list[Piece], int]]]:
    """Small files go to the workers by name. A large one is cut up here, so that all of them can share it."""
    group: list[Source] = []
    filled = 0
    for source in sources:
        large = source.size > 2 * size and not source.stored
        if group and (large or filled >= size):
            yield partial(_read_files, group, {s.id: done[s.id] for s in group}, size, recipe, work)
            group, filled = [], 0
        if large:
            for batch in _batches([source], done, size, recipe):
                yield partial(_read_batch, batch, recipe, work)
        else:
            group.append(source)
            filled += source.size
    if group:
        yield partial(_read_files, group, {s.id: done[s.id] for s in group}, size, recipe, work)


def _batches(sources: Iterable[Source], done: _Done, size: int, recipe: Recipe) -> Iterator[_Batch]:
    """The items not yet `done`. A batch is cut before an item, so that it knows if it holds the last."""
    batch: _Batch = []
    count = filled = 0
    for source in sources:
        skips = {section.start: section.stop for section in done[source.id]}
        section, items, resume, at = None, [], 0, -1
        for at, item in enumerate(source.items(recipe.reading)):
            resume = skips.get(at, resume)
            if at < resume:
                section = None
                continue
            if count >= PIECE_HANDS or filled >= size:
                yield batch
                batch, count, filled, section = [], 0, 0, None
            if section is None:
                section, items = Section(source.id, at, at), []
                batch.append((section, items))
            items.append(item)
            section.stop = at + 1
            count += 1
            filled += _size(item)
        if section is not None:
            section.last = True
    if batch:
        yield batch


def _size(item: Item) -> int:
    return len(item.text) if isinstance(item, Entry) else 0


def _read_files(
    sources: Sequence[Source], done: _Done, size: int, recipe: Recipe, work: Path
) -> tuple[list[Piece], int]:
    with keeping_archives_open():
        pieces = [_piece(batch, recipe, work) for batch in _batches(sources, done, 3 * size, recipe)]
    return pieces, sum(source.size for source in sources)


def _read_batch(batch: _Batch, recipe: Recipe, work: Path) -> tuple[list[Piece], int]:
    return [_piece(batch, recipe, work)], sum(_size(item) for _, items in batch for item in items)


def _piece(batch: _Batch, recipe: Recipe, work: Path) -> Piece:
    sections: list[Section] = []
    chunks: list[dict[str, pa.Table]] = []
    accepted: list[tuple[Section, Accepted]] = []
    for blank, items in batch:
        # A copy, as a cluster may run one task twice in one process.
        sections.append(section := Section(**asdict(blank)))
        skipped = Counter[str]()
        for item in items:
            outcome = read_item(item, recipe.reading)
            if isinstance(outcome, Problem):
                section.faults.append(outcome[1:])
            elif isinstance(outcome, Skipped):
                skipped[str(outcome)] += 1
            else:
                if recipe.anonymiser:
                    outcome = outcome._replace(hand=recipe.anonymiser(outcome.hand))
                accepted.append((section, outcome))
                if len(accepted) == _CHUNK:
                    chunks += _tabulate(accepted, recipe)
                    accepted = []
        section.skipped = dict(skipped)
    chunks += _tabulate(accepted, recipe)
    chunks = chunks or [recipe.tables([])]
    piece = Piece(digest(recipe.id, sections), recipe.id, sections)
    piece.write(work, {name: pa.concat_tables([chunk[name] for chunk in chunks]) for name in chunks[0]})
    return piece


def _tabulate(accepted: Sequence[tuple[Section, Accepted]], recipe: Recipe) -> list[dict[str, pa.Table]]:
    """The hands as tables. One that cannot be stored, such as a bet past 64 bits, is rejected alone."""
    try:
        tables = recipe.tables([item for _, item in accepted])
    except (OverflowError, ValueError, TypeError) as error:
        if len(accepted) != 1:
            return [tables for one in accepted for tables in _tabulate([one], recipe)]
        section, item = accepted[0]
        section.faults.append((item.line, item.hand.id, f"the hand cannot be stored: {error!s:.200}"))
        return []
    for section, _ in accepted:
        section.hands += 1
    return [tables]
