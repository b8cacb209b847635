"""Where a result came from."""

from collections.abc import Iterable
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any


def _hash(path: Path) -> str:
    if path.is_dir():
        # A folder may be an archive of millions of hands, so its listing stands for it.
        listing = sorted(
            f"{p.relative_to(path).as_posix()} {p.stat().st_size}" for p in path.rglob("*") if p.is_file()
        )
        return "listing-sha256:" + sha256("\n".join(listing).encode(errors="replace")).hexdigest()
    with path.open("rb") as stream:
        return "sha256:" + file_digest(stream, "sha256").hexdigest()


def provenance(arguments: dict[str, Any], seed: int | None, inputs: Iterable[str | Path]) -> dict[str, Any]:
    """The version, arguments, seed and inputs' hashes. Clones get passed around, so folders are not named."""
    from glob import glob

    paths = [
        Path(p)
        for source in inputs
        for p in ([source] if Path(source).exists() else sorted(glob(str(source))))
    ]
    return {
        "version": version("holdemml"),
        "arguments": arguments,
        "seed": seed,
        "inputs": [{"name": path.name, "hash": _hash(path)} for path in paths],
    }
