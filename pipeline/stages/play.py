"""The play stage: seat the agents, and serve the table until the user stops it."""

import re
import secrets
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from ...agents.loading import AgentLike, Recipe, default_game, distinct, recipes
from ...agents.stored import unfamiliar
from ...engine.game import Game, TableOptions
from ...engine.stats.hud import POSITIONS, positions
from ...schema import UsageError
from ..analysis.subjects import usual_seats
from ..messages import warn
from ..web.drill import line_drill
from ..web.hand_log import HandLog
from ..web.server import application
from ..web.serving import listen, serve
from ..web.table_session import TableSession

_MOST_SEATS = 10


def opponents(agents: Iterable[AgentLike], seats: int | None, name: str) -> list[Recipe]:
    """An agent for each seat but the person's. Too few are copied in turn, and of too many the first sit."""
    if not (found := recipes(agents)):
        raise UsageError("there is nobody to play: name a clone, a folder of them or a bot")
    seats = min(len(found) + 1, _MOST_SEATS) if seats is None else seats
    if not 2 <= seats <= _MOST_SEATS:
        raise UsageError(f"a table seats 2 to {_MOST_SEATS} players, you among them, not {seats}")
    if left_out := found[seats - 1 :]:
        warn(f"a table of {seats} has no seat for {', '.join(recipe.name for recipe in left_out)}")
    seated = list(islice(cycle(found), seats - 1))
    for recipe in [recipe for recipe in seated[len(found) :] if recipe.outside]:
        raise UsageError(
            f"{recipe.name} is another program and cannot be copied: name an agent for each seat"
        )
    names = distinct([name, *[recipe.name for recipe in seated]])[1:]
    return [replace(recipe, name=label) for recipe, label in zip(seated, names, strict=True)]


def _drill_seats(found: list[Recipe], spot: str) -> int:
    """The size of table that the clones learned. Bots get a seat each, or six if the spot names more."""
    each = min(len(found) + 1, _MOST_SEATS)
    named = set(re.split(r"[\s,/]+", spot.upper())) & set(POSITIONS)
    fits = named <= set(positions(each, Game().setup([""] * each).posts))
    return usual_seats([recipe.make() for recipe in found if recipe.path], each if fits else 6)


def play(
    agents: Iterable[AgentLike],
    *,
    seats: int | None = None,
    port: int | None = None,
    table: TableOptions | None = None,
    seed: int | None = None,
    name: str = "You",
    output: str | Path = "my-hands",
    browser: bool = True,
    line: str = "",
    position: str | None = None,
    cards: str | None = None,
    board: str = "",
    carry: bool = False,
    ready: Callable[[TableSession, str], object] = lambda session, address: None,
) -> TableSession:
    """Serve a table on this machine until Ctrl-C. Each session's hands go to a new file in `output`.

    A `line`, `position`, range of `cards` or `board` makes it a drill of that spot.
    `ready` is called once the table is open. If an agent failed, the session that is returned has a `fault`.
    """
    if not name or name != name.strip() or not name.isprintable():
        raise UsageError(f"{name!r} cannot be your name: use letters, with no space at either end")
    drilling = bool(line.strip() or position or cards or board)
    if drilling and carry:
        raise UsageError("a drill deals one spot with the same stacks every time: leave out --carry")
    found = recipes(agents)
    if seats is None and found and (line.strip() or position):
        seats = _drill_seats(found, f"{line} {position or ''}")
    seated = opponents(found, seats, name)
    game, drill = (table or TableOptions()).apply(default_game(seated)), None
    if drilling:
        spot = {"line": line, "position": position, "cards": cards, "board": board}
        drill = line_drill(game, len(seated) + 1, min(len(found), len(seated)), **spot)
    if text := unfamiliar([recipe.path for recipe in seated], game, len(seated) + 1):
        warn(text)
    log = HandLog(output)
    with listen(port) as listener, ExitStack() as hosts:
        for host in [recipe.host for recipe in seated if recipe.host]:
            hosts.enter_context(host(game, len(seated) + 1))
        session = TableSession(
            name, seated, game, secrets.randbits(64) if seed is None else seed, log, carry=carry, drill=drill
        )
        if not session.fault:
            serve(application(session), listener, partial(ready, session), browser=browser)
    return session
