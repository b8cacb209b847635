"""The `demo` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .options import Json, OutFolder, Seed, parallel
from .run import finish


@parallel
def demo(
    output: OutFolder = Path("demo"),
    hands: Annotated[int, Option(min=300, metavar="N", help="The hands to simulate.")] = 9_000,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Do the whole job on simulated logs, which built-in bots play on the spot."""
    from ..stages.demo import demo

    job = demo(output, hands=hands, seed=seed, show=not as_json)
    finish(job, as_json, {"hands": hands}, seed, [])


COMMANDS = [demo]
