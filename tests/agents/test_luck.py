import numpy as np
import pytest
from treys import Card, Evaluator

from holdemml.agents import Agent, mix, play_match
from holdemml.agents.aivat.control_variates import imagine
from holdemml.agents.aivat.estimator import Adjuster, Decision, _thin
from holdemml.agents.bots.baseline import Call
from holdemml.agents.bots.formula import Formula, pick
from holdemml.engine import Game, Move
from holdemml.engine.cards import DECK, HOLDING_CARDS, HOLDING_INDEX, HOLDINGS
from holdemml.engine.deal import Deal
from holdemml.engine.game import standard_rules
from holdemml.engine.view import CALL, FOLD

HIGH_CARD = HOLDING_CARDS[:, 0] // 4 / 12


class Telling(Formula):
    """Raises more with high cards, so that its moves say much about its holding."""

    def choices(self, view, holdings):
        high = pick(HIGH_CARD, holdings) ** 6
        return (view.raise_pot(3), high), (view.call(), 0.3), (view.fold(), 1 - high)


def luck_of(holdings, board, moves, policies=None, *, stacks=None, seed=1):
    deal = Deal(Game(), Game().setup("abc"[: len(holdings)], stacks=stacks), holdings, board)
    decisions = []
    for step, move in enumerate(moves):
        decisions.append(Decision(deal.view(), move, (policies or {}).get(step), None))
        deal.act(move)
    return np.array(deal.nets), np.array(Adjuster().luck(deal, decisions, seed))


def test_an_all_in_with_a_side_pot_is_worth_its_equity_whatever_the_river():
    holdings, turn = [("Ah", "Kh"), ("Qs", "Qd"), ("9c", "8c")], ("Qh", "7h", "6c", "2c")
    moves = [CALL] * 6 + [Move("raise", 900), Move("raise", 4900), CALL]
    rivers = [card for card in DECK if card not in sum(holdings, turn)]
    results = [luck_of(holdings, (*turn, card), moves, stacks=[1000, 5000, 5000]) for card in rivers]
    adjusted = np.array([nets - luck for nets, luck in results])
    assert np.ptp(adjusted, axis=0).max() < 1e-6

    evaluate, wins = Evaluator().evaluate, np.zeros(3)
    for card in rivers:
        ranks = [
            evaluate(list(map(Card.new, cards)), list(map(Card.new, (*turn, card)))) for cards in holdings
        ]
        wins[np.argmin(ranks)] += 3000
        wins[1 + np.argmin(ranks[1:])] += 8000
    # The cards before the all-in fell on a pot of 300, which bounds their luck.
    assert adjusted[0] == pytest.approx(wins / len(rivers) - [1000, 5000, 5000], abs=150)


def test_the_luck_of_a_drawn_move_has_a_mean_of_zero_and_offsets_the_result():
    holdings, board = [("Ah", "Ad"), ("7s", "2d")], ("Kc", "9h", "4s", "3d", "Jc")
    before = [CALL] * 7 + [Move("raise", 1000)]
    policy = {FOLD: 0.25, CALL: 0.75}
    results = {move: luck_of(holdings, board, [*before, move], {8: policy}) for move in policy}
    sure = {move: luck_of(holdings, board, [*before, move])[1] for move in policy}
    drawn = {move: results[move][1] - sure[move] for move in policy}
    assert sum(chance * drawn[move] for move, chance in policy.items()) == pytest.approx([0, 0], abs=1e-6)
    for move in policy:
        assert (results[move][0] - drawn[move])[0] == pytest.approx(0.75 * 1100 - 0.25 * 100)


def test_imagined_deals_follow_the_ranges_with_card_removal():
    def weights(*holdings):
        return np.array([holding in holdings for holding in HOLDINGS], dtype=float)

    aces, kings, ace_queen, twos = ("As", "Ah"), ("Ks", "Kh"), ("As", "Qd"), ("2d", "2c")
    dealt = np.array([HOLDING_INDEX[kings], HOLDING_INDEX[twos]])
    ranges = np.array([weights(aces, kings), weights(ace_queen, twos)])
    deals = imagine(dealt, np.array([0, 1]), ranges.cumsum(axis=1), 6000, np.array([5], dtype=np.uint64))
    pairs, counts = np.unique(deals[1:], axis=0, return_counts=True)
    assert len(pairs) == 3
    assert counts / 6000 == pytest.approx([1 / 3] * 3, abs=0.025)


def test_a_thinned_range_keeps_the_posterior_on_average():
    rng = np.random.default_rng(0)
    prior, likelihood = HIGH_CARD**8 + 1e-3, np.where(np.arange(len(HOLDINGS)) % 40, 0.002, 1.0)
    posterior = prior * likelihood / (prior @ likelihood)
    means, sizes = [], []
    for seed, dealt in enumerate(rng.choice(len(HOLDINGS), 3000, p=posterior)):
        weights = _thin(prior, dealt, [seed]) * likelihood
        means.append(weights @ np.c_[likelihood, HIGH_CARD] / weights.sum())
        sizes.append(np.count_nonzero(weights))
    assert np.mean(means, axis=0) == pytest.approx(posterior @ np.c_[likelihood, HIGH_CARD], abs=0.008)
    assert np.mean(sizes) < 110


@pytest.mark.parametrize(
    ("agents", "game"),
    [
        ([Telling, "call"], Game()),
        ([Telling, "random", Telling], Game(stack=2000, ante=20, straddle=200, rake=0.1)),
        ([Telling, "random"], Game(rules=standard_rules("fixed"))),
    ],
    ids=["heads-up", "three with rake", "limit"],
)
def test_luck_has_a_mean_of_zero_and_is_much_of_the_variance(agents, game):
    result = play_match(agents, 1800, game=game)
    assert result.warnings == []
    for agent in result.agents:
        luck = (agent.nets - agent.adjusted_nets).reshape(len(agents), -1).mean(axis=0)
        assert abs(luck.mean()) < 3.3 * luck.std() / len(luck) ** 0.5
        assert agent.adjusted_nets.var() < 0.6 * agent.nets.var()
    assert sum(agent.rate.mean - agent.plain.mean for agent in result.agents) == pytest.approx(0, abs=1e-6)


class Slow(Agent):
    asked = 0

    def policy(self, view):
        Slow.asked += 1
        return mix((view.call(), 1), (view.raise_pot(), 1))


def test_an_agent_without_a_range_policy_is_asked_once_for_each_decision():
    Slow.asked = 0
    hands = list(play_match([Slow, "call"], 60).played_hands())
    assert Slow.asked == sum(hand.seats[a.seat].name == "Slow" for hand in hands for a in hand.actions)


class Peeking(Call):
    """Inherits a range policy that takes it to be blind."""

    def policy(self, view):
        return view.all_in() if view.cards[0][0] in "AKQ" else view.call()


class Disagreeing(Telling):
    def policy(self, view):
        return view.raise_pot()


@pytest.mark.parametrize("agent", [Peeking, Disagreeing])
def test_a_range_policy_that_is_not_the_policy_is_left_out_with_a_warning(agent):
    result = play_match([agent, "call"], 60)
    assert result.fault is None
    assert agent.__name__ in result.warnings[0]
