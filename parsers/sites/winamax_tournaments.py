"""Winamax's tournaments: a summary for each entry, the site's own page of results, and the hands' buy-in."""

import html
import re
from collections.abc import Iterable

from .. import values
from ..tournaments.format import PLACE, Tournaments, find, first_time, need, standings, whole
from ..tournaments.result import Result


class WinamaxTournaments(Tournaments):
    site = "Winamax"
    summary_start = (
        r'Winamax Poker - Tournament summary|<link rel="canonical" href="[^"]*winamax[^"]*/tournament\.php'
    )
    number = r"\AWinamax Poker - Tournament .*\nTable:? '.*\((\d+)\)#"
    name = r'\AWinamax Poker - Tournament "(.*)" buyIn'
    buy_in = r'" buyIn: (.*) level:'
    hand_number = r"HandId: #\d+-\d+-(\d+)"

    def summary(self, text: str) -> Iterable[Result]:
        if text.startswith("<"):
            return self._page(html.unescape(text))
        result = Result(
            site=self.site,
            tournament=need(r"\A.*\((\d+)\)", text, "tournament number"),
            name=find(r"\A.*? : (.*)\(\d+\)", text),
            player=find(r"^Player : (.+)", text),
            is_owner=True,
            entry=f"{find(r'^You played (.+)', text)} {find(r'^You finished (.+)', text)}",
            time=first_time(find(r"^Tournament started (.+)", text)),
            field_size=whole(find(r"^Registered players : (\d+)", text)),
            currency=values.currency(find(r"^Prizepool : (.+)", text) or ""),
        )
        price = need(r"^Buy-In : (.+)", text, "buy-in")
        result.set_buy_in(price)
        if price[-1].isdigit() and not result.currency:
            result.currency = "play"
        for cost, count in (("Rebuy", "rebuys"), ("Addon", "addons")):
            if times := whole(find(rf"^Your {count} : (\d+)", text)):
                result.rebuys += times * result.take(need(rf"^{cost} cost : (.+)", text, f"cost of {count}"))
        if place := whole(find(rf"^You finished in {PLACE}", text)):
            self._finish(result, place, find(r"^You won (.+)", text) or "")
        else:
            need(r"^(You finished)", text, "place")
            result.doubt = "the summary gives no place"
        return [result]

    @staticmethod
    def _finish(result: Result, place: int, won: str) -> None:
        for part in won.split(" + "):
            if part.startswith("Bounty "):
                result.bounties += result.take(part)
                part = ""
            result.finish(place, part)
        result.cashes = min(result.cashes, 1)
        # A satellite named for a ticket of 10€ has been seen to pay "Ticket 1000€".
        if result.ticket_value and f"Ticket {(result.ticket_value / 100).normalize():f}€" in (
            result.name or ""
        ):
            result.ticket_value /= 100
            result.repair = f"{result.ticket} is read as cents, as the tournament's name has it"

    def _page(self, text: str) -> Iterable[Result]:
        """The page lists every player, and does not say who saved it."""
        start = re.search(r"tournoi : (\d\d)-(\d\d)-(\d{4}) (\d\d):(\d\d)", text)
        blank = Result(
            site=self.site,
            tournament=need(r"\?ID=(\d+)", text, "tournament number"),
            name=find(r"<h1>(.*?)</h1>", text),
            time=values.moment(*start.group(3, 2, 1, 4, 5)) if start else None,
            field_size=whole(find(r"joueurs inscrits : (\d+)", text)),
        )
        blank.set_buy_in(need(r"Buy-in : ([^<]+)", text, "buy-in"))
        rows = re.findall(r"<tr><td[^>]*>(\d+)</td><td[^>]*>([^<]+)</td><td[^>]*>([^<]*)</td>", text)
        prizes = [(name, int(place), prize.removeprefix("0,00€ / ")) for place, name, prize in rows]
        return [blank, *standings(blank, prizes).values()]


TOURNAMENTS = [WinamaxTournaments()]
