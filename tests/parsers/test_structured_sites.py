"""iPoker, PokerNow, PHH and Open Hand History: what their fixtures' results alone do not show."""

import json
import warnings
from decimal import Decimal
from pathlib import Path

import pytest
from corpus_check import nets_by_name, play_by_name
from sample_log import save

from helpers import play_hands
from holdemml.agents.bots import built_in
from holdemml.engine import Game
from holdemml.engine.game import standard_rules
from holdemml.parsers import read_hands
from holdemml.parsers.writers import write_hands, writers
from holdemml.schema import Fee, Post, Rules
from paper_hands import deal

FOLDER = Path(__file__).parent / "fixtures"
IPOKER, NOW, PHH, OHH = "ipoker/sessions.xml", "pokernow/home.csv", "phh/hands.phhs", "ohh/hands.ohh"
GAMES = [
    Game(),
    Game(ante=10, straddle=200, rake=0.05, stack=900),
    Game(small_blind=5, big_blind=10, rules=standard_rules("fixed")),
]


@pytest.mark.parametrize(
    ("fixture", "at", "old", "new", "reason"),
    [
        (IPOKER, 0, 'bet="€1.40"', 'bet="€1.50"', "is said to bet"),
        (IPOKER, 0, 'win="€4.26"', 'win="€3.26"', "cannot be the rake"),
        (IPOKER, 0, 'type="4"', 'type="44"', "unknown action"),
        (IPOKER, 1, "SQ DQ", "S7 D4", "wrong winner"),
        (IPOKER, 4, 'win="650"', 'win="649"', "cannot be the rake"),
        (IPOKER, 0, "?>\n", '?><!DOCTYPE a [<!ENTITY b "c">]>\n', "DTD"),
        (NOW, 0, "collected 14", "collected 13", "does not balance"),
        (NOW, 0, "bets 10", "bets " + "1" * 5000, "longer than the limit"),
        (NOW, 0, "-- ending hand #1 --", "#NAME?", "a spreadsheet took rows for formulas"),
        (NOW, 0, "♥", "?", "save it as UTF-8"),
        (NOW, 0, "♥", "â™¥", "save it as UTF-8"),
        (PHH, 0, "[199, 166, 64]", "[199, 150, 64]", "cannot be the rake"),
        (PHH, 0, "[199, 166, 64]", "[199, 134.5, 95.5]", "wrong winner"),
        (PHH, 1, ", 'p1 f']", "]", "cut short"),
        (PHH, 3, "[0, 0, 13, 0]", "[0, 0, 12.9, 0]", "cannot be the rake"),
        (OHH, 0, '"amount": 2.4}', '"amount": 2.5}', "the rules give a call to 2.60"),
        (OHH, 0, '"win_amount": 4.99', '"win_amount": 4.98', "does not balance"),
        (OHH, 0, '"Bet"', '"Wager"', "unknown action"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_rejected(read, fixture, at, old, new, reason):
    assert reason in read(fixture, (old, new))[at]


@pytest.mark.parametrize(
    ("fixture", "old", "new"),
    [
        (IPOKER, "</game>\n", ""),
        (IPOKER, "\n", ""),
        (IPOKER, "&amp;", "&"),
        (IPOKER, 'win="€4.26" bet="€2.90"', 'win="€2.76" bet="€1.40"'),
        (IPOKER, "11.02.2023", "11/02/2023"),
        (PHH, "'p3 cbr 6', ", "'', 'p3   cbr 6.0 # why not', "),
        (PHH, "hand = ", "_private = 1\nunknown = 'x'\nhand = "),
        (OHH, '"player_wins"', '"players_wins"'),
        (OHH, '"table_size": 6', '"table_size": "6"'),
        (OHH, '"cards": []', '"cards": ""'),
        (OHH, ":00Z", ":00"),
        (NOW, """made5up)  (No Limit Texas Hold'em) (dealer: ""Ann @ aa11"")""", "made5up) (dead button)"),
        (OHH, '"table_size": 6', '"table_size": 6.0'),
        (NOW, "T20:00:00.000Z", "T15:00:00.000-05:00"),
        (OHH, "4.99", "4.9899997711"),
        (OHH, "}}\n\n", "}}"),
    ],
)
def test_other_forms_give_the_same_hands(read, fixture, old, new):
    assert read(fixture, (old, new)) == read(fixture)


def test_rake_that_is_not_stated_is_inferred_or_unknown(read):
    assert read(IPOKER)[0].fees == [Fee("rake", 14, "inferred")]
    assert [hand.fees for hand in read(PHH)[:2]] == [
        [Fee("rake", 150, "inferred")],
        [Fee("rake", None, "unknown")],
    ]
    assert read(OHH, ('"rake": 0.26, ', ""))[0].fees == [Fee("rake", 26, "inferred")]


def test_ipoker_cards_are_dealt_only_to_the_owner(read):
    hand = read(IPOKER)[1]
    known = {seat.name: (seat.cards, hand.seen(at)) for at, seat in enumerate(hand.seats) if seat.cards}
    assert known == {"Marlowe": (("Jh", "Jd"), "dealt"), "tin&tack": (("Qs", "Qd"), "showdown")}
    assert Post(2, "extra", 20, 10) in hand.posts


def test_phh_heads_up_blinds_are_reversed(read):
    assert sorted(read(PHH)[1].posts) == [Post(0, "big_blind", 200), Post(1, "small_blind", 100)]


def test_phh_unknown_cards_never_replace_known_ones(read):
    hand = read(PHH, ("'p3 sm AsAd'", "'p3 sm AsAd', 'p3 sm ????'"), ("'p2 sm ????'", "'p2 sm 7c7d'"))[2]
    assert (hand.payout, nets_by_name(hand)["Noé"], hand.seats[0].stack) == ("derived", 17, None)


def test_cards_in_an_observed_deal_were_shown(read):
    observed = ("hand = 6102", "hand = 6102\ntable = 'HandHQ'")
    assert "hides an all-in" in read(PHH, observed)[1]
    hand = read(PHH, observed, ("7c2d", "????"))[1]
    assert (hand.hero, hand.seen(1)) == (None, "free")


def test_logs_that_name_no_site_take_the_one_given(read):
    assert [hand.site for hand in read(PHH, site="Club")[1:3]] == ["Full Tilt", "Club"]


def test_pokernow_rows_may_come_in_any_order(tmp_path):
    header, *rows = (FOLDER / NOW).read_text(encoding="utf-8").splitlines(keepends=True)
    for order in (rows[::-1], sorted(rows)):
        assert (
            read_hands(save(tmp_path / "log.csv", "".join([header, *order])))[0]
            == read_hands(FOLDER / NOW)[0]
        )


def test_a_pokernow_owner_who_never_shows_must_be_given(read):
    silent = [
        ('""Ann @ aa11"" shows a', "Undealt cards:"),
        ('""Bo @ home @ bb-22"" shows a', "Undealt cards:"),
    ]
    unknown, given = read(NOW, *silent)[0], read(NOW, *silent, hero="Ann")[0]
    assert unknown.hero is None and "--hero" in unknown.repairs[0]
    assert (given.seats[given.hero].name, given.seats[given.hero].cards) == ("Ann", ("Ah", "Td"))


def played(game, seats):
    return play_hands([built_in()["random"]() for _ in range(seats)], 15, game=game)


@pytest.mark.parametrize("seats", [2, 3, 9])
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("to", ["phh", "ohh"])
def test_the_standard_fields_alone_give_the_same_play_and_results(tmp_path, to, game, seats):
    hands, path = played(game, seats), tmp_path / "out"
    write_hands(hands, path, to=to)
    text = path.read_text(encoding="utf-8")
    assert text.count("_holdemml") == len(hands)
    back, summary = read_hands(save(path, text.replace("_holdemml", "_other")))
    assert not summary.problems
    assert [(play_by_name(h), nets_by_name(h)) for h in back] == [
        (play_by_name(h), nets_by_name(h)) for h in hands
    ]


def pokerkit_nets(hand):
    pokerkit = pytest.importorskip("pokerkit")
    with warnings.catch_warnings(action="ignore"):
        *_, end = pokerkit.HandHistory.loads(writers()["phh"].write(hand).text, parse_value=Decimal)
    assert not end.status
    return end.payoffs


@pytest.mark.parametrize("seats", [2, 3, 9])
@pytest.mark.parametrize("game", GAMES)
def test_pokerkit_ends_with_our_stacks_before_fees(game, seats):
    for hand in played(game, seats):
        gaps = [
            theirs - hand.money(ours) for theirs, ours in zip(pokerkit_nets(hand), hand.nets(), strict=True)
        ]
        assert sum(gaps) == pytest.approx(hand.money(sum(fee.amount for fee in hand.fees)))
        assert not any(gap for seat, gap in enumerate(gaps) if seat not in dict(hand.wins))


@pytest.mark.parametrize(
    ("stacks", "play", "rules"),
    [
        ([1000, 5000], "300 1000 5000", Rules()),
        ([1000, 5000], "300 900 1000 c", Rules(short_raise_may_cover=True)),
    ],
)
def test_raises_that_pokerkit_refuses_are_written_as_their_equals(tmp_path, stacks, play, rules):
    hand = deal(stacks, play, rules=rules).hand("1")
    assert pokerkit_nets(hand) == [hand.money(net) for net in hand.nets()]
    assert any("its equal" in what for what in write_hands([hand], tmp_path / "out.phhs"))
    assert read_hands(tmp_path / "out.phhs")[0][0].actions == hand.actions


def test_ohh_amounts_are_the_chips_added(read):
    record = json.loads(writers()["ohh"].write(read(OHH)[0]).text)["ohh"]
    wagers = [
        action["amount"] for round in record["rounds"] for action in round["actions"] if action["amount"]
    ]
    assert wagers == [0.1, 0.25, 0.75, 2.4, 1.75, 3]
    assert (record["pots"][0]["amount"], record["pots"][0]["rake"]) == (5.25, 0.26)


def test_what_phh_cannot_hold_is_counted(read, tmp_path):
    assert write_hands(read(OHH)[:2], tmp_path / "out.phhs") == {"a fee": 2, "a second board": 1}


def test_a_limit_raise_that_the_site_rounded_up_is_counted():
    hand = deal([16, 100, 100], "c c c 6 20 c c c c c", rules=standard_rules("fixed")).hand("1")
    assert writers()["phh"].write(hand).lost == ("a limit raise that was rounded up",)


SHORT_POST = """variant = 'NT'
antes = [0, 0, 0, 0]
blinds_or_straddles = [5, 10, -5, 0]
min_bet = 10
starting_stacks = [900, 900, 900, 900]
actions = ['p3 cc', 'p4 cbr 40', 'p1 f', 'p2 f', 'p3 f']
"""


@pytest.mark.parametrize(("venue", "lost"), [("", 10), ("PartyPoker", 10), ("Ongame Network", 15)])
def test_a_short_phh_post_is_dead_only_where_the_site_has_it_so(tmp_path, venue, lost):
    [hand], _ = read_hands(save(tmp_path / "a.phh", f"{SHORT_POST}venue = '{venue}'\n"))
    assert list(map(hand.money, hand.nets())) == [-5, -10, -lost, 15 + lost]


def test_a_phh_hand_with_a_level_is_played_for_chips(tmp_path):
    [hand], _ = read_hands(
        save(tmp_path / "a.phh", f"{SHORT_POST}event = 'Open'\nlevel = 3\ncurrency = 'USD'\n")
    )
    assert (hand.tournament, hand.currency) == ("Open", "chips")
