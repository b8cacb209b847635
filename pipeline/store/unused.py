"""Warnings for reading options that did nothing, or not what the user can have meant."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa

from ...parsers import Reading, Summary
from ...parsers.identity.aliases import listed_accounts, read_aliases
from ...schema import Player
from ..messages import note, warn
from .results import distinct_players

Hands = Sequence[Callable[[Sequence[str]], pa.Table]]
"""For each part of the `hands` table, a function that reads columns of it."""

_NAMES = "seats.list.element.name"
_LISTED = 5


def warn_of_unused(reading: Reading, hands: Hands, summary: Summary, *, joins: bool) -> None:
    """Check the options against the accepted hands. `joins` says whether the stage joins accounts at all."""
    if not summary.hands:
        return
    if reading.aliases and not joins:
        warn("--aliases has no effect here, since hands keep the names that were logged")
    for text in _unmet_values(reading, hands):
        warn(text)
    filters = [
        name for name in ("since", "until", "stakes", "table_size", "only_site") if getattr(reading, name)
    ]
    if filters and "filtered out" not in summary.skipped:
        note(f"No hand is left out by {' or '.join('--' + name.replace('_', '-') for name in filters)}.")
    aliases = read_aliases(reading.aliases) if reading.aliases and joins else {}
    if reading.aliases and joins and not aliases:
        warn(f"{reading.aliases} joins nobody: no row has a person")
    if not aliases and not reading.hero:
        return
    accounts, together = _accounts(hands, aliases)
    if reading.hero and reading.hero not in (names := {account.name for account in accounts}):
        warn(
            f"--hero {reading.hero} is in none of the hands: give the name as the logs write it"
            + "".join(f", such as {name}" for name in _nearest(reading.hero, names))
        )
    if reading.aliases and aliases:
        _warn_of_absent(str(reading.aliases), listed_accounts(reading.aliases), accounts)
        for (one, other), count in together.most_common(_LISTED):
            person = aliases.get(one, one).name
            warn(
                f"{reading.aliases} joins {one.name} and {other.name} as {person},"
                f" but they sat together in {count:,} hand{'s' * (count != 1)}, which now count twice for"
                " that person: check their rows"
            )


def _unmet_values(reading: Reading, hands: Hands) -> Iterator[str]:
    if not (reading.site or reading.game or reading.only_site or reading.stakes or reading.table_size):
        return
    sites, stakes, sizes = set[str](), set[Decimal](), set[int]()
    for read in hands:
        table = read(["site", "big_blind", "scale", "table_size", _NAMES])
        sites.update(site.casefold() for site in table["site"].unique().to_pylist())
        blinds = set(zip(table["big_blind"].to_pylist(), table["scale"].to_pylist(), strict=True))
        stakes.update(Decimal(chips).scaleb(-scale) for chips, scale in blinds)
        seats = table["seats"].combine_chunks().value_lengths().to_pylist()
        sizes.update(
            size or dealt for size, dealt in zip(table["table_size"].to_pylist(), seats, strict=True)
        )
    unmet = [f"--only-site {site}" for site in reading.only_site if site.casefold() not in sites]
    unmet += [f"--stakes with a big blind of {blind}" for blind in reading.stakes if blind not in stakes]
    unmet += [f"--table-size {size}" for size in reading.table_size if size not in sizes]
    for option in unmet:
        yield f"{option} matches none of the hands that are kept"
    if reading.site and reading.site.casefold() not in sites:
        yield f"--site {reading.site} has no effect, since these logs name their own site"
    if reading.game and (reading.site or "ACPC").casefold() not in sites:
        yield f"--game {reading.game} has no effect, since these are not the logs of an ACPC dealer"


def _accounts(
    hands: Hands, aliases: Mapping[Player, Player]
) -> tuple[set[Player], Counter[tuple[Player, Player]]]:
    """Every account as it is logged, and how often two accounts of one person sat in the same hand."""
    accounts, together = set[Player](), Counter[tuple[Player, Player]]()
    for read in hands:
        table = read(["site", _NAMES])
        seats = table["seats"].combine_chunks()
        hand = seats.value_parent_indices().to_numpy()
        names = pa.chunked_array([seats.flatten().field("name")])
        present, rows = distinct_players(table["site"].take(hand), names)
        accounts.update(present)
        persons: dict[Player, int] = {}
        person = np.array([persons.setdefault(aliases.get(one, one), len(persons)) for one in present])[rows]
        order = np.lexsort((rows, person, hand))
        hand, person, rows = hand[order], person[order], rows[order]
        twice = (hand[1:] == hand[:-1]) & (person[1:] == person[:-1]) & (rows[1:] != rows[:-1])
        for at in np.flatnonzero(twice).tolist():
            one, other = sorted((present[rows[at]], present[rows[at + 1]]))
            together[one, other] += 1
    return accounts, together


def _warn_of_absent(
    file: str, listed: Mapping[Player, tuple[str, int]], accounts: Collection[Player]
) -> None:
    absent = [(account, line) for account, (_, line) in listed.items() if account not in accounts]
    if not absent:
        return
    known, rows = set(map(str, accounts)), []
    for account, line in absent[:_LISTED]:
        row = f"line {line}, {account}"
        for nearest in _nearest(str(account), known, cutoff=0):
            same = _composed(nearest) == _composed(str(account))
            row += (
                f" (the logs have {nearest}, with its accents encoded another way)"
                if same
                else (f" (the nearest is {nearest})")
            )
        rows.append(row)
    if len(absent) > _LISTED:
        rows.append(f"and {len(absent) - _LISTED:,} more")
    warn(f"{file} names accounts that are in none of the hands: {'; '.join(rows)}")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _nearest(text: str, known: Collection[str], cutoff: float = 0.6) -> list[str]:
    """The most like it, if any, whatever their case."""
    by_form = {_composed(one).casefold(): one for one in sorted(known)}
    wanted = _composed(text).casefold()
    found = [wanted] if wanted in by_form else difflib.get_close_matches(wanted, by_form, 1, cutoff)
    return [by_form[form] for form in found]
