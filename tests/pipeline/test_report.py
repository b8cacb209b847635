import re
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import pytest
from home_game import GivesUp
from lxml import html

from helpers import play_hands
from holdemml.agents import Agent, load_agent, play_match
from holdemml.agents.stored import open_clone
from holdemml.engine import Game
from holdemml.models.clone_file import write_clone
from holdemml.parsers.writers import write_hands
from holdemml.pipeline.analysis.stat_counts import total
from holdemml.pipeline.archive import open_archive
from holdemml.pipeline.cli import main
from holdemml.pipeline.reporting import matches, people, self_play
from holdemml.pipeline.reporting.charts import line_chart
from holdemml.pipeline.reporting.findings import departures, statistics
from holdemml.pipeline.reporting.grids import grids
from holdemml.pipeline.reporting.wording import money
from holdemml.pipeline.stages.combine import combine
from holdemml.pipeline.stages.rank import Ranking, rank
from holdemml.pipeline.stages.report import report
from holdemml.pipeline.stages.tournaments import Missing, TournamentRecord, TournamentResults
from holdemml.pipeline.stages.train import train

MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}"
NAMES = [MARKUP, "Limpet", "Ōta"]


class Aces(Agent):
    """Raises to three big blinds with an ace, and otherwise folds or checks."""

    def policy(self, view):
        if "A" not in view.cards[0] + view.cards[1]:
            return view.fold()
        return view.call() if view.round or max(view.bets) > view.big_blind else view.raise_to(300)


@pytest.fixture(autouse=True)
def short_sessions(monkeypatch):
    monkeypatch.setattr(self_play, "HANDS", 40)
    monkeypatch.setattr(matches, "HANDS", 30)
    monkeypatch.setattr("holdemml.pipeline.stages.report.LEAKS_EFFORT", 0.03)
    monkeypatch.setattr(people, "table_sizes", lambda tables: [3])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    hands = play_hands([Aces(), load_agent("call"), Aces()], 300, names=NAMES)
    write_hands(hands, folder / "log.xml")
    with open_archive([folder / "log.xml"]) as archive:
        train(archive, folder / "clones", players=NAMES[:2], pool=True)
        train(archive, folder / "paper", players=["Limpet"], method="paper")
    combine([folder / "clones"], folder / "meta.clone")
    return folder


def page_of(clones, output, **given):
    report(clones, output, **{"leaks": []} | given)
    return html.parse(str(output)).getroot()


def text(node):
    return " ".join(node.text_content().split())


def test_the_page_tells_what_the_logs_and_the_clones_show(folder, tmp_path):
    with open_archive([folder / "log.xml"]) as archive:
        ranking, summary = rank(archive), archive.summary
    match = play_match([folder / "meta.clone", "call"], 20, plain=True)
    clones = [folder / "clones", folder / "paper", folder / "meta.clone"]
    page = page_of(clones, tmp_path / "r.html", ranking=ranking, match=match, summary=summary)

    rows = page.xpath("//*[@id='ranking']//tbody/tr")
    assert [row.findtext(".//bdi") for row in rows] == [one.player for one in ranking.players]
    assert [row.find(".//a") is None for row in rows] == [one.player == "Ōta" for one in ranking.players]
    found = {article.findtext("h2/bdi"): text(article) for article in page.iter("article")}
    assert set(found) == {MARKUP, "Limpet", "Limpet-2", "pool"}
    assert "Plays more handsEnters 100% of pots" in found["Limpet"]
    assert "on showdowns alone" in found["Limpet-2"] and "on showdowns alone" not in found["Limpet"]
    assert "Real results" not in found["pool"] and "inferred" not in found[MARKUP]
    assert not re.search("A (fair|close) likeness", found[MARKUP])  # 300 hands are too few
    assert "copies were trained on part of those hands" in found[MARKUP] and "set aside" not in found[MARKUP]
    assert "meta-agent with 3 tactics" in text(page.get_element_by_id("match"))
    assert "Simulated" in text(page.find(".//header"))
    assert (len(page.findall(".//script")), page.findall(".//img")) == (2, [])


