from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdemml.engine import Game, spot
from holdemml.engine.game import standard_rules
from holdemml.engine.spot import line_of, matches, parse_line, play_line
from holdemml.engine.table import Table
from holdemml.schema import UsageError


def test_a_line_gives_the_view_of_the_seat_to_act():
    view = spot("btn R2.5, bb c/x b40%", board="Ks 7d 2c", cards="ahkd")
    assert (view.setup.names[view.seat], view.round, view.cards) == ("BB", 1, ("Ah", "Kd"))
    assert (view.pot, view.to_call, view.stack) == (550 + 220, 220, 9750)
    assert spot("CO r3 BB", stack=40).stack == 3900
    assert spot("BTN c /", board="Ks7d2c").pot == 250  # the small blind folds, and the big blind checks
    assert spot("SB r100%", seats=2).to_call == 200


@pytest.mark.parametrize(
    ("line", "word", "cause"),
    [
        ("BTN r2.5 BB x", "BB x", "cannot check"),
        ("BTN r1.5", "BTN", "2 to 100 bb"),
        ("BTN r2.5 BB c x", "x", "write /"),
        ("BTN r2.5 BB c / BTN b50%", "BTN b", "BB's turn"),
        ("BTN r2.5 BB c / x / x", " x", "BTN has yet to act"),
        ("BTN r2.5 CO c", "CO", "has folded"),
        ("UTG+2 r3", "UTG", "no UTG+2"),
        ("BTN r 2.5", "2.5", "not a move"),
        ("BTN r2.5 /", "/", "say who calls"),
        ("BTN a BB c / x", "x", "betting is over"),
        ("BTN BB c", "BTN", "no move"),
    ],
)
def test_an_impossible_line_is_pointed_at(line, word, cause):
    with pytest.raises(UsageError) as raised:
        spot(line)
    message, _, pointer = str(raised.value).splitlines()
    assert cause in message
    assert len(pointer) - 3 == (line.rindex("x") if word == " x" else line.index(word))


@pytest.mark.parametrize(
    ("cards", "cause"),
    [({}, "give 3"), ({"board": "KsKs2c"}, "twice"), ({"board": "Ks7d2c", "cards": "KsAh"}, "both")],
)
def test_impossible_cards_are_named(cards, cause):
    with pytest.raises(UsageError, match=cause):
        spot("BTN r2.5 BB c /", **cards)


@settings(max_examples=150)
@given(st.integers(2, 10), st.sampled_from(["no", "pot", "fixed"]), st.booleans(), st.integers(0, 10**6))
def test_any_betting_is_printed_read_back_and_found(seats, limit, straddle, seed):
    game, rng = Game(rules=standard_rules(limit), straddle=200 * straddle, ante=10), Random(seed)
    table = Table(game.setup(list("abcdefghij")[:seats]))
    while table.actor is not None:
        view = table.view((), ())
        table.act(rng.choice([view.fold(), view.call(), view.call(), view.raise_pot(2 * rng.random() ** 2)]))
    some = table.actions[: rng.randrange(len(table.actions) + 1)]
    assert play_line(line_of(table.setup, some, exact=True), game, seats).actions == some
    assert matches(parse_line(line_of(table.setup, some)), table.setup, table.actions) == len(some)


@pytest.mark.parametrize(
    ("search", "covered"),
    [
        ("", 0),
        ("r c /", 6),
        ("BTN r BB", 5),
        ("BTN r2-3 BB c / x b25-40%", 8),
        ("BTN r / x", None),
        ("CO r", None),
        ("BTN r3", None),
        ("BTN r BB c / x b50%", None),
        ("BTN r BB c / x b a", 9),
        ("BTN r BB c / x b r f /", None),
    ],
)
def test_a_search_is_a_beginning(search, covered):
    table = play_line("BTN r2.5 BB c / x b1.8 a f", Game(), 6)
    assert matches(parse_line(search), table.setup, table.actions) == covered
