"""What people really did and showed after a line."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...agents.agent import Agent
from ...engine import View
from ...engine.cards import HOLDING_INDEX
from ...engine.replay import setup_of
from ...engine.spot import Line, line_of, matches, parse_line
from ...engine.strength.kinds import KINDS, hand_kinds
from ...schema.hand import BOARD_SIZES
from ..archive import Archive
from ..search.query import POOL, Query
from ..search.results import FoundHand, search
from .subjects import person_of

_LOOKED_AT = 1000
_SPREAD = 1.4  # a real bet is like a typed one within this factor


class Shown(NamedTuple):
    key: str
    hand: str
    cards: str
    board: str
    kind: str | None
    next: str | None
    """The actor's move."""


class RealSpot(NamedTuple):
    """One person in one position, on any board."""

    player: str
    hands: int
    moves: dict[str, int]
    """What they did next, if they are the actor."""
    shown: list[Shown]
    """The latest hands in which their cards are known."""

    def summary(self) -> dict[str, Any]:
        return self._asdict() | {"shown": [one._asdict() for one in self.shown]}


def real_spots(archive: Archive, view: View, agents: Mapping[int, Agent]) -> dict[str, RealSpot]:
    """By position, the real hands that began like a view's, with sizes near its own."""
    typed = parse_line(f"{line_of(view.setup, view.actions)} {view.setup.names[view.seat]}")
    steps = [
        s._replace(low=s.low / _SPREAD, high=s.high * _SPREAD) if s.low and s.high else s for s in typed.steps
    ]
    line, spots = typed._replace(steps=tuple(steps)), {}
    for seat, agent in agents.items():
        person, position = person_of(archive, agent), view.setup.names[seat]
        found = search(archive, Query(player=person or POOL, line=line, position=position), top=_LOOKED_AT)
        moves = Counter[str]()
        for move, count in found.following.items() if seat == view.seat else ():
            moves[move.kind] += count
        shown = [_shown(one, line, view) for one in found.hands if len(one.hand.seats[one.seat].cards) == 2]
        spots[position] = RealSpot(
            person.name if person else POOL, found.count, dict(moves.most_common()), shown
        )
    return spots


def _shown(found: FoundHand, line: Line, view: View) -> Shown:
    hand, cards = found.hand, found.hand.seats[found.seat].cards
    board, at = hand.board[: BOARD_SIZES[view.round]], matches(line, setup_of(hand), hand.actions)
    kind = KINDS[hand_kinds(board)[HOLDING_INDEX[cards]]] if board else None
    following = hand.actions[at].kind if at is not None and at < len(hand.actions) else None
    return Shown(hand.key, hand.id, "".join(cards), "".join(board), kind, following)
