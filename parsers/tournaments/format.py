"""What a site provides so that its tournaments' money can be read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from ...schema import ReadError
from .. import values
from ..format import Entry, site_modules
from .result import Result

PLACE = r"(?P<place>\d[\d,]*)(?:st|nd|rd|th|)"
"""A regular expression for a finishing place."""


def plain(text: str) -> str:
    """Without the spaces and dashes of mail and web pages, a terminal's colours, and a crash's NULs."""
    return re.sub(r"\x1b\[[\d;]*m", "", text).replace("\xa0", " ").replace(" – ", " - ").replace("\0", "")


def find(pattern: str | None, text: str) -> str | None:
    """The first group of a pattern's first match. `^` and `$` match at each line."""
    match = re.search(pattern, text, re.MULTILINE) if pattern else None
    return match[1].strip() if match else None


def need(pattern: str, text: str, what: str) -> str:
    if (found := find(pattern, text)) is None:
        raise ReadError(f"the summary is cut short or damaged: it has no {what}")
    return found


def whole(text: str | None) -> int | None:
    return int(re.sub(r"\D", "", text)) if text else None


def first_time(text: str | None) -> str | None:
    """The first time in a text, whether it begins with the year or with the month's name."""
    if numeric := find(f"({values.TIME})", text or ""):
        return values.time_and_zone(numeric)[0]
    worded = re.search(r"([A-Z][a-z]+) (\d\d?),? (\d{4}) (\d\d?):(\d\d)", text or "")
    return values.moment(worded[3], *worded.group(1, 2, 4, 5)) if worded else None


def standings(blank: Result, rows: Iterable[tuple[str, int | None, str]]) -> dict[str, Result]:
    """A result for each name in rows of a name, a place and a prize. With no place, an entry is still in."""
    found: dict[str, Result] = {}
    for name, place, prize in rows:
        result = found[name] = found.get(name) or replace(blank, player=name, entries=0)
        result.entries += 1
        if place:
            result.finish(place, prize)
        else:
            result.doubt = "the summary was written while the player was still in"
    return found


class Tournaments:
    """A site's summaries, and the lines of its hands that speak of money. Most sites need only patterns."""

    site: str
    summary_start: str | None = None
    """A regular expression, with no groups, for the beginning of a summary's first line."""

    # Regular expressions that are searched for in a hand. The first group is the value.
    number: str | None = None
    """The tournament's. A hand without it is from a cash game."""
    name: str | None = None
    buy_in: str | None = None
    owner = r"^Dealt to (.+?):? ?\[ *\w\w,? +\w\w"
    hand_number: str | None = r"#[A-Z]*(\d+)"
    # These are tried on each line, and have the groups `player` and, where there is one, `amount`.
    finish: str | None = None
    """It may also have `place`, or `wins` for the first."""
    bounty: str | None = None
    rebuy: str | None = None

    def summary(self, text: str) -> Iterable[Result]:
        """The result of each player whom a summary names. Raises ReadError."""
        raise NotImplementedError

    def text(self, entry: Entry) -> str:
        """What the patterns are searched in."""
        return entry.text

    def bounties(self, text: str) -> Iterator[tuple[str, str]]:
        """Each player who wins a bounty in a hand, and the amount."""
        for match in re.finditer(self.bounty, text, re.MULTILINE) if self.bounty else ():
            yield match["player"], match["amount"]


@cache
def tournament_formats() -> dict[str, Tournaments]:
    """By site. A module in `sites` adds its own through a `TOURNAMENTS` list."""
    return {one.site: one for module in site_modules() for one in getattr(module, "TOURNAMENTS", ())}
