import numpy as np
import pytest

from holdemml.engine.cards import CLASSES, HOLDING_CLASS
from holdemml.engine.ranges import RangeTracker


def of_class(name):
    return np.equal(HOLDING_CLASS, CLASSES.index(name))


def test_a_range_follows_bayes_rule_and_card_removal():
    tracker = RangeTracker(dead=["As"])
    before = tracker.copy()
    tracker.update(of_class("AA") + 0.5 * of_class("KK"))
    # Three pairs of aces at 1, and six of kings at a half.
    assert tracker.probabilities()[of_class("AA")].sum() == pytest.approx(0.5)
    assert tracker.share == pytest.approx(6 / 1275)
    tracker.remove(["Ah", "Ad"])
    grid = dict(zip(CLASSES, tracker.grid(), strict=True))
    assert (grid["AA"], grid["KK"], grid["QQ"]) == (None, 1, 0)
    assert (len(tracker.holdings), len(before.holdings)) == (6, 1275)


def test_only_a_floor_keeps_a_range_after_an_action_that_no_holding_takes():
    strict, lenient = RangeTracker(), RangeTracker()
    strict.update(np.zeros(1326))
    lenient.update(np.zeros(1326), floor=1e-6)
    assert not strict.probabilities().any()
    assert lenient.probabilities() == pytest.approx(1 / 1326)
