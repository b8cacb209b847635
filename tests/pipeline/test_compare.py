import numpy as np
import pytest
from matplotlib.image import imread

from helpers import play_hands, run_json
from holdemml.agents import Agent, load_agent
from holdemml.models.paper.classifiers import CLASSIFIERS, Decisions, error_rate, folds_by_hand, mistakes
from holdemml.parsers.writers import write_hands
from holdemml.pipeline.cli import main


class ButtonBettor(Agent):
    """Raises when it is last to speak after the flop, and calls otherwise: one feature tells all."""

    def policy(self, view):
        return view.raise_to(0) if view.round == 1 and view.seat == 1 else view.call()


def log_of(tmp_path, hands):
    played = play_hands([ButtonBettor(), load_agent("call")], hands, names=["Ines", "Otto"])
    write_hands(played, tmp_path / "log.xml")
    return tmp_path / "log.xml"


def test_a_plain_rule_is_learned_and_beats_the_commonest_action(tmp_path, capsys):
    picture = tmp_path / "errors.png"
    log = log_of(tmp_path, 60)
    result = run_json(capsys, "compare", log, "--player", "Ines", "--plot", picture, "--jobs", 1)
    errors = {row["classifier"]: row["rounds"] for row in result["classifiers"]}
    assert set(errors) == set(CLASSIFIERS)
    assert result["hands"] == 60
    assert result["decisions"] == {"preflop": 60, "flop": 60, "turn": 60, "river": 60}
    assert errors["random forest"] == errors["decision tree"] == dict.fromkeys(result["decisions"], 0)
    assert errors["commonest action"]["flop"] >= 0.5
    assert imread(picture).std() > 0


def test_too_few_hands_are_counted(tmp_path, capsys):
    assert main(["compare", str(log_of(tmp_path, 7)), "--player", "Ines", "--jobs", "1"]) == 2
    assert "has 7 hands shown down" in capsys.readouterr().err


def test_a_hand_is_never_on_both_sides_of_a_fold():
    hands = np.repeat(np.arange(200), 6)
    folds = folds_by_hand(hands, 1)
    assert (folds.reshape(200, 6) == folds[::6, None]).all()
    assert np.bincount(folds).tolist() == [120] * 10
    # A class that belongs to the hand alone could be learned only through such a leak.
    rng = np.random.default_rng(0)
    data = Decisions(rng.random((200, 8))[hands], rng.choice(["call", "raise5"], 200)[hands], hands)
    assert 0.35 < mistakes("nearest neighbours", data, 1).mean() < 0.65


def test_the_interval_counts_hands_and_not_decisions():
    wrong = np.arange(100) < 30
    rate, (low, high) = error_rate([wrong] * 3, [np.arange(100)] * 3)
    assert rate == 0.3
    student = 1.9842  # from the tables, for 99 degrees of freedom
    assert (high - low) / 2 == pytest.approx(student * (0.3 * 0.7 / 99) ** 0.5, rel=1e-4)
