"""Proposing which accounts are one person."""

import csv
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ...parsers import Reading
from ...parsers.format import formats
from ...parsers.identity.aliases import Sheet, escaped, read_aliases, read_sheet
from ...parsers.io.own_output import is_aliases_file
from ...schema import Player
from ...schema.files import atomic_file, check_outputs, csv_file
from ...schema.frames import Records
from ...schema.manifest import Manifests, recall, remember
from ...schema.sources import Paths, as_paths, real
from ..archive import Archive, open_archive
from ..messages import note

_SHORTEST_STEM = 3
_SHORTEST_SHARED_NAME = 5
_MOST_ALIKE = 12
"""More names than this with one stem, as Guest1, Guest2 and so on, are no sign of one person."""
_MOST_REASONS = 4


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


def _has_nicknames(site: str) -> bool:
    """Whether a player types any name on sitting down. A person's site may be several, joined by "+"."""
    return any(f.nicknames and getattr(f, "site", None) in site.split("+") for f in formats().values())


def _gather(archive: Archive, hands: Counter[Player]) -> _Evidence:
    sites = {site for site in {player.site for player in hands} if _has_nicknames(site)}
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
    for seen in evidence.by_id.values():
        # Each name is paired with the id's commonest few, which is enough to join them all.
        ranked = [player for player, _ in sorted(seen.items(), key=lambda pair: (-pair[1], pair[0]))]
        for at, one in enumerate(ranked[:_MOST_ALIKE]):
            for other in ranked[at + 1 :]:
                shared[min(one, other), max(one, other)] += seen[other]
    for one, other in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        yield one, other, "same id as"
    stems = defaultdict(list)
    for player in sorted(evidence.met, key=lambda player: (-hands[player], player)):
        if len(stem := _stem(player.name)) >= _SHORTEST_STEM:
            stems[stem].append(player)
    for players in stems.values():
        for one, other in combinations(players if len(players) <= _MOST_ALIKE else (), 2):
            yield one, other, "name like"


def _join(evidence: _Evidence, hands: Counter[Player]) -> tuple[list[list[Player]], dict[Player, list[str]]]:
    """Every group, its busiest player first, and the reasons. No two in a group ever sat together."""
    groups = {player: {player} for player in evidence.met}
    reasons: dict[Player, list[str]] = defaultdict(list)
    for one, other, link in _links(evidence, hands):
        if groups[one] is groups[other]:
            continue
        small, large = sorted((groups[one], groups[other]), key=len)
        if any(not evidence.met[player].isdisjoint(large) for player in small):
            link = f"kept apart, having sat together: {link}"
        else:
            large |= small
            groups.update(dict.fromkeys(small, large))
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


def _why(reasons: list[str]) -> str:
    more = [f"and {len(reasons) - _MOST_REASONS:,} more"] if len(reasons) > _MOST_REASONS else []
    return "; ".join([*reasons[:_MOST_REASONS], *more])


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
            why = _why(["given", *reasons[player]] if player in accounts else reasons[player])
            for account in accounts.get(player, [player]):
                count = evidence.accounts[account] or hands[account]
                rows.append(
                    Proposal(account.site, account.name, chosen[0].name if chosen else "", count, why)
                )
    return rows


def aliases(sources: Paths, output: str | Path, *, reading: Reading | None = None) -> Records[Proposal]:
    """Write the accounts that may be one person as a CSV to edit. Joins in `reading.aliases` are kept.

    If the user has edited the file that is there, it stays as it is, and only new names are added to it.
    """
    sources, path, known = as_paths(sources), Path(output), reading and reading.aliases
    rerun = is_aliases_file(path) or bool(known and real(known) == real(path))
    check_outputs([path], [] if rerun else [*sources, *([known] if known else [])])
    given = read_aliases(known) if known else {}
    edited = rerun and os.path.isfile(path) and not Manifests().is_unchanged(path)
    sheet = read_sheet(path) if edited else None
    with open_archive(sources, reading) as archive:
        rows = _proposals(archive, given)
    # What was proposed before tells a row that the user deleted from a name that is new.
    record = f"aliases {real(path)}"
    proposed = {Player(*account) for account in recall(record).get("accounts", ())} if sheet else set()
    accounts = {Player(row.site, row.name) for row in rows}
    if sheet:
        rows = _add_to(sheet, path, rows, proposed)
    else:
        with csv_file(path) as file:
            csv.writer(file).writerows([Proposal._fields, *map(_cells, rows)])
    remember(record, accounts=sorted(proposed | accounts))
    return Records(rows, Proposal._fields)


def _cells(row: Proposal) -> list[str | int]:
    return [escaped(row.site), escaped(row.name), escaped(row.person), row.hands, row.why]


def _add_to(sheet: Sheet, path: Path, rows: list[Proposal], proposed: set[Player]) -> list[Proposal]:
    """Append the new accounts to the user's file, and return all its rows."""
    listed = {account: person for _, account, person in sheet.rows}
    by_account = {Player(row.site, row.name): row for row in rows}
    # A new account goes to the person whom the user has given the busiest of its group.
    persons: dict[str, str] = {}
    for account, row in by_account.items():
        if row.person and account in listed:
            persons.setdefault(row.person, listed[account] or account.name)
    new = [
        row._replace(person=persons.get(row.person, row.person))
        for account, row in by_account.items()
        if account not in listed and account not in proposed
    ]
    if new:
        with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
            file.write(sheet.text.rstrip("\n").replace("\n", "\r\n") + "\r\n")
            for row in new:
                cells = dict(zip(Proposal._fields, _cells(row), strict=True))
                csv.writer(file, delimiter=sheet.delimiter).writerow(cells.get(t, "") for t in sheet.header)
    note(f"{path} keeps your edits, and gains {len(new):,} new name{'s' * (len(new) != 1)}.")
    kept = []
    for account, person in listed.items():
        row = by_account.get(account) or Proposal(*account, "", 0, "")
        kept.append(row if row.person == person else row._replace(person=person, why="given"))
    return kept + new
