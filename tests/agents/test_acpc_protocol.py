import re
import socket
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from acpc_dealer import Betting, Dealer, Definition, run_bot, usual
from helpers import run_json
from holdemml.agents import Agent, load_agent, play_match
from holdemml.agents.loading import Recipe
from holdemml.agents.protocols import sockets
from holdemml.agents.protocols.acpc import client as acpc_client
from holdemml.agents.protocols.acpc import dealer as acpc_dealer
from holdemml.agents.protocols.acpc.client import AcpcSeat
from holdemml.agents.protocols.fault_tolerant import FaultTolerantAgent
from holdemml.engine import Game, HandEnded, HandStarted, Move, replay
from holdemml.engine.game import standard_rules
from holdemml.parsers.formats.acpc.game import standard_game
from holdemml.pipeline.cli import main
from small_clones import small_clone

ODD_GAMES = [
    Definition((50, 100, 0, 0), 2, (730, 2000, 260, 1150)),
    Definition((50, 100, 0), 2, (900, 100, 60)),
    Definition((100, 50), 1, (400, 70)),
    Definition((50, 100, 0), 2, (900, 800, 60)),
    Definition((5, 10, 0, 0), 2, (33, 120, 14, 57), (10, 10, 20, 20), (3, 4, 4, 4)),
    Definition((1, 2, 4, 0, 0), 3, (200,) * 5),
    Definition((1, 2), 0, (200, 200), caps=(2, 2, 1, 1)),
    usual(10, limit=False),
    Definition((5, 10, 0), 2, (47, 83, 120), (10, 10, 20, 20), (3, 4, 4, 4), lax=True),
    Definition((5, 10, 0, 0), 3, (33, 14, 120, 57), (10, 10, 20, 20), lax=True),
    Definition((100, 50), 0, (2000, 2000)),
    Definition((50, 100, 0, 0), 2, (730, 2000, 260, 1150), mucks=True),
]


class Edgy(Agent):
    """Goes to the edges of what its view allows, and even folds when a check is free."""

    def policy(self, view):
        moves = [Move("fold"), view.call(), view.call(), view.raise_to(0), view.raise_to(0), view.all_in()]
        return {move: moves.count(move) / len(moves) for move in moves}


class Recorder(Agent):
    """Keeps all that it is told, and plays by its view alone."""

    def __init__(self):
        self.told, self._bot = [], load_agent("smart")

    def observe(self, event):
        self.told.append(event)

    def policy(self, view):
        self.told.append(view)
        return self._bot.policy(view)


class MinRaiser(Agent):
    def policy(self, view):
        return view.raise_to(0)


class Replayer(MinRaiser):
    def observe(self, event):
        if isinstance(event, HandEnded):
            replay(event.hand)
            assert event.hand.nets()[event.seat] == event.net


class Broken(Agent):
    def policy(self, view):
        return 1 / 0 if view.round else view.call()


def serve(capsys, tmp_path, dealer, *agents, game=True, status=0):
    (tmp_path / "table.game").write_text(dealer.game.text())
    options = [f"--port={port}" for port in dealer.ports] + [f"--game={tmp_path / 'table.game'}"] * game
    with ThreadPoolExecutor() as pool:
        dealing = pool.submit(dealer.run)
        try:
            return run_json(capsys, "serve", *agents, "--protocol", "acpc", *options, status=status)["agents"]
        finally:
            dealing.result()


def ours(name):
    return f"{__file__}:{name}"


@pytest.mark.parametrize("limit", [True, False])
@pytest.mark.parametrize("seats", [2, 6])
@pytest.mark.slow
def test_a_clone_plays_hundreds_of_hands_for_a_strict_dealer(
    capsys, tmp_path, tmp_path_factory, seats, limit
):
    clone = small_clone(tmp_path_factory)
    dealer = Dealer(usual(seats, limit), 300)
    (result,) = serve(capsys, tmp_path, dealer, clone)
    assert (result["hands"], result["faults"]) == (300, 0)
    assert set(dealer.replies) == {"f", "c", "r"}
    assert result["big_blinds"] * max(dealer.game.blinds) == pytest.approx(float(dealer.won[0]))


