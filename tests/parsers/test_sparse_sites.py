"""PartyPoker, 888, OnGame, Absolute and Bovada: what their fixtures' results alone do not show."""

import pytest
from corpus_check import nets_by_name
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from holdemml.schema import Fee

PARTY, SUMMARIES, PACIFIC = "partypoker/client.txt", "partypoker/summaries.txt", "888/locales.txt"
ONGAME, ABSOLUTE, BOVADA = "ongame/hands.txt", "absolute/hands.txt", "bovada/hands.txt"


def seen(hand):
    return {seat.name: hand.seen(at) for at, seat in enumerate(hand.seats)}


@pytest.mark.parametrize("fixture", [PARTY, SUMMARIES, PACIFIC, ONGAME, ABSOLUTE, BOVADA])
def test_doubled_blank_lines_and_trailing_spaces(read, fixture):
    assert read(fixture, ("\n", " \n\n")) == read(fixture)


@pytest.mark.parametrize(
    ("fixture", "at", "old", "new", "reason"),
    [
        (PARTY, 0, "wins $3.83 USD", "wins $3.8", "cut short"),
        (PARTY, 0, "wins $3.83", "wins $3.33", "cannot be the rake"),
        (PARTY, 0, "Quill posts big blind + dead [$0.35].\n", "", "does not balance"),
        (PARTY, 0, "penny.folds posts small blind [$0.10 USD].\n", "", "no post is logged"),
        (PACIFIC, 2, "Quill posts small blind [1]\n", "Quill posts small blind [1]\n" * 2, "twice"),
        (
            PARTY,
            0,
            "penny.folds posts small blind [$0.10 USD].\n",
            "penny.folds posts small blind [$0.10].\n" * 2,
            "twice",
        ),
        (ABSOLUTE, 2, "Collects $40 from 72", "Collects $4 from 72", "proposition"),
        (PARTY, 1, "Quill is all-In  [$19.50", "Quill is all-In  [$19", "behind"),
        (PARTY, 2, "wins 2,350", "wins 2,349", "cannot be the rake"),
        (SUMMARIES, 1, "balance $18.15", "balance $18.25", "ends with"),
        (PACIFIC, 0, "[ 0,94 $ ]", "[ 0,93 $ ]", "cannot be the rake"),
        (PACIFIC, 0, "QPik", "VPik", "not a card"),
        (PACIFIC, 0, "Seat 5: dozing", "Seat 5: ", "has no name"),
        (ONGAME, 0, "Odile (€148.50)", "Odile (€148)", "ends with"),
        (ONGAME, 0, "raises €19.50 to €20", "raises €19 to €20", "is not 20"),
        (ABSOLUTE, 0, "Total Pot($46", "Total Pot($47", "stated as"),
        (ABSOLUTE, 0, "FENNEL - Checks\n", "", "out of turn"),
        (BOVADA, 0, "Small Blind : Folds (timeout)\n", "", "out of turn"),
        (BOVADA, 0, "Showdown [Ah Ac Ks Jh 8h]", "Showdown [Ah Ac Ks Qd 8h]", "not dealt"),
        (BOVADA, 0, "Hand result $19.43", "Hand result $19.42", "cannot be the rake"),
    ],
)
def test_faults_are_rejected(read, fixture, at, old, new, reason):
    assert reason in read(fixture, (old, new))[at]


@pytest.mark.parametrize(
    ("fixture", "at", "fees"),
    [
        (PARTY, 0, [Fee("rake", 12, "inferred")]),
        (SUMMARIES, 0, [Fee("rake", 100)]),
        (PACIFIC, 0, [Fee("rake", 6, "inferred")]),
        (ONGAME, 0, [Fee("rake", 300)]),
        (ABSOLUTE, 0, [Fee("rake", 200), Fee("jackpot", 50)]),
        (BOVADA, 0, [Fee("rake", 102, "inferred")]),
        (BOVADA, 2, [Fee("rake", 25)]),
    ],
)
def test_fees(read, fixture, at, fees):
    assert read(fixture)[at].fees == fees


@pytest.mark.parametrize(("fixture", "name"), [(PARTY, "Quill"), (PACIFIC, "Quill"), (ONGAME, "Odile")])
@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*"a9:[](.@$é-", " folds", " wins 5", ": ", "Seat"]), min_size=1, max_size=4))
def test_a_name_may_hold_anything(read, fixture, name, parts):
    odd = "".join(parts).strip()
    expected = {odd if who == name else who: net for who, net in nets_by_name(read(fixture)[0]).items()}
    assert nets_by_name(read(fixture, (name, odd))[0]) == expected


@pytest.mark.parametrize(
    "chat",
    [
        "Odile: folds",
        "Odile: ** Dealing Turn ** [ 2c ]",
        "guest: Fennel posts big blind [$0.25 USD].",
        "guest:",
    ],
)
def test_party_chat_is_never_play(read, chat):
    assert read(PARTY, ("Odile posts big blind [$0.25", f"{chat}\nOdile posts big blind [$0.25")) == read(
        PARTY
    )


