"""The `study` command."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from .options import Sources, parallel, reads


@parallel
@reads
def study(
    sources: Sources,
    clones: Annotated[
        Path | None,
        Option(metavar="DIR", help="The clones to use, and where new ones go; SOURCE-clones by default."),
    ] = None,
    port: Annotated[int | None, Option(min=0, max=65535, metavar="P", help="0 takes any free one.")] = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder that the hands you play are saved in.")
    ] = Path("my-hands"),
    seed: Annotated[
        int | None, Option(min=0, metavar="N", help="Deal the same cards again; new ones by default.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    *,
    reading: Any,
) -> None:
    """Browse players and hands, replay them, and drill spots, in your browser."""
    from ..stages.study import study
    from ..terminal.study import print_opening

    options: dict[str, Any] = {
        "clones": clones,
        "port": port,
        "output": output,
        "seed": seed,
        "browser": browser,
    }
    study(sources, reading=reading, ready=print_opening, **options)


COMMANDS = [study]
