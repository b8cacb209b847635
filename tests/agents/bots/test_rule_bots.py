"""The bots that follow fixed rules, against the figures and rules of their sources."""

from itertools import combinations

import pytest
from treys import Card, Evaluator

from holdemml.agents import load_agent, play_match
from holdemml.agents.agent import as_policy
from holdemml.agents.bots.simplebot import next_card_potential
from holdemml.engine import Move
from holdemml.engine.cards import DECK, HOLDING_INDEX, parse_cards
from holdemml.engine.game import standard_rules
from holdemml.schema import UsageError
from paper_hands import deal

FIXED = {"rules": standard_rules("fixed")}
FOLD, CALL, RAISE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def view(cards, moves="", *, seats=2, board="3h4cJh 8s 2d", **game):
    """AdQc on this flop is the usual example: it beats 58.5% of holdings, and its equity is 51.1%."""
    spot = deal([1000] * seats, moves, board=board, **game).view()
    return spot.with_cards(parse_cards(cards))


def triple(bot, spot):
    policy = as_policy(load_agent(bot).policy(spot))
    chances = [
        sum(p for move, p in policy.items() if move.kind == kind) for kind in ("fold", "call", "raise")
    ]
    return pytest.approx(tuple(chances), abs=1e-3)


def test_random_has_equal_odds_and_checks_in_place_of_a_free_fold():
    assert triple("random", view("AdQc")) == (1 / 3, 1 / 3, 1 / 3)
    assert triple("random", view("AdQc", "c")) == (0, 2 / 3, 1 / 3)


@pytest.mark.parametrize("bot", ["call", "simple"])
def test_the_callers_call_anything_and_never_raise(bot):
    assert triple(bot, view("7d2c", "1000")) == CALL
    assert triple(bot, view("AdAc")) == CALL


def test_hsb_weighs_equity_to_the_power_of_the_opponents():
    assert load_agent("hsb").policy(view("JdJc", "c c")) == {Move("raise", 15): 1}
    assert triple("hsb", view("AdQc", "c c 500")) == CALL  # odds of 0.490 against 0.511
    assert triple("hsb", view("AdQc", "c c c 15", seats=3)) == CALL  # 0.250 against 0.511 squared, 0.262
    assert triple("hsb", view("AdQc", "c c c 17", seats=3)) == FOLD  # 0.266


@pytest.mark.parametrize(
    ("bot", "expected"),
    [
        *[(f"aggressive-{style}", RAISE) for style in ("loose", "tight")],
        *[(bot, CALL) for bot in ("threshold", "smart", "passive-loose", "passive-tight")],
        ("randomized-smart", (0.1, 0.7, 0.2)),
    ],
)
def test_kollarovas_bots_at_a_strength_of_0_585(bot, expected):
    assert triple(bot, view("AdQc", "20 c 10", **FIXED)) == expected


def test_kollarovas_thresholds_before_the_flop():
    for bot in ("threshold", "smart", "passive-tight"):
        assert triple(bot, view("KdJc", **FIXED)) == RAISE
    assert triple("threshold", view("9d8c")) == CALL
    assert triple("threshold", view("7d2c")) == FOLD
    assert triple("randomized-smart", view("KdJc")) == (0.1, 0.2, 0.7)
    assert triple("randomized-smart", view("7d2c")) == (0.7, 0.2, 0.1)


def test_smart_calls_four_opponents_only_at_a_good_price():
    # 0.585 to the fourth is 0.117: enough for 10 into 110, as in the paper, but not for 20 into 120.
    assert triple("smart", view("AdQc", "20 c c c c 10", seats=5)) == CALL
    assert triple("smart", view("AdQc", "20 c c c c 20", seats=5)) == FOLD


def test_only_the_loose_bots_defend_a_blind_against_the_odds():
    spot = view("Td5c", "100")
    for style in ("aggressive", "passive"):
        assert triple(f"{style}-loose", spot) == CALL
        assert triple(f"{style}-tight", spot) == FOLD


