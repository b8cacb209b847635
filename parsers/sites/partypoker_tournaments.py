"""PartyPoker's tournaments. The hands give the buy-in, and each player's place and prize."""

from ..tournaments.format import PLACE, Tournaments


class PartyPokerTournaments(Tournaments):
    site = "PartyPoker"
    number = r"(?:Trny: ?|Tournament #)(\d+)"
    name = r"^Table (.+?) \(\d+\)"
    buy_in = (
        r"((?<=\(Buyin )[^)]+|(?:[$€£]|(?<=\s))[\d.,]+(?: [A-Z]{3})? Buy-in(?: +\+ \S+(?= Entry Fee))?"
        r"|Freeroll(?=.* Table #))"
    )
    hand_number = r"or Game (\d+)"
    finish = (
        rf"^Player (?P<player>\S+) finished in {PLACE}(?: place)?(?: and received (?P<amount>.+?))?\.? *$"
    )


TOURNAMENTS = [PartyPokerTournaments()]
