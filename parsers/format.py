"""What every log format provides, and the list of them."""

import pkgutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from ..schema import Hand
from .options import Reading


@dataclass(slots=True)
class Entry:
    """The text of one hand, not yet parsed. Entries can be sent to other processes."""

    format: str
    file: str
    line: int
    """Of the first line of `text`, counted from 1."""
    text: str
    context: Any = None
    """Whatever else of the file the hand needs, such as a header or the owner's name."""
    repairs: tuple[str, ...] = ()
    id: str | None = None
    """Set by `parse` as soon as it is known, so that a rejection can name the hand."""


class Problem(NamedTuple):
    """A rejected hand, or with no `line`, a file that could not be read."""

    file: str
    line: int | None
    hand: str | None
    reason: str


class Format:
    """A way to write hands. Cutting a file into entries is cheap; parsing them is shared out.

    A format whose hands stand alone gives `start`. One with a structure around them gives `recognises`,
    `split` and `outer_start`.
    """

    name: str
    start: str | None = None
    """A regular expression, with no named groups, for the beginning of a hand's first line."""
    one_line = False
    """Whether a hand is its `start` line alone, so that any other line but a comment is a fault."""
    summary: str | None = None
    """A regular expression for the first line of a tournament summary, which holds no hands."""
    outer_start: str | None = None
    """As `start`, for the first line of the structure: it finds one that follows another format's text."""

    def context(self, head: str) -> Any:
        """For a format with `start`: what its entries need of the file's opening text."""
        return None

    def recognises(self, head: str) -> bool:
        """Whether text that begins like this is in this format."""
        return False

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        """Cut a recognised file into entries. The blocks are its text, in whole lines that end in LF.

        Raise ReadError to give up on the rest of the file.
        """
        raise NotImplementedError

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        """The hand, with its key; the reader validates it. Raises HandError or Skipped."""
        raise NotImplementedError


def site_modules() -> list[ModuleType]:
    """Every module under `sites` and `formats`."""
    folders = [import_module(f"{__package__}.{folder}") for folder in ("sites", "formats")]
    names = [m.name for one in folders for m in pkgutil.walk_packages(one.__path__, f"{one.__name__}.")]
    return [import_module(name) for name in sorted(names, key=lambda name: name.split(".")[3:])]


@cache
def formats() -> dict[str, Format]:
    """Every format by name. A module in `sites` adds its own through a `FORMATS` list."""
    return {format.name: format for module in site_modules() for format in getattr(module, "FORMATS", ())}
