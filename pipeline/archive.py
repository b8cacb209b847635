"""Any sources, as hands in time order and as columns of results. Nothing is held whole."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..engine import Counts, replay
from ..engine.stats.history import Played, players_of
from ..parsers import Reading, Summary
from ..parsers.identity.aliases import read_aliases
from ..schema import ROUNDS, Hand, Player, Seat, UsageError
from ..schema.sources import Paths, expand
from .messages import warn
from .store.arrays import of_texts
from .store.contents import TABLES, is_extracted, read_contents, warn_of_others
from .store.duplicates import gather, require_hands
from .store.folder import scratch_folder
from .store.results import RESULTS, distinct_players, first_rows, read_results, with_aliases
from .store.running import NEEDS, running_counts, time_order
from .store.sorting import sort_rows
from .store.sources import find_sources
from .store.spec import TableSpec
from .store.tables import TEXT, hands_in, lists, pc, read_table, write_table
from .store.unused import warn_of_unused
from .terminal.import_summary import losses

if TYPE_CHECKING:
    from pandas import DataFrame

_HEADER = ("site", "hand", "time", "table_size", "scale", "small_blind", "big_blind")
_WIDTH = len(Counts._fields)


def _rows_of(table: pa.Table, players: Collection[Player]) -> NDArray[np.bool_]:
    present, rows = distinct_players(table["site"], table["player"])
    return np.array([player in players for player in present], bool)[rows]


class StoredPart:
    """The files of a few thousand hands, less those that a filter leaves out."""

    def __init__(self, hands: Path, results: Path, derived: Mapping[str, Path] | None = None) -> None:
        self._hands, self._results = hands, results
        self._derived = derived or {}
        """The stored files of the counts and the rounds."""
        self.counts = self._derived.get("counts")
        self.aliases: Mapping[Player, Player] | None = None
        """Set when they are not those that the results were written with."""
        self.kept: NDArray[np.bool_] | None = None

    def hands(self, columns: Sequence[str] | None = None) -> pa.Table:
        table = read_table(self._hands, columns)
        return table if self.kept is None else table.filter(self.kept)

    def results(self, columns: Sequence[str]) -> pa.Table:
        renamed = self.aliases is not None and not {"site", "player"}.isdisjoint(columns)
        wanted = [*columns, *["site", "player", "logged_site", "logged_name"] * renamed]
        table = read_results(self._results, self._hands, list(dict.fromkeys([*wanted, "seat"])))
        if self.kept is not None:
            table = table.filter(np.repeat(self.kept, np.diff(first_rows(table))))
        if renamed:
            table = with_aliases(table, self.aliases or {})
        return table.select(list(columns))

    def table(self, name: str) -> pa.Table:
        """The part's rows of any table. Those of `counts` and the rounds need the running counts."""
        if name in ("hands", "results"):
            return self.hands() if name == "hands" else self.results(RESULTS.names)
        assert self.counts
        counts = read_table(self.counts, Counts._fields)
        if name == "counts":
            columns = [*self.results(["key", "seat"]).columns, *counts.columns]
            return pa.Table.from_arrays(columns, ["key", "seat", *Counts._fields])
        from ..models.features.packed import pack_hand
        from .store.rounds import COLUMNS, FROM_RESULTS, round_tables

        if self.counts == self._derived.get("counts"):  # no filter or alias has changed the features
            stored = read_table(self._derived[name])
            if set(COLUMNS) <= set(stored.column_names):  # else an earlier release wrote it
                return stored
        hands = self.hands()
        betting = pa.table({"packed": [pack_hand(replay(hand)) for hand in hands_in(hands)]})
        return round_tables(hands, betting, self.results(FROM_RESULTS), counts)[name]

    def filter(self, reading: Reading) -> int:
        """Keep the hands that pass the reading's filters, and say how many those are."""
        seats = np.diff(first_rows(self.results(["seat"]))).tolist()
        rows = zip(seats, *[values.to_pylist() for values in self.hands(_HEADER).columns], strict=True)
        hand, seat, kept = Hand(site="", id="", small_blind=0, big_blind=0, seats=[]), Seat(0, "", None), []
        for count, *header in rows:
            hand.site, hand.id, hand.time, hand.table_size, hand.scale, hand.small_blind, hand.big_blind = (
                header
            )
            hand.seats = [seat] * count
            kept.append(reading.keeps(hand))
        self.kept = np.array(kept, bool)
        return sum(kept)

    def seats_of(self, players: Collection[Player]) -> NDArray[np.bool_]:
        """Which rows of the results belong to any of the players."""
        return _rows_of(self.results(["site", "player"]), players)

    def hands_of(self, players: Collection[Player] | None) -> NDArray[np.int64]:
        """The rows of the hands that any of the players was dealt into, or of all."""
        firsts = first_rows(self.results(["seat"]))
        if players is None:
            return np.arange(len(firsts) - 1)
        return np.unique(firsts.searchsorted(np.flatnonzero(self.seats_of(players)), "right") - 1)


