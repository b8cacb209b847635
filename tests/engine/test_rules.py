"""Each test is named after a rule. Blinds are 5 and 10; seat 0 is the small blind unless heads-up."""

import runpy
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdemml.engine import Game, Move, decisions, replay
from holdemml.engine.deal import Deal, shuffle
from holdemml.engine.game import standard_rules
from holdemml.engine.table import Table
from holdemml.schema import Post, RuleError, Rules
from paper_hands import deal


def offer(hand):
    view = hand.view()
    return view.seat, view.to_call, view.min_raise, view.max_raise


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop():
    assert offer(deal([100, 100])) == (1, 5, 20, 100)
    assert offer(deal([100, 100], "c c")) == (0, 0, 10, 90)


def test_heads_up_a_table_may_put_the_button_on_the_big_blind():
    rules = Rules(button_posts_small_blind=False)
    assert offer(deal([100, 100], rules=rules)) == (0, 5, 20, 100)
    assert deal([100, 100], "c c", rules=rules).actor == 0


def test_the_big_blind_may_raise_a_limped_pot():
    assert offer(deal([100] * 3, "c c")) == (1, 0, 20, 100)


def test_action_starts_left_of_the_straddle_and_the_straddler_may_raise():
    assert offer(deal([200] * 4, straddle=20)) == (3, 20, 40, 200)
    assert offer(deal([200] * 4, "c c c", straddle=20)) == (2, 0, 40, 200)
    assert deal([200] * 4, straddle=20, rules=Rules(straddle_sets_raise=False)).view().min_raise == 30


def test_a_dead_post_is_in_the_pot_but_does_not_count_toward_a_call():
    setup = Game(small_blind=5, big_blind=10, stack=100).setup(list("abcd"))
    table = Table(setup._replace(posts=(*setup.posts, Post(2, "extra", 10, 5))))
    assert (table.actor, table.to_call, table.pot, table.max_raise) == (2, 0, 30, 95)


def test_the_least_raise_is_the_last_full_one():
    assert deal([500] * 3, "35").view().min_raise == 60
    with pytest.raises(RuleError, match="less than the minimum"):
        deal([500] * 3, "35 59")


def test_a_dealer_may_take_a_raise_of_any_size_and_still_offers_the_usual():
    lax = Rules(any_raise_size=True)
    assert offer(deal([500] * 3, "35 36", rules=lax)) == (1, 26, 61, 500)
    assert deal([500] * 3, "35", rules=lax._replace(limit="fixed")).view().min_raise == 45
    for moves in ("35 35", "501"):
        with pytest.raises(RuleError):
            deal([500] * 3, moves, rules=lax)


def test_a_short_stack_opposite_does_not_lower_the_least_raise():
    assert deal([35, 500], "c 30").view().min_raise == 50
    assert deal([35, 500], "c 30", rules=Rules(short_raise_may_cover=True)).view().min_raise == 35


def test_a_short_all_in_must_be_called_but_does_not_reopen_the_betting():
    assert offer(deal([40, 500, 500], "30 40 c")) == (2, 10, 0, 0)
    assert deal([40, 500, 500], "30 40 c", rules=Rules(short_all_in_reopens=True)).view().min_raise == 50
    with pytest.raises(RuleError, match="not open"):
        deal([40, 500, 500], "30 40 c 100")


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_the_betting():
    assert offer(deal([50, 500, 500, 40], "30 40 50 c")) == (2, 20, 70, 500)


def test_a_short_big_blind_still_sets_the_full_price():
    assert offer(deal([100, 4, 100])) == (2, 10, 20, 100)


def test_pot_limit_allows_the_call_and_then_the_pot():
    rules = Rules("pot")
    assert deal([999] * 3, rules=rules).view().max_raise == 35
    assert deal([999] * 3, "35", rules=rules).view().max_raise == 115
    with pytest.raises(RuleError, match="more than the limit"):
        deal([999] * 3, "36", rules=rules)


def test_fixed_limit_doubles_the_bet_on_the_turn_and_caps_at_four_bets():
    rules = standard_rules("fixed")
    assert offer(deal([999] * 2, "20 30 40", rules=rules)) == (0, 10, 0, 0)
    assert offer(deal([999] * 2, "c c c c", rules=rules)) == (0, 0, 20, 20)


