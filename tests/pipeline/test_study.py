"""The study page's routes, against counts from the records. Its paths in Chromium are in test_browser."""

import asyncio
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from threading import Event
from urllib.parse import urlencode

import httpx
import numpy as np
import pytest
from home_game import RIVAL, SITE, know_the_rival, records, workspace
from joblib import effective_n_jobs

from holdemml.agents.exploit.values import Samples
from holdemml.engine import Game, decisions, spot
from holdemml.engine.cards import CLASSES
from holdemml.engine.deal import Deal, as_seen_by, shuffle
from holdemml.engine.spot import play_line
from holdemml.engine.stats.history import players_of
from holdemml.engine.view import move_of
from holdemml.parsers import read_hands, write_hands
from holdemml.pipeline import archive
from holdemml.pipeline.cli import main
from holdemml.pipeline.messages import progress
from holdemml.pipeline.search.results import FoundHand
from holdemml.pipeline.stages.leaks import Leak
from holdemml.pipeline.web import valuation
from holdemml.pipeline.web.hand_log import HandLog
from holdemml.pipeline.web.study.clones import _example, _links
from holdemml.pipeline.web.study.jobs import Job, on_these_workers
from holdemml.pipeline.web.study.routes import study_application
from holdemml.pipeline.web.study.workspace import Workspace
from holdemml.pipeline.workers import workers
from holdemml.schema import Transfer
from holdemml.schema.hand import hand_key


def caller(space, folder):
    transport = httpx.ASGITransport(study_application(space, HandLog(folder / "played"), seed=0))
    client = httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1:8652")
    return lambda *request, **more: asyncio.run(client.request(*request, **more))


def getter(call):
    return lambda path, **fields: call("GET", f"/api/study/{path}", params=fields).json()


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with workspace(folder) as space:
        yield caller(space, folder)


@pytest.fixture
def get(call):
    return getter(call)


def logged(number, line, seats, *, hero, game=None, stacks=None, drop=0, currency="USD"):
    """Ada's record of a hand with this line."""
    game, names = game or Game(), ["Ada" if seat == hero else f"P{seat}" for seat in range(seats)]
    setup = game.setup(names, stacks=stacks)._replace(house_money=drop)
    deal = Deal(game, setup, *shuffle(seats, Random(number)))
    for action in play_line(line, game, seats).actions:
        deal.act(move_of(action))
    hand = as_seen_by(deal.hand(str(number)), hero)
    hand.site, hand.currency, hand.scale = SITE, currency, 0 if currency == "chips" else 2
    hand.transfers = [Transfer("drop", None, drop)] if drop else []
    hand.key = hand_key(hand)
    return hand


@contextmanager
def study_of(folder, hands):
    write_hands(hands, log := folder / "log.xml")
    with archive.open_archive(log) as opened:
        assert opened.summary.hands == len(hands)
        yield Workspace(opened, [log], folder / "clones", None)


def test_every_figure_of_a_player_leads_to_just_its_hands(get):
    [results] = get("player/results", name="Ada")["currencies"]
    assert [row["start"] for row in results["sessions"]] == [f"2024-03-0{day}T20:00:00" for day in (3, 2, 1)]
    assert results["sessions"][-1]["net"] == sum(hand.nets()[hand.hero] for hand in records()[:50]) / 100
    nets = [hand.nets()[hand.hero] / hand.big_blind for hand in records()]
    assert [point[:2] for point in results["curve"]] == [
        [at, pytest.approx(sum(nets[:at]), abs=0.051)] for at in range(151)
    ]
    searches = [(row, {"since": row["start"], "until": row["end"]}) for row in results["sessions"]]
    for row, search in [*searches, *[(row, {"position": row["position"]}) for row in results["positions"]]]:
        found = get("hands", player="Ada", top=1, **search)
        assert (found["count"], found["result"]["net"]) == (row["hands"], {"USD": pytest.approx(row["net"])})
    [group] = get("player/statistics", name=RIVAL)["groups"]
    for row in [row for row in group["rows"] if row["opportunities"]]:
        chances, taken = (
            get("hands", player=RIVAL, stat=row["key"], top=1, took=took) for took in ("", "yes")
        )
        assert (chances["count"], taken["count"]) == (
            row["opportunities"],
            round(row["value"] * chances["count"]),
        )


def test_each_next_move_and_each_ending_leads_to_its_hands(get):
    found = get("hands", line="BTN r")
    assert {(group["who"], group["position"]) for group in found["next"]} == {
        ("Ada", "SB"),
        ("pool", "SB"),
    }
    for move in [move for group in found["next"] for move in group["moves"]]:
        assert get("hands", line="BTN r", then=move["then"], top=1)["count"] == move["count"]
    for ending, count in found["ended"].items():
        assert get("hands", line="BTN r", ending=ending, top=1)["count"] == count


