"""Turning a file's bytes into text with LF line ends, whatever its encoding."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import IncrementalNewlineDecoder
from pathlib import Path

from ...schema import ReadError, UsageError
from .limits import MAX_LINE

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251")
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
_WESTERN_PRICE = re.compile(rb"[\x80\xa3](?: ?\d|(?<=\d.)|(?<=\d[ \xa0].))")
"""A euro or pound sign beside a figure, in cp1252. In cp1251 those bytes are letters."""
_UTF_16_TEXT = re.compile(rb"(?:\xff\xfe)?(?:[\t\n\r -~]\0){16}")
_EIGHT_BIT_TEXT = re.compile(rb"[\t\n\r -~]{48}")


def _refuse_other_files(head: bytes) -> None:
    for magic, kind in _OTHER_FILES.items():
        if head.startswith(magic):
            raise ReadError(f"{UNKNOWN}: it is {kind}")
    if head[257:262] == b"ustar":
        raise ReadError(f"{UNKNOWN}: it is a tar archive: unpack it first")


def _sample(block: bytes) -> bytes:
    """What chardet is shown. Names and signs repeat and damage does not, so one bad byte cannot decide."""
    if block.startswith(codecs.BOM_UTF8):
        return codecs.BOM_UTF8
    if 0 in block[:16]:
        return block
    words = Counter(word for word in block.split() if not word.isascii() and 0 not in word)
    return b" ".join([word for word, count in words.items() if count > 1] or words)


def _encoding(block: bytes) -> str:
    import chardet  # its models are loaded only for text that is not ASCII

    ruled_out = ["cp1251"] if _WESTERN_PRICE.search(block) else None
    found = chardet.detect(
        _sample(block), include_encodings=_ENCODINGS, exclude_encodings=ruled_out, compat_names=False
    )
    return found["encoding"] or "utf-8"


def _decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text. The encoding is chosen at the first block that is not plain ASCII."""
    blocks, decoder, wide = iter(blocks), None, False
    for at, block in enumerate(blocks):
        if at == 0:
            _refuse_other_files(block)
        if decoder is None and (not block.isascii() or (at == 0 and 0 in block[:16])):
            if block[-1] > 127:
                block += next(blocks, b"")  # the rest of that character
            encoding = _encoding(block)
            decoder, wide = codecs.getincrementaldecoder(encoding)("replace"), encoding[:6] == "utf-16"
        other = _EIGHT_BIT_TEXT.search(block) if wide else 0 in block and _UTF_16_TEXT.search(block)
        block = block[: other.start()] if other else block
        yield decoder.decode(block) if decoder else block.decode("ascii")
        if other:
            raise ReadError("the file joins UTF-16 and another encoding: give the files that it was made of")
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
