import random
from itertools import combinations, combinations_with_replacement

import pytest
from treys import Card, Evaluator

from holdemml.engine.cards import DECK, HOLDINGS, RANKS, SUITS
from holdemml.engine.strength.evaluator import board_ranks, category, hand_name, hand_rank

TREYS = Evaluator()


def treys_rank(cards):
    return 7463 - TREYS.evaluate([Card.new(card) for card in cards], [])


def test_every_class_of_five_cards_has_the_rank_and_name_from_treys():
    hands = [[rank + "s" for rank in ranks] for ranks in combinations(RANKS, 5)]
    for ranks in combinations_with_replacement(RANKS, 5):
        if len(set(ranks)) > 1:
            hands.append([rank + SUITS[i % 4] for i, rank in enumerate(ranks)])
    ranks = [hand_rank(hand) for hand in hands]
    assert ranks == [treys_rank(hand) for hand in hands]
    assert sorted(ranks) == list(range(1, 7463))
    for rank in ranks:
        assert hand_name(rank) == TREYS.class_to_string(TREYS.get_rank_class(7463 - rank))
    assert (category(1), category(7462)) == (0, 8)


@pytest.mark.parametrize("size", [6, 7])
@pytest.mark.parametrize("deck", [DECK, DECK[:16] + DECK[-4:], DECK[::2]], ids=["full", "short", "two suits"])
def test_random_hands_agree_with_treys(size, deck):
    rng = random.Random(size)
    for _ in range(3000):
        hand = rng.sample(deck, size)
        assert hand_rank(hand) == treys_rank(hand), hand


def test_board_ranks_cover_every_holding():
    board = ("3h", "4h", "Jh", "Jc")
    expected = [0 if set(cards) & set(board) else treys_rank(cards + board) for cards in HOLDINGS]
    assert board_ranks(board).tolist() == expected


@pytest.mark.parametrize(
    ("cards", "reason"), [("Ad Kd", "5 to 7"), ("Ad Ad 2c 3c 4c", "twice"), ("Ad Xx 2c 3c 4c", "not a card")]
)
def test_bad_hands_are_refused(cards, reason):
    with pytest.raises(ValueError, match=reason):
        hand_rank(cards.split())
