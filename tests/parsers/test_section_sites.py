"""PokerStars, GGPoker, Full Tilt, Winamax and WPN: what their fixtures' results alone do not show."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_log import hand_text, save

from holdemml.parsers import read_hands, values
from holdemml.schema import ReadError

FIXTURES = [
    "pokerstars/cash.txt",
    "ggpoker/hands.txt",
    "full-tilt/hands.txt",
    "winamax/hands.txt",
    "wpn/hands.txt",
]
NETS = {"Renée": 340, "bodo": -25, "Cy": -350}


def nets(tmp_path, text):
    [hand], _ = read_hands(save(tmp_path / "log.txt", text))
    return {seat.name: net for seat, net in zip(hand.seats, hand.nets(), strict=True)}


@pytest.mark.parametrize("fixture", FIXTURES)
def test_doubled_blank_lines_and_trailing_spaces(read, fixture):
    assert read(fixture, ("\n", " \n\n")) == read(fixture)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Hand #", "Game #"),
        ("Hand #", "Zoom Hand #"),
        ("Hand #1: ", "Home Game #1: {Friday Omaha club}"),
        ("PokerStars", "Hand #12: PokerStars"),
        (" ET", " CET [2024/03/09 14:15:00 ET]"),
        ("No Limit (", "No\xa0Limit\xa0("),
        ("Hold'em No Limit ($0.25/$0.50 USD) - ", "Hold’em No Limit ($0.25/$0.50 USD) – "),
        ("Cy: calls $2\n", "Cy:\xa0calls\xa0$2\n"),
        ("Cy: calls $2\n", "Betting is capped\nCy: calls $2\n"),
        ("Cy: calls $2\n", 'Cy said, "Renée: folds"\nDi joins the table at seat #5\nCy:\nCy: calls $2\n'),
        (
            "Seat 3: Cy ($61 in chips)\n",
            "Seat 3: Cy ($61 in chips)\nSeat 4: Di ($9 in chips) is sitting out\n",
        ),
        (
            "bodo: posts small blind $0.25\nCy: posts big blind $0.50\n",
            "Cy: posts big blind $0.50\nbodo: posts small blind $0.25\n",
        ),
    ],
)
def test_other_forms_of_a_pokerstars_hand(tmp_path, old, new):
    assert old in hand_text(1)
    assert nets(tmp_path, hand_text(1).replace(old, new, 1)) == NETS


SHORT_BLIND = """\
Poker Hand #TM31: Tournament #52, Daily Hold'em No Limit - Level4(100/200) - 2024/05/06 20:00:00
Table '3' 8-max Seat #1 is the button
Seat 1: Hero (3,000 in chips)
Seat 2: 5fe0c1 ({short} in chips)
Hero: posts small blind 100
5fe0c1: posts big blind {short} and is all-in
*** HOLE CARDS ***
Hero: calls 100
Uncalled bet ({back}) returned to Hero
Hero: shows [Ac Ad]
5fe0c1: shows [9h 4s]
*** FLOP *** [Kd 8s 3c]
*** TURN *** [Kd 8s 3c] [5h]
*** RIVER *** [Kd 8s 3c 5h] [Jc]
Hero collected {pot} from pot
*** SUMMARY ***
Total pot {pot} | Rake 0
"""


@pytest.mark.parametrize("short", [60, 100, 150])
def test_a_whole_big_blind_called_where_it_is_short(tmp_path, short):
    text = SHORT_BLIND.format(short=short, back=200 - short, pot=2 * short)
    assert nets(tmp_path, text) == {"Hero": 100 * short, "5fe0c1": -100 * short}
    wrong = SHORT_BLIND.format(short=short, back=199 - short, pot=2 * short)
    assert read_hands(save(tmp_path / "log.txt", wrong))[1].rejected == 1


def test_a_garbled_game_is_rejected_and_not_skipped(tmp_path):
    text = hand_text(1).replace("Hold'em", "Hol#'em") + hand_text(2).replace("Hold'em", "Omaha")
    _, summary = read_hands(save(tmp_path / "log.txt", text))
    assert (summary.rejected, summary.skipped) == (1, {"another game": 1})


def test_a_small_blind_from_the_button_is_dead(tmp_path):
    text = hand_text(1).replace("bodo: posts small blind $0.25\n", "").replace("bodo: folds\n", "")
    text = text.replace("$42.10 in chips)", "$42.10 in chips) is sitting out")
    text = text.replace(
        "Seat 3: Cy ($61 in chips)\n", "Seat 3: Cy ($61 in chips)\nSeat 4: Di ($9 in chips)\n"
    )
    text = text.replace(
        "*** HOLE CARDS ***\n", "Renée: posts small blind $0.25\n*** HOLE CARDS ***\nDi: folds\n"
    )
    assert nets(tmp_path, text) == {"Renée": 315, "Cy": -350, "Di": 0}


@given(st.lists(st.sampled_from([*"a9:[](.@$é-", " folds", ": ", "Seat", "Cy"]), min_size=2, max_size=4))
def test_a_name_may_hold_anything(tmp_path, parts):
    name = "".join(parts).strip()
    assert nets(tmp_path, hand_text(1).replace("Renée", name)) == {name: 340, "bodo": -25, "Cy": -350}


def test_a_line_that_is_remembered_is_not_taken_for_another_table(tmp_path):
    stranger = hand_text(2).replace("Seat 2: bodo", "Seat 2: Di").replace("bodo: posts", "Di: posts")
    hands, summary = read_hands(save(tmp_path / "log.txt", hand_text(1) + stranger))
    assert len(hands) == 1 and "unknown line: 'bodo: folds'" in summary.problems[0].reason


def test_gg_opponents_are_not_people(read):
    assert {seat.name for seat in read("ggpoker/hands.txt")[0].seats if not seat.anonymous} == {"Hero"}


@pytest.mark.parametrize(
    ("text", "cents"),
    [
        ("2,292.50", 229250),
        ("1 430", 143000),
        ("368,55", 36855),
        ("0,04$", 4),
        ("0.05€", 5),
        ("1.527,5", 152750),
    ],
)
def test_amounts(text, cents):
    assert values.amount(text) == cents


@pytest.mark.parametrize("text", ["0.125", "1,23,4", "1.000.00", "", "1e3"])
def test_what_is_not_an_amount(text):
    with pytest.raises(ReadError):
        values.amount(text)


CASH_OUT = "Ann cashed out the hand for $31.68 | Cash Out Fee $0.32\n"


@pytest.mark.parametrize(
    ("fixture", "at", "old", "new", "reason"),
    [
        (FIXTURES[0], 1, CASH_OUT, CASH_OUT * 2, "Ann cashes out twice"),
        (FIXTURES[0], 1, "$31.68", "$3168", "Ann cashes out 3168.32 of a pot of 40.00"),
        (FIXTURES[1], 0, "Hero: Pays Cashout Risk ($1.1)\n", "", "gives Hero a cash-out that the play"),
        (FIXTURES[1], 0, "Receives Cashout ($0.9)", "Receives Cashout ($0.8)", "a cash-out that the play"),
    ],
    ids=range(4),
)
def test_a_damaged_cash_out_is_rejected(read, fixture, at, old, new, reason):
    assert reason in read(fixture, (old, new))[at]


def test_a_player_who_folded_cannot_cash_out(tmp_path):
    text = hand_text(1).replace("*** SUMMARY", "bodo cashed out the hand for $1\n*** SUMMARY")
    [problem] = read_hands(save(tmp_path / "log.txt", text))[1].problems
    assert problem.reason == "bodo cashes out, but is not in a showdown"


def test_a_player_may_cash_out_of_two_pots_and_the_summary_say_zero(read):
    paid = "Hero: Pays Cashout Risk ($1.1)\n"
    more = [
        (paid, paid + "Hero: Receives Cashout ($1)\n"),
        (", Cashout Risk", ", EV Cashout ($0), Cashout Risk"),
    ]
    before, after = read(FIXTURES[1])[0], read(FIXTURES[1], *more)[0]
    assert after.nets()[after.hero] == before.nets()[before.hero] + 100
