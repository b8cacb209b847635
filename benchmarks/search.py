"""Time searches and the pages of `study` beside `rank` on a large archive of extracted tables, as Markdown.

python benchmarks/search.py [--hands N] [--distinct N | --logs SOURCE] [--folder DIR]

To save extracting them all, the parts of a smaller archive are listed again and again: a generated one, or
your own logs. Its few players make `rank` quicker than it would be, and make no difference to a search.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from generated import generate
from measuring import HOLDEMML, Cost, machine, print_table, run

SEARCHES = [
    ["--player", "NAME", "--sort", "net"],
    ["--line", "BTN r BB c / x b25-80%", "--texture", "rainbow"],
    ["--line", "r", "--sort", "pot"],
    ["--cards", "QQ+,AK", "--position", "BTN"],
]
"""NAME is whoever played most."""
PAGES = {
    "Players": "players",
    "Results": "player/results",
    "Statistics": "player/statistics",
    "Ranges": "player/cards",
    "a hand": "hand",
    "Spot": "spot",
}

# Prints the CPU of each page in turn, and the peak of memory so far.
_STUDY = """
import resource, sys, time
from pathlib import Path
from urllib.parse import parse_qsl
from holdemml.pipeline import open_archive
from holdemml.pipeline.web.study.routes import VIEWS
from holdemml.pipeline.web.study.workspace import Workspace
tables, query, *pages = sys.argv[1:]
with open_archive(tables) as archive:
    space = Workspace(archive, [Path(tables)], Path(tables, "clones"), None)
    for page in pages:
        start = time.process_time()
        VIEWS[page](space, dict(parse_qsl(query)))
        print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def archive(folder: Path, hands: int, distinct: int, logs: Path | None) -> tuple[Path, int]:
    """The tables, and how many hands they list."""
    if not (contents := folder / "tables" / "extract.json").exists():
        if not logs:
            generate(logs := folder / "logs", distinct, distinct // 10)
        run(*HOLDEMML, "extract", logs, "-o", contents.parent, "--jobs", 1)
    saved = json.loads(contents.read_text())
    if (copies := -(-hands // saved["hands"])) > 1:
        saved |= {"parts": saved["parts"] * copies, "hands": saved["hands"] * copies}
        contents.write_text(json.dumps(saved))
    return contents.parent, saved["hands"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time searches and the pages of `study` beside `rank`.")
    parser.add_argument("--hands", type=int, default=2_000_000, metavar="N")
    parser.add_argument("--distinct", type=int, default=20_000, metavar="N")
    parser.add_argument("--logs", type=Path, metavar="SOURCE", help="repeat these, and generate none")
    parser.add_argument(
        "--folder", type=Path, metavar="DIR", help="where to keep the archive for another run"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables, hands = archive(
            options.folder or Path(scratch), options.hands, options.distinct, options.logs
        )
        ranking = run(*HOLDEMML, "rank", tables, "--by", "hands", "--json", "--jobs", 1)
        name = json.loads(ranking.output)["players"][0]["player"]

        def figures(cost: Cost) -> list[str]:
            beside = cost.cpu_seconds / ranking.cpu_seconds
            return [f"{cost.cpu_seconds:.1f} s", f"{beside:.2f}", f"{cost.peak_bytes / 1e6:.0f} MB"]

        def rows():
            yield ["`rank`", "", *figures(ranking)]
            found = []
            for words in SEARCHES:
                given = [name if word == "NAME" else word for word in words]
                cost = run(*HOLDEMML, "hands", tables, *given, "--json", "--jobs", 1)
                typed = " ".join(["hands", *[f'"{word}"' if " " in word else word for word in words]])
                found.append(json.loads(cost.output))
                yield [f"`{typed}`", f"{found[-1]['count']:,}", *figures(cost)]
            query = urlencode({"name": name, "key": found[0]["hands"][0]["key"]})
            lines = run(sys.executable, "-c", _STUDY, tables, query, *PAGES.values()).output.splitlines()
            for title, line in zip(PAGES, lines, strict=True):
                seconds, peak = map(float, line.split())
                peak = int(peak) * (1 if sys.platform == "darwin" else 1024)
                yield [f"`study`: {title}", "", *figures(Cost(seconds, seconds, peak, ""))]

        print(f"Measured on {machine()}, with {hands:,} hands.\n")
        print_table(["command", "hands found", "CPU", "beside `rank`", "memory"], rows())


if __name__ == "__main__":
    main()
