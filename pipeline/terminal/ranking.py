"""The ranking, as tables for the terminal."""

import shutil
import sys

from ..stages.rank import Ranking, Standing, blocks
from .console import number, percent, print_table, say

_COLUMNS = (
    *("player", "site", "currency", "hands", "shows", "earnings", "a hand", "bb/100", "95% interval"),
    *("estimate", "verdict", "all-in", "fees", "VPIP", "PFR", "AF", "style"),
)
_HEADINGS = {None: "No currency", "play": "Play money", "chips": "Tournament chips"}
_HALVES = (
    ("player", "site", "currency", "hands", "earnings", "bb/100", "95% interval", "estimate", "verdict"),
    ("player", "site", "currency", "shows", "a hand", "all-in", "fees", "VPIP", "PFR", "AF", "style"),
)


def _row(one: Standing) -> list[str]:
    return [
        one.player,
        one.site,
        one.currency or "-",
        f"{one.hands:,}",
        f"{one.shows:,}",
        number(one.earnings, "+z,.2f"),
        number(one.expectation, "+z,.3f"),
        number(one.bb_per_100, "+z.1f"),
        "{:+z.0f} to {:+z.0f}".format(*one.interval) if one.interval else "-",
        number(one.estimate, "+z.1f"),
        one.verdict,
        number(one.all_in_bb_per_100, "+z.1f"),
        number(one.fees_bb_per_100, ".1f"),
        percent(one.vpip, 0),
        percent(one.pfr, 0),
        number(one.af, ".1f"),
        one.style or "-",
    ]


def _print_rows(standings: list[Standing]) -> None:
    rows = [_row(one) for one in standings]
    width = sum(max(map(len, column)) + 2 for column in zip(_COLUMNS, *rows, strict=True))
    wraps = sys.stdout.isatty() and width > shutil.get_terminal_size().columns
    for columns in _HALVES if wraps else [_COLUMNS]:
        print_table(columns, [[row[_COLUMNS.index(name)] for name in columns] for row in rows], left=3)
        say()


def print_ranking(ranking: Ranking) -> None:
    """A table for each currency, and after it one of the plain losers whom it leaves out."""
    listed = blocks(ranking.players)
    for currency, block in listed.items():
        if len(listed) > 1:
            say(f"{_HEADINGS.get(currency, currency)}\n")
        _print_rows(block)
        if losers := [one for one in ranking.losers if one.currency == currency and one not in block]:
            say("Plain losers, by their record or by their estimate, the worst first:\n")
            _print_rows(losers)
    if listed:
        say("The estimate is the bb/100 to expect, from the record, the style of play and the games played.")
        say("All-in (adjusted) and fees are in bb/100 too.")
    if len(ranking.players) < ranking.qualified:
        say(
            f"These are {len(ranking.players):,} of {ranking.qualified:,}; `holdemml rank --top 0` lists all."
        )
    for text in ranking.notes:
        say(text)
