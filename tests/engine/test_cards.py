from collections import Counter

import pytest

from holdemml.engine.cards import CLASSES, DECK, HOLDING_CLASS, HOLDING_INDEX, HOLDINGS, parse_cards, possible


@pytest.mark.parametrize("text", ["AdTc", "Ad Tc", "ad,10c", " AD, tC ", "Ad10c"])
def test_cards_are_read_as_people_type_them(text):
    assert parse_cards(text) == ("Ad", "Tc")


@pytest.mark.parametrize(
    ("text", "reason"),
    [("AdQ", "'Q' is not"), ("AKs", "'AK' is not"), ("1c", "not a card"), ("Ad ad", "twice")],
)
def test_bad_cards_are_named(text, reason):
    with pytest.raises(ValueError, match=reason):
        parse_cards(text)


def test_holdings_fall_into_the_usual_grid():
    assert (DECK[0], DECK[5], DECK[51]) == ("2c", "3d", "As")
    assert (CLASSES[0], CLASSES[1], CLASSES[13], CLASSES[168]) == ("AA", "AKs", "AKo", "22")
    assert CLASSES[HOLDING_CLASS[HOLDING_INDEX["2h", "7h"]]] == "72s"
    assert CLASSES[HOLDING_CLASS[HOLDING_INDEX["Ad", "Qc"]]] == "AQo"
    assert Counter(Counter(HOLDING_CLASS.tolist()).values()) == {6: 13, 4: 78, 12: 78}


def test_dead_cards_rule_out_holdings():
    assert possible(["Ad", "2c"]).tolist() == [not {"Ad", "2c"} & set(cards) for cards in HOLDINGS]
