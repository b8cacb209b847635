"""iPoker's tournaments. A session's header has the buy-in, and the place and prize once they are known."""

import re

from ..format import Entry
from ..tournaments.format import Tournaments, find
from ..tournaments.result import amounts_in


class IPokerTournaments(Tournaments):
    site = "iPoker"
    number = r"^number: (.+)"
    name = r"^tournamentname: (.+)"
    buy_in = r"^price: (.+)"
    owner = r"^nickname: (.+)"
    hand_number = None
    finish = r"^finish: (?P<player>.+)\t(?P<place>[1-9]\d*)\t(?P<amount>.*)"
    rebuy = r"^rebuy: (?P<player>.+)\t(?P<amount>.+)"

    def text(self, entry: Entry) -> str:
        """The header's fields, one a line. Every hand of a session says the same."""
        header: dict[str, str] = entry.context
        if not (header.get("tournamentname") or header.get("tournamentcode")):
            return ""
        owner, unit = (
            header.get("nickname", ""),
            header.get("tournamentcurrency") or header.get("currency", ""),
        )
        unit = unit if header.get("mode", "real") == "real" else ""
        number = header.get("tournamentcode") or find(r"(\d{6,})(?!.*\d{6})", header.get("tablename", ""))
        price = next(
            (header[key] for key in ("buyin", "totalbuyin") if re.search(r"\d", header.get(key, ""))), ""
        )
        prize = header.get("win") if amounts_in(header.get("win", "")) else "0"
        lines = [
            f"number: {number or header['tournamentname']}",
            *[f"{key}: {header[key]}" for key in ("tournamentname", "nickname") if key in header],
            f"price: {price} {unit}",
            f"finish: {owner}\t{header.get('place')}\t{prize} {unit}",
        ]
        for kind in ("rebuy", "addon"):
            times, cost = header.get(f"{kind}s", ""), header.get(f"total{kind}cost")
            if cost and times.isdecimal():
                lines += [f"rebuy: {owner}\t{cost} {unit}"] * min(int(times), 1000)
        return "\n".join(lines)


TOURNAMENTS = [IPokerTournaments()]
