import codecs
import csv
import math
import shutil
from dataclasses import replace

import pytest

from helpers import play_hands, run_json
from holdemml.agents import load_agent
from holdemml.agents.stored import open_base, open_clone, plain_file_name
from holdemml.engine import Game, decisions
from holdemml.engine.deal import as_seen_by
from holdemml.engine.game import standard_rules
from holdemml.models.examples import hand_fingerprint
from holdemml.models.paper import fit as fit_paper
from holdemml.parsers import Reading
from holdemml.parsers.writers import write_hands
from holdemml.pipeline.analysis import training_set
from holdemml.pipeline.archive import open_archive
from holdemml.pipeline.cli import main
from holdemml.pipeline.stages.combine import combine
from holdemml.pipeline.stages.train import _file_names, train
from holdemml.pipeline.workers import workers
from holdemml.schema import Player, UsageError
from holdemml.schema.files import file_name

NAMES = ["Stone", "Wild/One", "Plain"]
STYLES = ["regular,looseness=0.14,aggression=0.15", "regular,looseness=0.7,aggression=1,size=1.1", "regular"]


def dealt(hands, seed=0, **options):
    return play_hands([load_agent(style) for style in STYLES], hands, names=NAMES, seed=seed, **options)


def written(hands, path):
    write_hands(hands, path)
    return path


@pytest.fixture(scope="module", autouse=True)
def _brief_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit_paper, "_TREES", 10)
        yield


@pytest.fixture(scope="module")
def hands():
    return dealt(400)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, hands):
    folder = tmp_path_factory.mktemp("train")
    written(dealt(60, seed=1), folder / "later.xml")
    train([written(hands, folder / "logs.xml")], folder / "clones", players=NAMES[:2], pool=True)
    return folder


def test_train_writes_a_clone_for_each_with_its_counts(folder, hands, tmp_path, capsys):
    result = run_json(
        capsys, "train", folder / "logs.xml", "-o", tmp_path, "--player", "Stone", "--method", "paper"
    )
    (clone,) = result["clones"]
    acts = [[a for a in hand.actions if hand.seats[a.seat].name == "Stone"] for hand in hands]
    assert (clone["player"], clone["path"]) == ("Stone", str(tmp_path / "Stone.clone"))
    assert (clone["hands"], clone["decisions"]) == (sum(map(bool, acts)), sum(map(len, acts)))
    assert open_clone(clone["path"]).provenance["inputs"][0]["name"] == "logs.xml"


def test_the_same_seed_gives_the_same_file_on_any_number_of_cores(hands, tmp_path, monkeypatch):
    logs = written([as_seen_by(hand, None) for hand in hands[:80]], tmp_path / "watched.xml")
    monkeypatch.setattr("holdemml.models.field.imputation._CHUNK", 50)
    made = []
    for count in (1, 3):
        monkeypatch.setattr("holdemml.pipeline.stages.train.threads", lambda count=count: count)
        made.append(
            [path.read_bytes() for _, path in train([logs], tmp_path / str(count), players=NAMES[:2])]
        )
    assert made[0] == made[1]


