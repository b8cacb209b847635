import random
from itertools import combinations

import numpy as np
import pytest

from holdemml.engine.cards import DECK, HOLDING_INDEX, HOLDINGS, parse_cards, possible
from holdemml.engine.strength.cache import FlopStore
from holdemml.engine.strength.evaluator import board_ranks, card_mask
from holdemml.engine.strength.hand_strength import (
    EHS,
    HS,
    board_strength,
    hand_strength,
    holding_strength,
    strength_table,
    strengths,
)


def brute_force(cards, board):
    """The published algorithm: tally behind, tied and ahead, now and at the river."""
    own = HOLDING_INDEX[cards]
    now = board_ranks(board)
    tally, rivers = np.zeros((3, 3)), []
    for more in combinations([card for card in DECK if card not in cards + board], 5 - len(board)):
        live, last = possible(cards + board + more), board_ranks(board + more)
        before, after = np.sign(now[own] - now[live]) + 1, np.sign(last[own] - last[live]) + 1
        tally += np.bincount(3 * before + after, minlength=9).reshape(3, 3)
        rivers.append(after.mean() / 2)
    behind, tied, ahead = tally.sum(axis=1)
    ppot = (tally[0, 2] + tally[0, 1] / 2 + tally[1, 2] / 2) / (behind + tied / 2 or 1)
    npot = (tally[2, 0] + tally[2, 1] / 2 + tally[1, 0] / 2) / (ahead + tied / 2 or 1)
    rivers = np.array(rivers)
    hs = (ahead + tied / 2) / tally.sum()
    return [hs, rivers.mean(), (rivers**2).mean(), (rivers >= 0.95).mean(), ppot, npot]


def test_published_example():
    cards, board = parse_cards("AdQc"), parse_cards("3h4cJh")
    assert hand_strength(cards, board) == pytest.approx((0.5851, 0.2083, 0.2737, 0.5114), abs=5e-5)
    assert hand_strength(cards, board, opponents=5).hs == pytest.approx(0.069, abs=5e-4)


@pytest.mark.parametrize(
    "text",
    [
        "2c7dKs",
        "3h4cJh",
        "9s8s7s",
        "5c5d5h",
        "AhKh2c2d",
        "9s8s7s2s",
        "4c4d4h4s",
        "AsKsQsJsTs",
        "2c3c9cJdJh",
        "2c3c9cJcKc",
        "Th9h8h2d",
        "QcQdQh",
    ],
)
def test_tables_and_single_holdings_agree_with_brute_force(text):
    board = parse_cards(text)
    table, live = strength_table(board), possible(board)
    assert table.shape == (1326, 6) and table.dtype == np.float32
    assert not table[~live].any()
    assert table[live][:, [HS, EHS]].mean(axis=0, dtype=float) == pytest.approx(0.5)
    for index in random.Random(text).sample(np.flatnonzero(live).tolist(), 5 if len(board) == 3 else 40):
        cards = HOLDINGS[index]
        expected = brute_force(cards, board)
        assert table[index] == pytest.approx(expected, abs=1e-6)
        assert (holding_strength(cards[::-1], board[::-1]) == table[index]).all()
        assert hand_strength(cards, board) == pytest.approx([expected[i] for i in (0, 4, 5, 1)])


def test_before_the_flop_strength_is_percentile_and_equity():
    aces = ("Ac", "Ad")
    assert hand_strength(aces) == pytest.approx((1 - 3 / 1326, 0, 0, 0.8520), abs=1e-4)
    assert holding_strength(aces)[[HS, EHS]] == pytest.approx([1 - 3 / 1326, 0.8520], abs=1e-4)
    assert strength_table()[:, HS].mean() == pytest.approx(0.5)


@pytest.mark.parametrize("board", ["", "2c7dKs", "2c7dKs9h", "2c7dKs9hTh"])
def test_shared_tables_cannot_be_changed(board):
    assert not board_strength(parse_cards(board))[0].flags.writeable


@pytest.mark.parametrize("function", [hand_strength, holding_strength])
@pytest.mark.parametrize(
    ("cards", "board", "reason"),
    [("Ad", "", "two"), ("AdQc", "2c3c", "3, 4 or 5"), ("AdQc", "Ad2c3c", "both")],
)
def test_impossible_spots_are_refused(function, cards, board, reason):
    with pytest.raises(ValueError, match=reason):
        function(parse_cards(cards), parse_cards(board))


def test_many_boards_at_once_are_each_alone():
    spots = [random.Random(seed).sample(DECK, 2 + (0, 3, 3, 4, 5)[seed % 5]) for seed in range(100)]
    boards = np.array([card_mask(cards[2:]) for cards in spots])
    found = strengths(boards, np.array([HOLDING_INDEX[tuple(cards[:2])] for cards in spots]))
    assert (found == [strength_table(cards[2:])[HOLDING_INDEX[tuple(cards[:2])]] for cards in spots]).all()


def test_a_saved_table_is_read_back_unchanged_and_the_file_stays_under_60_mb(tmp_path, monkeypatch):
    cold = FlopStore(tmp_path).table(1754)
    monkeypatch.delattr("holdemml.engine.strength.cache.count_strength")
    assert (FlopStore(tmp_path).table(1754) == cold).all()
    assert FlopStore(tmp_path).path.stat().st_size < 60e6


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:40_000],
        lambda data: data[:40_000] + bytes(4096) + data[44_096:],
        lambda data: bytes(len(data)),
        lambda data: data[len(data) // 2 :] + data[: len(data) // 2],
    ],
)
def test_a_damaged_table_is_noticed_and_rebuilt(tmp_path, damage):
    store = FlopStore(tmp_path)
    expected = [store.table(place) for place in (0, 1)]
    whole = store.path.read_bytes()
    store.path.write_bytes(damage(whole))
    assert np.array_equal([FlopStore(tmp_path).table(place) for place in (0, 1)], expected)
    assert store.path.read_bytes() == whole


def test_a_store_works_without_its_folder(tmp_path):
    assert (FlopStore(tmp_path / "missing").table(900) == FlopStore(tmp_path).table(900)).all()
