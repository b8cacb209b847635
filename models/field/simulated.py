"""Decisions of the teacher at every kind of table, in lines that usual play and odd bets both lead to."""

import math
from random import Random

import numpy as np

from ...engine import Game, Move, View
from ...engine.deal import Deal, shuffle
from ...engine.game import standard_rules
from ...engine.kinds import CALLS, FOLDS, KINDS, RAISES
from ...engine.ranges import RangeTracker
from ..features import BOARD_START, features
from ..sizes import measure, spot_of
from .model import OUTPUTS, SIZES_START
from .teacher import Teacher, Weights, usual_raises
from .trainer import Rehearsal

_HOLDINGS = 6
"""Rows for each decision."""
_ANY_TWO = 0.025
"""Every holding is taken to make any move at least this often, so that no range is trusted too far."""
_ODD_SIZES = 0.4
_LONGEST = 30


def random_table(rng: Random) -> tuple[Game, list[int]]:
    """A game and its stacks: 2 to 10 seats, 5 to 300 big blinds, any limit, some antes and straddles."""
    seats = 2 if rng.random() < 0.35 else rng.randint(3, 10)
    depth = _log_uniform(rng, 5, 300) if rng.random() < 0.65 else rng.uniform(80, 220)
    spread = rng.choice((0, 0.3, 0.7))
    stacks = [round(100 * min(max(depth * rng.lognormvariate(0, spread), 3), 600)) for _ in range(seats)]
    game = Game(
        ante=rng.choice((0, 0, 0, 0, 0, 0, 10, 12, 25)),
        straddle=200 * (rng.random() < 0.12),
        rules=standard_rules(rng.choices(("no", "pot", "fixed"), (0.8, 0.06, 0.14))[0]),
    )
    return game, stacks


def odd_raise(view: View, rng: Random) -> Move:
    """Any size, from the least to all-in."""
    if rng.random() < 0.25:
        return view.all_in()
    return view.raise_pot(_log_uniform(rng, 0.02 if view.round else 0.3, 8))


def _log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def simulate(hands: int, seed: int) -> Rehearsal:
    """Play ranges, and not cards, against each other, and note the teacher's answer for a few holdings."""
    rng, draws, found = Random(seed), np.random.default_rng(seed), []
    preflop = Teacher(())
    for _ in range(hands):
        game, stacks = random_table(rng)
        deal = Deal(game, game.setup([""] * len(stacks), stacks=stacks), *shuffle(len(stacks), rng))
        teacher, trackers = preflop, [RangeTracker() for _ in stacks]
        while deal.actor is not None:
            view = deal.view()
            if view.board != teacher.board:
                teacher = Teacher(view.board)
            ranges = [tracker.weights * teacher.live for tracker in trackers]
            totals = usual_raises(view) if view.can_raise else [0]
            total = totals[len(totals) // 2]
            policy = teacher.policy(view, ranges, total)
            if view.round or rng.random() < 3 / len(stacks):  # large tables would be mostly folds
                found.append(_rows(view, teacher, ranges[view.seat], policy, totals, draws))
            # Rare moves are made more often than the teacher would, to reach the large pots.
            rates = (ranges[view.seat] @ policy / ranges[view.seat].sum() + 0.03) ** (
                0.5 if view.round or view.opponents == 1 else 0.8
            )
            rates[FOLDS] *= (view.to_call > 0) * (0.5 if view.opponents == 1 else 1)
            rates[RAISES] *= view.can_raise and len(view.actions) < _LONGEST
            kind = rng.choices(range(len(KINDS)), rates.tolist())[0]
            move = view.call() if kind == CALLS else view.fold()
            if kind == RAISES:
                odd = rng.random() < _ODD_SIZES
                move = odd_raise(view, rng) if odd else view.raise_to(rng.choice(totals))
                policy = policy if move.to == total else teacher.policy(view, ranges, move.to)
            trackers[view.seat].update(policy[:, kind], _ANY_TWO)
            deal.act(move)
    return Rehearsal(*map(np.concatenate, zip(*found, strict=True)))


def _rows(
    view: View,
    teacher: Teacher,
    own: Weights,
    policy: np.ndarray,
    totals: list[int],
    rng: np.random.Generator,
) -> Rehearsal:
    """Holdings from the seat's range, from among the strongest, and from all: a clone is asked about any."""
    strong = np.zeros(len(own))
    strong[teacher.best_first[:100]] = 1
    weights = 0.5 * own / own.sum() + 0.35 * teacher.live / teacher.live.sum() + 0.15 * strong / strong.sum()
    holdings = rng.choice(len(own), _HOLDINGS, p=weights / weights.sum())
    row = features(view)
    rows = np.tile(row, (_HOLDINGS, 1))
    rows[:, BOARD_START:] = teacher.rows[holdings]
    targets = np.zeros((_HOLDINGS, OUTPUTS), np.float32)
    targets[:, :SIZES_START] = policy[holdings]
    for total in totals if view.min_raise < view.max_raise else ():
        targets[:, SIZES_START + measure(view, spot_of(row), total)[0]] += targets[:, RAISES] / len(totals)
    return Rehearsal(rows, targets)
