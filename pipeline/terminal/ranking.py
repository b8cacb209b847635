"""The ranking, as tables for the terminal."""

import shutil
import sys

from ..stages.rank import Ranking, Standing
from .console import number, percent, print_table, say

_COLUMNS = (
    *("player", "site", "currency", "hands", "shows", "earnings", "a hand", "bb/100", "95% interval"),
    *("estimate", "verdict", "all-in", "fees", "VPIP", "PFR", "AF", "style"),
)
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


def print_ranking(ranking: Ranking) -> None:
    if ranking.players:
        rows = [_row(one) for one in ranking.players]
        width = sum(max(map(len, column)) + 2 for column in zip(_COLUMNS, *rows, strict=True))
        wraps = sys.stdout.isatty() and width > shutil.get_terminal_size().columns
        for columns in _HALVES if wraps else [_COLUMNS]:
            print_table(columns, [[row[_COLUMNS.index(name)] for name in columns] for row in rows], left=3)
            say()
        say("The estimate is bb/100 shrunk toward the field. All-in (adjusted) and fees are in bb/100 too.")
    if len(ranking.players) < ranking.qualified:
        say(
            f"These are {len(ranking.players):,} of {ranking.qualified:,}; `holdemml rank --top 0` lists all."
        )
    for text in ranking.notes:
        say(text)