class Archive:
    """Made by `open_archive`, and of use only inside its block."""

    def __init__(
        self, parts: Sequence[StoredPart], summary: Summary, aliases: Mapping[Player, Player], scratch: Path
    ) -> None:
        self.summary = summary
        self.aliases = aliases
        self._parts, self._scratch = parts, scratch

    @property
    def parts(self) -> Sequence[StoredPart]:
        return self._parts

    def results(
        self, columns: Sequence[str], players: Collection[Player] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """Columns of the `results` table for every seat, or the players' own, in the order of the files."""
        if unknown := [name for name in columns if name not in RESULTS.names]:
            raise UsageError(
                f"the results have no column {unknown[0]}: choose from {', '.join(RESULTS.names)}"
            )
        players = None if players is None else frozenset(players)
        for part in self._parts:
            if players is None:
                table = part.results(columns)
            elif (theirs := part.seats_of(players)).any():
                table = part.results(columns).filter(theirs)
            else:
                continue
            yield from filter(len, table.combine_chunks().to_batches())

    def to_frame(
        self,
        table: str = "results",
        columns: Sequence[str] | None = None,
        *,
        players: Collection[Player | str] | None = None,
    ) -> "DataFrame":
        """One of the tables that `extract` writes, in memory: all of it, or these columns and players' rows.

        The rounds' features are worked out on the spot, unless the archive's own tables hold them.
        """
        if table not in TABLES:
            raise UsageError(f"there is no table {table}: choose from {', '.join(TABLES)}")
        wanted = (
            None
            if players is None
            else {one if isinstance(one, Player) else self.find(one) for one in players}
        )
        if table in ("counts", *ROUNDS):
            self._count()
        found = []
        for part in self._parts:
            rows = part.table(table)
            if unknown := [name for name in columns or () if name not in rows.column_names]:
                known = ", ".join(rows.column_names)
                raise UsageError(f"the table {table} has no column {unknown[0]}: choose from {known}")
            if wanted is not None and table in ROUNDS:
                rows = rows.filter(_rows_of(rows, wanted))
            elif wanted is not None:
                rows = (
                    rows.take(part.hands_of(wanted))
                    if table == "hands"
                    else rows.filter(part.seats_of(wanted))
                )
            found.append(rows.select(list(columns or rows.column_names)))
        return pa.concat_tables(found).to_pandas()

    @cached_property
    def _players(self) -> Counter[Player]:
        hands = Counter[Player]()
        for part in self._parts:
            table = part.results(["site", "player", "anonymous"])
            table = table.filter(pc.invert(table["anonymous"]))
            present, rows = distinct_players(table["site"], table["player"])
            hands.update(dict(zip(present, np.bincount(rows).tolist(), strict=True)))
        return hands

    def players(self) -> Counter[Player]:
        """The hands of each player who is a person, and not a passing name."""
        return self._players.copy()

    def find(self, name: str) -> Player:
        """The player that NAME or SITE/NAME means. The name of a joined account means its person."""
        names = {player: player for player in self._players}
        joined = {account: person for account, person in self.aliases.items() if person in names}
        for known in (names, joined):
            found = sorted({player for called, player in known.items() if name in (called.name, str(called))})
            if len(found) > 1:
                raise UsageError(f"{name} is ambiguous: choose from {', '.join(map(str, found))}")
            if found:
                return found[0]
        if not names:
            raise UsageError(
                f"no player is named {name}: these logs have only passing names, so use the pool"
            )
        by_lower = {player.name.lower(): player.name for player in names}
        nearest = [by_lower[n] for n in difflib.get_close_matches(name.lower(), by_lower, cutoff=0)]
        raise UsageError(f"no player is named {name}: the nearest are {', '.join(nearest)}")

    def hands(
        self, players: Collection[Player] | None = None, *, most: int | None = None
    ) -> Iterator[Played]:
        """In time order: all hands, or those of any of the players; at `most` so many, by a fixed sample."""
        players = None if players is None else frozenset(players)
        last_key = None if most is None or most >= self.summary.hands else self._last_key(players, most)
        self._count()
        chosen = (self._chosen(part, players, last_key) for part in self._parts)
        for table in sort_rows(filter(None, chosen), "order", self._scratch):
            for batch in table.to_batches(1000):
                rows = batch["counts"].flatten().to_numpy().reshape(-1, _WIDTH)
                counts = map(Counts._make, rows.tolist())
                for hand in hands_in(pa.Table.from_batches([batch])):
                    yield Played(hand, players_of(hand, self.aliases), tuple(islice(counts, len(hand.seats))))

    def hands_by_key(self, keys: Collection[str]) -> dict[str, Hand]:
        """The hands that have these keys."""
        found: dict[str, Hand] = {}
        for part in self._parts:
            wanted = pc.is_in(part.hands(["key"])["key"], of_texts(list(keys)))
            if pc.any(wanted).as_py():
                found |= {hand.key: hand for hand in hands_in(part.hands().filter(wanted))}
        return found

    def _last_key(self, players: Collection[Player] | None, most: int) -> pa.Scalar:
        """The sample is the hands with the lowest keys, which are hashes. This is the highest of them."""

        def lowest(keys: list[pa.Array]) -> pa.Array:
            return pa.concat_arrays(keys).sort().slice(0, most)

        held = [pa.array([], TEXT)]
        for part in self._parts:
            if len(rows := part.hands_of(players)):
                held += part.hands(["key"])["key"].take(rows).chunks
                if sum(map(len, held)) > 2 * most:
                    held = [lowest(held)]
        return pc.max(lowest(held))

    def _count(self) -> None:
        """Work out the running counts, unless they are stored and neither filters nor aliases change them."""
        if all(part.counts for part in self._parts):
            return
        counts = running_counts((part.results(NEEDS) for part in self._parts), self._scratch)
        for at, (part, table) in enumerate(zip(self._parts, counts, strict=True)):
            write_table(table, path := self._scratch / f"{at}.counts")
            part.counts = path

    @staticmethod
    def _chosen(
        part: StoredPart, players: Collection[Player] | None, last_key: pa.Scalar | None
    ) -> pa.Table | None:
        rows = pa.array(part.hands_of(players))
        if last_key is not None and len(rows):
            rows = rows.filter(
                pc.less_equal(part.hands(["key"])["key"].take(rows), last_key).combine_chunks()
            )
        if not len(rows):
            return None
        assert part.counts
        hands, seats = part.hands(), read_table(part.counts, Counts._fields)
        counts = np.column_stack([values.to_numpy() for values in seats.columns]).ravel()
        hands = hands.append_column("counts", lists(first_rows(part.results(["seat"])) * _WIDTH, counts))
        return hands.append_column("order", time_order(hands["time"])).take(rows)


@contextmanager
def open_archive(sources: Paths, reading: Reading | None = None, *, quiet: bool = False) -> Iterator[Archive]:
    """Read logs, or open a folder written by `extract`. Unless `quiet`, it warns of what was lost."""
    paths, reading = expand(sources), reading or Reading()
    with scratch_folder() as scratch:
        if len(paths) == 1 and is_extracted(paths[0]):
            archive = _extracted(paths[0], reading, scratch)
        else:
            found = find_sources(paths, reading)
            spec = TableSpec.of(reading, results=True).for_sources(found)
            merged, summary, _ = gather(found, spec, scratch)
            parts = [
                StoredPart(p.path(scratch, "hands"), p.path(scratch, "results")) for p in merged if p.hands
            ]
            archive = Archive(parts, summary, spec.aliases, scratch)
        require_hands(archive.summary)
        if not quiet and (lost := losses(archive.summary)):
            warn(lost)
        yield archive


def _extracted(folder: Path, reading: Reading, scratch: Path) -> Archive:
    names, summary, stored = read_contents(folder)
    warn_of_others(folder)
    files = [{table: folder / table / name for table in TABLES} for name in names]
    parts = [StoredPart(paths["hands"], paths["results"], paths) for paths in files]
    if reading.site or reading.hero or reading.game:
        warn(f"--site, --hero and --game do not change the tables in {folder}: give them to `extract`")
    aliases = read_aliases(reading.aliases) if reading.aliases else stored
    if aliases != stored:
        for part in parts:
            part.aliases, part.counts = aliases, None
    if replace(reading, site=None, hero=None, game=None, aliases=None) != Reading():
        kept = [part.filter(reading) for part in parts]
        if left_out := summary.hands - sum(kept):
            summary.hands -= left_out
            summary.skipped["filtered out"] += left_out
            parts = [part for part, hands in zip(parts, kept, strict=True) if hands]
            for part in parts:
                part.counts = None
    given = replace(reading, site=None, hero=None, game=None)
    warn_of_unused(given, [part.hands for part in parts], summary, joins=True)
    return Archive(parts, summary, aliases, scratch)


def archive_of(
    files: Sequence[Mapping[str, Path]], summary: Summary, aliases: Mapping[Player, Player], scratch: Path
) -> Archive:
    """The tables that `extract` has made and not yet published, given each part's files by table."""
    parts = [StoredPart(paths["hands"], paths["results"], paths) for paths in files]
    return Archive(parts, summary, aliases, scratch)
