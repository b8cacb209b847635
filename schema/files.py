"""Writing files: whole or not at all, and with users' text kept as text."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import glob
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile

from .errors import UsageError

Paths = str | Path | Iterable[str | Path]

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def as_paths(paths: Paths) -> list[str | Path]:
    """One path or several, as a list."""
    return [paths] if isinstance(paths, str | Path) else list(paths)


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block ends without an error."""
    path = Path(path)
    if path.is_dir():
        raise UsageError(f"{path} is a folder: give the name of a file to write")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        yield scratch
        os.replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def refuse_to_overwrite(output: str | Path, inputs: Iterable[str | Path]) -> None:
    """Raise if writing a file would replace an input, or one of the logs in an input folder."""
    if not os.path.isfile(output):
        return
    target = Path(output).resolve()
    for source in inputs:
        for path in [source] if os.path.exists(source) else glob(str(source), recursive=True):
            if target.is_relative_to(Path(path).resolve()):
                raise UsageError(f"{output} is one of the inputs: write somewhere else")


def check_outputs(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path]) -> None:
    """Raise now, before the long work, unless each of these files can be written. None stands for no file."""
    paths, inputs = [Path(output) for output in outputs if output], list(inputs)
    for at, path in enumerate(paths):
        if path.resolve() in [earlier.resolve() for earlier in paths[:at]]:
            raise UsageError(f"{path} is named for two outputs: give each a file of its own")
        refuse_to_overwrite(path, inputs)
        if path.is_dir():
            raise UsageError(f"{path} is a folder: give the name of a file to write")
        try:
            TemporaryFile(dir=next(folder for folder in path.absolute().parents if folder.exists())).close()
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
