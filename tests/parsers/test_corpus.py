"""Dealer logs and the Pluribus hands, from the corpus. Each site's own zips are tested with its parser."""

from collections import Counter
from decimal import Decimal

from corpus_check import check_corpus, nets_by_name, play_by_name

from holdemml.parsers import read_hands
from holdemml.parsers.writers import write_hands


def test_deepstack(corpus):
    assert len(check_corpus(corpus, "deepstack-train")[0]) == 27_000


def test_the_three_forms_of_the_pluribus_hands_agree(corpus, tmp_path):
    def facts(hands):
        return Counter(
            (
                tuple(play_by_name(hand)),
                frozenset(nets_by_name(hand).items()),
                tuple(frozenset(seat.cards) for seat in hand.seats),
                hand.board,
            )
            for hand in hands
        )

    text, acpc, phh = (check_corpus(corpus, f"pluribus-{form}-train")[0] for form in ("text", "acpc", "phh"))
    assert len(text) == 5671
    assert not facts(text) - facts(acpc)
    assert not facts(text) - facts(phh)
    assert sum(nets_by_name(hand).get("Pluribus", 0) for hand in acpc) == Decimal("-131739.5")

    write_hands(text, tmp_path / "hands.xml")
    assert read_hands(tmp_path / "hands.xml")[0] == text
