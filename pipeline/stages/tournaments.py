"""What tournaments cost and paid, for each player and currency."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low
from typing import TYPE_CHECKING, Any, NamedTuple

from ...parsers import Problem, Reading
from ...parsers.identity.aliases import read_aliases
from ...parsers.io.files import Log, keeping_archives_open
from ...parsers.tournaments.reader import read_results
from ...parsers.tournaments.result import ZERO, Result
from ...schema import Hand, Player, UsageError
from ...schema.files import Paths
from ...schema.frames import Records, frame
from ..analysis.roi import Outcome, roi_interval
from ..messages import progress, warn
from ..store.sources import Source, find_sources

if TYPE_CHECKING:
    from pandas import DataFrame

RESULT_KEYS = (
    *("player", "site", "tournament", "name", "time", "currency", "buy_in", "fee", "entries", "rebuys"),
    *("spent", "field_size", "place", "prize", "bounties", "ticket", "ticket_value", "won", "source"),
)
_USUAL_FIELD = 100


class TournamentRecord(NamedTuple):
    """A player's tournaments in one currency, of those whose cost and result are both known."""

    player: str
    site: str
    currency: str | None
    entries: int
    """Re-entries included."""
    spent: Decimal
    """Buy-ins with their fees, rebuys and add-ons."""
    won: Decimal
    """In cash: the sum of `prizes` and `bounties`."""
    roi: float | None
    """The profit as a fraction of `spent`."""
    interval: tuple[float, float] | None
    in_the_money: float | None
    """The share of entries that won a prize or a ticket."""
    tournaments: int
    fees: Decimal
    """The part of the buy-ins that is stated as a fee."""
    rebuys: Decimal
    prizes: Decimal
    bounties: Decimal
    tickets: Decimal
    """At their face value, where the summary gives one."""
    roi_with_tickets: float | None
    missing: int
    """Tournaments that are in none of the figures."""


class Missing(NamedTuple):
    """A tournament that is left out of the figures."""

    player: str | None
    site: str
    tournament: str
    name: str | None
    time: str | None
    currency: str | None
    buy_in: Decimal | None
    reason: str
    file: str


@dataclass
class TournamentResults:
    players: list[TournamentRecord]
    results: Records[Result]
    """Each tournament that is counted, in time order."""
    missing: list[Missing]
    summaries: int
    """How many were read, copies included."""
    duplicates: int
    problems: list[Problem]
    notes: list[str]

    def summary(self) -> dict[str, Any]:
        """The results as `tournaments --json` prints them."""
        listed = {
            key: [row._asdict() for row in vars(self)[key]] for key in ("players", "missing", "problems")
        }
        results = [{key: getattr(result, key) for key in RESULT_KEYS} for result in self.results]
        return vars(self) | listed | {"results": results}

    def to_frame(self) -> "DataFrame":
        """A row for each of `players`. `results.to_frame()` has one for each tournament."""
        return frame([record._asdict() for record in self.players], TournamentRecord._fields)


def _why_missing(result: Result) -> str | None:
    if result.player is None and result.source == "summary":
        return "the summary does not name its owner (give --hero)"
    if result.doubt:
        return result.doubt
    if result.prize is None:
        return "it has no summary, and the hands do not give the result"
    return "the hands give the result but not the buy-in" if result.buy_in is None else None


def _record(player: Player, currency: str | None, rows: list[Result]) -> TournamentRecord:
    counted = [result for result in rows if not _why_missing(result)]

    def total(name: str) -> Decimal:
        return sum([getattr(result, name) for result in counted], ZERO)

    entries, spent, won = int(total("entries")), total("spent"), total("won")
    usual = median_low([result.field_size for result in counted if result.field_size] or [_USUAL_FIELD])
    outcomes = [
        Outcome(float(r.spent), float(r.won), r.field_size or max(usual, r.place or 0)) for r in counted
    ]
    return TournamentRecord(
        player=player.name,
        site=player.site,
        currency=currency,
        entries=entries,
        spent=spent,
        won=won,
        roi=float(won / spent - 1) if spent else None,
        interval=roi_interval(outcomes),
        in_the_money=int(total("cashes")) / entries if entries else None,
        tournaments=len({result.tournament for result in counted}),
        fees=sum([(result.fee or ZERO) * result.entries for result in counted], ZERO),
        rebuys=total("rebuys"),
        prizes=total("prize"),
        bounties=total("bounties"),
        tickets=total("ticket_value"),
        roi_with_tickets=float((won + total("ticket_value")) / spent - 1) if spent else None,
        missing=len(rows) - len(counted),
    )


