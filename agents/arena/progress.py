"""Progress from other processes, and the word to stop, passed through small files."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread, current_thread, main_thread

_SECONDS = 0.25
_STOP = "stop"


@dataclass
class Reporter:
    """Told how many hands are done, it passes that on now and then. On another machine it does nothing."""

    path: Path
    last: float = 0.0

    def __call__(self, hands: int) -> bool:
        """Returns whether to stop."""
        if (now := time.monotonic()) - self.last < _SECONDS:
            return False
        self.last = now
        with suppress(OSError):
            self.path.write_bytes(b"%d" % hands)
        return self.path.with_name(_STOP).exists()


@contextmanager
def reporters(
    count: int, advance: Callable[[float], None] | None, elsewhere: bool
) -> Iterator[tuple[list[Reporter], Event]]:
    """Yield so many reporters, and tell `advance` what they report until the block ends.

    If they are in processes `elsewhere`, the first Ctrl-C only tells them to stop, and sets the event that is
    also yielded.
    """
    ended, interrupted, seen = Event(), Event(), dict[Path, int]()

    def watch(folder: Path) -> None:
        while advance and not ended.wait(_SECONDS):
            for path in folder.iterdir():
                with suppress(OSError, ValueError):
                    hands = int(path.read_bytes())
                    advance(hands - seen.get(path, 0))
                    seen[path] = hands

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        interrupted.set()
        Path(folder, _STOP).touch()

    ours = (
        elsewhere
        and current_thread() is main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    with TemporaryDirectory(prefix="holdemml-", ignore_cleanup_errors=True) as folder:
        watcher = Thread(target=watch, args=(Path(folder),), daemon=True)
        watcher.start()
        try:
            if ours:
                signal.signal(signal.SIGINT, interrupt)
            yield [Reporter(Path(folder, str(number))) for number in range(count)], interrupted
        finally:
            if ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)
            ended.set()
            watcher.join()
