"""An agent's preflop ranges: what it does with each of the 169 starting hands, by position and situation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ...engine import Game, Move, View
from ...engine.cards import CLASSES, HOLDING_CLASS
from ...engine.kinds import KINDS
from ...engine.stats.hud import positions
from ...engine.table import Table
from ...engine.view import CALL, FOLD
from ..agent import Agent

RANGE_KINDS = (*KINDS, "shove")
"""The columns of a range. A check is a call, and a raise is one that is not a shove."""
SITUATIONS = ("unopened", "limp", "open", "3-bet", "4-bet", "shove", "3-bet shove")
"""What the seat faces: nothing but folds, or that move from one opponent, with everyone else folding."""
COMBOS = np.bincount(HOLDING_CLASS)
"""The holdings in each of `CLASSES`: 6, 4 or 12."""

_SHOVE = 0.8
"""A raise to this share of the stack leaves no fold, and counts as all-in."""
_TIMES = (2.5, 3.0, 2.3)
"""An opponent's open, 3-bet and 4-bet, as multiples of the bet before it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Range:
    """One preflop decision. Rows follow `engine.cards.CLASSES`: the usual grid, row by row."""

    position: str
    situation: str
    """One of `SITUATIONS`."""
    opponent: str | None
    """The position of the opponent who limped or raised."""
    view: View
    """The decision itself, without hole cards."""
    reach: np.ndarray
    """(169,): how often each hand gets here. It is 1 unless the seat has already raised."""
    chances: np.ndarray
    """(169, 4): the probabilities of `RANGE_KINDS` for a hand that is here."""
    raise_to: int | None
    """The total that the agent most often raises to, in chips, short of a shove; None if it never does."""

    @property
    def title(self) -> str:
        """Such as "BTN unopened" or "BB vs CO open"."""
        return " ".join([self.position, *(["vs", self.opponent] if self.opponent else []), self.situation])

    @property
    def kinds(self) -> list[str]:
        """The kinds of move that are open to the seat."""
        view = self.view
        raises = [_kind(view, Move("raise", total)) for total in (view.min_raise, view.max_raise)]
        kinds = ["fold" if view.to_call else "call", "call", *(raises if view.can_raise else ())]
        return list(dict.fromkeys(kinds))

    def weights(self, kind: str) -> np.ndarray:
        """(169,): how often each hand gets here and then makes this kind of move."""
        return self.reach * self.chances[:, RANGE_KINDS.index(kind)]

    def share(self, kind: str) -> float:
        """Of the holdings that get here, the share that makes this kind of move."""
        return float(COMBOS @ self.weights(kind) / (COMBOS @ self.reach))


def preflop_ranges(
    agent: Agent, game: Game, seats: int, *, situations: Sequence[str] = SITUATIONS
) -> list[Range]:
    """The ranges at a table of strangers, by situation and then in the order of play.

    A situation that the stacks, the rules or the agent's own earlier move rule out is left out.
    """
    found = [
        made for made in _Walk(agent, game, seats, set(situations)).ranges() if made.situation in situations
    ]
    return sorted(found, key=lambda made: SITUATIONS.index(made.situation))


def range_text(weights: np.ndarray) -> str:
    """Weights as solvers take them: `AA,AKs:0.85`. They have three decimals, and zeros are left out."""
    rounded = [(name, round(weight, 3)) for name, weight in zip(CLASSES, weights.tolist(), strict=True)]
    return ",".join(name if weight == 1 else f"{name}:{weight:g}" for name, weight in rounded if weight)


def _kind(view: View, move: Move) -> str:
    shove = move.kind == "raise" and move.to >= _SHOVE * (view.stack + view.bets[view.seat])
    return "shove" if shove else move.kind


class _Line(NamedTuple):
    """The moves of the seats that do not fold, in order, and how often each hand has made its own."""

    moves: tuple[tuple[int, Move], ...] = ()
    reach: np.ndarray = np.ones(len(CLASSES))

    def then(self, seat: int, move: Move) -> "_Line":
        return _Line((*self.moves, (seat, move)), self.reach)


class _Walk:
    def __init__(self, agent: Agent, game: Game, seats: int, wanted: set[str]) -> None:
        self.agent, self.wanted = agent, wanted
        self.setup = game.setup([f"Seat{seat + 1}" for seat in range(seats)])
        self.positions = positions(seats, self.setup.posts)
        first = Table(self.setup).actor or 0
        self.order = [(first + step) % seats for step in range(seats)]

    def ranges(self) -> Iterator[Range]:
        for place, seat in enumerate(self.order):
            reraises = [name for name in ("3-bet", "3-bet shove") if name in self.wanted]
            if (reraises or "unopened" in self.wanted) and (
                first := self._ask(_Line(), seat, "unopened", None)
            ):
                yield first
                for situation, opponent in product(reraises, self.order[place + 1 :]):
                    yield from self._reraised(_Line(), first, opponent, situation)
            for opponent in self.order[:place]:
                if "limp" in self.wanted and (
                    made := self._ask(_Line().then(opponent, CALL), seat, "limp", opponent)
                ):
                    yield made
                shoved = self._raised(_Line(), opponent, shove=True) if "shove" in self.wanted else None
                if shoved and (made := self._ask(shoved, seat, "shove", opponent)):
                    yield made
                opened = self._raised(_Line(), opponent) if self.wanted & {"open", "4-bet"} else None
                if opened and (made := self._ask(opened, seat, "open", opponent)):
                    yield made
                    if "4-bet" in self.wanted:
                        yield from self._reraised(opened, made, opponent, "4-bet")

    def _reraised(self, line: _Line, own: Range, opponent: int, situation: str) -> Iterator[Range]:
        if own.raise_to:
            seat = own.view.seat
            line = line.then(seat, Move("raise", own.raise_to))._replace(reach=own.weights("raise"))
            raised = self._raised(line, opponent, shove=situation.endswith("shove"))
            if raised and (made := self._ask(raised, seat, situation, opponent)):
                yield made

    def _raised(self, line: _Line, opponent: int, *, shove: bool = False) -> _Line | None:
        view = self._view(line, opponent)
        if not view or not view.can_raise:
            return None
        move = view.all_in() if shove else view.raise_to(_TIMES[len(line.moves)] * max(view.bets))
        return None if shove and _kind(view, move) != "shove" else line.then(opponent, move)

    def _view(self, line: _Line, seat: int) -> View | None:
        """The seat's next decision after the line, if it has one before the flop."""
        table = Table(self.setup)
        for actor, move in (*line.moves, (seat, None)):
            while table.actor not in (actor, None) and not table.round:
                table.act(FOLD)
            if table.actor is None or table.round:
                return None
            if move:
                table.act(move)
        return table.view((), ())

    def _ask(self, line: _Line, seat: int, situation: str, opponent: int | None) -> Range | None:
        if not (view := self._view(line, seat)):
            return None
        moves, by_holding = self.agent.range_policy(view)
        by_class = np.zeros((len(CLASSES), len(moves)))
        np.add.at(by_class, HOLDING_CLASS, by_holding)
        by_class /= COMBOS[:, None]
        kinds = np.array([[_kind(view, move) == kind for kind in RANGE_KINDS] for move in moves], dtype=float)
        used = (COMBOS * line.reach) @ by_class * kinds[:, RANGE_KINDS.index("raise")]
        return Range(
            position=self.positions[seat],
            situation=situation,
            opponent=None if opponent is None else self.positions[opponent],
            view=view,
            reach=line.reach,
            chances=by_class @ kinds,
            raise_to=moves[int(used.argmax())].to if used.any() else None,
        )
