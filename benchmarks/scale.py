"""Run the stages on a small and a large generated archive, and project them to the paper's, as Markdown.

python benchmarks/scale.py [--hands SMALL LARGE] [--players N] [--project N] [--folder DIR]

The defaults need about 10 GB of disk.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from generated import COPIED, generate, warm_up
from measuring import HOLDEMML, Cost, machine, print_table, run

from holdemml.pipeline.store.duplicates import find_duplicates
from holdemml.pipeline.store.parts import PART_HANDS

CONVERT, EXTRACT, RANK, TRAIN = "`convert`", "`extract`", "`rank`", "`train --top 5`"
GROWTH = {CONVERT: 3, EXTRACT: 8, RANK: 0, TRAIN: 0}
"""Bytes a hand by which memory still grows once every buffer is full, worked out from the code: a flag for
each hand, a record for each file, and the 1/64 of its rows that a sort on disk holds while it merges."""
PLAYER_BYTES = {CONVERT: 0, EXTRACT: 300, RANK: 3000, TRAIN: 3000}
"""The same for each further player: running counts, or a row of the ranking."""
PAPER_PLAYERS = 158_000


def disk(folder: Path) -> int:
    """Hard links count once."""
    files = [path.stat() for path in folder.rglob("*") if path.is_file()]
    return sum({file.st_ino: file.st_size for file in files}.values())


def measure(folder: Path, hands: int, players: int) -> tuple[dict[str, Cost], dict[str, int], int]:
    """What each stage costs on all cores, the bytes that it leaves, and how many players there were."""
    logs, xml, tables, clones = (folder / name for name in ("logs", "xml", "tables", "clones"))
    found = generate(logs, hands, players)
    costs, sizes = {}, {"logs": disk(logs)}
    for stage, output, arguments in (
        (CONVERT, xml, ["convert", logs, "-o", xml]),
        (EXTRACT, tables, ["extract", logs, "-o", tables]),
        (RANK, None, ["rank", tables]),
        (TRAIN, clones, ["train", tables, "--top", 5, "-o", clones]),
    ):
        costs[stage] = cost = run(*HOLDEMML, *arguments, "--json")
        sizes[stage] = disk(output) if output else 0
        print(
            f"{stage} of {hands:,}: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU,"
            f" {cost.peak_bytes / 1e6:.0f} MB of memory, {sizes[stage] / 1e6:.0f} MB of disk",
            file=sys.stderr,
        )
        if logs in arguments:
            summary = json.loads(cost.output)
            assert summary["hands"] == hands and summary["duplicates"] and not summary["problems"], summary
        shutil.rmtree(xml, ignore_errors=True)
    shutil.rmtree(folder)
    return costs, sizes, found


def search_duplicates(keys: int, folder: Path) -> None:
    """The stages' own search, among random keys of which each part repeats some from the part before."""
    rng, planted = np.random.default_rng(0), 0

    def marks() -> Iterator[pa.Table]:
        nonlocal planted
        before = None
        for start in range(0, keys, PART_HANDS):
            rows = rng.integers(-(2**63), 2**63, (2, min(PART_HANDS, keys - start)))
            if before is not None and (count := int(COPIED * rows.shape[1])):
                rows[:, :count] = before[:, -count:]
                planted += count
            before = rows
            yield pa.table({"high": rows[0], "low": rows[1], "place": start + np.arange(rows.shape[1])})

    assert sum(map(len, find_duplicates(marks(), folder))) == planted


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.1f} min" if seconds < 3600 else f"{seconds / 3600:.1f} h"


def gigabytes(size: float) -> str:
    if 0 < size < 1e7:
        return f"{size / 1e6:.1f} MB"
    return f"{size / 1e9:.{2 if size < 1e10 else 0}f} GB" if size else ""


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the stages on generated archives of two sizes.")
    parser.add_argument("--hands", type=int, nargs=2, default=[200_000, 2_000_000], metavar="N")
    parser.add_argument("--players", type=int, default=100_000, metavar="N")
    parser.add_argument("--project", type=int, default=51_000_000, metavar="N", help="hands to project to")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="where to work")
    parser.add_argument("--keys", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    (small, large), goal = options.hands, options.project
    if options.keys:
        return search_duplicates(options.keys, options.folder)
    if not 1000 <= small < large:
        parser.error("--hands takes the smaller size first, and at least 1000")
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        scratch = Path(name)
        warm_up(large, scratch / "warm", train=True)
        first, _, few = measure(scratch / "small", small, options.players)
        second, sizes, many = measure(scratch / "large", large, options.players)
        search = run(sys.executable, __file__, "--keys", goal, "--folder", scratch)

    players = f"{few:,} players" if few == many else f"{few:,} and then {many:,} players"
    print(f"Measured on {machine()}, with {players}.\n")
    rows = []
    for stage in GROWTH:
        pair = first[stage], second[stage]
        cells = [f"{duration(cost.seconds)}, {gigabytes(cost.peak_bytes)}" for cost in pair]
        rows.append([stage, *cells, f"{pair[1].seconds / pair[0].seconds:.1f}"])
    print_table(["time, largest process", f"{small:,} hands", f"{large:,} hands", "times as long"], rows)

    rows = [["the logs", "", "", "", gigabytes(sizes["logs"] * goal / large)]]
    for stage, (before, cost) in ((stage, (first[stage], second[stage])) for stage in GROWTH):
        # Along the line through the two runs.
        slopes = (max(cost[at] - before[at], 0) / (large - small) for at in (0, 1))
        times = [duration(cost[at] + slope * (goal - large)) for at, slope in enumerate(slopes)]
        memory = cost.peak_bytes + GROWTH[stage] * (goal - large)
        memory += PLAYER_BYTES[stage] * max(PAPER_PLAYERS - many, 0)
        size = sizes[stage] * (1 if stage == TRAIN else goal / large)
        rows.append([stage, *times, gigabytes(memory), gigabytes(size)])
    times = duration(search.seconds), duration(search.cpu_seconds)
    rows.append(["finding duplicates alone, measured at full size", *times, gigabytes(search.peak_bytes), ""])
    print_table([f"projected to {goal:,} hands", "time", "core time", "largest process", "disk"], rows)


if __name__ == "__main__":
    main()
