"""A clone's answers for many tables at once are those that it gives one view at a time."""

from pathlib import Path

import pytest

from holdemml.agents import play_match
from holdemml.agents.clone import CloneAgent
from holdemml.engine import Game
from holdemml.engine.game import standard_rules

FIXTURES = Path(__file__).parents[1] / "models/fixtures"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "seats", "game"),
    [
        (FIXTURES / "field-v1.clone", 2, Game(stack=1500, ante=10)),
        (FIXTURES / "field-v1.clone", 10, Game(straddle=200)),
        ("base", 6, Game()),
        ("base", 3, Game(rules=standard_rules("pot"))),
    ],
)
def test_a_batch_has_each_views_policy(file, seats, game, monkeypatch):
    answer, rounds = CloneAgent.policies, set()

    def checked(self, decisions):
        policies = answer(self, decisions)
        for row, view in enumerate(decisions.views()):
            assert policies.as_dict(row) == pytest.approx(self.policy(view), abs=1e-5)
            rounds.add(view.round)
        return policies

    monkeypatch.setattr(CloneAgent, "policies", checked)
    result = play_match([file, "call"], 40, seats=seats, game=game, plain=True)
    assert result.fault is None and rounds == {0, 1, 2, 3}
