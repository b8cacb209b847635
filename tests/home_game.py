"""A small home game with an owner and a rival who has a plain leak, and a study of it."""

from contextlib import contextmanager
from functools import cache

import numpy as np

from helpers import play_hands
from holdemml.agents import Agent, load_agent
from holdemml.agents.loading import Recipe
from holdemml.engine.cards import HOLDINGS
from holdemml.engine.deal import as_seen_by
from holdemml.parsers import write_hands
from holdemml.pipeline import open_archive
from holdemml.pipeline.web.study.workspace import Model, Workspace
from holdemml.schema import Player
from holdemml.schema.hand import hand_key

RIVAL = "<img src=x onerror=alert(1)>&amp;"
SITE = "PokerStars"


class GivesUp(Agent):
    """Calls anything before the flop, and folds to any bet after it."""

    def policy(self, view):
        return view.fold() if view.round else view.call()

    def range_policy(self, view):
        return [self.policy(view)], np.ones((len(HOLDINGS), 1))


@cache
def records():
    """Ada's log of three evenings."""
    agents = [load_agent("regular"), GivesUp(), load_agent("regular,looseness=0.6")]
    hands = []
    for number, hand in enumerate(play_hands(agents, 150, names=["Ada", RIVAL, "Cyd"])):
        hand = as_seen_by(hand, [seat.name for seat in hand.seats].index("Ada"))
        hand.site, hand.currency, hand.scale = SITE, "USD", 2
        hand.time = f"2024-03-0{1 + number // 50}T20:{number % 50:02}:00"
        hand.key = hand_key(hand)
        hands.append(hand)
    return hands


@contextmanager
def workspace(folder):
    write_hands(records(), log := folder / "game.xml")
    with open_archive(log) as archive:
        yield Workspace(archive, [log], folder / "clones", None)


def know_the_rival(space):
    """Give the rival a perfect clone, with no training."""
    recipe = Recipe(RIVAL, GivesUp)
    space.clones = space.clones | {Player(SITE, RIVAL): Model(recipe.named(), "own", recipe)}
