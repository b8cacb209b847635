import numpy as np
import pytest

from holdemml.engine.cards import CLASSES, HOLDING_CLASS, holding_index, parse_cards
from holdemml.engine.ranges import RangeTracker, parse_range
from holdemml.engine.strength.kinds import KINDS, hand_kinds
from holdemml.schema import UsageError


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


@pytest.mark.parametrize(
    ("text", "combos"),
    [
        *[("QQ+", 18), ("ak", 16), ("ATs+", 16), ("A5s-A2s", 16), ("55-22", 24), ("T9s-65s", 20)],
        *[("AhKd", 1), ("10h 9h", 1), ("KQo:0.5, AA", 12), ("any", 1326), ("100%", 1326), ("AK+,AKs", 16)],
    ],
)
def test_a_range_has_its_combinations(text, combos):
    assert parse_range(text).sum() == combos


@pytest.mark.parametrize("text", ["", "AAs", "AhAh", "A5s-K2s", "AK:2", "120%", "top"])
def test_what_is_no_range_is_refused(text):
    with pytest.raises(UsageError):
        parse_range(text)


@pytest.mark.parametrize(
    ("board", "kinds"),
    [
        ("Ks7s6d", {"7h7d": "set or trips", "Kh7h": "two pair", "AhAd": "overpair", "Kh2c": "top pair"}),
        ("Ks7s6d", {"QhQd": "weaker pair", "9h8h": "draw", "As2s": "draw", "Th9h": "air"}),
        ("KsKd6d", {"Kh2c": "set or trips", "6h6c": "full house or better", "6h5h": "weaker pair"}),
        ("KsKd6d", {"AhQc": "air"}),
        ("9s8s7s6d5d", {"Th2c": "straight", "As2s": "flush", "As2c": "air"}),
    ],
)
def test_kinds_count_what_the_hole_cards_add(board, kinds):
    found = hand_kinds(parse_cards(board))
    assert {cards: KINDS[found[holding_index(parse_cards(cards))]] for cards in kinds} == kinds


def test_a_range_is_shared_among_the_kinds_of_hand():
    board = parse_cards("Ks7d2c")
    tracker = RangeTracker(board)
    tracker.update(parse_range("AA, 77"))
    assert tracker.kinds(board) == pytest.approx({"set or trips": 3 / 9, "overpair": 6 / 9})
    assert tracker.kinds(()) == {}
