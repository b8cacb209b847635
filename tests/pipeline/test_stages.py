"""`convert`, `validate` and `extract`, against the plain reader and the plain running counts."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from archives import STAGES, content, cut_small, hands_by_key, stock, write_log, write_logs
from hypothesis import given
from hypothesis import strategies as st
from sample_log import LINES, dealt_to, hand_text, log_text, save

from helpers import run_json
from holdemml.engine import decisions
from holdemml.engine.stats.history import with_counts
from holdemml.models.features import FEATURES, features
from holdemml.models.paper.model import paper_class
from holdemml.parsers import Reading, read_hands
from holdemml.pipeline.archive import open_archive
from holdemml.pipeline.cli import main
from holdemml.pipeline.stages.convert import convert
from holdemml.pipeline.stages.extract import extract
from holdemml.pipeline.stages.validate import validate
from holdemml.pipeline.store import parts, sorting
from holdemml.pipeline.store.tables import hands_in, hands_table, packed_table
from holdemml.schema import ROUNDS, Player, UsageError

TESTS = Path(__file__).parents[1]
VERSION_1 = TESTS / "pipeline/fixtures/tables-1"
WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


@pytest.fixture(autouse=True)
def small(monkeypatch):
    cut_small(monkeypatch)


@pytest.fixture
def logs(tmp_path):
    return write_logs(tmp_path / "logs")


def in_order(hands, aliases=None):
    return list(with_counts(sorted(hands, key=lambda hand: hand.time or ""), aliases))


def played(*sources, **reading):
    with open_archive(sources, Reading(**reading)) as archive:
        return list(archive.hands())


@pytest.mark.parametrize("command", ["convert", "validate", "extract"])
def test_every_hand_is_accounted_for(command, logs, tmp_path, capsys):
    omaha, wrong = hand_text(1).replace("Hold'em No", "Omaha Pot"), hand_text(2).replace("$6.90", "$6.91")
    save(logs / "odd.txt", omaha + wrong)
    output, status = ([], 1) if command == "validate" else (["-o", tmp_path / "out"], 0)
    found = run_json(capsys, command, logs, *output, "--jobs", 1, status=status)
    counts = [found[key] for key in ("hands", "duplicates", "skipped", "rejected", "repairs")]
    assert counts == [120, 30, 1, 1, 0]
    unread, rejected = found["problems"]
    assert (unread["file"], unread["line"]) == (str(logs / "notes.txt"), None)
    assert rejected["hand"] == "2" and rejected["line"] > LINES and "balance" in rejected["reason"]


def test_converted_hands_are_the_logs_hands(logs, tmp_path):
    done = convert([logs], tmp_path / "xml")
    assert [path.name for path in done.files] == ["0.xml", "1.xml", "2.xml", "3.xml"]
    assert read_hands(tmp_path / "xml")[0] == read_hands(logs)[0]


def test_tables_lose_nothing_and_have_the_features_of_play(logs, tmp_path, monkeypatch):
    """The parsers' fixtures bring antes, straddles, unknown stacks, passing names and inferred actions."""
    monkeypatch.setattr(sorting, "RUN_BYTES", 20_000)
    monkeypatch.setattr(parts, "PART_BYTES", (100_000, 100_000))
    sources = [logs, *[p for p in sorted(TESTS.glob("parsers/fixtures/*/*")) if p.suffix != ".expected"]]
    hands, summary = read_hands(*sources)
    assert extract(sources, tmp_path / "out") == summary
    assert played(tmp_path / "out") == in_order(hands)

    counts = {one.hand.key: one.counts for one in in_order(hands)}
    made = [(hand, *pair) for hand in hands for pair in decisions(hand, counts[hand.key])]
    for round, name in enumerate(ROUNDS):
        rows, expected = pd.read_parquet(tmp_path / "out" / name), [m for m in made if m[1].round == round]
        np.testing.assert_array_equal(rows[list(FEATURES)], [features(view) for _, view, _ in expected])
        assert rows[["key", "player", "cards", "board", "action", "class"]].fillna("").values.tolist() == [
            [h.key, h.seats[a.seat].name, "".join(v.cards), "".join(v.board), a.kind, paper_class(v, a)]
            for h, v, a in expected
        ]


