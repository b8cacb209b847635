"""Running a search over an archive: the first hands in some order, and a summary of all that were found."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from ...engine.replay import setup_of
from ...engine.spot import line_of
from ...engine.stats.history import players_of
from ...engine.stats.hud import POSITIONS, positions
from ...schema import Hand, Player
from ...schema.frames import frame
from ..analysis import win_rates
from ..archive import Archive
from ..messages import progress
from ..store.results import distinct_rows, flags, numbers, seconds
from ..store.tables import hands_in
from .columns import ACTION_KINDS, CAP, STACKS, Columns, Ints
from .query import ENDINGS, POOL, Hits, NextMove, Query, find

if TYPE_CHECKING:
    from pandas import DataFrame

Order = Literal["net", "won", "pot", "time"]
_COLUMNS = "key hand time player position cards board line net net_bb site currency seat"
_CANDIDATE = np.dtype([("money", float), ("big_blinds", float), ("part", int), ("hand", int), ("seat", int)])


class FoundHand(NamedTuple):
    hand: Hand
    seat: int
    """The seat that it is seen from."""
    players: tuple[Player, ...]

    def summary(self) -> dict[str, Any]:
        hand, seat = self.hand, self.seat
        net = hand.nets()[seat]
        return {
            "key": hand.key,
            "hand": hand.id,
            "time": hand.time,
            "player": self.players[seat].name,
            "position": positions(len(hand.seats), hand.posts)[seat],
            "cards": "".join(hand.seats[seat].cards) or None,
            "board": "".join(hand.board),
            "line": line_of(setup_of(hand), hand.actions),
            "net": None if net is None else hand.money(net),
            "net_bb": None if net is None else net / hand.big_blind,
            "site": hand.site,
            "currency": hand.currency,
            "seat": seat,
        }


@dataclass
class Winnings:
    """Sums over the hands whose result is known."""

    hands: int = 0
    won: int = 0
    """How many of them made a profit."""
    net_bb: float = 0.0
    squares: float = 0.0
    net: dict[str | None, Decimal] = field(default_factory=dict)
    """By currency."""

    def summary(self) -> dict[str, Any]:
        """With the mean, and its 95% interval, in big blinds a hand."""
        mean = self.net_bb / self.hands
        error = np.sqrt(win_rates.variance(self.hands, self.net_bb, self.squares) / self.hands)
        margin = float(win_rates.margin(self.hands, error))
        interval = (mean - margin, mean + margin) if self.hands > 1 else None
        net = {currency or "": amount for currency, amount in self.net.items()}
        counts = {"hands": self.hands, "won": self.won}
        return counts | {"net": net, "net_bb": self.net_bb, "mean": mean, "interval": interval}


class NextMoves(NamedTuple):
    """What one player, or the pool, did next in one position."""

    position: str | None
    own: bool
    moves: dict[str, int]


@dataclass
class Found:
    """The result of a search. All but `hands` covers every hand that was found."""

    count: int = 0
    hands: list[FoundHand] = field(default_factory=list)
    players: set[Player] = field(default_factory=set)
    """Who was searched for, or else the owner of the hands found (some, if several). Others are the pool."""
    following: Counter[NextMove] = field(default_factory=Counter)
    ended: Counter[str] = field(default_factory=Counter)
    """By the round in which all but one had folded, or `showdown`."""
    seats: Counter[int] = field(default_factory=Counter)
    """By the number of players dealt in."""
    winnings: dict[bool, Winnings] = field(default_factory=dict)
    """Of `players` under True, and of the pool under False. The pool's need a position or cards."""
    currencies: set[str | None] = field(default_factory=set)

    @property
    def next(self) -> list[NextMoves]:
        """The commonest first."""
        groups = Counter[tuple[str | None, bool]]()
        for move, count in self.following.items():
            groups[move.position, move.own] += count
        return [
            NextMoves(*group, {k: n for k in ACTION_KINDS if (n := self.following[NextMove(*group, k)])})
            for group, _ in groups.most_common()
        ]

    def who(self, own: bool) -> str:
        if not own:
            return POOL
        return min(self.players).name if len(self.players) == 1 else "the owners"

    def summary(self) -> dict[str, Any]:
        """The search as `hands --json` prints it."""
        return {
            "count": self.count,
            "hands": [one.summary() for one in self.hands],
            "next": [
                {"player": self.who(n.own), "position": n.position, "moves": n.moves} for n in self.next
            ],
            "ended": {ending: self.ended[ending] for ending in ENDINGS},
            "results": [{"player": self.who(own)} | sums.summary() for own, sums in self.winnings.items()],
        }

    def to_frame(self) -> "DataFrame":
        """A row for each of `hands`."""
        return frame([one.summary() for one in self.hands], _COLUMNS.split())


def search(archive: Archive, query: Query, *, sort: Order = "time", top: int = 10) -> Found:
    """Find hands, and keep the first `top` in full; 0 keeps them all.

    Amounts are sorted as money, or in big blinds if the hands found are of several currencies.
    """
    found = Found(players={query.player} if isinstance(query.player, Player) else set())
    needed = _likely_columns(query, sort)
    candidates, picked = [np.empty(0, _CANDIDATE)], False
    with progress("Searching", len(archive.parts)) as advance:
        for at, part in enumerate(archive.parts):
            columns = Columns(part, *needed)
            if columns.count and (hits := find(query, columns, losers=sort == "net")):
                _add_up(found, query, columns, hits)
                picked |= hits.picked.any()
                candidates.append(_candidates(columns, hits, sort, at))
                if top:
                    pooled = np.concatenate(candidates)
                    best = [_first(pooled, by, top) for by in ("money", "big_blinds")]
                    candidates = [pooled[np.union1d(*best)]]
            advance(1)
    pooled = np.concatenate(candidates)
    chosen = pooled[_ranked(pooled, "big_blinds" if len(found.currencies) > 1 else "money")[: top or None]]
    by_place = dict(_read_hands(archive, chosen))
    for part, row, seat in chosen[["part", "hand", "seat"]].tolist():
        hand = by_place[part, row]
        found.hands.append(FoundHand(hand, seat, players_of(hand, archive.aliases)))
    # Seats that were chosen by how the hand went would be a biased sample.
    if picked or not query.names_a_seat:
        found.winnings.pop(False, None)
    return found