def test_the_known_cards_are_counted_by_position(get):
    found = get("player/cards", name="Ada")
    [button] = [grid for grid in found["positions"] if grid["position"] == "BTN"]
    raised = Counter()
    for hand in [hand for hand in records() if hand.hero == 2]:
        high, low = sorted(hand.seats[2].cards, key=lambda card: "AKQJT98765432".index(card[0]))
        name = high[0] + low[0] + ("" if high[0] == low[0] else "so"[high[1] != low[1]])
        raised[name] += any(a.seat == 2 and a.round == 0 and a.kind == "raise" for a in hand.actions)
    assert found["complete"] and not get("player/cards", name="Cyd")["complete"]
    assert {name for name, reach in zip(CLASSES, button["reach"], strict=True) if reach} == set(raised)
    assert {name for name, share in zip(CLASSES, button["raise"], strict=True) if share} == set(+raised)


def test_a_replay_shows_each_decision_and_its_ranges_never_use_hidden_cards(get):
    hand = next(hand for hand in records() if hand.hero in hand.remaining() and len(hand.remaining()) > 1)
    shown = get("hand", key=hand.key)
    own = [view for view, action in decisions(hand) if action.seat == hand.hero]
    frames = [shown["hand"]["frames"][decision["frame"]] for decision in shown["decisions"]]
    assert [(f["actor"], f["pot"], tuple(f["board"])) for f in frames] == [
        (v.seat, v.pot, v.board) for v in own
    ]
    assert shown["hand"]["result"]["nets"] == hand.nets()
    [other] = [seat for seat in hand.remaining() if seat != hand.hero][:1]
    [ranges] = [
        one["ranges"] for one in get("hand/ranges", key=hand.key)["opponents"] if one["seat"] == other
    ]
    assert all(0 < one["equity"] < 1 for one in ranges[:2]) and sum(map(bool, ranges[0]["grid"])) > 20
    hidden = next(hand for hand in records() if not hand.seats[hand.hero - 1].cards)
    assert "cannot be valued" in get("hand/values", key=hidden.key, seat=(hidden.hero - 1) % 3)["note"]


def test_a_real_hand_is_drilled_from_its_decision_and_a_reload_keeps_the_session(call):
    hand = next(hand for hand in records() if any(a.round and a.seat == hand.hero for a in hand.actions))
    view = next(view for view, action in decisions(hand) if action.round and action.seat == hand.hero)
    order = {"query": urlencode({"hand": hand.key, "seat": hand.hero, "step": len(view.actions)})}
    state, again = (call("POST", "/api/table", json=order).json() for _ in range(2))
    now = state["hand"]["frames"][-1]
    assert (now["pot"], tuple(now["board"]), tuple(now["stacks"])) == (view.pot, view.board, view.stacks)
    assert state["hand"]["order"][hand.hero] == 0 and again == state
    assert call("POST", "/api/table", json={"query": "line=BTN+r"}).json()["sitting"] != state["sitting"]


def test_heads_up_hands_are_kept_apart_where_a_figure_needs_it(tmp_path):
    hands = [logged(1, "BTN r BB f", 2, hero=1), logged(2, "SB r BB f", 3, hero=0)]
    with study_of(tmp_path, hands) as space:
        get = getter(caller(space, tmp_path))

        def found(**fields):
            return sorted(hand["hand"] for hand in get("hands", **fields)["hands"])

        assert (found(position="SB"), found(position="SB", exact="yes")) == (["1", "2"], ["2"])
        assert (found(line="r", heads_up="yes"), found(line="r", heads_up="no")) == (["1"], ["2"])


def test_a_walk_has_nothing_to_drill(tmp_path):
    with study_of(tmp_path, [logged(1, "f", 2, hero=0), logged(2, "f", 2, hero=1)]) as space:
        listed = getter(caller(space, tmp_path))("hands")["hands"]
    assert {hand["hand"]: hand["decided"] for hand in listed} == {"1": False, "2": True}


def test_each_currency_has_its_own_rake_and_results(tmp_path):
    line = "r5 c / x b50% f"
    cash = [logged(at, line, 2, hero=0, game=Game(rake=0.05)) for at in range(2)]
    tournament = [logged(at, line, 2, hero=0, currency="chips") for at in range(2, 5)]
    with study_of(tmp_path, [*cash, *tournament]) as space:
        assert (space.rake("USD").share, space.rake("chips").share) == (0.05, 0)
        by_currency = getter(caller(space, tmp_path))("player/results", name="Ada")["currencies"]
        assert {one["currency"]: (one["curve"][-1][:2], one["sessions"]) for one in by_currency} == {
            "USD": ([2, -10], []),
            "chips": ([3, -15], []),
        }
        assert (space.currency("pool"), space.rake("EUR").share) == ("chips", 0)


