"""Writing logs as Parquet tables: hands, results, running counts, and each round's decisions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from pathlib import Path

import pyarrow as pa

from ...parsers import Reading, Summary
from ...schema import ROUNDS
from ...schema.files import Paths, as_paths, whole_file
from ..messages import progress
from ..store.contents import CONTENTS, TABLES, Contents
from ..store.duplicates import gather, require_hands
from ..store.folder import Folder, output_folder
from ..store.parts import Part
from ..store.rounds import FROM_HANDS, FROM_RESULTS, round_tables, write_arff
from ..store.running import NEEDS, running_counts
from ..store.sources import digest
from ..store.spec import TableSpec
from ..workers import spread

_ARFF = {round: f"{round}.arff" for round in ROUNDS}


def extract(
    sources: Paths, output: str | Path, *, reading: Reading | None = None, arff: bool = False
) -> Summary:
    """Write each table to a subfolder of its name. Run again, it reads only what is new or changed."""
    sources, spec = as_paths(sources), TableSpec.of(reading, results=True, betting=True)
    with output_folder(output, "extract", sources) as folder:
        there = [f"{t}/{path.name}" for t in TABLES for path in (folder.path / t).glob("*.parquet")]
        folder.refuse_others([CONTENTS, *there, *(_ARFF.values() if arff else ())])
        found = folder.find(sources)
        spec = spec.for_sources(found)
        merged, summary, needed = gather(found, spec, folder.work)
        require_hands(summary)
        parts = [part for part in merged if part.hands]
        derived = _derive(parts, folder.work)

        names = [f"part-{at:06}.parquet" for at in range(len(parts))]
        plan = {
            f"{table}/{name}": (part if table in part.sizes else extra).path(folder.work, table).name
            for table in TABLES
            for name, part, extra in zip(names, parts, derived, strict=True)
        }
        if arff:
            plan |= _arff_files(derived, folder)
        contents = Contents(names, summary, dict(spec.aliases)).text()
        plan[CONTENTS] = digest(contents, plan) + ".json"
        with whole_file(folder.work / plan[CONTENTS]) as scratch:
            scratch.write_text(contents, encoding="ascii", newline="\n")
        folder.publish(plan)
        folder.tidy(needed | {part.id for part in derived})
    return summary


def _derive(parts: Sequence[Part], work: Path) -> list[Part]:
    """The counts and the rounds of each part. They are made again only if its hands or its counts changed."""
    ids: list[str] = []
    done: dict[str, Part] = {}

    def tasks() -> Iterator[Callable[[], Part]]:
        counts = running_counts((part.read(work, "results", NEEDS) for part in parts), work)
        for part, table in zip(parts, counts, strict=True):
            found = blake2b(b"".join([values.to_numpy().tobytes() for values in table.columns]))
            ids.append(id := digest(part.id, found.digest()))
            if saved := Part.load(work / f"{id}.derived"):
                done[id] = saved
            else:
                yield partial(_derived, id, part, table, work)

    with progress("Working out features", len(parts)) as advance:
        for part in spread(tasks()):
            part.commit(part.path(work, "derived"))
            done[part.id] = part
            advance(1)
    return [done[id] for id in ids]


def _derived(id: str, part: Part, counts: pa.Table, work: Path) -> Part:
    results = part.read(work, "results", FROM_RESULTS)
    tables = round_tables(part.read(work, "hands", FROM_HANDS), part.read(work, "betting"), results, counts)
    tables["counts"] = counts.add_column(0, "key", results["key"]).add_column(1, "seat", results["seat"])
    derived = Part(id, part.spec, [])
    derived.write(work, tables)
    return derived


def _arff_files(derived: Sequence[Part], folder: Folder) -> dict[str, str]:
    plan, tasks = {}, []
    for round, name in _ARFF.items():
        plan[name] = digest(round, [part.id for part in derived]) + ".out"
        if not folder.has(name, plan[name]):
            paths = [part.path(folder.work, round) for part in derived]
            tasks.append(partial(write_arff, round, paths, folder.work / plan[name]))
    with progress("Writing ARFF", len(tasks)) as advance:
        for _ in spread(tasks):
            advance(1)
    return plan
