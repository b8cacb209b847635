"""The value of each move at one of a player's decisions, for the review and the replayer."""

from collections.abc import Mapping
from math import hypot

import numpy as np

from ...agents.agent import Agent
from ...agents.exploit.mistakes import choices, clone_error
from ...agents.exploit.policies import sound_player
from ...agents.exploit.values import Samples, sample_values
from ...engine import Game, Move, View
from ...engine.kinds import kind_of
from ...engine.stats.intervals import Z_95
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
    samples = check = sample_values(view, agents, game, moves, RUN_OUTS, seed=0)
    if len(samples.weights) > 1 and _leads(samples, _best(samples, made), made):
        # The largest of several noisy values flatters, so a mistake has to show again in new run-outs.
        check = sample_values(view, agents, game, moves, RUN_OUTS, seed=1)
        totals = np.hstack([samples.totals, check.totals])
        samples = Samples(moves, totals, np.hstack([samples.weights, check.weights]))
    best = _best(samples, made)
    rows = [
        move_json(move, view)
        | {"ev": ev, "interval": interval, "made": move == made, "best": move == best}
        | {"close": move != best and not _leads(samples, best, move)}
        for move, ev, interval, _ in map(samples.value, moves)
    ]
    error = max(clone_error(view, move, samples.value(move).ev, agents) for move in (best, made))
    clear = _leads(samples, best, made, error) and _leads(check, best, made)
    return situation(view) | {"moves": rows, "cost": samples.value(best, less=made).ev, "clear": clear}


def _best(samples: Samples, made: Move) -> Move:
    return max(samples.moves, key=lambda move: (samples.value(move).ev, move == made))


def _leads(samples: Samples, move: Move, other: Move, error: float = 0.0) -> bool:
    """Whether a move wins more than another, beyond the sampling's noise and a further standard `error`."""
    lead = samples.value(move, less=other)
    return lead.ev > max(hypot(lead.ev - lead.interval[0], Z_95 * error), 0.005)
