"""Recognising a file and cutting it into the text of its hands, a block at a time."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from ...engine.replay import replay
from ...schema import ReadError, Skipped, UsageError
from ..format import Entry, Format, Problem, formats
from ..options import Reading
from ..text.cleanup import parse_entry
from ..text.notices import PASSED_OVER, looks_like_a_hand
from .decode import UNKNOWN, text_blocks
from .files import Log
from .limits import MAX_HAND, MAX_TEXT_LINE

Found = Entry | Problem | Skipped
INTERNAL_ERROR = "holdemml failed on this text"
TOO_LONG = f"the hand is longer than the limit of {MAX_HAND:,} characters"

_HEAD = 8192
_MAIL = re.compile(r"(?:From .*\n)?(?:[A-Z][\w-]*:.*\n(?:[ \t]+\S.*\n)*){2,}\n")
_MAIL_FIELD = re.compile(r"^(?:From|To|Subject|Date):", re.MULTILINE)
_GAP = re.compile(r"\n\n[ \t\n]*+(?=\S)")
_HEADLESS = "a hand has no first line, or one in no known format"
_FOREIGN_SEATS = re.compile(r"(?m)^(?!Seat)(\w+) \d\d?: .*\(.*\d.*\n\1 \d")
_NOT_A_COMMENT = re.compile(r"^(?![ \t]*(?:#|SCORE:)).*\S", re.MULTILINE)


def split_log(log: Log, reading: Reading) -> Iterator[Found]:
    """A file's hands, still as text. Every file yields something, so that none passes for empty."""
    found, damaged = False, deque[int]()
    try:
        for item in _split(log.name, _without_nuls(text_blocks(log.blocks()), damaged), reading):
            found = True
            yield _checked(item, damaged) if isinstance(item, Entry) else item
        if not found:
            yield Problem(log.name, None, None, "the file holds no hands")
    except ReadError as error:
        where = f" (line {error.line})" if error.line else ""
        yield Problem(log.name, None, None, f"{error}{where}")
    except UsageError:
        raise
    except Exception as error:  # a fault of ours on one strange file must not end the run
        yield Problem(log.name, None, None, f"{INTERNAL_ERROR}: {error!r:.200}")


def _without_nuls(blocks: Iterator[str], damaged: deque[int]) -> Iterator[str]:
    """A crash leaves NULs anywhere, even in a hand's first line. The lines that had any go into `damaged`."""
    first = 1
    for block in blocks:
        if "\0" in block:
            damaged.extend(at for at, line in enumerate(block.split("\n"), first) if "\0" in line)
            block = block.replace("\0", "")
        first += block.count("\n")
        # Windows ends files that it joins with Ctrl-Z.
        yield block.removesuffix("\x1a")


def _checked(entry: Entry, damaged: deque[int]) -> Entry | Problem:
    if len(entry.text) > MAX_HAND:
        return Problem(entry.file, entry.line, entry.id, TOO_LONG)
    if damaged and damaged[0] <= (last := entry.line + entry.text.count("\n", 0, -1)):
        entry.repairs += ("NUL bytes removed",)
        while damaged and damaged[0] <= last:
            damaged.popleft()
    # A name in our own XML was counted when it was first read.
    if "\ufffd" in entry.text and entry.format != "HoldemML":
        entry.repairs += ("invalid bytes replaced",)
    return entry