def test_evaluate_agrees_with_its_own_predictions(folder, tmp_path, capsys):
    people = [path for path in sorted((folder / "clones").glob("*.clone")) if path.stem != "pool"]
    arguments = [*people, "--on", folder / "later.xml", "--predictions", tmp_path / "p.csv", "--jobs", 1]
    result = run_json(capsys, "evaluate", *arguments)
    assert (tmp_path / "p.csv").read_bytes().startswith(codecs.BOM_UTF8)
    with (tmp_path / "p.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    kinds = {"check": "call", "bet": "raise"}
    made = [
        (hand.id, hand.seats[a.seat].name, kinds.get(a.kind, a.kind))
        for hand in dealt(60, 1)
        for a in hand.actions
    ]
    assert [(row["hand"], row["player"], row["action"]) for row in rows] == [
        m for m in made if m[1] != "Plain"
    ]
    chances = [{kind: float(row[f"p_{kind}"]) for kind in ("fold", "call", "raise")} for row in rows]
    pairs = list(zip(chances, [row["action"] for row in rows], strict=True))
    assert result["decisions"] == result["public"]["decisions"] == len(rows)
    assert result["accuracy"] == pytest.approx(sum(max(p, key=p.get) == a for p, a in pairs) / len(rows))
    assert result["log_loss"] == pytest.approx(-sum(math.log(max(p[a], 0.001)) for p, a in pairs) / len(rows))
    assert result["log_loss"] < result["public"]["log_loss"] < result["base"]["log_loss"]
    assert sum(one["decisions"] for one in result["rounds"]) == len(rows)
    assert [(one["player"], one["best_fit"], one["hands_trained_on"]) for one in result["players"]] == [
        (name, name, 0) for name in NAMES[:2]
    ]


def test_evaluate_finds_the_clone_that_a_renamed_player_plays_like(folder, tmp_path, capsys):
    renamed = play_hands([load_agent(style) for style in STYLES[:2]], 40, names=["X", "Y"], seed=2)
    people = [path for path in (folder / "clones").glob("*.clone") if path.stem != "pool"]
    result = run_json(capsys, "evaluate", *people, "--on", written(renamed, tmp_path / "x.xml"), "--jobs", 1)
    assert [(one["player"], one["best_fit"]) for one in result["fits"]] == [("X", "Stone"), ("Y", "Wild/One")]
    assert (result["decisions"], result["accuracy"]) == (0, None)
    assert main(["evaluate", str(people[0]), "--on", str(tmp_path / "x.xml")]) == 2
    assert "no hands of" in capsys.readouterr().err


def test_logs_with_no_play_after_the_flop_still_give_a_clone_that_plays(hands, tmp_path):
    logs = written([as_seen_by(hand, None) for hand in hands if not hand.board][:50], tmp_path / "short.xml")
    ((_, path),) = train([logs], tmp_path, pool=True)
    assert main(["match", str(path), "call", "call", "--hands", "30", "--jobs", "1"]) == 0


def test_evaluate_warns_of_hands_trained_on_even_when_their_cards_are_hidden(folder, hands, tmp_path, capsys):
    logs = written([as_seen_by(hand, None) for hand in hands[:20]], tmp_path / "watched.xml")
    assert main(["evaluate", str(folder / "clones"), "--on", str(logs), "--jobs", "1"]) == 0
    printed = capsys.readouterr()
    assert printed.err.count("warning") == 1 and "pool 20 of 20" in printed.err
    assert "Public actions" in printed.out and "biased sample" in printed.out


def test_a_pool_scored_on_showdowns_is_called_biased_beside_the_owner(folder, tmp_path, capsys):
    logs = [as_seen_by(hand, [seat.name for seat in hand.seats].index("Stone")) for hand in dealt(60, 1)]
    clones = [str(folder / "clones" / f"{name}.clone") for name in ("Stone", "pool")]
    arguments = ["--on", str(written(logs, tmp_path / "own.xml")), "--no-public", "--jobs", "1"]
    assert main(["evaluate", *clones, *arguments]) == 0
    assert "The logs hide cards of pool, so" in capsys.readouterr().out


def test_a_player_chosen_by_rule_with_too_few_showdowns_is_left_out(hands, tmp_path, caplog):
    def stone_stays(hand):
        return "Stone" in [hand.seats[seat].name for seat in hand.remaining()]

    logs = written([hand for hand in hands if not stone_stays(hand)], tmp_path / "folds.xml")
    trained = train([logs], tmp_path / "clones", method="paper")
    assert {(clone.name, path.stem == "Plain") for clone, path in trained} == {
        ("Plain", True),
        ("Wild/One", False),
    }
    assert "left out, since Stone showed down 0 of" in caplog.text
    with pytest.raises(UsageError, match="Stone showed down 0"):
        train([logs], tmp_path / "clones", players=NAMES, method="paper")


def test_a_holdout_is_the_latest_hands_and_is_never_learned(folder, hands, tmp_path):
    for clone, _ in train([folder / "logs.xml"], tmp_path, players=["Plain"], pool=True, holdout=0.25):
        learned = set(clone.trained_on.tolist())
        assert learned <= set(map(hand_fingerprint, hands[:300])) and len(learned) > 200
        assert clone.trust["test"]["set_aside"] == "latest hands" and 60 < clone.trust["test"]["hands"] <= 100


def test_the_pool_leaves_out_the_owner_and_is_the_default_among_passing_names(hands, tmp_path):
    logs = [as_seen_by(hand, [seat.name for seat in hand.seats].index("Stone")) for hand in hands[:150]]
    for hand in logs:
        hand.seats = [replace(seat, anonymous=seat.name != "Stone") for seat in hand.seats]
    (owner, _), (pool, path) = train([written(logs, tmp_path / "own.xml")], tmp_path)
    assert (owner.name, owner.trust["cards_known"], path.name) == ("Stone", 1, "pool.clone")
    assert pool.decisions == sum(action.seat != hand.hero for hand in logs for action in hand.actions)


def test_any_number_of_jobs_gives_the_same_clones(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(training_set, "_TASK_HANDS", 150)
    with workers(jobs=2):
        trained = train([folder / "logs.xml"], tmp_path, players=NAMES[:2], pool=True)
    for _, path in trained:
        assert path.read_bytes() == (folder / "clones" / path.name).read_bytes()


def test_a_large_archive_is_sampled_but_a_player_keeps_their_hands(folder, hands, monkeypatch):
    monkeypatch.setattr(training_set, "FIELD_HANDS", 50)
    with open_archive([folder / "logs.xml"]) as archive:
        examples, _, (person, pool) = training_set.gather(
            archive, [archive.find("Plain")], pool=True, field=True, holdout=0
        )
    assert len(set(examples.lines["hand"][pool.lines(examples)])) == 50
    acted = sum(any(hand.seats[action.seat].name == "Plain" for action in hand.actions) for hand in hands)
    assert person.lines(examples).sum() == acted


def test_a_limit_clone_knows_its_game_and_gets_one_warning_in_another(tmp_path, capsys):
    game = Game(stack=4000, rules=standard_rules("fixed"))
    ((clone, path),) = train(
        [written(dealt(80, game=game), tmp_path / "limit.xml")], tmp_path, players=["Plain"]
    )
    assert clone.game == game and clone.experience.seats == (3, 3, 3)
    match = ["match", str(path), str(path), "--hands", "30", "--plain", "--jobs", "1"]
    capsys.readouterr()
    assert main([*match, "call"]) == 0
    assert "warning" not in capsys.readouterr().err
    assert main([*match, "--limit", "no", "--stack", "200"]) == 0
    (warning,) = capsys.readouterr().err.splitlines()
    assert all(text in warning for text in ("2 seats", "200 bb", "no-limit"))


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (12, ["--player", "Plain"], "Plain has 12 hands"),
        (12, [], "the pool has 12 hands"),
        (12, ["--top", "2"], "has 12 hands"),
        (60, ["--player", "Plane"], "nearest are Plain"),
        (60, ["--holdout", "1"], "not a share"),
        (40, ["--player", "Stone", "--method", "paper"], "Stone showed down"),
    ],
)
def test_a_wrong_call_gets_one_line(hands, tmp_path, capsys, count, options, message):
    logs = written(hands[:count], tmp_path / "few.xml")
    assert main(["train", str(logs), "-o", str(tmp_path / "out"), *options]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def test_file_names_never_clash():
    players = [
        Player("A", "Kit"),
        Player("B", "Kit"),
        Player("A", "kit"),
        Player("A", "Pool"),
        Player("A", "Sam"),
    ]
    assert _file_names([*players, None]) == ["Kit-A", "Kit-B", "kit-A-2", "Pool-A", "Sam", "pool"]


def test_a_clone_is_found_by_its_plain_name_and_by_the_one_with_a_hash(folder, tmp_path):
    plain, hashed = "Wild_One.clone", f"{file_name('Wild/One')}.clone"
    assert (folder / "clones" / plain).exists() and load_agent(folder / "clones" / hashed).name == "Wild/One"
    shutil.copy(folder / "clones" / plain, tmp_path / hashed)
    assert load_agent(tmp_path / plain).name == "Wild/One"
    names = ["ann k", "Zoë", "con", "..", "a:b"]
    assert list(map(plain_file_name, names)) == ["ann_k", "Zoë", "_con", "__", "a_b"]


def test_an_update_trains_each_clone_as_it_was_made_and_says_what_changed(hands, tmp_path, capsys):
    logs, clones = tmp_path / "logs", tmp_path / "clones"
    written(hands[:100], logs / "1.xml")
    train([logs], clones, players=["Stone", "Plain"], seed=5, holdout=0.1, reading=Reading(table_size=(3,)))
    combine([clones], clones / "meta.clone", switch="periodic")
    later = play_hands([load_agent(STYLES[at]) for at in (1, 1, 2)], 100, names=NAMES, seed=3)
    written(later + play_hands([load_agent("call")] * 2, 9, names=NAMES[::2]), logs / "2.xml")
    result = run_json(capsys, "train", logs, "-o", clones, "--update", "--jobs", 1)
    plain, stone = result["clones"]
    assert not plain["changes"] and stone["hands_before"] <= 90 < stone["hands"] <= 180
    vpip = next(change for change in stone["changes"] if change["statistic"] == "VPIP")
    assert vpip["before"] < 0.4 and vpip["since"] > 0.7
    clone = open_clone(clones / "Stone.clone")
    assert (clone.provenance["seed"], clone.trust["test"]["set_aside"]) == (5, "latest hands")
    assert clone.fingerprint in [tactic.fingerprint for tactic in open_clone(clones / "meta.clone").tactics]
    assert main(["train", str(logs), "-o", str(clones), "--update", "--pool"]) == 2
    assert main(["train", str(logs), "-o", str(tmp_path / "none"), "--update"]) == 2
    assert "holds no clones to update" in capsys.readouterr().err


def test_an_update_keeps_a_clone_whose_hands_are_missing(hands, tmp_path, capsys):
    written(hands[:60], tmp_path / "old.xml")
    written(hands[60:120], tmp_path / "new.xml")
    ((_, path),) = train([tmp_path / "old.xml"], tmp_path / "clones", pool=True)
    before, call = path.read_bytes(), ["train", "-o", str(path.parent), "--update", "--jobs", "1"]
    assert main([*call, str(tmp_path / "new.xml")]) == 2
    assert "100% of the hands" in capsys.readouterr().err and path.read_bytes() == before
    assert main([*call, str(tmp_path / "old.xml"), "--base", "none"]) == 2
    assert "made with that --base" in capsys.readouterr().err


def test_clones_start_from_a_base_of_the_users_own_and_need_it_no_more(folder, tmp_path, capsys):
    logs, base = folder / "later.xml", tmp_path / "own.clone"
    assert run_json(capsys, "pretrain", logs, "-o", base, "--simulated", 60, "--jobs", 1)["hands"] == 60
    ((clone, path),) = train([logs], tmp_path / "clones", players=["Plain"], base=base)
    assert clone.started_from == open_clone(base).fingerprint != open_base().fingerprint
    base.unlink()
    assert main(["match", str(path), "base", "call", "--hands", "9", "--plain", "--jobs", "1"]) == 0
    for options, cause in (
        (["--update"], "made with --base own.clone"),
        (["--base", str(path)], "not a base model"),
    ):
        assert main(["train", str(logs), "-o", str(path.parent), *options]) == 2
        assert cause in capsys.readouterr().err


def test_any_agent_is_scored_on_the_same_decisions_as_a_clone(folder, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(
        "from holdemml.agents import Agent\n"
        "class Mine(Agent):\n"
        "    def policy(self, view):\n"
        "        return {view.call(): 0.75, view.fold(): 0.25} if view.to_call else view.call()\n"
    )
    agents = [folder / "clones" / "Stone.clone", STYLES[0], f"{tmp_path / 'mine.py'}:Mine"]
    result = run_json(capsys, "evaluate", *agents, "--on", folder / "later.xml", "--jobs", 1)
    clone, itself, mine = result["players"]
    own = [
        pair
        for hand in dealt(60, 1)
        for pair in decisions(hand)
        if pair[0].setup.names[pair[0].seat] == "Stone"
    ]
    given = [{"fold": 0.25, "call": 0.75, "check": 1}.get(action.kind, 0.001) for _, action in own]
    assert {(one["player"], one["decisions"]) for one in result["players"]} == {("Stone", len(own))}
    assert mine["log_loss"] == pytest.approx(-sum(map(math.log, given)) / len(own), rel=1e-5)
    assert itself["log_loss"] < clone["log_loss"] < mine["log_loss"] and result["decisions"] == len(own)
    assert itself["log_loss"] < itself["public"]["log_loss"] and not mine["public"]["decisions"]
    assert mine["blunders"]["nuts"] == 0.25 and clone["blunders"]["nuts"] < 0.005 and clone["verdict"]["text"]
    assert result["big_pots"]["decisions"] == sum(view.pot >= 3000 for view, _ in own)
    assert (
        main(["evaluate", "call", "--on", str(folder / "later.xml"), "--player", "Plain", "--jobs", "1"]) == 0
    )
    assert "call as Plain" in capsys.readouterr().out