def test_power_sees_its_made_hand_and_nothing_else():
    assert triple("power", view("Jd4d", "c c 10")) == CALL  # two pair, after one bet
    assert triple("power", view("JdJc", "c c 10")) == RAISE
    assert triple("power", view("AhKh", "c c 10")) == FOLD  # the best draw is no hand yet
    assert triple("power", view("2s2c", "c c 990")) == CALL  # the price is nothing to it


def test_rollout_needs_more_against_more_opponents():
    # 0.585 against one opponent is 0.069 against five.
    assert triple("rollout", view("AdQc", "c c 10")) == CALL
    assert triple("rollout", view("AdQc", "c c c c c c 10", seats=6)) == FOLD


@pytest.mark.parametrize(
    ("cards", "moves", "expected"),
    [
        ("2d2c", "", RAISE),
        ("TdTc", "", RAISE),
        ("9d9c", "", CALL),
        ("KdTd", "", RAISE),
        ("KdTc", "", CALL),
        ("AdAc", "20", CALL),
        ("AdAc", "20 40", FOLD),
        ("6d5d", "20 1000", CALL),
        ("Ad2d", "", CALL),
        ("7d2c", "", (0.95, 0.05, 0)),
        ("7d2c", "30", FOLD),
        ("7d2c", "c", CALL),
    ],
)
def test_simplebots_starting_hands(cards, moves, expected):
    assert triple("simplebot", view(cards, moves)) == expected


def test_simplebot_after_the_flop():
    bets = 0.5851**2 + (1 - 0.5851**2) * next_card_potential(("3h", "4c", "Jh"), HOLDING_INDEX["Ad", "Qc"])
    assert triple("simplebot", view("AdQc", "c c")) == (0, 1 - bets, bets)
    assert triple("simplebot", view("AdQc", "c c 10")) == (0, 1 - 0.5851**2, 0.5851**2)
    assert triple("simplebot", view("AdQc", "c c 20")) == (1 - 0.5851**2, 0, 0.5851**2)
    assert load_agent("simplebot").policy(view("JdJc", "30 c")) == {Move("raise", 40): 1}
    assert load_agent("simplebot").policy(view("JdJc", "300 c")) == {Move("raise", 700): 1}


def test_simplebots_potential_is_the_count_over_every_holding_and_next_card():
    own, flop, evaluator = ("9h", "8h"), ("Th", "7c", "9d"), Evaluator()
    mine, board = [Card.new(card) for card in own], [Card.new(card) for card in flop]
    rest = [Card.new(card) for card in DECK if card not in own + flop]

    def share(theirs, board):
        lead = evaluator.evaluate(theirs, board) - evaluator.evaluate(mine, board)
        return (lead > 0) + (lead == 0) / 2

    gained = behind = 0
    for theirs in map(list, combinations(rest, 2)):
        if (now := share(theirs, board)) < 1:
            behind += 45 * (1 - now)
            gained += sum(max(share(theirs, [*board, card]) - now, 0) for card in rest if card not in theirs)
    assert next_card_potential(flop, HOLDING_INDEX[own]) == pytest.approx(gained / behind)


def test_the_settings_of_regular_give_the_four_styles():
    styles = {
        "looseness=0.17,aggression=0.9": ("tight", "aggressive"),
        "looseness=0.45,aggression=0.95,bluff=0.5": ("loose", "aggressive"),
        "looseness=0.14,aggression=0.05,bluff=0": ("tight", "passive"),
        "looseness=0.5,aggression=0.1,bluff=0.05": ("loose", "passive"),
    }
    result = play_match([*(f"regular,{style}" for style in styles), "regular", "regular"], 900, plain=True)
    for agent, words in zip(result.agents, styles.values(), strict=False):
        assert all(word in agent.counts.style for word in words)


@pytest.mark.parametrize(
    "bot",
    [
        "mcts,iterations=0",
        "mcts,iterations=2.5",
        "mcts,learn=2",
        "expectimax,cutoff=0",
        "expectimax,deals=many",
        "bayesian,bluffing=never",
        "bayesian,bluff_rate=5",
        "threshold,raise_at=70",
        "regular,looseness=on",
        "modeller-liberal,min_shows=0",
    ],
)
def test_a_wrong_setting_is_named(bot):
    with pytest.raises(UsageError, match=bot.split(",")[1].split("=")[0] + " must be"):
        load_agent(bot)
