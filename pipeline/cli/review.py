"""The `review` command."""

from typing import Annotated, Any

from typer import Option

from ..terminal.console import print_json
from .options import Json, Seed, Sources, parallel, reads


@parallel
@reads
def review(
    sources: Sources,
    clones: Annotated[
        list[str] | None,
        Option(
            metavar="DIR", help="The opponents' clones, or an AGENT,name=NAME. Strangers play as the pool."
        ),
    ] = None,
    player: Annotated[str | None, Option(metavar="NAME", help="By default the logs' owner.")] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="The most decisions to list.")] = 10,
    most: Annotated[int, Option(min=1, metavar="N", help="Look at so many, by the chips at stake.")] = 1500,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """List a player's costliest decisions, priced against the clones of those they faced."""
    from ..stages import review as stage
    from ..terminal.review import print_review

    result = stage.review(
        sources, clones or [], player=player, top=top, most=most, reading=reading, seed=seed
    )
    if as_json:
        print_json(result.summary())
    else:
        print_review(result)


COMMANDS = [review]
