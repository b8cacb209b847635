"""The shared reader of line-by-line logs. A site gives tables of line patterns, and this does the rest."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from ...engine.replay import replay
from ...schema import Hand, HandError, ReadError, Skipped
from .. import values
from ..builder.hand_builder import HandBuilder
from ..format import Entry, Format
from ..options import Reading
from .notices import MOST_UNKNOWN, PASSED_OVER, may_be_notice

Handler = Callable[..., object]
Match = tuple[Handler, list[Any], int]
"""A line's handler, its fields, and the place of {player} among them or -1."""
Lines = Sequence[tuple[str, Handler | None]]
"""Patterns, each with the function that takes the builder and the fields; None for a notice to pass over."""

_KNOWN_LINES = 16384
_FIELD = re.compile(r"\{(amount|cards|hole|street|run|number|text|player)\}")
_PATTERNS = {
    "amount": values.AMOUNT,
    "cards": r"\[[^\[\]]*\](?: ?\[[^\[\]]*\])*",
    "hole": r"\[[^\[\]]*\]",
    "street": "FLOP|TURN|RIVER",
    "run": "FIRST|SECOND|THIRD",
    "number": r"\d{1,9}",
    "text": r".*?",
    "player": r".+?",
}


def then_all_in(handler: Handler) -> Handler:
    """A player's handler, for a line that also says that the player is all-in."""

    def handle(builder: HandBuilder, seat: int, *fields: Any) -> None:
        handler(builder, seat, *fields)
        builder.all_in(seat)

    return handle


def then_capped(handler: Handler) -> Handler:
    """A player's handler, for a line that also says that the player has reached the table's cap."""

    def handle(builder: HandBuilder, seat: int, *fields: Any) -> None:
        handler(builder, seat, *fields)
        builder.capped(seat)

    return handle


def _call(builder: HandBuilder, seat: int, added: int) -> None:
    builder.call(seat, added)  # as the site's own builder has it


def betting(*bets: tuple[str, Handler], all_in: str = " and is all-in", capped: str = "") -> Lines:
    """The lines of a site's play: its own raises and posts, and the four that most sites word alike.

    Each bet is there again as it ends when the player has no chips left, or has reached the table's cap.
    """
    bets = (("calls {amount}", _call), ("bets {amount}", HandBuilder.raise_adding), *bets)
    endings = [(all_in, then_all_in), *([(capped, then_capped)] if capped else [])]
    ended = [(line + words, then(handler)) for words, then in endings for line, handler in bets]
    return [("folds", HandBuilder.fold), ("checks", HandBuilder.check), *bets, *ended]


def cancelled(builder: HandBuilder, *_: Any) -> None:
    raise Skipped("cancelled")


def _pass_over(*_: Any) -> None:
    pass


def _seat_named(builder: HandBuilder, name: str) -> int | None:
    """Spaces around a name are lost at the ends of a line."""
    if name in builder.index:
        return builder.index[name]
    return next((seat for full, seat in builder.index.items() if full.strip() == name.strip()), None)


class _Matcher:
    """A table of lines as one regular expression. Logs repeat themselves, so matches are remembered."""

    def __init__(self, lines: Lines, convert: dict[str, Callable[[str], Any]]) -> None:
        self._rules: dict[int | None, tuple[Handler | None, list[tuple[int, Callable[[str], Any]]], int]] = {}
        parts, group = [], 0
        for pattern, handler in lines:
            kinds = _FIELD.findall(pattern)
            fields = [(group + at + 1, convert.get(kind, str)) for at, kind in enumerate(kinds)]
            part = _FIELD.sub(lambda field: f"({_PATTERNS[field[1]]})", pattern)
            # An empty group at the end tells which pattern matched, and leaves the start quick to refuse.
            parts.append(f"(?:{part})()")
            group += len(kinds) + 1
            self._rules[group] = handler, fields, kinds.index("player") if "player" in kinds else -1
        either = re.compile("|".join(parts) or "(?!)")
        if either.groups != group:
            raise ValueError("a pattern has a group of its own: write (?:...)")
        self._fullmatch = either.fullmatch
        self.match = lru_cache(maxsize=16384)(self._match)

    def _match(self, text: str) -> Match | None:
        match = self._fullmatch(text)
        if match is None:
            return None
        handler, fields, player = self._rules[match.lastindex]
        if handler is None:
            return _pass_over, [], -1
        found = []
        for group, read in fields:
            field = match[group]
            found.append(None if field is None else read(field))
        return handler, found, player