def _records(results: list[Result]) -> list[TournamentRecord]:
    by_player: dict[Player, list[Result]] = defaultdict(list)
    for result in results:
        if result.player:
            by_player[Player(result.site, result.player)].append(result)
    records = []
    for player, rows in by_player.items():
        # A freeroll that paid nothing may name no currency. It goes with the player's usual money.
        usual = Counter(result.currency for result in rows if result.currency not in (None, "play"))
        for result in rows:
            result.currency = result.currency or max(usual, key=usual.__getitem__, default=None)
        for currency in dict.fromkeys(result.currency for result in rows):
            records.append(_record(player, currency, [one for one in rows if one.currency == currency]))
    return sorted(
        records, key=lambda one: (-one.entries, -one.missing, one.site, one.player, one.currency or "")
    )


def _notes(counted: list[Result]) -> Iterator[str]:
    for result in counted:
        if result.repair:
            yield f"In {result.site} tournament {result.tournament}, {result.repair}."
    if tickets := [result for result in counted if result.ticket]:
        unpriced = sum([not result.ticket_value for result in tickets])
        yield (
            f"Tickets ({len(tickets):,}, of which {unpriced:,} state no value) count as in the money,"
            " but not as money won."
        )
    if knockouts := sum([result.lacks_bounties for result in counted]):
        yield (
            f"The summaries of knockouts ({knockouts:,}) do not give the bounties won,"
            " so the return may be too low: give their hands too."
        )
    if not all(result.is_owner for result in counted):
        yield "Another player's results lean toward losses: most are seen only if the owner outlasts them."


def _logs(sources: list[Source]) -> Iterator[Log]:
    with progress("Reading", sum([source.size for source in sources])) as advance, keeping_archives_open():
        for source in sources:
            yield source.log
            advance(source.size)


def _filtered(results: list[Result], reading: Reading) -> list[Result]:
    def kept(result: Result) -> bool:
        header = Hand(site=result.site, id="", time=result.time, small_blind=0, big_blind=0, seats=[])
        return reading.keeps(header)

    if (reading.since or reading.until) and (undated := sum([not result.time for result in results])):
        warn(f"--since and --until leave out the tournaments whose files give no date: {undated:,}")
    return list(filter(kept, results))


def _warn_of_unused(results: list[Result], reading: Reading, aliases: Mapping[Player, Player]) -> None:
    accounts = {Player(result.site, result.player or "") for result in results}
    if reading.hero and reading.hero not in {account.name for account in accounts}:
        warn(f"--hero {reading.hero} is in none of the tournaments: give the name as the files write it")
    if reading.aliases and accounts.isdisjoint(aliases):
        warn(f"{reading.aliases} names none of the accounts that have results")
    for site in reading.only_site:
        if site.casefold() not in {account.site.casefold() for account in accounts}:
            warn(f"--only-site {site} matches none of the tournaments")


def _chosen(results: list[Result], player: str | None, aliases: Mapping[Player, Player]) -> list[Result]:
    """The player's results, or else the owners', each under the name of its person."""
    chosen = []
    for result in results:
        account = Player(result.site, result.player or "")
        person = aliases.get(account, account)
        if result.player:
            result.site, result.player = person
        names = account.name, str(account), person.name, str(person)
        if (player in names) if player else (result.is_owner or not result.player):
            chosen.append(result)
    return chosen


def tournaments(
    sources: Paths, *, player: str | None = None, reading: Reading | None = None
) -> TournamentResults:
    """The money results of the logs' owners, or of `player`, from summaries and from the hands' own lines."""
    reading = reading or Reading()
    if reading.stakes or reading.table_size:
        raise UsageError("--stakes and --table-size choose hands, not tournaments: drop them")
    found = find_sources(sources, reading)
    logs = [source for source in found if not source.stored]
    if len(logs) < len(found):
        text = "extracted tables hold no buy-ins or prizes: give the logs and summaries themselves"
        if not logs:
            raise UsageError(text)
        warn(text)
    aliases = read_aliases(reading.aliases) if reading.aliases else {}
    names = {player, player.partition("/")[2]} if player else set()
    names |= {account.name for account, person in aliases.items() if person.name in names}
    read = read_results(_logs(logs), reading, names)
    _warn_of_unused(read.results, reading, aliases)
    results = _chosen(_filtered(read.results, reading), player, aliases)
    if player and read.results and not results:
        owners = ", ".join(sorted({one.player for one in read.results if one.player})[:5]) or "nobody"
        raise UsageError(f"no tournament result of {player} was found: the logs are those of {owners}")
    results.sort(key=lambda result: (result.time or "", result.site, result.tournament))
    missing = [
        Missing._make(reason if key == "reason" else getattr(result, key) for key in Missing._fields)
        for result in results
        if (reason := _why_missing(result))
    ]
    records, counted = _records(results), [result for result in results if not _why_missing(result)]
    return TournamentResults(
        records,
        Records(counted, RESULT_KEYS),
        missing,
        read.summaries,
        read.duplicates,
        read.problems,
        list(_notes(counted)),
    )
