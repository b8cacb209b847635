"""The one expansion of sources into files, shared by reading, provenance and the guard on outputs."""

import os
from collections.abc import Iterable, Iterator
from glob import escape, glob
from pathlib import Path

from .errors import UsageError

Paths = str | Path | Iterable[str | Path]

_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def as_paths(paths: Paths) -> list[str | Path]:
    """One path or several, as a list."""
    return [paths] if isinstance(paths, str | Path) else list(paths)


def real(path: str | Path) -> Path:
    """An absolute path without links. Unlike `Path.resolve`, it does not fail on a link to itself."""
    return Path(os.path.realpath(path))


def matches(source: str | Path) -> list[Path]:
    """The files and folders that a source names. Wildcards are matched here, as Windows shells do not."""
    if os.path.lexists(source):
        return [Path(source)]
    pattern = Path(os.path.expanduser(source))
    # A folder that exists is meant as it is written, though its name may have brackets.
    base = next((folder for folder in pattern.parents if folder.is_dir()), Path())
    rest = str(pattern)[len(str(base)) :].lstrip(os.sep) if base.parts else str(pattern)
    rest += os.sep if str(source).endswith(("/", os.sep)) else ""
    for text in (rest, rest.replace("[", "[[]")):
        if found := sorted(glob(os.path.join(escape(str(base)), text), recursive=True)):
            # What lies under a matched folder is found through it.
            folders = {Path(match) for match in found if os.path.isdir(match)}
            return [path for path in map(Path, found) if folders.isdisjoint(path.parents)]
    return []


def expand(sources: Paths) -> list[Path]:
    """The files and folders that the sources name. Raises UsageError for a source that names none."""
    paths = []
    for source in as_paths(sources):
        if source == "":
            raise UsageError("a source is empty: give a log, or a folder or zip of them")
        if not (found := matches(source)):
            raise UsageError(f"{source}: no such file or folder")
        paths += found
    return paths


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, or is one that operating systems leave about."""
    return name in _LITTER or (name.startswith(".") and name not in (".", ".."))


def walk(path: Path, seen: set[Path] | None = None) -> Iterator[Path]:
    """The files under a path, in order of name. Links are followed, but no folder is entered twice.

    A folder that cannot be listed is given like a file, so that reading it reports the cause.
    """
    seen = set() if seen is None else seen
    try:
        names = sorted(os.listdir(path))
    except OSError:
        yield path
        return
    if (folder := real(path)) not in seen:
        seen.add(folder)
        for name in names:
            if not is_litter(name):
                yield from walk(path / name, seen)
