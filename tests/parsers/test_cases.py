"""Short made-up logs, each with one habit of a site, and the same habits on other sites."""

import json
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from corpus_check import nets_by_name
from sample_log import hand_text, save

from holdemml.parsers import read_hands, values, write_hands
from holdemml.parsers.text.notices import PASSED_OVER
from holdemml.schema.hand import hand_key

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
FIXTURES = Path(__file__).with_name("fixtures")
TEXT_LOGS = [
    "pokerstars/cash.txt",
    "ggpoker/hands.txt",
    "full-tilt/hands.txt",
    "winamax/hands.txt",
    "wpn/hands.txt",
    "coinpoker/hands.txt",
    "partypoker/client.txt",
    "888/locales.txt",
    "ongame/hands.txt",
    "absolute/hands.txt",
    "bovada/hands.txt",
]


def case(name):
    return f"../cases/{name}.txt"


def nets(outcomes):
    return [outcome if isinstance(outcome, str) else nets_by_name(outcome) for outcome in outcomes]


@pytest.mark.parametrize("name", EXPECTED)
def test_results(name):
    (hands, summary), due, total = read_hands(CASES / name), EXPECTED[name], Counter()
    for hand in hands:
        total.update(nets_by_name(hand))
    assert (len(hands), summary.rejected, summary.skipped) == (due["hands"], 0 if hands else 1, {})
    assert {player: net for player, net in total.items() if net} == {
        player: Decimal(net) for player, net in due["nets"].items()
    }


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("stars-absent-all-in-player-folds", "voxelcat collected", "Quillon collected", "wrong winner"),
        ("stars-absent-all-in-player-folds", "Quillon: folds\n", "", "the board has 0 cards"),
        ("gg-flipout", "(50,850)", "(50,800)", "does not balance"),
        ("gg-cash-out-on-split-pot", "($3.59)", "($3.60)", "a cash-out that the play does not"),
        (
            "gg-equal-cash-outs-on-two-streets",
            "*** SHOW",
            "aa92ad02: Pays Cashout Risk ($0.28)\n*** SHOW",
            "cash",
        ),
        ("level-changes-in-header", "75/150", "50/150", "for a big blind of 150"),
        ("888-minimum-raise-after-short-all-in", "raises [400]", "raises [399]", "less than the minimum"),
        ("888-side-pot-winner-mucks", "9c, 8c", "5c, 4c", "wrong winner"),
        ("party-rake-one-eighteenth", "$10.80", "$10.70", "cannot be the rake"),
        ("party-tournament-blinds-not-posted", "wins 525", "wins 500", "cannot be the rake"),
        ("ipoker-raiser-bet-omits-ante", 'bet="125"', 'bet="100"', "is said to bet"),
        ("ipoker-raiser-bet-omits-ante", 'win="575"', 'win="0"', "cut short"),
        ("winamax-abbreviated-pot", "2.42k", "2.44k", "stated as"),
        ("winamax-raise-over-short-big-blind", "raises 1330", "raises 1300", "is not 1500"),
        ("wpn-uncalled-includes-side-pot", "(46400.00)", "(46500.00)", "does not balance"),
        ("wpn-old-minimum-raise-over-straddle", "Quillon raises (12)", "Quillon raises (11)", "balance"),
        ("stars-portuguese", "recebeu 440 do", "recebeu 400 do", "does not balance"),
    ],
)
def test_no_check_is_loosened(read, name, old, new, reason):
    [outcome] = read(case(name), (old, new))
    assert isinstance(outcome, str) and reason in outcome


def test_an_absent_all_in_player_is_in_no_showdown(read):
    [hand] = read(case("stars-absent-all-in-player-folds"))
    assert [hand.seats[seat].name for seat in hand.remaining()] == ["voxelcat"]
    assert [seat.stack for seat in hand.seats if seat.mucked] == [36500]


