"""Real logs. These tests are skipped without HOLDEMML_CORPUS."""

from collections import Counter
from decimal import Decimal
from itertools import pairwise

import pytest
from corpus_check import check_corpus, nets_by_name, play_by_name

from holdemml.parsers import Problem, Reading, read_hands
from holdemml.parsers.format import Entry, formats
from holdemml.parsers.io.files import find_logs
from holdemml.parsers.io.split import split_log
from holdemml.parsers.reader import INTERNAL_ERROR, Accepted, read_entry
from holdemml.parsers.writers import write_hands


@pytest.mark.parametrize(
    ("name", "hands", "accepted"),
    [
        ("stars-observed", 22_686, 1),
        ("stars-hero", 2668, 1),
        ("deepstack-train", 27_000, 1),
        ("gg-hero", 25_928, 0.998),
        ("wpn-hero", 3000, 0.998),
        ("888-hero", 1954, 0.998),  # three more were never dealt
        ("winamax-hero", 3201, 0.998),
        ("bovada", 13_573, 0.998),
        ("handhq-absolute", 1000, 0.998),
        ("coinpoker-cash", 193, 1),
        ("coinpoker-mtt", 409, 1),
        ("stars-portuguese", 400, 1),
        ("party-client", 518, 1),
        ("pokernow-json", 30, 1),
    ],
)
def test_every_hand_is_counted_and_the_nets_are_right(corpus, name, hands, accepted):
    _, summary = check_corpus(corpus, name, accepted=accepted)
    assert summary.hands + summary.rejected == hands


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
def test_results_lead_to_the_next_stacks(corpus, name, accepted, exact):
    agree = next_stacks(check_corpus(corpus, name, accepted=accepted)[0])
    assert agree["exact"] > exact * agree.total() > 100
    assert agree["other"] <= 0.002 * agree.total()


def test_handhq_has_no_false_zero_results(corpus):
    hands, _ = check_corpus(corpus, "handhq-phh", accepted=0.985)
    # A walk with no small blind has no pot to win.
    assert all(hand.wins or None in hand.nets() for hand in hands if len(hand.posts) > 1)
    assert not any(seat.dealt for hand in hands for seat in hand.seats)


def test_samples(corpus):
    """Hands that were broken on purpose count against a site too."""
    accepted, rejected = Counter(), Counter()
    for log in find_logs([corpus / "samples-fpdb.zip", corpus / "samples-hhsmithy.zip"]):
        for entry in split_log(log, Reading()):
            outcome = read_entry(entry, Reading())
            assert INTERNAL_ERROR not in getattr(outcome, "reason", "")
            if isinstance(entry, Entry):
                site = formats()[entry.format].site
                accepted[site] += isinstance(outcome, Accepted)
                rejected[site] += isinstance(outcome, Problem)
    assert len(+accepted) == 11
    assert [site for site in accepted if accepted[site] < 0.95 * (accepted[site] + rejected[site])] == []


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
    assert len(text) == len(acpc) == len(phh) == 5671
    assert not facts(text) - facts(acpc)
    assert not facts(text) - facts(phh)
    assert sum(nets_by_name(hand).get("Pluribus", 0) for hand in acpc) == Decimal("-131739.5")

    write_hands(text, tmp_path / "hands.xml")
    assert read_hands(tmp_path / "hands.xml")[0] == text
