"""Full Tilt's tournaments. The hands give a buy-in only where it is part of the tournament's name."""

import re
from collections.abc import Iterable

from ..tournaments.format import Tournaments, find, first_time, need, standings, whole
from ..tournaments.result import Result

_ROW = re.compile(r"^(?:(\d+): |Still Playing - )(?!\[Player not loaded)([^,\n]+)(?:, (.+))?$", re.M)
_PAID = 0.5
"""No place beyond this share of the field is paid."""
_FIRST_HAND = re.compile(r"^Full ?Tilt ?Poker Game #", re.M)


class FullTiltTournaments(Tournaments):
    site = "Full Tilt"
    summary_start = r"Full Tilt Poker(?:\.\w+|) Tournament Summary"
    number = r"\A.*\((\d+)\), (?:Table|Match) "
    name = r"\A.*?#\d+: (.*) \(\d+\), "
    buy_in = r"\A.*?([$€£][\d.,]+ ?\+ ?[$€£][\d.,]*\d|Freeroll)"

    def summary(self, text: str) -> Iterable[Result]:
        text = _FIRST_HAND.split(text, 1)[0]
        blank = Result(
            site=self.site,
            tournament=need(r"\A.*\((\d{5,})\)", text, "tournament number"),
            name=find(r"Summary (.*) \(\d{5,}\)", text),
            entry=find(r"\A.*\d\) (Match \d+)", text) or "",
            time=first_time(find(r"^Tournament started: (.+)", text)),
            field_size=whole(find(r"^(\d[\d,]*) Entries", text)),
        )
        blank.set_buy_in(need(r"^Buy-In: (.+)", text, "buy-in"))
        rows = [
            (name, whole(place), prize.removesuffix(" (Cashout)"))
            for place, name, prize in _ROW.findall(text)
        ]
        results = standings(blank, rows)
        name = find(r"^(.+?) (?:finished in \d|performed \d|received \d+ Knockout)", text)
        places = re.findall(r"\d+", find(r"^.+? finished in (\d.*)", text) or "")
        if name and name not in results and places:  # the list of players can be incomplete
            results |= standings(blank, [(name, int(place), "") for place in places])
            if min(map(int, places)) <= _PAID * (blank.field_size or 0):
                results[name].doubt = "the summary's list of prizes is incomplete"
        if name not in results:
            return [blank, *results.values()]
        owner = results[name]
        owner.is_owner = True
        for kind in ("Rebuy", "Add-On"):
            # The second and third chances of some tournaments are rebuys that cost nothing.
            times, price = whole(find(rf" performed (\d+) {kind}", text)), find(rf"^{kind}: (.+)", text)
            if times and price:
                owner.rebuys += times * owner.take(price)
        if knockouts := whole(find(r" received (\d+) Knockout Bounty", text)):
            owner.bounties = knockouts * owner.take(need(r"^Knockout Bounty: (.+)", text, "bounty"))
        return results.values()


TOURNAMENTS = [FullTiltTournaments()]
