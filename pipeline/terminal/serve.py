"""Agents' scores at an outside table."""

from collections.abc import Sequence

from ...agents.protocols.fault_tolerant import Score
from .console import number, print_table


def print_scores(scores: Sequence[Score]) -> None:
    rows = [
        [
            s.name,
            f"{s.hands:,}",
            number(s.big_blinds, "+z,.1f"),
            number(s.plain_bb_per_100, "+z.1f"),
            f"{s.faults:,}",
        ]
        for s in scores
    ]
    print_table(["agent", "hands", "big blinds", "plain bb/100", "faults"], rows)
