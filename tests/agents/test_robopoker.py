import re
import subprocess
import sys
from contextlib import suppress
from random import Random
from urllib.parse import urlencode

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from lxml.builder import E
from starlette.testclient import TestClient

from holdemml.agents import Agent
from holdemml.agents.loading import recipes
from holdemml.agents.protocols.robopoker.requests import BadRequest, read_request
from holdemml.agents.protocols.robopoker.rules import RULES
from holdemml.agents.protocols.robopoker.server import robopoker_app
from holdemml.engine import Game, Move
from holdemml.engine.deal import Deal, shuffle
from holdemml.schema import ROUNDS
from small_clones import small_clone

STATE = """<?xml version="1.0" ?>
<game>
\t<table button="4">
\t\t<player in_stack="500" name="Uma" sit="2" stack="420"/>
\t\t<player in_stack="300" name="Vic" sit="4" stack="300"/>
\t\t<player in_stack="150" name="Wyn" sit="7" stack="110"/>
\t</table>
\t<posts>
\t\t<post amount="10" player="Wyn" type="small_blind"/>
\t\t<post amount="20" player="Uma" type="big_blind"/>
\t</posts>
\t<betting>
\t\t<round name="preflop">
\t\t\t<action amount="0" player="Vic" type="fold"/>
\t\t\t<action amount="40" player="Wyn" type="raise"/>
\t\t\t<action amount="40" player="Uma" type="call"/>
\t\t</round>
\t\t<round name="flop">
\t\t\t<action amount="0" player="Wyn" type="check"/>
\t\t\t<action amount="0" player="Uma" type="check"/>
\t\t</round>
\t\t<round name="turn">
\t\t\t<action amount="0" player="Wyn" type="check"/>
\t\t\t<action amount="40" player="Uma" type="bet"/>
\t\t</round>
\t\t<round name="river"/>
\t</betting>
\t<community>
\t\t<card rank="9" suit="H"/><card rank="2" suit="S"/><card rank="T" suit="D"/><card rank="4" suit="D"/>
\t</community>
</game>
"""
FORM = {"state": STATE, "name": "Wyn", "actions": "raise\nfold\ncall", "pocket": "QD 9C"}


def client(*agents):
    warnings = []
    return TestClient(robopoker_app(recipes(agents), 0, warnings.append)), warnings


def always(kind):
    class Always(Agent):
        def policy(self, view):
            return view.all_in() if kind == "raise" else Move(kind)

    return Always


def test_a_request_becomes_the_view_of_its_player():
    view = read_request(urlencode(FORM).encode()).view
    assert (view.setup.names, view.seat, view.round) == (("Wyn", "Uma", "Vic"), 0, 2)
    assert (view.cards, view.board) == (("Qd", "9c"), ("9h", "2s", "Td", "4d"))
    assert (view.pot, view.to_call, view.min_raise, view.max_raise) == (120, 40, 80, 80)
    assert (view.stacks, view.bets, view.folded) == ((110, 420, 300), (0, 40, 0), (False, False, True))


@pytest.mark.parametrize(
    ("offered", "words"),
    [
        ("fold call raise", "fold call raise"),
        ("fold check bet", "check check bet"),
        ("fold check raise", "check check raise"),
        ("fold check allin", "check check allin"),
        ("fold call allin", "fold call allin"),
        ("fold allin", "fold allin allin"),
        ("fold call", "fold call call"),
        ("fold check", "check check check"),
    ],
)
def test_the_answer_is_always_an_offered_word(offered, words):
    form = FORM | {"actions": offered.replace(" ", "\n")}
    found = [client(always(kind))[0].post("/", data=form).text for kind in ("fold", "call", "raise")]
    assert found == words.split()


