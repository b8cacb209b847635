"""Where a result came from."""

import os
from collections.abc import Iterable
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..parsers.io.own_output import without_own_output
from ..schema.sources import matches, walk


def _hash(path: Path) -> str | None:
    if path.is_dir():
        # A folder may be an archive of millions of hands, so its listing stands for it.
        files = filter(os.path.isfile, without_own_output(list(walk(path)), [path]).files)
        listing = sorted(f"{file.relative_to(path).as_posix()} {file.stat().st_size}" for file in files)
        return "listing-sha256:" + sha256("\n".join(listing).encode(errors="replace")).hexdigest()
    if not (path.is_file() and os.access(path, os.R_OK)):  # reading it has been reported as a problem
        return None
    with path.open("rb") as stream:
        return "sha256:" + file_digest(stream, "sha256").hexdigest()


def provenance(arguments: dict[str, Any], seed: int | None, inputs: Iterable[str | Path]) -> dict[str, Any]:
    """The version, arguments, seed and inputs' hashes. Clones get passed around, so folders are not named."""
    paths = [path for source in inputs for path in matches(source)]
    return {
        "version": version("holdemml"),
        "arguments": arguments,
        "seed": seed,
        "inputs": [{"name": path.name, "hash": _hash(path)} for path in paths],
    }
