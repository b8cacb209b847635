"""PokerStars' tournaments: the client's summaries, the mailed ones, and the lines in the hands."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal

from ...format import Entry, known_site
from ...tournaments.format import PLACE, Tournaments, find, first_time, need, standings, whole
from ...tournaments.result import Result, amounts_in, money
from .languages import in_english
from .read import SKINS

_BRANDS = "PokerStars|Full Tilt|Run It Once"
# A place, a name, the number of a re-entry, a country, and what became of the player.
_ROW = re.compile(
    r"^(\d+): (.+?)(?: \[\d+\])? \((?:[^()]|\([^()]*\))*\), *(.*)$|^(\d+): ([^,\n]+),? *(.*)$", re.M
)
_PLAYER = r"(?P<player>(?:(?!: | said, ).)+?)"
_SPLIT = re.compile(r"^([^:\n]+) split the (.+) bounty for eliminating ", re.M)


class PokerStarsTournaments(Tournaments):
    site = "PokerStars"
    summary_start = rf"(?:{_BRANDS}|{SKINS})(?: Poker|) Tournament #\d+, "
    number = r"\A.*(?i:Tournament) #(\w+)"
    buy_in = r"\A.*(?i:Tournament) #\w+, +(Freeroll|[^\sA-Z]*\d[^\sA-Z]*(?: ?(?:[A-Z]{3}|SC)\b)?)"
    finish = (
        rf"^{_PLAYER} (?:(?P<wins>wins)|finished) the tournament(?: in {PLACE} place)?"
        r"(?: and (?:receive[sd]|w[oi]ns?) (?P<amount>.+?))?(?: - congratulations!|\.)? *$"
    )
    bounty = (
        rf"^{_PLAYER} wins (?:the )?(?P<amount>\S+) (?:bounty )?"
        r"for (?:eliminating|splitting) "
    )
    rebuy = (
        rf"^{_PLAYER} (?:re-buys|takes the add-on) and receives [\d,]+ chips"
        r" for (?P<amount>.+)"
    )

    def text(self, entry: Entry) -> str:
        return in_english(entry.text)

    def bounties(self, text: str) -> Iterator[tuple[str, str]]:
        yield from super().bounties(text)
        for names, bounty in _SPLIT.findall(text):
            share = money(bounty).amount / len(names.split(", "))
            sign = re.sub(r"[\d.,]", "", bounty)
            for name in names.split(", "):
                yield name, f"{sign}{share.quantize(Decimal('0.01'), ROUND_DOWN)}"

    def summary(self, text: str) -> Iterable[Result]:
        brand = find(f"\\A({_BRANDS})", text) or self.site
        blank = Result(
            site=known_site(brand) or brand,
            tournament=need(r"#(\d+)", text, "tournament number"),
            name=find(r"#\d+, (.+)", text),
            time=first_time(find(r"^Tournament started (.+)", text)),
            field_size=whole(find(r"^(\d[\d,]*) players", text)),
        )
        blank.set_buy_in(find(r"^(Freeroll)", text) or need(r"^Buy-In: (.+)", text, "buy-in"))
        # What a knockout's buy-ins put up as bounties is left out of its prize pool.
        pool = amounts_in(find(r"^Total Prize Pool: (.+)", text) or "")
        paid_in = (blank.field_size or 0) * ((blank.buy_in or 0) - (blank.fee or 0))
        blank.lacks_bounties = bool(pool) and 0 < 10 * pool[0] < 9 * paid_in
        rows = [_row(*(row[:3] if row[0] else row[3:])) for row in _ROW.findall(text)]
        results = standings(blank, rows)
        place = whole(find(rf"^You finished (?:the tournament )?in {PLACE}", text))
        # Players who go out in one hand can share a place, and then the summary does not say who is who.
        placed = {name for name, at, _ in rows if place and at == place}
        name = find(r"^Dear (.+),$", text) or (placed.pop() if len(placed) == 1 else None)
        if name is None:
            return [blank, *results.values()]
        if name not in results:
            results[name] = replace(blank, player=name)
            if place:
                results[name].finish(place, find(r"An? (\S+ ?[\d.,]*\d) award has been credited", text) or "")
        owner = results[name]
        owner.is_owner = True
        if rebuys := find(r"^You made .* for a total of (.+?)\.?$", text):
            owner.rebuys = owner.take(rebuys)
        if bounties := find(r"^You collected .*bount.* for a total of (.+?)\.?$", text):
            owner.bounties, owner.lacks_bounties = owner.take(bounties), False
        return results.values()


def _row(place: str, name: str, fate: str) -> tuple[str, int | None, str]:
    prize = re.sub(r" ?\([\d.,]+%\)", "", fate).strip("() ")
    return name, None if prize == "still playing" else int(place), prize


TOURNAMENTS = [PokerStarsTournaments()]
