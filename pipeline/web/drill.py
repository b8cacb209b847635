"""Drills: one spot, dealt again and again, with each player holding what they would hold there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np
from numpy.typing import NDArray

from ...agents.agent import Agent
from ...agents.exploit.ranges import likelihoods
from ...engine import Game, Setup
from ...engine.cards import DECK, HOLDINGS, parse_cards, possible
from ...engine.ranges import RangeTracker, parse_range
from ...engine.spot import line_of, play_line
from ...engine.stats.hud import POSITIONS, positions
from ...engine.table import Table
from ...engine.view import move_of
from ...schema import Action, UsageError
from ...schema.hand import BOARD_SIZES, Cards

_TRIES = 200
LEAST_LIKELIHOOD = 1e-9
"""Keeps a range from being emptied by a move that its agent never makes."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Drill:
    """The moves that every hand starts with. The person's place is 0, as at any table."""

    setup: Setup
    actions: Sequence[Action]
    seat: int | None
    """The person's. None lets the button move."""
    cards: NDArray[np.float64] | None = None
    """The person's range. None deals what a sound player would hold after their moves in the line."""
    board: Cards = ()
    """The first cards of the board. The rest are drawn."""
    rivals: int = 0
    """So many of the opponents take turns in the seats that matter most. With 0, all keep their seats."""
    _preflop: dict[tuple[int, int], NDArray[np.float64]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.cards is not None and not (self.cards * possible(self.board)).any():
            raise UsageError("the board leaves no hand of that range in the deck: change one of them")

    @property
    def title(self) -> str:
        place = None if self.seat is None else positions(len(self.setup.names), self.setup.posts)[self.seat]
        parts = [line_of(self.setup, self.actions), "".join(self.board), place and f"you are {place}"]
        return " · ".join(filter(None, parts)) or "your chosen cards"

    def order(self, number: int) -> list[int]:
        """The place of each seat in a hand."""
        seats = len(self.setup.names)
        own = -number % seats if self.seat is None else self.seat
        if not self.rivals or self.seat is None:
            return [(seat - own) % seats for seat in range(seats)]
        latest = {
            action.seat: -1 if action.kind == "fold" else at + 1 for at, action in enumerate(self.actions)
        }
        others = sorted(set(range(seats)) - {own}, key=lambda seat: (-latest.get(seat, 0), seat))
        places = [
            1 + (at + number - 1) % self.rivals if at < self.rivals else at + 1 for at in range(seats - 1)
        ]
        by_seat = dict(zip(others, places, strict=True))
        return [by_seat.get(seat, 0) for seat in range(seats)]

    def deal(
        self, order: Sequence[int], agents: Mapping[int, Agent], rng: Random
    ) -> tuple[list[Cards], Cards]:
        """Holdings and a whole board. `agents` has a model of each place, the person's too."""
        own, dead = order.index(0), list(self.board)
        chosen = None if self.cards is None else _draw(self.cards * possible(dead), rng)
        dead += chosen or ()
        # Cards of later rounds are drawn last, so that they do not bear on the ranges.
        size = BOARD_SIZES[self.actions[-1].round] if self.actions else 0
        board = _filled(self.board, size, dead, rng)
        ranges = self._ranges(order, agents, board, [*dead, *board], skip=own if chosen else None)
        holdings = _draw_together(ranges, rng) | ({own: chosen} if chosen else {})
        held = [card for holding in holdings.values() for card in holding]
        return [holdings[seat] for seat in range(len(order))], _filled(board, 5, held, rng)

    def _ranges(
        self,
        order: Sequence[int],
        agents: Mapping[int, Agent],
        board: Cards,
        dead: list[str],
        skip: int | None,
    ) -> dict[int, RangeTracker]:
        ranges = {seat: RangeTracker(dead) for seat in range(len(order)) if seat != skip}
        table = Table(self.setup)
        for at, action in enumerate(self.actions):
            place, move = order[action.seat], move_of(action)
            if action.seat != skip:
                if (chances := self._preflop.get((at, place))) is None:
                    view = table.view((), board[: BOARD_SIZES[table.round]])
                    chances = likelihoods(agents[place], view, move)
                if not table.round:
                    self._preflop[at, place] = chances
                ranges[action.seat].update(chances, LEAST_LIKELIHOOD)
            table.act(move)
        return ranges


def _filled(board: Cards, size: int, dead: Sequence[str], rng: Random) -> Cards:
    deck = [card for card in DECK if card not in board and card not in dead]
    return (*board, *rng.sample(deck, max(size - len(board), 0)))


def _draw(weights: NDArray[np.float64], rng: Random) -> Cards:
    return rng.choices(HOLDINGS, cum_weights=np.cumsum(weights).tolist())[0]


def _draw_together(ranges: Mapping[int, RangeTracker], rng: Random) -> dict[int, Cards]:
    """Draw all again when two holdings clash, which keeps the joint distribution. Tiny ranges go in turn."""
    for _ in range(_TRIES):
        drawn = {seat: _draw(one.weights, rng) for seat, one in ranges.items()}
        if len({card for holding in drawn.values() for card in holding}) == 2 * len(drawn):
            return drawn
    drawn = {}
    for seat in sorted(ranges, key=lambda seat: ranges[seat].share):
        drawn[seat] = _draw(ranges[seat].weights * possible(c for held in drawn.values() for c in held), rng)
    return drawn


def line_drill(
    game: Game, seats: int, rivals: int, *, line: str, position: str | None, cards: str | None, board: str
) -> Drill:
    """A drill as it is typed. The person is by default the one to act after the line."""
    table = play_line(line, game, seats)
    if table.actor is None:
        raise UsageError(f"nobody is left to act after {line!r}: end the line before its last move")
    names, seat = table.setup.names, table.actor if line.strip() else None
    if position:
        place = position.strip().upper()
        place = place if place in names else {(2, "SB"): "BTN", (6, "LJ"): "UTG"}.get((seats, place), place)
        if place not in names:
            seated = ", ".join(sorted(names, key=POSITIONS.index))
            raise UsageError(f"a table of {seats} has no {position}: choose from {seated}")
        seat = names.index(place)
        if table.folded[seat] or not table.stacks[seat]:
            why = "has folded" if table.folded[seat] else "is all-in"
            raise UsageError(
                f"{place} {why} in this line, and has no decision left: choose another --position"
            )
    try:
        shared = parse_cards(board)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if len(shared) > 5:
        raise UsageError(f"a board has at most 5 cards, not {len(shared)}")
    weights = parse_range(cards) if cards else None
    return Drill(
        setup=table.setup, actions=table.actions, seat=seat, cards=weights, board=shared, rivals=rivals
    )
