"""Long work, such as training, done in the background while the page asks how far it is."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from threading import Lock, Thread

from joblib.parallel import get_active_backend, parallel_config

from ....schema import UsageError
from ...messages import watching
from ..frames import Json


def on_these_workers() -> Callable[[], AbstractContextManager[object]]:
    """joblib's settings hold for one thread. This carries the present thread's over to another."""
    backend, jobs = get_active_backend()
    return partial(parallel_config, backend, n_jobs=jobs or 1)


class Job:
    _turn = Lock()
    """Jobs run one at a time: each would use all the cores."""

    def __init__(
        self, work: Callable[[], Json], workers: Callable[[], AbstractContextManager] = nullcontext
    ) -> None:
        self._workers = workers
        self._progress: Json = {"title": "Waiting for other work", "share": None}
        self._result: Json = {}
        self._error: BaseException | None = None
        self._thread = Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], Json]) -> None:
        def watch(title: str, done: float, total: float | None) -> None:
            self._progress = {"title": title, "share": min(done / total, 1) if total else None}

        with self._turn, self._workers(), watching(watch):
            watch("Starting", 0, None)
            try:
                self._result = work()
            except (Exception, SystemExit) as error:
                self._error = error

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> Json:
        """Its `progress`, or nothing once it has ended. It waits a moment, for quick work."""
        self._thread.join(0.2)
        return {"progress": self._progress} if self.running else {}

    def reply(self) -> Json:
        """The progress, or the result. It raises what the work raised."""
        if progress := self.wait():
            return progress
        if isinstance(self._error, OSError):
            raise UsageError(f"{self._error.filename or 'a file'}: {self._error.strerror}")
        if self._error:
            raise self._error
        return self._result
