import numpy as np
import pytest

from holdemml.engine.cards import CLASSES, HOLDINGS, parse_cards
from holdemml.engine.strength.evaluator import card_mask
from holdemml.engine.strength.preflop import PLAYERS, chen, preflop_equity
from holdemml.engine.strength.rollouts import DEALS, roll_out


@pytest.mark.parametrize(
    ("cards", "score"),
    {"AsKs": 12, "TcTd": 10, "5h7h": 6, "2c7d": -1, "AcAd": 20, "2c2d": 5, "AcKd": 10, "JsTs": 9}.items(),
)
def test_published_chen_scores(cards, score):
    assert chen(parse_cards(cards)) == score


@pytest.mark.parametrize(("cards", "equity"), {"AcAd": 0.8520, "AsKs": 0.6704, "7c2d": 0.3458}.items())
def test_published_heads_up_equities(cards, equity):
    assert preflop_equity(parse_cards(cards), 2) == pytest.approx(equity, abs=1e-4)


@pytest.mark.parametrize("players", PLAYERS)
def test_the_average_holding_wins_a_fair_share(players):
    mean = np.mean([preflop_equity(cards, players) for cards in HOLDINGS])
    assert mean == pytest.approx(1 / players, abs=3e-4)


@pytest.mark.slow
def test_the_shipped_table_is_what_the_rollouts_give():
    cards = ("3c", "2c")
    shares = roll_out(card_mask(cards), DEALS, np.random.default_rng([0, CLASSES.index("32s")]))
    assert shares[0] == pytest.approx(preflop_equity(cards, 2), abs=0.003)
    assert shares[1:] == pytest.approx([preflop_equity(cards, count) for count in PLAYERS[1:]], abs=1e-4)
