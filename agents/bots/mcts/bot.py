"""The testbed's strongest bot: a Monte Carlo tree search against a model of each opponent."""

from dataclasses import dataclass

import numpy as np

from ....engine import Game, Move, Setup, View
from ....engine.cards import HOLDING_INDEX, HOLDINGS, possible
from ....engine.fast.state import States
from ....engine.strength.evaluator import board_ranks, card_mask
from ....schema import Action, Hand
from ..betting import history, history_of
from ..buckets import BUCKETS, board_buckets
from ..learner import LearningBot
from ..settings import check
from ..spots import decision_rng, move_for, opponents_of
from .determinizations import determinize
from .opponent_model import (
    BETS,
    FEATURES,
    RERAISES,
    STAYS,
    OpponentModel,
    choice_probabilities,
    describe_spot,
    narrow,
)
from .search import search

_STRANGER = OpponentModel()
_LARGEST_TREE = 200  # iterations; beyond that, new deals help more than a deeper look at the same ones
_CAUTION = 1.0  # standard errors held against an action


@dataclass(kw_only=True, eq=False)
class TreeSearch(LearningBot):
    """Meerkat testbed: a Monte Carlo tree search, with a model of each opponent that learns as it plays."""

    iterations: int = 150
    """Nodes expanded for a decision."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check(self, 1, 1_000_000, "iterations")
        self._seed = 0
        self._models: dict[str, OpponentModel] = {}

    def start(self, seed: int) -> None:
        self._seed = seed

    def policy(self, view: View) -> Move:
        choices, values, errors = self.action_values(view)
        best = choices[np.argmax(values - _CAUTION * errors)]
        return move_for(view, int(best["kind"]), float(best["total"]))

    def action_values(self, view: View) -> tuple[States, np.ndarray, np.ndarray]:
        """The actions that are searched, the chips that each should net, and the standard errors."""
        spots, kinds = history_of(view)
        buckets = board_buckets(view.board)
        models = [self._models.get(name, _STRANGER) for name in view.setup.names]
        ranges = np.empty((len(models), len(HOLDINGS)))
        ranges[:] = possible(view.cards + view.board)
        for seat in opponents_of(view):
            narrow(models[seat].weights, spots, kinds, seat, buckets, ranges[seat])
        own, board = HOLDING_INDEX[view.cards], card_mask(view.board)
        weights = np.array([model.weights for model in models])
        sizes = np.array([model.sizes[:, :, 0] for model in models])
        rng, trees, found = decision_rng(view, self._seed), -(-self.iterations // _LARGEST_TREE), []
        for _ in range(trees):
            deals = determinize(spots[-1], own, board, buckets, ranges, rng)
            found.append(search(spots[-1], deals, weights, sizes, self.iterations // trees))
        choices, values, variances = zip(*found, strict=True)
        return choices[0], view.pot * np.mean(values, axis=0), view.pot * np.sqrt(sum(variances)) / trees

    def learn_from(self, setup: Setup, hand: Hand, own_seat: int) -> None:
        spots, kinds = history(setup, hand.actions)
        buckets = board_buckets(hand.board)
        for seat in sorted({action.seat for action in hand.actions} - {own_seat}):
            if (name := setup.names[seat]) not in self._models:
                self._models[name] = OpponentModel()
            self._models[name].learn(spots, kinds, seat, buckets, _could_hold(hand, seat))

    def describe(self) -> str:
        """What each opponent is expected to do in a few heads-up spots."""
        lines = []
        for name, model in sorted(self._models.items()):
            lines += [
                f"{name}: after {model.hands:,} hands, by the share of holdings that its hand beats",
                f"  {'':38}" + "".join(f"{label:>7}" for label in _COLUMNS),
            ]
            for label, actions, question in _SAMPLE_SPOTS:
                row = _expected(model, actions, question)[list(_COLUMNS.values())]
                lines.append(f"  {label:38}" + "".join(f"{chance:7.0%}" for chance in row))
        return "\n".join(lines) or "No hand has been learned from."


def _could_hold(hand: Hand, seat: int) -> np.ndarray:
    """1 for each holding that fits what was seen. A mucked hand was no better than the best one shown."""
    held = np.zeros(len(HOLDINGS))
    if len(hand.seats[seat].shown) == 2:
        held[HOLDING_INDEX[hand.seats[seat].shown]] = 1.0
        return held
    others = [player for at, player in enumerate(hand.seats) if at != seat]
    held[:] = possible([*hand.board, *(card for player in others for card in player.cards)])
    shown = [HOLDING_INDEX[player.shown] for player in others if len(player.shown) == 2]
    if hand.seats[seat].mucked and shown and len(hand.board) == 5:
        ranks = board_ranks(hand.board)
        held *= ranks <= ranks[shown].max()
    return held


_COLUMNS = {"15%": 1, "45%": 4, "65%": 6, "82%": 8, "96%": 11}
_OPEN = (Action(0, 1, "raise", 300),)
_FLOP = (*_OPEN, Action(0, 0, "call", 300))
_RIVER = (*_FLOP, *[Action(round, seat, "check") for round in (1, 2) for seat in (0, 1)])
_SAMPLE_SPOTS = (
    ("plays the small blind", (), STAYS),
    ("defends against a raise to 3 blinds", _OPEN, STAYS),
    ("bets the flop when checked to", (*_FLOP, Action(1, 0, "check")), BETS),
    ("stays for half the pot on the flop", (*_FLOP, Action(1, 0, "bet", 300)), STAYS),
    ("  and raises when it stays", (*_FLOP, Action(1, 0, "bet", 300)), RERAISES),
    ("bets the river when checked to", (*_RIVER, Action(3, 0, "check")), BETS),
    ("stays for the pot on the river", (*_RIVER, Action(3, 0, "bet", 600)), STAYS),
)


def _expected(model: OpponentModel, actions: tuple[Action, ...], question: int) -> np.ndarray:
    spot = history(Game().setup(["big blind", "button"]), actions)[0][-1]
    features, by_bucket = np.empty(FEATURES), np.empty(BUCKETS)
    describe_spot(spot, int(spot["actor"]), features)
    choice_probabilities(model.weights[min(spot["round"], 1), question], features, by_bucket)
    return by_bucket


BOTS = {"mcts": TreeSearch}
