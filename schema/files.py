"""The rule for output files: written whole or not at all, and never over the user's work in silence.

`pipeline.outputs` applies the same rule to folders.
"""

import filecmp
import logging
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TextIO

from .errors import UsageError
from .manifest import HIDDEN, Manifests, checksum, recall, remember
from .sources import Paths as Paths
from .sources import as_paths as as_paths
from .sources import matches, real, walk

KEPT = ".kept"
"""The ending of a user's file that had to make way for an output."""

_HAND_SUFFIXES = (".xml", ".log", ".acpc", ".ohh", ".phh", ".phhs", ".parquet")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")
_log = logging.getLogger(__name__)


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or an open descriptor such as /dev/stdout, which may lead to a plain file."""
    return str(path).startswith(_DESCRIPTORS) or (os.path.exists(path) and not os.path.isfile(path))


def _target(path: Path) -> Path:
    """The file to write: where a link leads."""
    if os.path.isdir(path):
        raise UsageError(f"{path} is a folder: give the name of a file to write")
    if os.path.islink(target := real(path)):
        raise UsageError(f"{path} is a link that leads back to itself: remove it, or write somewhere else")
    return target


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path whose content becomes that of `path`, if the block ends without an error.

    Links and pipes are written through. For a file that a user asked for, use `whole_file`.
    """
    target = _target(path := Path(path))
    if _is_stream(path):
        with TemporaryDirectory(prefix="holdemml-") as folder:
            yield (scratch := Path(folder, "output"))
            with scratch.open("rb") as made, path.open("ab") as stream:
                shutil.copyfileobj(made, stream)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """As `atomic_file`, but a file there that the user wrote or edited is set aside, with a warning."""
    target = _target(path := Path(path))
    if _is_stream(path) or any(part.startswith(HIDDEN) for part in target.parts):
        with atomic_file(path) as scratch:
            yield scratch
        return
    with atomic_file(path) as scratch:
        yield scratch
        record = {"checksum": checksum(scratch), "header": _header(scratch)}
        if is_users(target, scratch, Manifests()):
            set_aside(target if path.is_symlink() else path)
    remember(target, **record)


@contextmanager
def csv_file(path: str | Path) -> Iterator[TextIO]:
    """A `whole_file`, open for `csv.writer`. Without the byte-order mark, Excel would take it for cp1252."""
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        yield file


def is_users(path: Path, replacement: Path | None, manifests: Manifests) -> bool:
    """Whether something of the user's would be lost if a file were replaced, or with None, deleted."""
    if not os.path.isfile(path):
        return os.path.lexists(path)
    if not path.stat().st_size or manifests.is_unchanged(path):
        return False
    return not (replacement and filecmp.cmp(path, replacement, shallow=False))


def set_aside(path: Path, beside: Path | None = None) -> None:
    """Rename a user's file to a free name that ends in `KEPT`, next to itself or to another path."""
    base = beside or path
    names = (f"{base.name}{f'.{number}' if number > 1 else ''}{KEPT}" for number in count(1))
    free = next(base.with_name(name) for name in names if not os.path.lexists(base.with_name(name)))
    os.rename(path, free)
    _log.warning(f"{path} has content that would be lost, so it is kept as {free}")


def _header(path: Path) -> str:
    """The letters of a file's first line, which stay when a spreadsheet saves a CSV file again."""
    with path.open("rb") as file:
        return re.sub(rb"[^a-z]", b"", file.readline(200).lower())[:60].decode()


def is_own_result(path: Path, manifests: Manifests) -> bool:
    """Whether a file is an output of ours that holds no hands, such as a ranking, even an edited one."""
    path, suffix = real(path), path.suffix.lower()
    if suffix in _HAND_SUFFIXES or not os.path.isfile(path):
        return False
    if suffix == ".txt":  # both hands and ranges
        return manifests.is_unchanged(path) and not _header(path).startswith("pokerstars")
    record = recall(path)
    return bool(manifests.listing(path)) or (bool(record) and record.get("header") == _header(path))


def is_input(output: Path, inputs: Iterable[str | Path]) -> bool:
    """Whether a file is named as an input, or is found in one and is not an earlier result."""
    if _is_stream(output) or not os.path.isfile(output):
        return False
    inputs, status = list(inputs), output.stat()

    def is_it(path: str | Path) -> bool:
        return os.path.exists(path) and os.path.samestat(os.stat(path), status)

    if any(map(is_it, inputs)):
        return True
    found = (file for source in inputs for path in matches(source) for file in walk(path))
    return not is_own_result(output, Manifests()) and any(map(is_it, found))


def check_outputs(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path]) -> None:
    """Raise now, before the long work, unless each of these files can be written. None stands for no file."""
    paths, inputs, targets = [Path(output) for output in outputs if output], list(inputs), set()
    for path in paths:
        target = _target(path)
        if _is_stream(path):
            continue
        if target in targets:
            raise UsageError(f"{path} is named for two outputs: give each a file of its own")
        targets.add(target)
        if is_input(path, inputs):
            raise UsageError(f"{path} is one of the inputs: write somewhere else")
        try:
            TemporaryFile(dir=next(folder for folder in target.parents if os.path.lexists(folder))).close()
        except OSError as error:
            raise UsageError(f"{path} cannot be written ({error.strerror}): choose another place") from error


def file_name(text: str) -> str:
    """A name that every system takes. Text that had to change gets a hash, so that two names stay two."""
    safe = re.sub(r"[^A-Za-z0-9_.-]|^[.-]|\.$", "_", text)[:60]
    if safe == text and text and not _RESERVED.match(text):
        return text
    return f"{safe.replace('.', '_')}-{blake2b(text.encode(errors='replace'), digest_size=4).hexdigest()}"


def csv_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
