"""What every log format provides, and the list of them."""

import pkgutil
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from ..schema import Hand
from ..schema.hand import hand_key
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
    """A log format. A file is split into entries in one process, and the entries are parsed in many.

    A format whose hands stand alone defines `start`. One that wraps them in XML, JSON or CSV defines
    `recognises`, `split` and `outer_start`.
    """

    name: str
    start: str | None = None
    """A regular expression, with no named groups, for the beginning of a hand's first line.

    Every line of every log is tried against it, so it should fail quickly: begin with plain text, and write
    an optional opening as `(?:...|)`, which is several times faster than `(?:...)?`.
    """
    one_line = False
    """Whether a hand is its `start` line alone, so that any other line but a comment is a fault."""
    summary: str | None = None
    """A regular expression for the first line of a tournament summary, which holds no hands."""
    outer_start: str | None = None
    """As `start`, for the first line of the structure: it finds one that follows another format's text."""

    # Facts about the room, for a format that also has a `site`. They apply to its hands in any format.
    other_names: tuple[str, ...] = ()
    """What other programs call the site."""
    nicknames = False
    """Whether players type a name for each game, so that like names may be one person."""
    ids_repeat = False
    """Whether a hand's number may be used again at another table or tournament."""
    short_post_is_live = False
    """Whether a newcomer's post of less than a big blind counts toward a call."""
    wins_include_uncalled = False
    """Whether winnings always include the winner's uncalled bet."""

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


def _plain(site: str) -> str:
    return re.sub(r"\W|poker|network$", "", site.casefold())


@cache
def _rooms() -> dict[str, Format]:
    rooms = [(site, f) for f in reversed(formats().values()) if (site := getattr(f, "site", None))]
    return {_plain(name): f for site, f in rooms for name in (site, *f.other_names)}


@lru_cache(maxsize=256)
def room(site: str) -> Format | None:
    """The format of a site whose own logs are read, by any of the site's names."""
    return _rooms().get(_plain(site))


def known_site(name: str) -> str | None:
    """Our name for a site whose own logs are read, so that its players and hands are the same in both."""
    return getattr(room(name), "site", None)


def site_key(hand: Hand) -> str:
    """The key of a hand that has its site's own number."""
    if (format := room(hand.site)) and format.ids_repeat:
        place = hand.tournament or hand.table or " ".join(sorted([seat.name for seat in hand.seats]))
        return hand_key(replace(hand, id=f"{hand.id} {place}"))
    return hand_key(hand)


def renew_key(hand: Hand) -> None:
    """The first release stored keys of the number alone, which would not match the same hands in a log."""
    if (format := room(hand.site)) and format.ids_repeat and hand.key == hand_key(hand):
        hand.key = site_key(hand)