class _Text:
    """A file's blocks. What one format does not own is put back for the next."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self.ahead = ""
        self.owner: Format | None = None
        """The structured format that the text ahead is in, if it is in one."""
        self.line = 1
        """Of the text ahead."""

    def __iter__(self) -> Iterator[str]:
        block, self.ahead = self.ahead, ""
        return chain([block], self._blocks)

    def structure(self) -> Iterator[str]:
        """The blocks, up to the first line of another format."""
        (starts, owners), format = _starts(), self.owner
        for block in self:
            found = starts.finditer("\n" + block)
            other = next((start for start in found if owners[start.lastindex] is not format), None)
            if other:
                block, self.ahead, self.owner = block[: other.start()], block[other.start() :], None
            self.line += block.count("\n")
            if block:
                yield block if block.endswith("\n") else block + "\n"
            if other:
                return


def _split(file: str, blocks: Iterator[str], reading: Reading) -> Iterator[Found]:
    text, first = _Text(blocks), next(blocks, "")
    if not first:
        raise ReadError("the file is empty")
    text.owner, skip = _recognise(first)
    text.ahead, text.line = first[skip:], 1 + first.count("\n", 0, skip)
    while text.ahead:
        if text.owner is None:
            yield from _split_at_starts(file, text)
            continue
        above = text.line - 1
        for item in text.owner.split(file, text.structure(), reading):
            if above and isinstance(item, Entry):
                item.line += above
            elif above and isinstance(item, Problem) and item.line:
                item = item._replace(line=item.line + above)
            yield item


def _recognise(text: str) -> tuple[Format | None, int]:
    """The structured format that a file begins with, if any, and where: a mail may stand above it."""
    first_lines, owners = _starts()
    if first := first_lines.search("\n" + text[: 4 * _HEAD]):
        # The marks of a format that comes later in the file do not count.
        owner = owners[first.lastindex]
        text = text[: first.end() if owner and owner.outer_start else first.start()]
    head = text[:_HEAD]
    starts = [0]
    if (mail := _MAIL.match(head)) and _MAIL_FIELD.search(mail[0]):
        starts = [gap.end() for gap in re.finditer(r"\n\n+", head)][:20]
    for start in starts:
        head = text[start : start + _HEAD]
        for format in formats().values():
            # A format may be known by a mark anywhere in its head: it begins with the paragraph that has it.
            if format.recognises(head) and (not start or format.recognises(head.partition("\n\n")[0] + "\n")):
                return format, start
    return None, 0


@cache
def _starts() -> tuple[re.Pattern[str], dict[int | None, Format | None]]:
    """One expression for the first line of any hand, structure or summary, and each group's format."""
    known = formats().values()
    choices: list[tuple[str, Format | None]] = [
        (first, f) for f in known if (first := f.start or f.outer_start)
    ]
    choices += [(f.summary, None) for f in known if f.summary]
    owners: dict[int | None, Format | None] = {}
    group = 0
    for pattern, format in choices:
        group += re.compile(pattern).groups + 1
        owners[group] = format
    # A literal first character lets the search skip from line to line. The commonest lines fail first.
    either = "|".join(f"(?:{pattern})()" for pattern, _ in choices)
    either = either.replace(" - ", " [-–—] ")  # as web pages and word processors print it
    return re.compile(f"\n[ \t]*+(?!Seat |Dealt |\\*\\*\\* )(?:{either})", re.MULTILINE), owners


class _Segment:
    """The text from one first line to the next: a hand, a summary, or what stands above them all."""

    __slots__ = ("format", "line", "summary", "text")

    def __init__(self, format: Format | None, line: int, summary: bool) -> None:
        self.format, self.line, self.summary, self.text = format, line, summary, ""

    def add(self, text: str) -> None:
        if len(self.text) > MAX_HAND and self.text[MAX_HAND:].isspace():
            self.text = (
                self.text.rstrip() + "\n\n"
            )  # Blank lines after a hand do not count toward its length.
        if len(self.text) <= MAX_HAND:
            self.text += text

    def found(self, file: str, context: Callable[[Format], object]) -> Iterator[Found]:
        text, format = self.text, self.format
        if format and format.one_line:
            first, end, rest = text.partition("\n")
            yield Entry(format.name, file, self.line, first + end, context(format))
            for stray in islice(_NOT_A_COMMENT.finditer(rest), 100):
                line = self.line + 1 + rest.count("\n", 0, stray.start())
                yield Problem(file, line, None, f"unknown line: {stray[0][:120]!r}")
        elif format:
            yield from _without_trailer(Entry(format.name, file, self.line, text, context(format)))
        elif looks_like_a_hand(text):
            yield from _headless(file, self.line, text)
        elif self.summary:
            yield Skipped("tournament summary")


