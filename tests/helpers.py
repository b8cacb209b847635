"""Small tools that the tests share."""

import json
from random import Random

from holdemml.agents.agent import sample
from holdemml.engine import Game
from holdemml.engine.deal import Deal, shuffle
from holdemml.pipeline.cli import main


def play_hands(agents, hands, *, game=None, seed=0, names=None):
    """Deal hands with the button moving, and return their records with every card known."""
    game, rng, seats = game or Game(), Random(seed), len(agents)
    names = names or [f"Player{at + 1}" for at in range(seats)]
    records = []
    for number in range(hands):
        order = [(number + seat) % seats for seat in range(seats)]
        listeners = {seat: agents[at].observe for seat, at in enumerate(order)}
        deal = Deal(game, game.setup([names[at] for at in order]), *shuffle(seats, rng), listeners)
        while deal.actor is not None:
            deal.act(sample(agents[order[deal.actor]].policy(deal.view()), rng))
        records.append(deal.hand(str(number + 1)))
    return records


def run_json(capsys, *arguments, status=0):
    """Run a command with --json, and return what it printed."""
    capsys.readouterr()
    assert main([*map(str, arguments), "--json"]) == status
    return json.loads(capsys.readouterr().out)