def test_the_uncalled_part_of_a_shove_goes_back_before_the_board_is_run(tmp_path):
    hand = logged(1, "BTN a BB c", 2, hero=1, stacks=[2000, 10_000])
    with study_of(tmp_path, [hand]) as space:
        frames = getter(caller(space, tmp_path))("hand", key=hand.key)["hand"]["frames"]
    assert [(frame["pot"], frame["stacks"]) for frame in frames if frame["board"]] == [(4000, [0, 8000])] * 3


def test_only_a_spot_that_can_be_opened_is_offered(tmp_path):
    plain, stackless = logged(1, "BTN r BB c / x b50% f", 3, hero=1), logged(3, "BTN r BB f", 3, hero=1)
    stackless.seats = [replace(seat, stack=None) for seat in stackless.seats]
    # With even stacks, nobody could raise the button's all-in.
    short = logged(2, "BTN r3 SB r9 BB f BTN", 3, hero=1, stacks=[10_000, 10_000, 300])
    shove = logged(4, "BTN r12 SB f BB f", 3, hero=0, stacks=[10_000, 10_000, 1200])
    with study_of(tmp_path, [plain, short, stackless, shove]) as space:
        get = getter(caller(space, tmp_path))
        spots = {key: [one["spot"] for one in get("hand", key=key)["decisions"]] for key in "123"}
        assert [len(found) - found.count(None) for found in spots.values()] == [3, 0, 1]
        assert get("hand", key="4")["decisions"][0]["spot"]["stack"] == 12
        for spot in filter(None, [spot for found in spots.values() for spot in found]):
            assert get("spot", **{name: value or "" for name, value in spot.items()})["actor"] == "BB"


def test_the_drill_of_a_hand_with_the_house_s_money_in_it_is_saved_whole(tmp_path):
    hand = logged(1, "BTN r BB f", 2, hero=0, drop=1000)
    with study_of(tmp_path, [hand]) as space:
        call = caller(space, tmp_path)
        state = call("POST", "/api/table", json={"query": f"hand={hand.key}"}).json()
        call("POST", "/api/move", json={"sitting": state["sitting"], "hand": 1, "turn": 1, "kind": "fold"})
    [played], summary = read_hands(tmp_path / "played")
    assert (played.nets(), summary.problems) == ([-100, 1100], [])


@pytest.mark.parametrize(
    ("spot", "drill", "search"),
    [
        ("BTN r BB c / x b", "BTN r2.5 BB c / x", "BTN r BB c / x b BB"),  # it folds too often to the bet
        ("BTN r BB c / b", "BTN r2.5 BB c / b67%", "BTN r BB c / b"),  # it bets too often
    ],
)
def test_a_leak_is_drilled_from_the_decision_that_exploits_it(spot, drill, search):
    leak = Leak("flop", spot, "BB", "BTN", "", "", 1, (0, 2), None, [], [])
    links = _links(leak, Game(), 6, "pool")
    assert (links["drill"]["line"], links["drill"]["position"], links["search"]["line"]) == (
        drill,
        "BTN",
        search,
    )


@pytest.mark.slow
def test_every_leak_that_is_found_can_be_opened_searched_and_drilled(tmp_path, monkeypatch):
    monkeypatch.setattr("holdemml.pipeline.web.study.clones.LEAKS_EFFORT", 0.05)
    with workspace(tmp_path) as space:
        know_the_rival(space)
        get = getter(call := caller(space, tmp_path))
        while "progress" in (found := get("player/leaks", name=RIVAL, seats=2)):
            pass
        assert found["leaks"]
        for leak in found["leaks"]:
            assert get("spot", **leak["open"])["actor"] and "count" in get("hands", **leak["search"])
            assert call("POST", "/api/table", json={"query": urlencode(leak["drill"])}).json()["drill"]


def test_a_spot_can_be_drilled_from_the_seat_that_leads_to_it(get):
    other = {"line": "BTN r2.5 BB c / x", "position": "BTN"}
    assert get("spot", line="BTN r BB c / x b33%")["other"] == other
    assert get("hands", line="BTN r SB c BB")["spot"]["other"] == {"line": "", "position": "BTN"}
    assert get("spot")["other"] is None


def test_a_hand_that_shows_a_leak_is_drilled_against_the_person():
    hand = logged(1, "CO r BTN c SB f BB f / x x / x x / b50% f", 4, hero=1)
    leak = Leak("preflop", "BTN r", "BB", "BTN", "", "", 1, (0, 2), None, [], [])
    found = FoundHand(hand, 1, players_of(hand, {}))
    assert _example(found, leak)["drill"] == {"hand": hand.key, "seat": 2, "step": 0}


