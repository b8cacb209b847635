"""The `serve` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from ...schema import UsageError
from ..terminal.console import number, print_json, print_table
from .options import Agents, Json, Seed


class Protocol(StrEnum):
    acpc = "acpc"
    robopoker = "robopoker"


def serve(
    agents: Agents,
    protocol: Annotated[Protocol, Option(help="Connect to an ACPC dealer, or listen for RoboPoker's.")],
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
    """Play agents at a competition's table: ACPC over TCP, or RoboPoker over HTTP."""
    from ..stages import serve as stage

    if not host.strip():
        raise UsageError("--host is empty: give an address, such as 127.0.0.1")
    if protocol is Protocol.robopoker:
        if game or as_json or len(port or ()) > 1:
            raise UsageError(
                "RoboPoker has one game, one port and no results: drop --game, --json or a --port"
            )
        stage.serve_robopoker(agents, host=host, port=port[0] if port else stage.ROBOPOKER_PORT, seed=seed)
        return
    played = stage.serve_acpc(agents, port or [], host=host, game=game, seed=seed)
    results = [
        {
            "name": seat.player.name,
            "hands": seat.hands,
            "big_blinds": seat.won,
            "plain_bb_per_100": 100 * seat.won / seat.hands if seat.hands else None,
            "faults": seat.player.faults,
        }
        for seat in played
    ]
    if as_json:
        print_json({"agents": results})
    else:
        rows = [
            [name, f"{hands:,}", number(won, "+z,.1f"), number(rate, "+z.1f"), f"{faults:,}"]
            for name, hands, won, rate, faults in (result.values() for result in results)
        ]
        print_table(["agent", "hands", "big blinds", "plain bb/100", "faults"], rows)
    for seat in played:
        if seat.playing is not None or not seat.hands:
            when = (
                "before the first hand"
                if seat.playing is None
                else f"in the middle of its hand {seat.playing}"
            )
            raise UsageError(f"the dealer hung up {when}: see its output, and check that --game is its game")


COMMANDS = [serve]
