"""Looking for folds that no player makes, over spots dealt at random."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np

from ..engine import Game, View
from ..engine.cards import CLASSES, HOLDING_CLASS, possible
from ..engine.deal import Deal, shuffle
from ..engine.strength.evaluator import board_ranks
from ..engine.strength.hand_strength import HS, strength_table
from ..engine.view import FOLD
from ..models.evaluation.verdict import BLUNDERS
from .agent import Agent

_BOARDS, _HOLDINGS = 12, 8
_SHARES = (0.33, 0.5, 0.66, 0.75, 1.0)


def blunder_rates(
    agent: Agent, game: Game, seats: int, *, spots: int = 40, seed: int = 0
) -> dict[str, float | None]:
    """How often the agent makes each of the `BLUNDERS`, in up to so many `spots` of each round."""
    rates: dict[str, list[float]] = {name: [] for name in BLUNDERS}
    for name, view, holdings in random_spots(game, seats, spots, seed):
        moves, probabilities = agent.policy_for(view, holdings)
        rates[name].append(float(probabilities[:, moves.index(FOLD)].mean()) if FOLD in moves else 0.0)
    return {name: float(np.mean(found)) if found else None for name, found in rates.items()}


@functools.lru_cache(maxsize=8)
def random_spots(game: Game, seats: int, spots: int, seed: int) -> list[tuple[str, View, np.ndarray]]:
    """Each blunder's name, a decision in which it could be made, and holdings with which it would be one."""
    rng, found = Random(seed), defaultdict[tuple[str, int], list](list)
    boards = [shuffle(seats, rng) for _ in range(_BOARDS * -(-spots // 40))]
    for _ in range(25 * spots):
        deal = Deal(game, game.setup([f"Seat{seat + 1}" for seat in range(seats)]), *rng.choice(boards))
        while deal.actor is not None:
            view = deal.view()
            for name in _possible_blunders(view) if view.to_call else ():
                if len(kept := found[name, view.round]) < spots and (view.round or rng.random() < 0.2):
                    holdings = _holdings(name, view.board)
                    kept.append((name, view, np.array(rng.sample(holdings, min(len(holdings), _HOLDINGS)))))
            moves = (
                view.fold(),
                view.call(),
                view.raise_pot(rng.choice(_SHARES)),
                view.raise_to(0),
                view.all_in(),
            )
            deal.act(rng.choices(moves, (25 * min(view.opponents, 4) - 10, 50, 25, 5, 5))[0])
    return [spot for kept in found.values() for spot in kept if len(spot[2])]


def _possible_blunders(view: View) -> Iterator[str]:
    raises = sum(action.round == view.round and action.kind in ("bet", "raise") for action in view.actions)
    yield "nuts"
    if view.round and raises == 1 and view.pot_odds <= 1 / 3 + 0.01:
        yield "monster"
    if not view.round and raises <= 1:
        yield "kings"
    if view.round in (1, 2) and view.pot_odds <= 1 / 21:
        yield "cheap"


@functools.lru_cache(maxsize=1024)
def _holdings(name: str, board: tuple[str, ...]) -> list[int]:
    if not board:
        chosen = CLASSES.index("AA" if name == "nuts" else "KK") == HOLDING_CLASS
    elif name == "nuts":
        chosen = (ranks := board_ranks(board)) == ranks.max()
    else:
        strength = strength_table(board)[:, HS]
        chosen = strength >= 0.98 if name == "monster" else np.abs(strength - 0.5) <= 0.15
    return np.flatnonzero(chosen & possible(board)).tolist()
