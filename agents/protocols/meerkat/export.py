"""The files that seat a clone in the Open Meerkat Testbed."""

import re
import shutil
import sysconfig
import unicodedata
from collections.abc import Iterator
from pathlib import Path

_SOURCE = "HoldemmlPlayer.java"
_SETTINGS = """\
PLAYER_CLASS=PlugInOpponent
BOT_PLAYER_CLASS=holdemml.HoldemmlPlayer
AI_NAME=holdemml
PLAYER_NAME={name}
NO_LIMIT=true

# Anything that `holdemml match` takes as an agent. A path starts from this file's folder.
AGENT={name}.clone
# The holdemml command. Write forward slashes, on Windows too.
HOLDEMML={command}
# More options for `holdemml serve`, such as --json.
OPTIONS=--seed 0
"""
_INSTRUCTIONS = """\
# {name} in the Open Meerkat Testbed

In your copy of the testbed (corintio/opentestbed):

1. Copy this folder into `data/bots/`.
2. Copy `{source}` into a new folder, `src/main/java/holdemml/`. One copy serves every clone.
3. In `CashGameConsoleStarter.java`, put `"holdemml/{name}"` among `botNames`. The testbed plays fixed limit
   unless you add `cashGameDescription.setNolimit(true);`. This clone learned {limit}-limit play.
4. Build and run the testbed as usual.

The player starts holdemml itself, and prints its totals when the testbed exits. On another machine, install
holdemml and set `HOLDEMML` in `{name}.pd`. Afterwards, `holdemml rank data/*-history.txt` ranks the bots.
"""


def meerkat_files(clone: Path, name: str, limit: str) -> Iterator[tuple[str, str | bytes]]:
    """Each file's path, within a folder of the clone's name, and its content."""
    # Java reads a .pd file, and passes on arguments, in the machine's own encoding.
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    name = re.sub(r"[^\w-]+", "_", plain).strip("_-") or "clone"
    command = shutil.which("holdemml", path=sysconfig.get_path("scripts")) or "holdemml"
    yield f"{name}/{name}.clone", clone.read_bytes()
    yield f"{name}/{name}.pd", _SETTINGS.format(name=name, command=Path(command).as_posix())
    yield f"{name}/{_SOURCE}", Path(__file__).with_name(_SOURCE).read_bytes()
    yield f"{name}/README.md", _INSTRUCTIONS.format(name=name, source=_SOURCE, limit=limit)
