"""Everyday reruns: nothing of the user's is lost, a folder holds one run, and no hand counts twice."""

import json
import os
import shutil
import sys
import threading
import zipfile
from pathlib import Path
from random import Random

import pytest
from archives import stock, write_log
from sample_log import log_text, save

from helpers import play_hands, run_json
from holdemml.agents import load_agent
from holdemml.parsers import read_hands, write_hands
from holdemml.pipeline.cli import main
from holdemml.pipeline.stages import run as run_stage
from holdemml.schema.files import whole_file

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs symbolic links or pipes")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.setenv("HOLDEMML_DATA", str(tmp_path / "data"))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    save(Path("logs/jan.txt"), log_text(3))


@pytest.fixture
def command(capsys):
    def command(line, status=0):
        """What it wrote to standard error."""
        capsys.readouterr()
        found = main([*line.split(), "--jobs", "1"])
        printed = capsys.readouterr().err
        assert found == status, printed
        return printed

    return command


@pytest.fixture
def brief_run(monkeypatch):
    """`run` without its matches and with a bare page, and logs of three players who can be cloned."""

    def report(clones, path, **_):
        with whole_file(path) as scratch:
            scratch.write_text(" ".join(clone.name for clone in clones))

    monkeypatch.setattr(run_stage, "match", lambda *_, **__: None)
    monkeypatch.setattr(run_stage, "print_match", lambda _: None)
    monkeypatch.setattr(run_stage, "report", report)
    monkeypatch.setattr(run_stage, "_QUICK_HANDS", float("inf"))
    write_hands(play_hands([load_agent("call")] * 3, 31, names=["Ida", "Jo", "Kit"]), "logs/game.xml")


def files(folder=".", hidden=True):
    found = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != "lock"]
    names = {path: path.relative_to(folder) for path in found}
    shown = [path for path in found if hidden or not any(part[0] == "." for part in names[path].parts)]
    return {names[path].as_posix(): path.read_bytes() for path in shown}


def counted(capsys, *sources):
    found = run_json(capsys, "validate", *sources, "--jobs", 1)
    return found["hands"], found["duplicates"], found["problems"]


@pytest.mark.parametrize("stage", ["convert", "extract", "convert --anonymise"])
@pytest.mark.parametrize(("member", "warning"), [("feb.txt", "h.zip/jan.txt"), ("jan.txt", "3 of those")])
def test_another_export_in_the_zip_is_warned_of(command, stage, member, warning):
    for name, first in (("jan.txt", 1), (member, 100)):
        with zipfile.ZipFile("h.zip", "w") as archive:
            archive.writestr(name, log_text(3, first))
        printed = command(f"{stage} h.zip -o x")
    assert "warning: x will hold only this run's" in printed and warning in printed


def test_a_log_that_is_renamed_or_grows_loses_nothing_and_gets_no_warning(command):
    command("convert logs -o x")
    Path("logs/jan.txt").unlink()
    save(Path("logs/2024-01.txt"), log_text(5))
    assert not command("convert logs -o x")


@pytest.mark.parametrize("options", ["", "--anonymise"])
def test_the_hands_of_a_deleted_log_are_not_replaced(command, options):
    command(f"convert logs/jan.txt -o x {options}")
    before = files("x")
    Path("logs/jan.txt").unlink()
    save(Path("logs/feb.txt"), log_text(2, 100))
    assert "jan.txt, which is gone" in command(f"convert logs/feb.txt -o x {options}", 2)
    assert files("x") == before
    assert any(b"jan" in content or b"bodo" in content for content in before.values()) != bool(options)


def test_anonymised_hands_whose_logs_are_not_known_are_kept(command, tmp_path):
    line = f"convert logs -o x --secret {tmp_path / 'secret'}"
    command(line)
    before = files("x", False)
    for changed in (False, True):
        shutil.rmtree(tmp_path / "data")
        save(Path("logs/jan.txt"), log_text(3, 1 + 100 * changed))
        assert ("kept as" in command(line)) == changed
    assert before["hands-000001.xml"] == Path("x/hands-000001.xml.kept").read_bytes()


