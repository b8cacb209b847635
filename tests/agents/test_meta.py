from pathlib import Path

import numpy as np
import pytest

from holdemml.agents import Agent, MetaAgent, load_agent, play_match
from holdemml.agents.aivat.one_seat import result_without_luck
from holdemml.engine import Game, Move
from holdemml.engine.deal import Deal, as_seen_by
from holdemml.engine.view import CALL
from holdemml.schema import UsageError


class Folder(Agent):
    def policy(self, view):
        return view.fold()


class Stealer(Agent):
    def policy(self, view):
        return view.raise_pot()


def first_seating(tactics, opponent, hands, **rule):
    result = play_match(
        [MetaAgent([tactic() for tactic in tactics], **rule), opponent], 2 * hands, plain=True
    )
    return result.agents[0].nets[:hands], [s for s in result.agents[0].switches if s.hand <= hands]


def test_periodic_takes_each_tactic_in_turn():
    nets, switches = first_seating([Folder, Stealer], Folder, 30, switch="periodic", period=10)
    assert switches == [(11, "Stealer"), (21, "Folder")]
    assert nets.reshape(3, 10).sum(axis=1).tolist() == [0, 7.5, 0]


def test_losing_leaves_a_tactic_only_while_it_loses():
    assert first_seating([Stealer, Folder], Folder, 60, switch="losing", period=10)[1] == []
    assert first_seating([Folder, Folder], Stealer, 25, switch="losing", period=10)[1] == [
        (11, "Folder"),
        (21, "Folder"),
    ]


def test_random_draws_a_tactic_for_each_hand():
    _, switches = first_seating([Folder, Stealer], Folder, 400, switch="random")
    assert 160 < len(switches) < 240


def test_the_bandit_settles_on_the_tactic_that_wins():
    nets, _ = first_seating([Folder, Folder, Stealer], Folder, 400, switch="bandit")
    assert nets[200:].mean() > 0.7  # the stealer makes 0.75, and the others nothing


def test_the_bandit_counts_a_lost_all_in_at_its_equity():
    deal = Deal(Game(), Game().setup("ab"), [("Ah", "Ad"), ("7s", "2d")], ("7c", "7h", "2s", "3d", "Jc"))
    deal.act(Move("raise", 10_000))
    deal.act(CALL)
    assert deal.nets[0] == -10_000
    # Aces have 87.4% against these cards, and the deal was worth 0.7 big blinds.
    assert result_without_luck(as_seen_by(deal.hand(), 0), 0) == pytest.approx(74.1, abs=2)


def test_the_bandits_results_are_steadier_and_keep_their_mean():
    hands = list(play_match(["call", "call"], 600, plain=True).played_hands())[:300]
    results = np.array([result_without_luck(as_seen_by(hand, 0), 0) for hand in hands])
    assert results.var() < 0.8  # a checked-down hand wins or loses one big blind
    assert abs(results.mean()) < 0.15


@pytest.mark.parametrize(
    ("tactics", "rule", "message"),
    [
        (1, {}, "at least two"),
        (2, {"switch": "often"}, "not a switch"),
        (2, {"period": 0}, "period must be"),
        (2, {"speed": 1}, "no setting speed"),
    ],
)
def test_a_wrong_rule_is_refused(tactics, rule, message):
    with pytest.raises(UsageError, match=message):
        MetaAgent([Folder()] * tactics, **rule)


@pytest.mark.parametrize("tactic", ["hsb", Folder])
def test_a_tactic_must_be_an_agent(tactic):
    with pytest.raises(UsageError, match="not an agent: make one with load_agent"):
        MetaAgent([Folder(), tactic])


def test_only_the_bandit_takes_a_memory():
    stored = Path(__file__).parents[1] / "models" / "fixtures" / "meta-v1.clone"
    assert load_agent(f"{stored},switch=bandit,memory=5").rule.memory == 5
    with pytest.raises(UsageError, match="the periodic switch has no memory"):
        load_agent(f"{stored},switch=periodic,memory=5")