@pytest.mark.parametrize("absent", [True, False])
def test_a_small_blind_whom_the_ante_put_all_in_has_no_post(read, absent):
    antes = "kelpie9 posts ante [20]\nQuillon posts ante [15]\nwickett posts ante [20]\n"
    changes = [("5.800", "15"), ("Quillon posts small blind [100]\n", antes), ("[ 500 ]", "[ 455 ]")]
    if not absent:
        board = "** Dealing flop ** [ 2c, 7d, 9h ]\n** Dealing turn ** [ Js ]\n** Dealing river ** [ Qs ]\n"
        changes += [("Quillon folds\n", ""), ("** Summary", f"{board}** Summary")]
        changes += [("did not show his hand", "shows [ Ah, Ad ]")]
    [hand] = read(case("888-header-without-time"), *changes)
    assert nets_by_name(hand) == {"kelpie9": 235, "Quillon": -15, "wickett": -220}
    assert [seat.name for seat in hand.seats] == ["Quillon", "wickett", "kelpie9"]


def test_888_numbers_repeat_at_tables_with_no_name(tmp_path):
    text = (CASES / "888-hand-number-reused.txt").read_text(encoding="utf-8")
    text = re.sub("Tournament #.* 8 Max", "Table 8 Max", text)
    hands, summary = read_hands(save(tmp_path / "log.txt", text * 2))
    assert (len(hands), summary.duplicates, summary.problems) == (2, 2, [])


def test_nobody_collects_a_pot_and_cashes_it_out_on_coinpoker(tmp_path):
    text = COIN_ALL_IN.format("21").replace("₮0\n", "₮1\n")
    assert read_hands(save(tmp_path / "log.txt", text))[1].hands == 1
    text = text.replace("*** SUMMARY", "Hero cashed out the hand for ₮0.50\n*** SUMMARY")
    assert "both collects" in read_hands(save(tmp_path / "log.txt", text))[1].problems[0].reason


@pytest.mark.parametrize("last", ["<players>", "</players>", 'type="2"'])
def test_an_ipoker_game_that_stops_early_is_cut_short(tmp_path, last):
    text = (CASES / "ipoker-raiser-bet-omits-ante.txt").read_text(encoding="utf-8")
    _, summary = read_hands(save(tmp_path / "log.xml", text[: text.index("\n", text.index(last))]))
    assert not summary.skipped and "cut short" in summary.problems[0].reason


def test_a_call_gives_pokernows_big_blind_when_no_post_does(tmp_path):
    lines = (CASES / "pokernow-short-big-blind-matched.txt").read_text(encoding="utf-8").splitlines()
    back = '"Uncalled bet of 40 returned to ""Pell88 @ x4qZ88lleP""",2026-01-05T20:00:15.500Z,176764321550000'
    text = "\n".join([*lines[:14], back]).replace("raises to 160", "calls 200")
    [hand], _ = read_hands(save(tmp_path / "log.csv", text))
    assert (hand.big_blind, nets_by_name(hand)["voxelcat"]) == (20000, 260)


def test_pokernow_returns_what_nobody_matched_of_an_ante(tmp_path):
    ann, bo = '""Ann @ a1""', '""Bo @ b2""'
    rows = [
        f"-- starting hand #1 (id: h1)  (No Limit Texas Hold'em) (dealer: {ann}) --",
        f"Player stacks: #1 {ann} (90) | #2 {bo} (6)",
        f"{bo} posts a bet of 6 and go all in (bomb pot bet)",
        f"{ann} posts a bet of 10 (bomb pot bet)",
        f"Uncalled bet of 4 returned to {ann}",
        "Flop:  [2♣, 7♦, 9♥]",
        "Turn: 2♣, 7♦, 9♥ [J♠]",
        "River: 2♣, 7♦, 9♥, J♠ [3♠]",
        f"{bo} collected 12 from pot",
        "-- ending hand #1 --",
    ]
    lines = [f'"{row}",2024-03-09T20:00:00.000Z,{171001440000000 + at}\n' for at, row in enumerate(rows)]
    [hand], _ = read_hands(save(tmp_path / "log.csv", "entry,at,order\n" + "".join(reversed(lines))))
    assert nets_by_name(hand) == {"Ann": -6, "Bo": 6}


