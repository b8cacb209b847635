"""Bankroll curves."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...agents.arena.results import AgentResult, MatchResult
from ...schema import UsageError
from ...schema.files import whole_file
from ..terminal.console import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
_POINTS = 2000
_MARKS = 300


def picture_format(path: str | Path) -> str:
    """The format that a file's ending calls for."""
    if (ending := Path(path).suffix.lower()[1:]) not in _FORMATS:
        raise UsageError(f"{path}: the ending picks the format: choose from .{', .'.join(_FORMATS)}")
    return ending


def plot_match(result: MatchResult, path: str | Path) -> None:
    """Write the bankroll curves to a picture."""
    figure = bankroll_figure(result)
    with whole_file(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that the font lacks
        figure.savefig(scratch, format=picture_format(path), dpi=120)


def bankroll_figure(result: MatchResult) -> "Figure":
    """Each agent's winnings hand by hand, as played and with the luck taken out. Dots mark switches."""
    from matplotlib.figure import Figure

    panels = {"As played": False} if result.plain else {"As played": False, "Luck taken out": True}
    figure = Figure(figsize=(10, 1 + 3.5 * len(panels)), layout="constrained")
    grid = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (title, adjusted) in zip(grid, panels.items(), strict=True):
        axes.axhline(0, color="0.4", linewidth=0.6)
        if not result.round_robin and len(result.outcomes) <= 50:
            for at, outcome in enumerate(result.outcomes[1:]):
                label = None if at else "fresh agents, next seating"
                axes.axvline(outcome.rotation.first - 1, color="0.7", linewidth=0.7, ls=":", label=label)
        for place, agent in enumerate(result.agents):
            _draw(axes, agent, place, adjusted)
        axes.set(title=title, ylabel="big blinds won")
        axes.spines[["top", "right"]].set_visible(False)
    grid[-1].set_xlabel("hands")
    shown = [line for line in grid[0].get_lines() if not str(line.get_label()).startswith("_")]
    for text in figure.legend(handles=shown, loc="outside right upper", frameon=False).get_texts():
        text.set_parse_math(False)
    return figure


def _draw(axes: "Axes", agent: AgentResult, place: int, adjusted: bool) -> None:
    curve = np.concatenate([[0.0], agent.adjusted_bankroll if adjusted else agent.bankroll])
    hands = np.linspace(0, agent.hands, min(agent.hands + 1, _POINTS)).round().astype(int)
    # The space keeps a name that starts with an underscore in the legend.
    label, colour = f" {printable(agent.name)}", f"C{place % 10}"
    axes.plot(hands, curve[hands], color=colour, ls=("-", "--", "-.")[place // 10 % 3], lw=1.2, label=label)
    if agent.switches:
        step = -(-len(agent.switches) // _MARKS)
        marks = np.searchsorted(agent.numbers, [switch.hand for switch in agent.switches[::step]])
        label += " switches" + (f" (1 in {step} shown)" if step > 1 else "")
        axes.plot(marks, curve[marks], "o", color=colour, markersize=4, markeredgecolor="0.1", label=label)
