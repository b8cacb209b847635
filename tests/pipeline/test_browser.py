"""The table, the study and the report in real Chromium. The tests share one browser."""

from contextlib import contextmanager
from math import atan2, tau
from types import SimpleNamespace

import pytest
from chromium import LAPTOP, PHONE, PHONE_ON_ITS_SIDE, SMALL_PHONE, chromium, fits, served, watched_page
from home_game import RIVAL, GivesUp, know_the_rival, records, workspace

from holdemml.agents import Agent
from holdemml.engine import Game
from holdemml.engine.view import CALL
from holdemml.parsers import read_hands
from holdemml.pipeline import report
from holdemml.pipeline.reporting import self_play
from holdemml.pipeline.stages.leaks import Leak
from holdemml.pipeline.stages.play import opponents
from holdemml.pipeline.web import valuation
from holdemml.pipeline.web.drill import line_drill
from holdemml.pipeline.web.hand_log import HandLog
from holdemml.pipeline.web.server import application
from holdemml.pipeline.web.state import state
from holdemml.pipeline.web.study import clones
from holdemml.pipeline.web.study.routes import VIEWS, study_application
from holdemml.pipeline.web.table_session import TableSession

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(valuation, "RUN_OUTS", 4)
    monkeypatch.setattr(self_play, "HANDS", 12)


class Barrels(GivesUp):
    """Calls before the flop, and then bets half the pot whenever it can."""

    def policy(self, view):
        return view.raise_pot(0.5) if view.round and not view.to_call else view.call()


def sit(folder, *agents, seats=None, game=None):
    return TableSession("You", opponents(agents, seats, "You"), game or Game(), 2, HandLog(folder))


@contextmanager
def at_the_table(browser, session, **expected):
    with served(application(session)) as address, watched_page(browser, address, **expected) as page:
        page.context.add_init_script("localStorage.setItem('pace', '0')")
        page.goto(address)
        assert mode(page) == "turn"
        yield page


def mode(page):
    ready = page.wait_for_selector("#controls:not([data-mode=wait])", state="attached")
    return ready.get_attribute("data-mode")


def call_down(page):
    while mode(page) == "turn":
        page.keyboard.press("c")


def own_moves(session):
    return [step.move for step in session.current.own_steps]


def test_hands_go_to_showdown_and_review_and_survive_a_reload(browser, tmp_path):
    session = sit(tmp_path, f"call,name={RIVAL}")
    with at_the_table(browser, session) as page:
        assert page.inner_text(".seat:not(.hero) .name") == RIVAL
        assert page.locator(".seat:not(.hero) .back").count() == 2
        for key in ("b", "Escape", "3", "+"):
            page.keyboard.press(key)
        assert page.inner_text("#raise span") == "Raise to 4"
        page.keyboard.press("r")
        assert mode(page) == "turn"
        before = page.inner_text("main")
        assert page.locator("#board .card:not(.slot)").count() == 3

        page.reload()
        assert mode(page) == "turn"
        assert page.inner_text("main") == before
        page.keyboard.type("b5.5")
        page.keyboard.press("Enter")
        call_down(page)
        page.wait_for_selector("#own .values")
        assert page.locator("#own .choice").count() == page.locator("#own .best").count() == 4
        assert page.locator("#own .made span").first.inner_text().startswith("Raise to 4")
        assert page.locator("#review .decision .grid .held").count() == 5
        assert page.locator(".decision .made").count() == page.locator("#review .decision").count()
        [hand], _ = read_hands(tmp_path)
        assert [move.to for move in own_moves(session)] == [400, 550, 0, 0]
        assert page.inner_text("#total") == f"{hand.nets()[hand.hero] / 100:+g} bb".replace("-", "−")
        page.click("[data-panel=session]")
        assert "in 4 decisions of 1 hand" in page.inner_text("#mistakes")
        page.click("[data-panel=review]")
        first = page.inner_text("#felt"), page.text_content("#action")

        # Paging back takes the felt and the action along, and no move can be made there.
        page.set_viewport_size(PHONE)
        page.click("#next")
        call_down(page)
        page.wait_for_selector("#review h2:has-text('Hand 2')")
        assert fits(page)
        page.set_viewport_size(LAPTOP)
        second = page.inner_text("#felt")
        page.click("#earlier")
        page.wait_for_selector("#review h2:has-text('Hand 1')")
        assert (page.inner_text("#felt"), page.text_content("#action")) == first and mode(page) == "paged"
        page.click("#resume")
        assert (mode(page), page.inner_text("#felt")) == ("over", second)
        assert page.locator("img").count() == 0