def form_of(view):
    """A decision as RoboPoker's dealer would send it, with the table turned so that it has gaps."""
    names, seats = view.setup.names, len(view.stacks)
    sits = [(2 * seat + 3) % 9 for seat in range(seats)]
    players = [
        E.player(
            name=names[at], sit=str(sits[at]), in_stack=str(view.setup.stacks[at]), stack=str(view.stacks[at])
        )
        for at in sorted(range(seats), key=sits.__getitem__)
    ]
    posts = [
        E.post(player=names[post.seat], type=post.kind, amount=str(post.live)) for post in view.setup.posts
    ]
    spent = {(0, post.seat): post.live for post in view.setup.posts}
    rounds = [E("round", name=name) for name in ROUNDS]
    for round, seat, kind, amount, _ in view.actions:
        spent[round, seat] = amount or spent.get((round, seat), 0)
        all_in = sum(chips for (_, who), chips in spent.items() if who == seat) == view.setup.stacks[seat]
        word = "allin" if all_in else kind
        rounds[round].append(E.action(player=names[seat], type=word, amount=str(spent[round, seat])))
    cards = [E.card(rank=card[0], suit=card[1].upper()) for card in view.board]
    state = E.game(
        E.table(*players, button=str(sits[-1])), E.posts(*posts), E.betting(*rounds), E.community(*cards)
    )
    words = ["fold", "allin" if view.to_call == view.stack else "call" if view.to_call else "check"]
    if view.can_raise:
        whole = view.min_raise - view.bets[view.seat] == view.stack
        words.append("allin" if whole else "raise" if max(view.bets) else "bet")
    return {
        "name": names[view.seat],
        "pocket": " ".join(view.cards).upper(),
        "actions": "\n".join(words),
        "state": '<?xml version="1.0" ?>\n' + etree.tostring(state, encoding="unicode"),
    }


@pytest.mark.parametrize("seats", [2, 4])
def test_an_agent_gets_the_views_and_events_of_a_match_up_to_its_last_turn(seats):
    told = []

    class Listener(Agent):
        observe = staticmethod(told.append)

        def policy(self, view):
            told.append(view)
            return view.call()

    web, rng, words = client(Listener)[0], Random(0), set()
    game = Game(small_blind=10, big_blind=20, stack=200, rules=RULES)
    with web:
        for _ in range(40):
            heard, expected = [], []
            setup = game.setup(["Zoë <&>", "B", "C", "D"][:seats])
            deal = Deal(game, setup, *shuffle(seats, rng), {0: heard.append})
            told.clear()
            while deal.actor is not None:
                view = deal.view()
                if view.seat == 0:
                    words.add(web.post("/any/path", data=form_of(view)).text)
                    heard.append(view)
                    expected = heard.copy()
                deal.act(rng.choices([view.fold(), view.call(), view.all_in()], [1, 5, 4])[0])
            assert told == expected
    assert words == {"call", "check", "allin"}
    assert setup.posts[1][:2] == (1, "big_blind")  # heads-up, that is the button


def test_a_repeated_request_tells_no_event_twice():
    told = []

    class Listener(always("call")):
        observe = staticmethod(told.append)

    web = client(Listener)[0]
    assert [web.post("/", data=FORM).text for _ in range(3)] == ["call"] * 3
    assert len(told) == 1 + 7 + 2


def test_the_name_picks_the_agent():
    web, warnings = client("call,name=Wyn", "random,name=Uma")
    assert {web.post("/", data=FORM).text for _ in range(10)} == {"call"}
    other = FORM | {"name": "Uma", "state": STATE.replace("Uma", "Xan").replace("Wyn", "Uma")}
    assert {web.post("/", data=other).text for _ in range(20)} == {"fold", "call", "raise"}
    refused = web.post("/", data=FORM | {"name": "Xan", "state": STATE.replace("Wyn", "Xan")})
    assert refused.status_code == 404
    assert "Wyn, Uma" in refused.text
    assert "Xan" in warnings[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pocket": ""}, "check pocket"),
        ({"pocket": "QD"}, "two cards"),
        ({"pocket": "QD 9H"}, "twice"),
        ({"pocket": "QD 1X"}, "not a card"),
        ({"actions": "dance"}, "actions must list"),
        ({"name": "Nobody"}, "not among"),
        ({"name": "Vic"}, "already folded"),
        ({"name": "Uma"}, "not Uma's turn in the turn round"),
        ({"state": STATE[:200]}, "not XML"),
        ({"state": "<game/>"}, "no <table>"),
        ({"state": STATE.replace("<game>", '<!DOCTYPE game [<!ENTITY a "b">]><game>')}, "DOCTYPE"),
        ({"state": STATE.replace('"500"', '"lots"')}, "line 4: in_stack must be a whole number"),
        ({"state": STATE.replace('"420"', '"400"')}, "the stacks are not"),
        ({"state": STATE.replace('"40" player="Uma" type="bet"', '"900" player="Uma" type="bet"')}, "900"),
        ({"state": STATE.replace('<card rank="4" suit="D"/>', "")}, "has not been dealt"),
        ({"state": STATE + " " * 70_000}, "at most 65,536 bytes"),
    ],
)
def test_a_malformed_request_gets_a_clear_error_and_the_next_an_answer(change, cause):
    web = client("call")[0]
    refused = web.post("/", data=FORM | change)
    assert refused.status_code == (413 if "bytes" in cause else 400)
    assert cause in refused.text
    assert web.post("/", data=FORM).text == "call"