class TextFormat(Format):
    """A log with one event on each line.

    Patterns are regular expressions for a whole line, with the fields {amount}, {cards}, {number}, {text}
    and {player} (a seated player's name, passed on as the seat). {hole} is cards in one pair of brackets, for
    use after a name, which may hold brackets itself. {street} and {run} are words such as FLOP and SECOND.
    An optional field that is absent is None.
    """

    site: str
    separator = " "
    """What follows the name on a player's line."""
    player_lines: Lines = ()
    """What comes after a seated player's name and the separator. Handlers get the seat first."""
    table_lines: Lines = ()
    """Every other line. One that matches nothing rejects the hand, unless it can only be a notice."""
    builder: type[HandBuilder] = HandBuilder
    """A subclass can carry a site's own state through a hand."""

    # Compiling every site's tables would add half a second to each command, so they wait until needed.
    @cached_property
    def _player(self) -> Callable[[str], Match | None]:
        return self.matcher(self.player_lines)

    @cached_property
    def _table(self) -> Callable[[str], Match | None]:
        return self.matcher(self.table_lines)

    @cached_property
    def _known(self) -> dict[str, tuple[str, Handler]]:
        """Whole lines with no fields, such as a regular's fold, which are half of all the play."""
        return {}

    def matcher(self, lines: Lines) -> Callable[[str], Match | None]:
        convert = {"amount": values.amount, "cards": self.cards, "hole": self.cards, "number": int}
        return _Matcher(lines, convert).match

    def cards(self, text: str) -> tuple[str, ...]:
        return values.cards(text)

    def header(self, builder: Any, lines: list[str], entry: Entry, reading: Reading) -> int:
        """Read the opening lines into the builder, and count them. Raise Skipped for other games."""
        raise NotImplementedError

    def settle(self, builder: Any) -> None:
        """Once every line is read: refuse a hand that is cut short, and apply the site's own accounting."""

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        builder = self.builder(self.site)
        try:
            hand = self.build(builder, entry, reading)
            if builder.unknown_lines:
                replay(hand)
                builder.note_repair(PASSED_OVER)
        except HandError as error:
            unknown = builder.unknown_lines
            last = entry.line + entry.text.rstrip().count("\n")
            if not unknown or ("cut short" in str(error) and unknown[0].line == last):
                raise
            raise unknown[0] from None
        return hand

    def build(self, builder: Any, entry: Entry, reading: Reading) -> Hand:
        """Read the header and the lines, and finish the hand."""
        lines = entry.text.split("\n")
        builder.line = entry.line
        try:
            first = self.header(builder, lines, entry, reading)
        finally:
            entry.id = builder.hand.id or None
        hand = builder.hand
        if hand.big_blind and hand.table_size:
            reading.check(hand)
        try:
            self.read_lines(builder, lines[first:], entry.line + first)
        except HandError as error:
            error.line = error.line or builder.line
            raise
        self.settle(builder)
        return builder.finish()

    def read_lines(self, builder: HandBuilder, lines: list[str], first: int) -> None:
        index, separator, player, table = builder.index, self.separator, self._player, self._table
        seated, awkward = len(index), self._awkward_names(builder)
        known = self._known
        if len(known) > _KNOWN_LINES:
            known.clear()
        for builder.line, text in enumerate(lines, first):
            if (plain := known.get(text)) and not awkward and (seat := index.get(plain[0])) is not None:
                plain[1](builder, seat)
                continue
            line = text.strip()
            if not line or (awkward and self._awkward_line(builder, line, awkward)):
                continue
            name, _, rest = line.partition(separator)
            if name in index and (found := player(rest)):
                handler, fields, _ = found
                if not fields:
                    known[text] = name, handler
                handler(builder, index[name], *fields)
            elif not (found := table(line)):
                self.unknown_line(builder, line)
            elif found[0] is not _pass_over:
                handler, fields, at = found
                if at >= 0:
                    if (seat := _seat_named(builder, fields[at])) is None:
                        self.unknown_line(builder, line)
                        continue
                    fields = fields.copy()
                    fields[at] = seat
                handler(builder, *fields)
                if len(index) != seated:
                    seated, awkward = len(index), self._awkward_names(builder)

    def _awkward_names(self, builder: HandBuilder) -> list[str]:
        """The names that cutting a line at its first separator would miss, longest first."""
        joined = "\n".join(builder.index)
        if self.separator not in joined and "\n " not in joined and joined[:1] != " ":
            return []
        names = [name for name in builder.index if self.separator in name or name.startswith(" ")]
        return sorted(names, key=len, reverse=True)

    def _awkward_line(self, builder: HandBuilder, line: str, names: list[str]) -> bool:
        for name in names:
            opening = name.lstrip() + self.separator
            if line.startswith(opening) and (found := self._player(line[len(opening) :])):
                found[0](builder, builder.index[name], *found[1])
                return True
        return False

    def unknown_line(self, builder: Any, line: str) -> None:
        # The odd byte at the end of a UTF-16 file is a line of its own, and already counted as a repair.
        if line != "\ufffd":
            error = ReadError(f"unknown line: {line[:120]!r}", builder.line)
            if len(builder.unknown_lines) >= MOST_UNKNOWN or not may_be_notice(builder, line):
                builder.unknown_lines.clear()
                raise error
            builder.unknown_lines.append(error)
