"""Reading sources: every hand ends as accepted, duplicate, skipped or rejected."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ..engine.replay import replay
from ..engine.table import Table
from ..schema import Hand, HandError, ReadError, RuleError, Seat, Skipped, UsageError
from ..schema.hand import Cards, play_key
from .format import Entry, Problem
from .io.files import find_logs
from .io.split import INTERNAL_ERROR, Found, split_log
from .options import Reading
from .text.cleanup import parse_entry


class Accepted(NamedTuple):
    hand: Hand
    table: Table
    """As the replay left it."""
    file: str
    line: int


ReadResult = Accepted | Skipped | Problem


def read_entry(entry: Found, reading: Reading) -> ReadResult:
    """Parse, filter and validate one hand. What is already a problem or a skip passes through."""
    if not isinstance(entry, Entry):
        return entry
    try:
        hand = parse_entry(entry, reading)
        entry.id = hand.id
        reading.check(hand)
        if hand.time and not _is_time(hand.time):
            raise ReadError(f"{hand.time[:30]!r} is not a date and time")
        hand.repairs += entry.repairs
        if reading.hero is not None and hand.hero is None:
            names = [seat.name for seat in hand.seats]
            hand.hero = names.index(reading.hero) if reading.hero in names else None
        return Accepted(hand, replay(hand), entry.file, entry.line)
    except Skipped as skipped:
        return Skipped(str(skipped))  # without the traceback, which holds the whole hand
    except HandError as error:
        return Problem(entry.file, error.line or entry.line, entry.id, str(error))
    except UsageError:
        raise
    except Exception as error:
        # A fault of ours on one strange hand must not end a run over millions.
        return Problem(entry.file, entry.line, entry.id, f"{INTERNAL_ERROR}: {error!r:.200}")


def _is_time(text: str) -> bool:
    try:
        return len(text) == 19 and text[10] == "T" and bool(datetime.fromisoformat(text))
    except ValueError:
        return False


def outcomes(sources: Iterable[str | Path], reading: Reading) -> Iterator[ReadResult]:
    """What became of each hand, in the order of the files. Copies are not yet merged."""
    for log in find_logs(sources):
        for entry in split_log(log, reading):
            yield read_entry(entry, reading)


def merge(hand: Hand, copy: Hand) -> None:
    """Add to a hand the cards that another copy knows. Any order of copies gives the same cards and owner.

    Raises RuleError, and leaves the hand as it was, if the two cannot be one hand.
    """
    if play_key(hand) != play_key(copy):
        raise RuleError("conflict: another hand has the same id and different play")
    for ours, theirs in zip(hand.nets(), copy.nets(), strict=True):
        if ours is not None and theirs is not None and hand.money(ours) != copy.money(theirs):
            raise RuleError("conflict: another hand has the same id and different results")
    seats = [_merged(seat, other) for seat, other in zip(hand.seats, copy.seats, strict=True)]
    if seats != hand.seats:
        try:
            replay(replace(hand, seats=seats))
        except HandError as error:
            raise RuleError(f"conflict: another hand has the same id, and with its cards {error}") from None
        hand.seats = seats
    if hand.payout == "unknown" and hand.scale == copy.scale:
        hand.payout, hand.wins, hand.fees = copy.payout, copy.wins, copy.fees
        hand.transfers = copy.transfers
    hand.hero = min((hero for hero in (hand.hero, copy.hero) if hero is not None), default=None)


def _merged(seat: Seat, other: Seat) -> Seat:
    def union(ours: Cards, theirs: Cards) -> Cards:
        return tuple(sorted({*ours, *theirs})) if ours and theirs and ours != theirs else ours or theirs

    shown = union(seat.shown, other.shown)
    return replace(
        seat,
        cards=union(seat.cards, other.cards),
        dealt=seat.dealt or other.dealt,
        shown=shown,
        mucked=(seat.mucked or other.mucked) and len(shown) < 2,
    )


@dataclass
class Summary:
    """The count of what became of every hand."""

    hands: int = 0
    duplicates: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    repairs: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)

    @property
    def rejected(self) -> int:
        return sum(problem.line is not None for problem in self.problems)


def read_hands(*sources: str | Path, reading: Reading | None = None) -> tuple[list[Hand], Summary]:
    """Every valid hand, once, in memory. For archives too large for that, use `pipeline.extract`."""
    hands: dict[str, Hand] = {}
    summary = Summary()
    for outcome in outcomes(sources, reading or Reading()):
        if isinstance(outcome, Problem):
            summary.problems.append(outcome)
        elif isinstance(outcome, Skipped):
            summary.skipped[str(outcome)] += 1
        elif (first := hands.setdefault(outcome.hand.key, outcome.hand)) is outcome.hand:
            summary.hands += 1
            summary.repairs.update(first.repairs)
        else:
            try:
                merge(first, outcome.hand)
                summary.duplicates += 1
            except RuleError as error:
                summary.problems.append(Problem(outcome.file, outcome.line, first.id, str(error)))
    return list(hands.values()), summary
