"""`extract.json`: what a folder of tables says of itself. Written last, it marks the folder as whole."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ...parsers import Problem, Summary
from ...schema import ROUNDS, Player, UsageError
from ...schema.files import KEPT
from ...schema.sources import is_litter
from ..messages import warn
from .tables import FORMAT, check_format

CONTENTS = "extract.json"
TABLES = ("hands", "results", "counts", *ROUNDS)


class Contents(NamedTuple):
    parts: list[str]
    """The names of the files, the same in each table's folder."""
    summary: Summary
    aliases: dict[Player, Player]

    def text(self) -> str:
        saved = {"format": FORMAT, "parts": self.parts, **vars(self.summary)}
        return json.dumps(saved | {"aliases": sorted(self.aliases.items())}, indent=1) + "\n"


def is_extracted(path: Path) -> bool:
    return (path / CONTENTS).is_file() or any((path / "hands").glob("part-*.parquet"))


def warn_of_others(folder: Path) -> None:
    """A folder of tables stands for them alone, so logs that lie beside them would be missed in silence."""
    ours = {CONTENTS, *TABLES, *[f"{round}.arff" for round in ROUNDS]}
    names = [path.name for path in folder.iterdir() if path.suffix != KEPT and not is_litter(path.name)]
    if others := sorted(set(names) - ours):
        more = f" and {len(others) - 1:,} more" * (len(others) > 1)
        warn(f"only the tables in {folder} are read, and not {others[0]}{more}: keep logs in another folder")


def read_contents(folder: Path) -> Contents:
    try:
        saved = json.loads((folder / CONTENTS).read_bytes())
        check_format(folder, saved["format"])
        summary = Summary(
            int(saved["hands"]),
            int(saved["duplicates"]),
            Counter(saved["skipped"]),
            Counter(saved["repairs"]),
            [Problem(*problem) for problem in saved["problems"]],
        )
        aliases = {Player(*account): Player(*person) for account, person in saved["aliases"]}
        parts = [Path(part).name for part in saved["parts"]]
    except UsageError:
        raise
    except (OSError, ValueError, KeyError, TypeError):
        raise UsageError(
            f"{folder} has no sound {CONTENTS}: run `holdemml extract` again to finish it"
        ) from None
    for part in parts:
        if not (path := folder / "hands" / part).is_file():
            raise UsageError(f"{path} is missing: run `holdemml extract` again")
    return Contents(parts, summary, aliases)
