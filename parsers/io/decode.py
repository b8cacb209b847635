"""Turning a file's bytes into text with LF line ends, whatever its encoding."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import IncrementalNewlineDecoder
from itertools import chain, groupby
from pathlib import Path

from ...schema import ReadError, UsageError
from .limits import MAX_LINE

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FILES = {
    b"7z\xbc\xaf": "a 7z archive: unpack it first",
    b"Rar!\x1a": "a RAR archive: unpack it first",
    b"\xfd7zXZ": "an xz archive: unpack it first",
    b"BZh91AY": "a bzip2 archive: unpack it first",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive: unpack it first",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet table",
    b"SQLite format": "a database: export its hands as text",
    b"{\\rtf": "rich text: save it as plain text",
}
UNKNOWN = "not in a known format"
_WIDE = re.compile(rb"(?:\xff\xfe)?(?:[\t\n\r -~]\0){16}")
_NARROW = re.compile(rb"[\t\n\r -~]{48}")
_MOST_SEAMS = 4096
"""In one block. Each costs a copy of it."""


def _encoding(head: bytes) -> str | None:
    """The encoding that a file's first bytes prove, if they do."""
    for magic, kind in _OTHER_FILES.items():
        if head.startswith(magic):
            raise ReadError(f"{UNKNOWN}: it is {kind}")
    if head[257:262] == b"ustar":
        raise ReadError(f"{UNKNOWN}: it is a tar archive: unpack it first")
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    # Logs are mostly ASCII, which in UTF-16 has a zero in every other byte.
    even, odd = head[0:4096:2].count(0), head[1:4096:2].count(0)
    if max(even, odd) > max(min(len(head), 4096) / 4, 4 * min(even, odd)) and 0 in head[:16]:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess(data: bytes) -> str:
    """UTF-8, unless what is not ASCII is mostly invalid as that."""
    text, used = codecs.utf_8_decode(data, "ignore", False)  # a character may go on in the next block
    if len(text.encode()) == used:
        return "utf-8"
    invalid = used - len(text.encode())
    valid = len(text.encode()) - len(text.encode("ascii", errors="ignore"))
    return "cp1252" if invalid > valid else "utf-8"


def _seam(block: bytes, encoding: str | None) -> tuple[int, str | None] | None:
    """Where a file in UTF-16 was joined to one that is not, or the other way round, and what follows."""
    if encoding == "utf-16-le":
        narrow = _NARROW.search(block)
        return narrow and (block.rfind(0, 0, narrow.start()) + 1, None)
    wide = _WIDE.search(block) if encoding in (None, "utf-8") and 0 in block else None
    return wide and (wide.start(), "utf-16-le")


def _parts(blocks: Iterable[bytes]) -> Iterator[tuple[str | None, bytes]]:
    """The blocks, cut at every seam, each with its encoding if that is known."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    encoding = _encoding(first)
    for block in chain([first], blocks):
        for _ in range(_MOST_SEAMS):
            if not (seam := _seam(block, encoding)):
                break
            yield encoding, block[: seam[0]]
            encoding, block = seam[1], block[seam[0] :]
        yield encoding, block


def _decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    for encoding, parts in groupby(_parts(blocks), key=lambda part: part[0]):
        decoder = None
        for _, block in parts:
            # The choice waits for the first block that is not plain ASCII.
            if decoder is None and (encoding or not block.isascii()):
                decoder = codecs.getincrementaldecoder(encoding or _guess(block))(errors="replace")
            yield decoder.decode(block) if decoder else block.decode("ascii")
        if decoder:
            yield decoder.decode(b"", final=True)


def _with_lf(text: str) -> str:
    if "\r" in text:
        decoder = IncrementalNewlineDecoder(None, translate=True)
        plain = decoder.decode(text, final=True)
        if decoder.newlines != "\r\n" and "\r\r\n" in text:
            # CR CR LF is what a second conversion to Windows makes of one line end.
            plain = decoder.decode(text.replace("\r\r\n", "\n"), final=True)
        text = plain
    # Files that were joined end to end keep their byte-order marks.
    return text.replace("\n\ufeff", "\n").lstrip("\ufeff") if "\ufeff" in text else text


def text_blocks(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text in blocks of whole lines; only the last may lack its LF. Invalid bytes become U+FFFD."""
    rest, fault = "", None
    try:
        for text in _decoded(blocks):
            # A CR at the very end may have its LF in the next block.
            end = (text.rfind("\n") + 1) or (text.rstrip("\r").rfind("\r") + 1)
            if not end:
                rest += text
                if len(rest) > MAX_LINE:
                    rest = ""
                    raise ReadError(f"a line is longer than the limit of {MAX_LINE:,} characters")
            else:
                yield _with_lf(rest + text[:end])
                rest = text[end:]
    except ReadError as error:
        fault = error
    if rest := _with_lf(rest):
        yield rest
    if fault:
        raise fault


def small_text(path: Path, what: str) -> str:
    """The whole text of a file of settings, in any encoding. `what` says what it should have been."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_LINE + 1)
        if len(data) > MAX_LINE:
            raise ReadError(f"larger than {MAX_LINE >> 20} MiB")
        if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise ReadError("a workbook or an archive")
        return "".join(text_blocks([data]))
    except (OSError, ReadError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', error)}: give {what}") from None
