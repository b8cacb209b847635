"""The study stage: serve an archive, its clones and the table in the browser until the user stops it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...agents.loading import clone_files
from ...parsers import Reading
from ...parsers.io.files import expand
from ...schema import UsageError
from ...schema.files import Paths, file_name
from ..archive import open_archive
from ..web.hand_log import HandLog
from ..web.serving import listen, serve
from ..web.study.routes import study_application
from ..web.study.workspace import Workspace


def study(
    sources: Paths,
    *,
    clones: str | Path | None = None,
    port: int | None = None,
    output: str | Path = "my-hands",
    seed: int | None = None,
    browser: bool = True,
    reading: Reading | None = None,
    ready: Callable[[Workspace, str], object] = lambda workspace, address: None,
) -> None:
    """Serve on this machine until Ctrl-C. `ready` is called with the address once the logs are read.

    `clones` is the folder that clones are read from and trained into. Hands that are played go to `output`.
    """
    paths = expand(sources)
    folder = Path(clones) if clones else default_folder(paths[0])
    if folder.is_file():
        raise UsageError(f"{folder} is a file: give --clones the folder that holds the clones")
    log = HandLog(output)
    with listen(port) as listener, open_archive(paths, reading) as archive:
        space = Workspace(archive, paths, folder, reading)
        serve(study_application(space, log, seed), listener, partial(ready, space), browser=browser)


def default_folder(source: Path) -> Path:
    """The clones beside the tables that `run` wrote; otherwise a folder here that is named for the logs."""
    if source.name == "tables" and clone_files(source.parent / "clones"):
        return source.parent / "clones"
    return Path(f"{file_name(source.resolve().name.partition('.')[0] or 'study')}-clones")
