"""The `hands` command."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from ..terminal.console import print_json
from .options import Json, Sources, parallel, reads


class Order(StrEnum):
    net = "net"
    won = "won"
    pot = "pot"
    time = "time"


def _text(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help)


@parallel
@reads
def hands(
    sources: Sources,
    player: Annotated[str | None, _text("NAME", "The logs' owner by default; `pool` is the others.")] = None,
    vs: Annotated[str | None, _text("NAME", "An opponent who was in the pot too.")] = None,
    line: Annotated[
        str | None, _text("LINE", "How the hand begins: 'BTN r BB c / x b33%'.", "--line")
    ] = None,
    position: Annotated[str | None, _text("P", "The player's position, such as BB.")] = None,
    cards: Annotated[str | None, _text("RANGE", "The player's cards, such as 'QQ+,AK'.")] = None,
    texture: Annotated[
        str | None, _text("WORD", "The flop: dry, wet, paired, monotone, ace-high, ...")
    ] = None,
    id: Annotated[str | None, _text("ID", "The site's number for the hand, or its key.", "--id")] = None,
    sort: Annotated[
        Order, Option(help="net puts the worst first; the others the largest or latest.")
    ] = Order.time,
    top: Annotated[int, Option(min=0, metavar="N", help="Hands to print; 0 for all.")] = 10,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Find hands, print them, and sum up what was done next."""
    from ..provenance import provenance
    from ..stages.hands import hands
    from ..terminal.hands import print_found

    asked: dict[str, Any] = {"player": player, "vs": vs, "line": line, "position": position, "cards": cards}
    asked |= {"texture": texture, "id": id, "sort": sort.value, "top": top}
    found = hands(sources, reading=reading, **asked)
    if as_json:
        print_json(found.summary() | {"provenance": provenance(asked | asdict(reading), None, sources)})
    else:
        print_found(found, after_line=bool(line))


COMMANDS = [hands]
