"""Each player's counts from earlier hands: `engine.history.with_counts` as a running sum over an archive."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import Counts
from ...schema import Player
from .results import distinct_players, first_rows
from .sorting import cut_at, sort_rows
from .tables import lists

NEEDS = ("site", "player", "time", "seat", "anonymous", *Counts._fields)
"""The columns of `results` that the sum reads."""
_WIDTH = len(Counts._fields)
_STRANGER = 0


def time_order(times: pa.ChunkedArray) -> pa.Array:
    """Numbers that sort as the times do. Hands with no time come first."""
    seconds = pc.cast(pc.cast(times, pa.timestamp("s")), pa.int64()).combine_chunks()
    return pc.fill_null(seconds, np.iinfo(np.int64).min)


def running_counts(results: Iterable[pa.Table], spill: Path) -> Iterator[pa.Table]:
    """For each table of results, one of `Counts` with the same rows. None of them may be empty."""
    ids: dict[Player, int] = {}
    ends = [0]

    def hands() -> Iterator[pa.Table]:
        for table in results:
            firsts = first_rows(table)
            ends.append(ends[-1] + len(firsts) - 1)
            players, rows = distinct_players(table["site"], table["player"])
            people = np.zeros(len(players), bool)
            known = pc.cast(table["anonymous"], pa.int8()).to_numpy() == 0
            people[rows[known]] = True
            codes = [
                ids.setdefault(player, len(ids) + 1) if person else _STRANGER
                for player, person in zip(players, people.tolist(), strict=True)
            ]
            counts = np.column_stack([table[name].to_numpy() for name in Counts._fields]) * known[:, None]
            yield pa.Table.from_pydict(
                {
                    "time": time_order(table["time"].take(firsts[:-1])),
                    "place": pa.array(np.arange(ends[-2], ends[-1])),
                    "players": lists(firsts, np.array(codes, np.int32)[rows] * known),
                    "counts": lists(firsts * _WIDTH, counts.ravel()),
                }
            )

    def summed() -> Iterator[pa.Table]:
        totals = None
        for table in sort_rows(hands(), "time", spill):
            if totals is None:  # by now the sort has seen every player
                totals = np.zeros((len(ids) + 1, _WIDTH), np.int32)
            for batch in table.to_batches(20_000):
                yield _add_up(batch, totals)

    # `ends` is whole by the time that the first sorted table is cut.
    for table in cut_at(sort_rows(summed(), "place", spill), "place", islice(ends, 1, None)):
        assert table is not None
        counts = table["counts"].combine_chunks().flatten().to_numpy().reshape(-1, _WIDTH)
        yield pa.Table.from_arrays(list(map(pa.array, counts.T)), list(Counts._fields))


def _add_up(hands: pa.RecordBatch, totals: np.ndarray) -> pa.Table:
    """The counts before each of these hands, which come in time order. It brings `totals` up to date."""
    players = hands["players"].flatten().to_numpy()
    firsts = hands["players"].offsets.to_numpy()
    order = np.argsort(players, kind="stable")
    who, hand = players[order], np.repeat(np.arange(len(hands)), np.diff(firsts))[order]
    added = hands["counts"].flatten().to_numpy().reshape(-1, _WIDTH)[order]
    sums = np.zeros((len(who) + 1, _WIDTH), np.int32)
    np.cumsum(added, axis=0, out=sums[1:])
    new_player = np.append(True, who[1:] != who[:-1])
    # Aliases can seat one person twice, and neither seat may know of the hand in play.
    new_hand = new_player | np.append(True, hand[1:] != hand[:-1])
    player_start, hand_start = (np.flatnonzero(new)[np.cumsum(new) - 1] for new in (new_player, new_hand))
    before = np.empty_like(sums[1:])
    before[order] = totals[who] + sums[hand_start] - sums[player_start]
    starts = np.flatnonzero(new_player)
    totals[who[starts]] += np.diff(sums[np.append(starts, len(who))], axis=0)
    counts = lists((firsts - firsts[0]) * _WIDTH, before.ravel())
    return pa.Table.from_arrays([hands["place"], counts], ["place", "counts"])
