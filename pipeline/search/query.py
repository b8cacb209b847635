"""What a search asks for, and the hands of one part that it finds. A hit is a hand seen from one seat."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.cards import HOLDING_INDEX
from ...engine.spot import Line
from ...engine.stats.hud import POSITIONS
from ...schema import ROUNDS, Player
from ..store.results import flags, numbers
from ..store.tables import pc
from .columns import ACTION_KINDS, Columns, Ints, Mask, codes
from .lines import at_position, match_line
from .textures import has_textures

POOL = "pool"
"""As a player: everyone but the logs' owner."""
ENDINGS = (*ROUNDS, "showdown")
Who = Player | Literal["pool"]


class NextMove(NamedTuple):
    """The action after a line; without a line, the player's first."""

    position: str | None
    """None unless the line names positions."""
    own: bool
    """Whether the player who was searched for made it, or by default the logs' owner."""
    kind: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Query:
    """Every condition that is given must hold. `position`, `cards` and `statistic` are the player's."""

    player: Who | None = None
    """None is the owner in a hand that has one, and otherwise anyone. A line alone looks at every seat."""
    vs: Player | None = None
    line: Line | None = None
    position: str | None = None
    exact: bool = False
    """Whether the position must have that very name, as in a table of results by position."""
    heads_up: bool | None = None
    """None is any table."""
    cards: NDArray[np.float64] | None = None
    """A weight for each holding; those above zero match."""
    textures: tuple[str, ...] = ()
    id: str | None = None
    statistic: str | None = None
    """The player had the chance of it, and `took` it or not; None is either."""
    took: bool | None = None
    since: str | None = None
    until: str | None = None
    currency: str | None = None
    """The text "none" stands for no currency."""
    ending: str | None = None
    then: NextMove | None = None

    @cached_property
    def spellings(self) -> list[str]:
        """The holdings of `cards` as the results table writes them, in either order."""
        weights = self.cards
        return ["".join(cards) for cards, at in HOLDING_INDEX.items() if weights is None or weights[at] > 0]

    @property
    def names_a_seat(self) -> bool:
        return bool(self.position or self.statistic) or self.cards is not None

    @property
    def any_seat(self) -> bool:
        """Whether only the line says whose hands are wanted."""
        return bool(self.line) and not self.player and not self.names_a_seat


class Hits(NamedTuple):
    """Arrays with an entry for each hand found."""

    hands: Ints
    rows: Ints
    """The player's row among the seats."""
    picked: Mask
    """Whether several seats fitted, so that one was picked by its result."""
    ending: Ints
    """A place in `ENDINGS`."""
    position: Ints
    """Of the next move, as are `own` and `kind`: a place in `POSITIONS`, or -1."""
    own: Mask
    kind: Ints
    """A place in `ACTION_KINDS`, or -1 if no move followed."""


def find(query: Query, columns: Columns, *, losers: bool) -> Hits | None:
    """The hits in one part. Where several seats fit, the biggest winner is taken, or the biggest loser."""
    seats = _fitting_seats(query, columns)
    hands = np.flatnonzero(_fitting_hands(query, columns, columns.any_seat(seats)))
    if not len(hands):
        return None
    # The owner comes first; then, after a line, those in the pot; then the next to act.
    actions, favoured = columns.actions, columns.owner * 4
    if query.line:
        hands, following, in_line = match_line(query.line, columns, hands)
        seats = seats if query.position else seats & in_line
        hands, following = (values[columns.any_seat(seats)[hands]] for values in (hands, following))
        favoured += 2 * columns.in_pot
        favoured[actions.row[following[following >= 0]]] += 1
        rows, picked = _choose(columns, hands, seats, favoured, losers)
    else:
        rows, picked = _choose(columns, hands, seats, favoured, losers)
        following = np.where(picked, -1, columns.first_action[rows])

    actor, kind = np.append(actions.row, 0)[following], np.append(actions.kind, -1)[following]
    named = query.line and any(step.position for step in query.line.steps)
    hits = Hits(
        hands,
        rows,
        picked,
        np.where(columns.showdown, len(ROUNDS), columns.last_round)[hands],
        columns.position[actor] if named else np.full(len(hands), -1),
        (columns.seats_of(query.player) if isinstance(query.player, Player) else columns.owner)[actor],
        kind,
    )
    kept = np.ones(len(hands), bool)
    if query.ending:
        kept &= hits.ending == ENDINGS.index(query.ending)
    if then := query.then:
        kept &= (hits.kind == ACTION_KINDS.index(then.kind)) & (hits.own == then.own)
        kept &= hits.position == (POSITIONS.index(then.position) if then.position else -1)
    return Hits._make(values[kept] for values in hits) if kept.any() else None


def _fitting_seats(query: Query, columns: Columns) -> Mask:
    if isinstance(query.player, Player):
        seats = columns.seats_of(query.player)
    elif query.player == POOL:
        seats = ~columns.owner
    else:
        seats = columns.owner | ~columns.any_seat(columns.owner)[columns.hand_of] | query.any_seat
    if query.vs and seats.any():
        theirs = columns.seats_of(query.vs)
        seats &= ~theirs & columns.any_seat(theirs)[columns.hand_of]
        if seats.any():
            seats &= columns.in_pot & columns.any_seat(theirs & columns.in_pot)[columns.hand_of]
    if query.position and seats.any():
        named = columns.position == POSITIONS.index(query.position)
        seats &= named if query.exact else at_position(query.position, columns)
    if query.cards is not None and seats.any():
        seats &= codes(columns.of_seats("cards"), query.spellings) >= 0
    if query.statistic and seats.any():
        taken = columns.of_seats(query.statistic)
        seats &= flags(taken.is_valid() if query.took is None else pc.equal(taken, query.took)) == 1
    return seats


def _fitting_hands(query: Query, columns: Columns, hands: Mask) -> Mask:
    if query.heads_up is not None:
        hands &= (columns.sizes == 2) == query.heads_up
    if query.id and hands.any():
        hands &= sum(codes(columns.of_hands(name), [query.id]) == 0 for name in ("hand", "key")) > 0
    for moment, compare in ((query.since, pc.greater_equal), (query.until, pc.less_equal)):
        if moment and hands.any():
            hands &= flags(compare(columns.of_hands("time"), moment)) == 1
    if query.currency and hands.any():
        hands &= codes(columns.of_hands("currency").fill_null("none"), [query.currency]) == 0
    if query.textures and hands.any():
        seen, flops = columns.flops
        hands &= np.isin(np.arange(columns.count), seen[has_textures(flops, query.textures)])
    return hands


def _choose(columns: Columns, hands: Ints, seats: Mask, favoured: Ints, losers: bool) -> tuple[Ints, Mask]:
    """One seat for each hand: the most favoured, and of equals the one with the most extreme result."""
    starts, of = columns.firsts[:-1], columns.hand_of
    score = np.where(seats, favoured, -1)
    best = seats & (score == np.maximum.reduceat(score, starts)[of])
    picked = np.add.reduceat(best, starts, dtype=np.int64)[hands] > 1
    if picked.any():
        won = numbers(columns.of_seats("net_chips")) * (-1 if losers else 1)
        won = np.where(best, won, np.iinfo(np.int64).min)
        best &= won == np.maximum.reduceat(won, starts)[of]
    return np.maximum.reduceat(np.where(best, np.arange(len(of)), -1), starts)[hands], picked
