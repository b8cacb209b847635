from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from holdemml.agents.clone import CloneAgent
from holdemml.agents.stored import open_clone
from holdemml.engine import Game, Move
from holdemml.engine.cards import HOLDING_INDEX, parse_cards
from holdemml.engine.deal import Deal
from holdemml.engine.view import FOLD
from paper_hands import deal

CLONE = open_clone(Path(__file__).parents[1] / "models" / "fixtures" / "field-v1.clone")


def plays(agent, view):
    moves, chances = agent.range_policy(view)
    return 1 - chances[:, moves.index(FOLD)].mean()


def first_to_act(seats):
    game, holdings = Game(), [parse_cards(f"{rank}s{rank}h") for rank in "23456789TJ"[:seats]]
    return Deal(game, game.setup(list("ABCDEFGHIJ"[:seats])), holdings, parse_cards("2c3d7c8d4c")).view()


@pytest.mark.slow
def test_a_clone_tightens_at_a_larger_table_than_it_learned():
    agent = CloneAgent(CLONE)
    learned, six, ten = (plays(agent, first_to_act(seats)) for seats in (4, 6, 10))
    assert 0.05 < ten < 0.8 * six and six < 0.8 * learned
    moves, chances = agent.range_policy(view := first_to_act(10))
    for cards in map(parse_cards, ("AsAh", "Kd9d", "7c2d")):
        policy = agent.policy(view.with_cards(cards))
        assert [policy.get(move, 0) for move in moves] == pytest.approx(
            chances[HOLDING_INDEX[cards]], abs=1e-6
        )


def test_a_limit_clone_respects_a_bet_larger_than_limit_allows():
    limit = CloneAgent(replace(CLONE, experience=CLONE.experience._replace(limits=("fixed",))))
    view = deal([1000] * 4, "1000").view()
    assert plays(limit, view) < 0.5 * plays(CloneAgent(CLONE), view)


@pytest.mark.parametrize("seats", [2, 6])
def test_aces_and_the_nuts_are_never_folded(seats):
    agent, stacks = CloneAgent(CLONE), [1000] * seats
    assert FOLD not in agent.policy(deal(stacks, "1000").view().with_cards(parse_cards("AcAd")))
    river = deal(stacks, "c " * 3 * seats + "990", board="Kc9c4c7d3h").view()
    assert FOLD not in agent.policy(river.with_cards(parse_cards("Ac2c")))
    assert agent.policy(river.with_cards(parse_cards("6d2h")))[FOLD] > 0.5


def test_an_unknown_stack_is_never_bet_in_full():
    policy = CloneAgent(CLONE).policy(deal([10**17] * 4).view())
    assert max(policy) == Move("raise", 1000) and np.isclose(sum(policy.values()), 1)


@pytest.mark.slow
def test_a_paper_clone_does_not_fold_everything_in_an_unfamiliar_game():
    paper = open_clone(Path(__file__).parents[1] / "models" / "fixtures" / "paper-v1.clone")
    unsure = CloneAgent(replace(paper, model=replace(paper.model, thresholds=np.full(4, 2, np.float32))))
    assert plays(unsure, deal([1000] * 4).view()) == 0
    for stacks in ([1000] * 2, [150] * 4):
        assert FOLD not in unsure.policy(deal(stacks).view().with_cards(parse_cards("AcAd")))
        assert plays(unsure, deal(stacks).view()) > 0.5