@pytest.mark.parametrize("stage", ["convert --anonymise", "convert --to ohh", "convert", "extract"])
def test_our_own_output_among_the_logs_is_passed_over(command, capsys, stage):
    command(f"{stage} logs -o logs/share")
    assert "own output" in command("validate logs")
    assert counted(capsys, "logs") == (3, 0, []) == counted(capsys, "logs/share")
    assert counted(capsys, "logs/*")[0] == 3
    shutil.move("logs", "moved")
    os.rename("moved/jan.txt", "moved/january.txt")
    assert counted(capsys, "moved") == (3, 0, [])
    assert len(read_hands("moved")[0]) == 3


@pytest.mark.parametrize("stage", ["convert --anonymise", "extract"])
def test_our_own_output_is_known_in_a_zip(command, capsys, stage):
    command(f"{stage} logs -o logs/share")
    shutil.make_archive("all", "zip", ".", "logs")
    assert "own output" in command("validate all.zip")
    assert counted(capsys, "all.zip") == (3, 0, []) and len(read_hands("all.zip")[0]) == 3
    shutil.make_archive("logs/to-send", "zip", "logs/share")
    assert counted(capsys, "logs") == (3, 0, [])


def test_zipped_xml_keeps_the_hands_of_a_deleted_log(command, capsys):
    gone = save(Path("logs/feb.txt"), log_text(2, 100))
    command("convert logs -o xml")
    shutil.make_archive("backup", "zip", "xml")
    gone.unlink()
    assert counted(capsys, "logs", "backup.zip") == (5, 3, [])


def test_zipped_output_from_other_logs_is_read(command, capsys):
    save(Path("elsewhere/feb.txt"), log_text(2, 100))
    command("convert elsewhere -o share --anonymise")
    shutil.make_archive("logs/received", "zip", "share")
    assert counted(capsys, "logs") == (5, 0, [])
    assert counted(capsys, "logs/received.zip") == (2, 0, [])


@pytest.mark.parametrize("stage", ["convert --anonymise", "convert", "extract"])
def test_output_from_other_logs_is_read(command, capsys, stage):
    save(Path("elsewhere/feb.txt"), log_text(2, 100))
    command(f"{stage} elsewhere -o logs/feb")
    assert counted(capsys, "logs") == (5, 0, [])


def test_888_hands_in_the_first_releases_tables_match_their_logs(command, capsys, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "parsers/cases/888-side-pot-winner-mucks.txt", "888.txt")
    with monkeypatch.context() as first_release:
        first_release.setattr("holdemml.parsers.sites.pacific.Pacific.ids_repeat", False)
        command("extract 888.txt -o tables")
    assert counted(capsys, "tables", "888.txt") == (1, 1, [])


def test_the_secret_outlives_the_cache(command, tmp_path, monkeypatch):
    monkeypatch.setattr("holdemml.engine.compiled.cache_dir", lambda: tmp_path / "cache")
    released = save(tmp_path / "cache" / "secret", "the first release kept it here")
    command(f"convert logs -o before --secret {released}")
    command("convert logs -o upgraded --anonymise")
    shutil.rmtree(tmp_path / "cache")
    command("convert logs -o after --anonymise")
    assert files("before", False) == files("upgraded", False) == files("after", False)


@pytest.mark.parametrize("table", ["hands", "flop"])
def test_a_damaged_table_is_written_again(command, table):
    command("extract logs -o x")
    sound = files("x", False)
    with open(f"x/{table}/part-000000.parquet", "r+b") as file:
        file.seek(30)
        file.write(bytes(16))
    assert "was damaged" in command("extract logs -o x")
    assert files("x", False) == sound


@pytest.mark.parametrize(
    ("line", "name"), [("convert logs -o x", "x/jan.xml"), ("rank logs --csv r.csv", "r.csv")]
)
def test_an_edited_output_is_kept(command, line, name):
    assert not command(line) + command(line)
    written = Path(name).read_bytes()
    for kept in (f"{name}.kept", f"{name}.2.kept"):
        edited = save(Path(name), written.replace(b"bodo", b"BODO")).read_bytes()
        assert f"it is kept as {Path(kept)}" in command(line)
        assert (Path(name).read_bytes(), Path(kept).read_bytes()) == (written, edited)


