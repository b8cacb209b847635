"""The `compiled` decorator, and the folder where machine code and tables are cached."""

import atexit
import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import config
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher

F = TypeVar("F", bound=Callable[..., Any])

_fingerprints: dict[str, str] = {}


def cache_dir() -> Path:
    """A writable folder: HOLDEMML_CACHE, else the user's cache, else a temporary one."""
    return _writable(os.environ.get("HOLDEMML_CACHE") or platformdirs.user_cache_dir("holdemml", False))


@functools.cache
def _writable(wanted: str) -> Path:
    folder = Path(wanted).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # Cached code gets run, so the fallback must not be a path that another user could prepare.
        folder = Path(tempfile.mkdtemp(prefix="holdemml-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def compiled(function: F) -> F:
    """Compile with numba on the first call, without the GIL, and keep the machine code on disk."""
    dispatcher: Any = numba.njit(nogil=True)(function)
    if isinstance(dispatcher, Dispatcher):  # NUMBA_DISABLE_JIT=1 leaves plain Python, for debugging
        # Without a source file or a folder to write in, the function still works, uncached.
        with contextlib.suppress(OSError, RuntimeError):
            dispatcher._cache = _SharedCache(function)  # pyright: ignore[reportAttributeAccessIssue]
    return cast(F, dispatcher)


def _fingerprint(function: Callable[..., Any]) -> str:
    """Hash a module's source and what it imports into machine code: compiled callees and constants.

    numba only watches the function's own file, and would keep an old copy of a callee from another.
    """
    if function.__module__ not in _fingerprints:
        digest = hashlib.sha256(Path(function.__code__.co_filename).read_bytes())
        digest.update(numba.__version__.encode())
        for name, value in sorted(function.__globals__.items()):
            if isinstance(value, Dispatcher):
                digest.update(_fingerprints.get(value.py_func.__module__, "").encode())
            elif isinstance(value, ModuleType):
                digest.update(_fingerprints.get(value.__name__, "").encode())
            elif name.isupper() and isinstance(value, np.ndarray):
                digest.update(value.tobytes())
            elif name.isupper() and isinstance(value, int | float | tuple):
                digest.update(repr(value).encode())
        _fingerprints[function.__module__] = digest.hexdigest()[:16]
    return _fingerprints[function.__module__]


class _SharedCache(FunctionCache):
    """numba's cache, in our folder, safe for many processes, and never the cause of a failure."""

    def __init__(self, function: Callable[..., Any]) -> None:
        settings: Any = config
        before = settings.CACHE_DIR
        settings.CACHE_DIR = str(cache_dir() / "code" / _fingerprint(function))
        try:
            super().__init__(function)
        finally:
            settings.CACHE_DIR = before

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except (OSError, EOFError, pickle.UnpicklingError):
            with contextlib.suppress(OSError):
                self.flush()  # a damaged entry: forget it, and compile again
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        from filelock import FileLock  # slow to import, and needed only after compiling

        # Unlocked, two processes can give the same file name to different signatures.
        with contextlib.suppress(OSError), FileLock(Path(self.cache_path) / "lock", timeout=30):
            super().save_overload(sig, data)