def test_a_double_click_makes_one_move(browser, tmp_path):
    def double_click(button):
        """As a person's: the reply has come by the time of the second click."""
        page.hover(button)
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            mode(page)

    session = sit(tmp_path, Barrels, game=Game(rake=0.1))
    with at_the_table(browser, session) as page:
        double_click("#call")
        assert own_moves(session) == [CALL]
        # 1 bb to call for a pot of 4, less a tenth.
        assert "needs 28% equity after the rake" in page.inner_text("#prompt")
        page.keyboard.press("5")
        double_click("#raise")
        assert (mode(page), session.current.number) == ("over", 1)
        double_click("#next")
        assert (session.current.number, own_moves(session)) == (2, [])


def test_amounts_are_read_as_people_type_them_and_the_slider_moves_by_keyboard(browser, tmp_path):
    session = sit(tmp_path, "call", game=Game(stack=200_000))
    with at_the_table(browser, session) as page:
        page.keyboard.type("b10\n")
        assert mode(page) == "turn"
        labels = {}
        for typed in ("half", "1,000", "2,5", "1,200.5", "75%", "2/3", "1.5 pot", "7 bb", "all in", "fcr"):
            page.keyboard.type(f"b{typed}")
            labels[typed] = page.inner_text("#raise span")
            page.keyboard.press("Escape")
        bets = ["10", "1,000", "2.5", "1,200.5", "15", "13.33", "30", "7"]
        assert list(labels.values()) == [*[f"Bet {bet}" for bet in bets], "All-in 1,990", "Bet"]
        assert "not an amount" in page.inner_text("#problem") and len(own_moves(session)) == 1

        page.focus("#slider")
        page.keyboard.press("Home")
        amounts = []
        for _ in range(12):
            page.keyboard.press("ArrowRight")
            amounts.append(float(page.input_value("#amount")))
        assert amounts[:3] == [1.5, 2, 2.5] and amounts == sorted(set(amounts))
        assert page.is_hidden("#problem")


def test_a_stale_tab_and_a_lost_reply_are_explained(browser, tmp_path):
    def deliver(route):
        route.continue_()

    def lose_the_move(route):
        route.abort()

    def lose_the_reply(route):
        session.act(CALL)
        route.abort()

    session = sit(tmp_path, "call")
    with at_the_table(browser, session, expected="ERR_FAILED") as page:
        # A page that is already open can slip a request past a new route, so it is loaded again.
        network = iter([deliver, lose_the_move, lose_the_reply])
        page.route("**/api/move", lambda route: next(network)(route))
        page.reload()
        assert mode(page) == "turn"

        session.act(CALL)  # as another tab would
        page.keyboard.press("r")
        assert mode(page) == "turn" and "was not made" in page.inner_text("#problem")
        assert own_moves(session) == [CALL] and page.locator("#board .card:not(.slot)").count() == 3

        page.keyboard.press("c")
        assert mode(page) == "turn" and "Make it again" in page.inner_text("#problem")
        assert own_moves(session) == [CALL]

        page.keyboard.press("c")
        assert mode(page) == "turn" and page.is_hidden("#problem")
        assert page.locator("#board .card:not(.slot)").count() == 4 and not list(network)


