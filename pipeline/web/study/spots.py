"""The spot builder: the moves that can follow a line, and what `ask` says of it."""

import numpy as np

from ....agents.exploit.values import usual_moves
from ....engine import Game, Move, TableOptions, View
from ....engine.kinds import MOVE_KINDS
from ....engine.spot import line_of, play_line
from ....engine.table import Table
from ....engine.view import move_of
from ....schema.hand import BOARD_SIZES
from ...stages.ask import ask
from ..frames import Json, move_json
from ..valuation import RUN_OUTS
from .fields import Fields, number, whole
from .hands import kinds_of, other_side
from .workspace import Workspace

_SPAN = 0.25
"""Real bets within this share of a typed size count as like it."""


def table_of(space: Workspace, fields: Fields) -> tuple[TableOptions, Game, int]:
    """The changes to the opponent's own game (the logs' rake among them), that game, and the seats."""
    who = space.who(fields.get("vs"))
    (rake, cap), stack = space.rake(space.currency(who)), number(fields, "stack", 1, 100_000)
    options = TableOptions(
        stack=stack, straddle=bool(fields.get("straddle")), rake=round(rake, 3), rake_cap=cap
    )
    return options, options.apply(space.game(who)), whole(fields, "seats", 2, 10, space.seats(who))


def build(space: Workspace, fields: Fields) -> Json:
    """The line so far, move by move, and the moves that can be clicked next. It needs no model."""
    _, game, seats = table_of(space, fields)
    table = play_line(fields.get("line", ""), game, seats)
    setup, walk, steps = table.setup, Table(table.setup), []
    for at, action in enumerate(table.actions):
        made = move_json(move_of(action), walk.view((), ()))
        steps.append(
            made
            | {
                "round": action.round,
                "position": setup.names[action.seat],
                "before": line_of(setup, table.actions[:at]),
            }
        )
        walk.act(move_of(action))
    found = {
        "seats": seats,
        "stack": game.stack / game.big_blind,
        "big_blind": game.big_blind,
        "opponents": [str(who) for who in dict.fromkeys(["pool", *space.clones])],
        "line": line_of(setup, table.actions),
        "steps": steps,
        "round": table.round,
        "pot": table.pot,
        "board_size": BOARD_SIZES[table.round],
        "like": _widened(table),
        "actor": None,
    }
    if table.actor is None:
        return found
    view = table.view((), ())
    # A line rounds its sizes, so each button has the amount that its line gives.
    lines = dict.fromkeys(_after(table, move) for move in usual_moves(view))
    moves = [move_of(play_line(line, game, seats).actions[len(steps)]) for line in lines]
    options = [
        move_json(move, view) | {"share": _share(view, move), "line": line}
        for move, line in zip(moves, lines, strict=True)
    ]
    due = {"actor": setup.names[view.seat], "to_call": view.to_call, "options": options}
    return found | due | {"other": other_side(table)}


def _share(view: View, move: Move) -> float | None:
    return (
        (move.to - max(view.bets)) / (view.pot + view.to_call)
        if view.round and move.kind == "raise"
        else None
    )


def _after(table: Table, move: Move) -> str:
    following = table.copy()
    following.act(move)
    return line_of(table.setup, following.actions)


def _widened(table: Table) -> str:
    """The line as a search for hands like it: a bet near that share of the pot, and a raise of any size."""

    def widen(word: str) -> str:
        if word[0] == "b" and word.endswith("%"):
            size = float(word[1:-1])
            return f"b{size * (1 - _SPAN):.0f}-{size * (1 + _SPAN):.0f}%"
        return word[0] if word[0] in "br" else word

    words = [widen(word) for word in line_of(table.setup, table.actions).split()]
    return " ".join(words if table.actor is None else [*words, table.setup.names[table.actor]])


def answer(space: Workspace, fields: Fields) -> Json:
    options, game, seats = table_of(space, fields)
    who = space.who(fields.get("vs"))
    model = space.model(who)
    typed: Json = {name: fields.get(name, "") for name in ("board", "cards")}
    found = ask(
        [model.recipe], fields.get("line", ""), seats=seats, table=options, run_outs=RUN_OUTS, **typed
    )
    view = found.view
    moves = [(Move(MOVE_KINDS[one.kind], round((one.to or 0) * game.big_blind)), one) for one in found.moves]
    best = max((one.ev for _, one in moves if one.ev is not None), default=None)
    reach = np.array([weight or 0 for weight in found.ranges[found.actor].grid()])

    def by_class(kind: str) -> np.ndarray:
        return (reach * sum(np.asarray(one.by_class) for move, one in moves if move.kind == kind)).round(3)

    return {
        "id": str(who),
        "model": model.kind,
        "seen": None if model.kind == "typical" else found.seen,
        "moves": [
            move_json(move, view)
            | {
                "share": one.share,
                "chance": one.chance,
                "ev": one.ev,
                "interval": one.interval,
                "best": one.ev == best,
            }
            for move, one in moves
        ],
        "plan": {"raise": by_class("raise"), "call": by_class("call"), "reach": reach},
        "ranges": [
            {"position": position, "grid": tracker.grid(), "kinds": kinds_of(tracker, view.board)}
            for position, tracker in found.ranges.items()
            if any(view.setup.names[action.seat] == position for action in view.actions)
        ],
    }
