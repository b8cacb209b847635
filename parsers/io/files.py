"""Finding the log files in a user's sources: folders, wildcards, and zip and gzip within each other."""

import gzip
import lzma
import os
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from ...schema import ReadError
from ...schema.sources import Paths, expand, is_litter, real, walk
from .limits import FREE_EXPANSION, MAX_EXPANSION, MAX_NESTING
from .own_output import without_own_output

_BLOCK = 1 << 20
_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b\x08"
_GUNZIP = -1
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_WORKBOOK = "it is a workbook: save it as CSV"
_OFFICE = "it is a workbook or a document: save it as CSV or plain text"
_DOCUMENTS = {
    "xl/workbook.xml": _WORKBOOK,
    "xl/workbook.bin": _WORKBOOK,
    "META-INF/manifest.xml": _OFFICE,
    "Index/Document.iwa": _OFFICE,
    "word/document.xml": "it is a Word document: save it as plain text",
}
"""Zips that are one document, each known by a member."""
# What the standard library raises for an archive that is damaged, encrypted or packed in a way it lacks.
_FAULTS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Log(NamedTuple):
    """A file, perhaps inside archives. It can be sent to another process and read there."""

    path: Path
    members: tuple[str, ...]
    size: int
    """In bytes; for a gzip, an estimate."""
    stamp: str
    """Changes when the content does."""
    steps: tuple[int, ...] = ()
    """How to reach it from `path`: a zip's member by its index, since names can repeat, or a gunzip."""
    fault: str | None = None
    """Why it cannot be read, if that is already known."""

    @property
    def name(self) -> str:
        return "/".join([str(self.path), *self.members])

    def blocks(self) -> Iterator[bytes]:
        """The content. Raises ReadError, after all that could be read, if it is damaged or past a limit."""
        if self.fault:
            raise ReadError(self.fault)
        block = bytearray()
        try:
            left = _allowance(self.path) if self.steps else float("inf")
            with _open(self) as stream:
                while data := stream.read1(_BLOCK):  # type: ignore[attr-defined]
                    if (left := left - len(data)) < 0:
                        raise ReadError(_TOO_LARGE)
                    block += data
                    if len(block) >= _BLOCK:
                        yield bytes(block)
                        block.clear()
        except _FAULTS as error:
            yield bytes(block)
            raise ReadError(_cause(error)) from None
        yield bytes(block)


_TOO_LARGE = (
    f"the archive unpacks to more than {MAX_EXPANSION} times its size: unpack it first if it is sound"
)


def _allowance(path: Path) -> int:
    return max(FREE_EXPANSION, MAX_EXPANSION * path.stat().st_size)


