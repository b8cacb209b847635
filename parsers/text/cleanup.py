"""Undoing what trackers, web pages and word processors do to the text of a hand."""

import re
from contextlib import suppress
from dataclasses import replace

from ...schema import Hand, ReadError
from ..format import Entry, formats
from ..options import Reading

_TYPOGRAPHY = str.maketrans("\xa0\u202f–—‘’“”", "  --''\"\"")
# As in "Seat 1: Ann ($50) - VPIP: 24, PFR: 19" or "Seat 1: Ann ($50 in chips) (24.1 / 19.0 / 2.4k)".
_STATISTICS = re.compile(
    r"(?m)^([ \t]*[Ss]eat ?\d+(?::| -) .*?\([^()\n]*\d[^()\n]*\)(?:,? is sitting out)?) *"
    r"(?:[-|] .*\d.*|[-|, ]*[(\[{]?(?i:VPIP|VP|Hands)\b.*|[(\[{][-\d./,|%k ]+[)\]}] *"
    r"|[\d.]+(?:/[-\d.k]+)+ *)$"
)


def parse_entry(entry: Entry, reading: Reading) -> Hand:
    """Parse a hand as it stands, or failing that, cleaned."""
    format = formats()[entry.format]
    try:
        return format.parse(entry, reading)
    except ReadError:
        plain = entry.text.translate(_TYPOGRAPHY)
        bare = _STATISTICS.sub(r"\1", plain)
        if format.start and bare != entry.text:
            with suppress(ReadError):
                hand = format.parse(replace(entry, text=bare), reading)
                if plain != entry.text:
                    hand.repairs.append("typographic spaces, dashes or quotes made plain")
                if bare != plain:
                    hand.repairs.append("a tracker's statistics left out")
                return hand
        raise
