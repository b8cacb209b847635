"""The folders of `convert` and `extract`, which runs can be killed in and come back to.

Work is saved under names that stand for its content, so it is never stale or half done.
"""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from ...parsers import Reading
from ...schema import UsageError
from ...schema.files import atomic_file
from ...schema.manifest import HIDDEN, Manifests
from ...schema.sources import Paths, expand, real
from ..messages import warn
from ..outputs import Folder, holding
from ..workers import cluster
from .arrays import numbers_in
from .duplicates import Gathered, gather, require_hands
from .parts import Part
from .sources import Source, digest, find_sources
from .spec import TableSpec
from .tables import read_table

_FULL = (errno.ENOSPC, errno.EFBIG)
_MOST_KEYS = 1_000_000
"""Of a larger archive, a sample of the keys is kept to notice lost hands by."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A work folder for a stage that keeps nothing. A cluster's workers cannot see our temporary folder."""
    prefix, inside = (HIDDEN, Path.cwd()) if cluster() else ("holdemml-", None)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=inside, ignore_cleanup_errors=True) as folder:
        try:
            yield Path(folder)
        except OSError as error:
            if error.errno not in _FULL or error.filename:
                raise
            raise UsageError(
                f"a write failed ({error.strerror}): make room, or set TMPDIR to a larger disk for work files"
            ) from None


