"""Knowing holdemml's own output among the sources, so that no hand counts twice."""

import logging
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...schema.files import KEPT, is_own_result
from ...schema.manifest import Manifest, Manifests
from ...schema.sources import real

_RELEASE_ANONYMISED = re.compile(r"hands-\d{6}")
"""The first release's manifest of anonymised hands has no sign of them but these names."""
_log = logging.getLogger(__name__)


class Listing(NamedTuple):
    files: list[Path]
    copies: dict[Path, bool]
    """The folders of copies that were passed over, and whether all of each one's logs are among the files."""
    packed: Collection[Path] = ()
    """The members of zips that are passed over, each as the zip's real path and its name there."""

    def announced(self) -> list[Path]:
        """The files, once the user has been told of the copies."""
        for folder, complete in self.copies.items():
            text = f"holdemml's own output in {folder} is passed over"
            if complete:
                _log.info(f"{text}, as it holds copies of these logs' hands.")
            else:
                how = "name it alone" if folder.is_dir() else "unpack it and name it alone"
                _log.warning(f"{text}, though some of its logs are no longer here: to read it, {how}")
        return self.files


class _Converted(NamedTuple):
    """Files that `convert` or `extract` wrote into one folder."""

    folder: Path
    manifest: Manifest
    paths: list[Path]
    in_zip: bool


def without_own_output(files: Sequence[Path], named: Iterable[Path]) -> Listing:
    """The files to read, of those found in the `named` files and folders.

    Results, such as rankings and clones, are passed over. So are converted hands, if their logs are read too.
    If that would leave nothing, all the files are read, so that each gets its message.
    """
    manifests, real_folder = Manifests(), cache(real)
    paths = [real_folder(file.parent) / file.name for file in files]
    zips = {path: manifests.members(path) for path in paths if path.suffix.lower() == ".zip"}
    packed = {member for members in zips.values() for member in members}
    originals: set[Path] = set()
    converted: dict[int, _Converted] = {}
    for path in [member for file in paths for member in zips.get(file) or [file]]:
        folder, manifest, _ = manifests.listing(path) or (path, None, None)
        if manifest and (manifest.sources or manifest.private or _RELEASE_ANONYMISED.fullmatch(path.stem)):
            converted.setdefault(id(manifest), _Converted(folder, manifest, [], path in packed)).paths.append(
                path
            )
        elif not _is_result(path, manifests):
            originals.add(path)

    read, copies = originals.union(*[one.paths for one in converted.values()]), {}
    if converted:
        holders = originals.union(*[[folder, *folder.parents] for folder in {p.parent for p in originals}])
        asked = set(map(real, named))
        passed = [one for one in converted.values() if _are_copies(one, read, holders, asked)]
        copies = {one.folder: all(_logs_found(one, read)) for one in passed}
        read.difference_update(*[one.paths for one in passed])
    kept = [
        file for file, path in zip(files, paths, strict=True) if not read.isdisjoint(zips.get(path) or [path])
    ]
    return Listing(kept, copies, packed - read) if kept else Listing(list(files), {})


def _are_copies(files: _Converted, read: set[Path], holders: Collection[Path], named: set[Path]) -> bool:
    """`holders` are the logs to be read that holdemml did not convert, and every folder above them."""
    folder, manifest, paths, in_zip = files
    if (
        in_zip
    ):  # it may be anyone's, so only its very logs show that it is a copy; XML merges with them anyway
        merges = not manifest.private and any(name.endswith(".xml") for name in manifest.files)
        return not merges and any(_logs_found(files, read))
    asked = not named.isdisjoint([folder, *paths])
    if not manifest.sources:  # anonymised by someone else, or by the first release
        return not asked and not manifest.private and folder.parent in holders
    keeps_keys = not manifest.private and any(name.endswith((".xml", ".parquet")) for name in manifest.files)
    if asked and keeps_keys:  # they merge with their originals
        return False
    sources = [*map(Path, manifest.sources), *manifest.moved_to(folder, manifest.sources)]
    if not asked and not keeps_keys:  # a log that is gone may only have been renamed
        sources += [source.parent for source in sources if not source.exists()]
    return any(_logs_found(files, read)) or any(source in holders for source in sources)


def _logs_found(files: _Converted, read: set[Path]) -> list[bool]:
    """For each log that the files were made from, whether it is to be read."""
    logs = files.manifest.logs
    moved = files.manifest.moved_to(files.folder, logs)
    return [Path(before) in read or now in read for before, now in zip(logs, moved, strict=True)]


def _is_result(path: Path, manifests: Manifests) -> bool:
    suffix = path.suffix.lower()
    return (
        suffix in (KEPT, ".clone")
        or (suffix == ".csv" and is_aliases_file(path))
        or is_own_result(path, manifests)
    )


def is_aliases_file(path: Path) -> bool:
    """Whether one of a file's first lines has the titles of the aliases' columns."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                lines = file.read(1000).replace(b"\0", b"").lower().splitlines()[:5]
            return any({b"site", b"name", b"person"} <= set(re.split(rb"\W+", line)) for line in lines)
    return False
