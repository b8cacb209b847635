"""How stages report notes, warnings and progress. None of it is printed outside `verbose()`.

Notes and warnings are records of the `holdemml` logger, so a program can also collect them with `logging`.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .terminal import console

_log = logging.getLogger("holdemml")
_log.addHandler(logging.NullHandler())


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        (console.warn if record.levelno >= logging.WARNING else console.note)(record.getMessage())


_terminal = _Terminal()
Watcher = Callable[[str, float, float | None], None]
_watcher = ContextVar[Watcher | None]("watcher", default=None)


def note(text: str) -> None:
    _log.info(text)


def warn(text: str) -> None:
    _log.warning(text)


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes how much more of the work is done."""
    if watcher := _watcher.get():
        done = 0.0

        def add(step: float) -> None:
            nonlocal done
            done += step
            watcher(title, done, total)

        add(0)
        yield add
    elif _terminal in _log.handlers:
        with console.progress_bar(title, total) as advance:
            yield advance
    else:
        yield lambda _: None


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Within the block, this thread's progress goes to `watcher(title, done, total)` and draws no bar."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def verbose(on: bool = True) -> Iterator[None]:
    """Within the block, show the stages' progress, notes and warnings on standard error, as commands do."""
    if not on or _terminal in _log.handlers:
        yield
        return
    level, propagate = _log.level, _log.propagate
    _log.addHandler(_terminal)
    _log.setLevel(logging.INFO)
    _log.propagate = False  # or a user's bot that sets up logging would have each line printed twice
    try:
        yield
    finally:
        _log.removeHandler(_terminal)
        _log.setLevel(level)
        _log.propagate = propagate
