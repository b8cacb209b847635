"""What `play` prints as the table opens and closes."""

import sys

from ..stages.match import describe_game
from ..web.table_session import TableSession
from .console import command_line, note, say
from .import_summary import counted


def print_opening(session: TableSession, address: str) -> None:
    say(f"{len(session.names)} seats, {describe_game(session.game)}: {', '.join(session.names)}")
    say(f"The table is at {address}")
    if session.drill:
        say(f"Drill: {session.drill.title}")
    sys.stdout.flush()
    note(f"Your hands are saved in {session.log.folder} as you play. Press Ctrl-C to leave.")


def print_closing(session: TableSession) -> None:
    log, mistakes = session.log, session.mistakes
    if not session.results or not log.hands:
        return
    won = session.totals[0] / session.game.big_blind
    say(f"\n{counted(len(session.results), 'hand')}, {won:+z,.1f} bb, saved in {log.path}")
    if mistakes.decisions:
        found = f"{counted(mistakes.count, 'clear mistake')} in {counted(mistakes.decisions, 'decision')}"
        say(f"{found} cost {mistakes.cost:,.1f} bb, apart from luck.")
    if not session.drill:
        train = ["holdemml", "train", str(log.folder), "--player", session.names[0], "-o", "my-clone"]
        say(f"To clone yourself: {command_line(train)}")
