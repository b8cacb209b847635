"""What every agent must do. A new built-in bot or fixture clone is picked up without being listed."""

import inspect
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdemml.agents import Agent, MetaAgent, load_agent, play_match
from holdemml.agents.agent import as_policy, sample
from holdemml.agents.bots import built_in
from holdemml.agents.stored import open_clone
from holdemml.engine import Game, replay
from holdemml.engine.cards import DECK, HOLDINGS, possible
from holdemml.engine.deal import Deal, shuffle
from holdemml.engine.game import standard_rules
from holdemml.schema import Rules

CLONES = sorted((Path(__file__).parents[1] / "models" / "fixtures").glob("*.clone"))


def meta(switch):
    return MetaAgent(
        [load_agent(tactic) for tactic in (*CLONES, "regular", "bayesian")], switch=switch, period=2
    )


MAKERS = {
    **built_in(),
    "nemesis": partial(built_in()["nemesis"], iterations=10),
    **{path.name: partial(load_agent, path) for path in CLONES},
    **{f"meta-{switch}": partial(meta, switch) for switch in ("random", "bandit")},
}
every_agent = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)

TABLES = [
    (Game(), [10_000] * 2),
    (Game(rules=standard_rules("fixed")), [10_000] * 2),
    (Game(rules=Rules("fixed", button_posts_small_blind=False)), [2_000, 730]),
    (Game(rules=standard_rules("pot")), [4_000, 650, 25_000]),
    (Game(ante=10, rules=standard_rules("fixed")), [10_000, 130, 5, 470, 10_000, 60]),
    (
        Game(straddle=200, rake=0.05, rake_cap=300),
        [9_000, 40, 3_000, 100, 250, 10**6, 777, 5_000, 199, 12_000],
    ),
    (Game(small_blind=0, big_blind=1, rules=Rules(cap=30)), [100, 2, 100, 17]),
    (Game(), [10**12] * 3),
]


def session(agent, game, stacks, hands, *, seed=0, deals=None, meddle=None):
    """The agent against `random` and `call`, moving round the table: the finished deals, and its answers."""
    cards, dice, seats = Random(seed), Random(seed), len(stacks)
    players = [agent, *[built_in()["random" if at % 3 else "call"]() for at in range(1, seats)]]
    agent.start(seed)
    played, answers = [], []
    for number in range(hands):
        order = [(number + seat) % seats for seat in range(seats)]
        setup = game.setup([f"P{at}" for at in order], stacks=stacks)
        dealt = deals[number] if deals else shuffle(seats, cards)
        deal = Deal(game, setup, *dealt, {order.index(0): agent.observe})
        while deal.actor is not None:
            view, player = deal.view(), players[order[deal.actor]]
            if player is agent and meddle:
                meddle(view)
            policy = as_policy(player.policy(view))
            if player is agent:
                answers.append((view, dict(policy)))
            deal.act(sample(policy, dice))
        played.append(deal)
    return played, answers


def check_play(agent, game, stacks, hands, seed=0):
    played, answers = session(agent, game, stacks, hands, seed=seed)
    for view, policy in answers:
        assert all(view.is_legal(move) and chance >= 0 for move, chance in policy.items())
        assert sum(policy.values()) == pytest.approx(1)
        assert view.to_call or all(move.kind != "fold" for move in policy), "it folds when a check is free"
    for deal in played:
        assert sum(deal.nets) + deal.rake == 0
        assert all(net >= -stack for net, stack in zip(deal.nets, stacks, strict=True))
        replay(deal.hand())
    return answers


def test_there_are_clones_of_both_methods():
    assert {clone.method for path in CLONES for clone in open_clone(path).tactics} >= {"field", "paper"}


@every_agent
def test_play_is_legal_and_chips_are_conserved(make):
    for game, stacks in TABLES:
        assert check_play(make(), game, stacks, 12)