def altered(folder, path, **changes):
    write_clone(replace(open_clone(folder / "clones" / "Limpet.clone"), **changes), path)
    return path


def test_grids_that_rest_on_inferred_cards_say_so(folder, tmp_path):
    clone = altered(folder, tmp_path / "a.clone", trust={"cards_known": 0.12, "test": None})
    page = text(page_of([clone], tmp_path / "r.html"))
    assert "These grids rest on inferred cards. The logs show the cards in only 12%" in page


@pytest.mark.parametrize(
    ("gain", "words"), [([-2.0, -1.0], "clearly worse"), ([-0.1, 0.3], "not clearly better")]
)
def test_a_clone_that_predicts_badly_is_not_flattered(folder, tmp_path, gain, words):
    trust = deepcopy(open_clone(folder / "clones" / "Limpet.clone").trust)
    trust["test"]["gain_over_base_interval"] = gain
    page = page_of([altered(folder, tmp_path / "a.clone", trust=trust)], tmp_path / "r.html", match=[])
    assert f"It predicts them {words} than" in text(page)


@pytest.mark.parametrize(("currency", "caveat"), [("chips", "chips are not prizes"), (None, "go by bb/100")])
def test_winnings_that_are_not_money_say_so(folder, tmp_path, currency, caveat):
    profile = deepcopy(open_clone(folder / "clones" / "Limpet.clone").profile)
    for named, told in ((currency, True), ("USD", False)):
        profile["results"][0]["row"]["currency"] = named
        clone = altered(folder, tmp_path / f"{told}.clone", profile=profile)
        assert (caveat in text(page_of([clone], tmp_path / "r.html", match=[]))) == told


@pytest.mark.parametrize("profile", [None, {"version": 2}, {"version": 1, "tables": "many"}])
def test_a_clone_without_a_usable_profile_is_still_shown(folder, tmp_path, caplog, profile):
    clone = altered(folder, tmp_path / "a.clone", profile=profile, trust={"test": MARKUP})
    page = text(page_of([clone], tmp_path / "r.html"))
    assert "no usable record" in page and "Not checked against the person" in page and "VPIP" in page
    assert ("profile in the clone of Limpet is left out" in caplog.text) == bool(profile)


@pytest.mark.parametrize("number", [0, 1, 10**17])
def test_a_profile_of_any_figures_and_words_is_drawn(folder, tmp_path, number):
    def spoil(value):
        if isinstance(value, dict):
            return {key: item if key in ("version", "tables") else spoil(item) for key, item in value.items()}
        if isinstance(value, list):
            return [spoil(item) for item in value]
        return {str: MARKUP + "\ud800", int: number, float: -float(number)}.get(type(value), value)

    profile = spoil(open_clone(folder / "clones" / "Limpet.clone").profile) | {"dealt": 0, "shown": 0}
    page = page_of([altered(folder, tmp_path / "a.clone", profile=profile)], tmp_path / "r.html", match=[])
    assert "Real results" in text(page)
    assert (len(page.findall(".//script")), page.findall(".//img")) == (2, [])


def test_a_ranking_alone_makes_a_report(folder, tmp_path):
    with open_archive([folder / "log.xml"]) as archive:
        page = page_of([], tmp_path / "r.html", ranking=rank(archive), summary=archive.summary)
    assert [section.get("id") for section in page.iter("section")] == ["ranking", "import"]


def test_a_long_ranking_is_folded_but_never_hides_a_cloned_player(folder, tmp_path):
    with open_archive([folder / "log.xml"]) as archive:
        [limpet] = [one for one in rank(archive).players if one.player == "Limpet"]
    ranking = Ranking([*[limpet._replace(player=f"P{at}") for at in range(250)], limpet], 251, [], [])
    page = page_of([folder / "clones" / "Limpet.clone"], tmp_path / "r.html", ranking=ranking, match=[])
    rows = page.xpath("//*[@id='ranking']//tbody/tr")
    assert len(rows) == 201
    assert [int(row.findtext(".//span")) for row in rows if not row.get("class")] == [*range(1, 21), 251]