def test_nothing_is_covered_or_below_the_fold_and_an_all_in_runs_out_face_up(browser, tmp_path):
    covered = """async (state) => {
        const { drawFelt } = await import("./felt.js");
        drawFelt(state, state.hand.frames.length - 1, state.hand.result);
        const boxes = [...document.querySelectorAll(".plate, .hole .card, .tag, #board, #pot")].map((node) =>
            [node.closest(".seat, .middle"), node.getBoundingClientRect(), node.className || node.id]);
        const felt = document.getElementById("felt").getBoundingClientRect();
        const outside = (a) =>
            a.left < 0 || a.right > innerWidth || a.top < felt.top - 8 || a.bottom > felt.bottom + 8;
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return boxes
            .filter(([seat, a]) => outside(a) || boxes.some(([other, b]) => seat !== other && meet(a, b)))
            .map(([seat, , part]) => `${part} of ${seat.textContent}`);
    }"""
    backs = """async (state) => {
        const { drawFelt } = await import("./felt.js");
        return state.hand.frames.map((_, at) => {
            drawFelt(state, at, null);
            return document.querySelectorAll(".back").length;
        });
    }"""
    states, found = {}, {}
    for seats in range(2, 11):
        session = sit(tmp_path, "call", seats=seats, game=Game(muck=False))
        while not session.over:
            session.act(CALL)
        states[seats] = state(session) | {
            "huds": [{"hands": 50, "vpip": 0.25, "pfr": 0.18, "three_bet": 0.1}] * seats
        }
    shover = sit(tmp_path, "call")
    shover.act(shover.current.deal.view().all_in())
    wordy = Game(ante=10, straddle=200, rake=0.05, rake_cap=300)
    with at_the_table(browser, sit(tmp_path, "call", game=wordy)) as page:
        # The blinds, the shove, the call, and the three rounds of cards.
        assert page.evaluate(backs, state(shover)) == [2, 2, 0, 0, 0, 0]
        for size in (LAPTOP, PHONE, SMALL_PHONE, PHONE_ON_ITS_SIDE):
            page.set_viewport_size(size)
            boxes = [page.locator(part).bounding_box() for part in ("#game", "#fold", "#raise", "#amount")]
            assert fits(page) and all(0 <= box["y"] <= size["height"] - box["height"] for box in boxes)
            for seats, shown in states.items():
                found[seats, *size.values()] = page.evaluate(covered, shown)
    assert [f"{where}: {parts}" for where, parts in found.items() if parts] == []


def test_the_seats_of_a_drill_go_clockwise(browser, tmp_path):
    spot = line_drill(Game(), 6, 1, line="BTN r2.5 BB c / x b33%", position=None, cards=None, board="")
    session = TableSession("You", opponents([GivesUp], 6, "You"), Game(), 2, HandLog(tmp_path), drill=spot)
    with at_the_table(browser, session) as page:
        felt, angles = page.locator("#felt").bounding_box(), {}
        for plate in page.locator(".plate").all():
            box = plate.bounding_box()
            x, y = (
                box[at] + box[size] / 2 - felt[at] - felt[size] / 2
                for at, size in (("x", "width"), ("y", "height"))
            )
            angles[plate.locator(".stack small").inner_text()] = (atan2(-x, y) + 0.1) % tau
    assert sorted(angles, key=angles.get) == ["BB", "UTG", "HJ", "CO", "BTN", "SB"]


@contextmanager
def studying(browser, folder):
    with (
        workspace(folder) as space,
        served(study_application(space, HandLog(folder / "played"), seed=0)) as address,
        watched_page(browser, address) as page,
    ):
        page.context.add_init_script("localStorage.setItem('pace', '0')")
        page.goto(address)
        yield space, page
        assert page.locator("img").count() == 0


def settled(page, selector):
    """Wait for a view, and check it on a phone too."""
    page.wait_for_selector(selector)
    page.wait_for_selector("[aria-busy=true]", state="detached")
    assert page.locator(".problem").count() == 0
    page.set_viewport_size(PHONE)
    assert fits(page)
    page.set_viewport_size(LAPTOP)


