"""Reading sources: every hand ends as accepted, duplicate, skipped or rejected."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..engine.replay import replay
from ..engine.table import Table
from ..schema import Hand, HandError, RuleError, Skipped
from ..schema.hand import play_key
from .files import find_logs
from .format import Entry, formats
from .options import Reading
from .split import Problem, split_log


class Accepted(NamedTuple):
    hand: Hand
    table: Table
    """As the replay left it."""
    file: str
    line: int


Outcome = Accepted | Skipped | Problem
INTERNAL_ERROR = "holdemml failed on this text"


def read_entry(entry: Entry, reading: Reading) -> Outcome:
    """Parse, filter and validate one hand."""
    try:
        hand = formats()[entry.format].parse(entry, reading)
        entry.id = hand.id
        reading.check(hand)
        hand.repairs += entry.repairs
        return Accepted(hand, replay(hand), entry.file, entry.line)
    except Skipped as skipped:
        return skipped
    except HandError as error:
        return Problem(entry.file, error.line or entry.line, entry.id, str(error))


def outcomes(sources: Iterable[str | Path], reading: Reading) -> Iterator[Outcome]:
    """What became of each hand, in the order of the files. Copies are not yet merged."""
    for log in find_logs(sources):
        for entry in split_log(log, reading):
            yield entry if isinstance(entry, Problem) else read_entry(entry, reading)


def merge(hand: Hand, copy: Hand) -> None:
    """Add to a hand the cards that another copy of it knows. Raises RuleError if their play differs."""
    if play_key(hand) != play_key(copy):
        raise RuleError("conflict: another hand has the same id and different play")
    for seat, other in zip(hand.seats, copy.seats, strict=True):
        seat.cards += tuple(card for card in other.cards if card not in seat.cards)
        seat.dealt |= other.dealt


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