def test_the_level_is_that_of_the_posts_on_any_site(read):
    [hand] = read(case("stars-betfair-skin"), ("(30/60)", "(40/80)"))
    assert (hand.site, hand.small_blind, hand.big_blind) == ("PokerStars", 3000, 6000)


def test_a_missed_small_blind_on_winamax_is_dead_to_a_call(read):
    changes = [
        ("raises 0.30€ to 0.40€", "calls 0.10€"),
        ("0.55€", "0.30€"),
    ]
    [hand] = read(case("winamax-lone-small-blind-out-of-position"), *changes)
    assert hand.posts[-1][1:] == ("extra", 0, 5)


def test_bovada_keeps_the_entrants_numbers(read, tmp_path):
    [hand] = read(case("bovada-double-rebuy"), ("14: Dealer", "60: Dealer"))
    assert [(seat.name, seat.number) for seat in hand.seats] == [
        ("Hero", 52),
        ("Big Blind", 87),
        ("Dealer", 60),
    ]
    write_hands([hand], tmp_path / "hand.ohh")
    assert read_hands(tmp_path / "hand.ohh")[0][0].seats == hand.seats


@pytest.mark.parametrize("line", ["Dealer : Raises 150 to 150 \n", "Dealer : Hand Result 125 \n"])
def test_bovada_repeats_lines(read, line):
    [hand] = read(case("bovada-double-rebuy"), (line, line * 3))
    assert (nets_by_name(hand)["Dealer"], hand.repairs) == (75, ["a repeated line left out"])


def test_party_posts_no_small_blind_when_it_says_so(read):
    changes = [("** Dealing down", "There is no Small Blind in this hand.\n** Dealing down")]
    changes += [("marlo77 folds\n", ""), ("wins 525", "wins 500")]
    [hand] = read(case("party-tournament-blinds-not-posted"), *changes)
    assert nets_by_name(hand) == {"Pell88": 150, "Quillon": -150}


def test_888_hands_stored_under_their_number_alone_match_their_logs(tmp_path):
    log = CASES / "888-header-without-time.txt"
    [hand], _ = read_hands(log)
    hand.key = hand_key(hand)
    write_hands([hand], tmp_path / "old.xml")
    assert read_hands(tmp_path / "old.xml", log)[1].duplicates == 1


COIN_ALL_IN = """\
CoinPoker Hand #9: NLH (₮0.05/₮0.10) 2026/02/03 18:00:00 CET
Table '300100' 6-max Seat #1 is the button
Seat 1: Hero (₮11 in chips)
Seat 2: 4e5f6a7b (₮11 in chips)
Hero: posts small blind ₮0.05
4e5f6a7b: posts big blind ₮0.10
Hero: calls ₮0.05
4e5f6a7b: checks
*** FLOP *** [Kh 7h 2c]
4e5f6a7b: checks
Hero: checks
*** TURN *** [Kh 7h 2c] [3s]
4e5f6a7b: ALLIN ₮10.90
Hero: ALLIN ₮10.90
*** RIVER *** [Kh 7h 2c 3s] [Jd]
Hero: shows [Ks Qd]
4e5f6a7b: shows [9h 8h]
Hero collected ₮{} from pot
*** SUMMARY ***
Total pot ₮22 | Rake ₮0
"""


def test_a_coinpoker_cash_out_must_match_the_equity(tmp_path):
    """The flush draw has 9 outs of 44, so the pair has 17.50 of the 22."""
    [hand], _ = read_hands(save(tmp_path / "log.txt", COIN_ALL_IN.format("17.32")))
    assert nets_by_name(hand) == {"Hero": Decimal("6.32"), "4e5f6a7b": -11}
    assert read_hands(save(tmp_path / "log.txt", COIN_ALL_IN.format("19")))[1].rejected == 1