def test_in_fixed_limit_half_a_bet_counts_and_less_is_completed():
    rules = standard_rules("fixed")
    assert deal([15, 999, 999], "c c c 5", rules=rules).view().min_raise == 15
    assert deal([14, 999, 999], "c c c 4", rules=rules).view().min_raise == 10


def test_in_fixed_limit_a_site_may_round_half_a_bet_up_before_raising_it():
    rules = standard_rules("fixed")
    assert deal([16, 999, 999], "c c c 6 20", rules=rules).view().min_raise == 30
    with pytest.raises(RuleError, match="more than the limit"):
        deal([14, 999, 999], "c c c 4 20", rules=rules)


def test_a_capped_player_is_all_in():
    assert deal([900, 900], "200 c", rules=Rules(cap=200)).nets == [200, -200]


def test_side_pots_go_by_commitment_and_the_uncalled_bet_returns():
    hand = deal([20, 50, 100, 300], "100 300 c c")
    assert [(pot.amount, pot.seats) for pot in hand.pots] == [
        (80, (0, 1, 2, 3)),
        (90, (1, 2, 3)),
        (100, (2, 3)),
    ]
    assert hand.nets == [60, 40, 0, -100]


def test_a_folded_player_pays_in_but_cannot_win():
    assert deal([100] * 3, "30 c c f c c c c c c").nets == [-30, 60, -30]


def test_a_player_short_of_the_ante_wins_only_that_much_from_each():
    assert deal([2, 100, 100], "c c c c c c c c", ante=3).nets == [4, 9, -13]


def test_the_odd_chip_goes_to_the_first_winner_left_of_the_button():
    hand = deal([100] * 3, "c f c c c c c c c", holdings="7h2d AsKh AhKs")
    assert hand.nets == [-5, 3, 2]


def test_a_tie_for_the_main_pot_leaves_the_side_pot_whole():
    assert deal([20, 60, 60], "60 c c", holdings="AsKh AhKs QsJh").nets == [10, 50, -60]


def test_rake_is_capped_and_not_taken_before_the_flop():
    assert deal([500] * 2, "100 f", rake=0.05).nets == [-10, 10]
    assert deal([500] * 2, "500 c", rake=0.05, rake_cap=30).nets == [470, -500]


def test_an_illegal_move_changes_nothing():
    hand = deal([100] * 3)
    before = hand.view()
    for move in (Move("raise", 101), Move("raise", 11), Move("shove")):
        with pytest.raises(RuleError):
            hand.act(move)
    assert hand.view() == before


@given(
    stacks=st.lists(st.integers(1, 300), min_size=2, max_size=10),
    limit=st.sampled_from(["no", "pot", "fixed"]),
    ante=st.sampled_from([0, 3]),
    straddle=st.sampled_from([0, 20]),
    seed=st.integers(0, 10**6),
)
def test_a_dealt_hand_conserves_chips_and_replays_to_the_same_views(stacks, limit, ante, straddle, seed):
    rng = Random(seed)
    rules = standard_rules(limit)
    game = Game(small_blind=5, big_blind=10, ante=ante, straddle=straddle, rake=0.05, rules=rules)
    hand = Deal(
        game, game.setup(list("abcdefghij")[: len(stacks)], stacks=stacks), *shuffle(len(stacks), rng)
    )
    views = []
    while hand.actor is not None:
        view = hand.view()
        views.append(view)
        hand.act(rng.choice([view.fold(), view.call(), view.call(), view.raise_pot(0.5), view.all_in()]))
    record = hand.hand("1")
    assert sum(hand.nets) == -hand.rake
    assert all(net >= -stack for net, stack in zip(hand.nets, stacks, strict=True))
    assert replay(record).actions == record.actions
    assert record.nets() == hand.nets
    logged = views[0].setup._replace(rake=0.0) if views else None  # a log gives fees, but not their rate
    assert [view for view, _ in decisions(record)] == [view._replace(setup=logged) for view in views]


@pytest.mark.slow
def test_every_difference_from_pokerkit_has_a_rule():
    peer = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "rules.py"))
    found = peer["differences"](150)
    assert found["agree"] > 120
    assert not [kind for kind in found if kind.startswith("unexplained")]
