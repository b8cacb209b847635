import random
from itertools import combinations

import numpy as np
import pytest

from holdemml.engine.cards import DECK, HOLDING_INDEX, HOLDINGS, parse_cards, possible
from holdemml.engine.strength.cache import StrengthStore
from holdemml.engine.strength.evaluator import board_ranks
from holdemml.engine.strength.hand_strength import (
    EHS,
    HS,
    board_strength,
    hand_strength,
    holding_strength,
    strength_table,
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
    ["2c7dKs", "3h4cJh", "9s8s7s", "5c5d5h", "AhKh2c2d", "9s8s7s2s", "4c4d4h4s", "AsKsQsJsTs", "2c3c9cJdJh"],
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


def test_stores_cover_every_board_in_under_500_mb(tmp_path):
    stores = [StrengthStore(tmp_path, size) for size in (3, 4)]
    assert [len(store.boards) for store in stores] == [1755, 16432]
    assert sum(store.path.stat().st_size for store in stores) < 500e6


def test_a_saved_table_is_read_back_unchanged(tmp_path, monkeypatch):
    cold = StrengthStore(tmp_path, 3).table(1754)
    monkeypatch.delattr("holdemml.engine.strength.cache.count_strength")
    assert (StrengthStore(tmp_path, 3).table(1754) == cold).all()


def test_a_store_survives_a_cut_file_and_a_missing_folder(tmp_path):
    store = StrengthStore(tmp_path, 3)
    expected = store.table(900)
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy" / store.path.name).write_bytes(store.path.read_bytes()[:10_000])
    assert (StrengthStore(tmp_path / "copy", 3).table(900) == expected).all()
    assert (StrengthStore(tmp_path / "missing", 3).table(900) == expected).all()
