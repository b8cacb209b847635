"""The value of each move at one of a player's decisions, for the review and the replayer."""

from collections.abc import Mapping

from ...agents.agent import Agent
from ...agents.exploit.mistakes import choices
from ...agents.exploit.policies import sound_player
from ...agents.exploit.values import sample_values
from ...engine import Game, Move, View
from ...engine.kinds import kind_of
from ..analysis.askable import askable
from .frames import Json, move_json, situation

RUN_OUTS = 24


def model_of(agent: Agent | None) -> Agent:
    """The agent itself if it can be asked about other cards; otherwise a sound player stands in."""
    return agent if agent and askable(agent) else sound_player()


def unpriced(view: View, made: Move) -> Json:
    return situation(view) | {"moves": [move_json(made, view) | {"made": True}]}


def priced(view: View, made: Move, agents: Mapping[int, Agent], game: Game) -> Json:
    """Each move's value in big blinds, and the `cost` of the one made, which is `clear` if beyond noise."""
    moves = sorted(choices(view, made), key=lambda move: (kind_of(move), move.to))
    samples = sample_values(view, agents, game, moves, RUN_OUTS, seed=0)
    values = [samples.value(move) for move in moves]
    best = max(values, key=lambda value: (value.ev, value.move == made)).move
    _, cost, (least, _) = samples.value(best, less=made)
    # A quieter move that the sampling cannot tell from the best is worth knowing of.
    close = [move for move in moves[: moves.index(best)] if samples.value(best, less=move).interval[0] <= 0]
    rows = [
        move_json(move, view)
        | {"ev": ev, "interval": interval, "made": move == made, "best": move == best}
        | {"close": move in close}
        for move, ev, interval in values
    ]
    return situation(view) | {"moves": rows, "cost": cost, "clear": least > 0 and cost >= 0.005}