@pytest.mark.parametrize("game", ODD_GAMES)
def test_the_dealers_rules_hold_with_uneven_stacks_and_odd_blinds(capsys, tmp_path, game):
    dealer = Dealer(game, 120, remote=1 if game.lax else 2)
    results = serve(capsys, tmp_path, dealer, *[ours("Edgy")] * len(dealer.ports))
    assert {(result["hands"], result["faults"]) for result in results} == {(120, 0)}
    big_blind = sorted(filter(None, game.blinds))[1]
    won = [result["big_blinds"] * big_blind for result in results]
    assert won == pytest.approx([float(net) for net in dealer.won[: len(won)]])


def test_raising_stops_where_the_dealers_round_is_full(capsys, tmp_path):
    dealer = Dealer(usual(2, limit=False), 1, remote=2)
    serve(capsys, tmp_path, dealer, ours("MinRaiser"), ours("MinRaiser"), game=False)
    assert dealer.replies[:64] == ["r"] * 63 + ["c"]


@pytest.mark.parametrize("game", [usual(3, limit=True), ODD_GAMES[0], ODD_GAMES[4], *ODD_GAMES[-2:]])
def test_a_hands_record_can_be_replayed_with_no_stacks_or_uneven_ones(capsys, tmp_path, game):
    (result,) = serve(capsys, tmp_path, Dealer(game, 60), ours("Replayer"))
    assert (result["hands"], result["faults"]) == (60, 0)


def test_an_agent_that_fails_checks_or_folds_and_is_counted(capsys, tmp_path):
    (result,) = serve(capsys, tmp_path, Dealer(usual(2, limit=True), 20), ours("Broken"))
    assert result["hands"] == 20
    assert result["faults"] > 5


def seat_for(agent, seats=2, limit=False):
    warnings = []
    player = FaultTolerantAgent(Recipe("Recorder", lambda: agent), 0, warnings.append)
    return AcpcSeat(player, standard_game(seats, limit=limit), warnings.append), warnings


def test_a_raise_is_written_as_the_total_for_the_hand():
    seat, _ = seat_for(MinRaiser())
    assert seat.answer("MATCHSTATE:0:4::9c9h|") is None
    assert seat.answer("MATCHSTATE:0:4:r250:9c9h|") == "MATCHSTATE:0:4:r250:9c9h|:r400"
    assert seat.answer("MATCHSTATE:0:4:r250r400c/:9c9h|/2c7dKs").endswith("/2c7dKs:r500")


@pytest.mark.parametrize(
    "line",
    [
        "hello",
        "MATCHSTATE:1:0::",
        "MATCHSTATE:1:0:zz:|AhKh",
        "MATCHSTATE:1:0::|AhAh",
        "MATCHSTATE:1:0::AhKh|",
        "MATCHSTATE:5:0::|AhKh",
        "MATCHSTATE:1:0:cc/:|AhKh",
        "MATCHSTATE:1:0::|Ah1h",
    ],
)
def test_a_malformed_line_is_named_and_play_goes_on(line):
    seat, warnings = seat_for(MinRaiser())
    assert seat.answer(line) is None
    assert line in warnings[0]
    assert seat.answer("MATCHSTATE:1:0::|AhKh") == "MATCHSTATE:1:0::|AhKh:r200"


@pytest.mark.parametrize(
    "state", ["0:0::AhKh||", "0:0:r:AhKh|", "0:0:r150:AhKh|", "0:0:cc:AhKh|", "0:0:fr400:AhKh|"]
)
def test_another_game_than_the_dealers_is_an_error(state):
    with pytest.raises(ValueError, match="--game"):
        seat_for(MinRaiser())[0].answer(f"MATCHSTATE:{state}")