def test_a_ranking_among_its_own_sources_can_be_made_again(command, capsys):
    save(Path("a.csv"), "site,name,person\nPokerStars,bodo,Bo\n")
    line = "rank . --aliases a.csv --csv r.csv"
    assert not command(line) + command(line)
    assert counted(capsys, ".") == (3, 0, [])
    save(Path("r.csv"), Path("r.csv").read_text(encoding="utf-8-sig").replace(",", ";"))
    assert "kept as r.csv.kept" in (printed := command(line)) and printed.count("warning") == 1
    for theirs in ("a.csv", "logs/jan.txt"):
        assert "is one of the inputs" in command(f"rank . --aliases a.csv --csv {theirs}", 2)


@pytest.mark.slow
def test_a_used_folder_holds_one_run_and_a_failed_one_changes_nothing(command, brief_run):
    save(Path("out/report.html"), "my own report")
    run = "run logs -o out --method paper --player"
    assert "kept as" in command(f"{run} Ida --player Jo")
    ida, before = Path("out/clones/Ida.clone").read_bytes(), files("out")
    assert "meta.clone" in before and before["report.html.kept"] == b"my own report"

    save(Path("logs/feb.txt"), log_text(2, 100))
    command(f"{run} Nobody", 2)
    assert files("out") == before
    command(f"{run} Kit")
    assert [path.name for path in Path("out").rglob("*.clone")] == ["Kit.clone"]
    assert ida in files("out").values()


@pytest.mark.slow
def test_a_run_among_its_logs_passes_over_other_outputs_too(command, capsys, brief_run):
    save(Path("logs/feb.txt"), log_text(2, 100))
    command("convert logs -o logs/xml")
    command("extract logs -o logs/more/tables")
    os.remove("logs/feb.txt")
    line = "run logs -o logs/more/out --method paper --player Ida --jobs 1"
    found = run_json(capsys, *line.split())
    assert (found["hands"], found["duplicates"]) == (34, 0)


@posix
def test_links_and_pipes_are_written_through(command):
    os.symlink(save(Path("elsewhere/r.csv"), "").absolute(), "link.csv")
    command("rank logs --csv link.csv")
    assert os.path.islink("link.csv") and "bodo" in Path("elsewhere/r.csv").read_text(encoding="utf-8")

    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_bytes()), daemon=True)
    reader.start()
    command("rank logs --csv pipe")
    assert Path("pipe").is_fifo()
    reader.join()
    assert received == [Path("link.csv").read_bytes()]


@posix
def test_a_link_to_a_log_is_not_written_through(command):
    os.symlink(save(Path("elsewhere/feb.txt"), log_text(1, 9)).absolute(), "logs/feb.txt")
    assert "is one of the inputs" in command("rank logs --csv elsewhere/feb.txt", 2)


@posix
def test_a_link_to_itself_is_one_line(command, capsys):
    os.symlink("loop", "logs/loop")
    for line in ("rank logs --csv logs/loop", "rank logs --csv logs/loop/r.csv", "convert logs -o logs/loop"):
        assert command(line, 2).count("\n") == 1
    for line in ("convert logs/loop -o x", "run logs/loop -o x", "rank logs/loop --json"):
        assert command(line, 2).count("\n") == 1
    assert len(run_json(capsys, "convert", "logs", "-o", "x", "--jobs", 1)["problems"]) == 1


def test_the_provenance_lists_every_file_that_is_read(capsys):
    for at, name in enumerate(["logs/a/feb.txt", "logs/a/b/mar.txt"], 1):
        save(Path(name), log_text(1, 100 * at))
    inputs = run_json(capsys, "rank", "logs/**/*.txt", "--jobs", 1)["provenance"]["inputs"]
    assert sorted(one["name"] for one in inputs) == ["feb.txt", "jan.txt", "mar.txt"]


@pytest.mark.parametrize("source", ["logs [2024]/*.txt", "*s [2024]/j*", "logs [2024]/[a-j]an.txt"])
def test_brackets_in_a_folders_name_are_no_wildcard(capsys, source):
    os.rename("logs", "logs [2024]")
    assert counted(capsys, source) == (3, 0, [])


