"""The ask stage: ranges, likely moves and the value of each move in a typed spot."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...agents.agent import Agent
from ...agents.bots.spots import played
from ...agents.exploit.policies import Floats, policy_rows, seen, seen_answering, sound_player
from ...agents.exploit.ranges import narrow
from ...agents.exploit.values import move_values
from ...agents.loading import AgentLike, default_game, recipes
from ...engine import Game, Move, View
from ...engine.cards import CLASSES, HOLDING_CLASS, HOLDING_INDEX
from ...engine.game import TableOptions
from ...engine.ranges import RangeTracker
from ...engine.spot import line_of, move_text, parse_line, spot
from ...engine.stats.hud import POSITIONS, positions
from ...engine.view import move_of
from ...parsers import Reading
from ...schema import ROUNDS, UsageError
from ...schema.files import Paths
from ...schema.frames import frame
from ..analysis.subjects import one_or_many, opened, usual_seats, warn_if_unfamiliar
from ..messages import warn

if TYPE_CHECKING:
    from ..analysis.real_spots import RealSpot
    from ..archive import Archive

RUN_OUTS = 32
_SIZES, _SIZES_BESIDE_THE_USUAL = 4, 2
_RARE, _ALIKE = 0.05, 0.15  # a size's share of the raises, and how near another it may be


class Option(NamedTuple):
    """A move. A size stands for all of the actor's that are nearest to it."""

    kind: str
    """fold, call or raise. A check is a call, and a bet is a raise."""
    to: float | None
    text: str
    share: float
    """Of the actor's range."""
    chance: float | None
    """With the cards that were given."""
    ev: float | None
    interval: tuple[float, float] | None
    by_class: list[float]
    """Its probability for each of the 169 classes."""
    seen: int | None = None
    """For a raise, the real decisions behind the next player's answer to it."""
    close: bool | None = None
    """Whether its value cannot be told from the best. That holds for the best too."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Answer:
    """Amounts are in big blinds. The dicts go by the positions of those who have not folded."""

    line: str
    view: View
    actor: str
    pot: float
    to_call: float
    seen: int | None
    """The real decisions like this one that the actor's clone learned from."""
    players: dict[str, str]
    ranges: dict[str, RangeTracker]
    kinds: dict[str, dict[str, float]]
    moves: list[Option]
    real: "dict[str, RealSpot] | None"

    def summary(self) -> dict[str, Any]:
        """As `ask --json` prints it."""
        keys = [
            "kind",
            "to",
            "text",
            "share",
            "seen",
            *(["chance", "ev", "interval", "close"] if self.view.cards else []),
        ]
        return {
            name: getattr(self, name) for name in ("line", "actor", "pot", "to_call", "seen", "players")
        } | {
            "ranges": {
                position: {name: weight or 0.0 for name, weight in zip(CLASSES, tracker.grid(), strict=True)}
                for position, tracker in self.ranges.items()
            },
            "kinds": self.kinds,
            "moves": [{key: getattr(option, key) for key in keys} for option in self.moves],
            "real": self.real and {position: one.summary() for position, one in self.real.items()},
        }

    def to_frame(self) -> Any:
        """A row for each move."""
        return frame(
            [option._asdict() for option in self.moves],
            [name for name in Option._fields if name != "by_class"],
        )


def ask(
    agents: AgentLike | Sequence[AgentLike],
    line: str = "",
    *,
    board: str | Sequence[str] = "",
    cards: str | Sequence[str] = "",
    seats: int | None = None,
    table: TableOptions | None = None,
    on: "Archive | Paths | None" = None,
    reading: Reading | None = None,
    run_outs: int = RUN_OUTS,
    seed: int = 0,
) -> Answer:
    """Each player's range after a line, what the actor does next, and with its `cards`, each move's value.

        ask("clones/Ann.clone", "BTN r2.5 BB c / x", board="Ks7d2c", cards="AhKd")

    The agents take the seats of those still in the hand, in their order before the flop, and the last takes
    all that are left. `BB=AGENT` takes that seat. `on` adds what the people really did and showed there.
    """
    given = [_placed(agent) for agent in one_or_many(agents)]
    found = [(position, recipe, agent) for position, agent in given for recipe in recipes([agent])]
    if not found:
        raise UsageError("there is nobody to ask: give a clone or a bot")
    made = [
        (position, agent if isinstance(agent, Agent) else recipe.named()) for position, recipe, agent in found
    ]
    game = (table or TableOptions()).apply(default_game([recipe for _, recipe, _ in found]))
    if seats is None:
        named = {step.position for step in parse_line(line).steps} | {position for position, _ in made}
        seats = _seats_for(named, usual_seats([agent for _, agent in made]), game)
    view = spot(line, seats=seats, board=board, cards=cards, game=game)
    seated, names = _seat(view, made), view.setup.names
    warn_if_unfamiliar([recipe for _, recipe, _ in found], game, seats)

    trackers = _ranges(view, seated)
    public = view.with_cards(())
    holdings = trackers[view.seat].holdings
    moves, rows = policy_rows(seated[view.seat], public, holdings)
    weights = trackers[view.seat].probabilities()[holdings]
    listed = _common(view, moves, weights @ rows, _SIZES_BESIDE_THE_USUAL if view.cards else _SIZES)
    values = chances = None
    if view.cards:
        values = move_values(view, seated, game, also=listed, run_outs=run_outs, seed=seed)
        listed = [value.move for value in values]
        own, row = policy_rows(seated[view.seat], public, np.array([HOLDING_INDEX[view.cards]]))
        chances = (row @ _nearest(own, listed))[0].tolist()
    rows = rows @ _nearest(moves, listed)
    in_class = np.bincount(HOLDING_CLASS[holdings], weights, len(CLASSES)) + 1e-300
    options = [
        Option(
            move.kind,
            move.to / view.big_blind or None,
            move_text(view, move),
            float(weights @ rows[:, at]),
            chances[at] if chances else None,
            values[at].ev if values else None,
            values[at].interval if values else None,
            (np.bincount(HOLDING_CLASS[holdings], weights * rows[:, at], len(CLASSES)) / in_class).tolist(),
            seen_answering(view, move, seated),
            values[at].close if values else None,
        )
        for at, move in enumerate(listed)
    ]

    real = None
    with opened(on, reading) as archive:
        if archive:
            from ..analysis.real_spots import real_spots  # slow to import

            real = real_spots(archive, view, {seat: seated[seat] for seat in trackers})
    count = seen(seated[view.seat], public)
    return Answer(
        line=line_of(view.setup, view.actions),
        view=view,
        actor=names[view.seat],
        pot=view.pot / view.big_blind,
        to_call=view.to_call / view.big_blind,
        seen=sum(real[names[view.seat]].moves.values()) if real and count is None else count,
        players={names[seat]: seated[seat].name or type(seated[seat]).__name__ for seat in trackers},
        ranges={names[seat]: tracker for seat, tracker in trackers.items()},
        kinds={names[seat]: tracker.kinds(view.board) for seat, tracker in trackers.items()},
        moves=options,
        real=real,
    )


