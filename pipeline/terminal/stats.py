"""A player's statistics, as tables for the terminal."""

from ...agents.transcript import transcript
from ...schema import Player
from ..stages.rank import CHIPS_NOTE
from ..stages.stats import LABELS, MONEY, Figure, Group
from .console import number, percent, print_table, say

_EXAMPLES_WIDTH = 40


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
