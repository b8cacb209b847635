"""Writing logs as Parquet tables: hands, results, running counts, and each round's decisions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from pathlib import Path

import pyarrow as pa

from ...parsers import Reading, Summary
from ...schema import ROUNDS
from ...schema.files import Paths, atomic_file
from ..messages import progress
from ..store.contents import CONTENTS, TABLES, Contents
from ..store.duplicates import Gathered
from ..store.folder import HandsFolder, hands_folder
from ..store.parts import Part
from ..store.rounds import FROM_HANDS, FROM_RESULTS, round_tables, write_arff
from ..store.running import NEEDS, running_counts
from ..store.sources import Source, digest
from ..store.spec import TableSpec
from ..workers import spread

_ARFF = {round: f"{round}.arff" for round in ROUNDS}


def extract(
    sources: Paths, output: str | Path, *, reading: Reading | None = None, arff: bool = False
) -> Summary:
    """Write each table to a subfolder of its name. Run again, it reads only what is new or changed."""
    spec = TableSpec.of(reading, results=True, betting=True)
    with hands_folder(output, "extract", sources) as folder:
        found = folder.find(reading)
        return plan_tables(folder, found, spec.for_sources(found), arff=arff)[0].summary


def plan_tables(
    folder: HandsFolder, found: Sequence[Source], spec: TableSpec, *, arff: bool = False
) -> tuple[Gathered, list[dict[str, Path]]]:
    """Read the logs and make the folder's files. It also returns each part's work files, by table."""
    there = [f"{table}/{path.name}" for table in TABLES for path in (folder.path / table).glob("*.parquet")]
    folder.refuse_others([CONTENTS, *there, *(_ARFF.values() if arff else ())])
    gathered = folder.gather(found, spec)
    parts = [part for part in gathered.parts if part.hands]
    derived = _derive(parts, folder.work)
    folder.needed |= {part.id for part in derived}

    names = [f"part-{at:06}.parquet" for at in range(len(parts))]
    files = [
        {table: (part if table in part.checksums else extra).path(folder.work, table) for table in TABLES}
        for part, extra in zip(parts, derived, strict=True)
    ]
    plan = folder.plan
    plan |= {f"{t}/{name}": paths[t].name for t in TABLES for name, paths in zip(names, files, strict=True)}
    if arff:
        plan |= _arff_files(derived, folder)
    contents = Contents(names, gathered.summary, dict(spec.aliases)).text()
    plan[CONTENTS] = digest(contents, plan) + ".json"
    with atomic_file(folder.work / plan[CONTENTS]) as scratch:
        scratch.write_text(contents, encoding="ascii", newline="\n")
    return gathered, files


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


def _arff_files(derived: Sequence[Part], folder: HandsFolder) -> dict[str, str]:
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
