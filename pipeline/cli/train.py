"""The `train` command."""

from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from ...schema import UsageError
from ..terminal.console import print_json
from .options import Json, OutFolder, Seed, Sources, parallel, reads


class Method(StrEnum):
    field = "field"
    paper = "paper"


@parallel
@reads
def train(
    sources: Sources,
    output: OutFolder,
    player: Annotated[list[str] | None, Option(metavar="NAME", help="Clone NAME or SITE/NAME.")] = None,
    top: Annotated[int | None, Option(min=0, metavar="N", help="Clone the N best; 0 for all.")] = None,
    min_hands: Annotated[int, Option(min=0, metavar="N", help="The hands that the best must have.")] = 500,
    pool: Annotated[bool, Option("--pool", help="Clone the typical opponent.")] = False,
    method: Annotated[Method, Option(help="`paper` is HoldemML as published.")] = Method.field,
    holdout: Annotated[
        float, Option(metavar="SHARE", help="Set aside this share of each player's latest hands, as a test.")
    ] = 0.0,
    base: Annotated[
        str | None,
        Option(
            metavar="FILE|none",
            help="Start from this base model, or from nothing. [default: the shipped one]",
        ),
    ] = None,
    update: Annotated[
        bool,
        Option("--update", help="Train the folder's clones again, as they were made, and say what changed."),
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Clone players: by default the logs' owner and the best five."""
    from ..stages import train as stage
    from ..stages.update import update as update_clones
    from ..terminal.training import print_changes, print_trained

    if update:
        if player or top is not None or pool or holdout or seed or method != Method.field or min_hands != 500:
            raise UsageError(
                "--update makes each clone as it was made: give only the logs, -o and how to read them"
            )
        trained = update_clones(sources, output, base=base, reading=reading)
    else:
        trained = stage.train(
            sources,
            output,
            players=player or (),
            top=top,
            pool=pool,
            method=method.value,
            holdout=holdout,
            min_hands=min_hands,
            seed=seed,
            reading=reading,
            base=base,
        )
    if as_json:
        print_json({"clones": [one.summary() for one in trained], "provenance": trained[0].clone.provenance})
    else:
        print_trained(trained)
        print_changes(trained)


COMMANDS = [train]
