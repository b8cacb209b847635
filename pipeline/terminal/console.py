"""Talking to the user: results on standard output, progress and warnings on standard error."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 10


def printable(text: str) -> str:
    """Text from a log, without the characters that would steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    note(f"warning: {text}")


def print_section(title: str, write: Callable[[Any], None], result: Any) -> None:
    say(f"== {title} ==\n")
    write(result)
    say()


def command_line(words: list[str]) -> str:
    """A command as it has to be typed."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, float | Decimal):
        return float(value) if abs(float(value)) < float("inf") else None
    return value if value is None or isinstance(value, int | str) else str(value)


def print_json(result: dict[str, Any]) -> None:
    """One object, in ASCII, with null for whatever is unknown."""
    print(json.dumps(_plain(result), indent=1))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """A table whose first `left` columns hold text and the rest figures. No cell is ever cut."""
    from rich.cells import cell_len

    lines = [list(columns), *([printable(cell) for cell in row] for row in rows)]
    widths = [max(cell_len(line[at]) for line in lines) for at in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            c + pad if at < left else pad + c for at, (c, pad) in enumerate(zip(line, pads, strict=True))
        ]
        print("  ".join(cells).rstrip())


def percent(rate: float | None, decimals: int = 1) -> str:
    return "-" if rate is None or rate != rate else f"{rate:.{decimals}%}"


def number(value: float | Decimal | None, spec: str = ".2f") -> str:
    return "-" if value is None or value != value else format(value, spec)


@contextmanager
def progress_bar(title: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar. Away from a terminal, long work prints a line now and then."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(escape(printable(title)), total=total)
            yield lambda step: bar.advance(task, step)
        return
    done, last = 0.0, time.monotonic()

    def advance(step: float) -> None:
        nonlocal done, last
        done += step
        if time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            note(f"{title}: {min(done / total, 1):.0%}" if total else f"{title}: {done:,.0f}")

    yield advance
