"""The `compare` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ...schema.files import check_outputs
from ..terminal.console import print_json
from .options import Json, Seed, Sources, parallel, reads


@parallel
@reads
def compare(
    sources: Sources,
    player: Annotated[
        str | None, Option(metavar="NAME", help="NAME or SITE/NAME; the logs' owner by default.")
    ] = None,
    all_known: Annotated[
        bool, Option("--all-known", help="Use every hand with known cards, and not only showdowns.")
    ] = False,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the errors, as .png, .svg or .pdf.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Compare classifiers by their ten-fold error on a player's decisions."""
    from ..archive import open_archive
    from ..provenance import provenance
    from ..reporting.plots import picture_format
    from ..stages import compare as stage
    from ..stages.stats import owner
    from ..terminal.comparison import print_comparison

    if plot:
        picture_format(plot)
    check_outputs([plot], sources)
    with open_archive(sources, reading) as archive:
        who = owner(archive) if player is None else archive.find(player)
        result = stage.compare(archive, who, all_known=all_known, seed=seed)
    if plot:
        stage.plot_comparison(result, plot)
    if as_json:
        arguments = {"player": player, "all_known": all_known} | asdict(reading)
        print_json(result.summary() | {"provenance": provenance(arguments, seed, sources)})
    else:
        print_comparison(result)


COMMANDS = [compare]
