"""Hands small enough to count on paper. Seats run small blind, big blind, ..., button."""

from dataclasses import replace

import pytest

from holdemml.engine import Counts, Game, Move, replay
from holdemml.engine.deal import as_seen_by
from holdemml.engine.stats.all_in_ev import seat_results
from holdemml.engine.stats.hud import chances, positions
from holdemml.engine.table import Table
from holdemml.schema import Post, Transfer
from paper_hands import deal

CHECKED_DOWN = " c c c c c c"


def had(name, moves, stacks=(500,) * 4, against=None, **game):
    """Who had the chance of a statistic, and whether they took it."""
    hand = deal(list(stacks), moves, **game).hand()
    return {
        seat: found[name] for seat, found in enumerate(chances(hand, replay(hand), against)) if name in found
    }


@pytest.mark.parametrize(
    ("seats", "names"),
    [
        (2, "BB BTN"),
        (3, "SB BB BTN"),
        (6, "SB BB UTG HJ CO BTN"),
        (9, "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"),
    ],
)
def test_positions(seats, names):
    assert positions(seats, Game().setup(list("abcdefghi")[:seats]).posts) == names.split()


def test_vpip_leaves_out_a_walk_and_a_checked_blind():
    assert had("vpip", "f f f") == {0: False, 2: False, 3: False}
    assert had("vpip", "c f f c" + CHECKED_DOWN) == {0: False, 1: False, 2: True, 3: False}


def test_pfr_needs_the_chance_to_raise():
    assert had("pfr", "500 f f c") == {2: True}
    assert had("pfr", "30 f f f") == {0: False, 1: False, 2: True, 3: False}


def test_three_bet_is_a_raise_over_exactly_one_raise():
    assert had("three_bet", "30 c 120 f f f") == {3: False, 0: True}


def test_fold_to_three_bet_is_the_openers():
    assert had("fold_to_three_bet", "30 c 120 f f f") == {2: True}
    assert had("fold_to_three_bet", "30 90 f f 300 f") == {2: False}
    assert had("fold_to_three_bet", "30 90 300 f f f") == {}


def test_a_steal_is_a_first_raise_from_late_position_with_nobody_in():
    assert had("steal", "f f 25 f f", [500] * 5) == {3: False, 4: True}
    assert had("steal", "c 40 f f f f", [500] * 5) == {}


def test_a_raise_over_a_newcomer_who_posted_is_no_steal():
    setup = Game(small_blind=5, big_blind=10).setup(list("abcd"), stacks=[500] * 4)
    table = Table(setup._replace(posts=(*setup.posts, Post(2, "extra", 10))))
    actions = [table.act(move) for move in (Move("call"), Move("raise", 40), *[Move("fold")] * 3)]
    hand = replace(deal([500] * 4, "f f f").hand(), posts=list(table.setup.posts), actions=actions)
    assert [found.get("steal") for found in chances(hand, table)] == [None, None, False, None]
    assert not any("blind_defence" in found for found in chances(hand, table))


def test_blind_defence_is_against_a_steal_alone():
    assert had("blind_defence", "f 25 f 90 f") == {0: False, 1: True}
    assert had("blind_defence", "25 f f f f", [500] * 5) == {}


def test_a_c_bet_needs_the_last_raiser_to_be_first_in():
    assert had("c_bet", "f 25 f c c 30 f") == {3: True}
    assert had("c_bet", "f 25 f c" + CHECKED_DOWN) == {3: False}
    assert had("c_bet", "f 25 f c 30 90 f") == {}


def test_fold_to_c_bet_ends_at_a_raise():
    assert had("fold_to_c_bet", "c 40 c c c c c c 50 f 150 f f") == {0: True, 1: False}


def test_a_limp_is_a_call_of_the_blind_and_the_big_blind_has_none():
    assert had("limp", "c f c c c c c c c c c c c") == {2: True, 3: False, 0: True}
    assert had("limp", "30 c f f" + CHECKED_DOWN) == {2: False}


def test_a_cold_call_is_by_one_with_nothing_in_the_pot():
    assert had("cold_call", "30 c f c c c c c c c c c c") == {3: True}
    assert had("cold_call", "c 40 f f c" + CHECKED_DOWN) == {}


def test_a_squeeze_is_a_three_bet_over_a_caller():
    assert had("squeeze", "30 c f 120 f f") == {0: False, 1: True}
    assert had("squeeze", "c 40 f 120 f f") == {}


def test_four_bets_and_folds_to_them():
    assert had("four_bet", "30 90 f f 250 f") == {0: False, 1: False, 2: True}
    assert had("fold_to_four_bet", "30 90 f f 250 f") == {3: True}
    assert had("fold_to_four_bet", "30 90 250 f f c" + CHECKED_DOWN) == {3: False}
    assert had("four_bet", "30 500 f f f") == {}


