"""What `study` prints as it opens."""

import sys

from ..web.study.workspace import Workspace
from .console import note, say
from .import_summary import counted


def print_opening(space: Workspace, address: str) -> None:
    hands, clones = counted(space.archive.summary.hands, "hand"), counted(len(space.clones), "clone")
    say(f"{hands}, and {clones} in {space.folder}")
    say(f"The study is at {address}")
    sys.stdout.flush()
    note("Press Ctrl-C to leave.")
