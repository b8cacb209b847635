"""What `play` prints as the table opens and closes."""

import sys

from ..stages.match import describe_game
from ..web.table_session import TableSession
from .console import command_line, note, say


def print_opening(session: TableSession, address: str) -> None:
    say(f"{len(session.names)} seats, {describe_game(session.game)}: {', '.join(session.names)}")
    say(f"The table is at {address}")
    sys.stdout.flush()
    note(f"Your hands are saved in {session.log.folder} as you play. Press Ctrl-C to leave.")


def print_closing(session: TableSession) -> None:
    if log := session.log if session.log.hands else None:
        won = session.totals[0] / session.game.big_blind
        say(f"\n{log.hands:,} hand{'s' * (log.hands != 1)}, {won:+z,.1f} bb, saved in {log.path}")
        train = ["holdemml", "train", str(log.folder), "--player", session.names[0], "-o", "my-clone"]
        say(f"To clone yourself: {command_line(train)}")
