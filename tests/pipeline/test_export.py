import csv
import json
import re
import sys
import zipfile
from dataclasses import fields, replace
from itertools import compress, islice
from pathlib import Path

import numpy as np
import onnx
import onnx_port
import onnxruntime
import pytest

from helpers import play_hands, run_json
from holdemml.agents import Agent, load_agent
from holdemml.agents.ranges.preflop import SITUATIONS, preflop_ranges, range_text
from holdemml.agents.stored import open_clone
from holdemml.engine import Game, decisions
from holdemml.engine.cards import CLASSES
from holdemml.engine.game import standard_rules
from holdemml.engine.stats.history import with_counts
from holdemml.engine.table import Table
from holdemml.models.export.onnx_graph import to_onnx
from holdemml.models.features import FEATURES, HOLDING_START, features
from holdemml.models.field.model import FieldModel
from holdemml.models.field.network import Network
from holdemml.models.forest import Forest, join
from holdemml.models.paper.model import PaperModel, class_probabilities
from holdemml.pipeline.archive import open_archive
from holdemml.pipeline.cli import main
from holdemml.pipeline.stages.export import export
from small_clones import small_clone

RANGE = re.compile(r"(([2-9TJQKA]{2}[so]?)(:0\.\d{1,3})?(,|$))*")


@pytest.fixture(scope="module", params=["field", "paper"])
def exported(request, tmp_path_factory):
    path, output = small_clone(tmp_path_factory, request.param), tmp_path_factory.mktemp("onnx")
    export(path, output, to="onnx")
    return path, output / "Jo"


@pytest.fixture
def clone(tmp_path_factory):
    return small_clone(tmp_path_factory)


def known_views(played, count):
    views = (view for one in played for view, _ in decisions(one.hand, one.counts) if view.cards)
    return list(islice(views, count))


@pytest.fixture(scope="module")
def simulated():
    bots = [load_agent(name) for name in ("regular", "random", "call", "regular,looseness=0.6")]
    hands = play_hands(bots[:3], 25)  # the clone's own game
    hands += play_hands(bots, 100, game=Game(stack=30_000, ante=10))
    hands += play_hands(bots[1:3], 120, game=Game(rules=standard_rules("fixed")))
    return known_views(with_counts(hands), 2000)


def run(model, rows):
    return onnxruntime.InferenceSession(model).run(["actions", "sizes"], {"features": np.array(rows, "f")})


def check_against_the_clone(exported, views):
    path, folder = exported
    assert len(views) == 2000
    assert {view.round for view in views} == {0, 1, 2, 3}
    rows, agent = [features(view) for view in views], load_agent(path)
    actions, sizes = run(folder / "model.onnx", rows)
    usual = [agent.clone.experience.covers(view.setup) for view in views]  # elsewhere the agent adapts
    policies = [agent.policy(view) for view in compress(views, usual)]
    played = [
        [sum(p for m, p in one.items() if m.kind == k) for k in ("fold", "call", "raise")] for one in policies
    ]
    assert np.abs(actions[usual] - np.reshape(played, (-1, 3))).max(initial=0) < 1e-5
    assert np.abs(np.hstack([actions, sizes]) - [agent.clone.model.predict(row) for row in rows]).max() < 1e-5
    assert actions.std(axis=0).min() > 0.05


def test_onnxruntime_gives_the_clones_probabilities(exported, simulated):
    onnx.checker.check_model(exported[1] / "model.onnx", full_check=True)
    check_against_the_clone(exported, simulated)


def test_onnxruntime_gives_them_for_real_decisions(exported, corpus):
    with open_archive([corpus / "pluribus-acpc-check.zip"]) as archive:
        check_against_the_clone(exported, known_views(archive.hands(), 2000))


def test_the_graph_knows_every_part_of_the_models():
    """A new part must be added to the graph, even if the small clones here do not exercise it."""
    assert [f.name for f in fields(FieldModel)] == [
        "networks",
        "forests",
        "size_shifts",
        "sizes",
        "habits",
        "penalised",
    ]
    assert [f.name for f in fields(PaperModel)] == ["forests", "weak_fold", "thresholds"]
    assert Forest._fields == ("roots", "nodes", "thresholds", "values")
    assert (
        " ".join(Network._fields) == "columns lows slopes first first_bias second second_bias last last_bias"
    )


