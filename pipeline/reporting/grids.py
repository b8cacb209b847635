"""Preflop ranges, packed small for the page's script to draw."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...agents.agent import Agent
from ...agents.exploit.policies import seen
from ...agents.ranges.preflop import Range, preflop_ranges
from ...engine import Game

_SIZES = 3
_SHORT = 40
"""Big blinds. Shoves are faced often enough to draw only with stacks up to this."""
_LEVELS = 50
"""A probability is one letter, from "A" for 0 up to the 50th after it for 1."""


def _packed(chances: np.ndarray) -> str:
    return bytes((65 + np.rint(chances * _LEVELS)).astype(np.uint8)).decode()


def _situation(found: Range, first: str) -> str | None:
    """The heading that a range goes under. Of limps and 3-bets, only one opponent's are kept."""
    if found.situation == "unopened":
        return "First in"
    if found.situation == "open":
        return f"Facing an open from {found.opponent}"
    if found.situation == "limp":
        return f"Facing a limp from {first}" if found.opponent == first else None
    if found.situation == "shove":
        return f"Facing a shove from {found.opponent}"
    return "Opened, and BB 3-bets" if found.opponent == "BB" else None


def _grid(agent: Agent, found: Range, label: str) -> dict[str, Any]:
    view = found.view
    return {
        "position": label,
        "raise": _packed(found.weights("raise")),
        "shove": _packed(found.weights("shove")) if found.weights("shove").max() >= 0.5 / _LEVELS else None,
        "call": _packed(found.weights("call")),
        "reach": _packed(found.reach) if found.reach.min() < 1 else None,
        "shares": {kind: round(found.share(kind), 4) for kind in found.kinds},
        "seen": seen(agent, view),
        "to": found.raise_to and round(found.raise_to / view.big_blind, 2),
        "free": not view.to_call,
    }


def table_sizes(tables: dict[int, int]) -> list[int]:
    """The sizes that were played most, the commonest first, and then heads-up and six-handed."""
    return list(dict.fromkeys([*sorted(tables, key=lambda seats: (-tables[seats], seats))[:_SIZES], 2, 6]))


def grids(agent: Agent, game: Game, sizes: Iterable[int]) -> dict[int, list[tuple[str, list[dict]]]]:
    """For each table size, each situation's heading and a grid for each position."""
    packed, wanted = {}, ["unopened", "limp", "open", "3-bet"]
    if game.stack <= _SHORT * game.big_blind and game.rules.limit == "no":
        wanted.append("shove")
    for seats in sizes:
        ranges = preflop_ranges(agent, game, seats, situations=wanted)
        situations: dict[str, list[dict]] = {}
        for found in ranges:
            if heading := _situation(found, ranges[0].position):
                # Heads-up each spot has one position, so they all fit side by side.
                heading, label = ("Every spot", found.title) if seats == 2 else (heading, found.position)
                situations.setdefault(heading, []).append(_grid(agent, found, label))
        packed[seats] = list(situations.items())
    return packed
