"""Cutting a file into the text of its hands."""

import re
from collections.abc import Iterator

from .files import Log
from .format import Entry, Problem, formats
from .options import Reading


def split_log(log: Log, reading: Reading) -> Iterator[Entry | Problem]:
    with log.open() as stream:
        data = stream.read()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    for format in formats().values():
        if format.recognises(text[:8192]):
            yield from format.split(log.name, [text], reading)
            return
    starters = [format for format in formats().values() if format.start]
    starts = list(re.finditer("(?m)^\ufeff?(?:" + "|".join(f"(?:{f.start})()" for f in starters) + ")", text))
    if not starts:
        yield Problem(log.name, None, None, "not in a known format")
    line, at = 1, 0
    for start, end in zip(starts, [*[s.start() for s in starts[1:]], len(text)], strict=False):
        line, at = line + text.count("\n", at, start.start()), start.start()
        yield Entry(starters[(start.lastindex or 1) - 1].name, log.name, line, text[at:end].lstrip("\ufeff"))
