"""The ways in which `stats` splits a player's hands into groups."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa

from ...engine.stats.hud import POSITIONS
from ...schema import Player
from ..archive import Archive
from ..store.results import UNDATED, flags, numbers, seconds
from ..store.tables import pc

By = Literal["position", "stakes", "seats", "month", "stack", "session"]
STACK_BANDS = (10, 15, 25, 40, 75, 150)
"""The edges of the bands of effective stack, in big blinds."""
SESSION_GAP = 3600
"""A longer pause between a player's hands, in seconds, ends a session."""


class Grouping(NamedTuple):
    columns: tuple[str, ...]
    """Those of the results table that `values` reads."""
    values: Callable[[pa.RecordBatch], Sequence[Any]]
    """Columns whose values, taken together, tell a row's group."""
    label: Callable[..., tuple[Any, str]]
    """From a group's values, what it is sorted by and its label."""
    span: Callable[..., tuple[str | None, str | None]] = lambda *_: (None, None)
    """From the same, the times of a session's first and last hands."""


def _stakes(big_blind: float, small_blind: float) -> tuple[Any, str]:
    small, big = (Decimal(repr(blind)).normalize() for blind in (small_blind, big_blind))
    return (big, small), f"{small:f}/{big:f}"


def _stack_bands(batch: pa.RecordBatch) -> list[np.ndarray]:
    stacks = batch["effective_stack_bb"]
    bands = np.searchsorted(STACK_BANDS, numbers(stacks), "right")
    return [np.where(flags(stacks.is_valid()), bands, len(STACK_BANDS) + 1)]


def _stack_label(band: int) -> tuple[int, str]:
    between = [f"{low} to {high} bb" for low, high in pairwise(STACK_BANDS)]
    labels = [f"under {STACK_BANDS[0]} bb", *between, f"{STACK_BANDS[-1]} bb or more", "unknown stack"]
    return band, labels[band]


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
    "stack": Grouping(("effective_stack_bb",), _stack_bands, _stack_label),
}
"""All but sessions, which differ from player to player."""


def sessions(archive: Archive, player: Player) -> list[tuple[str, str]]:
    """The times of the first and last hands of each of a player's sessions, in order."""
    batches = [seconds(batch["time"]) for batch in archive.results(["time"], [player])]
    times = np.unique(np.concatenate([np.zeros(0, np.int64), *batches]))
    times = times[times != UNDATED]
    runs = np.split(times.astype("datetime64[s]"), np.flatnonzero(np.diff(times) > SESSION_GAP) + 1)
    return [(str(run[0]), str(run[-1])) for run in runs if len(run)]


def by_session(spans: Sequence[tuple[str, str]]) -> Grouping:
    """Hands with no time come last, and those between the sessions fall in a group of their own, -1."""
    starts, ends = np.array(spans, "datetime64[s]").astype(np.int64).reshape(-1, 2).T

    def values(batch: pa.RecordBatch) -> list[np.ndarray]:
        times = seconds(batch["time"])
        at = ends.searchsorted(times)
        within = starts.searchsorted(times, "right") > at
        return [np.where(times == UNDATED, len(spans), np.where(within, at, -1))]

    return Grouping(
        ("time",),
        values,
        lambda at: (at, spans[at][0][:16].replace("T", " ") if at < len(spans) else "undated"),
        lambda at: spans[at] if at < len(spans) else (None, None),
    )
