"""The PokerStars and ACPC writers, and anonymising."""

import pickle
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest
from corpus_check import nets_by_name, play_by_name
from sample_log import dealt_to, hand_text, log_text, save

from helpers import play_hands
from holdemml.agents.bots import built_in
from holdemml.engine import Game, replay
from holdemml.engine.game import standard_rules
from holdemml.parsers import read_hands
from holdemml.parsers.identity.anonymise import Anonymiser
from holdemml.parsers.writers import write_hands, writer_for
from holdemml.schema import Fee, Transfer, UsageError
from holdemml.schema.xml_out import hand_to_xml

VERSION_1 = Path(__file__).parent / "fixtures/holdemml/version-1.xml"
LIMIT = Game(small_blind=5, big_blind=10, rules=standard_rules("fixed"))


@pytest.fixture
def hand(tmp_path):
    return read_hands(save(tmp_path / "log.txt", dealt_to(hand_text(1), "bodo", "9d 2c")))[0][0]


@pytest.mark.parametrize("seats", [2, 3, 9])
@pytest.mark.parametrize(
    ("to", "game"),
    [
        ("pokerstars", Game()),
        ("pokerstars", Game(ante=10, straddle=200, rake=0.05, stack=900)),
        ("pokerstars", Game(rules=standard_rules("pot"))),
        ("pokerstars", LIMIT),
        ("acpc", Game()),
        ("acpc", Game(small_blind=1, big_blind=2, stack=30)),
        ("acpc", LIMIT),
    ],
)
def test_played_hands_read_back(tmp_path, to, game, seats):
    hands = play_hands([built_in()["random"]() for _ in range(seats)], 25, game=game)
    write_hands(hands, tmp_path / "out", to=to)
    back, summary = read_hands(tmp_path / "out")
    assert not summary.problems
    assert [(play_by_name(h), nets_by_name(h)) for h in back] == [
        (play_by_name(h), nets_by_name(h)) for h in hands
    ]


def test_a_pokerstars_hand_loses_nothing(tmp_path, hand):
    assert not write_hands([hand], tmp_path / "out.txt")
    assert read_hands(tmp_path / "out.txt")[0] == [hand]


def test_pokerkit_reads_the_pokerstars_text(tmp_path):
    pokerkit = pytest.importorskip("pokerkit")
    hands = play_hands([built_in()["random"]() for _ in range(3)], 12, game=Game(muck=False))
    write_hands([replace(hand, currency="USD") for hand in hands], tmp_path / "out.txt")
    text = (tmp_path / "out.txt").read_text(encoding="utf-8")
    for hand, theirs in zip(hands, pokerkit.HandHistory.from_pokerstars(text), strict=True):
        *_, end = theirs
        nets = {name: net for name, net in zip(theirs.players, end.payoffs, strict=True) if net}
        assert nets == nets_by_name(hand)


@pytest.mark.parametrize("kept", [False, True])
def test_cash_outs_are_written(tmp_path, hand, kept):
    seat = 2 if kept else 1
    hand.transfers = [Transfer("cash_out", seat, 500), Transfer("cash_out_fee", seat, -5)]
    hand.transfers += [Transfer("pot_kept", seat, -690)] * kept
    assert not write_hands([hand], tmp_path / "out.txt")
    assert read_hands(tmp_path / "out.txt")[0][0].nets() == hand.nets()


def test_two_boards_are_written(tmp_path):
    hand = replace(read_hands(VERSION_1)[0][1], transfers=[], fees=[])
    for second in [hand.boards[1], (*hand.board[:3], "Ad", "7s"), (*hand.board[:4], "Ad")]:
        hand.boards[1] = second
        write_hands([hand], tmp_path / "out.txt")
        assert read_hands(tmp_path / "out.txt")[0][0].boards == hand.boards


def test_what_cannot_be_held_is_counted(tmp_path, hand):
    hand.fees = [Fee("rake", 30), Fee("jackpot", 5)]
    lost = write_hands([hand, *read_hands(VERSION_1)[0][1:]], tmp_path / "out.txt")
    assert lost == {
        "fees other than rake, which are added to it": 1,
        "the whole hand: the house added money to the pot": 1,
        "the whole hand: the payout is unknown": 1,
    }