def test_results_of_a_hand_worked_out_on_paper(tmp_path):
    extract([save(tmp_path / "log", hand_text(7))], tmp_path / "out")
    rows = pd.read_parquet(tmp_path / "out/results").set_index("player").loc[["Renée", "bodo", "Cy"]]
    assert rows.net.tolist() == [3.4, -0.25, -3.5] and rows.net_bb.tolist() == [6.8, -0.5, -7]
    assert rows.position.tolist() == ["BTN", "SB", "BB"] and rows.shown.tolist() == [True, False, True]
    assert rows.raises.tolist() == [2, 0, 0] and rows.calls.tolist() == [0, 0, 2]
    assert rows.fee.sum() == pytest.approx(0.35) and set(rows.hand) == {"7"}
    assert pq.read_table(tmp_path / "out/preflop")["ehs"].is_null().to_pylist() == [False, True, False]


@pytest.mark.skipif(not (WEKA.is_file() and shutil.which("java")), reason="Weka is not installed")
def test_weka_loads_the_arff(tmp_path):
    extract([save(tmp_path / "log", log_text(5))], tmp_path / "out", arff=True)
    command = ["java", "-cp", WEKA, "weka.core.Instances", tmp_path / "out/preflop.arff"]
    words = " ".join(subprocess.check_output(command, text=True).split())
    assert "Num Instances: 15 Num Attributes: 9" in words and "5 / 33%" in words  # bodo's cards are unknown


@pytest.mark.parametrize("order", [(1, 0, 2), (0, 1, 2), (0, 2, 1)])
def test_copies_merge_their_cards_in_any_order(order, tmp_path, monkeypatch):
    cut_small(monkeypatch, 12_000)
    hand = hand_text(500)
    copies = [hand, dealt_to(hand, "bodo", "2c 2d"), hand]
    for at, copy in zip(order, copies, strict=True):
        save(tmp_path / f"logs/{at}.txt", log_text(20, first=20 * at) + copy)
    summary = extract([tmp_path / "logs"], tmp_path / "tables")
    assert (summary.hands, summary.duplicates, summary.problems) == (61, 2, [])
    rows = pd.read_parquet(tmp_path / "tables/preflop").query("hand == '500' and player == 'bodo'")
    assert rows.cards.tolist() == ["2c2d"] and rows.low_card.tolist() == [2]
    convert([tmp_path / "logs"], tmp_path / "xml")
    assert read_hands(tmp_path / "xml")[0] == read_hands(tmp_path / "logs")[0]


@pytest.mark.parametrize("first, second", ["ab", "ba"])
def test_the_later_of_two_hands_with_one_id_is_a_conflict(first, second, tmp_path, monkeypatch):
    cut_small(monkeypatch, 12_000)
    other = hand_text(3).replace("[Kd 8s 3c", "[Kd 8s 2c")
    paths = {"a": save(tmp_path / "a", log_text(30)), "b": save(tmp_path / "b", other + log_text(30, 100))}
    summary = validate([paths[first], paths[second]])
    [problem] = summary.problems
    assert (summary.hands, summary.duplicates) == (60, 0) and "conflict" in problem.reason
    assert problem[:3] == (str(paths[second]), 1 if second == "b" else 2 * LINES + 1, "3")


@pytest.mark.parametrize("packing", ["txt", "gz", "zip"])
def test_one_large_file_is_cut_into_many_tasks(packing, tmp_path, monkeypatch):
    cut_small(monkeypatch, 12_000)
    text = write_log(tmp_path / "all.txt", stock()).read_bytes() + hand_text(2).replace("6.90", "7").encode()
    path = save(tmp_path / f"large.{packing}", gzip.compress(text) if packing == "gz" else text)
    if packing == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("all.txt", text)
    assert convert([path], tmp_path / "out").problems == read_hands(path)[1].problems != []
    assert len(list(tmp_path.glob("out/.holdemml-convert/*.part"))) > 5
    assert read_hands(tmp_path / "out")[0] == read_hands(path)[0]


def test_filters_give_the_same_on_logs_and_on_tables(logs, tmp_path):
    extract([logs], tmp_path / "all")
    hands = [hand for hand in read_hands(logs)[0] if "03-05" <= hand.time[5:10] <= "03-20"]
    expected = in_order([hand for hand in hands if len(hand.seats) in (2, 4)])
    filters = {"since": "2024-03-05", "until": "2024-03-20", "table_size": (2, 4)}
    summary = extract([tmp_path / "all"], tmp_path / "some", reading=Reading(**filters))
    assert 10 < len(expected) == summary.hands == 120 - summary.skipped["filtered out"]
    assert played(logs, **filters) == played(tmp_path / "all", **filters) == expected
    assert played(tmp_path / "some") == expected
    with pytest.raises(UsageError, match="the filters leave out all 120"):
        played(tmp_path / "all", only_site=("Winamax",))