def _headless(file: str, line: int, text: str) -> Iterator[Problem]:
    """A problem for each paragraph that looks like a hand."""
    at, end = 0, -1
    for gap in [*[gap.end() for gap in _GAP.finditer(text.rstrip())], len(text)]:
        # Where every line is a paragraph, those that follow each other are one hand.
        if looks_like_a_hand(paragraph := text[at:gap]):
            if end < 0 or "\n" in paragraph.strip():
                yield Problem(file, line, None, _HEADLESS)
            end = gap
        line, at = line + paragraph.count("\n"), gap


def _without_trailer(entry: Entry) -> Iterator[Found]:
    """A hand, split from any text after it: a signature, or hands with no known first line."""
    text = entry.text
    if len(text) > MAX_TEXT_LINE:
        entry.text = text = text.rstrip() + "\n"
        if max(map(len, text.split("\n"))) > MAX_TEXT_LINE:
            reason = f"a line of the hand is longer than the limit of {MAX_TEXT_LINE:,} characters"
            yield Problem(entry.file, entry.line, None, TOO_LONG if len(text) > MAX_HAND else reason)
            return
    # Trial parsing is slow, so it is kept for the rare hand with a few blank lines inside it.
    ends = [gap.end() for gap in _GAP.finditer(text, 0, len(text.rstrip()))]
    if ends and 4 * len(ends) < text.count("\n") and not _is_whole(entry, len(text)):
        for end in ends[:8]:
            if _is_whole(entry, end):
                yield replace(entry, text=text[:end])
                if looks_like_a_hand(text[end:]):
                    yield from _headless(entry.file, entry.line + text.count("\n", 0, end), text[end:])
                else:
                    yield Skipped("not a hand")
                return
    yield entry


def _is_whole(entry: Entry, end: int) -> bool:
    """Whether the text up to a point is a hand. All of it is one only if it holds no unknown line."""
    if end > MAX_HAND:
        return False
    try:
        hand = parse_entry(replace(entry, text=entry.text[:end]), Reading())
        replay(hand)
    except Skipped:
        # Such a hand is not read to its end, which is taken to be a gap with foreign seats after it.
        return (end < len(entry.text)) == bool(_FOREIGN_SEATS.search(entry.text, end % len(entry.text)))
    except Exception:  # the reader meets it again, and reports it
        return False
    return end < len(entry.text) or PASSED_OVER not in hand.repairs


def _split_at_starts(file: str, source: _Text) -> Iterator[Found]:
    """Cut text into hands, up to the first line of a structured format."""
    starts, owners = _starts()
    head, line, fault = source.ahead[:_HEAD], source.line, None
    segment = above = _Segment(None, line, False)
    context = cache(lambda format: format.context(head))
    try:
        for block in source:
            at = 0
            # With a line end in front, a match's position is that of its line in the block.
            for start in starts.finditer("\n" + block):
                text, at = block[at : start.start()], start.start()
                line += text.count("\n")
                segment.add(text)
                yield from segment.found(file, context)
                format = owners[start.lastindex]
                if format and format.outer_start:
                    source.ahead, source.owner, source.line = block[at:], format, line
                    return
                segment = _Segment(format, line, format is None)
            segment.add(block[at:])
            line += block.count("\n", at)
    except ReadError as error:
        fault = error
    if segment is not above:
        yield from segment.found(file, context)
    elif not fault:
        first = above.text.strip().partition("\n")[0][:60]
        raise ReadError(f"{UNKNOWN}: it begins {first!r}" if first else "the file is empty")
    if fault:
        raise fault
