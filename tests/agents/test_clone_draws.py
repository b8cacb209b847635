from pathlib import Path

import numpy as np
import pytest

from helpers import play_hands
from holdemml.agents import load_agent
from holdemml.agents.arena.deals import draw
from holdemml.engine import decisions

FIXTURES = Path(__file__).parents[1] / "models/fixtures"


@pytest.mark.parametrize("method", ["field", "paper"])
@pytest.mark.slow
def test_a_clones_quick_draw_is_the_draw_from_its_policy(method):
    clone, kinds = load_agent(FIXTURES / f"{method}-v1.clone"), set()
    for hand in play_hands([load_agent("random")] * 3, 6):
        for view, _ in decisions(hand):
            policy = clone.policy(view)
            for point in np.random.default_rng(0).random(20).tolist():
                move = clone.move_at(view, point)
                assert move == draw(policy, point)
                kinds.add(move.kind)
    assert kinds == {"fold", "call", "raise"}