def _cause(error: Exception) -> str:
    if isinstance(error, ReadError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"the file cannot be read: {error.strerror}"
    if "encrypted" in str(error):
        return "the archive needs a password: unpack it first"
    if isinstance(error, NotImplementedError):
        return f"the archive cannot be opened here ({error}): unpack it first"
    return f"the archive is damaged or cut short: {str(error)[:120]}"


class _OpenZips(threading.local):
    """The zips on the way to the last log. Opening one for each of its many members would be quadratic.

    They stay open only while someone is inside a `keeping_archives_open` block.
    """

    def __init__(self) -> None:
        self.users = 0
        self.held: dict[int, tuple[object, zipfile.ZipFile, ExitStack]] = {}


_zips = _OpenZips()


@contextmanager
def keeping_archives_open() -> Iterator[None]:
    """Wrap the reading of many logs in this, so that members of one zip share its index."""
    state = vars(_zips)
    state["users"] += 1
    try:
        yield
    finally:
        state["users"] -= 1
        while not state["users"] and state["held"]:
            state["held"].popitem()[1][2].close()


def _zip(log: Log) -> zipfile.ZipFile:
    """The zip that a log is. Call it inside `keeping_archives_open`."""
    status, depth = log.path.stat(), len(log.steps)
    # A forked process must not share its parent's place in the file.
    key = (os.getpid(), log.path.absolute(), status.st_mtime_ns, status.st_size, log.steps)
    held = _zips.held.get(depth)
    if held is None or held[0] != key:
        with ExitStack() as stack:
            if log.steps:
                # Seeking in a packed stream starts it over, so an inner zip is copied out.
                source = stack.enter_context(tempfile.TemporaryFile())
                source.writelines(log.blocks())
            else:
                source = log.path
            archive = stack.enter_context(zipfile.ZipFile(source))
            if held:
                held[2].close()
            _zips.held[depth] = held = key, archive, stack.pop_all()
    return held[1]


@contextmanager
def _open(log: Log) -> Iterator[IO[bytes]]:
    outer = log._replace(steps=log.steps[:-1])
    if not log.steps:
        with log.path.open("rb") as stream:
            yield stream
    elif log.steps[-1] == _GUNZIP:
        with _open(outer) as packed, gzip.GzipFile(fileobj=packed, mode="rb") as stream:
            yield cast(IO[bytes], stream)
    else:
        with keeping_archives_open():
            archive = _zip(outer)
            with archive.open(archive.infolist()[log.steps[-1]]) as stream:
                yield stream


class _Unpacker:
    """Lists the logs in one file, and holds all its archives together to one limit on expansion."""

    def __init__(self, path: Path) -> None:
        self.left = _allowance(path)

    def _spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ReadError(_TOO_LARGE)

    def logs(self, log: Log) -> Iterator[Log]:
        try:
            with _open(log) as stream:
                magic = stream.read(4)
            if magic == _OLD_WORKBOOK:
                raise ReadError(_OFFICE)
            if not magic.startswith((*_ZIP, _GZIP)):
                yield log
            elif len(log.steps) >= MAX_NESTING:
                raise ReadError(f"archives are nested more than {MAX_NESTING} deep: unpack it first")
            elif magic.startswith(_GZIP):
                inner = log._replace(size=log.size * 10, steps=(*log.steps, _GUNZIP))
                # A gzip does not state its size, so one inside another archive is measured.
                for block in inner.blocks() if log.steps else ():
                    self._spend(len(block))
                yield from self.logs(inner)
            else:
                yield from self._members(log)
        except _FAULTS as error:
            yield log._replace(fault=_cause(error))

    def _members(self, log: Log) -> Iterator[Log]:
        if documents := _DOCUMENTS.keys() & _zip(log).namelist():
            raise ReadError(_DOCUMENTS[min(documents)])
        members = [
            (info.filename, at, info.file_size, f"{info.file_size}-{info.CRC:08x}")
            for at, info in enumerate(_zip(log).infolist())
            if not info.filename.endswith("/") and not any(map(is_litter, info.filename.split("/")))
        ]
        self._spend(sum(size for _, _, size, _ in members))
        if not members:
            raise ReadError("the archive is empty")
        earlier, count = None, 0
        for name, at, size, stamp in sorted(members):
            earlier, count = name, count + 1 if name == earlier else 1
            label = name if count == 1 else f"{name} ({count})"
            yield from self.logs(Log(log.path, (*log.members, label), size, stamp, (*log.steps, at)))


def logs_in(path: Path, passed_over: Collection[Path] = ()) -> Iterator[Log]:
    """The log that a file is, or those packed in it. One that cannot be opened comes with its `fault`.

    `passed_over` is the `packed` of a `Listing`.
    """
    try:
        status = path.stat()
        log = Log(path, (), status.st_size, f"{status.st_size}-{status.st_mtime_ns}")
        if not path.is_file() and not path.is_dir():
            yield log._replace(fault="a pipe or device cannot be read: save it as a file first")
            return
        with keeping_archives_open():
            whole = real(path.parent) / path.name if passed_over else path
            for found in _Unpacker(path).logs(log):
                if not passed_over or whole.joinpath(*found.members[:1]) not in passed_over:
                    yield found
    except OSError as error:
        yield Log(path, (), 0, "", fault=_cause(error))


def find_logs(sources: Paths) -> Iterator[Log]:
    """Every log in the sources, in a fixed order. holdemml's own output among them is passed over."""
    paths = expand(sources)
    listing = without_own_output([file for path in paths for file in walk(path)], paths)
    for file in listing.announced():
        yield from logs_in(file, listing.packed)