def test_plain_losers_are_shown_and_each_currency_has_its_block(folder, tmp_path):
    with open_archive([folder / "log.xml"]) as archive:
        one = rank(archive).players[0]
    dollars = [one._replace(player=f"P{at}", currency="USD") for at in range(30)]
    ranking = Ranking([*dollars, one._replace(player="Eve", currency="EUR")], 31, [], [], dollars[:-3:-1])
    page = page_of([], tmp_path / "r.html", ranking=ranking)
    blocks = {
        body.findtext("tr/th"): body.xpath("tr[not(@class)]//bdi/text()") for body in page.iter("tbody")
    }
    assert blocks == {
        "Results in USD": [f"P{at}" for at in range(20)],
        "Plain losers in USD, the worst first": ["P29", "P28"],
        "Results in EUR": ["Eve"],
    }


def test_tournaments_are_shown_in_money(tmp_path):
    figures = dict.fromkeys(TournamentRecord._fields, 0) | {"spent": Decimal(200), "won": Decimal("150.5")}
    figures |= {"player": MARKUP, "site": "Winamax", "currency": "EUR", "entries": 40, "in_the_money": 0.15}
    record = TournamentRecord(**figures | {"roi": -0.2475, "interval": (-0.6, 0.5)})
    missing = Missing(MARKUP, "Winamax", "1", None, None, None, None, "it has no summary", "a.txt")
    page = page_of(
        [], tmp_path / "r.html", tournaments=TournamentResults([record], [], [missing], 40, 0, [], [])
    )
    cells = [text(cell) for cell in page.xpath("//*[@id='tournaments']//td")]
    assert cells == ["40", "€200.00", "€150.50", "−€49.50", "−25%−60% to +50%", "15%", "–"]
    assert "1 tournament left out, since it has no summary." in text(page) and page.findall(".//img") == []


@pytest.mark.parametrize("nuts", [0.0, 0.28])
def test_a_clone_that_blunders_is_no_likeness_whatever_else_is_stored(folder, tmp_path, nuts):
    test = {
        "set_aside": "latest hands",
        "scored": "known",
        "decisions": 900,
        "accuracy": 0.9,
        "log_loss": 0.25,
    }
    test |= {"gain_over_base_interval": [0.1, 0.2], "classifier": {"auc": 0.56, "interval": [0.5, 0.62]}}
    test["big_pots"] = {"decisions": 40, "accuracy": 0.7, "log_loss": 0.61}
    verdict = {"grade": "likeness", "text": "It plays like the player."}
    trust = {"cards_known": 1.0, "test": test, "blunders": {"nuts": nuts}, "verdict": verdict}
    page = text(page_of([altered(folder, tmp_path / "a.clone", trust=trust)], tmp_path / "r.html", match=[]))
    assert ("Not a likeness" in page) == ("it folds the nuts (28.0% of the time)" in page) == bool(nuts)
    assert not nuts or verdict["text"] not in page
    assert "log loss there is 0.61, against 0.25" in page and "picks the real ones 56% of the time" in page
    assert "On 900 later decisions that it never learned from" in page


def test_any_agent_gets_a_page_and_its_leaks(tmp_path):
    class Learner(Agent):
        def policy(self, view):
            return view.call()

        def observe(self, event):
            self.last = event

    page = page_of([GivesUp, Learner], tmp_path / "r.html", leaks=None)
    found = {article.findtext("h2/bdi"): text(article) for article in page.iter("article")}
    assert "How to beat it" in found["GivesUp"] and page.xpath("//*[@class='leaks']/li")
    assert "folds the nuts" in found["GivesUp"] and "Preflop ranges" in found["GivesUp"]
    assert "no ranges or leaks" in found["Learner"] and "VPIP" in found["Learner"]
    assert "Learner" in text(page.get_element_by_id("match"))