def test_aliases_join_the_counts_of_tables_extracted_without_them(logs, tmp_path):
    extract([logs], tmp_path / "out")
    aliases = save(tmp_path / "aliases.csv", "site,name,person\nPokerStars,Gus,Ada\nPokerStars,Ada,Ada\n")
    with open_archive([tmp_path / "out"], Reading(aliases=aliases)) as archive:
        assert len(archive.players()) == 6 and archive.find("Gus") == archive.find("Ada")
        assert list(archive.hands()) == played(logs, aliases=aliases) != played(logs)


def test_tables_keep_their_aliases_beside_logs_and_when_extracted_again(logs, tmp_path):
    aliases = save(tmp_path / "aliases.csv", "site,name,person\nPokerStars,Gus,Ada\nPokerStars,Ada,Ada\n")
    extract([logs], tmp_path / "out", reading=Reading(aliases=aliases))
    extract([tmp_path / "out"], tmp_path / "again")
    for sources in ([tmp_path / "again"], [tmp_path / "out", logs / "0.txt"]):
        with open_archive(sources) as archive:
            assert archive.summary.hands == 120
            assert {player.name for player in archive.players()} == {"Ada", "Bo", "Cyd", "Dev", "Eli", "Fay"}


def test_logs_in_a_folder_of_tables_are_not_missed_in_silence(logs, caplog):
    extract([logs], logs)
    validate([logs])
    with open_archive([logs], quiet=True):
        assert caplog.text.count("are read, and not 0.txt and 4 more") == 2


@pytest.mark.parametrize("reading", [Reading(), Reading(since="2024-03-10")])
def test_an_archives_tables_come_as_data_frames(logs, tmp_path, reading):
    extract([logs], tmp_path / "all")
    extract([logs], tmp_path / "kept", reading=reading)
    for source in (logs, tmp_path / "all"):
        with open_archive(source, reading) as archive:
            for name in ("hands", "results", "counts", "flop"):
                expected = pd.read_parquet(tmp_path / "kept" / name)
                pd.testing.assert_frame_equal(archive.to_frame(name), expected)
            hers = archive.to_frame("flop", ["ehs", "action"], players=["Ada"])
            assert 0 < len(hers) == sum(expected.player == "Ada") and list(hers) == ["ehs", "action"]
            for name in ("hands", "counts"):
                assert len(archive.to_frame(name, players=["Ada"])) == archive.players()[archive.find("Ada")]
            with pytest.raises(UsageError, match="no column ehs"):
                archive.to_frame("hands", ["ehs"])


def test_hands_come_back_whole_from_a_packed_table():
    hands = read_hands(*[p for p in sorted(TESTS.glob("parsers/fixtures/*/*")) if p.suffix != ".expected"])[0]
    assert list(hands_in(packed_table(hands))) == hands == list(hands_in(hands_table(hands)))


