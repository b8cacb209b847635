"""Damaged hands, copies, filters and the owner."""

from dataclasses import replace
from decimal import Decimal
from itertools import permutations

import pytest
from sample_log import LINES, dealt_to, hand_text, log_text, save

from holdemml.parsers import Reading, read_hands
from holdemml.parsers.format import formats
from holdemml.parsers.reader import INTERNAL_ERROR, merge


@pytest.mark.parametrize(
    ("old", "new", "reason", "line"),
    [
        ("bodo: folds\nCy: calls $1\n", "Cy: calls $1\nbodo: folds\n", "Cy acts out of turn", 10),
        ("[8h 7h]", "[8h Kd]", "Kd appears twice", 1),
        ("Renée collected", "Cy collected", "wrong winner", 1),
        ("collected $6.90", "collected $6.89", "money does not balance", 1),
        ("Cy: calls $2", "Cy: calls $1.99", "1.99|does not balance", None),
        ("2024/03/09", "2024/13/09", "date|time", 1),
        ("Cy: calls $2", "Cy: dances", "unknown line", 15),
    ],
)
def test_damage_is_rejected_for_its_reason(tmp_path, old, new, reason, line):
    path = save(tmp_path / "log.txt", hand_text(1) + hand_text(2).replace(old, new) + hand_text(3))
    hands, summary = read_hands(path)
    [problem] = summary.problems
    assert [hand.id for hand in hands] == ["1", "3"]
    assert (problem.file, problem.hand) == (str(path), "2")
    assert any(words in problem.reason for words in reason.split("|")), problem
    assert problem.line == LINES + line if line else LINES < problem.line < 2 * LINES


@pytest.mark.parametrize("lines", range(1, 27))
def test_a_file_cut_short(tmp_path, lines):
    cut = "".join(hand_text(2).splitlines(keepends=True)[:lines])
    hands, summary = read_hands(save(tmp_path / "log.txt", hand_text(1) + cut))
    assert len(hands) == summary.rejected == 1
    assert "cut short" in summary.problems[0].reason


def test_a_fault_in_a_parser_costs_one_hand(tmp_path, monkeypatch):
    format = formats()["PokerStars"]
    parse = format.parse
    monkeypatch.setattr(format, "parse", lambda e, r: [][0] if "#2:" in e.text else parse(e, r))
    hands, summary = read_hands(save(tmp_path / "log.txt", log_text(3)))
    assert len(hands) == 2
    assert summary.problems[0].reason.startswith(INTERNAL_ERROR)


def test_copies_merge_alike_in_any_order(tmp_path):
    texts = [hand_text(1), dealt_to(hand_text(1), "bodo", "9d 2c"), dealt_to(hand_text(1), "Cy", "7h 8h")]
    paths = [save(tmp_path / f"{at}.txt", text) for at, text in enumerate(texts)]
    [first], summary = read_hands(*paths)
    assert summary.duplicates == 2
    assert {seat.name: ("".join(sorted(seat.cards)), seat.dealt) for seat in first.seats} == {
        "bodo": ("2c9d", True),
        "Cy": ("7h8h", True),
        "Renée": ("KsQs", False),
    }
    assert all(read_hands(*order)[0] == [first] for order in permutations(paths))


@pytest.mark.parametrize(
    "other",
    [
        hand_text(1).replace("5h", "4h"),
        hand_text(1).replace("6.90", "6.95").replace("0.35", "0.30"),
        dealt_to(hand_text(1), "bodo", "9d 4c"),
        hand_text(1).replace("[8h 7h]", "[8h 9d]"),
    ],
    ids=["board", "result", "holding", "one card in two hands"],
)
def test_a_conflict_is_reported_and_changes_nothing(tmp_path, other):
    first = save(tmp_path / "a.txt", dealt_to(hand_text(1), "bodo", "9d 2c"))
    hands, summary = read_hands(first, save(tmp_path / "b.txt", other))
    assert hands == read_hands(first)[0]
    assert summary.duplicates == 0
    assert [problem.reason[:8] for problem in summary.problems] == ["conflict"]


def test_a_copy_can_settle_an_unknown_payout(tmp_path):
    [known], _ = read_hands(save(tmp_path / "log.txt", hand_text(1)))
    hand = replace(known, payout="unknown", wins=[], fees=[])
    merge(hand, known)
    assert hand == known


def test_the_owner_is_inferred_or_given(tmp_path):
    def owners(**options):
        hands, _ = read_hands(path, reading=Reading(**options))
        return [None if hand.hero is None else hand.seats[hand.hero].name for hand in hands]

    path = save(tmp_path / "log.txt", hand_text(1) + dealt_to(hand_text(2), "bodo", "9d 2c"))
    assert owners() == owners(hero="nobody") == [None, "bodo"]
    assert owners(hero="Cy") == ["Cy", "bodo"]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"since": "2024-03-02"}, "23"),
        ({"until": "2024-03-02"}, "12"),
        ({"since": "2024-03-02T20:16"}, "3"),
        ({"stakes": (Decimal("0.5"),)}, "123"),
        ({"stakes": (Decimal(1),)}, ""),
        ({"table_size": (6,)}, "123"),
        ({"table_size": (9,)}, ""),
        ({"only_site": ("pokerstars",)}, "123"),
        ({"only_site": ("888",)}, ""),
    ],
)
def test_filters(tmp_path, options, kept):
    path = save(tmp_path / "log.txt", "".join(hand_text(day, day) for day in (1, 2, 3)))
    hands, summary = read_hands(path, reading=Reading(**options))
    assert "".join(hand.id for hand in hands) == kept
    assert summary.skipped["filtered out"] == 3 - len(kept)


def test_filters_come_before_the_play_is_read(tmp_path):
    path = save(tmp_path / "log.txt", hand_text(1).replace("bodo: folds", "nonsense"))
    _, summary = read_hands(path, reading=Reading(since="2025-01-01"))
    assert (summary.problems, summary.skipped) == ([], {"filtered out": 1})
