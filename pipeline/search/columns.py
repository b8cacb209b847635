"""The hands of one part of an archive as flat NumPy arrays. Each column is read when it is first used."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, get_args

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...engine.cards import DECK
from ...engine.stats.hud import POSITIONS
from ...engine.view import UNKNOWN_STACK
from ...schema import Player
from ...schema.hand import ActionKind
from ..archive import StoredPart
from ..store.results import first_rows, flags, numbers
from ..store.tables import TEXT, pc

ACTION_KINDS = get_args(ActionKind)
STACKS, CAP = "seats.list.element.stack", "rules.cap"
"""Single fields of nested columns."""
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def codes(texts: pa.Array, known: Sequence[str]) -> Ints:
    """Each text's place among the known ones, or -1."""
    return pc.index_in(texts, pa.array(known, TEXT)).fill_null(-1).to_numpy()


class Actions(NamedTuple):
    """Every action, in order. Those of hand `h` are at `starts[h]` up to `starts[h + 1]`."""

    starts: Ints
    hand: Ints
    round: Ints
    row: Ints
    """The actor's row among the seats."""
    kind: Ints
    """A place in `ACTION_KINDS`."""
    amount: Ints


class Money(NamedTuple):
    """Chips. The first three run by action, and hold only where the action has an amount."""

    pot: Ints
    """Before the action."""
    high: Ints
    """The bet to match."""
    added: Ints
    posted: Ints
    """By seat."""
    final_pot: Ints
    """By hand, without the uncalled bet."""


