"""The `compiled` decorator, and the folder where machine code and tables are cached."""

import atexit
import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_fingerprints: dict[str, str] = {}
_DIGEST_BYTES = hashlib.sha256().digest_size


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
    dispatcher: Any = numba.njit(nogil=True, no_cfunc_wrapper=True)(function)  # pyright: ignore[reportCallIssue]
    # Without a source file it works uncached, and NUMBA_DISABLE_JIT=1 leaves plain Python, for debugging.
    with contextlib.suppress(OSError, AttributeError):
        dispatcher._cache = _CodeCache(function, dispatcher._cache)
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """A helper of compiled code, which cannot make arrays. It compiles sooner and counts no references.

    Called from Python, it runs as plain Python.
    """
    with contextlib.suppress(OSError):
        _fingerprint(function)
    return cast(
        F,
        register_jitable(forceinline=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function),
    )


def _fingerprint(function: Callable[..., Any]) -> str:
    """Hash a module's source and what it imports into machine code: callees, constants and records.

    numba only watches the function's own file, and would keep an old copy of a callee from another.
    """
    if function.__module__ not in _fingerprints:
        digest = hashlib.sha256(Path(function.__code__.co_filename).read_bytes())
        for name, value in sorted(function.__globals__.items()):
            if isinstance(value, ModuleType):
                digest.update(_fingerprints.get(value.__name__, "").encode())
            elif isinstance(value, type):
                digest.update(repr(getattr(value, "_fields", "")).encode())
            elif callable(value):
                digest.update(_fingerprints.get(getattr(value, "__module__", ""), "").encode())
            elif name.isupper() and isinstance(value, np.ndarray) and not value.dtype.hasobject:
                digest.update(value.tobytes())
            elif name.isupper() and isinstance(value, int | float | tuple | np.dtype):
                digest.update(repr(value).encode())
        _fingerprints[function.__module__] = digest.hexdigest()
    return _fingerprints[function.__module__]


def _prepare(context: Any, payload: bytes) -> None:
    """Define the symbols that machine code needs. numba's own way imports its whole compiler, and SciPy."""
    # A missing symbol would abort the process, so the short way is only for versions known to need no others.
    if numba.version_info[:2] > (0, 68) or b"hashsecret" in payload:
        context.refresh()
    else:
        from numba.core.runtime.nrt import rtsys

        rtsys.initialize(context)


class _CodeCache:
    """A file for each compiled signature, with a checksum, since damaged machine code would be run.

    numba has no public hook for this. Whatever fails here, in a newer numba too, only costs a compilation.
    """

    def __init__(self, function: Callable[..., Any], no_cache: Any) -> None:
        self._no_cache = no_cache
        self._name = f"{function.__module__}.{function.__name__}"
        self._source = _fingerprint(function), function.__qualname__, numba.__version__, sys.version

    def __getattr__(self, name: str) -> Any:
        return getattr(self._no_cache, name)

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = repr((self._source, str(signature), codegen.magic_tuple()))  # the last is the processor
        return cache_dir() / "code" / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"

    def load_overload(self, *arguments: Any) -> Any:
        with contextlib.suppress(Exception):
            from numba.core.compiler import CompileResult

            signature, context = arguments
            path = self._path(signature, context.codegen())
            stored = path.read_bytes()
            checksum, payload = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            if checksum == hashlib.sha256(path.name.encode() + payload).digest():
                _prepare(context, payload)
                return CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, *arguments: Any) -> None:
        with contextlib.suppress(Exception):
            from numba.core.serialize import dumps

            signature, result = arguments
            if result.library.has_dynamic_globals:  # addresses that hold only in this process
                return
            path, payload = self._path(signature, result.codegen), dumps(result._reduce())
            path.parent.mkdir(parents=True, exist_ok=True)
            # No lock is needed: a file that is half written fails its checksum.
            path.write_bytes(hashlib.sha256(path.name.encode() + payload).digest() + payload)