def test_without_clones_from_the_ranking_to_a_replay_a_spot_and_a_drill(browser, tmp_path):
    with studying(browser, tmp_path) as (_, page):
        settled(page, ".data")
        assert sorted(page.locator(".who a").all_inner_texts()) == sorted(["Ada", RIVAL, "Cyd"])
        page.click("text=My biggest losses")
        settled(page, ".hands")
        losses = sorted(hand.nets()[hand.hero] for hand in records())[:10]
        assert page.locator(".result small").all_inner_texts() == [f"−${-net / 100:.2f}" for net in losses]

        page.locator("a.hand").first.click()
        settled(page, ".choice .values .best")
        page.locator(".choices button").last.click()
        assert page.locator(".range .grid").count() >= 1
        before = page.inner_text("#felt")
        page.reload()
        page.wait_for_selector(".seat")
        assert page.inner_text("#felt") == before
        page.keyboard.press("End")
        assert f"−${-losses[0] / 100:.2f}" in page.inner_text("#prompt")
        page.go_back()
        settled(page, ".hands")

        page.click(".sections >> text=Spot")
        for at, move in enumerate(("Raise to 2.5", "Fold", "Call", "Check", "33%"), 1):
            page.locator(".options a", has_text=move).click()
            page.wait_for_selector(f".line a >> nth={at - 1}")
        assert page.input_value("[name=line]") == "BTN r2.5 BB c / x b33%"
        for card in ("king of spades", "7 of diamonds", "2 of clubs"):
            page.locator(".picker[open]").get_by_role("button", name=card).click()
        settled(page, "text=What BB does here")
        assert page.locator("figcaption").all_inner_texts() == ["BTN's range", "BB's range"]

        assert page.locator("a.drill").all_inner_texts() == ["Drill this as BB", "Drill as BTN"]
        page.click("a.drill")
        for _ in range(2):
            assert mode(page) == "turn" and "1.82 bb to call" in page.inner_text("#prompt")
            assert page.locator("#board b").all_inner_texts() == ["K", "7", "2"]
            page.keyboard.press("f")
            page.wait_for_selector("#review:visible #own .values")
            page.keyboard.press("n")
        page.wait_for_selector("#cost:has-text('mistakes')")
        page.set_viewport_size(PHONE_ON_ITS_SIDE)
        assert fits(page) and page.locator("#game").bounding_box()["width"] > 150
        page.set_viewport_size(LAPTOP)
        page.click("#to-study")
        settled(page, "text=What BB does here")


def test_from_a_rival_to_a_figure_a_leak_its_hands_and_a_drill(browser, tmp_path, monkeypatch):
    # Which leaks a search of a moment finds is a matter of luck, so the page is given one.
    keys = [hand.key for hand in records() if hand.board and hand.seats[1].name == RIVAL][:3]
    leak = Leak("flop", "BTN r BB c / x b", "BB", "BTN", "folds 100%", "bet", 9, (5, 13), 20, keys, [], 20)
    found = SimpleNamespace(
        leaks=[leak], unproven=[leak._replace(finding="may fold")], game=Game(), note=None
    )
    monkeypatch.setattr(clones, "leaks", lambda *agent, **options: found)
    with studying(browser, tmp_path) as (space, page):
        know_the_rival(space)
        page.click(".who a:has-text('img')")
        settled(page, ".plot")
        assert page.inner_text("h2") == RIVAL
        page.click(".pills >> text=Ranges")
        settled(page, ".grid.split")
        page.click(".pills >> text=Statistics")
        row = page.locator("tr", has_text="Fold to c-bet")
        chances = row.locator("td").nth(3).inner_text()
        row.locator("a").first.click()
        settled(page, ".hands")
        assert page.inner_text(".heading h3") == f"{chances} hands"  # it folds every time
        page.go_back()

        page.click(".pills >> text=Leaks")
        settled(page, ".advice")
        assert page.locator("h3:has(.badge)").all_text_contents() == ["2. May foldunproven"]
        sheet = page.locator(".sheet", has_text="folds 100%", has=page.locator(".examples")).first
        assert sheet.locator(".examples .name").all_text_contents() == [RIVAL] * 3
        sheet.get_by_text("All hands with this line").click()
        settled(page, ".summary")
        assert page.inner_text(".next b") == "100%" and set(
            page.locator(".hands .name").all_inner_texts()
        ) == {RIVAL}
        page.go_back()
        sheet.locator(".actions a.drill").click()
        assert mode(page) == "turn" and "Drill: " in page.inner_text("#game")
        assert RIVAL in page.locator(".seat:not(.out) .name").all_inner_texts()


