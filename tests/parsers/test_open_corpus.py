"""PokerNow, iPoker, PHH and Open Hand History against real logs."""

from collections import Counter
from itertools import pairwise

import pytest

from corpus_check import check_corpus, nets_by_name
from holdemml.parsers import read_hands


def next_stacks(hands):
    """For hands that follow each other at a table, whether the results give the next one's stacks."""
    agree = Counter()
    for hand, after in pairwise(hands):
        stacks = {seat.name: seat.stack for seat in after.seats}
        if stacks.keys() == {seat.name for seat in hand.seats} and hand.seats[1].name == after.seats[0].name:
            gains = [stacks[s.name] - s.stack - net for s, net in zip(hand.seats, hand.nets(), strict=True)]
            agree["exact" if not any(gains) else "topped up" if min(gains) >= 0 else "other"] += 1
    return agree


@pytest.mark.parametrize(
    ("name", "accepted", "exact"), [("pokernow", 0.998, 0.99), ("ohh", 0.995, 0.99), ("ipoker", 0.995, 0.6)]
)
def test_hands_are_accepted_and_lead_to_the_next_stacks(corpus, name, accepted, exact):
    agree = next_stacks(check_corpus(corpus, name, accepted=accepted)[0])
    assert agree["exact"] > exact * agree.total() > 100
    assert agree["other"] <= 0.002 * agree.total()


def test_handhq_has_no_false_zero_results(corpus):
    hands, _ = check_corpus(corpus, "handhq-phh", accepted=0.985)
    assert all(hand.wins or None in hand.nets() for hand in hands)
    assert not any(seat.dealt for hand in hands if len(hand.seats) > 2 for seat in hand.seats)


def test_three_forms_of_the_pluribus_hands_agree(corpus):
    def content(hand):
        seats = [(seat.name, sorted(seat.cards), hand.money(seat.stack)) for seat in hand.seats]
        play = [(a.round, a.seat, a.kind, hand.money(a.amount)) for a in hand.actions]
        return tuple(map(tuple, [[(n, *c, s) for n, c, s in seats], play, nets_by_name(hand).items(), hand.board]))

    phh = Counter(map(content, check_corpus(corpus, "pluribus-phh-train")[0]))
    for form in ("text", "acpc"):
        other = Counter(map(content, read_hands(corpus / f"pluribus-{form}-train.zip")[0]))
        assert (list(phh - other)[:2], list(other - phh)[:2]) == ([], [])