@pytest.mark.parametrize(
    ("again", "error", "cost", "clear"), [(3, 0, 2, True), (0, 0, 0.5, False), (3, 1.1, 2, False)]
)
def test_a_clear_mistake_shows_in_new_run_outs_and_beyond_the_clone_s_error(
    monkeypatch, again, error, cost, clear
):
    def sampled(view, agents, game, moves, run_outs, seed):
        totals = np.zeros((len(moves), run_outs))
        totals[-1] = (1, again)[seed] + np.resize([0.1, -0.1], run_outs)
        return Samples(moves, totals, np.ones(run_outs))

    monkeypatch.setattr(valuation, "sample_values", sampled)
    monkeypatch.setattr(valuation, "clone_error", lambda *decision: error)
    view = spot("BTN r", cards="AhKd")
    found = valuation.priced(view, view.fold(), {}, Game())
    assert (found["cost"], found["clear"]) == (pytest.approx(cost), clear)


def test_work_that_failed_is_tried_again(tmp_path):
    answers = [{"done": True}]

    def fails():
        raise OSError(28, "No space left on device")

    def result(work):
        while "progress" in (reply := space.job("key", work)):
            pass
        return reply

    with study_of(tmp_path, [logged(1, "f", 2, hero=0)]) as space:
        with pytest.raises(ValueError, match="No space"):
            result(fails)
        assert result(answers.pop) == result(fails) == {"done": True}


def test_a_clicked_line_reads_back_as_it_was_built(get):
    spot = get("spot")
    for kind in ("raise", "fold", "call", "check", "bet", "raise", "call"):
        option = next(option for option in spot["options"] if option["kind"] == kind)
        spot, before = get("spot", line=option["line"]), spot["line"]
        assert (spot["steps"][-1]["amount"], spot["steps"][-1]["before"]) == (option["amount"], before)
    assert (spot["round"], spot["board_size"], spot["like"]) == (2, 4, "BTN r BB c / x b25-41% r c / BB")


def test_going_back_to_a_search_reads_nothing(get, monkeypatch):
    found = get("hands", cards="22+")
    monkeypatch.setattr(archive.StoredPart, "results", None)
    assert get("hands", cards="22+") == found


def test_no_page_builds_more_hands_than_it_shows(get, monkeypatch):
    monkeypatch.setattr(archive.Archive, "hands", None)
    monkeypatch.setattr(archive.Archive, "to_frame", None)
    for path in ("overview", "players", "player/results", "player/statistics", "player/cards", "clones"):
        assert "error" not in get(path, name="Cyd")
    assert (len((found := get("hands", top=3))["hands"]), found["count"]) == (3, 150)


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("hands", {"line": "BTN zz"}, "'zz' is not a move"),
        ("hands", {"top": "many"}, "top must be a number"),
        ("hands", {"stat": "net"}, "stat cannot be net"),
        ("hands", {"then": "BB"}, "not a next move"),
        ("hands", {"vs": "pool"}, "choose one player"),
        ("player/results", {"name": "Adda"}, "the nearest are Ada"),
        ("hand", {"key": "none"}, "no hand none"),
        ("hand", {"key": "1", "seat": "3"}, "from 0 to 2"),
        ("spot", {"seats": "nan"}, "seats must be a number"),
        ("spot/answer", {"line": "r c /", "seats": "2", "board": "AhAh2c"}, "twice"),
    ],
)
def test_an_edited_address_gets_a_message(get, path, fields, cause):
    assert cause in get(path, **fields)["error"]


def test_the_study_answers_only_its_own_page(call):
    assert call("GET", "/api/study/overview", headers={"host": "study.invalid"}).status_code == 403
    foreign = {"origin": "http://study.invalid"}
    assert call("POST", "/api/study/train", json={"players": ["Ada"]}, headers=foreign).status_code == 403
    assert "at least one" in call("POST", "/api/study/train", json={"players": "Ada"}).json()["error"]


def test_a_job_reports_its_progress_and_then_its_result():
    started, finish = Event(), Event()

    def work():
        with progress("Training", 4) as advance:
            advance(1)
            started.set()
            finish.wait()
        return {"done": True}

    job = Job(work)
    started.wait()
    assert job.reply() == {"progress": {"title": "Training", "share": 0.25}}
    finish.set()
    while "progress" in (reply := job.reply()):
        pass
    assert reply == {"done": True}


def test_a_job_gets_the_workers_that_the_command_was_given():
    with workers(jobs=3):
        carried = on_these_workers()
    job = Job(lambda: {"jobs": effective_n_jobs(None)}, carried)
    while "progress" in (reply := job.reply()):
        pass
    assert reply == {"jobs": 3}


def test_a_file_is_no_folder_of_clones(tmp_path, capsys):
    (tmp_path / "a.clone").touch()
    assert main(["study", str(tmp_path), "--clones", str(tmp_path / "a.clone"), "--jobs", "1"]) == 2
    assert "is a file" in capsys.readouterr().err
