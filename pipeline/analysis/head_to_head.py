"""Rows of the results table, counted against one opponent."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

import pyarrow as pa

from ...engine import replay
from ...engine.stats.history import Played
from ...engine.stats.hud import chances
from ...parsers.reader import Accepted
from ...schema import Hand, Player
from ..archive import Archive
from ..store.results import results_table, statistic_columns
from ..store.tables import hands_table

_BATCH = 2000


def results_against(archive: Archive, opponent: Player) -> Iterator[pa.RecordBatch]:
    """The other seats of the opponent's hands, with one more column: the money `won_from` them."""
    hands = archive.hands([opponent])
    while batch := list(islice(hands, _BATCH)):
        yield from _rows(archive, batch, opponent).combine_chunks().to_batches()


def _rows(archive: Archive, batch: Sequence[Played], opponent: Player) -> pa.Table:
    accepted = [Accepted(hand, replay(hand), "", 0) for hand, _, _ in batch]
    found, raises, calls, won, others = [], [], [], [], []
    for (hand, players, _), one in zip(batch, accepted, strict=True):
        against = players.index(opponent)
        found += chances(hand, one.table, against)
        live = takewhile(lambda a, against=against: (a.seat, a.kind) != (against, "fold"), hand.actions)
        moves = [(action.seat, action.kind) for action in live if not action.inferred]
        raises += [moves.count((seat, "bet")) + moves.count((seat, "raise")) for seat in range(len(players))]
        calls += [moves.count((seat, "call")) for seat in range(len(players))]
        won += won_from(hand, against)
        others += [player != opponent for player in players]
    table = results_table(accepted, hands_table([one.hand for one in accepted]), archive.aliases)
    columns = dict(zip(table.column_names, table.columns, strict=True)) | statistic_columns(found)
    columns |= {"raises": raises, "calls": calls, "won_from": pa.array(won, pa.float64())}
    return pa.table(columns).filter(others)


def won_from(hand: Hand, against: int) -> list[float | None]:
    """What each seat won from one, before fees. The winners share each loss in proportion to their gains."""
    nets = [net for net in hand.nets() if net is not None]
    if len(nets) < len(hand.seats):
        return [None] * len(hand.seats)
    gains, theirs = sum([net for net in nets if net > 0]), nets[against]
    passed = [abs(theirs) * net / gains if net * theirs < 0 else 0 for net in nets]
    return [amount / 10**hand.scale for amount in passed]
