"""The ranking and a player's statistics, as tables for the terminal."""

import shutil
import sys

from ...agents.transcript import transcript
from ...schema import Player
from ..stages.rank import CHIPS_NOTE, Ranking, Standing
from ..stages.stats import LABELS, MONEY, Figure, Group
from .console import number, percent, print_table, say

_COLUMNS = (
    *("player", "site", "currency", "hands", "shows", "earnings", "a hand", "bb/100", "95% interval"),
    *("estimate", "verdict", "all-in", "fees", "VPIP", "PFR", "AF", "style"),
)
_HALVES = (
    ("player", "site", "currency", "hands", "earnings", "bb/100", "95% interval", "estimate", "verdict"),
    ("player", "site", "currency", "shows", "a hand", "all-in", "fees", "VPIP", "PFR", "AF", "style"),
)
_EXAMPLES_WIDTH = 40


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


def show_figure(name: str, value: float | None) -> str:
    """A statistic's value, in its own unit."""
    if name in MONEY:
        return number(value, "z.1f" if name == "fees" else "+z.1f")
    return number(value) if name == "af" else percent(value)


def _figure_row(name: str, figure: Figure) -> list[str]:
    examples = [hand.id for hand in figure.examples]
    while len(examples) > 1 and len(" ".join(examples)) > _EXAMPLES_WIDTH:
        examples.pop()
    return [
        LABELS[name] + " (bb/100)" * (name in MONEY),
        show_figure(name, figure.value),
        " to ".join(show_figure(name, end) for end in figure.interval or ()) or "-",
        f"{figure.opportunities:,}",
        show_figure(name, figure.pool),
        "" if figure.total is None else number(figure.total, "z,.2f"),
        " ".join(examples),
    ]


def print_stats(player: Player, groups: list[Group], *, show: str | None = None) -> None:
    """A table for each group, and after it the example hands of the statistic `show`."""
    for group in groups:
        where = [group.label] * (group.label != "all") + [group.currency] * bool(group.currency)
        say(f"{', '.join(map(str, [player, *where]))}: {group.hands:,} hand{'s' * (group.hands != 1)}\n")
        columns = ["", "player", "95% interval", "opportunities", "pool", "total", "example hands"]
        print_table(columns, [_figure_row(name, figure) for name, figure in group.figures.items()])
        say()
        for hand in group.figures[show].examples if show else ():
            say(transcript(hand) + "\n")
    say("The pool is everyone else but the logs' owner, at the same table sizes.")
    if any(group.currency == "chips" for group in groups):
        say(CHIPS_NOTE)
