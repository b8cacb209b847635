"""A user's classifier has three outputs everywhere, also where two of them come to the same move."""

import math

import numpy as np
import pytest

from helpers import play_hands, run_json
from holdemml.agents import load_agent, play_match
from holdemml.parsers import write_hands

SOURCE = """
import numpy as np
from holdemml.agents import Agent, mix

def moves(view):
    return [view.fold(), view.call(), view.raise_pot()]

class Fixed(Agent):
    def policy(self, view):
        return mix(*zip(moves(view), (0.5, 0.3, 0.2)))

    def range_policy(self, view):
        return moves(view), np.tile((0.5, 0.3, 0.2), (1326, 1))
"""


@pytest.fixture
def fixed(tmp_path):
    (tmp_path / "fixed.py").write_text(SOURCE)
    return f"{tmp_path / 'fixed.py'}:Fixed"


def test_its_ranges_are_read_in_a_match(fixed):
    assert play_match([fixed, "call"], 60).warnings == []


@pytest.mark.slow
def test_it_is_scored_alike_with_and_without_the_cards(fixed, tmp_path, capsys):
    write_hands(play_hands([load_agent("call")] * 2, 10, names=["Ines", "Otto"]), log := tmp_path / "log.xml")
    result = run_json(capsys, "evaluate", fixed, "--on", log, "--player", "Ines", "--jobs", 1)
    # Ines completes five small blinds, and checks at her 35 other turns, where a fold is a check too.
    expected = -np.average([math.log(0.3), math.log(0.8)], weights=[5, 35])
    assert result["log_loss"] == pytest.approx(expected)
    assert result["public"]["log_loss"] == pytest.approx(expected)
