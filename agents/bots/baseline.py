"""The baselines."""

import numpy as np

from ...engine import Move, View
from ...engine.cards import HOLDINGS
from ...engine.strength.hand_strength import EHS
from ..agent import Agent, Policy, as_policy, mix
from .formula import Choices, Formula, Holdings, ladder, strength


class Blind(Agent):
    """An agent that never looks at its cards."""

    def range_policy(self, view: View) -> tuple[list[Move], np.ndarray]:
        policy = as_policy(self.policy(view))
        return list(policy), np.tile(list(policy.values()), (len(HOLDINGS), 1))


class Call(Blind):
    """Always checks or calls."""

    def policy(self, view: View) -> Move:
        return view.call()


class RandomBot(Blind):
    """Folds, calls and raises the pot equally often."""

    def policy(self, view: View) -> Policy:
        return mix((view.fold(), 1), (view.call(), 1), (view.raise_pot(), 1))


class HandStrengthBot(Formula):
    """Acts on effective hand strength alone: the yardstick of the HoldemML paper."""

    def choices(self, view: View, holdings: Holdings) -> Choices:
        chance = strength(view.board, EHS, holdings) ** view.opponents
        return ladder(view, view.raise_pot(0.75), chance >= 0.7, chance >= view.pot_odds)


BOTS = {"call": Call, "hsb": HandStrengthBot, "random": RandomBot}
