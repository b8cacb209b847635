import pytest
from corpus_check import nets_by_name
from sample_log import save

from holdemml.parsers import Reading, read_hands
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
        ("GAMEDEF", "", "needs GAMEDEF"),
        ("nolimit", "limit", "raiseSize"),
        ("nolimit", "nolimit\nnumRanks = 3", "not Texas hold'em"),
        ("2 1 1 1", "1 1 1 1", "firstPlayer"),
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
