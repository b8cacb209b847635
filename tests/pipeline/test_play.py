import json
import re
import signal
import subprocess
import sys
from itertools import pairwise
from random import Random

import httpx
import pytest
from table_client import Pairs, Player

from helpers import run_json
from holdemml.agents import Agent, MetaAgent
from holdemml.engine import Game, HandEnded
from holdemml.engine.cards import CLASSES
from holdemml.engine.game import standard_rules
from holdemml.parsers import read_hands
from holdemml.pipeline.cli import main
from holdemml.pipeline.stages.play import opponents
from holdemml.pipeline.web.hand_log import HandLog
from holdemml.pipeline.web.serving import listen
from holdemml.pipeline.web.table_session import TableSession


class Shover(Agent):
    def policy(self, view):
        return view.all_in()


def sit(folder, *agents, seats=None, seed=0, game=None):
    return TableSession("You", opponents(agents, seats, "You"), game or Game(), seed, HandLog(folder))


def cards_in(state):
    return set(re.findall(r'"([2-9TJQKA][cdhs])"', json.dumps(state)))


@pytest.mark.parametrize(
    ("seats", "game"),
    [
        (2, Game()),
        (3, Game(rules=standard_rules("fixed"))),
        (6, Game(rules=standard_rules("pot"), ante=10, straddle=200, rake=0.05, rake_cap=300)),
        (10, Game(stack=700)),
        (2, Game(stack=40)),
    ],
)
def test_any_offered_move_is_taken_no_hidden_card_is_sent_and_the_log_agrees(tmp_path, seats, game):
    session, rng = sit(tmp_path, "random", "call", seats=seats, game=game), Random(seats)
    player = Player(session)
    while player.state["hands"] < 10:
        hand, deal = player.state["hand"], session.current.deal
        shown = [card for seat in deal.hand().seats for card in seat.shown] if hand["result"] else []
        assert cards_in(player.state) == {*deal.holdings[hand["order"].index(0)], *deal.board, *shown}
        assert all(f["pot"] + sum(f["stacks"]) == seats * game.stack for f in hand["frames"])
        assert player.review().status_code == (200 if hand["result"] else 404)
        if choices := hand["choices"]:
            totals = [choices["least"], *[size["to"] for size in choices["sizes"]]]
            total = rng.choice([total for total in totals if total] or [0])
            player.send(rng.choice(["call", "call", "fold", "raise" if total else "call"]), to=total)
        else:
            player.send("next")
    hands, summary = read_hands(tmp_path)
    assert (len(hands), summary.problems) == (10, [])
    assert {hand.seats[hand.hero].name for hand in hands} == {"You"}
    assert sum(hand.nets()[hand.hero] for hand in hands) == player.state["totals"][0]
    assert sum(player.state["totals"]) == -sum(fee.amount for hand in hands for fee in hand.fees)


RELEASED_KEYS = {
    "": "sitting names game big_blind hands totals curve first_reviewable saved_in unsaved fault hand",
    "hand": "number turn order positions cards frames choices result",
    "hand.frames": "round board made pot stacks bets folded actor action",
    "hand.frames.action": "seat kind amount all_in",
    "hand.choices": "to_call pot_odds verb least most all_in sizes",
    "hand.choices.sizes": "label to",
    "hand.result": "nets wins stacks rake shown mucked made",
    "review": "number board classes you opponents",
    "review.you": "name position cards class made net",
    "review.opponents": "name position cards class made net decisions no_range tactic",
    "review.opponents.decisions": "round board pot to_call moves range",
    "review.opponents.decisions.moves": "kind amount all_in chance made",
    "review.opponents.decisions.range": "grid share equity",
}


def key_paths(value, path=""):
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    items = value.items() if isinstance(value, dict) else ()
    return {path}.union(*[key_paths(item, f"{path}.{key}".lstrip(".")) for key, item in items])


def test_the_released_routes_keep_their_keys(tmp_path):
    player = Player(sit(tmp_path, Pairs))
    asked = player.state
    player.call_down()
    found = key_paths([asked, player.state, {"review": player.review().json()}])
    released = {f"{path}.{key}".lstrip(".") for path, keys in RELEASED_KEYS.items() for key in keys.split()}
    assert released - found == set()


def test_the_bet_sizes_are_those_that_their_labels_name(tmp_path):
    player = Player(sit(tmp_path, "call"))
    assert [size["to"] for size in player.state["hand"]["choices"]["sizes"]] == [200, 250, 300, 400, 10_000]
    player.send("raise", to=300)
    assert [size["to"] for size in player.state["hand"]["choices"]["sizes"]] == [200, 300, 450, 600, 9700]


