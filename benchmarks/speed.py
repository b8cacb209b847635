"""Time whole commands beside the last release, and single jobs beside their peers. It prints Markdown.

python benchmarks/speed.py [--corpus DIR] [--only ROW]... [--rounds N] [--keep DIR]
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import numpy as np
from generated import generate, warm_up
from measuring import HOLDEMML, Cost, machine, print_table, run
from peers import open_spiel_play, pokerkit_play, treys_strength

from holdemml.agents import Agent, play_match
from holdemml.engine import Move, View, decisions, hand_strength
from holdemml.engine.cards import DECK
from holdemml.models.features import HOLDING_START, features
from holdemml.models.paper.fit import PAPER_COLUMNS, as_forest, fit_classifier
from holdemml.models.paper.model import PAPER_CLASSES, class_probabilities, paper_class
from holdemml.parsers import read_hands
from holdemml.pipeline.store.spec import code_version

RELEASE = "9689b2e"
ROOT = Path(__file__).parents[1]

Job = Callable[[], int]
"""Does some work, and says how many hands or calls that was."""
Rows = Iterator[list[str]]

HABITS = {
    "always call": (0.0, 1.0),
    "fold 60%, raise 10%": (0.6, 0.9),
    "fold, call, raise alike": (1 / 3, 2 / 3),
}
"""Trivial agents, on which the ratio depends greatly. Each draws a point: under the first figure it folds to
a bet, under the second it checks or calls, and otherwise it makes the least raise."""


class Trivial(Agent):
    def __init__(self, fold: float, call: float) -> None:
        self.fold, self.call = fold, call

    def start(self, seed: int) -> None:
        self.random = Random(seed).random

    def policy(self, view: View) -> Move:
        point = self.random()
        return view.fold() if point < self.fold else view.call() if point < self.call else view.raise_to(0)


def rate(job: Job) -> float:
    start = time.process_time()
    return job() / (time.process_time() - start)


def row(job: str, peer: str, theirs: float, ours: float, unit: str = "hands") -> list[str]:
    def shown(rate: float) -> str:
        if unit == "hands":
            return f"{rate:,.0f} hands/s"
        scale, name = (1, "s") if rate < 1 else (1e3, "ms") if rate < 1e3 else (1e6, "µs")
        return f"{scale / rate:.1f} {name}"

    return [job, f"{peer}: {shown(theirs)}", shown(ours), f"{ours / theirs:,.1f}"]


class Version:
    """One version of the commands, with a cache, clones and tables of its own."""

    def __init__(self, home: Path, corpus: Path, code: Path | None = None) -> None:
        self.home, self.corpus = home, corpus
        self.env = {"HOLDEMML_DATA": str(home / "data")} | ({"PYTHONPATH": str(code)} if code else {})
        home.mkdir(parents=True, exist_ok=True)
        self.state = RELEASE if code else code_version("engine", "models", "agents")

    def run(self, *arguments: object, cold: bool = False) -> Cost:
        """Its output is the folder "out", which starts empty. A cold run has an empty cache too."""
        for name in ("out", "cold"):
            shutil.rmtree(self.home / name, ignore_errors=True)
        cache = self.home / ("cold" if cold else "cache")
        return run(*HOLDEMML, *arguments, cache=cache, env=self.env, cwd=self.home)

    def _warmed(self, arguments: Sequence[object]) -> Path:
        """The mark that a command has run on this code, whatever its output was called."""
        words = list(takewhile(lambda word: word != "-o", arguments))
        return self.home / f"warmed-{sha256(repr((words, self.state)).encode()).hexdigest()}"

    def warm(self, *arguments: object) -> None:
        """Fill the cache for a command, unless a kept folder has it."""
        if not self._warmed(arguments).exists():
            self.run(*arguments)
            self._warmed(arguments).touch()

    def made(self, command: str, source: str, *options: object) -> Path:
        """The output of a command, which is run once."""
        if not (path := self.home / f"{command}-{source}").exists():
            self.run(*(arguments := (command, self.corpus / f"{source}.zip", *options, "-o", path)))
            self._warmed(arguments).touch()
        return path

    @property
    def clones(self) -> Path:
        return self.made("train", "pluribus-observed-train", "--top", 6)


def release_in(folder: Path) -> Path:
    """The release's code, from the repository's history."""
    if not (package := folder / "holdemml").exists():
        archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=ROOT)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(package)
    return folder


class Bench:
    def __init__(self, corpus: Path, scratch: Path, rounds: int) -> None:
        self.corpus, self.scratch = corpus, scratch
        self.known = corpus / "pluribus-text-train.zip"
        self.rounds = rounds
        self.ours = Version(scratch / "ours", corpus)
        self.match_rate = 0.0
        """Hands a second of the whole `match` command, once that row has run."""

    def beside_release(
        self, title: str, command: Callable[[Version], list[Any]], *, cores: int = 1, cold: bool = False
    ) -> tuple[list[str], float]:
        """A row, and our seconds: CPU on one core, else wall time."""
        release = Version(self.scratch / "release", self.corpus, release_in(self.scratch / "code"))
        calls = []
        for version in (release, self.ours):
            if not cold:
                version.warm(*command(version))
            calls.append(partial(version.run, *command(version), "--jobs", cores, cold=cold))
        rounds = [[call() for call in calls] for _ in range(1 if cold or cores > 1 else self.rounds)]
        theirs, ours = (
            median(cost.cpu_seconds if cores == 1 else cost.seconds for cost in costs)
            for costs in zip(*rounds, strict=True)
        )
        return [title, f"{theirs:.1f} s", f"{ours:.1f} s", f"{theirs / ours:.1f}"], ours

    def match(self) -> Rows:
        hands = 60_000
        title = f"`match` of six clones, `--plain`, {hands:,} hands"
        found, seconds = self.beside_release(
            title, lambda v: ["match", v.clones, "--plain", "--hands", hands]
        )
        self.match_rate = hands / seconds
        yield found

    def luck(self) -> Rows:
        hands = 12_000
        title = f"the same with the luck taken out, {hands:,} hands"
        yield self.beside_release(title, lambda v: ["match", v.clones, "--hands", hands])[0]

    def train(self) -> Rows:
        command = ["train", self.corpus / "pluribus-observed-train.zip", "--top", 6, "-o", "out"]
        title = "`train` six players on pluribus-observed-train, two cores"
        yield self.beside_release(title, lambda _: command, cores=2)[0]

    def demo(self) -> Rows:
        yield self.beside_release(
            "`demo` from an empty cache, two cores", lambda _: ["demo", "-o", "out"], cores=2, cold=True
        )[0]

    def convert(self) -> Rows:
        command = ["convert", self.corpus / "stars-observed.zip", "-o", "out"]
        yield self.beside_release("`convert` of stars-observed", lambda _: command)[0]

    def stats(self) -> Rows:
        title = "`stats` from the extracted tables of gg-hero"
        yield self.beside_release(
            title, lambda v: ["stats", v.made("extract", "gg-hero"), "--player", "Hero"]
        )[0]

    def cold(self) -> Rows:
        for title, command in {
            "`extract` of pluribus-text-train": lambda _: ["extract", self.known, "-o", "out"],
            "`match` of six clones, `--plain`, 10,000 hands": lambda v: ["match", v.clones, "--plain"],
        }.items():
            yield self.beside_release(title, command)[0]
            yield self.beside_release("… from an empty cache", command, cold=True)[0]

    def rates(self, *jobs: Job) -> list[float]:
        """The median rate of each. They take turns, so that a busy spell falls on all alike."""
        rounds = [list(map(rate, jobs)) for _ in range(self.rounds)]
        return list(map(median, zip(*rounds, strict=True)))

    def reading(self) -> Rows:
        """Both as whole commands. pokerkit writes nothing."""
        with zipfile.ZipFile(self.corpus / "stars-observed.zip") as archive:
            log = archive.extract(max(archive.infolist(), key=lambda member: member.file_size), self.scratch)
        command = partial(self.ours.run, "convert", log, "-o", "out", "--jobs", 1, "--json")
        hands, seconds = json.loads(command().output)["hands"], command().cpu_seconds
        peer = run(sys.executable, Path(__file__).with_name("peers.py"), log).cpu_seconds
        title = f"`convert` of the largest file of stars-observed, {hands:,} hands, as a command"
        yield row(title, "pokerkit, parse and replay", hands / peer, hands / seconds)

    def strength(self) -> Rows:
        """`hand_strength` counts afresh each time: it reads no stored table."""
        spots = [(cards[:2], cards[2:]) for cards in (Random(seed).sample(DECK, 5) for seed in range(300))]
        theirs: list[float] = []
        peer = rate(lambda: theirs.extend(treys_strength(*spots[0])) or 1)
        np.testing.assert_allclose(hand_strength(*spots[0])[:3], theirs, atol=1e-9)
        [ours] = self.rates(lambda: len([hand_strength(*spot) for spot in spots]))
        yield row("exact HS, PPot and NPot on a new flop", "a loop over treys", peer, ours, "calls")

    def model(self) -> Rows:
        """The paper's model: 100 trees on its eight features, here fitted to 3,000 decisions on the flop."""
        made = [pair for hand in read_hands(self.known)[0] for pair in decisions(hand) if pair[0].round == 1]
        made = [(view, action) for view, action in made if action.kind != "fold"][:3300]
        rows, columns = np.array([features(view) for view, _ in made]), PAPER_COLUMNS
        classes = np.array([PAPER_CLASSES.index(paper_class(*pair)) for pair in made])
        fitted = fit_classifier(rows[:-300], classes[:-300], 0)
        forest, asked = tuple(as_forest(fitted)), list(rows[-300:])

        def chances() -> list[Any]:
            return [class_probabilities(forest, one, one[None, HOLDING_START:])[0] for one in asked]

        expected = fitted.predict_proba(rows[-300:, columns])
        np.testing.assert_allclose(np.array(chances())[:, fitted.classes_], expected, atol=1e-5)
        peer, ours = self.rates(
            lambda: len([fitted.predict_proba(one[None, columns]) for one in asked]),
            lambda: sum(len(chances()) for _ in range(50)),
        )
        yield row("one decision's forest, same probabilities", "scikit-learn", peer, ours, "calls")

    def _match(self, agents: list[Any], hands: int) -> Job:
        def play() -> int:
            result = play_match(agents, hands, plain=True)
            assert not result.fault, result.fault
            return sum(len(outcome.nets) for outcome in result.outcomes)

        return play

    def engine(self) -> Rows:
        hands = 9000
        for name, habit in HABITS.items():
            agents = [partial(Trivial, *habit)] * 6
            self._match(agents, 600)()
            peer, spiel, ours = self.rates(
                partial(pokerkit_play, hands // 60, *habit),
                partial(open_spiel_play, hands // 2, *habit),
                self._match(agents, hands),
            )
            yield row(f"six-max, trivial Python agents: {name}", "pokerkit", peer, ours)
            yield row("… beside an engine in C++", "open_spiel", spiel, ours)
            if self.match_rate:
                yield row("… the whole `match` of six clones", "open_spiel", spiel, self.match_rate)

    def simulate(self, hands: int) -> Rows:
        command = partial(self.ours.run, "simulate", self.ours.clones, "--seats", 6, "-o", "out", "--hands")
        command(8000)
        small, large = command(hands // 10), command(hands)
        parts = sorted((self.ours.home / "out" / "hands").glob("*.parquet"))
        sample = parts[:: max(len(parts) // 3, 1)]
        checked = json.loads(
            run(*HOLDEMML, "validate", *sample, "--json", cache=self.ours.home / "cache").output
        )
        assert checked["hands"] and not checked["problems"], checked
        for count, cost in ((hands // 10, small), (hands, large)):
            times = (
                f"{cost.seconds:.0f} s",
                f"{cost.cpu_seconds:.0f} s",
                f"{cost.cpu_seconds / small.cpu_seconds:.1f}",
            )
            yield [
                f"{count:,}",
                *times,
                f"{cost.peak_bytes / 1e9:.2f} GB",
                f"{checked['hands']:,}" if cost is large else "",
            ]

    def start(self) -> Rows:
        commands = {"": (sys.executable, "-c", "import typer"), "holdemml --help": (*HOLDEMML, "--help")}
        commands["holdemml odds AdQc --board 3h4cJh"] = (*HOLDEMML, "odds", "AdQc", "--board", "3h4cJh")
        rounds = [
            [run(*command).seconds for command in commands.values()] for _ in range(1 + 3 * self.rounds)
        ]
        bare, *times = map(median, zip(*rounds[1:], strict=True))
        for name, seconds in zip(list(commands)[1:], times, strict=True):
            yield [f"`{name}`", f"{bare:.3f} s", f"{seconds:.3f} s", f"{seconds / bare:.1f}"]

    def cores(self, hands: int) -> Rows:
        with tempfile.TemporaryDirectory() as folder:
            logs, output = Path(folder, "logs"), Path(folder, "out")
            generate(logs, hands, hands // 2)
            warm_up(hands, Path(folder, "warm"))
            for stage in ("convert", "extract"):
                times = []
                for jobs in (1, 2):
                    times.append(run(*HOLDEMML, stage, logs, "-o", output, "--jobs", jobs).seconds)
                    shutil.rmtree(output)
                one, two = times
                yield [f"`{stage}`", f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}"]


BESIDE_RELEASE = ("match", "luck", "train", "demo", "convert", "stats", "cold")
BESIDE_PEERS = ("reading", "strength", "model", "engine")
ROWS = (*BESIDE_RELEASE, *BESIDE_PEERS, "simulate", "start", "cores")
WITHOUT_CORPUS = {"demo", "strength", "engine", "start", "cores"}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each job beside the last release or a peer.")
    parser.add_argument("--corpus", type=Path, default=os.environ.get("HOLDEMML_CORPUS"), metavar="DIR")
    parser.add_argument("--only", action="append", choices=ROWS)
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="of each row on one core")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep caches and clones here for the next run"
    )
    parser.add_argument("--hands", type=int, default=200_000, help="for two cores against one")
    parser.add_argument("--simulated", type=int, default=1_000_000, metavar="N", help="hands to simulate")
    options = parser.parse_args()
    chosen = options.only or ROWS
    if not options.corpus and not WITHOUT_CORPUS.issuperset(chosen):
        parser.error("give --corpus, a folder with the archives that docs/scale.md lists")
    print(f"Measured on {machine()}.\n")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            (options.corpus or Path()).absolute(), (options.keep or Path(scratch)).absolute(), options.rounds
        )
        for names, columns in (
            (BESIDE_RELEASE, ["as a whole command", "release 1.0", "now", "times as fast"]),
            (BESIDE_PEERS, ["job, one core each", "peer", "holdemml", "times as fast"]),
        ):
            if jobs := [getattr(bench, name) for name in names if name in chosen]:
                print_table(columns, (row for job in jobs for row in job()))
        if "simulate" in chosen:
            columns = [
                "hands of six clones to tables",
                "time",
                "CPU",
                "times as long",
                "largest process",
                "validated",
            ]
            print_table(columns, bench.simulate(options.simulated))
        if "start" in chosen:
            print_table(["start-up", "`import typer`", "holdemml", "times as long"], bench.start())
        if "cores" in chosen:
            columns = [f"{options.hands:,} hands", "`--jobs 1`", "`--jobs 2`", "times as fast"]
            print_table(columns, bench.cores(options.hands))


if __name__ == "__main__":
    main()