def _placed(agent: AgentLike) -> tuple[str | None, AgentLike]:
    if isinstance(agent, str) and not os.path.exists(agent):
        position, equals, rest = agent.partition("=")
        if equals and position.upper() in POSITIONS:
            return position.upper(), rest
    return None, agent


def _seats_for(named: set[str | None], usual: int, game: Game) -> int:
    """The usual table, or a larger one if that lacks some of the positions that are named."""
    for seats in (usual, *range(max(usual, 6), 11)):
        if named <= {None, *positions(seats, game.setup([""] * seats).posts)}:
            return seats
    return usual


def _in_order(view: View) -> list[int]:
    """The seats still in the hand, and then the others, each in their order before the flop."""
    names = view.setup.names
    return sorted(range(len(names)), key=lambda seat: (view.folded[seat], POSITIONS.index(names[seat])))


def _seat(view: View, agents: Sequence[tuple[str | None, Agent]]) -> list[Agent]:
    names, seated = view.setup.names, dict[int, Agent]()
    if len(agents) > len(names):
        raise UsageError(f"{len(agents)} agents are too many for {len(names)} seats: name those in the hand")
    for position, agent in agents:
        if position and (position not in names or names.index(position) in seated):
            raise UsageError(f"{position} is not a free seat: choose from {', '.join(names)}")
        if position:
            seated[names.index(position)] = agent
    others = [agent for position, agent in agents if not position] or [sound_player()]
    for at, seat in enumerate([seat for seat in _in_order(view) if seat not in seated]):
        seated[seat] = others[min(at, len(others) - 1)]
    return [seated[seat] for seat in range(len(names))]


def _ranges(view: View, agents: Sequence[Agent]) -> dict[int, RangeTracker]:
    trackers = {
        seat: RangeTracker([*view.board, *(() if seat == view.seat else view.cards)])
        for seat in _in_order(view)
        if not view.folded[seat]
    }
    for earlier, action in played(view.setup, view.actions, view.board):
        seat, move = action.seat, move_of(action)
        if seat in trackers and not narrow(trackers[seat], agents[seat], earlier, move):
            warn(
                f"{view.setup.names[seat]} never plays {move_text(earlier, move)} there"
                f" ({ROUNDS[action.round]}), so that move is taken to say nothing of its cards"
            )
    return trackers


def _common(view: View, moves: Sequence[Move], shares: Floats, most: int) -> list[Move]:
    """Fold, call, and the commonest sizes that are not much alike."""
    raises = {
        move: share for move, share in zip(moves, shares.tolist(), strict=True) if move.to and share > 0
    }
    sizes: list[Move] = []
    for move in sorted(raises, key=lambda move: -raises[move]):
        alike = any(abs(move.to - other.to) < _ALIKE * other.to for other in sizes)
        if not sizes or (not alike and raises[move] >= _RARE * sum(raises.values())):
            sizes.append(move)
    return list(dict.fromkeys([view.fold(), view.call(), *sorted(sizes[:most])]))


def _nearest(moves: Sequence[Move], listed: Sequence[Move]) -> Floats:
    """(moves, listed): 1 where a move counts as that one."""

    def distance(move: Move, other: Move) -> float:
        return (move.kind != other.kind) * 1e3 + abs(np.log((move.to + 1) / (other.to + 1)))

    return np.eye(len(listed))[
        [int(np.argmin([distance(move, other) for other in listed])) for move in moves]
    ]
