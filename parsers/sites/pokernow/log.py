"""A PokerNow log as a whole: its rows in order, cut into hands, and what only the whole can tell."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from ....schema import ReadError
from ...io.limits import MAX_TEXT_LINE
from ...values import utc_time

MOST_ROWS = 2_000_000
"""A log is sorted in memory. The site's own download stops at about 20,000 rows."""
SEAT = re.compile(r'#(\d\d?) "(.{0,100}?) @ ([\w-]+)" \(([\d.,]+)\)')
NOTICE = (
    "The (?:player|admin|game's|room|game|board) |WARNING: |IMPORTANT: |Undealt cards"
    "|Dead (?:Small|Big) Blind|Remaining players decide|(?:All|Some) players .*run it twice"
    "|Game Config Changes|Asking to busted players|Waiting for "
)
"""How the rows begin that say nothing of the play."""

_TOO_LONG = f"a row that is longer than the limit of {MAX_TEXT_LINE:,} characters"
_HEADER = re.compile(
    r'(?im)^\ufeff?(?=.{0,80}\border\b)(?=(?:.{0,40}[,;\t|])? *"?entry"? *(?:[,;\t|]|$)).*[,;\t|]'
)
_MARK = re.compile(r'(?m)^"?-- (?:start|end)ing hand #\d.* --"?[,;\t|]')
_NOTICE = re.compile(NOTICE)
_AFTERWARDS = re.compile(r'".* @ [\w-]+" (?:shows |.*bounty)')
_PLAY = re.compile(r'".* @ [\w-]+" |Players? stacks:|-- ending hand')
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d")
_BLIND = re.compile(
    r"(?m)(?:posts a|^The game's) (small|big) blind (?:of|was changed from \S+ to) ([\d.]*\d)\.?$"
)
_SHOWS = re.compile(r'(?m)@ ([\w-]+)" (?:shows a (.*)\.|wins .*\(hand: (.*)\))$')
_SEQUENCES = (("-- starting hand", " stacks: "), (" posts a small blind", " posts a big blind"))
_DEALT = re.compile(r"(?m)^Your hand is (.*)")


class Row(NamedTuple):
    order: int
    line: int
    text: str
    time: str


@dataclass(slots=True)
class HandContext:
    """What a hand needs from the rest of its log."""

    lines: list[int] = field(default_factory=list)
    time: str | None = None
    blinds: tuple[str | None, str | None] = (None, None)
    owner: str | None = None
    """The id of the player whom "Your hand is" means."""
    repairs: tuple[str, ...] = ()

    def note_repair(self, repair: str) -> None:
        if repair not in self.repairs:
            self.repairs += (repair,)


def is_log(head: str) -> bool:
    return bool(_HEADER.search(head) or _MARK.search(head))


def split_games(blocks: Iterable[str], hero: str | None) -> Iterator[tuple[int, list[str], HandContext]]:
    """Each hand's first line, rows and facts, oldest first."""
    for rows in _games(blocks):
        hands = list(_hands(_in_order(rows)))
        texts = ["\n".join(rows) for rows, _ in hands]
        owners, stakes = _owners(texts, hero), _stakes(texts)
        for (said, facts), owner, blinds in zip(hands, owners, stakes, strict=True):
            facts.owner, facts.blinds = owner, blinds
            yield facts.lines[0], said, facts


def _games(blocks: Iterable[str]) -> Iterator[list[Row]]:
    """The rows under each header. Lines are read one by one, so that a stray quote spoils only its own."""
    rows: list[Row] = []
    delimiter, columns, number, order = ",", [0, 1, 2], 0, 0
    for block in blocks:
        for number, line in enumerate(block.removesuffix("\n").split("\n"), number + 1):  # noqa: B020
            if not line:
                continue
            if "rder" in line.lower() and _HEADER.match(line):
                if any(row.order or row.time for row in rows):
                    yield rows
                rows, delimiter, order = [], csv.Sniffer().sniff(line, ",;\t|").delimiter, 0
                titles = [title.strip('\ufeff" ').lower() for title in line.split(delimiter)]
                columns = [titles.index(t) if t in titles else len(titles) for t in ("entry", "at", "order")]
                continue
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            except csv.Error:
                cells = [line]
            text, time, rank = [cells[at].strip() if at < len(cells) else "" for at in columns]
            if text == "#NAME?":
                raise ReadError(
                    "a spreadsheet took rows for formulas: give the log as it was downloaded", number
                )
            # A spreadsheet rounds the order to 1.7E+14. Such a row stays beside its neighbour.
            if len(rank) == 15 and rank.isdecimal():
                order = int(rank)
            # Changes to the settings are listed on lines of their own, after a star.
            if text and not text.startswith("* "):
                text = text if len(text) <= MAX_TEXT_LINE else _TOO_LONG
                rows.append(Row(order, number, text, time if _TIME.match(time) else _restored(time, rank)))
        if len(rows) > MOST_ROWS:
            raise ReadError(f"the log of one game has more than {MOST_ROWS:,} rows")
    yield rows