def test_repeated_ids_get_numbers_of_their_own(tmp_path):
    text = "STATE:0:f:2c3c|4d9s:50|-50:A|B\nSTATE:0:f:2c3c|4d8s:50|-50:A|B\n"
    lost = write_hands(read_hands(save(tmp_path / "log", text))[0], tmp_path / "out.txt")
    assert lost["the hand's own id"] == read_hands(tmp_path / "out.txt")[1].hands == 2


@pytest.mark.parametrize("to", ["pokerstars", "acpc"])
def test_a_name_cannot_add_a_line(tmp_path, to):
    [hand] = play_hands([built_in()["call"]()] * 2, 1, names=["A\nSeat 3: C ($1 in chips)", "B"])
    [lost] = write_hands([hand], tmp_path / "out", to=to)
    assert lost.startswith("the whole hand") and "name" in lost


def test_an_unknown_ending_lists_the_choices():
    with pytest.raises(UsageError, match=r"\.xml"):
        writer_for("hands.doc")


def test_anonymising_leaves_the_play_and_nothing_that_identifies():
    hand = read_hands(VERSION_1)[0][0]
    hand.tournament, hand.repairs = "5550123", ["a post by pike inferred"]
    before = deepcopy(hand)
    hidden = Anonymiser(b"one")(hand)
    replay(hidden)
    assert hand == before
    assert (hidden.actions, hidden.nets(), hidden.hero) == (hand.actions, hand.nets(), hand.hero)
    for fact in ["Mía", "otto", "pike", "A-17", "Alder", '"7001"', hand.key, "5550123", "21:15"]:
        assert fact not in hand_to_xml(hidden)


def test_names_are_consistent_under_one_secret_only(tmp_path):
    def names(anonymiser, hand):
        return {seat.name for seat in anonymiser(hand).seats}

    first, second = read_hands(save(tmp_path / "log.txt", log_text(2)))[0]
    anonymiser = Anonymiser.from_file(tmp_path / "secret")
    again = pickle.loads(pickle.dumps(Anonymiser.from_file(tmp_path / "secret")))
    assert names(anonymiser, first) == names(again, second) and len(names(again, first)) == 3
    assert anonymiser(first).key == again(first).key != again(second).key
    assert not names(Anonymiser(), first) & names(Anonymiser(), first)
    with pytest.raises(UsageError, match="16 characters"):
        Anonymiser.from_file(save(tmp_path / "weak", "abc"))


@pytest.mark.parametrize("to", ["xml", "pokerstars"])
def test_an_anonymised_hand_keeps_its_key_when_written(tmp_path, hand, to):
    hidden = Anonymiser()(hand)
    write_hands([hidden], tmp_path / "out", to=to)
    assert read_hands(tmp_path / "out")[0] == [hidden]


def stars_text(hand):
    return writer_for(Path("out.txt"), "pokerstars").write(hand).text


@pytest.mark.parametrize(
    ("time", "zone", "ending"),
    [
        ("2024-01-09T03:15:00", "UTC", "2024/01/09 03:15:00 UTC [2024/01/08 22:15:00 ET]"),
        ("2024-07-09T20:15:00", "UTC", "2024/07/09 20:15:00 UTC [2024/07/09 16:15:00 ET]"),
        ("2024-03-20T20:15:00", "CET", "2024/03/20 20:15:00 CET [2024/03/20 15:15:00 ET]"),
        ("2024-03-20T20:15:00", "ET", " - 2024/03/20 20:15:00 ET"),
    ],
)
def test_pokerstars_text_ends_its_title_with_eastern_time_as_fpdb_expects(hand, time, zone, ending):
    assert stars_text(replace(hand, time=time, zone=zone)).splitlines()[0].endswith(ending)


def test_a_cash_out_has_a_fee_even_of_nothing_as_fpdb_expects(hand):
    text = stars_text(replace(hand, transfers=[Transfer("cash_out", 1, 100)]))
    assert "Cy cashed out the hand for $1 | Cash Out Fee $0\n" in text


@pytest.mark.parametrize(
    ("table", "written"), [("Larch", "77 1"), ("Sunday Big(77)#012", "77 012"), ("77 3", "77 3")]
)
def test_a_tournaments_table_is_its_number_and_the_tables_as_hhp_expects(hand, table, written):
    assert f"\nTable '{written}' 6-max" in stars_text(
        replace(hand, tournament="77", currency="chips", table=table)
    )
