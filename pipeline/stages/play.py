"""The play stage: seat the agents, and serve the table until the user stops it."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import uvicorn

from ...agents.loading import AgentLike, Recipe, default_game, distinct, recipes
from ...agents.stored import unfamiliar
from ...engine.game import TableOptions
from ...schema import UsageError
from ..messages import note, warn
from ..terminal.console import command_line, say
from ..web.hand_log import HandLog
from ..web.server import application
from ..web.table_session import TableSession
from .match import describe_game

_USUAL_PORT = 8652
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


def listen(port: int | None) -> socket.socket:
    """A socket on loopback. With no port given: the usual one, or any if that is taken."""
    try:
        return socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = str(error.strerror).partition(" (while")[0]
        raise UsageError(
            f"port {port} cannot be used ({cause}): choose another, or leave --port out"
        ) from error


def _open_browser(address: str) -> None:
    # With no screen, Python would start a text browser in this terminal.
    if sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def server_for(session: TableSession) -> uvicorn.Server:
    settings = {"log_level": "error", "lifespan": "off", "ws": "none", "timeout_graceful_shutdown": 2}
    return uvicorn.Server(uvicorn.Config(application(session), proxy_headers=False, **settings))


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
) -> None:
    """Serve a table on this machine until Ctrl-C. Each session's hands go to a new file in `output`."""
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
            address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
            say(f"{len(session.names)} seats, {describe_game(game)}: {', '.join(session.names)}")
            say(f"The table is at {address}")
            sys.stdout.flush()
            note(f"Your hands are saved in {log.folder} as you play. Press Ctrl-C to leave.")
            if browser:
                _open_browser(address)
            with suppress(KeyboardInterrupt):
                server_for(session).run([listener])
    if log.hands:
        won = session.totals[0] / game.big_blind
        say(f"\n{log.hands:,} hand{'s' * (log.hands != 1)}, {won:+z,.1f} bb, saved in {log.path}")
        train = ["holdemml", "train", str(log.folder), "--player", name, "-o", "my-clone"]
        say(f"To clone yourself: {command_line(train)}")
    if session.fault:
        raise UsageError(f"{session.fault}{'; the hands that were finished are saved' * bool(log.hands)}")