def test_the_costliest_decisions_fit_a_phone_and_open_at_their_move(browser, tmp_path, monkeypatch):
    hand = next(hand for hand in records() if any(a.round and a.seat == hand.hero for a in hand.actions))
    step = next(at for at, action in enumerate(hand.actions) if action.round and action.seat == hand.hero)
    row = {"key": hand.key, "seat": hand.hero, "action": step, "cards": ["Th", "Td"], "board": hand.board}
    row |= {"round": "preflop", "played": "raise to 147.76", "best": "all-in 281.58", "cost": 122.3}
    monkeypatch.setitem(VIEWS, "player/mistakes", lambda space, fields: {"decisions": [row], "notes": []})
    with studying(browser, tmp_path) as (_, page):
        page.set_viewport_size(PHONE)
        page.click(".who a:has-text('Ada')")
        page.click(".pills >> text=Mistakes")
        page.wait_for_selector("td.move")
        assert page.eval_on_selector(".scroll", "box => box.scrollWidth <= box.clientWidth")
        page.locator(".data a").first.click()
        assert page.inner_text(".choices [aria-current=true] small") == "Flop"


def test_a_clone_is_trained_from_the_page(browser, tmp_path):
    with studying(browser, tmp_path) as (space, page):
        clones.train(space.archive, space.folder, players=["Cyd"])
        page.click(".who a:has-text('Ada')")
        page.click(".pills >> text=Leaks")
        page.click("text=Train one")
        page.click("button:text('Train')")
        settled(page, ".data >> text=Ada")
        assert sorted(path.stem.lower() for path in space.folder.glob("*.clone")) == ["ada", "cyd"]
        page.get_by_role("link", name="Play", exact=True).first.click()
        mode(page)
        assert page.locator(".hud").count() == 2


class Aces(Agent):
    """Raises with an ace before the flop, and otherwise folds or checks."""

    def policy(self, view):
        return view.raise_pot() if not view.round and "A" in "".join(view.cards) else view.fold()


def test_the_report_opens_alone_and_keeps_the_spot_from_player_to_player(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("holdemml.pipeline.reporting.people._AGENTS_SEATS", 3)
    monkeypatch.setattr("holdemml.pipeline.reporting.people.table_sizes", lambda tables: [3, 4])
    aces, output = Aces(), tmp_path / "report.html"
    aces.name, aces.answers_ranges = RIVAL, True
    report([aces, "call"], output, match=[], leaks=[])
    with watched_page(browser, output.as_uri()) as page:
        page.goto(output.as_uri())
        person = page.locator(".person:visible")
        assert person.locator("h2 bdi").inner_text() == RIVAL
        assert person.locator(".grids b").all_inner_texts() == ["BTN", "SB"]

        def reads(*keys):
            for key in keys:
                person.locator(".grid").first.press(key)
            return person.locator(".readout").text_content().removeprefix(RIVAL)

        assert reads("ArrowRight") == "BTN with AKs: raise 100%, call 0%, fold 0%"
        assert reads(*["ArrowDown"] * 8) == "BTN with K6o: raise 0%, call 0%, fold 100%"
        person.locator(".seats").select_option("4")
        person.locator(".spot").select_option("Facing an open from CO")
        for size in (LAPTOP, PHONE):
            page.set_viewport_size(size)
            for link in page.locator(".people a").all()[::-1]:
                link.click()
                assert person.locator(".grids b").all_inner_texts() == ["BTN", "SB", "BB"]
                assert set(person.locator(".grids .whose").all_inner_texts()) == {link.inner_text()}
                assert fits(page)
        assert page.locator("img").count() == 0