def test_party_newcomers_have_unknown_stacks(read):
    seats = [(seat.number, seat.name, seat.stack) for seat in read(PARTY)[1].seats]
    assert seats == [(3, "Quill", 2000), (4, "Fennel", None), (6, "Brindle", None), (2, "Odile", 104000)]


def test_party_placeholders_are_not_people(read):
    assert {seat.name for seat in read(SUMMARIES)[0].seats if not seat.anonymous} == {"Hero"}
    assert not any(seat.anonymous for seat in read(PARTY, ("Quill", "Player1"))[0].seats)


def test_party_cash_out_lies_outside_the_pot(read):
    hand = read(SUMMARIES)[0]
    assert [(t.kind, t.amount) for t in hand.transfers] == [("cash_out", 1020), ("pot_kept", -1910)]


def test_888_cards_by_locale(read):
    holdings = [hand.seats[hand.hero].cards for hand in read(PACIFIC)[:4]]
    assert holdings == [("Th", "Qs"), ("Jd", "Qd"), ("Jh", "Ac"), ("Ah", "Qc")]


def test_888_return_smaller_than_the_rake(read):
    """Odile's uncalled 1 is inside the 24.75 that she collects from a pot of 25, less 1.25 of rake."""
    changes = [
        ("Fix Limit", "No Limit"),
        ("Odile ( $ 1.527,50 )", "Odile ( $ 11 )"),
        ("raises [$ 20]", "raises [$ 11]"),
        ("Quill shows [ Hc, 9s ]\nOdile mucks [ Bd, Vd ]", "Odile shows [ Bd, Vd ]"),
        ("Quill collected [ $ 23,75 ]\nOdile collected [ $ 10 ]", "Odile collected [ $ 24,75 ]"),
    ]
    assert read(PACIFIC, *changes)[1].fees == [Fee("rake", 125, "inferred")]


def test_players_who_sit_out_are_not_dealt_in(read):
    for fixture in (PARTY, PACIFIC, ONGAME, ABSOLUTE):
        assert "dozing" not in [seat.name.lower() for seat in read(fixture)[0].seats]
    assert "UTG" not in seen(read(BOVADA)[0])


def test_absolute_cards(read):
    expected = {"TIN - WHISTLE": "hidden", "QUILL": "mucked", "FENNEL": "free", "/k+9Zr0w": "showdown"}
    assert seen(read(ABSOLUTE)[0]) == expected


def test_a_protected_all_in_teaches_nothing(read):
    assert all(action.inferred for action in read(ABSOLUTE)[2].actions)


def test_bovada_follows_only_the_owner(read):
    hand = read(BOVADA)[0]
    assert [seat.name for seat in hand.seats if not seat.anonymous] == ["Hero"]
    assert set(seen(hand).values()) == {"dealt"}
    assert [seat.name for seat in hand.seats if seat.shown] == ["Hero"]


def test_bovada_cards_listed_only_for_a_showdown_are_not_dealt(read):
    assert seen(read(BOVADA)[4]) == {"Hero": "dealt", "Big Blind": "showdown", "Dealer": "hidden"}


def test_bovada_short_big_blind_is_inferred(read):
    changes = [("Small Blind [ME] : Calls $1", "Small Blind [ME] : Raises $3 to $4")]
    changes += [
        ("*** FLOP *** [8c 2s", "Small Blind [ME] : Return uncalled portion of bet $2\n*** FLOP *** [8c 2s")
    ]
    hand = read(BOVADA, *changes)[4]
    assert (hand.big_blind, hand.repairs) == (200, ["big blind inferred"])


@pytest.mark.parametrize(
    ("fixture", "old", "new"),
    [
        (BOVADA, "Calls $1\n", "Call(timeout) $1\n"),
        (BOVADA, "Folds (timeout)", "Folds (auto-fold)"),
        (BOVADA, " : Bets ", " : Bets chip info "),
        (BOVADA, "All-in(raise)", "All-in(raise-timeout)"),
        (PARTY, "from the main pot", "from  main pot #1 "),
    ],
)
def test_other_wordings(read, fixture, old, new):
    assert [getattr(hand, "wins", 0) for hand in read(fixture, (old, new))] == [
        getattr(hand, "wins", 0) for hand in read(fixture)
    ]


@pytest.mark.parametrize(
    ("old", "new", "tournament"),
    [
        ("R5-40000003-9", "T5-40000003-9", "40000003"),
        ("50/100, Real money", "50/100, TC", "40000003"),
        (
            "for hand R5-40000003-9",
            'for hand R5-40000003-9 (TOURNAMENT: "Noon", S-71234-5, buy-in: $2)',
            "S-71234-5",
        ),
    ],
)
def test_ongame_tournament_chips_are_not_money(read, old, new, tournament):
    hand = read("ongame/hands.txt", ("TOURNAMENT, ", ""), (old, new))[2]
    assert (hand.tournament, hand.currency) == (tournament, "chips")
