"""CoinPoker's tournaments. A name begins with the buy-in, and the hands give no more."""

from ..tournaments.format import Tournaments


class CoinPokerTournaments(Tournaments):
    site = "CoinPoker"
    number = r"^Tournament '.*' '(\d+)'"
    name = r"^Tournament '(.*)' '\d+'"
    buy_in = r"^Tournament '(₮[\d.,]*\d(?= (?!GTD)))"


TOURNAMENTS = [CoinPokerTournaments()]
