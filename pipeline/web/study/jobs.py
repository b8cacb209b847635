"""Long work, such as training, done in the background while the page asks how far it is."""

from collections.abc import Callable
from threading import Lock, Thread

from ....schema import UsageError
from ...messages import watching
from ..frames import Json


class Job:
    _turn = Lock()
    """Jobs run one at a time: each would use all the cores."""

    def __init__(self, work: Callable[[], Json]) -> None:
        self._progress: Json = {"title": "Waiting for other work", "share": None}
        self._result: Json | None = None
        self._error: BaseException | None = None
        self._thread = Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], Json]) -> None:
        def watch(title: str, done: float, total: float | None) -> None:
            self._progress = {"title": title, "share": min(done / total, 1) if total else None}

        with self._turn, watching(watch):
            watch("Starting", 0, None)
            try:
                self._result = work()
            except (Exception, SystemExit) as error:
                self._error = error

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def reply(self) -> Json:
        """The result, or else `progress`. It waits a moment, so that quick work needs no second request."""
        self._thread.join(0.2)
        if isinstance(self._error, OSError):
            raise UsageError(f"{self._error.filename or 'a file'}: {self._error.strerror}")
        if self._error:
            raise self._error
        return {"progress": self._progress} if self._result is None else self._result