@every_agent
@settings(max_examples=8)
@given(
    limit=st.sampled_from(["no", "pot", "fixed"]),
    stacks=st.lists(st.integers(1, 400) | st.integers(1, 30_000), min_size=2, max_size=10),
    ante=st.sampled_from([0, 25]),
    seed=st.integers(0, 10**6),
)
def test_any_table_will_do(make, limit, stacks, ante, seed):
    check_play(make(), Game(ante=ante, rules=standard_rules(limit)), stacks, len(stacks), seed)


@every_agent
def test_the_same_seed_gives_the_same_match(make):
    def moves(seed):
        result = play_match([make, "random", "regular"], 24, seed=seed, game=Game(), plain=True)
        assert result.fault is None
        return [hand.actions for hand in result.played_hands()]

    assert moves(1) == moves(1) != moves(2)


def with_other_hidden_cards(deal, own_seat, rng):
    """The same deal, except for the cards that the agent never got to see."""
    folded = deal.table.folded
    kept = [
        seat
        for seat in range(len(folded))
        if seat == own_seat or (not folded[seat] and folded.count(False) > 1)
    ]
    seen = {*deal.board, *(card for seat in kept for card in deal.holdings[seat])}
    rest = [card for card in DECK if card not in seen]
    rng.shuffle(rest)
    holdings = [held if seat in kept else (rest.pop(), rest.pop()) for seat, held in enumerate(deal.holdings)]
    return holdings, (*deal.board, *rest)[:5]


def ignores_hidden_cards(make):
    played, answers = session(make(), Game(), [10_000] * 4, 16)
    rng = Random(0)
    deals = [with_other_hidden_cards(deal, deal.table.setup.names.index("P0"), rng) for deal in played]
    return session(make(), Game(), [10_000] * 4, 16, deals=deals)[1] == answers


@every_agent
def test_hidden_cards_change_nothing_now_or_in_later_hands(make):
    assert ignores_hidden_cards(make)


def other_holdings(view, count):
    return Random(len(view.actions)).sample(np.flatnonzero(possible(view.board)).tolist(), count)


def bears_questions(make):
    agent = make()

    def ask(view):
        agent.policy(view)
        agent.policy(view.with_cards(HOLDINGS[other_holdings(view, 1)[0]]))
        if answers_for_all(agent):
            agent.range_policy(view.with_cards(()))

    table = Game(), [10_000] * 3, 15
    return session(agent, *table, meddle=ask)[1] == session(make(), *table)[1]


def answers_for_all(agent):
    """Whether it has a `range_policy` of its own, in place of 1,326 calls of `policy`."""
    return getattr(agent, "tactic", agent).answers_ranges


@every_agent
def test_asking_for_a_policy_changes_nothing(make):
    assert bears_questions(make)


@every_agent
def test_range_policy_agrees_with_policy(make):
    agent, checked = make(), []

    def compare(view):
        if not answers_for_all(agent) and (checked or view.round < 3):
            return
        moves, chances = agent.range_policy(view.with_cards(()))
        assert chances.shape == (len(HOLDINGS), len(set(moves)))
        assert chances[possible(view.board)].sum(axis=1) == pytest.approx(1, abs=1e-5)
        for row in other_holdings(view, 5):
            policy = as_policy(agent.policy(view.with_cards(HOLDINGS[row])))
            assert chances[row] == pytest.approx([policy.get(move, 0) for move in moves], abs=1e-5)
        if answers_for_all(agent):
            rows = np.array(other_holdings(view, 5))
            some = agent.policy_for(view.with_cards(()), rows)
            assert some[0] == moves and some[1] == pytest.approx(chances[rows], abs=1e-5)
        checked.append(view)

    for game, stacks in TABLES[1:4]:
        session(agent, game, stacks, 6, meddle=compare)
    assert checked


class Peeker(Agent):
    def policy(self, view):
        deal = inspect.currentframe().f_back.f_locals["deal"]
        return view.raise_pot(0.5) if max(deal.holdings)[0] > "Q" else view.call()


class Restless(Agent):
    asked = 0

    def policy(self, view):
        self.asked += 1
        return view.call() if self.asked % 7 < 4 else view.fold()


def test_the_checks_catch_an_agent_that_peeks_or_changes_when_asked():
    assert not ignores_hidden_cards(Peeker)
    assert not bears_questions(Restless)
