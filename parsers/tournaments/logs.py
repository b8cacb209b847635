"""Results from the hands' own text: the header's buy-in, and lines of rebuys, bounties and places."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...schema import Hand, ReadError
from ..format import Entry, formats
from ..options import Reading
from ..reader import Accepted, read_entry
from .format import Tournaments, find, first_time, plain, tournament_formats, whole
from .result import Result

_MENTION = re.compile(r"(?i)tourn|trny|, Table \d")


@dataclass
class _Player:
    """Each event is kept under its hand's number, so that a copy of a hand adds nothing."""

    last_hand: int = -1
    """Of the hands in which they were the owner."""
    finishes: dict[int, tuple[int | None, str]] = field(default_factory=dict)
    bounties: dict[int, list[str]] = field(default_factory=dict)
    rebuys: dict[int, list[str]] = field(default_factory=dict)


@dataclass
class _Tournament:
    blank: Result
    players: dict[str | None, _Player] = field(default_factory=lambda: defaultdict(_Player))


class LogResults:
    """Gathers hands, of any game and in any order, into results."""

    def __init__(self, reading: Reading) -> None:
        self._reading = Reading(site=reading.site, hero=reading.hero, game=reading.game)
        self._tournaments: dict[tuple[str, str], _Tournament] = {}

    def _hand(self, entry: Entry) -> Hand | None:
        found = read_entry(entry, self._reading)
        return found.hand if isinstance(found, Accepted) else None

    def add(self, entry: Entry) -> None:
        site = tournament_formats().get(getattr(formats()[entry.format], "site", ""))
        if site is None or site.number is None:
            self._add_plain(entry)
        elif number := find(site.number, text := plain(site.text(entry))):
            tournament = self._tournament(site.site, number, entry)
            self._read_header(site, tournament.blank, entry, text)
            self._read_lines(site, tournament, text)

    def _tournament(self, site: str, number: str, entry: Entry) -> _Tournament:
        if (site, number) not in self._tournaments:
            blank = Result(site=site, tournament=number, source="log", file=entry.file)
            self._tournaments[site, number] = _Tournament(blank)
        return self._tournaments[site, number]

    def _add_plain(self, entry: Entry) -> None:
        """A format that says nothing of money still shows that a tournament was played."""
        if _MENTION.search(entry.text) and (hand := self._hand(entry)) and hand.tournament:
            tournament = self._tournament(hand.site, hand.tournament, entry)
            tournament.blank.time = tournament.blank.time or hand.time
            tournament.players[None if hand.hero is None else hand.seats[hand.hero].name].last_hand = 0

    def _read_header(self, site: Tournaments, blank: Result, entry: Entry, text: str) -> None:
        if blank.time is None:
            hand = self._hand(entry)
            blank.name = find(site.name, text)
            with suppress(ReadError):
                blank.site, blank.time = (hand.site, hand.time) if hand else (blank.site, first_time(text))
        if blank.buy_in is None and (price := find(site.buy_in, text)):
            with suppress(ReadError):  # the result is then listed as lacking its buy-in
                blank.set_buy_in(price)

    def _read_lines(self, site: Tournaments, tournament: _Tournament, text: str) -> None:
        number, players = whole(find(site.hand_number, text)) or 0, tournament.players
        owner = players[find(site.owner, text) or self._reading.hero]
        owner.last_hand = max(owner.last_hand, number)
        for match in re.finditer(site.finish, text, re.MULTILINE) if site.finish else ():
            parts = match.groupdict()
            place = 1 if parts.get("wins") else whole(parts.get("place"))
            players[parts["player"]].finishes[number] = place, parts.get("amount") or ""
        bounties, rebuys = defaultdict(list), defaultdict(list)
        for name, amount in site.bounties(text):
            bounties[name].append(amount)
        for match in re.finditer(site.rebuy, text, re.MULTILINE) if site.rebuy else ():
            rebuys[match["player"]].append(match["amount"])
        for name in bounties | rebuys:
            players[name].bounties[number], players[name].rebuys[number] = bounties[name], rebuys[name]

    def results(self) -> Iterator[Result]:
        """One for each owner, and for each other player who was seen to finish."""
        for tournament in self._tournaments.values():
            players = tournament.players
            owned = any(name and player.last_hand >= 0 for name, player in players.items())
            for name, player in players.items():
                if player.finishes or (player.last_hand >= 0 and (name or not owned)):
                    yield _result(
                        replace(tournament.blank, player=name, is_owner=player.last_hand >= 0), player
                    )


def _result(result: Result, player: _Player) -> Result:
    try:
        for place, prize in player.finishes.values():
            result.finish(place, prize)
        for amount in [amount for amounts in player.bounties.values() for amount in amounts]:
            result.bounties += result.take(amount)
        for amount in [amount for amounts in player.rebuys.values() for amount in amounts]:
            result.rebuys += result.take(amount)
    except ReadError as error:
        result.doubt = str(error)
    if (
        result.prize is not None
        and not result.rebuys
        and re.search(r"(?i)re-?buy|\bR[/+]A\b", result.name or "")
    ):
        result.doubt = "it has no summary, and the hands do not give the rebuys"
    # One who plays on after finishing has entered again, and that entry has no result yet.
    unfinished = player.last_hand > max(player.finishes, default=-1)
    result.entries = len(player.finishes) + unfinished
    if unfinished:
        result.prize = None
    return result