def test_parts_that_little_data_leaves_empty_are_exported_too(clone, simulated):
    rng, model = np.random.default_rng(0), open_clone(clone).model
    rows = [features(view) for view in simulated[::5]]
    nodes = np.array([[FEATURES.index("ehs"), 1, 2], [-1, 0, 0], [0, 3, 4], [-1, 1, 0], [-1, 2, 0]], "i")
    tree = Forest(np.zeros(1, "i"), nodes, np.full(5, 0.5, "f"), rng.normal(size=(3, 3)).astype("f"))
    shifts = rng.normal(size=model.size_shifts.shape).astype("f")
    for counts in ([0, 0, 0, 0], [1, 3, 0, 2]):
        changed = replace(model, forests=tuple(join([tree] * n, 3) for n in counts), size_shifts=shifts)
        found = np.hstack(run(to_onnx(changed, "Jo").SerializeToString(), rows))
        assert np.abs(found - [changed.predict(row) for row in rows]).max() < 1e-5


def test_a_tie_with_the_papers_threshold_falls_the_same_way(tmp_path_factory, simulated):
    model = open_clone(small_clone(tmp_path_factory, "paper")).model
    for row in [features(view) for view in simulated if view.to_call][::100]:
        forest = model.forests[int(row[FEATURES.index("street")])]
        top = class_probabilities(tuple(forest), row, row[None, HOLDING_START:]).max()
        for threshold, folds in ((top, False), (np.nextafter(top, np.float32(2)), True)):
            changed = replace(model, thresholds=np.full(4, threshold, "f"), weak_fold=0.0)
            assert run(to_onnx(changed, "Jo").SerializeToString(), [row])[0][0, 0] == folds


def test_a_port_can_follow_the_notes_to_the_examples(exported):
    folder = exported[1]
    notes = json.loads((folder / "model.json").read_text())
    examples = json.loads((folder / "examples.json").read_text())["examples"]
    names = [entry["name"] for entry in notes["inputs"] if entry["definition"]]
    preflop = {row["class"]: row for row in csv.DictReader((folder / "preflop.csv").read_text().splitlines())}
    assert {example["situation"]["round"] for example in examples} == {0, 1, 2, 3}
    for example in examples:
        at, inputs = example["situation"], example["inputs"]
        (actions,), (sizes,) = run(folder / "model.onnx", [[inputs[name] for name in names]])
        assert [*actions, *sizes] == pytest.approx(example["actions"] + example["sizes"], abs=1e-5)
        ported = onnx_port.inputs(at, preflop)
        assert {name: float(np.float32(ported.get(name, 0))) for name in names} == inputs
        if not at["min_raise"]:
            assert actions[2] == 0
            continue

        street, raises, spots = at["round"], int(inputs["raises"]), notes["sizes"]["spots"]
        spot = (
            2 + 2 * street + min(raises, 1)
            if street
            else 1 + min(raises, 2)
            if raises
            else min(int(inputs["limpers"]), 1)
        )
        spot, bet = spots[spot if len(spots) > 1 else 0], at["bets"][at["seat"]]
        base, unit = {
            "blind": (0, max(at["big_blind"], *at["bets"])),
            "pot": (bet + at["to_call"], at["pot"] + at["to_call"]),
            "stack": (bet, at["stacks"][at["seat"]]),
        }[spot["unit"]]
        totals = [at["max_raise"] if size is None else round(base + size * unit) for size in spot["sizes"]]
        totals = [min(max(total, at["min_raise"]), at["max_raise"]) for total in totals]
        assert totals == example["totals"]
        for move in [move for move in example["policy"] if move["kind"] == "raise"]:
            chance = actions[2] * sizes[np.equal(totals, move["to"])].sum()
            assert move["probability"] == pytest.approx(chance, abs=1e-5)


def test_a_pocket_pairs_flush_inputs_take_the_suits_in_the_stated_order():
    view = Table(Game().setup(["a", "b"])).view(("6c", "6h"), ("Kc", "2h", "9s"))
    # Hearts count, and all eight higher hearts are unseen. Clubs would give 6.
    assert features(view)[FEATURES.index("flush_high")] == 5
    assert onnx_port.draws(view.cards, view.board)["flush_high"] == 5


