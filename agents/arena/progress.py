"""Progress from rotations in other processes. Each writes how far it is to a small file."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

_SECONDS = 0.25


@dataclass
class Reporter:
    """Told how many hands are done, it passes that on now and then. On another machine it does nothing."""

    path: Path | None
    last: float = 0.0

    def __call__(self, hands: int) -> None:
        if self.path and (now := time.monotonic()) - self.last > _SECONDS:
            self.last = now
            with suppress(OSError):
                self.path.write_bytes(b"%d" % hands)


@contextmanager
def reporters(count: int, advance: Callable[[float], None] | None) -> Iterator[list[Reporter]]:
    """Yield a reporter for each rotation, and tell `advance` what they report until the block ends."""
    if advance is None:
        yield [Reporter(None)] * count
        return
    stop, seen = Event(), dict[Path, int]()

    def watch(folder: Path) -> None:
        while not stop.wait(_SECONDS):
            for path in folder.iterdir():
                with suppress(OSError, ValueError):
                    hands = int(path.read_bytes())
                    advance(hands - seen.get(path, 0))
                    seen[path] = hands

    with TemporaryDirectory(prefix="holdemml-", ignore_cleanup_errors=True) as folder:
        watcher = Thread(target=watch, args=(Path(folder),), daemon=True)
        watcher.start()
        try:
            yield [Reporter(Path(folder, str(number))) for number in range(count)]
        finally:
            stop.set()
            watcher.join()
