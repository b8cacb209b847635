"""Bovada's tournaments. The buy-in is in the file's name or a `Table Info` line; the rest is in the hands."""

import re
from pathlib import PureWindowsPath

from ..format import Entry
from ..tournaments.format import PLACE, Tournaments
from .bovada import HERO

_OWNER = re.compile(r"^[^:\n]* \[ME\] : ", re.MULTILINE)


class BovadaTournaments(Tournaments):
    site = "Bovada"
    number = r"\A.*Tournament #([\w-]+)"
    name = r"^File: .*?[MS]TT - (.+) - (?:TT)?\$[\d.,]+-"
    buy_in = r"(?:, Buyin: |^File: .* - (?:TT)?)(\$[\d.,]+[-+]\$?[\d.,]*\d)"
    owner = rf"^({HERO}) : "
    finish = rf"^(?P<player>{HERO}) : Ranking {PLACE}(?:\s+{HERO} : Prize \w+ \[(?P<amount>.+)\])?"
    bounty = rf"^(?P<player>{HERO}) : BOUNTY PRIZE \[(?P<amount>.+)\]"

    def text(self, entry: Entry) -> str:
        """The owner's position changes from hand to hand, so it is replaced by one name."""
        return f"{_OWNER.sub(f'{HERO} : ', entry.text)}\nFile: {PureWindowsPath(entry.file).name}"


TOURNAMENTS = [BovadaTournaments()]