class HandsFolder(Folder):
    """A folder that holds the hands of exactly one run's sources, and says when it loses any."""

    resumes = True

    def __init__(self, path: Path, stage: str, sources: Sequence[Path]) -> None:
        super().__init__(path, stage)
        self.sources = sources
        self.needed: set[str] = set()
        """The ids of the work files that a later run can use."""
        self._left: list[str] = []
        """The last run's logs that are not among this one's."""
        self._unknown_origin = False
        """Whether the last run's logs are not known, so its files may be its hands' only copy."""

    def open(self) -> None:
        """Read what the last run left, and refuse sources with which this one would destroy something."""
        super().open()
        paths, before = list(map(real, self.sources)), self._before(self.manifest.sources)
        holds_output = self.manifest.files and self.real not in before
        for source, path in zip(self.sources, paths, strict=True):
            if self.owns(path) or (holds_output and path == self.real):
                raise UsageError(f"{source} is both a source and the output: write somewhere else")
        named, names = set(paths), {path.name for path in paths}
        left = [source for source in before if named.isdisjoint([source, *source.parents])]
        gone = [source for source in left if not source.exists() and source.name not in names]
        if gone and len(left) == len(before):
            raise UsageError(
                f"{self.path} holds the hands of {gone[0]}, which is gone, and this run would replace them:"
                " write to another folder"
            )

    def _before(self, paths: list[str]) -> list[Path]:
        """Paths of the last run, where they are now."""
        moved = zip(map(Path, paths), self.manifest.moved_to(self.real, paths), strict=True)
        return [now if now != before and now.exists() else before for before, now in moved]

    def owns(self, path: Path) -> bool:
        """Whether a file, given by its real path, was published here."""
        root, text = os.path.join(self.real, ""), str(path)
        return text.startswith(root) and text[len(root) :].replace(os.sep, "/") in self.manifest.files

    def refuse_others(self, names: Iterable[str]) -> None:
        """A file of these names that holdemml did not write may be somebody's only copy of its hands."""
        for name in names:
            if name not in self.manifest.files and os.path.lexists(self.real / name):
                raise UsageError(f"{self.path / name} is in the way: move it, or write to another folder")

    def find(self, reading: Reading | None) -> list[Source]:
        """The logs to read."""
        found = find_sources(self.sources, reading, self.owns)
        self.take(found)
        return found

    def take(self, found: Sequence[Source]) -> None:
        """Note the logs that this run reads."""
        manifest = self.manifest
        logs = list(dict.fromkeys(str(source.log.path) for source in found))
        members = [source.log.name for source in found if source.log.members]
        now = {*logs, *members}
        before = map(str, self._before(manifest.logs))
        self._left = [log for log in (*before, *manifest.members) if log not in now]
        self._unknown_origin = not manifest.sources
        manifest.sources = [str(real(source)) for source in self.sources]
        manifest.logs, manifest.members, manifest.home = logs, members, str(self.real)

    def gather(self, found: Sequence[Source], spec: TableSpec) -> Gathered:
        """Read the logs. If the last run had hands that they lack, it warns."""
        gathered = gather(found, spec, self.work)
        require_hands(gathered.summary)
        self.needed |= gathered.needed
        self.warn_of_losses(gathered.parts, self.work)
        return gathered

    def warn_of_losses(self, parts: Sequence[Part], work: Path) -> None:
        lost = self._count_lost(parts, work)
        more = f" and {len(self._left) - 1:,} more" if len(self._left) > 1 else ""
        if self._left and lost != 0:
            warn(f"{self.path} will hold only this run's sources, and no longer {self._left[0]}{more}")
        elif lost:
            warn(
                f"{self.path} will hold only this run's hands, and no longer {lost:,} of those that it has:"
                " a log or an option has changed"
            )

    def _count_lost(self, parts: Sequence[Part], work: Path) -> int | None:
        """How many of the last run's hands are not in the parts, if known. It saves this run's keys."""
        step, before = 1, None
        with suppress(OSError, ValueError, EOFError):
            saved = np.load(self.work / Path(self.manifest.keys or "").name, allow_pickle=False)
            step, before = int(saved[0]), saved[1:]
        seen = np.zeros(0 if before is None else len(before), bool)
        new_step, sample = sum(part.hands for part in parts) // _MOST_KEYS + 1, []
        for part in parts:
            keys = numbers_in(part.read(work, "index", ["high"])["high"])
            sample.append(keys[keys % new_step == 0])
            if before is not None and len(before):
                at = before.searchsorted(keys).clip(max=len(before) - 1)
                seen[at[before[at] == keys]] = True
        self.manifest.keys = f"{digest([part.id for part in parts])}.keys"
        with atomic_file(self.work / self.manifest.keys) as scratch, scratch.open("wb") as file:
            np.save(file, np.append(new_step, np.sort(np.concatenate(sample))))
        if before is None or (step > 1 and seen.all() and self._left):  # a sample can miss a small log
            return None
        return step * int((~seen).sum())

    def is_users(self, path: Path, replacement: Path | None, manifests: Manifests) -> bool:
        """Damage is not the user's work: a table that fails its checksums, or a file that was cut short."""
        if not self._unknown_origin and not super().is_users(path, replacement, manifests):
            return False
        if self._unknown_origin and (not path.exists() or (replacement and _begins(replacement, path))):
            return False
        if path.is_file() and (_is_broken_table(path) or (replacement and _begins(replacement, path))):
            warn(f"{path} was damaged, and is {'written again' if replacement else 'removed'}")
            return False
        return True

    def publish(self) -> None:
        super().publish()
        keys = self.manifest.keys
        for path in self.work_files():
            # The work names files and quotes rejected hands.
            if path.name != keys and (self.private or path.name.partition(".")[0] not in self.needed):
                with suppress(OSError):
                    path.unlink()


def _is_broken_table(path: Path) -> bool:
    try:
        if path.suffix == ".parquet":
            read_table(path)
    except UsageError:
        return True
    return False


def _begins(whole: Path, start: Path) -> bool:
    """Whether one file begins with all of another."""
    with whole.open("rb") as first, start.open("rb") as second:
        return all(block == first.read(len(block)) for block in iter(lambda: second.read(1 << 20), b""))


@contextmanager
def hands_folder(path: str | Path, stage: str, sources: Paths) -> Iterator[HandsFolder]:
    """Hold a folder for one run of `convert` or `extract`."""
    with holding(HandsFolder(Path(path), stage, expand(sources))) as folder:
        yield folder
