"""888's tournaments: its summaries, and the buy-in in each hand's header."""

import re
from collections.abc import Iterable

from ...schema import ReadError
from ..tournaments.format import Tournaments, find, need, whole
from ..tournaments.result import Result


class PacificTournaments(Tournaments):
    site = "888"
    summary_start = r"\*{5} (?:[\w.]+ |)Tournament Summary \*{5}"
    number = r"^Tournament #(\d+)"
    buy_in = r"^Tournament #\d+ (.+?)(?: - Table| \d+ Max| \()"
    hand_number = r"for Game (\d+)"

    def summary(self, text: str) -> Iterable[Result]:
        if not (end := re.search(r"^(.+) finished (\d+)/(\d+)(?: and won (.+))?$", text, re.MULTILINE)):
            raise ReadError("the summary is cut short or damaged: it has no place")
        number = need(r"^Tournament ID: (\d+)", text, "tournament number")
        result = Result(
            site=self.site,
            tournament=number,
            player=end[1],
            is_owner=True,
            entry=end[2],
            field_size=int(end[3]),
        )
        result.set_buy_in(need(r"^Buy-In: (.+)", text, "buy-in"))
        for cost, kind in (("Rebuy", "rebuy"), ("Add-On", "add-on")):
            if times := whole(find(rf" performed (\d+) {kind}", text)):
                result.rebuys += times * result.take(need(rf"^{cost}: (.+)", text, f"cost of a {kind}"))
        result.finish(int(end[2]), end[4] or "")
        return [result]


TOURNAMENTS = [PacificTournaments()]