@pytest.mark.parametrize(("to", "file"), [("onnx", "model.onnx"), ("ranges", "ranges.csv")])
def test_a_meta_agent_gets_a_set_for_each_tactic(capsys, tmp_path, tmp_path_factory, to, file):
    clones = [small_clone(tmp_path_factory, method) for method in ("field", "paper")]
    assert (
        main(["combine", *map(str, clones), "--switch", "periodic", "-o", str(tmp_path / "both.clone")]) == 0
    )
    written = run_json(capsys, "export", tmp_path / "both.clone", "--to", to, "-o", tmp_path / "out")["files"]
    assert sorted(written) == sorted(str(path) for path in (tmp_path / "out").rglob("[!.]*.*"))
    notes = json.loads((tmp_path / "out" / "both.json").read_text())
    assert notes["switch"] == "periodic"
    assert (
        len({(tmp_path / "out" / tactic["folder"] / file).read_bytes() for tactic in notes["tactics"]}) == 2
    )


class Chart(Agent):
    """Opens pairs, and ace-king half the time. Against a raise it goes on with half of its aces."""

    def policy(self, view):
        ranks = sorted(card[0] for card in view.cards)
        if max(view.bets) > view.big_blind:
            return {view.call(): 0.5, view.fold(): 0.5} if "A" in ranks else view.fold()
        if ranks == ["A", "K"]:
            return {view.raise_to(300): 0.5, view.fold(): 0.5}
        return view.raise_to(200) if ranks[0] == ranks[1] else view.fold()


def test_ranges_are_those_of_the_policy_weighted_by_the_way_there():
    found = {made.title: made for made in preflop_ranges(Chart(), Game(), 3, situations=SITUATIONS[:5])}
    assert " / ".join(found) == (
        "BTN unopened / SB unopened / SB vs BTN limp / BB vs BTN limp / BB vs SB limp / SB vs BTN open"
        " / BB vs BTN open / BB vs SB open / BTN vs SB 3-bet / BTN vs BB 3-bet / SB vs BB 3-bet"
    )
    opening, facing = found["BTN unopened"], found["BTN vs BB 3-bet"]
    assert range_text(opening.weights("raise")) == "AA,AKs:0.5,AKo:0.5,KK,QQ,JJ,TT,99,88,77,66,55,44,33,22"
    assert (opening.raise_to, opening.share("raise")) == (200, pytest.approx((78 + 8) / 1326))
    assert facing.view.bets == (50, 600, 200)
    assert range_text(facing.weights("call")) == "AA:0.5,AKs:0.25,AKo:0.25"
    assert facing.share("call") == pytest.approx((3 + 4) / (78 + 8))


class ShortStack(Agent):
    """Raises aces small, shoves other pairs, and calls a shove with a pair of kings or better."""

    def policy(self, view):
        pair = view.cards[0][0] if view.cards[0][0] == view.cards[1][0] else None
        if max(view.bets) > view.big_blind:
            return view.call() if pair in ("A", "K") else view.fold()
        return view.raise_to(200) if pair == "A" else view.all_in() if pair else view.fold()


def test_a_shove_is_told_from_a_small_raise_and_can_be_called():
    found = {made.title: made for made in preflop_ranges(ShortStack(), Game(stack=1000), 2)}
    opening, facing = found["BTN unopened"], found["BB vs BTN shove"]
    assert [opening.share(kind) * 1326 for kind in ("raise", "shove")] == pytest.approx([6, 72])
    assert (opening.raise_to, opening.kinds) == (200, ["fold", "call", "raise", "shove"])
    assert (facing.view.to_call, facing.kinds) == (900, ["fold", "call"])
    assert range_text(facing.weights("call")) == "AA,KK"
    assert range_text(found["BTN vs BB 3-bet shove"].weights("call")) == "AA"
    limited = preflop_ranges(ShortStack(), Game(rules=standard_rules("fixed")), 2)
    assert not [made for made in limited if "shove" in made.title or "shove" in made.kinds]


@pytest.mark.parametrize(
    "game", [Game(stack=100), Game(stack=220), Game(straddle=200), Game(rules=standard_rules("fixed"))]
)
def test_ranges_exist_only_where_the_seat_has_a_decision(clone, game):
    for made in preflop_ranges(load_agent(clone), game, 4):
        assert made.view.round == 0
        assert made.chances.sum(axis=1) == pytest.approx(1)
        assert made.view.can_raise or not made.chances[:, 2:].any()


