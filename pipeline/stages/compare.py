"""The compare stage: the paper's Figures 1 and 2 for one player."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...models.paper.classifiers import (
    CLASSIFIERS,
    TEN_FOLDS,
    Decisions,
    error_rate,
    mistakes,
    paper_decisions,
)
from ...schema import Player, UsageError
from ...schema.files import whole_file
from ..archive import Archive
from ..messages import progress
from ..reporting.plots import picture_format
from ..workers import spread

_MOST_SHOWDOWN_SEARCH = 50_000
_MOST_HANDS = 5_000
"""Support vectors cost the square of the decisions, so a larger record is sampled."""


class Errors(NamedTuple):
    classifier: str
    error: float
    interval: tuple[float, float]
    rounds: dict[str, float]


@dataclass(frozen=True)
class Comparison:
    player: Player
    hands: int
    decisions: dict[str, int]
    """By round. A round that fewer than ten hands reached is left out."""
    classifiers: list[Errors]
    """The best first."""

    def summary(self) -> dict[str, Any]:
        """The comparison as `compare --json` prints it."""
        rows = [errors._asdict() for errors in self.classifiers]
        return vars(self) | {"player": self.player.name, "site": self.player.site, "classifiers": rows}


def compare(archive: Archive, player: Player, *, all_known: bool = False, seed: int = 0) -> Comparison:
    """Cross-validate on the player's showdowns, as the paper does, or on all hands with known cards."""
    played = archive.hands([player], most=_MOST_HANDS if all_known else _MOST_SHOWDOWN_SEARCH)
    found = paper_decisions(played, player, all_known=all_known)
    rounds = {round: data for round, data in found.items() if len(set(data.hands)) >= TEN_FOLDS}
    hands = len({hand for data in (rounds or found).values() for hand in data.hands})
    if not rounds:
        kind = "with known cards" if all_known else "shown down"
        raise UsageError(f"{player} has {hands} hands {kind}, and ten folds need {TEN_FOLDS}: add more logs")

    wrong: dict[tuple[str, str], np.ndarray] = {}
    tasks = [partial(_try, name, round, rounds[round], seed) for round, name in product(rounds, CLASSIFIERS)]
    with progress("Cross-validating", len(tasks)) as advance:
        for key, missed in spread(tasks):
            wrong[key] = missed
            advance(1)
    rows = [
        Errors(
            name,
            *error_rate([wrong[name, round] for round in rounds], [data.hands for data in rounds.values()]),
            {round: float(wrong[name, round].mean()) for round in rounds},
        )
        for name in CLASSIFIERS
    ]
    counts = {round: len(data.classes) for round, data in rounds.items()}
    return Comparison(player, hands, counts, sorted(rows, key=lambda row: row.error))


def _try(name: str, round: str, data: Decisions, seed: int) -> tuple[tuple[str, str], np.ndarray]:
    return (name, round), mistakes(name, data, seed)


def plot_comparison(result: Comparison, path: str | Path) -> None:
    """Draw the error of each classifier, and beside it the errors by round."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(12, 4.5), layout="constrained")
    overall, by_round = figure.subplots(1, 2)
    for at, row in enumerate(result.classifiers):
        margins = [[row.error - row.interval[0]], [row.interval[1] - row.error]]
        overall.barh(row.classifier, row.error, xerr=margins, color=f"C{at}")
        width = 0.8 / len(result.classifiers)
        places = np.arange(len(row.rounds)) - 0.4 + (at + 0.5) * width
        by_round.bar(places, list(row.rounds.values()), width, color=f"C{at}")
    overall.invert_yaxis()
    overall.set_title("Ten-fold error")
    by_round.set(title="By round", xticks=range(len(result.decisions)), xticklabels=list(result.decisions))
    for axis in (overall.xaxis, by_round.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    with whole_file(path) as scratch:
        figure.savefig(scratch, format=picture_format(path), dpi=120)