def test_lines_come_whole_without_comments_and_never_overlong():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as far,
    ):
        lines, found = sockets.Lines(server.accept()[0]), []
        far.sendall(b"# a comment\r\n; another\r\nfirst\r\n" + b"x" * 20_000 + b"\r\nsec")
        while len(found) < 2:
            found += lines.receive()
        far.sendall(b"ond\n")
        far.shutdown(socket.SHUT_WR)
        while (more := lines.receive()) is not None:
            found += more
        lines.connection.close()
    assert found == ["first", "x" * 4096, "second"]


def test_a_dealer_that_is_missing_or_leaves_in_mid_hand_is_an_error(capsys, monkeypatch):
    def deal_one_state(server):
        with server.accept()[0] as connection:
            connection.recv(100)
            connection.sendall(b"MATCHSTATE:0:7::AhKh|\r\n")

    monkeypatch.setattr(sockets, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as server, ThreadPoolExecutor() as pool:
        server.bind(("127.0.0.1", 0))
        command = ["serve", "call", "--protocol", "acpc", "--port", str(server.getsockname()[1])]
        assert main(command) == 2
        assert "no dealer answers" in capsys.readouterr().err
        server.listen()
        pool.submit(deal_one_state, server)
        assert main(command) == 2
        assert "in the middle of its hand 7" in capsys.readouterr().err


@pytest.fixture
def outside_bot(monkeypatch):
    """Starts a function of the port once a match listens, and gives the future of its result."""
    with ThreadPoolExecutor() as pool:

        def arrange(bot):
            started = []

            def listen(host, port):
                server = sockets.listen(host, port)
                assert server.getsockname()[0] == "127.0.0.1"
                started.append(pool.submit(bot, server.getsockname()[1]))
                return server

            monkeypatch.setattr(acpc_dealer, "listen", listen)
            return started

        yield arrange


@pytest.mark.parametrize(("seats", "limit"), [(2, False), (2, True), (6, False), (3, True)])
def test_an_outside_bot_is_dealt_to_as_the_acpc_dealer_would(outside_bot, tmp_path, seats, limit):
    game, rng = usual(seats, limit), Random(1)
    (tmp_path / "its.game").write_text(game.text())
    started = outside_bot(lambda port: run_bot(port, game, lambda betting, hand: betting.random_action(rng)))
    result = play_match([f"acpc:0,game={tmp_path / 'its.game'}", *["random"] * (seats - 1)], 120)
    assert (result.fault, result.hands) == (None, 120)

    lines, expected, won = started[0].result(), [], 0
    last = {int(line.split(":")[2]): line.split(":")[3] for line in lines}
    for number, hand in enumerate(result.played_hands()):
        cards = [card for seat in hand.seats for card in seat.cards]
        cards += [
            *hand.board,
            *[
                rank + suit
                for rank in "234567"
                for suit in "shdc"
                if rank + suit not in (*cards, *hand.board)
            ],
        ][:5]
        position, betting = [seat.name for seat in hand.seats].index("acpc:0"), Betting(game)
        expected.append(betting.message(position, number, cards))
        for action in re.findall(r"[fc]|r\d*", last[number]):
            betting.play(action)
            expected.append(betting.message(position, number, cards))
        won += betting.payoffs(cards)[position]
    assert lines == expected
    assert result.agents[0].nets.sum() * max(game.blinds) == pytest.approx(float(won), abs=3)


@pytest.mark.parametrize(("seats", "limit"), [(2, False), (4, False), (3, True)])
def test_a_served_agent_is_told_what_it_is_told_in_a_match(outside_bot, seats, limit):
    rules = standard_rules("fixed")._replace(bet_sizes=(100, 100, 200, 200)) if limit else Game().rules
    game = Game(rules=rules._replace(short_all_in_reopens=True), muck=False)
    others = [f"random,name=Left{step}" for step in range(1, seats)]
    theirs = standard_game(seats)._replace(stacks=(10_000,) * seats, rules=game.rules)
    served = Recorder()
    seat, warnings = seat_for(served)
    seat.game = theirs
    started = outside_bot(lambda port: acpc_client.play_seats([seat], "127.0.0.1", [port], print))
    # An outside bot gets new deals in each seating, so only the first is the same.
    copies = []
    outside = play_match(["acpc:0,name=Recorder", *others], 40 * seats, game=game, plain=True)
    started[0].result()
    direct = Recipe("Recorder", lambda: copies.append(Recorder()) or copies[-1], outside=True)
    inside = play_match([direct, *others], 40 * seats, game=game, plain=True)

    assert outside.agents[0].nets.tolist() == inside.agents[0].nets.tolist()
    assert not warnings
    assert served.told[: len(copies[0].told)] == copies[0].told
    assert sum(isinstance(event, HandEnded) for event in copies[0].told) == 40
    assert [e for e in copies[0].told if isinstance(e, HandStarted)][-1].setup.counts[0].vpip_chances > 15


@pytest.mark.parametrize(
    ("action", "reason"),
    [("r101", "which is illegal: it could send"), ("", "did not reply within 1 s"), (None, "hung up")],
)
@pytest.mark.slow
def test_a_bot_at_fault_is_named_with_the_hand_and_results_are_kept(outside_bot, capsys, action, reason):
    game = usual(2, limit=False)._replace(stacks=(10_000, 10_000))
    outside_bot(lambda port: run_bot(port, game, lambda betting, hand: "c" if hand < 6 else action))
    result = run_json(
        capsys,
        "match",
        "call",
        f"acpc:0,repair=off,timeout={60 if action != '' else 1}",
        "--hands",
        50,
        status=2,
    )
    assert (result["hands"], result["fault"]["agent"], result["fault"]["hand"]) == (6, "acpc:0", 7)
    assert reason in result["fault"]["reason"]


def test_bad_replies_are_repaired_as_the_acpc_dealer_does(outside_bot, caplog):
    game, replies = (
        usual(2, limit=False)._replace(stacks=(10_000, 10_000)),
        iter(["r120", "f", "x", "r99999"]),
    )
    started = outside_bot(lambda port: run_bot(port, game, lambda betting, hand: next(replies)))
    assert play_match(["call", "acpc:0"], 1).fault is None
    assert started[0].result()[-1].split(":")[3] == "r200c/cc/cc/cr10000c"
    warnings = caplog.text
    assert "in hand 1, acpc:0 replied 'r120'" in warnings
    assert "4 illegal replies" in warnings


def test_a_free_fold_that_acpc_cannot_tell_is_named_with_its_cure(outside_bot):
    class Folder(Agent):
        def policy(self, view):
            return Move("fold")

    outside_bot(lambda port: run_bot(port, usual(2, limit=False), lambda betting, hand: "c"))
    reason = play_match([Folder(), "acpc:0"], 4).fault.reason
    assert "Folder's fold" in reason
    assert "use view.fold()" in reason


def test_a_bot_must_greet_and_come_in_time(outside_bot):
    assert "did not connect" in play_match(["call", "acpc:0,wait=0.05"], 2).fault.reason
    outside_bot(lambda port: run_bot(port, None, None, version="VERSION:1.0.0"))
    assert "must first send VERSION:2.0.0" in play_match(["call", "acpc:0"], 2).fault.reason


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("match call acpc:0 --limit pot", "no pot limit"),
        ("match call acpc:0 --ante 0.1", "antes"),
        ("match call acpc:99999", "needs the port"),
        ("match call acpc", "needs the port"),
        ("match call acpc:0,timeout=-1", "seconds"),
        ("match call acpc:0,speed=1", "no setting speed"),
        ("serve call --protocol acpc", "a port for each seat"),
        ("serve acpc:0 --protocol robopoker", "only play in a match"),
        ("serve call --protocol robopoker --game a.game", "drop --game"),
    ],
)
def test_a_wrong_call_is_named(capsys, command, cause):
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err


def test_a_match_refuses_a_game_whose_first_player_is_left_to_the_dealers_default(capsys, tmp_path):
    (tmp_path / "a.game").write_text(re.sub("firstPlayer.*", "", usual(2, limit=False).text()))
    assert main(["match", "call", f"acpc:0,game={tmp_path / 'a.game'}"]) == 2
    assert "write firstPlayer = 2 1 1 1" in capsys.readouterr().err
