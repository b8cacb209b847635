"""The `serve` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from ...schema import UsageError
from ..terminal.console import print_json
from .options import Agents, Json, Seed


class Protocol(StrEnum):
    acpc = "acpc"
    meerkat = "meerkat"
    robopoker = "robopoker"


def serve(
    agents: Agents,
    protocol: Annotated[
        Protocol,
        Option(help="Connect to an ACPC dealer or a Meerkat player, or listen for RoboPoker's dealer."),
    ],
    host: Annotated[str, Option(metavar="H", help="The dealer's address, or where to listen.")] = "127.0.0.1",
    port: Annotated[
        list[int] | None,
        Option(
            min=0, max=65535, metavar="P", help="ACPC: the dealer's, one for each agent. RoboPoker: 8080."
        ),
    ] = None,
    game: Annotated[Path | None, Option(metavar="FILE", help="The ACPC dealer's game definition.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Play agents at another program's table: ACPC, RoboPoker or the Meerkat testbed."""
    from ..stages import serve as stage
    from ..terminal.serve import print_scores

    if not host.strip():
        raise UsageError("--host is empty: give an address, such as 127.0.0.1")
    if protocol is Protocol.robopoker:
        if game or as_json or len(port or ()) > 1:
            raise UsageError(
                "RoboPoker has one game, one port and no results: drop --game, --json or a --port"
            )
        stage.serve_robopoker(agents, host=host, port=port[0] if port else stage.ROBOPOKER_PORT, seed=seed)
        return
    played = []
    if protocol is Protocol.acpc:
        played = stage.serve_acpc(agents, port or [], host=host, game=game, seed=seed)
        scores = [seat.score for seat in played]
    elif game or len(agents) > 1 or not port or len(port) > 1:
        raise UsageError(
            "a Meerkat player runs this itself, with one agent and one --port: see `export --to meerkat`"
        )
    else:
        scores = stage.serve_meerkat(agents[0], port[0], host=host, seed=seed)
    if as_json:
        print_json({"agents": [s._asdict() | {"plain_bb_per_100": s.plain_bb_per_100} for s in scores]})
    else:
        print_scores(scores)
    for seat in played:
        if seat.playing is not None or not seat.hands:
            when = (
                "before the first hand"
                if seat.playing is None
                else f"in the middle of its hand {seat.playing}"
            )
            raise UsageError(f"the dealer hung up {when}: see its output, and check that --game is its game")


COMMANDS = [serve]
