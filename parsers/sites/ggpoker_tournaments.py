"""GGPoker's tournaments. A summary's one total holds the bounties too, and a name holds its buy-in."""

from collections.abc import Iterable

from ..tournaments.format import PLACE, Tournaments, find, first_time, need, whole
from ..tournaments.result import Result


class GGPokerTournaments(Tournaments):
    site = "GGPoker"
    summary_start = r"Tournament #\d+, "
    number = r"\A.*: Tournament #(\w+)"
    name = r"\A.*Tournament #\w+, (.*) (?:Hold'em|Omaha|PLO|Short)"
    buy_in = r"\A.*?([$€£¥][\d.,]*\d)(?![\w.,]| GTD)"

    def summary(self, text: str) -> Iterable[Result]:
        result = Result(
            site=self.site,
            tournament=need(r"#(\d+)", text, "tournament number"),
            name=find(r"#\d+, (.+),", text),
            player=find(r"^\d+\w\w : (.+?), ", text) or "Hero",
            is_owner=True,
            time=first_time(find(r"^Tournament started (.+)", text)),
            field_size=whole(find(r"^(\d[\d,]*) Players", text)),
            entries=1 + (whole(find(r"^You made (\d+) re-entr", text)) or 0),
        )
        result.set_buy_in(need(r"^Buy-in: (.+)", text, "buy-in"))
        place = whole(
            need(rf"^(?:You finished (?:the tournament )?in |(?=\d+\w\w : )){PLACE}", text, "place")
        )
        prize = find(r"received a total of (.+?) ?\.?$", text) or find(r"^\d+\w\w : .+?, (.+)", text)
        if prize is None or "advanced to" in text.lower():
            result.doubt = "the summary gives no prize"
        else:
            result.finish(place, prize)
        return [result]


TOURNAMENTS = [GGPokerTournaments()]
