"""The rule for output folders: one run to a folder, no change if it fails, and nothing of the user's lost.

A run makes its files in a hidden work folder, under a lock. Only when it has ended well are they linked into
sight, and listed in a manifest by which the next run knows them from the user's own.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from ..schema import UsageError
from ..schema.files import atomic_file, is_users, set_aside
from ..schema.manifest import HIDDEN, Entry, Manifest, Manifests, checksum
from ..schema.sources import real
from .messages import note

EARLIER = f"{HIDDEN}earlier"
"""Where an earlier run's clones go. They take long to train, and their logs may be gone."""
_LOCK, _STAGED = "lock", "staged"


class Folder:
    """One stage's files in a folder. The stage names each of them, through `stage`, `keep` or `plan`."""

    resumes = False
    """Whether the work folder is of use to the next run."""

    def __init__(self, path: Path, stage: str) -> None:
        self.path, self.real = path, real(path)
        self.work = self.real / f"{HIDDEN}{stage}"
        self._manifest_path = self.real / f"{HIDDEN}{stage}.json"
        self.manifest = Manifest()
        """The last run's, until this one's files are published."""
        self.private = False
        """Whether the folder is to be shared, so that its manifest must not name the sources."""
        self.plan: dict[str, str] = {}
        """Each file to publish, by its name in the folder, with the name of its work file. The last one
        appears last and is removed first, so it can mark the folder as whole."""
        self._kept: set[str] = set()
        self._intact: dict[str, bool] = {}

    def open(self) -> None:
        self.manifest = Manifest.read(self._manifest_path)

    def stage(self, name: str) -> Path:
        """Where to write the file that will have this name, such as "Ann.clone" or "ranges/BTN.txt"."""
        self.plan[name] = f"{_STAGED}/{name}"
        (path := self.work / _STAGED / name).parent.mkdir(parents=True, exist_ok=True)
        return path

    def keep(self, name: str) -> None:
        """Leave a file of the last run as it is."""
        self._kept.add(name)

    def has(self, name: str, content: str) -> bool:
        """Whether the last run published this work file under this name, and it is still unchanged."""
        entry = self.manifest.files.get(name)
        if entry is None or entry.content != content or content.startswith(_STAGED):
            return False
        if name not in self._intact:
            self._intact[name] = entry.describes(self.real / name)
        return self._intact[name]

    def is_users(self, path: Path, replacement: Path | None, manifests: Manifests) -> bool:
        return is_users(path, replacement, manifests)

    def publish(self) -> None:
        """Make the folder's files those of the plan."""
        before, manifests = self.manifest.files, Manifests()
        new = {name: self.work / made for name, made in self.plan.items() if not self.has(name, made)}
        files = {name: entry for name, entry in before.items() if name in self._kept}
        for name, made in self.plan.items():
            path = new.get(name)
            files[name] = Entry(made, path.stat().st_size, checksum(path)) if path else before[name]
        stale = [name for name in before if name not in files]
        moved = []
        for name in dict.fromkeys([*[n for n in reversed(before) if n in new or n not in files], *new]):
            path = self.real / name
            if self.is_users(path, new.get(name), manifests):
                # At the top, since a program may read every file of a subfolder as a table.
                set_aside(self.path / name, self.path / name.replace("/", "-"))
            elif name not in files and path.suffix == ".clone" and path.exists():
                (self.real / EARLIER).mkdir(exist_ok=True)
                os.replace(path, self.real / EARLIER / f"{path.name}.old")
                moved.append(name)
            else:
                path.unlink(missing_ok=True)
        self.manifest.files = files
        (self.work / "manifest").write_text(self.manifest.text(private=self.private), encoding="ascii")
        os.replace(self.work / "manifest", self._manifest_path)
        for name, made in new.items():
            _place(made, self.real / name)
        for folder in {(self.real / name).parent for name in stale} - {self.real}:
            with suppress(OSError):
                folder.rmdir()
        if not self.resumes:
            self._note_other_clones()
        if moved:
            note(
                f"The last run's {', '.join(sorted(moved))} left {self.path}, and can be had back from"
                f" {self.path / EARLIER} by dropping the ending .old."
            )

    def _note_other_clones(self) -> None:
        if others := sorted({path.name for path in self.real.glob("*.clone")} - self.manifest.files.keys()):
            note(f"{self.path} also holds clones that are not of this run: {', '.join(others)}")

    def work_files(self) -> set[Path]:
        return {path for path in self.work.glob("*") if path.name != _LOCK}


def _place(made: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(made, path)
    except OSError:  # the file system has no hard links
        with atomic_file(path) as scratch:
            shutil.copyfile(made, scratch)


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


F = TypeVar("F", bound=Folder)


@contextmanager
def holding(folder: F) -> Iterator[F]:
    """Hold a folder for one run, and publish its files if the block ends without an error."""
    from filelock import FileLock, Timeout

    if os.path.lexists(folder.path) and not folder.path.is_dir():
        raise UsageError(f"{folder.path} is not a folder: give the name of a folder to write")
    made = [path for path in (folder.work, *folder.work.parents) if not os.path.lexists(path)]
    keep_work = True
    try:
        folder.work.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.work / _LOCK, timeout=0):
            for path in [folder.work / _STAGED] if folder.resumes else folder.work_files():  # after a kill
                _remove(path)
            earlier, keep_work = folder.work_files(), folder.resumes
            try:
                folder.open()
                yield folder
                folder.publish()
            except UsageError:  # unlike a kill or a full disk, it would recur, so there is nothing to resume
                keep_work = bool(earlier) or (folder.resumes and not made)
                for path in folder.work_files() - earlier:
                    _remove(path)
                raise
            finally:
                _remove(folder.work / _STAGED)
    except Timeout:
        raise UsageError(
            f"another run is writing to {folder.path}: wait for it, or write to another folder"
        ) from None
    except OSError as error:
        if error.filename and not real(error.filename).is_relative_to(folder.real) and folder.work.exists():
            raise
        raise UsageError(
            f"cannot write to {folder.path}: {error.strerror or error}: mend that and run again"
            + (" to resume" if folder.resumes else "")
        ) from None
    finally:
        if not keep_work:
            _remove(folder.work)
            for path in made[1:]:
                with suppress(OSError):
                    path.rmdir()


@contextmanager
def output_folder(path: str | Path, stage: str) -> Iterator[Folder]:
    """Hold a folder for a stage that writes each of its files to `folder.stage(name)`.

    The files of that stage's last run there are removed, and any of the user's in the way are set aside.
    """
    with holding(Folder(Path(path), stage)) as folder:
        yield folder