def test_the_review_narrows_a_range_by_bayes_rule(tmp_path):
    session = sit(tmp_path, Pairs, seed=1)
    player = Player(session)
    for _ in range(60):
        player.call_down()
        review = player.review().json()
        first, flop = review["opponents"][0]["decisions"][:2]
        raised = any(move["made"] and move["kind"] == "raise" for move in first["moves"])
        ranks = [card[0] for card in (*review["you"]["cards"], *review["board"])]
        if (
            raised
            and len(first["moves"]) == 2
            and "A" not in ranks
            and ranks[0] != ranks[1]
            and flop["round"]
        ):
            break
    assert [move["chance"] for move in first["moves"]] == pytest.approx([0.9, 0.1])
    assert cards_in(review) >= {card for holding in session.current.deal.holdings for card in holding}
    before, after = (dict(zip(CLASSES, step["range"]["grid"], strict=True)) for step in (first, flop))
    assert (before["AA"], before["AKs"], before["72o"]) == (1, 0.1, 0.1)
    # Two cards of different ranks leave 1,225 holdings, of which 72 are pairs.
    assert first["range"]["share"] == pytest.approx((72 + 0.1 * (1225 - 72)) / 1225)
    assert (after["AA"], after["AKo"]) == (0, 0.1)


def test_a_meta_agent_is_reviewed_by_the_tactic_that_played(tmp_path):
    one, other = Pairs(), Pairs()
    one.name, other.name = "one", "other"
    player = Player(sit(tmp_path, MetaAgent([one, other], switch="periodic", period=1)))
    player.call_down(2)
    reviews = [player.client.get(f"/api/review/{number}").json()["opponents"][0] for number in (1, 2)]
    assert [review["tactic"] for review in reviews] == ["one", "other"]
    assert all(step["range"] for review in reviews for step in review["decisions"])


def test_an_agent_that_learns_has_probabilities_but_no_range(tmp_path):
    class Learner(Pairs):
        def observe(self, event):
            self.last = event

    player = Player(sit(tmp_path, Learner))
    player.call_down()
    [opponent] = player.review().json()["opponents"]
    assert "learns" in opponent["no_range"]
    assert all(step["moves"] and not step["range"] for step in opponent["decisions"])


def test_an_order_for_a_decision_that_has_passed_changes_nothing(tmp_path):
    player = Player(sit(tmp_path, "call"))
    order = player.order("call")
    player.send("call")
    for stale in (
        order,
        player.order("call", sitting="another"),
        player.order("call", hand=2),
        player.order("next"),
    ):
        response = player.client.post("/api/move", json=stale)
        assert response.json() == player.state and "x-stale-order" in response.headers