@pytest.mark.parametrize("fixture", TEXT_LOGS)
@pytest.mark.parametrize(
    "statistics", [" - VPIP: 27, PFR: 22, AF: 3,5, Hands: 172", " (21.6 / - / 2.4k)", " 22/17"]
)
def test_a_trackers_statistics(read, tmp_path, fixture, statistics):
    text = (FIXTURES / fixture).read_text(encoding="utf-8")
    seats = re.findall(r"(?m)^Seat \d+(?::| -) [^\n\[]*\([^()\n]*\d[^()\n]*\) *\n", text)[:2]
    assert seats
    assert nets(read(fixture, *[(seat, f"{seat.rstrip()}{statistics}\n") for seat in seats])) == nets(
        read(fixture)
    )


@pytest.mark.parametrize("fixture", TEXT_LOGS)
def test_long_dashes_from_a_web_page(read, fixture):
    text = (FIXTURES / fixture).read_text(encoding="utf-8")
    assert nets(read(fixture, (text, text.replace(" - ", " – ")))) == nets(read(fixture))


def test_a_trackers_export_in_partys_form(tmp_path):
    text = (CASES / "party-rake-one-eighteenth.txt").read_text(encoding="utf-8")
    text = text.replace("936015834 *****", "1111111111 ***** (Poker Stars)")
    other = text.replace("$10.80", "$6.85").replace("Larkspur", "Larch").replace("2c, 7d", "3c, 7d")
    hands, summary = read_hands(save(tmp_path / "log.txt", text + other))
    assert [(hand.site, nets_by_name(hand)["Sorrel"]) for hand in hands] == [
        ("PokerStars", Decimal("3.25")),
        ("PokerStars", Decimal("3.30")),
    ], summary


def test_cards_that_are_not_known(tmp_path):
    text = (
        hand_text(1)
        .replace("[8h 7h]", "[8h XX]")
        .replace("CARDS ***\n", "CARDS ***\nDealt to bodo [XX XX]\n")
    )
    [hand], _ = read_hands(save(tmp_path / "log.txt", text))
    assert (hand.hero, [seat.cards for seat in hand.seats]) == (None, [(), ("8h",), ("Ks", "Qs")])


@pytest.mark.parametrize(
    ("text", "units"), [("500k", 500_000), ("2.5K", 2500), ("$1,25k", 1250), ("1M", 10**6), ("1,500", 1500)]
)
def test_abbreviated_stakes(text, units):
    assert values.stake(text) == 100 * units


@pytest.mark.parametrize(
    ("name", "level"), [("stars-betfair-skin", "30/60"), ("888-header-without-time", "100/200")]
)
def test_abbreviated_stakes_in_a_header(read, name, level):
    short = "/".join(f"{int(blind) / 1000}k" for blind in level.split("/"))
    assert read(case(name), (level, short)) == read(case(name))


@pytest.mark.parametrize(
    ("line", "harmless"),
    [
        ("The table will close in 5 minutes.", True),
        ("The bad beat jackpot stands at $81,200.50", True),
        ("Tonight's prize pool is $500 guaranteed", True),
        ("Total prize pool: $1,250", True),
        ("2 players are waiting", True),
        ("bodo has gone for a coffee", True),
        ("Cy has 30 seconds to come back", True),
        ("Cy is given $3 by the house", False),
        ("C# cashed out the hand for $3", False),
        ("Cy flashes [8h 7h]", False),
    ],
)
def test_an_unknown_line_is_passed_over_only_if_it_moves_no_money(tmp_path, line, harmless):
    text = hand_text(1).replace("Cy: calls $2\n", f"Cy: calls $2\n{line}\n")
    hands, summary = read_hands(save(tmp_path / "log.txt", text))
    assert [hand.repairs for hand in hands] == ([[PASSED_OVER]] if harmless else [])
    assert [p.reason for p in summary.problems] == ([] if harmless else [f"unknown line: {line!r}"])


