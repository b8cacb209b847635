"""Finding every tournament result in log files. A summary outranks what the hands say."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from ...schema import ReadError
from ..format import Entry, Problem
from ..io.decode import text_blocks
from ..io.files import Log
from ..io.split import split_log
from ..options import Reading
from .format import Tournaments, plain, tournament_formats
from .logs import LogResults
from .result import Result

_LONGEST_SUMMARY = 8 << 20


@dataclass
class Found:
    results: list[Result] = field(default_factory=list)
    """Those of the files' owners and of the players asked for. One with no player has no known owner."""
    summaries: int = 0
    duplicates: int = 0
    """Results that another summary also gives."""
    problems: list[Problem] = field(default_factory=list)


@cache
def _starts() -> tuple[re.Pattern[str], list[Tournaments]]:
    sites = [site for site in tournament_formats().values() if site.summary_start]
    either = "|".join(f"({site.summary_start})" for site in sites)
    return re.compile(f"^[\1-\t\v- \ufeff]*+({either})", re.MULTILINE), sites


def _summaries(log: Log) -> Iterator[tuple[Tournaments, int, str]]:
    """Each summary's site, line and text. The text runs on to the next summary."""
    starts, sites = _starts()
    site, line, text, first = None, 0, "", 1
    for block in text_blocks(log.blocks()):
        block, at = plain(block), 0
        for start in starts.finditer(block):
            if site:
                yield site, line, text + block[at : start.start()]
            first += block.count("\n", at, start.start())
            site = next(site for site, found in zip(sites, start.groups()[1:], strict=True) if found)
            line, text, at = first, "", start.start(1)
        first += block.count("\n", at)
        if site and len(text) < _LONGEST_SUMMARY:
            text += block[at:]
    if site:
        yield site, line, text


def _read_summaries(log: Log, names: Collection[str], found: Found, ownerless: list[list[Result]]) -> bool:
    """Returns whether the file has any."""
    count = 0
    for site, line, text in _summaries(log):
        count += 1
        try:
            results = list(site.summary(re.sub(r"(?m)^[ \t\ufeff]+|[ \t]+$", "", text)))
        except ReadError as error:
            found.problems.append(Problem(log.name, line, None, str(error)))
            continue
        found.summaries += 1
        for result in results:
            result.file = log.name
        if any(result.is_owner and result.player for result in results):
            found.results += [result for result in results if result.is_owner or result.player in names]
        else:
            ownerless.append(results)
    return count > 0


def _claim(results: list[Result], owners: set[tuple[str, str]], names: Collection[str]) -> list[Result]:
    """Of a summary that does not name its owner, the results of those who own other files of the site."""
    known = [name for site, name in owners if site == results[0].site]
    for result in results:
        if result.player is None and len(known) == 1 and result.is_owner:
            result.player = known[0]
        result.is_owner |= result.player in known
    kept = [result for result in results if result.player and (result.is_owner or result.player in names)]
    return kept or [result for result in results if result.player is None]


def _key(result: Result) -> tuple:
    return result.site, result.tournament, result.player, result.entry


def _merged(summaries: Iterable[Result], logged: Iterable[Result]) -> list[Result]:
    best: dict[tuple, Result] = {}
    # Of two copies, the one written later knows more.
    for one in sorted(
        summaries, key=lambda r: (r.prize is not None and not r.doubt, r.spent, r.won, r.is_owner)
    ):
        best[_key(one)] = one
    by_player = {key[:3]: result for key, result in best.items()}
    for one in logged:
        summary = by_player.get((one.site, one.tournament, one.player))
        if summary is None or (summary.prize is None and one.prize is not None and one.buy_in is not None):
            best[one.site, one.tournament, one.player, summary.entry if summary else ""] = one
            continue
        summary.time, summary.is_owner = summary.time or one.time, summary.is_owner or one.is_owner
        summary.lacks_bounties = False
        if one.currency == summary.currency:
            summary.bounties, summary.rebuys = summary.bounties or one.bounties, summary.rebuys or one.rebuys
    named = {key[:2] for key, result in best.items() if result.player and result.is_owner}
    return [result for key, result in best.items() if result.player or key[:2] not in named]


def read_results(logs: Iterable[Log], reading: Reading, names: Collection[str] = ()) -> Found:
    """The results of the files' owners, and of any players with these names."""
    found, hands, ownerless = Found(), LogResults(reading), list[list[Result]]()
    for log in logs:
        others = []
        for item in split_log(log, reading):
            if isinstance(item, Entry):
                hands.add(item)
            else:
                others.append(item)
        try:
            if others and not _read_summaries(log, names, found, ownerless):
                found.problems += [item for item in others if isinstance(item, Problem)]
        except ReadError as error:
            found.problems.append(Problem(log.name, None, None, str(error)))
    logged = [result for result in hands.results() if result.is_owner or result.player in names]
    owners = {(one.site, one.player) for one in (*found.results, *logged) if one.is_owner and one.player}
    for results in ownerless:
        given = {(results[0].site, reading.hero)} if reading.hero else None
        found.results += _claim(results, given or owners, names)
    found.duplicates = len(found.results) - len(set(map(_key, found.results)))
    found.results = _merged(found.results, logged)
    return found
