"""Where parallel work runs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Send the joblib work inside the block to so many processes (all cores by default), or to a Dask cluster."""
    from joblib import parallel_config

    with parallel_config(n_jobs=jobs or -1):
        yield
