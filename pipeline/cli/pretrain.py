"""The `pretrain` command."""

from typing import Annotated, Any

from typer import Option

from ..terminal.console import print_json, say
from .options import Json, OutFile, Seed, Sources, parallel, reads


@parallel
@reads
def pretrain(
    sources: Sources,
    output: OutFile,
    simulated: Annotated[
        int, Option(metavar="N", help="Simulated hands, which teach it where the logs are silent.")
    ] = 12_000,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Make a base model from a large archive, for train --base."""
    from ..stages.pretrain import pretrain as stage

    base, path = stage(sources, output, simulated=simulated, seed=seed, reading=reading)
    if as_json:
        counts = {"hands": base.hands, "decisions": base.decisions, "simulated": simulated}
        print_json({"path": str(path)} | counts | {"provenance": base.provenance})
    else:
        say(f"Wrote {path}, from {base.hands:,} real hands and {simulated:,} simulated ones.")
        say(f"Start clones from it with: holdemml train LOGS -o clones --base {path}")


COMMANDS = [pretrain]
