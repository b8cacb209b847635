"""Running the web application on this machine."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from ...schema import UsageError

_USUAL_PORT = 8652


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


def server_for(app: ASGIApp) -> uvicorn.Server:
    settings = {"log_level": "error", "lifespan": "off", "ws": "none", "timeout_graceful_shutdown": 2}
    return uvicorn.Server(uvicorn.Config(app, proxy_headers=False, **settings))


def serve(app: ASGIApp, listener: socket.socket, ready: Callable[[str], object], *, browser: bool) -> None:
    """Pass the address to `ready`, open it in a browser if asked, and serve until Ctrl-C."""
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    # With no screen, Python would start a text browser in this terminal.
    screen = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(
        os.environ
    )
    with suppress(KeyboardInterrupt):
        ready(address)
        if browser and screen:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server_for(app).run([listener])