class Columns:
    """Arrays run by hand, by seat (the rows of the results table), or by action."""

    def __init__(self, part: StoredPart, of_hands: Sequence[str] = (), of_seats: Sequence[str] = ()) -> None:
        """Opening a file costs more than most columns do, so those that are named here are read together."""
        self.part, self._together = part, of_hands
        self._hands: dict[str, Any] = {}
        self._seats_of: dict[Player, Mask] = {}
        self._seats = _by_name(results := part.results(["seat", *of_seats]))
        self.firsts = first_rows(results)
        """Each hand's first row among the seats, and then the number of rows."""
        self.count, self.sizes = len(self.firsts) - 1, np.diff(self.firsts)
        self.hand_of = np.repeat(np.arange(self.count), self.sizes)
        """By seat."""

    def of_hands(self, name: str) -> Any:
        """A column of the hands table, or a path to one field of a nested column."""
        column = name.partition(".")[0]
        if not self._hands and self._together:
            self._hands = _by_name(self.part.hands(self._together))
        if column not in self._hands:
            self._hands |= _by_name(self.part.hands([name]))
        return self._hands[column]

    def of_seats(self, name: str) -> Any:
        """A column of the results table."""
        if name not in self._seats:
            self._seats |= _by_name(self.part.results([name]))
        return self._seats[name]

    def any_seat(self, seats: Mask) -> Mask:
        """By hand: whether any of its seats is marked."""
        return np.logical_or.reduceat(seats, self.firsts[:-1])

    def seats_at(self, rows: Ints) -> Mask:
        marked = np.zeros(len(self.hand_of), bool)
        marked[rows] = True
        return marked

    def seats_of(self, player: Player) -> Mask:
        if player not in self._seats_of:
            sites, names = self.names
            rows = np.flatnonzero(flags(pc.equal(names, player.name)))
            self._seats_of[player] = self.seats_at(rows[flags(pc.equal(sites.take(rows), player.site)) == 1])
        return self._seats_of[player].copy()

    @cached_property
    def names(self) -> tuple[pa.Array, pa.Array]:
        """By seat, the site and the player."""
        if "player" not in self._seats:
            self._seats |= _by_name(self.part.results(["site", "player"]))
        return self._seats["site"], self._seats["player"]

    @cached_property
    def owner(self) -> Mask:
        return flags(self.of_seats("hero")) == 1

    @cached_property
    def position(self) -> Ints:
        """By seat, a place in `POSITIONS`."""
        return codes(self.of_seats("position"), POSITIONS)

    @cached_property
    def big_blind(self) -> Ints:
        return numbers(self.of_hands("big_blind"))

    @cached_property
    def showdown(self) -> Mask:
        return self.any_seat(flags(self.of_seats("showdown")) == 1)

    @cached_property
    def actions(self) -> Actions:
        listed = self.of_hands("actions")
        starts, flat = listed.offsets.to_numpy().astype(np.int64), listed.flatten()
        hand = np.repeat(np.arange(self.count), np.diff(starts))
        round, seat, amount = (numbers(flat.field(name)) for name in ("round", "seat", "amount"))
        kind = codes(flat.field("kind"), ACTION_KINDS)
        return Actions(starts - starts[0], hand, round, self.firsts[hand] + seat, kind, amount)

    @cached_property
    def first_action(self) -> Ints:
        """By seat, the place of its first action, or -1."""
        first, rows = np.full(len(self.hand_of), len(self.actions.row)), self.actions.row
        np.minimum.at(first, rows, np.arange(len(rows)))
        return np.where(first < len(rows), first, -1)

    @cached_property
    def in_pot(self) -> Mask:
        """By seat: whether it did not fold at its first turn before the flop."""
        first = self.first_action[self.first_action >= 0]
        gave_up = (self.actions.kind[first] == ACTION_KINDS.index("fold")) & (self.actions.round[first] == 0)
        return ~self.seats_at(self.actions.row[first[gave_up]])

    @cached_property
    def last_round(self) -> Ints:
        """By hand, the round in which it ended: the river, if there was a showdown."""
        starts = self.actions.starts
        last = np.append(self.actions.round, 0)[np.where(np.diff(starts), starts[1:] - 1, -1)]
        return np.where(self.showdown, 3, last)

    @cached_property
    def money(self) -> Money:
        listed, actions = self.of_hands("posts"), self.actions
        posts, of = listed.flatten(), listed.value_parent_indices().to_numpy()
        rows = self.firsts[of] + numbers(posts.field("seat"))
        live, posted = np.zeros((2, len(self.hand_of)), np.int64)
        np.add.at(live, rows, numbers(posts.field("live")))
        np.add.at(posted, rows, numbers(posts.field("live")) + numbers(posts.field("dead")))
        blind = np.maximum.reduceat(live, self.firsts[:-1])
        full = of[codes(posts.field("kind"), ["big_blind"]) == 0]
        blind[full] = np.maximum(blind[full], self.big_blind[full])

        paying = np.flatnonzero(actions.amount)
        hand, round, row, amount = (
            a[paying] for a in (actions.hand, actions.round, actions.row, actions.amount)
        )
        added, high = np.zeros((2, len(actions.row)), np.int64)
        added[paying] = amount - _previous(4 * row + round, amount, np.where(round == 0, live[row], 0))
        raises = paying[actions.kind[paying] >= ACTION_KINDS.index("bet")]
        hand, round = actions.hand[raises], actions.round[raises]
        high[raises] = _previous(
            4 * hand + round, actions.amount[raises], np.where(round == 0, blind[hand], 0)
        )

        start = np.add.reduceat(posted, self.firsts[:-1]) + self._house_money()
        running = np.concatenate([[0], np.cumsum(added)])
        pot = (start - running[actions.starts[:-1]])[actions.hand] + running[:-1]
        returned = numbers(pc.struct_field(self.of_hands("returned"), "amount"))
        return Money(pot, high, added, posted, start + np.diff(running[actions.starts]) - returned)

    def _house_money(self) -> Ints:
        listed, total = self.of_hands("transfers"), np.zeros(self.count, np.int64)
        transfers = listed.flatten()
        amounts = numbers(transfers.field("amount")) * flags(transfers.field("seat").is_null())
        np.add.at(total, listed.value_parent_indices().to_numpy(), amounts)
        return total

    @cached_property
    def all_in(self) -> Mask:
        """By action: whether it puts in the seat's last chip."""
        stacks = self.of_hands(STACKS).flatten().field("stack").fill_null(UNKNOWN_STACK)
        caps = numbers(self.of_hands(CAP).field("cap"))
        left = np.minimum(numbers(stacks), np.where(caps > 0, caps, UNKNOWN_STACK)[self.hand_of])
        left, row, last = left - self.money.posted, self.actions.row, np.full(len(left), -1)
        np.subtract.at(left, row, self.money.added)
        np.maximum.at(last, row, np.arange(len(row)))
        return (left[row] == 0) & (last[row] == np.arange(len(row)))

    @cached_property
    def flops(self) -> tuple[Ints, Ints]:
        """The hands that saw a flop, and its cards as places in the deck."""
        boards = self.of_hands("boards")
        hands = np.flatnonzero(numbers(boards.value_lengths()))
        first = pc.list_element(boards.take(hands), 0)
        return hands, codes(pc.list_slice(first, 0, 3).flatten(), DECK).reshape(-1, 3)


def _by_name(table: pa.Table) -> dict[str, Any]:
    return {name: table[name].combine_chunks() for name in table.column_names}


def _previous(groups: Ints, values: Ints, first: Ints) -> Ints:
    """The value before each in its group, or its `first` where there is none."""
    order, found = np.argsort(groups, kind="stable"), first.copy()
    follows = np.flatnonzero(np.diff(groups[order]) == 0)
    found[order[follows + 1]] = values[order[follows]]
    return found
