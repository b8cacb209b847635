"""The README's examples run, and the manual's commands and links exist."""

import io
import re
import shlex
import subprocess
import sys
import zipfile
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from helpers import play_hands
from holdemml.agents import load_agent
from holdemml.parsers import write_hands
from holdemml.pipeline.cli import build_app, main
from release import surface

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HOLDEMML = [sys.executable, "-c", "import sys; from holdemml.pipeline.cli import main; sys.exit(main())"]
SMALLER = {
    "demo": "--hands 600",
    "run": "--hands 24",
    "match": "--hands 100",
    "simulate": "--hands 400",
    "ask": "--run-outs 4",
    "leaks": "--effort 0.02 --hands 0",
    "review": "--most 3",
}


def blocks(page, language=r"\w*"):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))
    return [text for kind, text in found if re.fullmatch(language, kind)]


def commands(block):
    lines = [line.strip().removeprefix("$ ") for line in block.replace("\\\n", " ").splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("holdemml ")]


def readme_example(word):
    [block] = [block for block in blocks(PAGES[0], "sh") if word in block]
    return commands(block)


def run_all(calls, folder):
    """What each command prints, with less work than the manual's. A table is opened, looked at and closed."""
    printed = []
    for call in calls:
        call = [*call, *SMALLER.get(call[0], "").split()]
        if call[0] in ("play", "study"):
            printed.append(open_page(call, folder))
        elif call[0] == "demo":  # A new user's first command runs as theirs does: alone, on every core.
            printed.append(subprocess.check_output([*HOLDEMML, *call], cwd=folder, encoding="utf-8"))
        else:
            with chdir(folder), redirect_stdout(io.StringIO()) as output:
                assert main([*call, *(["--jobs", "1"] if call[0] != "ask" else [])]) == 0, call
            printed.append(output.getvalue())
    return printed


def open_page(call, folder):
    words = [*HOLDEMML, *call, "--no-browser", "--port", "0"]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            printed = server.stdout.readline()
            address = server.stdout.readline().split()[-1]
            assert b"<html" in build_opener(ProxyHandler({})).open(address, timeout=120).read()
        finally:
            server.kill()
    return printed


def zipped(hands, path):
    write_hands(hands, log := path.with_suffix(".xml"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(log, log.name)


@pytest.mark.slow
def test_the_demo_and_the_custom_bot(tmp_path):
    [bot] = blocks(PAGES[0], "python")
    assert len(bot.splitlines()) <= 10
    (tmp_path / "mybot.py").write_text(bot)
    demo, match = run_all([*readme_example("holdemml demo"), *readme_example("mybot.py")], tmp_path)
    assert "Match against the bots" in demo
    assert "Simulated" in (tmp_path / "demo" / "report.html").read_text(encoding="utf-8")
    assert re.search(r"Cautious +[+-]\d", match)
    [example] = blocks(ROOT / "docs" / "python.md", "python")
    with chdir(tmp_path):
        exec(example, {})


@pytest.mark.slow
def test_the_home_game(tmp_path):
    hands = play_hands([load_agent("regular")] * 4, 200, names=["Ann", "Bob", "Cy", "Di"])
    zipped(hands, tmp_path / "home-game.zip")
    _, ranking, _, table = run_all(readme_example("home-game.zip"), tmp_path)
    assert "Di " in ranking
    assert re.match(r"4 seats.*You, Ann, Bob, Cy", table)


@pytest.mark.slow
def test_oneself_and_the_pool(tmp_path):
    def own(hand):
        seats = [replace(seat, anonymous=seat.name != "Player1") for seat in hand.seats]
        return replace(hand, seats=seats, hero=[seat.name for seat in seats].index("Player1"))

    zipped(map(own, play_hands([load_agent("regular")] * 6, 200)), tmp_path / "my-logs.zip")
    stats, _, table = run_all(readme_example("--by position"), tmp_path)
    assert "Player1, BTN" in stats
    assert table.count("pool") == 5
    _, found, _ = run_all(readme_example("holdemml study"), tmp_path)
    assert "Player1" in found
    spot, _, _ = run_all(readme_example("holdemml leaks"), tmp_path)
    assert "BTN" in spot


@pytest.mark.slow
def test_a_researchers_own_model_is_fitted_seated_and_scored(tmp_path, caplog):
    page = ROOT / "docs" / "own-models.md"
    (tables, scoring), (fit, mine) = map(commands, blocks(page, "sh")), blocks(page, "python")
    for module, names in re.findall(r"from (holdemml\S*) import (.*)", fit + mine):
        assert {f"{module[9:]}.{name}" for name in names.split(", ")} <= surface.names().keys()
    run_all(tables, tmp_path)
    with chdir(tmp_path):
        exec(fit, {})
    (tmp_path / "mine.py").write_text(mine)
    _, scores, match = run_all(scoring, tmp_path)
    assert "Mine" in scores
    assert re.search(r"Mine +[+-]\d", match)
    assert "range_policy" not in caplog.text


def test_a_command_is_seen_with_or_without_a_prompt():
    block = "$ holdemml odds AdQc\nhand strength 0.58\nholdemml bots \\\n  --json  # all of them\n"
    assert commands(block) == [["odds", "AdQc"], ["bots", "--json"]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_have_the_options_that_the_manual_gives_them(page):
    from typer.main import get_command

    known = get_command(build_app()).commands
    for name, *arguments in [call for block in blocks(page) for call in commands(block)]:
        known[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_architecture_page_names_paths_that_exist():
    paths = set(
        re.findall(r"`(\w+/[\w./]*)`", (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8"))
    )
    assert [path for path in paths if not (ROOT / path).exists()] == []
