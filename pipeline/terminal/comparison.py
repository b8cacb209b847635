"""What `compare` prints."""

from ...schema import ROUNDS
from ..stages.compare import Comparison
from .console import percent, print_table, say


def print_comparison(result: Comparison) -> None:
    say(f"{result.player}: ten-fold error on {result.hands:,} hands, with the paper's features and classes\n")
    rows = [
        [
            row.classifier,
            percent(row.error),
            " to ".join(map(percent, row.interval)),
            *[percent(row.rounds.get(round)) for round in ROUNDS],
        ]
        for row in result.classifiers
    ]
    counts = [f"{result.decisions.get(round, 0):,}" for round in ROUNDS]
    rows.append(["(decisions)", f"{sum(result.decisions.values()):,}", "", *counts])
    print_table(["classifier", "all", "95% interval", *ROUNDS], rows)