def test_range_files_are_in_the_solvers_text_and_follow_the_clone(capsys, clone, tmp_path):
    assert (
        main(["export", str(clone), "--to", "ranges", "-o", str(tmp_path), "--seats", "2", "--seats", "3"])
        == 0
    )
    assert "2 seats (learned: 3)" in capsys.readouterr().err
    rows = list(csv.DictReader((tmp_path / "Jo" / "ranges.csv").read_text().splitlines()))
    assert {row["seats"] for row in rows} == {"2", "3"}
    assert all(RANGE.fullmatch(row["range"]) for row in rows)
    seen = {(row["seats"], row["position"], row["situation"]): int(row["seen"]) for row in rows}
    assert seen["3", "BTN", "unopened"] > 0 == seen["2", "BTN", "unopened"]

    # TexasSolver takes a final newline for part of the last hand.
    assert all(RANGE.fullmatch(path.read_text()) for path in (tmp_path / "Jo").glob("*/*.txt"))

    text = (tmp_path / "Jo" / "3-seats" / "BTN_unopened_raise.txt").read_text()
    weights = {
        name: float(weight or 1) for name, _, weight in (part.partition(":") for part in text.split(","))
    }
    assert set(weights) <= set(CLASSES)
    for name, cards in {"AA": ("Ac", "Ah"), "T7s": ("7d", "Td"), "J8o": ("Js", "8c")}.items():
        policy = load_agent(clone).policy(Table(Game().setup(["a", "b", "c"])).view(cards, ()))
        raised = sum(p for move, p in policy.items() if 0 < move.to < 0.8 * Game().stack)
        assert weights.get(name, 0) == pytest.approx(raised, abs=6e-4)


def test_ranges_of_another_game_go_and_the_users_files_stay(clone, tmp_path):
    command, folder = ["export", str(clone), "--to", "ranges", "-o", str(tmp_path)], tmp_path / "Jo"
    assert main([*command, "--seats", "2"]) == 0
    (folder / "2-seats" / "BTN_unopened_call.txt").write_text("AA")
    assert main([*command, "--seats", "2", "--stack", "2"]) == 0
    assert not (folder / "2-seats" / "BB_vs_BTN_4-bet_call.txt").exists()
    assert [path.read_text() for path in folder.glob("*.kept*")] == ["AA"]


@pytest.mark.parametrize("command", ["export {} --to onnx -o {}.out", "serve {} --protocol acpc --port 1"])
@pytest.mark.parametrize("cause", ["damaged", "too large", "newer"])
def test_a_clone_that_cannot_be_used_is_refused_in_one_line(
    capsys, clone, tmp_path, monkeypatch, command, cause
):
    path = tmp_path / "bad.clone"
    path.write_bytes(clone.read_bytes()[:-100] if cause == "damaged" else clone.read_bytes())
    if cause == "too large":
        monkeypatch.setattr("holdemml.models.clone_file.MOST_BYTES", 1000)
    if cause == "newer":
        with zipfile.ZipFile(clone) as old, zipfile.ZipFile(path, "w") as new:
            new.writestr("clone.json", json.dumps(json.loads(old.read("clone.json")) | {"version": 999}))
    # It must never get as far as a dealer.
    monkeypatch.setattr("holdemml.pipeline.stages.serve.play_seats", None)
    assert main([word.format(path) for word in command.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line.partition("bad.clone")[2]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("{clone} --to onnx -o {clone}", "is a file"),
        ("{clone.parent} --to onnx -o {out}", "name one clone"),
        ("{out}/none.clone --to onnx -o {out}", "none.clone"),
        ("{clone} --to onnx --seats 3 -o {out}", "for --to ranges"),
        ("{clone} --to ranges --seats 11 -o {out}", "--seats"),
    ],
)
def test_a_wrong_call_writes_nothing(capsys, clone, tmp_path, arguments, cause):
    assert main(["export", *[word.format(clone=clone, out=tmp_path) for word in arguments.split()]]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_without_onnx_the_cure_is_named(capsys, clone, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    monkeypatch.delitem(sys.modules, "holdemml.models.export.onnx_graph")
    assert main(["export", str(clone), "--to", "onnx", "-o", str(tmp_path)]) == 2
    assert "[onnx]" in capsys.readouterr().err


def test_the_check_in_the_docs_runs(exported):
    page = (Path(__file__).parents[2] / "docs" / "export.md").read_text(encoding="utf-8")
    names = {}
    code = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]
    exec(code.replace('"exported/Maniac"', repr(str(exported[1]))), names)
    assert names["actions"].sum() == pytest.approx(1)
