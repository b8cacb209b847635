"""The ways in which `stats` splits a player's hands into groups."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from ...engine.stats.hud import POSITIONS
from ..store.tables import pc

By = Literal["position", "stakes", "seats", "month"]


class Grouping(NamedTuple):
    columns: tuple[str, ...]
    """Those of the results table that `values` reads."""
    values: Callable[[pa.RecordBatch], Sequence[Any]]
    """Columns whose values, taken together, tell a row's group."""
    label: Callable[..., tuple[Any, str]]
    """From a group's values, what it is sorted by and its label."""


def _stakes(big_blind: float, small_blind: float) -> tuple[Any, str]:
    small, big = (Decimal(repr(blind)).normalize() for blind in (small_blind, big_blind))
    return (big, small), f"{small:f}/{big:f}"


def _by_columns(*columns: str, label: Callable[..., tuple[Any, str]]) -> Grouping:
    return Grouping(columns, lambda batch: [batch[name] for name in columns], label)


GROUPINGS: dict[str | None, Grouping] = {
    None: _by_columns(label=lambda: (0, "all")),
    "position": _by_columns("position", label=lambda name: (POSITIONS.index(name), name)),
    "stakes": _by_columns("big_blind", "small_blind", label=_stakes),
    "seats": _by_columns("seats", label=lambda seats: (seats, f"{seats} seats")),
    "month": Grouping(
        ("time",),
        lambda batch: [pc.utf8_slice_codeunits(batch["time"], 0, 7)],
        lambda month: (month or "undated", month or "undated"),
    ),
}
