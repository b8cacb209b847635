"""Checking a zip of the corpus against the results that come with it."""

import csv
import gzip
from collections import defaultdict
from decimal import Decimal

from holdemml.parsers import read_hands


def nets_by_name(hand):
    """What each player won or lost, in units of the currency. Those who broke even are left out."""
    nets = zip(hand.seats, hand.nets(), strict=True)
    return {seat.name: None if net is None else hand.money(net) for seat, net in nets if net != 0}


def play_by_name(hand):
    """The decisions, in a form that does not depend on the format."""
    return [(a.round, hand.seats[a.seat].name, a.kind, hand.money(a.amount)) for a in hand.actions]


def check_corpus(corpus, name, *, accepted=1.0):
    """Read NAME.zip, and return its hands and summary.

    At least a share of its hold'em hands must be accepted, and each must agree with NAME.net.csv.gz, if any.
    """
    hands, summary = read_hands(corpus / f"{name}.zip")
    assert hands
    assert summary.hands >= accepted * (summary.hands + summary.rejected), summary.problems[:5]
    if (results := corpus / f"{name}.net.csv.gz").exists():
        expected = defaultdict(dict)
        with gzip.open(results, "rt", encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                expected[row["hand"]][row["player"]] = Decimal(row["net"])
        found = {hand.id: nets_by_name(hand) for hand in hands if hand.id in expected}
        assert len(found) >= accepted * len(expected)
        assert [(id, nets, expected[id]) for id, nets in found.items() if nets != expected[id]][:3] == []
    return hands, summary
