"""OnGame's tournaments. The hands give the buy-in alone."""

from ..tournaments.format import Tournaments


class OnGameTournaments(Tournaments):
    site = "OnGame"
    number = r'\A.*\(TOURNAMENT: ".*", ([\w-]+),'
    name = r'\A.*\(TOURNAMENT: "(.*)", '
    buy_in = r"\A.*, buy-in: ([^)]+)\)"
    owner = r"^User: (.+)"


TOURNAMENTS = [OnGameTournaments()]
