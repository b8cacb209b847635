"""An output folder that runs can share, be killed in and come back to.

Work is saved in a hidden folder under names that stand for its content, so it is never stale or half done.
Only at the end is it linked into sight, under a lock, and listed so that the next run knows its own files.
"""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ...parsers.io.files import expand
from ...schema import UsageError
from ..messages import warn
from ..workers import cluster
from .duplicates import NoHands
from .sources import Source, find_sources

_LOCK = "lock"
_FULL = (errno.ENOSPC, errno.EFBIG)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A work folder for a stage that keeps nothing. A cluster's workers cannot see our temporary folder."""
    prefix, inside = (".holdemml-", Path.cwd()) if cluster() else ("holdemml-", None)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=inside, ignore_cleanup_errors=True) as folder:
        try:
            yield Path(folder)
        except OSError as error:
            if error.errno not in _FULL or error.filename:
                raise
            raise UsageError(
                f"a write failed ({error.strerror}): make room, or set TMPDIR to a larger disk for work files"
            ) from None


class Folder:
    """A plan maps each file to publish, by its name in the folder, to the work file that has its content."""

    def __init__(self, path: Path, stage: str) -> None:
        self.path = path
        self._real = Path(os.path.realpath(path))
        self.work = self._real / f".holdemml-{stage}"
        self._listing = self._real / f".holdemml-{stage}.json"
        self._files: dict[str, list] = {}
        self._sources: list[str] = []
        self.sources: list[str] = []
        """Where the hands come from, to be saved with the list of files."""
        self.logs: list[str] = []
        """The files in those sources: the last run's, until `find` is called."""

    def open(self, sources: Sequence[Path]) -> None:
        """Read what the last run left, and refuse sources with which this one would destroy something."""
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            saved = json.loads(self._listing.read_bytes())
            inside = {n: file for n, file in saved["files"].items() if _is_inside(n)}
            self._files, self._sources = inside, saved["sources"]
            self.logs = saved["logs"]
        real = [Path(os.path.realpath(source)) for source in sources]
        self.sources = list(map(str, real))
        holds_output = self._files and str(self._real) not in self._sources
        for source, path in zip(sources, real, strict=True):
            if self.owns(path) or (holds_output and path == self._real):
                raise UsageError(f"{source} is both a source and the output: write somewhere else")
        named = set(real)
        left = [s for s in map(Path, self._sources) if named.isdisjoint([s, *s.parents])]
        names = {path.name for path in real}
        gone = [source for source in left if not source.exists() and source.name not in names]
        if gone and len(left) == len(self._sources):
            raise UsageError(
                f"{self.path} holds the hands of {gone[0]}, which is gone, and this run would replace them:"
                " write to another folder"
            )

    def find(self, sources: Iterable[str | Path]) -> list[Source]:
        """The files to read. Those of the last run that are not among them get a warning."""
        found = find_sources(sources, self.owns)
        logs = dict.fromkeys(str(source.log.path) for source in found)
        if left := [log for log in self.logs if log not in logs]:
            more = f" and {len(left) - 1:,} more" * (len(left) > 1)
            warn(f"{self.path} will hold only this run's sources, and no longer {left[0]}{more}")
        self.logs = list(logs)
        return found

    def owns(self, path: Path) -> bool:
        """Whether a file, given by its real path, was published here."""
        root, text = os.path.join(self._real, ""), str(path)
        return text.startswith(root) and text[len(root) :].replace(os.sep, "/") in self._files

    def refuse_others(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._files and os.path.lexists(self._real / name):
                raise UsageError(f"{self.path / name} is in the way: move it, or write to another folder")

    def has(self, name: str, content: str) -> bool:
        """Whether a file is already published with this content."""
        try:
            return self._files.get(name) == [content, (self._real / name).stat().st_size]
        except OSError:
            return False

    def publish(self, plan: Mapping[str, str]) -> None:
        """Make the folder's files those of the plan. The last to appear is the first to go."""
        self.refuse_others(plan)
        new = {name: content for name, content in plan.items() if not self.has(name, content)}
        files = {
            name: [content, (self.work / content).stat().st_size] if name in new else self._files[name]
            for name, content in plan.items()
        }
        for name in reversed(self._files):
            if name in new or name not in plan:
                (self._real / name).unlink(missing_ok=True)
        listing = {"sources": self.sources, "logs": self.logs, "files": files}
        (self.work / "listing").write_text(json.dumps(listing), encoding="ascii")
        os.replace(self.work / "listing", self._listing)
        self._files = files
        for name, content in new.items():
            self._place(self.work / content, self._real / name)

    def _place(self, made: Path, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        try:
            os.link(made, path)
        except OSError:  # the file system has no hard links
            os.replace(shutil.copyfile(made, self.work / "copy"), path)

    def tidy(self, needed: Collection[str]) -> None:
        """Delete the work files whose id is not needed."""
        for path in list(self.work.iterdir()):
            if path.name != _LOCK and path.name.partition(".")[0] not in needed:
                with suppress(OSError):
                    path.unlink()


def _is_inside(name: str) -> bool:
    path = Path(name)
    return not path.anchor and ".." not in path.parts


@contextmanager
def output_folder(path: str | Path, stage: str, sources: Iterable[str | Path]) -> Iterator[Folder]:
    """Hold a folder for one run of a stage."""
    from filelock import FileLock, Timeout

    paths, folder = expand(sources), Folder(Path(path), stage)
    if folder.path.exists() and not folder.path.is_dir():
        raise UsageError(f"{path} is a file: give the name of a folder to write")
    new = not folder.path.exists()
    try:
        folder.work.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.work / _LOCK, timeout=0):
            folder.open(paths)
            yield folder
    except NoHands:
        if new:
            shutil.rmtree(folder.work, ignore_errors=True)
            with suppress(OSError):
                folder.path.rmdir()
        raise
    except Timeout:
        raise UsageError(
            f"another run is writing to {path}: wait for it, or write to another folder"
        ) from None
    except OSError as error:
        raise UsageError(
            f"cannot write to {path}: {error.strerror or error}: mend that and run again to resume"
        ) from None