@given(
    st.sampled_from(list(re.finditer(r'"[^"]*"', STATE))),
    st.sampled_from(["", "0", "Vic", "²", "allin", "A", "90"]),
)
def test_no_value_gives_any_other_error(place, value):
    state = f'{STATE[: place.start()]}"{value}"{STATE[place.end() :]}'
    with suppress(BadRequest):
        view = read_request(urlencode(FORM | {"state": state}).encode()).view
        assert not view or view.pot == sum(view.setup.stacks) - sum(view.stacks)


def test_a_clone_answers_the_two_real_requests(corpus, tmp_path_factory):
    paths = sorted((corpus.parent / "formats").glob("robopoker-request-*.txt"))
    if not paths:
        pytest.skip("there are no real requests beside the corpus")
    web, warnings = client(small_clone(tmp_path_factory))
    for path, pot in zip(paths, (30, 160), strict=True):
        view = read_request(path.read_bytes()).view
        assert (view.pot, view.to_call) == (pot, 20)
        assert web.post("/", content=path.read_bytes()).text in ("fold", "call", "raise")
    assert not warnings


@pytest.mark.slow
def test_the_command_listens_on_loopback_and_warns_of_what_is_withheld(tmp_path_factory):
    agents = [
        f"{small_clone(tmp_path_factory)},name=Wyn",
        "modeller-liberal",
        "modeller-liberal,learn=off",
        "call",
    ]
    code = "import sys; from holdemml.pipeline.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "serve", *agents, "--protocol", "robopoker", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            while "Answering" not in said and (line := server.stderr.readline()):
                said += line
            with httpx.Client(
                base_url=re.findall(r"http://127\.0\.0\.1:\d+/", said)[0], trust_env=False
            ) as web:
                assert web.get("/").status_code == 405
                assert web.post("/", content=b"\xff\x00").status_code == 400
                assert web.post("/", content=iter([b"x" * 40_000] * 2)).status_code == 413
                assert web.post("/", data=FORM).text in ("fold", "call", "raise")
        finally:
            server.terminate()
    assert re.findall(r"so (\S+) (?:cannot learn|takes every)", said) == ["Wyn", "modeller-liberal"]
    assert "Wyn did not learn fixed-limit" in said


@pytest.mark.parametrize("bot", ["bayesian", "modeller-liberal"])
def test_bots_follow_a_fourth_raise_that_short_all_ins_kept_under_the_cap(bot):
    """RoboPoker caps a street's total, and the engine the number of raises."""
    seats = {"Sam": (200, 70), "Bea": (200, 20), "Uma": (25, 25), "Vic": (30, 30), "Wyn": (200, 50)}
    players = [
        E.player(name=name, sit=str(sit), in_stack=str(stack), stack=str(stack - bet))
        for sit, (name, (stack, bet)) in enumerate(seats.items())
    ]
    posts = (
        E.post(player="Sam", type="small_blind", amount="10"),
        E.post(player="Bea", type="big_blind", amount="20"),
    )
    words = {"Uma": "allin", "Vic": "allin", "Wyn": "raise", "Sam": "raise"}
    actions = [E.action(player=name, type=word, amount=str(seats[name][1])) for name, word in words.items()]
    state = E.game(
        E.table(*players, button="4"), E.posts(*posts), E.betting(E("round", *actions, name="preflop"))
    )
    form = {"name": "Bea", "pocket": "AS AD", "actions": "fold\ncall"}
    server, warnings = client(bot)
    answer = server.post("/", data=form | {"state": etree.tostring(state, encoding="unicode")})
    assert (answer.text, warnings) == ("call", [])


def test_a_small_blind_that_already_covers_a_short_big_blind_is_never_folded():
    state = E.game(
        E.table(
            E.player(name="Sam", sit="0", in_stack="200", stack="190"),
            E.player(name="Bea", sit="1", in_stack="5", stack="0"),
            button="1",
        ),
        E.posts(
            E.post(player="Sam", type="small_blind", amount="10"),
            E.post(player="Bea", type="big_blind", amount="5"),
        ),
    )
    form = {
        "name": "Sam",
        "pocket": "7S 2D",
        "actions": "fold\ncall",
        "state": etree.tostring(state).decode(),
    }
    assert client(always("fold"))[0].post("/", data=form).text == "call"
