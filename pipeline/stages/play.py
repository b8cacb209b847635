"""The play stage: seat the agents, and serve the table until the user stops it."""

import secrets
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from ...agents.loading import AgentLike, Recipe, default_game, distinct, recipes
from ...agents.stored import unfamiliar
from ...engine.game import TableOptions
from ...schema import UsageError
from ..messages import warn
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
    ready: Callable[[TableSession, str], object] = lambda session, address: None,
) -> TableSession:
    """Serve a table on this machine until Ctrl-C. Each session's hands go to a new file in `output`.

    `ready` is called once the table is open. If an agent failed, the session that is returned has a `fault`.
    """
    if not name or name != name.strip() or not name.isprintable():
        raise UsageError(f"{name!r} cannot be your name: use letters, with no space at either end")
    seated = opponents(agents, seats, name)
    game = (table or TableOptions()).apply(default_game(seated))
    if text := unfamiliar([recipe.path for recipe in seated], game, len(seated) + 1):
        warn(text)
    log = HandLog(output)
    with listen(port) as listener, ExitStack() as hosts:
        for host in [recipe.host for recipe in seated if recipe.host]:
            hosts.enter_context(host(game, len(seated) + 1))
        session = TableSession(name, seated, game, secrets.randbits(64) if seed is None else seed, log)
        if not session.fault:
            serve(application(session), listener, partial(ready, session), browser=browser)
    return session
