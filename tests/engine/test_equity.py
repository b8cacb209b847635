from itertools import combinations

import numpy as np
import pytest

from holdemml.engine.cards import DECK, HOLDING_INDEX, parse_cards, possible
from holdemml.engine.strength.equity import showdown_shares
from holdemml.engine.strength.evaluator import board_ranks, hand_rank
from holdemml.engine.strength.range_equity import equities_against, equity_against, strength_against

HANDS = [parse_cards(text) for text in ("AhKh", "AsKd", "9c9d")]


@pytest.mark.parametrize("text", ["2h7hTc", "2h7hTcAd", "2h7hTcAdQs"])
def test_side_pots_agree_with_brute_force(text):
    board, dead, groups = parse_cards(text), ("3h", "9s"), [[0, 1, 2], [0, 1], [2]]
    deck = [card for card in DECK if card not in sum(HANDS, board + dead)]
    run_outs = list(combinations(deck, 5 - len(board)))
    expected = np.zeros((3, 3))
    for more in run_outs:
        ranks = [hand_rank(hand + board + more) for hand in HANDS]
        for row, group in zip(expected, groups, strict=True):
            winners = [i for i in group if ranks[i] == max(ranks[j] for j in group)]
            row[winners] += 1 / len(winners) / len(run_outs)
    assert showdown_shares(HANDS, board, groups, dead) == pytest.approx(expected)


def test_aces_against_kings_exactly_and_by_seeded_sample():
    hands = [("Ac", "Ad"), ("Kh", "Ks")]
    assert showdown_shares(hands)[0] == pytest.approx([0.8126, 0.1874], abs=1e-4)
    estimate = showdown_shares(hands, samples=100_000, seed=1)
    assert estimate[0, 0] == pytest.approx(0.8126, abs=0.004)
    assert (estimate == showdown_shares(hands, samples=100_000, seed=1)).all()


def test_bad_showdowns_are_refused():
    with pytest.raises(ValueError, match="twice"):
        showdown_shares(HANDS, ("Ah", "2c", "3c"))
    with pytest.raises(ValueError, match="group"):
        showdown_shares(HANDS, (), [[]])


def test_strength_against_a_range_removes_cards():
    board, weights = parse_cards("2h7hTcTh"), np.random.default_rng(0).random(1326)
    ranks, result = board_ranks(board), strength_against(board, weights)
    assert np.isnan(result[~possible(board)]).all()
    for cards in HANDS:
        own = HOLDING_INDEX[cards]
        expected = np.average(
            (np.sign(ranks[own] - ranks) + 1) / 2, weights=weights * possible(cards + board)
        )
        assert result[own] == pytest.approx(expected)


def test_equity_against_a_range_is_the_weighted_mean_of_its_hands():
    board, cards, weights = parse_cards("2h7hTc"), HANDS[0], np.zeros(1326)
    for hand, weight in ((HANDS[1], 1), (HANDS[2], 3), (("Ah", "Ac"), 50)):  # the last is blocked
        weights[HOLDING_INDEX[hand]] = weight
    expected = np.average([showdown_shares([cards, hand], board)[0, 0] for hand in HANDS[1:]], weights=[1, 3])
    assert equity_against(cards, board, weights) == pytest.approx(expected)
    assert equities_against(board, weights)[HOLDING_INDEX[cards]] == pytest.approx(expected)


def test_a_wholly_blocked_range_has_no_answer():
    board, weights = parse_cards("2h7hTc"), np.where(possible(["Ah"]), 0, 0.1)
    assert np.isnan(equity_against(HANDS[0], board, weights))
    assert np.isnan(strength_against(board, weights)[HOLDING_INDEX[HANDS[0]]])