def test_barrels_go_on_from_a_c_bet_that_was_only_called():
    moves = "f 25 f c c 30 c c 60 c c 120 f"
    assert [had(name, moves) for name in ("turn_barrel", "river_barrel")] == [{3: True}] * 2
    assert [had(f"fold_to_{name}_barrel", moves) for name in ("turn", "river")] == [{1: False}, {1: True}]
    assert had("turn_barrel", "f 25 f c c 30 c c c c 50 f") == {3: False}
    assert had("river_barrel", "f 25 f c c 30 c c c c 50 f") == {}
    assert had("turn_barrel", "f 25 f c c c c 30 f") == {}
    assert had("turn_barrel", "f 25 f c c 30 90 c c 50 f") == {}
    assert had("turn_barrel", "f 25 f c c 30 c 50 f") == {}


def test_a_donk_bet_comes_before_the_raisers_turn():
    assert had("donk_bet", "f 25 c c c 30 f f") == {0: False, 1: True}
    assert had("donk_bet", "f c f 40 c c 30 f") == {}
    assert had("donk_bet", "f 25 c c 30 f", [500, 500, 500, 25]) == {}


def test_a_check_raise_in_any_round_counts_once():
    assert had("check_raise", "f 25 f c c 30 c c 60 180 f") == {1: True}
    assert had("check_raise", "f 25 f c c 30 f") == {1: False}
    assert had("check_raise", "f 25 f c 30 90 200 f") == {}


def test_a_river_raise_is_of_the_first_bet():
    assert had("river_raise", "f 25 f c c c c c 30 90 300 f") == {3: True}
    assert had("river_raise", "f 25 f c c c c c 475 c") == {}


def test_against_one_seat_only_its_bets_are_answered_and_only_while_it_is_in():
    assert had("fold_to_three_bet", "30 90 f f f", against=3) == {2: True}
    assert had("fold_to_three_bet", "30 90 f f f", against=1) == {}
    assert had("vpip", "30 f c f" + CHECKED_DOWN, against=3) == {2: True, 3: False}
    assert had("went_to_showdown", "30 f c f" + CHECKED_DOWN, against=3) == {}


def test_showdowns_are_counted_among_those_who_saw_the_flop():
    moves = "c f c c 10 c f c c c c"
    assert had("went_to_showdown", moves) == {0: True, 1: True, 2: False}
    assert had("won_at_showdown", moves) == {0: True, 1: False}


def test_aggression_is_bets_and_raises_over_calls_in_all_rounds():
    counts = replay(deal([500] * 2, "30 c 20 60 c c c 50 c").hand()).counts()
    assert [seat.af for seat in counts] == [2 / 2, 2 / 1]
    assert Counts(vpip_chances=100, vpips=28, raises=5, calls=5).style == "tight-passive"
    assert Counts(vpip_chances=100, vpips=29, raises=6, calls=5).style == "loose-aggressive"


def test_fees_are_shared_by_what_each_put_in():
    hand = deal([500] * 3, "c f c 20 c c c c c", rake=0.2).hand()
    assert [seat.fee for seat in seat_results(hand, replay(hand))] == pytest.approx([1, 6, 6])


def test_an_all_in_counts_at_its_equity():
    # Kings have two outs among 44 rivers, for a pot of 200.
    hand = deal([100] * 2, "c c c c 90 c").hand()
    results = seat_results(hand, replay(hand))
    assert [seat.net for seat in results] == [100, -100]
    assert [seat.all_in_net for seat in results] == pytest.approx([200 * 42 / 44 - 100, 200 * 2 / 44 - 100])


def test_insurance_is_left_out_of_the_all_in_result_and_a_bounty_is_not():
    hand = deal([100] * 2, "c c c c 90 c", board="2c3d7c8dKd").hand()
    hand.transfers = [Transfer("insurance", 0, -4), Transfer("insurance", 0, 80), Transfer("bounty", 1, 7)]
    results = seat_results(hand, replay(hand))
    assert [seat.net for seat in results] == [-24, 107]
    assert [seat.all_in_net for seat in results] == pytest.approx([200 * 42 / 44 - 100, 200 * 2 / 44 - 93])


def test_an_all_in_with_a_hidden_hand_keeps_its_result():
    hand = as_seen_by(deal([100] * 2, "c c c c 90 c").hand(), None)
    hand.seats[1].cards = hand.seats[1].shown = ()
    assert [seat.all_in_net for seat in seat_results(hand, replay(hand))] == [100, -100]
