"""Time searches beside `rank` on a large archive of extracted tables, as Markdown.

python benchmarks/search.py [--hands N] [--distinct N] [--folder DIR]

To save extracting them all, a smaller generated archive is listed again and again. Its few players make
`rank` quicker than it would be, and make no difference to a search.
"""

import argparse
import json
import tempfile
from pathlib import Path

from generated import generate
from measuring import HOLDEMML, machine, print_table, run

SEARCHES = [
    ["--player", "player3", "--sort", "net"],
    ["--line", "r c / x b50-80%", "--texture", "rainbow"],
    ["--line", "r", "--sort", "pot"],
    ["--cards", "QQ+,AK", "--position", "BTN"],
]


def archive(folder: Path, hands: int, distinct: int) -> Path:
    if not (contents := folder / "tables" / "extract.json").exists():
        generate(folder / "logs", distinct, distinct // 10)
        run(*HOLDEMML, "extract", folder / "logs", "-o", contents.parent, "--jobs", 1)
        saved, copies = json.loads(contents.read_text()), hands // distinct
        contents.write_text(
            json.dumps(saved | {"parts": saved["parts"] * copies, "hands": distinct * copies})
        )
    return contents.parent


def main() -> None:
    parser = argparse.ArgumentParser(description="Time searches beside `rank`.")
    parser.add_argument("--hands", type=int, default=2_000_000, metavar="N")
    parser.add_argument("--distinct", type=int, default=20_000, metavar="N")
    parser.add_argument(
        "--folder", type=Path, metavar="DIR", help="where to keep the archive for another run"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = archive(options.folder or Path(scratch), options.hands, options.distinct)
        ranking = run(*HOLDEMML, "rank", tables, "--json", "--jobs", 1)

        def rows():
            yield ["`rank`", "", f"{ranking.cpu_seconds:.1f} s", "1", f"{ranking.peak_bytes / 1e6:.0f} MB"]
            for words in SEARCHES:
                cost = run(*HOLDEMML, "hands", tables, *words, "--json", "--jobs", 1)
                typed = " ".join(["hands", *[f'"{word}"' if " " in word else word for word in words]])
                figures = f"{cost.cpu_seconds:.1f} s", f"{cost.cpu_seconds / ranking.cpu_seconds:.2f}"
                found = json.loads(cost.output)["count"]
                yield [f"`{typed}`", f"{found:,}", *figures, f"{cost.peak_bytes / 1e6:.0f} MB"]

        print(f"Measured on {machine()}, with {options.hands:,} hands.\n")
        print_table(["command", "hands found", "CPU", "beside `rank`", "memory"], rows())


if __name__ == "__main__":
    main()