def _likely_columns(query: Query, sort: Order) -> tuple[list[str], list[str]]:
    """Of the hands, and of the results. Any that is left out is still read when it is needed."""
    steps = query.line.steps if query.line else ()
    all_in = any(step.kind == "all-in" for step in steps)
    sized = all_in or any(step.in_pots for step in steps)
    of_hands = {
        "actions big_blind currency scale": True,
        f"{STACKS} {CAP}": all_in,
        "time": sort == "time" or query.since or query.until,
        "posts returned transfers": sort == "pot" or sized,
        "boards": query.textures,
    }
    of_seats = {
        "hero showdown net_chips": True,
        "site player": isinstance(query.player, Player) or query.vs,
        "position": query.position or any(step.position for step in steps),
        query.statistic or "": query.statistic,
        "cards": query.cards is not None,
    }
    hands, seats = (
        " ".join(names for names, wanted in one.items() if wanted) for one in (of_hands, of_seats)
    )
    return (["hand", "key"] if query.id else hands.split()), ([] if query.id else seats.split())


def _tally(values: Ints) -> list[tuple[int, int]]:
    """Each of some small numbers, none below zero, and how often it comes."""
    return [(value, count) for value, count in enumerate(np.bincount(values).tolist()) if count]


def _add_up(found: Found, query: Query, columns: Columns, hits: Hits) -> None:
    found.count += len(hits.hands)
    found.ended.update({ENDINGS[ending]: count for ending, count in _tally(hits.ending)})
    found.seats.update(dict(_tally(columns.sizes[hits.hands])))
    moved, shape = hits.kind >= 0, (len(POSITIONS) + 1, 2, len(ACTION_KINDS))
    moves = np.ravel_multi_index((hits.position[moved] + 1, hits.own[moved], hits.kind[moved]), shape)
    for move, count in _tally(moves):
        position, own, kind = np.unravel_index(move, shape)
        found.following[NextMove((None, *POSITIONS)[position], bool(own), ACTION_KINDS[kind])] += count
    if not isinstance(query.player, Player) and len(found.players) < 2:
        rows = np.flatnonzero(columns.owner)
        if len(rows := rows[np.isin(columns.hand_of[rows], hits.hands, kind="table")]):
            names = [column.take(rows) for column in columns.names]
            found.players.update(map(Player._make, distinct_rows(*names)[0]))

    chips = columns.of_seats("net_chips").take(hits.rows)
    own = columns.owner[hits.rows] | isinstance(query.player, Player)
    groups, which = distinct_rows(
        *[columns.of_hands(name).take(hits.hands) for name in ("currency", "scale")], own
    )
    for at, (currency, scale, own) in enumerate(groups):
        found.currencies.add(currency)
        if (known := (which == at) & (flags(chips.is_valid()) == 1)).any():
            sums, net = found.winnings.setdefault(own, Winnings()), numbers(chips)[known]
            big_blinds = net / columns.big_blind[hits.hands[known]]
            sums.hands += len(net)
            sums.won += int((net > 0).sum())
            sums.net_bb += float(big_blinds.sum())
            sums.squares += float(np.square(big_blinds).sum())
            sums.net[currency] = sums.net.get(currency, 0) + Decimal(int(net.sum())).scaleb(-scale)


def _candidates(columns: Columns, hits: Hits, sort: Order, part: int) -> np.ndarray:
    """The hits with their sort keys, the lowest first. An unknown result has NaN, which comes last."""
    found = np.empty(len(hits.hands), _CANDIDATE)
    found["part"], found["hand"], found["seat"] = part, hits.hands, hits.rows - columns.firsts[hits.hands]
    if sort == "time":
        found["money"] = found["big_blinds"] = -seconds(columns.of_hands("time").take(hits.hands))
        return found
    if sort == "pot":
        chips = -columns.money.final_pot[hits.hands]
    else:
        chips = columns.of_seats("net_chips").take(hits.rows).to_numpy(zero_copy_only=False)
        chips = chips if sort == "net" else -chips
    found["money"] = chips / 10.0 ** numbers(columns.of_hands("scale"))[hits.hands]
    found["big_blinds"] = chips / columns.big_blind[hits.hands]
    return found


def _ranked(candidates: np.ndarray, by: str) -> np.ndarray:
    """Of equals, the one that stands later in the logs comes first."""
    return np.lexsort((-candidates["hand"], -candidates["part"], candidates[by]))


def _first(candidates: np.ndarray, by: str, top: int) -> Ints:
    """The start of `_ranked`, without sorting the rest."""
    keys = candidates[by]
    last = np.partition(keys, top)[top] if top < len(keys) else np.inf
    near = np.flatnonzero(~(keys > last))
    return near[_ranked(candidates[near], by)[:top]]


def _read_hands(archive: Archive, chosen: np.ndarray) -> Iterator[tuple[tuple[int, int], Hand]]:
    for part in np.unique(chosen["part"]).tolist():
        rows = chosen["hand"][chosen["part"] == part]
        for row, hand in zip(rows.tolist(), hands_in(archive.parts[part].hands().take(rows)), strict=True):
            yield (part, row), hand
