"""How a clone with no base model plays a game that it never saw: each holding is played as a weaker one.

A hand that beats a share `p` of holdings beats `k` of them with chance `p ** k`. So against twice the
opponents that a clone ever faced, it plays like a hand that beats `p ** 2`. For a fixed-limit clone, bets
larger than limit allows count likewise.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from ...engine import View
from ...engine.cards import possible
from ...schema.hand import Cards
from ..features import COLUMN, HOLDING_START, distinct_holdings
from ..training_domain import TrainingDomain

_LIMIT_CALL, _LIMIT_ODDS = 3, 0.2
"""A large price in fixed limit: in big blinds before the flop, and as pot odds after it."""


def handicap(experience: TrainingDomain, view: View) -> float:
    """The power to which a hand's strength is raised: 1 in any game like those learned."""
    power = 1.0
    if len(view.stacks) > experience.seats[2]:
        power = max(view.opponents / (experience.seats[2] - 1), 1.0)
    if experience.limits == ("fixed",) and view.setup.rules.limit != "fixed":
        call = view.to_call / view.big_blind
        power *= max(view.pot_odds / _LIMIT_ODDS if view.round else math.sqrt(call / _LIMIT_CALL), 1.0)
    return power


@functools.lru_cache(maxsize=64)
def stand_ins(board: Cards, power: float) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """`distinct_holdings`, with each holding given the row of the one that it is played as."""
    cards, which = distinct_holdings(board)
    strength = cards[:, COLUMN["ehs" if board else "equity_6"] - HOLDING_START]
    live = which[possible(board)]
    ladder = live[np.argsort(strength[live], kind="stable")]
    shares = strength[ladder].searchsorted(strength, "right") / len(ladder)
    played_as = ladder[(shares**power * (len(ladder) - 1)).astype(int)]
    unbeatable = cards[:, COLUMN["unbeatable"] - HOLDING_START] > 0
    return cards, np.where(unbeatable, np.arange(len(cards)), played_as)[which]
