"""The compiled betting against `Table`, on random games."""

from random import Random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from holdemml.agents.bots.betting import history
from holdemml.engine import Game
from holdemml.engine.fast.state import NOBODY
from holdemml.engine.fast.tables import Tables
from holdemml.engine.kinds import kind_of
from holdemml.models.features import features
from holdemml.models.features.tables import TableFeatures
from holdemml.schema import Rules

RULES = st.builds(
    Rules,
    limit=st.sampled_from(["no", "pot", "fixed"]),
    bet_sizes=st.sampled_from([(), (10, 20, 20, 50)]),
    max_raises=st.sampled_from([(), (3, 4, 4, 4), (1, 2, 2, 1)]),
    cap=st.sampled_from([None, 60]),
    button_posts_small_blind=st.booleans(),
    short_all_in_reopens=st.booleans(),
    short_raise_may_cover=st.booleans(),
    straddle_sets_raise=st.booleans(),
    chip=st.sampled_from([1, 5]),
)
GAMES = st.builds(
    Game,
    small_blind=st.sampled_from([5, 10]),
    big_blind=st.just(10),
    ante=st.sampled_from([0, 3]),
    straddle=st.sampled_from([0, 20]),
    rake=st.sampled_from([0, 0.05]),
    rake_cap=st.sampled_from([None, 4]),
    rules=RULES,
)
HANDS = 12


def offer(state):
    keys = ("actor", "round", "pot", "to_call", "min_raise", "max_raise")
    return [state[key] for key in keys] + [state[key][: state["seats"]].tolist() for key in ("stack", "paid")]


def offer_of(table):
    actor = NOBODY if table.actor is None else table.actor
    return [
        actor,
        table.round,
        table.pot,
        table.to_call,
        table.min_raise,
        table.max_raise,
        table.stacks,
        table.paid,
    ]


@settings(max_examples=80)
@given(
    game=GAMES, seats=st.integers(2, 10), deepest=st.sampled_from([15, 70, 400]), seed=st.integers(0, 10**6)
)
def test_many_tables_follow_the_plain_engine_move_for_move(game, seats, deepest, seed):
    rng, choose = np.random.default_rng(seed), Random(seed).choice
    orders, decks = (rng.permuted(np.tile(np.arange(n), (HANDS, 1)), axis=1) for n in (11, 52))
    counts = -np.sort(-rng.integers(50, size=(HANDS, 11, 8)))
    stacks = rng.integers(1, deepest, (HANDS, seats))
    tables = Tables(game, list("abcdefghijk"), counts, orders[:, :seats], decks[:, : 2 * seats + 5], stacks)
    tracked, deals = TableFeatures(tables), [tables.new_deal(hand) for hand in range(HANDS)]
    while True:
        assert list(map(offer, tables.states)) == [offer_of(deal.table) for deal in deals]
        if not len(hands := np.flatnonzero(tables.states["actor"] != NOBODY)):
            break
        views = [deals[hand].view() for hand in hands]
        if seed % 8 == 0:
            assert np.array_equal(tracked.rows(hands), list(map(features, views)))
        moves = [
            choose([v.fold(), v.call(), v.call(), v.raise_to(0), v.raise_pot(0.7), v.all_in()]) for v in views
        ]
        tracked.note(tables.act(hands, list(map(kind_of, moves)), [move.to for move in moves]))
        for hand, move in zip(hands, moves, strict=True):
            deals[hand].act(move)

    assert tables.nets(HANDS).tolist() == [deal.nets for deal in deals]
    added = np.zeros_like(counts)
    added[np.arange(HANDS)[:, None], orders[:, :seats]] = [deal.table.counts() for deal in deals]
    assert np.array_equal(tables.counts(HANDS), added)
    table = deals[0].table
    assert offer(history(table.setup, table.actions)[0][-1]) == offer_of(table)
