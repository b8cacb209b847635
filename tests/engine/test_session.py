from random import Random

from holdemml.engine import Game, HandStarted
from holdemml.engine.deal import shuffle
from holdemml.engine.session import Session


def play(session, rng, **overrides):
    deal = session.deal(*shuffle(len(overrides.get("order", session.names)), rng), **overrides)
    while deal.actor is not None:
        view = deal.view()
        deal.act(rng.choice([view.fold(), view.call(), view.raise_pot()]))
    return deal, session.settle()


def test_the_button_moves_and_counts_come_from_earlier_hands():
    session, rng = Session(Game(), "abc", rotation=1), Random(0)
    first, second = play(session, rng)[0].table, play(session, rng)[0].table
    assert (first.setup.names, second.setup.names) == (("b", "c", "a"), ("c", "a", "b"))
    assert second.setup.counts[2] == first.counts()[0]
    assert second.setup.stacks == (10_000,) * 3
    assert session.hands == 2 and sum(session.totals) == 0


def test_carried_stacks_follow_the_winnings_and_are_topped_up_below_half():
    session, rng, top_ups = Session(Game(), "abcd", carry=True), Random(1), 0
    for _ in range(200):
        before = list(session.stacks)
        deal, nets = play(session, rng)
        assert deal.table.setup.stacks == tuple(before[player] for player in session.order)
        for old, net, new in zip(before, nets, session.stacks, strict=True):
            assert new == (old + net if old + net >= 5000 else 10_000)
            top_ups += old + net < 5000
    assert top_ups and max(session.stacks) > 10_000


def test_only_those_who_are_seated_hear_the_hand_and_have_a_result():
    session, heard = Session(Game(), "abc"), {0: [], 1: []}
    listeners = {player: events.append for player, events in heard.items()}
    deal, nets = play(session, Random(2), order=[2, 0], listeners=listeners)
    assert heard[0][0] == HandStarted(deal.table.setup, 1, deal.holdings[1]) and not heard[1]
    assert nets == [deal.nets[1], 0, deal.nets[0]]
