"""The `evaluate` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..terminal.console import print_json
from .options import Json, parallel, reads


@parallel
@reads
def evaluate(
    clones: Annotated[
        list[str], Argument(metavar="AGENT...", help="Clones, folders of them, or any other agents.")
    ],
    on: Annotated[list[str], Option(metavar="SOURCE", help="The hands to score; repeat for more sources.")],
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Write each decision's probabilities as CSV.")
    ] = None,
    public: Annotated[bool, Option(help="Score the public actions too, summing over holdings.")] = True,
    player: Annotated[
        str | None, Option(metavar="NAME", help="Whose decisions an agent that is no clone should predict.")
    ] = None,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Show how well clones, or any agents, predict their players' decisions."""
    from ..provenance import provenance
    from ..stages import evaluate as stage
    from ..terminal.evaluation import print_evaluation

    result = stage.evaluate(
        clones, on, predictions=predictions, public=public, reading=reading, player=player
    )
    if as_json:
        print_json(
            result | {"provenance": provenance({"public": public} | asdict(reading), None, [*clones, *on])}
        )
    else:
        print_evaluation(result)


COMMANDS = [evaluate]
