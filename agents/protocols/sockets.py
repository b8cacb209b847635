"""Listening, connecting, and reading lines of a limited length."""

import socket
import time
from collections.abc import Callable

from ...schema import UsageError

LOOPBACK = "127.0.0.1"
LONGEST_LINE = 4096
_CONNECT_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any that is free."""
    if not 0 <= port <= 65535:
        raise UsageError(f"{port} is not a port: choose one from 1 to 65535, or 0 for any that is free")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UsageError(f"cannot listen on {host} port {port} ({cause}): choose another") from None


class Lines:
    """A connection that carries lines. Comments are passed over, and an overlong line is never held whole."""

    def __init__(self, connection: socket.socket) -> None:
        # Messages are tiny and each waits for the last, so they must not be held back to fill a packet.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection = connection
        self._rest = b""

    def send(self, line: str) -> None:
        self.connection.sendall(line.encode("ascii") + b"\r\n")

    def receive(self) -> list[str] | None:
        """Wait for data, and return the lines that it completes; None once the other side has gone."""
        try:
            data = self.connection.recv(65536)
        except ConnectionError:
            return None
        if not data:
            return None
        *whole, rest = (self._rest + data).split(b"\n")
        self._rest = rest[:LONGEST_LINE]
        lines = [line[:LONGEST_LINE].decode("ascii", "replace").strip() for line in whole]
        return [line for line in lines if line and line[0] not in "#;"]


def connect(host: str, port: int, note: Callable[[str], None]) -> Lines:
    """Connect to a dealer, which may have been started at the same moment."""
    deadline, told = time.monotonic() + _CONNECT_SECONDS, False
    while True:
        try:
            lines = Lines(socket.create_connection((host, port), _CONNECT_SECONDS))
            lines.connection.settimeout(None)
            return lines
        except (OSError, UnicodeError) as error:
            if not isinstance(error, ConnectionRefusedError) or time.monotonic() > deadline:
                raise UsageError(
                    f"no dealer answers on {host} port {port} ({getattr(error, 'strerror', None) or error}):"
                    " start it first, and give the port that it prints for this seat"
                ) from None
        if not told:
            note(f"Waiting for a dealer on {host} port {port}")
            told = True
        time.sleep(0.1)