@pytest.mark.slow
def test_converting_does_not_wait_for_pandas(logs, tmp_path):
    script = """
import sys
from holdemml.pipeline import convert
assert convert(sys.argv[1], sys.argv[2]).duplicates == 30
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, logs, tmp_path / "out"], check=True)


def test_a_players_hands_and_a_fixed_sample(logs):
    ada = Player("PokerStars", "Ada")
    hers = [one for one in in_order(read_hands(logs)[0]) if ada in one.players]
    lowest = sorted(one.hand.key for one in hers)[:7]
    with open_archive([logs]) as archive:
        assert list(archive.hands([ada])) == hers and archive.players()[ada] == len(hers)
        assert list(archive.hands([ada], most=7)) == [one for one in hers if one.hand.key in lowest]
        with pytest.raises(UsageError, match="the nearest are Ada"):
            archive.find("ada ")


def test_opening_an_archive_warns_once_of_what_was_lost(logs, tmp_path, caplog):
    save(logs / "wrong.txt", hand_text(2).replace("$6.90", "$6.91"))
    extract([logs], tmp_path / "out")
    for source, lines in ((logs, 1), (tmp_path / "out", 1), (logs / "0.txt", 0)):
        caplog.clear()
        played(source)
        assert caplog.text.count("1 hand rejected and 1 file could not be read") == lines


@pytest.mark.parametrize("stage", STAGES)
def test_where_the_work_is_cut_changes_nothing(stage, logs, tmp_path, monkeypatch):
    stage([logs], tmp_path / "cut")
    monkeypatch.undo()
    stage([logs], tmp_path / "whole")
    assert content(stage, tmp_path / "cut") == content(stage, tmp_path / "whole")


def test_an_amount_too_large_to_store_rejects_only_its_hand(tmp_path):
    huge = hand_text(1).replace("6-max", f"{2**40}-max")
    summary = extract([save(tmp_path / "log", huge + hand_text(2))], tmp_path / "out")
    assert (summary.hands, summary.rejected) == (1, 1)


@pytest.mark.parametrize("command", ["convert", "validate", "extract"])
def test_no_usable_input_is_one_line(command, tmp_path, capsys):
    (tmp_path / "empty").mkdir()
    output = [] if command == "validate" else ["-o", str(tmp_path / "out")]
    for source in (tmp_path / "empty", save(tmp_path / "notes", "Buy milk.\n"), tmp_path / "absent"):
        assert main([command, str(source), *output]) == 2
        [line] = capsys.readouterr().err.splitlines()
        assert line.startswith("error: ")
    assert not (tmp_path / "out").exists()


def test_tables_of_version_1_still_open(tmp_path, capsys):
    expected = [replace(hand, lines=[]) for hand in read_hands(VERSION_1.with_suffix(".txt"))[0]]
    assert played(VERSION_1) == in_order(expected)
    ranked = run_json(capsys, "rank", VERSION_1, "--min-hands", 1)["players"]
    assert {row["player"]: row["earnings"] for row in ranked} == {"Renée": 6.8, "bodo": -0.5, "Cy": -7}
    assert extract([VERSION_1], tmp_path / "again").hands == 2
    assert hands_by_key(convert([VERSION_1], tmp_path / "xml").files[0]) == {h.key: h for h in expected}


def test_a_decision_has_its_time_position_owner_and_big_blind_even_from_older_tables(tmp_path):
    log = save(tmp_path / "log.txt", dealt_to(hand_text(7), "Cy", "8h 7h"))
    extract([log], tmp_path / "out")
    columns = ["player", "time", "position_name", "hero", "big_blind"]
    assert pd.read_parquet(tmp_path / "out/turn")[columns].values.tolist() == [
        ["Cy", "2024-03-09T20:15:00", "BB", True, 0.5],
        ["Renée", "2024-03-09T20:15:00", "BTN", False, 0.5],
    ]
    with open_archive(VERSION_1) as archive:
        assert archive.to_frame("turn", ["position_name"]).position_name.tolist() == ["BB", "BTN"] * 2


def test_newer_and_damaged_tables_are_refused(tmp_path):
    folder = Path(shutil.copytree(VERSION_1, tmp_path / "tables"))
    part, contents = folder / "hands/part-000000.parquet", folder / "extract.json"
    table, sound = pq.read_table(part), part.read_bytes()
    pq.write_table(table.replace_schema_metadata({"holdemml_format": "2"}), part)
    with pytest.raises(UsageError, match="format 2, newer than 1: upgrade"):
        played(part)
    for damaged in (sound[:-20], sound[:60] + bytes([sound[60] ^ 1]) + sound[61:]):
        part.write_bytes(damaged)
        with pytest.raises(UsageError, match="damaged"):
            played(folder)
    contents.write_text(json.dumps(json.loads(contents.read_text()) | {"format": 2}))
    with pytest.raises(UsageError, match="format 2, newer than 1: upgrade"):
        played(folder)
    contents.unlink()
    with pytest.raises(UsageError, match="run `holdemml extract` again"):
        played(folder)


@given(st.lists(st.lists(st.integers(-5, 5), max_size=150), max_size=8))
def test_sorting_on_disk_is_stable(lists):
    places = iter(range(10_000))
    rows = [[{"key": key, "place": next(places)} for key in keys] for keys in lists]
    found = sorting.sort_rows(map(pa.Table.from_pylist, rows), "key", None)
    expected = sorted((row for some in rows for row in some), key=lambda row: row["key"])
    assert [row for table in found for row in table.to_pylist()] == expected


@pytest.mark.parametrize("name, hands", [("pluribus-text-train", 5671), ("stars-hero", 2668)])
def test_extracted_results_match_the_corpus_to_the_cent(name, hands, corpus, tmp_path, monkeypatch):
    monkeypatch.undo()
    assert extract([corpus / f"{name}.zip"], tmp_path / "out").hands == hands
    expected = pd.read_csv(corpus / f"{name}.net.csv.gz", dtype={"hand": str, "player": str}, na_filter=False)
    ours = pd.read_parquet(tmp_path / "out/results", columns=["hand", "player", "net"])
    both = expected.merge(ours, on=["hand", "player"], how="left")
    assert len(both) == len(expected) and (both.net_x == both.net_y).all()
