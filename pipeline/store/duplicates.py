"""Finding duplicate hands across a whole archive, in bounded memory, and merging them into the first."""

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
from .arrays import numbers_in, of_numbers, of_texts
from .parts import Part, Span, read_parts
from .results import first_rows
from .sorting import cut_at, sort_rows
from .sources import Source, digest
from .spec import TableSpec
from .tables import hands_in
from .unused import warn_of_unused


class Gathered(NamedTuple):
    parts: list[Part]
    """Each accepted hand once, in the order of the sources."""
    summary: Summary
    needed: set[str]
    """The ids of the parts that a later run can use."""


class _Segment(NamedTuple):
    """Spans of one part that also follow each other in the sources."""

    part: Part
    row: int
    spans: list[Span]

    @property
    def hands(self) -> int:
        return sum(span.hands for span in self.spans)

    def read(self, work: Path, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self.part.read(work, table, columns).slice(self.row, self.hands)


def gather(sources: Sequence[Source], spec: TableSpec, work: Path) -> Gathered:
    """Read the sources into a work folder, as `parsers.read_hands` reads them into memory."""
    require_shared([work, *[source.log.path for source in (*sources[:1], *sources[-1:])]])
    raw = read_parts(sources, spec, work)
    segments = _in_order(raw, sources)
    parts: dict[int, Part] = {}
    with progress("Merging copies", len(segments)) as advance:
        for at, part in spread(_tasks(segments, parts, spec, work)):
            part.commit(part.path(work, "merged"))
            parts[at] = part
            advance(1)
    ordered = [parts[at] for at in range(len(segments))]
    summary = _summary(ordered, sources, work)
    hands = [partial(part.read, work, "hands") for part in ordered if part.hands]
    warn_of_unused(spec.reading, hands, summary, joins=spec.results)
    return Gathered(ordered, summary, {part.id for part in (*raw, *ordered)})


def _in_order(parts: Sequence[Part], sources: Sequence[Source]) -> list[_Segment]:
    rank = {source.id: at for at, source in enumerate(sources)}
    found = [
        (rank[span.source], span.start, part, at, row)
        for part in parts
        for at, (span, row) in enumerate(zip(part.spans, _starts(part.spans), strict=False))
        if span.source in rank
    ]
    segments: list[_Segment] = []
    before = None
    for _, _, part, at, row in sorted(found, key=lambda entry: entry[:2]):
        if before != (part.id, at - 1):
            segments.append(_Segment(part, row, []))
        segments[-1].spans.append(part.spans[at])
        before = (part.id, at)
    return segments


def _starts(items: Sequence[Span] | Sequence[_Segment]) -> list[int]:
    """The row at which each begins, and then the total."""
    return list(accumulate((item.hands for item in items), initial=0))


def _tasks(
    segments: Sequence[_Segment], parts: dict[int, Part], spec: TableSpec, work: Path
) -> Iterator[Callable[[], tuple[int, Part]]]:
    """A task for each segment that has copies to lose or to merge. The others go straight into `parts`.

    A hand's `place` is its row among all the segments.
    """
    starts = _starts(segments)
    is_copy = np.zeros(starts[-1], bool)
    pairs = cut_at(sort_rows(_pairs(segments, starts, work), "place", work), "place", starts[1:])

    def copies() -> Iterator[pa.Table]:
        for segment, start, found in zip(segments, starts, pairs, strict=False):
            if found is not None:
                places = numbers_in(found["place"])
                is_copy[places] = True
                rows = of_numbers(places - start)
                spans = np.searchsorted(_starts(segment.spans), places - start, "right") - 1
                names = of_texts([span.source for span in segment.spans])
                yield (
                    segment.read(work, "hands")
                    .take(rows)
                    .append_column("first", found["first"])
                    .append_column("source", names.take(of_numbers(spans)))
                    .append_column("line", segment.read(work, "index", ["line"])["line"].take(rows))
                )

    # The sort reads every copy before it yields one, so `is_copy` is whole by then.
    by_first = cut_at(sort_rows(copies(), "first", work), "first", starts[1:])
    for at, (segment, (start, stop), found) in enumerate(
        zip(segments, pairwise(starts), by_first, strict=True)
    ):
        dropped = np.flatnonzero(is_copy[start:stop])
        if found is None and not len(dropped) and segment.spans == segment.part.spans:
            parts[at] = segment.part
            continue
        rows = [] if found is None else (numbers_in(found["first"]) - start).tolist()
        origins = found and [found[name].to_pylist() for name in ("source", "line")]
        firsts = [(span.source, span.start) for span in segment.spans]
        id = digest(segment.part.id, firsts, dropped.tolist(), rows, origins)
        if saved := Part.load(work / f"{id}.merged"):
            parts[at] = saved
        else:
            yield partial(_numbered, at, partial(_merged_part, id, segment, dropped, rows, found, spec, work))


def _numbered(at: int, task: Callable[[], Part]) -> tuple[int, Part]:
    return at, task()


def _pairs(segments: Sequence[_Segment], starts: Sequence[int], work: Path) -> Iterator[pa.Table]:
    hashes = (
        segment.read(work, "index", ["high", "low"]).append_column(
            "place", of_numbers(np.arange(start, stop))
        )
        for segment, (start, stop) in zip(segments, pairwise(starts), strict=True)
    )
    return find_duplicates(hashes, work)


def find_duplicates(hashes: Iterable[pa.Table], work: Path) -> Iterator[pa.Table]:
    """The `place` of each row whose `high` and `low` came before, and the place where they came `first`."""
    rest = np.empty((3, 0), np.int64)
    for table in sort_rows(hashes, "high", work):
        rows = np.hstack([rest, [numbers_in(values) for values in table.columns]])
        same = rows[0, 1:] == rows[0, :-1]
        alike = rows[:, np.append(same, True) | np.append(False, same)]
        alike = alike[:, np.lexsort(alike[::-1])]
        high, low, place = alike
        new = np.append(True, (high[1:] != high[:-1]) | (low[1:] != low[:-1]))
        first = place[new][np.cumsum(new) - 1]
        yield pa.Table.from_arrays([of_numbers(place[~new]), of_numbers(first[~new])], ["place", "first"])
        rest = alike[:, new & (high == high[-1])]  # their copies may go on in the next table


def _merged_part(
    id: str,
    segment: _Segment,
    dropped: NDArray[np.int64],
    rows: Sequence[int],
    copies: pa.Table | None,
    spec: TableSpec,
    work: Path,
) -> Part:
    """The segment without its `dropped` rows, and with each of the `copies` merged into its row."""
    kept = np.delete(np.arange(segment.hands), dropped)
    counts = np.diff(kept.searchsorted(_starts(segment.spans))).tolist()
    part = Part(id, spec.id, [replace(s, hands=n) for s, n in zip(segment.spans, counts, strict=True)])
    tables = {name: segment.part.read(work, name) for name in segment.part.checksums}
    order = kept + segment.row
    if copies is not None:
        changed = _merge(tables, [row + segment.row for row in rows], copies, part)
        order[order.searchsorted(list(changed))] = len(tables["hands"]) + np.arange(len(changed))
        for name, added in spec.tables(list(changed.values())).items():
            tables[name] = pa.concat_tables([tables[name], added.cast(tables[name].schema)])
    part.write(work, {name: _take_hands(name, table, order) for name, table in tables.items()})
    return part


def _merge(tables: dict[str, pa.Table], rows: list[int], copies: pa.Table, part: Part) -> dict[int, Accepted]:
    """Count the copies and conflicts in `part`, and return the hands that changed, by row."""
    firsts = hands_in(tables["hands"].take(of_numbers(np.array(rows))))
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
        return table.take(of_numbers(hands))
    firsts = first_rows(table)
    seats = np.diff(firsts)[hands]
    return table.take(np.repeat(firsts[hands] - np.cumsum(seats) + seats, seats) + np.arange(seats.sum()))


def count_phrases(parts: Sequence[Part], work: Path, table: str, name: str) -> Counter[str]:
    """How often each phrase stands in a column of lists."""
    counts = Counter[str]()
    for part in parts:
        for chunk in part.read(work, table, [name])[name].chunks:
            counts.update(chunk.flatten().to_pylist())
    return counts


def _summary(parts: Sequence[Part], sources: Sequence[Source], work: Path) -> Summary:
    summary = Summary(repairs=count_phrases(parts, work, "hands", "repairs"))
    faults = []
    for part in parts:
        summary.hands += part.hands
        summary.duplicates += part.duplicates
        faults += part.conflicts
        for span in part.spans:
            summary.skipped.update(span.skipped)
            faults += [(span.source, fault) for fault in span.faults]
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
