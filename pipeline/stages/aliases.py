"""Proposing which accounts are one person."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ...parsers import Reading
from ...parsers.identity.aliases import COLUMNS, escaped, read_aliases
from ...schema import Player
from ...schema.files import Paths, as_paths, refuse_to_overwrite, whole_file
from ...schema.frames import Records
from ..archive import Archive, open_archive

NICKNAME_SITES = frozenset({"PokerNow"})
"""Where a player types any name on sitting down. Elsewhere a name is an account, and stays."""
_SHORTEST_STEM = 3
_SHORTEST_SHARED_NAME = 5


class Proposal(NamedTuple):
    """A row of the aliases file. With no `person`, the account is left alone."""

    site: str
    name: str
    person: str
    hands: int
    why: str


@dataclass
class _Evidence:
    """What the hands on nickname sites show."""

    by_id: dict[tuple[str, str], Counter[Player]] = field(default_factory=lambda: defaultdict(Counter))
    met: dict[Player, set[Player]] = field(default_factory=lambda: defaultdict(set))
    """Everyone who sat with a player, that player included."""
    accounts: Counter[Player] = field(default_factory=Counter)


def _gather(archive: Archive, hands: Counter[Player]) -> _Evidence:
    sites = {site for site in {player.site for player in hands} if NICKNAME_SITES & set(site.split("+"))}
    evidence = _Evidence()
    for hand, players, _ in archive.hands({p for p in hands if p.site in sites}) if sites else ():
        for seat, player in zip(hand.seats, players, strict=True):
            if player.site in sites and not seat.anonymous:
                evidence.met[player].update(players)
                evidence.accounts[Player(hand.site, seat.name)] += 1
                if seat.account:
                    evidence.by_id[hand.site, seat.account][player] += 1
    return evidence


def _stem(name: str) -> str:
    """A name without its case, punctuation or the number at its end: "Ann B. (2)" gives "annb"."""
    return re.sub(r"[\W_]", "", re.sub(r"[\W\d_]+$", "", name.casefold()))


def _links(evidence: _Evidence, hands: Counter[Player]) -> Iterator[tuple[Player, Player, str]]:
    """Pairs that may be one person, the likeliest first: a device is sometimes lent for a few hands."""
    shared: Counter[tuple[Player, Player]] = Counter()
    for players in evidence.by_id.values():
        for one, other in combinations(sorted(players), 2):
            shared[one, other] += min(players[one], players[other])
    for one, other in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        yield one, other, "same id as"
    stems = defaultdict(list)
    for player in sorted(evidence.met, key=lambda player: (-hands[player], player)):
        if len(stem := _stem(player.name)) >= _SHORTEST_STEM:
            stems[stem].append(player)
    for players in stems.values():
        for one, other in combinations(players, 2):
            yield one, other, "name like"


def _join(evidence: _Evidence, hands: Counter[Player]) -> tuple[list[list[Player]], dict[Player, list[str]]]:
    """Every group, its busiest player first, and the reasons. No two in a group ever sat together."""
    groups = {player: {player} for player in evidence.met}
    reasons: dict[Player, list[str]] = defaultdict(list)
    for one, other, link in _links(evidence, hands):
        if groups[one] is groups[other]:
            continue
        if any(evidence.met[player] & groups[other] for player in groups[one]):
            link = f"kept apart, having sat together: {link}"
        else:
            joined = groups[one] | groups[other]
            groups.update(dict.fromkeys(joined, joined))
        reasons[one].append(f"{link} {other.name}")
        reasons[other].append(f"{link} {one.name}")
    distinct = {id(group): group for group in groups.values()}.values()
    ranked = [sorted(group, key=lambda player: (-hands[player], player)) for group in distinct]
    return sorted(ranked, key=lambda group: (len(group) == 1, -hands[group[0]], group[0])), reasons


def likely_aliases(archive: Archive) -> list[list[Player]]:
    """The groups of players who are probably one person and have not been joined, the busiest first.

    Only hands from nickname sites are read, so on other archives it costs no more than the list of players.
    """
    hands = archive.players()
    return [group for group in _join(_gather(archive, hands), hands)[0] if len(group) > 1]


def _namesakes(hands: Counter[Player]) -> Iterator[tuple[Player, str]]:
    """One name on several sites is worth the user's look, but is too weak a sign to join by."""
    by_name = defaultdict(list)
    for player in sorted(hands):
        if len(player.name) >= _SHORTEST_SHARED_NAME:
            by_name[player.name.casefold()].append(player)
    for players in by_name.values():
        for player in players:
            if others := [other.site for other in players if other.site != player.site]:
                yield player, f"same name on {', '.join(others)}"


def _proposals(archive: Archive, given: dict[Player, Player]) -> list[Proposal]:
    hands = archive.players()
    evidence = _gather(archive, hands)
    groups, reasons = _join(evidence, hands)
    for player, why in _namesakes(hands):
        if player not in evidence.met:
            groups.append([player])
        reasons[player].append(why)
    accounts = defaultdict(list)
    for account, person in given.items():
        accounts[person].append(account)
    listed = {player for group in groups for player in group}
    rows = []
    for group in groups + [[person] for person in accounts if person not in listed]:
        # A name that the user chose outranks the busiest.
        chosen = [player for player in group if player in accounts] or (group if len(group) > 1 else [])
        for player in group:
            why = "; ".join(["given"] * (player in accounts) + reasons[player])
            for account in accounts.get(player, [player]):
                count = evidence.accounts[account] or hands[account]
                rows.append(
                    Proposal(account.site, account.name, chosen[0].name if chosen else "", count, why)
                )
    return rows


def aliases(sources: Paths, output: str | Path, *, reading: Reading | None = None) -> Records[Proposal]:
    """Write the accounts that may be one person as a CSV to edit. Joins in `reading.aliases` are kept."""
    sources, known = as_paths(sources), reading and reading.aliases
    refuse_to_overwrite(output, [*sources, *([known] if known else [])])
    given = read_aliases(known) if known else {}
    # Without the byte-order mark, Excel would take the names for cp1252.
    with whole_file(output) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        with open_archive(sources, reading) as archive:
            rows = _proposals(archive, given)
        writer = csv.writer(file)
        writer.writerow([*COLUMNS, "hands", "why"])
        for site, name, person, hands, why in rows:
            writer.writerow([escaped(site), escaped(name), escaped(person), hands, why])
    return Records(rows, Proposal._fields)
