import pytest
from corpus_check import nets_by_name
from sample_log import save

from helpers import play_hands
from holdemml.agents import load_agent
from holdemml.engine import Game
from holdemml.engine.deal import Deal
from holdemml.engine.game import standard_rules
from holdemml.engine.view import CALL, FOLD
from holdemml.parsers import Reading, read_hands, write_hands
from holdemml.parsers.formats.acpc.game import read_game
from holdemml.schema import UsageError

GAME = "GAMEDEF\nnolimit\nnumPlayers = 2\nstack = 400 400\nblind = 2 1\nfirstPlayer = 2 1 1 1\nEND GAMEDEF\n"
ALL_IN = "STATE:0:r400c///:AhAc|KcKh/5d8s2h/Tc/3s:400|-400:Heron|Egret\n"


def test_the_game_gives_blinds_and_stacks(tmp_path):
    log = save(tmp_path / "match.log", ALL_IN)
    [hand], _ = read_hands(log, reading=Reading(game=save(tmp_path / "small.game", GAME), site="Club"))
    assert (hand.site, hand.money(hand.big_blind), hand.money(hand.seats[0].stack)) == ("Club", 2, 400)
    assert nets_by_name(hand) == {"Heron": 400, "Egret": -400}
    assert "--game" in read_hands(log)[1].problems[0].reason


def test_a_game_in_utf_16_where_a_blind_is_all_in(tmp_path):
    game = read_game(save(tmp_path / "short.game", GAME.replace("400 400", "400 1").encode("utf-16")))
    assert (game.stacks, game.blinds) == ((400, 1), (2, 1))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("blind = 2 1", "blind = two", "line 5"),
        ("numPlayers = 2", "", "needs numPlayers"),
        ("nolimit", "limit", "raiseSize"),
        ("nolimit", "nolimit\nnumRanks = 3", "not Texas hold'em"),
        ("2 1 1 1", "2 2 2 2", "firstPlayer"),
        ("400 400", "400 0", "stack"),
    ],
)
def test_a_bad_game_definition(tmp_path, old, new, reason):
    with pytest.raises(UsageError, match=reason):
        read_game(save(tmp_path / "bad.game", GAME.replace(old, new)))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("r200c/ccc/cc/cc:AhAc|KcKh/5d8s2h/Tc/3s:200|-200:Egret|Heron", "out of turn"),
        ("r200c/cc/cc/cc:AhAc|KcAh/5d8s2h/Tc/3s:200|-200:Egret|Heron", "Ah appears twice"),
        ("r200c/cc/cc/cc:AhAc|KcKh/5d8s2h/Tc/3s:-200|200:Egret|Heron", "wrong winner"),
        ("r200c/cc/cc/cc:AhAc|KcKh/5d8s2h/Tc/3s:199.99|-200:Egret|Heron", "does not balance"),
        ("f:AhAc|KcKh:1|-1:Egret|Heron", "is --game needed"),
        ("r150f:AhAc|KcKh:-100|100:Egret|Heron", "less than the minimum"),
        ("r200c/cc/cc/cc:AhAc|KcKh/5d8s", "cut short"),
        ("f:AhAc|KcKh:50|-50:Egret|Her", "cut short"),
    ],
)
def test_damage_is_rejected_for_its_reason(tmp_path, line, reason):
    hands, summary = read_hands(
        save(tmp_path / "log", f"STATE:0:f:2c3c|4d9s:50|-50:Heron|Egret\nSTATE:1:{line}")
    )
    [problem] = summary.problems
    assert len(hands) == 1 and problem.line == 2 and reason in problem.reason


def test_repeated_hand_numbers_are_not_copies(tmp_path):
    text = "STATE:0:f:2c3c|4d9s:50|-50:A|B\nSTATE:0:f:2c3c|4d8s:50|-50:A|B\n"
    _, summary = read_hands(save(tmp_path / "log", text * 2))
    assert (summary.hands, summary.duplicates) == (2, 2)


def test_a_game_is_read_as_the_dealer_reads_it(tmp_path):
    usual = read_game(save(tmp_path / "usual.game", GAME))
    loose = GAME.replace(" = ", " ").replace("stack", "STACK") + "blind 9 9\n"
    assert read_game(save(tmp_path / "loose.game", "a note: 1\n" + loose)) == usual
    assert read_game(save(tmp_path / "short.game", GAME.replace("2 1 1 1", "2"))) == usual


def read_and_rewrite(tmp_path, game, line):
    reading = Reading(game=save(tmp_path / "its.game", game))
    [hand], _ = read_hands(save(tmp_path / "match.log", line + "\n"), reading=reading)
    write_hands([hand], tmp_path / "again.log")
    assert (tmp_path / "again.log").read_text().startswith(line + " # blinds")
    assert read_hands(tmp_path / "again.log")[0] == [hand]
    return nets_by_name(hand)


def test_without_a_first_player_the_first_position_opens(tmp_path):
    game = GAME.replace("firstPlayer = 2 1 1 1\n", "")
    nets = read_and_rewrite(tmp_path, game, "STATE:0:cf:AhAc|KcKh:1|-1:Heron|Egret")
    assert nets == {"Heron": 1, "Egret": -1}


def test_the_big_blind_has_a_turn_with_nobody_left_to_bet(tmp_path):
    game = "nolimit\nnumPlayers = 3\nstack = 70 500 60\nblind = 50 100 0\nfirstPlayer = 3\n"
    line = "STATE:0:ccc///:2h7d|KdQc|Ah4s/6hTsAc/Th/9c:-70|-50|120:A|B|C"
    assert read_and_rewrite(tmp_path, game, line) == {"A": -70, "B": -50, "C": 120}


def test_a_fixed_limit_match_is_written(tmp_path):
    hands = play_hands([load_agent("random")] * 3, 30, game=Game(rules=standard_rules("fixed")))
    write_hands(hands, tmp_path / "match.log")
    again = read_hands(tmp_path / "match.log")[0]
    assert list(map(nets_by_name, again)) == list(map(nets_by_name, hands))
    assert {(hand.rules.limit, hand.money(hand.big_blind)) for hand in again} == {("fixed", 100)}


def test_a_pot_split_four_ways_with_odd_chips_is_written(tmp_path):
    game = Game(small_blind=3, big_blind=6, stack=600)
    holdings = [("2c", "3c"), ("2d", "3d"), ("2h", "3h"), ("4c", "5d"), ("4d", "5h")]
    deal = Deal(game, game.setup(list("ABCDE")), holdings, ("As", "Ks", "Qs", "Js", "Ts"))
    while deal.actor is not None:
        deal.act(FOLD if deal.actor == 0 else CALL)
    write_hands([deal.hand("1")], tmp_path / "match.log")
    assert nets_by_name(read_hands(tmp_path / "match.log")[0][0]) == {"A": -3, "B": 3}
