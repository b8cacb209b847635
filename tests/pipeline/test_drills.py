import pytest
from table_client import Pairs, Player

from holdemml.agents import Agent, mix
from holdemml.engine import Counts, Game, decisions
from holdemml.engine.cards import CLASSES
from holdemml.parsers import read_hands
from holdemml.pipeline.cli import main
from holdemml.pipeline.stages.play import opponents
from holdemml.pipeline.web.drill import line_drill
from holdemml.pipeline.web.hand_log import HandLog
from holdemml.pipeline.web.table_session import TableSession


def drill(folder, *agents, seats=2, line="", position=None, cards=None, board=""):
    spot = line_drill(Game(), seats, len(agents), line=line, position=position, cards=cards, board=board)
    return TableSession("You", opponents(agents, seats, "You"), Game(), 0, HandLog(folder), drill=spot)


def deals(session, count):
    for _ in range(count):
        while not session.over:
            session.act(session.current.deal.view().fold())
        yield session.current
        session.next_hand()


def test_a_drill_deals_the_opponent_what_it_would_hold_there(tmp_path):
    session = drill(tmp_path, Pairs, line="BTN r3", cards="AKs", board="2c")
    held = [(hand.deal.holdings[hand.hero], hand.deal.holdings[1]) for hand in deals(session, 300)]
    assert {(own[0][0], own[1][0], own[0][1] == own[1][1]) for own, _ in held} == {("A", "K", True)}
    # Without an ace, a king and the 2c there are 1,176 holdings. The 69 pairs raise, and a tenth of the rest.
    pairs = sum(theirs[0][0] == theirs[1][0] for _, theirs in held) / 300
    assert pairs == pytest.approx(69 / (69 + 0.1 * (1176 - 69)), abs=0.08)


def test_a_drill_plays_its_line_and_no_clone_learns_from_those_moves(tmp_path):
    session = drill(tmp_path, Pairs, "call", seats=6, line="BTN r3 BB c / x b33%", board="Ks7d2c4h")
    dealt = list(deals(session, 4))
    assert [hand.order[5] for hand in dealt] == [1, 2, 1, 2] and {hand.hero for hand in dealt} == {1}
    # Pairs bets a flop only with aces.
    assert {card[0] for hand in dealt[::2] for card in hand.deal.holdings[5]} == {"A"}
    hands, summary = read_hands(tmp_path)
    assert summary.problems == [] and {hand.board for hand in hands} == {("Ks", "7d", "2c")}
    assert {(action.round, action.kind) for hand in hands for _, action in decisions(hand)} == {(1, "fold")}
    assert all(step.view.setup.counts == (Counts(),) * 6 for step in dealt[-1].steps)


def test_the_share_of_hands_that_play_a_drill_s_line_counts_any_size(tmp_path):
    class TwoSizes(Agent):
        def policy(self, view):
            return mix((view.raise_to(200), 1), (view.raise_to(900), 1), (view.call(), 2))

    player = Player(drill(tmp_path, TwoSizes, line="BTN r2"))
    player.send("fold")
    assert player.review().json()["opponents"][0]["after_line"]["range"]["share"] == pytest.approx(0.5)


def test_a_river_decision_is_valued_by_arithmetic_and_mistakes_add_up_once(tmp_path):
    # Only aces bet three times. Calling its last bet, of 54 bb, with a king loses that.
    line, board = "BTN r3 BB c / x b100% c / x b100% c / x b100%", "Ks7d2c4h9s"
    player = Player(drill(tmp_path, Pairs, line=line, cards="KhQh", board=board))
    player.send("call")
    player.send("next")
    player.send("fold")
    called, folded, again = (player.client.get(f"/api/values/{n}").json() for n in (1, 2, 1))
    [call], [fold] = called["decisions"], folded["decisions"]
    assert {move["kind"]: move["ev"] for move in call["moves"][:2]} == {"fold": 0, "call": pytest.approx(-54)}
    assert (call["cost"], call["clear"], fold["cost"]) == (pytest.approx(54), True, 0)
    assert [move["kind"] for move in call["moves"] if move["best"]] == ["fold"]
    assert again["mistakes"] == {"hands": 2, "decisions": 2, "count": 1, "cost": pytest.approx(54)}
    review = player.client.get("/api/review/1").json()
    assert [step["moves"][0]["kind"] for step in review["you"]["decisions"]] == ["call"]
    grid = review["opponents"][0]["after_line"]["range"]["grid"]
    assert [name for name, weight in zip(CLASSES, grid, strict=True) if weight] == ["AA"]
    assert player.client.get("/api/values/3").status_code == 404


def test_an_impossible_drill_names_its_cause(capsys):
    for arguments, cause in (
        (["--line", "BTN r2.5 BB x"], "BB cannot check"),
        (["--line", "BTN r2.5 BB f"], "nobody is left to act"),
        (["--line", "CO r BTN c", "--position", "UTG"], "UTG has folded"),
        (["--position", "CO", "--seats", "3"], "has no CO"),
        (["--cards", "AhKh", "--board", "Ah7d2c"], "leaves no hand"),
        (["--board", "Ah7x"], "not a card"),
        (["--line", "BTN r", "--carry"], "leave out --carry"),
    ):
        assert main(["play", "call", *arguments]) == 2
        assert cause in capsys.readouterr().err