def test_a_shove_is_not_drawn_as_a_small_raise():
    class Shover(Aces):
        def policy(self, view):
            return view.all_in() if "A" in "".join(view.cards) else view.fold()

    (_, spots), *_ = grids(Shover(), Game(stack=1000), [2])[2]
    assert spots[0]["shares"] == {"fold": 0.8507, "call": 0, "raise": 0, "shove": 0.1493}
    assert spots[-1]["position"] == "BB vs BTN shove"


def test_wrong_calls_get_one_line(folder, tmp_path, capsys):
    (tmp_path / "bad.clone").write_text("not a zip")
    for clone, output, cause in (
        (folder / "log.xml", "r.html", "is not a .clone file"),
        (tmp_path / "none.clone", "r.html", "does not exist"),
        (tmp_path / "bad.clone", "r.html", "bad.clone"),
        (folder / "clones", "r.pdf", "end its name with .html"),
    ):
        assert main(["report", str(clone), "-o", str(tmp_path / output)]) == 2
        [line] = capsys.readouterr().err.splitlines()
        assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["bad.clone"]


def test_a_gap_to_the_pool_is_told_only_when_it_is_clear_and_large():
    pool = {
        6: {"vpip": (25_000, 100_000), "pfr": (15_000, 100_000), "steal": (400, 1000), "c_bet": (600, 1000)}
    }
    own = {6: {"vpip": (400, 1000), "pfr": (16_000, 100_000), "steal": (15, 25), "c_bet": (20, 100)}}
    assert [(found.title, found.detail) for found in departures(statistics(own, pool, {}))] == [
        ("Slows down on the flop", "C-bets 20% of flops, against the pool's 60%."),
        ("Plays more hands", "Enters 40% of pots, against the pool's 25%."),
    ]


def test_the_clone_is_weighted_by_the_table_sizes_that_the_person_played():
    own = {2: {"vpip": (240, 300)}, 9: {"vpip": (20, 100)}}
    vpip = statistics(own, {}, {2: {"vpip": (8, 10)}, 9: {"vpip": (200, 1000)}})[0]
    assert (vpip.value, vpip.clone, vpip.from_clone) == (0.65, pytest.approx(0.65), 0)


def test_the_self_play_plays_the_persons_table_sizes(monkeypatch):
    monkeypatch.setattr(self_play, "HANDS", 150)
    entrants = [
        self_play.Entrant(load_agent("call"), Game(), {2: 30, 6: 10}),
        self_play.Entrant(Aces(), Game(), {2: 3, 6: 1}),
    ]
    caller, aces = self_play.self_play(entrants, 0)
    assert caller.tables == pytest.approx({2: 112.5, 6: 37.5}, abs=2)
    assert total(caller.counted, "pfr")[0] == 0 and not caller.sizes
    assert sum(aces.sizes["over_limpers"]) == aces.sizes["over_limpers"][2] > 0


def test_grids_hold_the_agents_ranges():
    (heading, [button, _]), *others = grids(Aces(), Game(), [3])[3]
    assert (heading, button["position"], button["to"]) == ("First in", "BTN", 3)
    assert button["shares"]["raise"] == round(198 / 1326, 4)  # 1,326 less the 1,128 without an ace
    assert [ord(letter) - 65 for letter in button["raise"]] == [
        50 * (at < 13 or at % 13 == 0) for at in range(169)
    ]
    assert "Facing an open from BTN" in dict(others)


def test_the_labels_of_curves_that_end_together_are_kept_apart():
    chart = line_chart([(name, "", [0, 10], [0, -5]) for name in "abcd"])
    places = sorted(line.label_at for line in chart.lines)
    assert all(below - above > 6 for above, below in pairwise(places)) and places[-1] <= 100


def test_money():
    found = [
        money(-1234.5, "USD"),
        money(0.001, "EUR"),
        money(1500, "play"),
        money(2, "SEK"),
        money(None, None),
    ]
    assert found == ["−$1,234.50", "€0.00", "+1,500 chips", "+2.00 SEK", "–"]
