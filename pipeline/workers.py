"""Where parallel work runs."""

import functools
import gc
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from ..schema import UsageError

T = TypeVar("T")

_CLUSTER_WAIT = 10


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Send the joblib work inside the block to so many processes (all cores by default), or to Dask."""
    from concurrent.futures import BrokenExecutor

    from joblib import parallel_config, register_parallel_backend

    with ExitStack() as stack:
        if scheduler is None:
            if os.name == "posix":
                register_parallel_backend("loky", _backend_without_ctrl_c())
            stack.enter_context(parallel_config(n_jobs=jobs or -1))
        else:
            client = stack.enter_context(_cluster(scheduler))
            stack.enter_context(parallel_config("dask", n_jobs=jobs or -1, client=client))
        try:
            yield
        except BrokenExecutor:
            raise UsageError(
                "a worker was killed, perhaps for memory: run again, with fewer --jobs"
            ) from None


@functools.cache
def _backend_without_ctrl_c() -> type:
    """joblib's processes, started with Ctrl-C blocked. The command ends them, so they print no tracebacks."""
    from multiprocessing import resource_tracker

    from joblib.parallel import LokyBackend

    class Backend(LokyBackend):
        def submit(self, func: Any, callback: Any = None) -> Any:
            resource_tracker.ensure_running()  # starting it would unblock the signal
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                return super().submit(func, callback)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, before)

    return Backend


@contextmanager
def _cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("--scheduler needs Dask: pip install 'holdemml[cluster]'") from None
    try:
        client: Any = Client(address, timeout=_CLUSTER_WAIT, set_as_default=False)
    except (OSError, ValueError):
        raise UsageError(
            f"no Dask scheduler answers at {address}: start `dask scheduler`, and give its tcp://HOST:PORT"
        ) from None
    with closing(client):
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_WAIT)
        except TimeoutError:
            raise UsageError(f"the cluster has no workers: start `dask worker {address}`") from None
        from importlib.metadata import version

        ours = version("holdemml")
        for worker, theirs in client.run(version, "holdemml", on_error="return").items():
            if isinstance(theirs, str | ImportError) and theirs != ours:
                raise UsageError(f"the worker {worker} does not have holdemml {ours}: install it there")
        try:
            yield client
        except KilledWorker:
            raise UsageError("one task killed several Dask workers: give them more memory") from None


def threads() -> int:
    """How many threads work that stays in this process may use."""
    from joblib import cpu_count, effective_n_jobs

    return min(effective_n_jobs(None), cpu_count())  # pyright: ignore[reportArgumentType]


def cluster() -> Any:
    """The Dask client that joblib is set to use, or None."""
    from joblib.parallel import get_active_backend

    return getattr(get_active_backend()[0], "client", None)


def require_shared(paths: Iterable[Path]) -> None:
    """Raise unless every worker of the cluster, if there is one, can see these files and folders."""
    if client := cluster():
        for path in filter(os.path.exists, paths):
            for worker, seen in client.run(os.path.exists, str(path), on_error="ignore").items():
                if not seen:
                    raise UsageError(
                        f"the worker {worker} cannot see {path}: keep the sources, the output and the"
                        " current folder on a share that has one path on every machine"
                    )


def spread(tasks: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Run tasks wherever joblib is set to, and yield each result as it comes. Only a few are drawn ahead."""
    from joblib import Parallel, delayed

    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    if len(first) < 2:  # not worth starting a process
        yield from (_run(task, None) for task in first)
        return
    calls = (delayed(_run)(task, os.getpid()) for task in chain(first, tasks))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*tasks.* (cancelled|not used)")  # those after a failure
        warnings.filterwarnings("ignore", "Sending large graph")  # a stretch of a large file, to Dask
        yield from Parallel(return_as="generator_unordered", batch_size=1)(calls)  # pyright: ignore[reportReturnType, reportArgumentType]


def _run(task: Callable[[], T], parent: int | None) -> T:
    if parent == os.getppid():
        _end_with(parent)
    # A task makes millions of small objects and next to no cycles, so looking for them is wasted.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return task()
    finally:
        if collecting:
            gc.enable()


@functools.cache
def _end_with(parent: int) -> None:
    """Keep a worker from idling on for minutes after its parent is killed."""

    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            # An orphan gets a new parent at once, except on Windows.
            while os.getppid() == parent and process.is_running():
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