@pytest.mark.parametrize("game", ["Hold'em", "Omaha"])
@pytest.mark.parametrize("count", [3, 1000])
def test_hands_in_an_unknown_language_are_each_rejected(tmp_path, game, count):
    german = hand_text(2).replace("PokerStars Hand #", "Hand Nr. ").replace("Seat ", "Platz ")
    text = german + hand_text(1).replace("Hold'em", game) + german * count
    hands, summary = read_hands(save(tmp_path / "log.txt", text))
    assert (len(hands), summary.rejected) == (game == "Hold'em", count + 1)


def test_a_short_ante_needs_a_short_stack(read):
    changes = [("Sorrel: posts the ante 50", "Sorrel: posts the ante 40"), ("980", "970")]
    assert "for an ante of 50" in read(case("stars-absent-all-in-player-folds"), *changes)[0]


def test_a_wrong_button_is_counted(tmp_path):
    [hand], _ = read_hands(save(tmp_path / "log.txt", hand_text(1).replace("Seat #1", "Seat #2")))
    assert hand.seats[-1].name == "Renée" and "button contradicts" in hand.repairs[0]


def test_pokernow_json_as_other_programs_save_it(tmp_path):
    fixture = FIXTURES / "pokernow-json/hands.json"
    export = json.loads(fixture.read_text(encoding="utf-8"), parse_int=float)
    for options in ({"indent": 2}, {"sort_keys": True}):
        assert read_hands(save(tmp_path / "log", json.dumps(export, **options))) == read_hands(fixture)


def test_pokernow_json_checks_the_owners_result(read):
    assert "playerNet" in read("pokernow-json/hands.json", ('"playerNet":6', '"playerNet":7'))[0]


def test_no_break_spaces_in_another_language(read):
    assert read("pokerstars/languages.txt", (" ", "\xa0")) == read("pokerstars/languages.txt")


def test_bovada_shows_one_card_of_two(read):
    [hand] = read(case("bovada-tournament-shows"), ("[Ah Ad] (One", "[Ah Ad] Show1 [Ad] (One"))
    assert [seat.shown for seat in hand.seats] == [(), ("Kh", "Qd"), ("Ad",)]


def as_a_spreadsheet_saves(dates, rounded, sort):
    header, *rows = (FIXTURES / "pokernow/home.csv").read_text(encoding="utf-8").splitlines()
    cells = [row.rsplit(",", 2) for row in rows]
    cells = sorted(cells, key=sort) if sort else cells
    for row in [row for row in cells if len(row) == 3 and row[2].isdecimal()]:
        row[1] = re.sub(r"(\d+)-0?(\d+)-0?(\d+)T(\d\d:\d\d).*", dates, row[1]) if dates else row[1]
        row[2] = f"{int(row[2]):.5E}" if rounded else row[2]
    return "\n".join([header, *map(",".join, cells)])


@pytest.mark.parametrize(
    ("dates", "rounded", "sort"),
    [
        (r"\2/\3/\1 \4", False, None),
        (r"\3/\2/\1 \4", True, None),
        (r"\2/\3/\1 \4", True, None),
        (None, True, lambda row: row[1]),
        (None, True, lambda row: row[2]),
    ],
)
def test_pokernow_after_a_spreadsheet(tmp_path, dates, rounded, sort):
    def facts(path):
        return [(hand.id, hand.time[:16], hand.actions) for hand in read_hands(path)[0]]

    saved = save(tmp_path / "log.csv", as_a_spreadsheet_saves(dates, rounded, sort))
    assert facts(saved) == facts(FIXTURES / "pokernow/home.csv")


def test_pokernow_rows_whose_order_is_lost(tmp_path):
    saved = save(tmp_path / "log.csv", as_a_spreadsheet_saves(None, True, lambda row: row[0]))
    assert "lost their order" in read_hands(saved)[1].problems[0].reason
