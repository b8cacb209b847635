"""Finding the copies of hands across a whole archive, in bounded memory, and merging them into the first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...engine import replay
from ...parsers import Problem, Summary
from ...parsers.reader import Accepted, merge
from ...schema import HandError, UsageError
from ..messages import progress
from ..workers import require_shared, spread
from .pieces import Piece, Section, read_pieces
from .recipe import Recipe
from .results import first_rows
from .sorting import cut_at, sort_rows
from .sources import Source, digest
from .tables import TEXT, hands_in


class Gathered(NamedTuple):
    parts: list[Piece]
    """Each accepted hand once, in the order of the sources."""
    summary: Summary
    needed: set[str]
    """The ids of the pieces that a later run can use."""


class _Stretch(NamedTuple):
    """Sections of one piece that also follow each other in the sources."""

    piece: Piece
    row: int
    sections: list[Section]

    @property
    def hands(self) -> int:
        return sum(section.hands for section in self.sections)

    def read(self, work: Path, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self.piece.read(work, table, columns).slice(self.row, self.hands)


def gather(sources: Sequence[Source], recipe: Recipe, work: Path) -> Gathered:
    """Read the sources into a work folder, as `parsers.read_hands` reads them into memory."""
    require_shared([work, *[source.log.path for source in (*sources[:1], *sources[-1:])]])
    pieces = read_pieces(sources, recipe, work)
    stretches = _in_order(pieces, sources)
    parts: dict[int, Piece] = {}
    with progress("Merging copies", len(stretches)) as advance:
        for at, part in spread(_tasks(stretches, parts, recipe, work)):
            part.commit(part.path(work, "part"))
            parts[at] = part
            advance(1)
    ordered = [parts[at] for at in range(len(stretches))]
    return Gathered(ordered, _summary(ordered, sources, work), {piece.id for piece in (*pieces, *ordered)})


def _in_order(pieces: Sequence[Piece], sources: Sequence[Source]) -> list[_Stretch]:
    rank = {source.id: at for at, source in enumerate(sources)}
    found = [
        (rank[section.source], section.start, piece, at, row)
        for piece in pieces
        for at, (section, row) in enumerate(zip(piece.sections, _starts(piece.sections), strict=False))
        if section.source in rank
    ]
    stretches: list[_Stretch] = []
    before = None
    for _, _, piece, at, row in sorted(found, key=lambda entry: entry[:2]):
        if before != (piece.id, at - 1):
            stretches.append(_Stretch(piece, row, []))
        stretches[-1].sections.append(piece.sections[at])
        before = (piece.id, at)
    return stretches


def _starts(spans: Sequence[Section] | Sequence[_Stretch]) -> list[int]:
    """The row at which each begins, and then the total."""
    return list(accumulate((span.hands for span in spans), initial=0))


def _tasks(
    stretches: Sequence[_Stretch], parts: dict[int, Piece], recipe: Recipe, work: Path
) -> Iterator[Callable[[], tuple[int, Piece]]]:
    """A task for each stretch that has copies to lose or to merge. The others go straight into `parts`.

    A hand's `place` is its row among all the stretches.
    """
    starts = _starts(stretches)
    is_copy = np.zeros(starts[-1], bool)
    pairs = cut_at(sort_rows(_pairs(stretches, starts, work), "place", work), "place", starts[1:])

    def copies() -> Iterator[pa.Table]:
        for stretch, start, found in zip(stretches, starts, pairs, strict=False):
            if found is not None:
                places = found["place"].to_numpy()
                is_copy[places] = True
                rows = pa.array(places - start)
                sections = np.searchsorted(_starts(stretch.sections), places - start, "right") - 1
                names = pa.array([section.source for section in stretch.sections], TEXT)
                yield (
                    stretch.read(work, "hands")
                    .take(rows)
                    .append_column("first", found["first"])
                    .append_column("source", names.take(sections))
                    .append_column("line", stretch.read(work, "index", ["line"])["line"].take(rows))
                )

    # The sort reads every copy before it yields one, so `is_copy` is whole by then.
    by_first = cut_at(sort_rows(copies(), "first", work), "first", starts[1:])
    for at, (stretch, (start, stop), found) in enumerate(
        zip(stretches, pairwise(starts), by_first, strict=True)
    ):
        dropped = np.flatnonzero(is_copy[start:stop])
        if found is None and not len(dropped) and stretch.sections == stretch.piece.sections:
            parts[at] = stretch.piece
            continue
        rows = [] if found is None else (found["first"].to_numpy() - start).tolist()
        origins = found and [found[name].to_pylist() for name in ("source", "line")]
        spans = [(section.source, section.start) for section in stretch.sections]
        id = digest(stretch.piece.id, spans, dropped.tolist(), rows, origins)
        if saved := Piece.load(work / f"{id}.part"):
            parts[at] = saved
        else:
            yield partial(_numbered, at, partial(_part, id, stretch, dropped, rows, found, recipe, work))


def _numbered(at: int, task: Callable[[], Piece]) -> tuple[int, Piece]:
    return at, task()


def _pairs(stretches: Sequence[_Stretch], starts: Sequence[int], work: Path) -> Iterator[pa.Table]:
    marks = (
        stretch.read(work, "index", ["high", "low"]).append_column("place", pa.array(np.arange(start, stop)))
        for stretch, (start, stop) in zip(stretches, pairwise(starts), strict=True)
    )
    return repeats(marks, work)


def repeats(marks: Iterable[pa.Table], work: Path) -> Iterator[pa.Table]:
    """The `place` of each row whose `high` and `low` came before, and the place where they came `first`."""
    rest = np.empty((3, 0), np.int64)
    for table in sort_rows(marks, "high", work):
        rows = np.hstack([rest, [values.to_numpy() for values in table.columns]])
        same = rows[0, 1:] == rows[0, :-1]
        alike = rows[:, np.append(same, True) | np.append(False, same)]
        alike = alike[:, np.lexsort(alike[::-1])]
        high, low, place = alike
        new = np.append(True, (high[1:] != high[:-1]) | (low[1:] != low[:-1]))
        first = place[new][np.cumsum(new) - 1]
        yield pa.Table.from_arrays([pa.array(place[~new]), pa.array(first[~new])], ["place", "first"])
        rest = alike[:, new & (high == high[-1])]  # their copies may go on in the next table


def _part(
    id: str,
    stretch: _Stretch,
    dropped: NDArray[np.int64],
    rows: Sequence[int],
    copies: pa.Table | None,
    recipe: Recipe,
    work: Path,
) -> Piece:
    """The stretch without its `dropped` rows, and with each of the `copies` merged into its row."""
    kept = np.delete(np.arange(stretch.hands), dropped)
    counts = np.diff(kept.searchsorted(_starts(stretch.sections))).tolist()
    part = Piece(id, recipe.id, [replace(s, hands=n) for s, n in zip(stretch.sections, counts, strict=True)])
    tables = {name: stretch.piece.read(work, name) for name in stretch.piece.sizes}
    order = kept + stretch.row
    if copies is not None:
        changed = _merge(tables, [row + stretch.row for row in rows], copies, part)
        order[order.searchsorted(list(changed))] = len(tables["hands"]) + np.arange(len(changed))
        for name, added in recipe.tables(list(changed.values())).items():
            tables[name] = pa.concat_tables([tables[name], added.cast(tables[name].schema)])
    part.write(work, {name: _take_hands(name, table, order) for name, table in tables.items()})
    return part


def _merge(
    tables: dict[str, pa.Table], rows: list[int], copies: pa.Table, part: Piece
) -> dict[int, Accepted]:
    """Count the copies and conflicts in `part`, and return the hands that changed, by row."""
    firsts = hands_in(tables["hands"].take(np.array(rows)))
    origins = zip(copies["source"].to_pylist(), copies["line"].to_pylist(), strict=True)
    changed: dict[int, Accepted] = {}
    for row, first, copy, (source, line) in zip(rows, firsts, hands_in(copies), origins, strict=True):
        before = changed[row].hand if row in changed else first
        try:
            if copy != before:
                hand = deepcopy(before)
                merge(hand, copy)
                if hand != before:
                    changed[row] = Accepted(hand, replay(hand), "", tables["index"]["line"][row].as_py())
            part.duplicates += 1
        except HandError as error:
            part.conflicts.append((source, (line, first.id, str(error))))
    return changed


def _take_hands(name: str, table: pa.Table, hands: NDArray[np.int64]) -> pa.Table:
    if name != "results":
        return table.take(hands)
    firsts = first_rows(table)
    seats = np.diff(firsts)[hands]
    return table.take(np.repeat(firsts[hands] - np.cumsum(seats) + seats, seats) + np.arange(seats.sum()))


def count_phrases(parts: Sequence[Piece], work: Path, table: str, name: str) -> Counter[str]:
    """How often each phrase stands in a column of lists."""
    counts = Counter[str]()
    for part in parts:
        for chunk in part.read(work, table, [name])[name].chunks:
            counts.update(chunk.flatten().to_pylist())
    return counts


def _summary(parts: Sequence[Piece], sources: Sequence[Source], work: Path) -> Summary:
    summary = Summary(repairs=count_phrases(parts, work, "hands", "repairs"))
    faults = []
    for part in parts:
        summary.hands += part.hands
        summary.duplicates += part.duplicates
        faults += part.conflicts
        for section in part.sections:
            summary.skipped.update(section.skipped)
            faults += [(section.source, fault) for fault in section.faults]
    rank = {source.id: at for at, source in enumerate(sources)}
    faults.sort(key=lambda pair: (rank[pair[0]], pair[1][0] is None, pair[1][0] or 0, pair[1][2]))
    summary.problems = [Problem(sources[rank[source]].name, *fault) for source, fault in faults]
    return summary


class NoHands(UsageError):
    """The sources gave no hand that can be used."""


def require_hands(summary: Summary) -> None:
    """Raise NoHands, with the likeliest cause, if no hand was accepted."""
    if summary.hands:
        return
    if "filtered out" in summary.skipped:
        cause = f"the filters leave out all {summary.skipped['filtered out']:,}: widen them"
    elif summary.problems:
        file, line, _, reason = summary.problems[0]
        cause = f"{file}{f', line {line}' if line else ''}: {reason}: `holdemml validate` lists every problem"
    elif summary.skipped:
        cause = f"all were skipped ({summary.skipped.most_common(1)[0][0]}): give logs of Texas hold'em"
    else:
        cause = "the sources hold no files: give a log, or a folder or zip of them"
    raise NoHands(f"no hold'em hand could be read: {cause}")