def test_requests_from_elsewhere_or_out_of_shape_are_refused(tmp_path):
    player = Player(sit(tmp_path, "call"))
    client, order = player.client, player.order("call")
    for headers in (
        {"host": "table.invalid"},
        {"host": "127.0.0.1.table.invalid:8652"},
        {"origin": "http://table.invalid"},
        {"origin": "http://127.0.0.1:8653"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        assert client.get("/api/state", headers=headers).status_code == 403
        assert client.post("/api/move", json=order, headers=headers).status_code == 403
    assert client.get("/", headers={"host": "table.invalid"}).status_code == 403
    assert client.get("/", headers={"host": "localhost:9000"}).status_code == 200
    assert client.post("/api/move", content=json.dumps(order)).status_code == 415
    assert client.post("/api/move", json=order | {"padding": "x" * 2000}).status_code == 413
    for body in (b"[" * 1000, b"[]", b"\xff", b""):
        assert (
            client.post("/api/move", content=body, headers={"content-type": "application/json"}).status_code
            == 400
        )
    for kind, to in (
        ("raise", 199),
        ("raise", 10_001),
        ("raise", 250.5),
        ("raise", "300"),
        ("shove", 0),
        ([], 0),
    ):
        assert client.post("/api/move", json=player.order(kind, to=to)).status_code == 400
    assert client.get("/api/state").json() == player.state


@pytest.mark.parametrize(("fails_in", "saved"), [("policy", 2), ("observe", 3)])
def test_a_faulty_agent_is_named_and_the_finished_hands_are_kept(tmp_path, fails_in, saved):
    class Brittle(Agent):
        ended = 0

        def policy(self, view):
            return "dance" if fails_in == "policy" and self.ended == 2 else view.call()

        def observe(self, event):
            self.ended += isinstance(event, HandEnded)
            if self.ended == 3:
                raise SystemExit("enough")

    player = Player(sit(tmp_path, Brittle))
    player.call_down(3)
    assert player.state["fault"].startswith("in hand 3, Brittle ")
    assert ("'dance'" if fails_in == "policy" else "(test_play.py, line") in player.state["fault"]
    player.send("next")
    assert (player.state["hand"]["number"], player.state["hand"]["choices"]) == (3, None)
    assert len(read_hands(tmp_path)[0]) == saved


def test_a_second_session_keeps_the_first_and_the_player_can_be_cloned(tmp_path, capsys):
    first, second = (Player(sit(tmp_path / "hands", "call")) for _ in range(2))
    first.call_down(20)
    second.call_down(20)
    assert len(list((tmp_path / "hands").iterdir())) == 2
    [clone] = run_json(
        capsys,
        "train",
        tmp_path / "hands",
        "--player",
        "You",
        "--method",
        "paper",
        "-o",
        tmp_path,
        "--jobs",
        1,
    )["clones"]
    assert clone["hands"] == 40

    player = Player(sit(tmp_path / "hands", clone["path"], seats=3))
    assert player.state["names"] == ["You", "You-2", "You-3"]
    player.call_down()
    for opponent in player.review().json()["opponents"]:
        assert opponent["no_range"] is None
        assert all(step["range"]["grid"][opponent["class"]] is not None for step in opponent["decisions"])


def test_hands_that_cannot_be_saved_are_saved_once_they_can(tmp_path):
    player = Player(sit(tmp_path / "hands", "call"))
    (tmp_path / "hands").write_text("in the way")
    player.call_down()
    assert "cannot be saved" in player.state["unsaved"]
    (tmp_path / "hands").unlink()
    player.call_down()
    assert (player.state["unsaved"], len(read_hands(tmp_path / "hands")[0])) == (None, 2)


def test_a_seed_deals_the_same_cards_however_the_hands_are_played(tmp_path):
    calling, folding = (Player(sit(tmp_path, "random", seed=5)) for _ in range(2))
    for _ in range(4):
        assert calling.state["hand"]["cards"] == folding.state["hand"]["cards"]
        for player, kind in ((calling, "call"), (folding, "fold")):
            while player.state["hand"]["choices"]:
                player.send(kind)
            player.send("next")


def test_copies_fill_the_seats_and_those_left_out_are_named(caplog):
    assert [r.name for r in opponents(["call", "hsb"], 6, "You")] == [
        "call",
        "hsb",
        "call-2",
        "hsb-2",
        "call-3",
    ]
    assert [r.name for r in opponents(["call", "hsb"], 2, "You")] == ["call"]
    assert "no seat for hsb" in caplog.text


def test_wrong_calls_get_one_line(tmp_path, capsys):
    (tmp_path / "file").touch()
    with listen(0) as taken:
        assert taken.getsockname()[0] == "127.0.0.1"
        for arguments, cause in (
            (["--seats", 11], "2 to 10"),
            (["--seats", 1], "2 to 10"),
            (["--name", " "], "cannot be your name"),
            (["-o", tmp_path / "file"], "is a file"),
            (["--port", taken.getsockname()[1]], "cannot be used"),
        ):
            assert main(["play", "call", *map(str, arguments)]) == 2
            [line] = capsys.readouterr().err.splitlines()
            assert cause in line


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_serves_until_ctrl_c(tmp_path):
    code = "import sys; from holdemml.pipeline.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "play", "call", "--port", "0", "--no-browser"]
    command += ["--name", "A&B"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = [process.stdout.readline() for _ in range(2)][1].split()[-1]
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                session = client.get("api/state").json()["sitting"]
                client.post("api/move", json={"sitting": session, "hand": 1, "turn": 0, "kind": "fold"})
        finally:
            process.send_signal(signal.SIGINT)
        said = process.stdout.read()
    assert "1 hand, -0.5 bb, saved in my-hands" in said and "train my-hands --player 'A&B' -o" in said
    assert process.returncode == 0


def test_the_equity_that_a_call_needs_counts_the_rake(tmp_path):
    def needed(game):
        player = Player(sit(tmp_path, Shover, game=game))
        player.send("raise", to=300)
        return player.state["hand"]["choices"]["pot_odds"]

    # 9,700 to call for a pot of 20,000, of which 10% is 2,000.
    assert needed(Game()) == pytest.approx(9700 / 20_000)
    assert needed(Game(rake=0.1)) == pytest.approx(9700 / 18_000)
    assert needed(Game(rake=0.1, rake_cap=300)) == pytest.approx(9700 / 19_700)


def test_carried_stacks_make_side_pots_and_the_log_agrees(tmp_path):
    player = Player(
        TableSession("You", opponents(["random"], 4, "You"), Game(), 3, HandLog(tmp_path), carry=True)
    )
    pots = []
    for _ in range(25):
        player.call_down()
        result = player.state["hand"]["result"]
        pots.append(len(result["pots"]))
        assert sum(pot["amount"] for pot in result["pots"]) == sum(result["wins"]) == result["pot"]
    hands, summary = read_hands(tmp_path)
    assert (len(hands), summary.problems) == (25, []) and max(pots) > 1
    for before, after in pairwise(hands):
        left = {seat.name: seat.stack + net for seat, net in zip(before.seats, before.nets(), strict=True)}
        assert all(s.stack == (left[s.name] if left[s.name] >= 5000 else 10_000) for s in after.seats)