def _restored(time: str, order: str) -> str:
    """A time that a spreadsheet rewrote. The order counts hundredths of milliseconds, even when rounded."""
    try:
        near = datetime.fromtimestamp(float(order.replace(",", ".")) / 1e5, UTC).replace(tzinfo=None)
    except (ValueError, OverflowError, OSError):
        return time
    if near.year < 2015:
        return time
    if len(order) == 15 and order.isdecimal():
        return near.isoformat()[:19]
    from dateutil.parser import parse

    try:
        readings = [parse(time, dayfirst=dayfirst, ignoretz=True) for dayfirst in (False, True)]
    except (ValueError, OverflowError):
        return time
    return min(readings, key=lambda reading: abs(reading - near)).isoformat()[:19]


def _in_order(rows: list[Row]) -> list[Row]:
    times = [row.time for row in rows if _TIME.match(row.time)]
    rises, falls = sum(map(str.__lt__, times, times[1:])), sum(map(str.__gt__, times, times[1:]))
    if newest := next((row.order for row in rows if row.order), 0):
        return sorted(rows) if rises > falls else sorted(rows, key=lambda r: (r.order or newest, -r.line))
    if 10 * min(rises, falls) > max(rises, falls, 20):
        raise ReadError(
            "a spreadsheet sorted the rows and lost their order: give the log as it was downloaded"
        )
    if len(times) < len(rows):
        return rows if rises > falls else rows[::-1]
    # A sort by time leaves the rows of one time as they were. Those that always follow each other tell how.
    tied = [(a.text, b.text) for a, b in pairwise(rows) if a.time == b.time]
    votes = sum(_precedes(a, b) - _precedes(b, a) for a, b in tied) or rises - falls
    return sorted(rows, key=lambda row: (row.time, row.line if votes > 0 else -row.line))


def _precedes(first: str, second: str) -> bool:
    return any(a in first and b in second for a, b in _SEQUENCES)


def _utc(text: str) -> str | None:
    with suppress(ReadError):
        return utc_time(text)
    return None


def _hands(rows: list[Row]) -> Iterator[tuple[list[str], HandContext]]:
    """Cards are shown after a hand's ending. Any other play there belongs to a hand that lost its start."""
    said: list[str] = []
    facts, ended, last = HandContext(), True, None
    for row in rows:
        text = row.text
        if last and text == last.text and row.order == last.order and row.time == last.time:
            facts.note_repair("repeated row left out")
            continue
        last = row
        if text.startswith("-- starting hand") or (
            ended and _PLAY.match(text) and not _AFTERWARDS.match(text)
        ):
            if said:
                yield said, facts
            said, facts, ended = [], HandContext(time=_utc(row.time)), False
            if row.time and not facts.time:
                facts.note_repair(
                    "a time that cannot be read, or whose day and month are ambiguous, left out"
                )
        elif ended and not (said and (_AFTERWARDS.match(text) or _NOTICE.match(text))):
            facts.note_repair("unknown row between hands left out")
            continue
        said.append(text)
        facts.lines.append(row.line)
        ended = ended or text.startswith("-- ending hand")
    if said:
        yield said, facts


def _stakes(hands: list[str]) -> Iterator[tuple[str | None, str | None]]:
    """The blinds as each hand begins: the last that were set or posted in full, or else the next."""
    seen = [dict(_BLIND.findall(hand)) for hand in hands]
    blinds = {kind: size for posted in reversed(seen) for kind, size in posted.items()}
    for posted in seen:
        yield blinds.get("small"), blinds.get("big")
        blinds |= posted


def _owners(hands: list[str], hero: str | None) -> list[str | None]:
    """For each hand, who held the cards that the log calls yours.

    Whoever shows those cards is the owner, under that id or name, all through the log. Failing that it is
    `hero`, or the only player who was dealt into every such hand and never showed other cards.
    """
    tables: dict[int, dict[str, str]] = {}
    matches: Counter[str] = Counter()
    misses: Counter[str] = Counter()
    for at, hand in enumerate(hands):
        if dealt := _DEALT.search(hand):
            tables[at] = {account: name.strip() for _, name, account, _ in SEAT.findall(hand)}
            for account, shown, won_with in _SHOWS.findall(hand):
                same = set((shown or won_with).split(", ")) <= set(dealt[1].split(", "))
                (matches if same else misses)[account] += 1
    proven = {account for account in matches if matches[account] > misses[account]}
    names = {table[account] for table in tables.values() for account in proven & table.keys()}
    seated = [set(table) for table in tables.values() if table]
    always = set.intersection(*seated) if seated and not proven else set()
    owners: list[str | None] = [None] * len(hands)
    for at, table in tables.items():
        possible = [account for account in table if account in proven or not misses[account]]
        clues = (
            [account for account in possible if account in proven],
            [account for account in possible if table[account] in names],
            [a for a in possible if hero in (a, table[a], f"{table[a]} @ {a}")],
            [account for account in possible if account in always],
        )
        owners[at] = next((found[0] for found in clues if len(found) == 1), None)
    return owners
