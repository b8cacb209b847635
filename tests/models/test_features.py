from pathlib import Path

import numpy as np
import pytest

from holdemml.engine.cards import HOLDING_INDEX, parse_cards, possible
from holdemml.models.features import (
    DEFINITIONS,
    FEATURES,
    HOLDING_START,
    distinct_holdings,
    features,
    range_features,
)
from holdemml.models.paper.model import paper_class
from holdemml.schema import Action
from paper_hands import deal


def named(*arguments, **options):
    return dict(zip(FEATURES, features(deal(*arguments, **options).view()).tolist(), strict=True))


def test_a_flop_decision_worked_by_hand():
    # The button opens to 30, the big blind calls, checks, and faces 40 into 65.
    found = named([1000, 500, 1000], "30 f c c 40", holdings="2s2h AdQc 9s9h", board="3h4cJh8d7s")
    expected = {
        "position": 0.5,
        "call_share": 40 / 470,
        "paid_share": 30 / 500,
        "win_share": 105 / 470,
        "last_raised": 1,
        "street": 1,
        "opponents": 1,
        "behind": 1,
        "pot_odds": 40 / 145,
        "effective_bb": 47,
        "bet_faced": 40 / 65,
        "own_action": 1,
        "own_preflop": 2,
        "initiative": -1,
        "board_high": 11,
        "board_suited": 2,
        "overcards": 2,
        "hs": 0.5851,
        "ehs": 0.5114,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("cards", "board", "unbeatable"),
    [
        ("As2s", "Ks9s4s7d3h", True),  # better flushes would need the ace
        ("QsJs", "Ks9s4s7d3h", False),
        ("2c3d", "AsKsQsJsTs", True),
        ("AhKd", "QsJdTc4h2s", True),
        ("AhKd", "QsJdTc4h4s", False),
    ],
)
def test_the_nuts_allow_for_the_cards_held(cards, board, unbeatable):
    assert (
        named([1000, 1000], "c c c c c c", holdings=f"{cards} 8c8h", board=board)["unbeatable"] == unbeatable
    )


@pytest.mark.parametrize("moves", ["", "c c", "c c c c 20", "c c c c c c"])
def test_every_holding_at_once_is_each_holding_alone(moves):
    view = deal([1000, 1000], moves).view()
    rows, (cards, which) = range_features(view), distinct_holdings(view.board)
    live = possible(view.board)
    assert np.array_equal(cards[which][live], rows[live, HOLDING_START:])
    for holding in map(parse_cards, ("AcKc", "9d9h", "5s6h")):
        assert np.array_equal(rows[HOLDING_INDEX[holding]], features(view.with_cards(holding)))


def test_the_papers_class_is_the_share_of_the_stack_rounded_up():
    view = deal([1010, 1010], "c").view()
    classes = [paper_class(view, Action(0, 0, "raise", total)) for total in (60, 61, 1010)]
    assert classes == ["raise5", "raise10", "raise100"]


def test_every_feature_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "features.md").read_text(encoding="utf-8")
    assert [name for name, meaning in DEFINITIONS.items() if f"| `{name}` | {meaning} |" not in page] == []
