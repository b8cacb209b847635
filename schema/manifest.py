"""What holdemml remembers of the files that it wrote, to tell them from the user's own.

An output folder has a hidden manifest. A single output file has a record in the user's data folder. Where
either is lost, the files count as the user's, so nothing is lost with it.
"""

import json
import os
import secrets
import zipfile
import zlib
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path, PurePath
from typing import Any

import msgspec
import platformdirs

from .sources import is_litter, real

HIDDEN = ".holdemml-"
"""How the names of manifests and work folders begin."""
_MANIFESTS = f"{HIDDEN}*.json"
_LARGEST = 1 << 26
"""Bytes of a manifest in a zip."""
_DEEPEST = 3
"""Of a file below its manifest."""


def data_dir() -> Path:
    """The folder for what cannot be rebuilt, unlike the cache: HOLDEMML_DATA, else the user's data folder."""
    return Path(os.environ.get("HOLDEMML_DATA") or platformdirs.user_data_dir("holdemml", False)).absolute()


def _record_path(key: str | Path) -> Path:
    return data_dir() / "outputs" / blake2b(os.fsencode(key), digest_size=12).hexdigest()


def remember(key: str | Path, **record: Any) -> None:
    with suppress(OSError):
        (path := _record_path(key)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(record), encoding="ascii")


def recall(key: str | Path) -> dict[str, Any]:
    try:
        return msgspec.convert(json.loads(_record_path(key).read_bytes()), dict[str, Any])
    except (OSError, ValueError):
        return {}


def checksum(path: Path) -> str:
    """A file's size and CRC-32, which show an edit or damage at the speed of the disk."""
    size = crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            size, crc = size + len(block), zlib.crc32(block, crc)
    return f"{size}-{crc:08x}"


class Entry(msgspec.Struct, array_like=True):
    """A file in a manifest."""

    content: str
    """The name of the work file that it was made from."""
    size: int
    checksum: str | None = None
    """The first release kept none."""

    def describes(self, path: Path) -> bool:
        try:
            return path.stat().st_size == self.size and self.checksum in (None, checksum(path))
        except OSError:
            return False


class Origin(msgspec.Struct, kw_only=True):
    """Where a folder's hands came from, as absolute paths."""

    sources: list[str] = []
    logs: list[str] = []
    """The files in those sources."""
    members: list[str] = []
    """The logs inside those that are archives."""
    home: str | None = None
    """Where the folder itself was."""

    def moved_to(self, folder: Path, paths: list[str]) -> list[Path]:
        """Where the paths are now, if they were moved or copied together with the folder."""
        with suppress(ValueError):  # on another drive
            if self.home and self.home != str(folder):
                return [Path(os.path.normpath(folder / os.path.relpath(path, self.home))) for path in paths]
        return list(map(Path, paths))


class Manifest(Origin, kw_only=True):
    """The files that one stage last wrote into a folder."""

    files: dict[str, Entry] = {}
    keys: str | None = None
    """The work file with a sample of the hands' hashed keys."""
    private: str | None = None
    """For a folder to be shared: the name of its `Origin` in the user's data folder."""

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        """An empty one if the file is missing or damaged."""
        try:
            return cls.parse(path.read_bytes())
        except OSError:
            return cls()

    @classmethod
    def parse(cls, content: bytes) -> "Manifest":
        try:
            found = msgspec.convert(json.loads(content), cls)
            if found.private:
                origin = msgspec.convert(recall(found.private), Origin)
                found = msgspec.structs.replace(found, **msgspec.structs.asdict(origin))
        except (ValueError, RecursionError):
            return cls()
        found.files = {name: entry for name, entry in found.files.items() if _is_inside(name)}
        return found

    def text(self, *, private: bool) -> str:
        """The file's content. A `private` one names no source, and leaves them in the user's data folder."""
        self.private = (self.private or secrets.token_hex(16)) if private else None
        saved = msgspec.to_builtins(self)
        if self.private:
            remember(self.private, **{name: saved.pop(name) for name in Origin.__struct_fields__})
        return json.dumps(saved)


def _is_inside(name: str) -> bool:
    path = PurePath(name)
    return not path.anchor and ".." not in path.parts


class Manifests:
    """Finds the manifest that lists a file. Each folder is looked into once."""

    def __init__(self) -> None:
        self._found: dict[Path, list[Manifest]] = {}

    def _of(self, folder: Path) -> list[Manifest]:
        if folder not in self._found:
            self._found[folder] = []
            with suppress(OSError):
                self._found[folder] = list(map(Manifest.read, sorted(folder.glob(_MANIFESTS))))
        return self._found[folder]

    def members(self, archive: Path) -> list[Path]:
        """The files in a zip that holds an output folder, as if the zip were a folder. Otherwise none."""
        with suppress(Exception), zipfile.ZipFile(archive) as packed:  # reading it will report the fault
            names = [name for name in packed.namelist() if not name.endswith("/")]
            manifests = [name for name in names if HIDDEN in name and PurePath(name).match(_MANIFESTS)]
            if manifests and all(map(_is_inside, names)):
                for name in manifests:
                    with packed.open(name) as stream:
                        manifest = Manifest.parse(stream.read(_LARGEST))
                    self._found.setdefault((archive / name).parent, []).append(manifest)
                return [archive / name for name in names if not any(map(is_litter, name.split("/")))]
        return []

    def listing(self, path: Path) -> tuple[Path, Manifest, Entry] | None:
        """The folder, manifest and entry of a file, given by its real path."""
        for depth, folder in zip(range(1, _DEEPEST + 1), path.parents, strict=False):
            for manifest in self._of(folder):
                if entry := manifest.files.get("/".join(path.parts[-depth:])):
                    return folder, manifest, entry
        return None

    def is_unchanged(self, path: Path) -> bool:
        """Whether holdemml wrote a file, and nobody has changed it since."""
        path = real(path)
        if not os.path.isfile(path):
            return False
        if (known := recall(path).get("checksum")) and known == checksum(path):
            return True
        listed = self.listing(path)
        return listed is not None and listed[2].describes(path)
