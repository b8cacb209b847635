"""The bots that model their opponents: Ellefsen's, Golbert's and McGain's."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from helpers import run_json
from holdemml.agents import load_agent
from holdemml.agents.agent import as_policy
from holdemml.agents.bots.bayesian.belief_network import DID_BET, DID_CHECK, Finding, Opponent, outlook
from holdemml.agents.bots.bayesian.hand_types import TYPE_NAMES, TYPES, card_tables, hand_type
from holdemml.agents.bots.expectimax.profile_tree import Profiles, kaplan_meier
from holdemml.engine import HandEnded, HandStarted
from holdemml.engine.cards import parse_cards
from holdemml.engine.deal import as_seen_by
from holdemml.engine.game import standard_rules
from holdemml.engine.strength.evaluator import card_mask
from paper_hands import deal

BOARD = "3h4cJh 8s 2d"
FIXED = {"rules": standard_rules("fixed")}
TO_THE_RIVER = "c c c c c c"


def view(cards, moves="", *, seats=2, board=BOARD, **game):
    return deal([1000] * seats, moves, board=board, **game).view().with_cards(parse_cards(cards))


def teach(bot, moves, holdings, times=1, *, seat=0, board=BOARD, **game):
    """Let a bot sit through a hand."""
    hand = deal([1000] * len(holdings.split()), moves, holdings=holdings, board=board, **game)
    assert hand.actor is None
    for _ in range(times):
        bot.observe(HandStarted(hand.table.setup, seat, hand.holdings[seat]))
        bot.observe(HandEnded(as_seen_by(hand.hand(), seat), seat, hand.nets[seat]))
    return bot


def chance(bot, spot, kind="raise"):
    return sum(p for move, p in as_policy(bot.policy(spot)).items() if move.kind == kind)


def test_ellefsens_table_holds_the_strengths_of_his_example():
    bot, bets = load_agent("modeller-conservative"), "c 10 c c "
    teach(bot, "c c c " * 2 + bets * 2, "7c6c AhJs TsTh", 2, board="As3hJc Td 2h", muck=False)
    rows = [line.split() for line in bot.describe().splitlines() if line.split()[0] in ("turn", "river")]
    assert [(row[0], *row[-3:]) for row in rows] == [
        ("turn", "raise", "0.950", "2"),
        ("river", "raise", "0.911", "2"),
        ("turn", "call", "0.958", "2"),
        ("river", "call", "0.925", "2"),
    ]


def test_a_modeller_learns_nothing_from_a_hand_that_is_not_shown():
    bot = teach(load_agent("modeller-liberal"), "30 f", "7c6c AhJs")
    assert bot.describe() == load_agent("modeller-liberal").describe()


def test_the_conservative_must_beat_every_opponent_and_the_liberal_one():
    spot = view("Js9c", "c c c c c c c c c c c", seats=3)  # top pair, after two checks on the river
    for name, strong, expected in [
        ("conservative", "JdJc", 0),
        ("conservative", "KdQc", 1),
        ("liberal", "JdJc", 1),
    ]:
        bot = load_agent(f"modeller-{name}")
        teach(bot, "c c c " * 4, f"{strong} 7d6c AsKs", 3, seat=2, muck=False)
        assert chance(bot, spot) == expected


@pytest.mark.parametrize(
    "bot", ["modeller-conservative", "modeller-liberal", "expectimax", "bayesian", "mcts"]
)
def test_learned_tables_are_printed_and_learning_can_be_turned_off(bot, capsys):
    learned = run_json(
        capsys, "match", bot, f"{bot},learn=off", "call", "--hands", 30, "--plain", "--learned"
    )["learned"]
    assert "call: " in learned[bot]
    assert learned[f"{bot},learn=off"].startswith("No ")


def test_kaplan_meier_is_the_plain_mean_when_every_hand_is_shown():
    assert kaplan_meier({(0.2, True): 1, (0.8, True): 3}) == pytest.approx((0.65, 0.49))


def test_kaplan_meier_agrees_with_scipy_and_undoes_the_bias_of_mucking():
    rng = np.random.default_rng(0)
    theirs, ours = rng.beta(3, 2, 4000).round(2), rng.random(4000).round(2)
    seen, shown = np.maximum(theirs, ours), theirs >= ours
    seen, shown = np.append(seen, 0.0), np.append(shown, True)
    mean, square = kaplan_meier(Counter(zip(seen.tolist(), shown.tolist(), strict=True)))
    curve = stats.ecdf(stats.CensoredData.right_censored(-seen, ~shown)).cdf
    weights = np.diff(curve.probabilities, prepend=0)
    assert (mean, square) == pytest.approx((weights @ -curve.quantiles, weights @ curve.quantiles**2))
    assert mean == pytest.approx(0.6, abs=0.015)
    assert theirs[shown[:-1]].mean() > 0.65


def test_a_profile_sums_its_children_by_their_showdowns():
    profiles = Profiles()
    for action, strength in [(1, 0.2), (1, 0.4), (1, 0.6), (2, 1.0)]:
        profiles.learn("Ann", np.array([[5, action]]), (strength, True))
    for turn in range(100):  # enough to make the array grow
        profiles.learn("Ann", np.array([[turn, 0]]), None)
    root = profiles.nodes[profiles.roots["Ann"]]
    assert (root["reached"], root["gave_up"], root["shows"]) == (104, 100, 4)
    assert root["strength"] / 4 == pytest.approx((3 * 0.4 + 1.0) / 4)
    assert root["squares"] / 4 == pytest.approx((0.04 + 0.16 + 0.36 + 1) / 4)


def test_expectimax_values_a_last_call_by_the_pot():
    for cards, net in [("6s5s", 20 + 990), ("7d5c", -990)]:
        values = load_agent("expectimax").action_values(view(cards, f"{TO_THE_RIVER} 990"))
        assert [value for value, _, _ in values] == pytest.approx([0, net], abs=5)


def test_expectimax_bluffs_one_who_folds_and_not_one_who_calls():
    spot = view("7d5c", TO_THE_RIVER, **FIXED)
    for answer, bluffs in [("f", 1), ("c", 0)]:
        bot = teach(load_agent("expectimax"), f"{TO_THE_RIVER} 20 {answer}", "7d5c Kd9c", 40, **FIXED)
        assert chance(bot, spot) == bluffs


def test_expectimax_calls_one_whose_bets_are_mucked_or_weak():
    spot = view("8d7c", f"{TO_THE_RIVER} c 20")
    for theirs, folds in [("Td9c", 0), ("JdJc", 1)]:
        bot = teach(load_agent("expectimax"), f"{TO_THE_RIVER} c 20 c", f"8d7c {theirs}", 40)
        assert chance(bot, spot, "fold") == folds
    bot = teach(load_agent("expectimax"), f"{TO_THE_RIVER} 20 c", "KdQc 7d5c", 40)
    last = [line.split() for line in bot.describe().splitlines() if "river" in line][-1]
    assert last[2] == "40" and 0 < float(last[3]) < 0.3  # all mucked, and so below king high


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("9d2c", "low card"),
        ("Td2c", "medium card"),
        ("Jd2c 3h4h9s", "medium card"),
        ("Qd2c", "queen high"),
        ("AdKc", "ace high"),
        ("9d9c AhKh2s", "low pair"),
        ("JdJc", "medium pair"),
        ("KdKcAh", "kings"),
        ("2d2c3d3c", "two pair"),
        ("2d2c2h", "three of a kind"),
        ("Ad2c 3h4h5s5d5c", "straight"),
        ("2d2c2h2s", "four of a kind"),
        ("AhKh QhJhTh", "straight flush"),
    ],
)
def test_hand_types(cards, name):
    assert TYPE_NAMES[hand_type(card_mask(parse_cards(cards)))] == name


def test_the_card_tables_have_the_known_odds_of_seven_cards():
    tables = card_tables()
    by_category = [tables.final[:5].sum(), tables.final[5:10].sum(), *tables.final[10:]]
    known = [0.1741, 0.4382, 0.2350, 0.0483, 0.0462, 0.0303, 0.0260, 0.0017, 0.0003]
    assert by_category == pytest.approx(known, abs=0.002)
    assert tables.win + tables.win.T == pytest.approx(np.ones((TYPES, TYPES)))
    assert (tables.final @ tables.current[0])[5:10].sum() == pytest.approx(1 / 17, abs=0.002)


def test_inference_is_the_sum_over_the_whole_network():
    tables, opponent, flop, board, own = card_tables(), Opponent(), 1, 3, 6
    fits = opponent.likelihood([Finding(1, flop, DID_BET, board)], flop, board)
    total = won = 0.0
    for mine, theirs, now in np.ndindex(TYPES, TYPES, TYPES):
        weight = tables.final[mine] * tables.opponent[mine, theirs] * tables.current[flop, mine, own]
        weight *= (
            tables.current[flop, theirs, now]
            * tables.board[flop, now, board]
            * opponent.chances[flop, now, DID_BET]
        )
        total, won = total + weight, won + weight * tables.win[mine, theirs]
    assert outlook(flop, fits[None], np.zeros((1, TYPES))).win[own] == pytest.approx(won / total)


def test_a_shown_hand_is_credited_to_its_type_and_an_unseen_one_is_shared_out():
    findings, before = [Finding(1, 1, DID_CHECK, 1), Finding(1, 2, DID_BET, 1)], Opponent().counts
    shown, mucked = Opponent(), Opponent()
    shown.credit(findings, [0, 1, 10, 10])
    assert np.argwhere(shown.counts != before).tolist() == [[1, 1, DID_CHECK], [2, 10, DID_BET]]
    mucked.spread(findings, best=6)
    added = mucked.counts - before
    assert added.sum() == pytest.approx(2)
    assert added[:, 7:].sum() == 0


def test_bayesian_calls_one_whose_bets_were_weak_at_showdown():
    spot = view("3d9c", f"{TO_THE_RIVER} c 40")
    assert chance(load_agent("bayesian"), spot, "fold") == 1
    bot = teach(load_agent("bayesian"), f"{TO_THE_RIVER} c 40 c", "3d9c KdQc", 30)
    assert chance(bot, spot, "fold") == 0


def test_sandbagging_follows_mcgains_rates():
    bot, straight = load_agent("bayesian,bluffing=off"), load_agent("bayesian,bluffing=off,sandbagging=off")
    assert chance(straight, view("AdAc")) == 1
    assert chance(bot, view("AdAc"), "call") == pytest.approx(0.5 * 0.75)
    # Having only called with aces it is sandbagging, and goes on; not when bet into, nor on the river.
    assert chance(bot, view("AdAc", "c c c"), "call") == pytest.approx(0.75)
    assert chance(bot, view("JdJc", "c c 10")) == 1
    assert chance(bot, view("AdAc", "c c c c c"), "call") == pytest.approx(0.5 * 0.75)
    assert chance(bot, view("JdJc", f"{TO_THE_RIVER} c")) == 1
    assert chance(bot, view("7d2c")) == 0


def test_bluffing_needs_a_credible_board_and_an_opponent_who_seldom_bets():
    paired = "3h3cJh 8s 2d"
    bot = load_agent("bayesian,bluff_rate=1")
    for theirs in ("KdQc", "Ad9c", "8d7c", "Td9c", "Jd9c"):
        teach(bot, f"{TO_THE_RIVER} c c", f"7d5c {theirs}", 10, board=paired, muck=False)
    assert chance(bot, view("7d5c", "c c", board=paired)) == 1
    assert chance(load_agent("bayesian,bluffing=off,bluff_rate=1"), view("7d5c", "c c", board=paired)) == 0
    assert chance(bot, view("7d5c", TO_THE_RIVER, board=paired)) == 1
    assert chance(bot, view("7d5c", TO_THE_RIVER)) < 0.01  # nothing on this board suggests a good hand
    assert chance(bot, view("7d5c", f"{TO_THE_RIVER} c 20", board=paired)) == 0
    for theirs in ("KdQc", "Ad9c", "8d7c", "Td9c", "Jd9c"):
        teach(bot, f"{TO_THE_RIVER} c 20 c", f"7d5c {theirs}", 30, board=paired)
    assert chance(bot, view("7d5c", TO_THE_RIVER, board=paired)) == 0