def test_a_workbook_among_the_logs_is_one_line(capsys):
    with zipfile.ZipFile("logs/results.xlsx", "w") as workbook:
        for member in ("[Content_Types].xml", "xl/workbook.xml", "xl/worksheets/sheet1.xml"):
            workbook.writestr(member, '<?xml version="1.0"?><sheet/>')
    [problem] = counted(capsys, "logs")[2]
    assert problem["file"].endswith("results.xlsx") and "save it as CSV" in problem["reason"]


COMMANDS = {
    "convert logs -o xml": "xml",
    "convert logs -o logs/xml": "logs/xml",
    "convert logs -o logs/share --anonymise": "logs/share",
    "convert logs -o logs/text --to pokerstars": "logs/text",
    "extract logs -o logs/tables": "logs/tables",
    "rank logs --csv logs/csv/r.csv": "logs/csv",
    "aliases logs -o csv/a.csv": None,
    "run logs -o logs/out --method paper --player Ida --player Jo": "logs/out",
    "run logs -o logs/out --method paper --player Kit": "logs/out",
    "run logs -o logs/out --method paper --player Nobody": "logs/out",
}


def outcome(capsys, line):
    """The command's status, the figures that it printed, and the visible files of its folder."""
    capsys.readouterr()
    status = main([*line.split(), "--json", "--jobs", "1"])
    printed = json.loads(capsys.readouterr().out or "{}")
    figures = [printed.get(key) for key in ("hands", "duplicates", "rejected", "players")]
    written = files(COMMANDS[line], False) if COMMANDS[line] else {}
    # How the rows are cut into files, and a clone's record of its inputs, depend on what was there before.
    exact = {name: data for name, data in written.items() if name.endswith((".xml", ".txt", ".csv", ".html"))}
    clones = sorted(name for name in written if name.endswith(".clone"))
    tables = [Path(COMMANDS[line], name).parent for name in written if name.endswith("extract.json")]
    hands = [run_json(capsys, "rank", folder, "--jobs", 1)["players"] for folder in tables]
    return status, figures, exact, clones, hands


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("HOLDEMML_SEQUENCES", 3))))
def test_any_sequence_of_runs_and_edits_loses_nothing_and_ends_as_a_fresh_run(
    seed, capsys, brief_run, tmp_path, monkeypatch
):
    rng, work = Random(seed), Path.cwd()
    logs, marks = {"logs/jan.txt"}, []
    lines = rng.sample(list(COMMANDS), 4)

    def change_the_logs():
        name, old = f"logs/{rng.randrange(4)}.txt", rng.choice(sorted(logs))
        if rng.random() < 0.6 or len(logs) == 1:
            start = rng.randrange(30)
            write_log(Path(name), stock()[start : start + rng.randint(1, 6)])
            logs.add(name)
        elif name in logs or rng.random() < 0.5:
            os.remove(old)
            logs.remove(old)
        else:
            os.rename(old, name)
            logs.symmetric_difference_update({old, name})

    def edit_an_output():
        outputs = sorted(set(files(hidden=False)) - logs - {"logs/game.xml"})
        texts = [name for name in outputs if not name.endswith((".parquet", ".clone", ".json"))]
        marks.append(f"# my note {len(marks)}.\n".encode())
        path = Path(rng.choice([*texts, "logs/out/report.html"]))
        save(path, (path.read_bytes() if path.exists() else b"") + marks[-1])

    for step in range(12):
        for change in rng.sample([change_the_logs, change_the_logs, edit_an_output], rng.randrange(3)):
            change()
        before, line = files(hidden=False), rng.choice(lines)
        result, after = outcome(capsys, line), files(hidden=False)
        assert all(after[name] == before[name] for name in logs)
        assert all(any(mark in content for content in after.values()) for mark in marks), line
        if result[0]:
            assert after == before and "Nobody" in line
        elif step % 4 == 3:
            for name in [*logs, "logs/game.xml"]:
                save(tmp_path / f"fresh-{step}" / name, before[name])
            monkeypatch.chdir(tmp_path / f"fresh-{step}")
            assert result == outcome(capsys, line), line
            monkeypatch.chdir(work)
