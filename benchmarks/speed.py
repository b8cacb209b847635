"""Time each job beside its peer, and print the ratios as Markdown.

python benchmarks/speed.py [--corpus DIR] [--quick] [--only JOB]...
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, count
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import numpy as np
import pokerkit
import treys
from generated import generate, warm_up
from measuring import HOLDEMML, machine, print_table, run, verdict

from holdemml.agents import Agent, play_match
from holdemml.engine import Move, View, decisions, hand_strength
from holdemml.engine.cards import DECK
from holdemml.models.features import HOLDING_START, features
from holdemml.models.paper.fit import PAPER_COLUMNS, as_forest, fit_classifier
from holdemml.models.paper.model import PAPER_CLASSES, class_probabilities, paper_class
from holdemml.parsers import Reading, read_hands
from holdemml.parsers.format import Entry
from holdemml.parsers.io.files import find_logs
from holdemml.parsers.io.split import split_log
from holdemml.pipeline.stages.convert import convert
from holdemml.pipeline.stages.extract import extract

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


def pokerkit_play(hands: int, fold: float, call: float) -> int:
    draw = Random(0).random
    game = pokerkit.NoLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (50, 100), 100)
    for _ in range(hands):
        state = game(10_000, 6)
        while state.status:
            point = draw()
            if point < fold and state.checking_or_calling_amount:
                state.fold()
            elif point >= call and state.can_complete_bet_or_raise_to():
                state.complete_bet_or_raise_to()
            else:
                state.check_or_call()
    return hands


def open_spiel_play(hands: int, fold: float, call: float) -> int:
    """With its usual abstraction of the bets, in which the least raise is the pot."""
    import pyspiel

    rng = Random(0)
    game = pyspiel.load_game(
        "universal_poker(betting=nolimit,numPlayers=6,numRounds=4,blind=50 100 0 0 0 0,firstPlayer=3 1 1 1,"
        f"numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1,stack={' '.join(['10000'] * 6)},"
        "bettingAbstraction=fcpa)"
    )
    for _ in range(hands):
        state, deck = game.new_initial_state(), rng.sample(range(52), 17)
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(deck.pop())
                continue
            point = rng.random()
            action = 0 if point < fold else 1 if point < call else 2
            state.apply_action(action if action in state.legal_actions() else 1)
        state.returns()
    return hands


def pokerkit_reader(source: Path, hands: int) -> Job:
    """Parse and replay hands from all over a source. Finding and unpacking them is not timed."""
    found = (item for log in find_logs([source]) for item in split_log(log, Reading()))
    texts = Random(0).sample([item.text for item in found if isinstance(item, Entry)], hands)

    def read() -> int:
        for text in texts:
            for history in pokerkit.HandHistory.from_pokerstars(text + "\n\n"):
                for _ in history:
                    pass
        return hands  # those that it gives up on count too, in its favour

    return read


def treys_strength(cards: list[str], board: list[str]) -> tuple[float, float, float]:
    """HS, PPot and NPot as Billings and others define them, with our own rank kept for each run-out."""
    rank = treys.Evaluator().evaluate
    ours, flop = [list(map(treys.Card.new, some)) for some in (cards, board)]
    rest = [card for card in map(treys.Card.new, DECK) if card not in ours + flop]
    now, last = rank(ours, flop), {more: rank(ours, [*flop, *more]) for more in combinations(rest, 2)}
    counts = [[0, 0, 0] for _ in range(3)]  # by behind, tied or ahead: now, and then at the river
    for theirs in map(list, combinations(rest, 2)):
        other = rank(theirs, flop)
        row = counts[(now < other) + (now <= other)]
        for more in combinations([card for card in rest if card not in theirs], 2):
            other = rank(theirs, [*flop, *more])
            row[(last[more] < other) + (last[more] <= other)] += 1
    behind, tied, ahead = map(sum, counts)
    return (
        (ahead + tied / 2) / (behind + tied + ahead),
        (counts[0][2] + counts[0][1] / 2 + counts[1][2] / 2) / (behind + tied / 2),
        (counts[2][0] + counts[2][1] / 2 + counts[1][0] / 2) / (ahead + tied / 2),
    )


def rate(job: Job) -> float:
    start = time.process_time()
    return job() / (time.process_time() - start)


def row(
    job: str, peer: str, theirs: float, ours: float, target: int | None, unit: str = "hands"
) -> list[str]:
    def shown(rate: float) -> str:
        if unit == "hands":
            return f"{rate:,.0f} hands/s"
        scale, name = (1, "s") if rate < 1 else (1e3, "ms") if rate < 1e3 else (1e6, "µs")
        return f"{scale / rate:.1f} {name}"

    goal = verdict(f"{target:,}", ours >= target * theirs) if target else ""
    return [job, f"{peer}: {shown(theirs)}", shown(ours), f"{ours / theirs:,.1f}", goal]


class Bench:
    def __init__(self, corpus: Path, scratch: Path, quick: bool) -> None:
        self.observed, self.known = corpus / "stars-observed.zip", corpus / "pluribus-text-train.zip"
        self.rounds, self.shrink = (1, 5) if quick else (3, 1)
        self._folders = (scratch / str(at) for at in count())

    def folder(self) -> Path:
        return next(self._folders)

    def rates(self, *jobs: Job) -> list[float]:
        """The median rate of each. They take turns, so that a busy spell falls on all alike."""
        rounds = [list(map(rate, jobs)) for _ in range(self.rounds)]
        return list(map(median, zip(*rounds, strict=True)))

    def _commands(self, peer: float, hands: int, command: Callable[[], list[Any]]) -> Rows:
        warm = run(*HOLDEMML, *command(), "--jobs", 1)
        yield row("… as a command, with start-up", "pokerkit", peer, hands / warm.cpu_seconds, None)
        if self.shrink == 1:
            cold = run(*HOLDEMML, *command(), "--jobs", 1, cache=self.folder())
            yield row("… the same, caches cold", "pokerkit", peer, hands / cold.cpu_seconds, None)

    def _stage(self, stage: Callable[..., Any], source: Path, target: int) -> Rows:
        hands, name = stage([source], self.folder()).hands, stage.__name__
        reader = pokerkit_reader(source, 500 // self.shrink)
        peer, ours = self.rates(reader, lambda: stage([source], self.folder()).hands)
        yield row(f"`{name}` of {source.stem}", "pokerkit, parse and replay", peer, ours, target)
        yield from self._commands(peer, hands, lambda: [name, source, "-o", self.folder()])

    def convert(self) -> Rows:
        return self._stage(convert, self.observed, 30)

    def extract(self) -> Rows:
        return self._stage(extract, self.known, 10)

    def strength(self) -> Rows:
        """`hand_strength` counts afresh each time: it reads no stored table."""
        spots = [(cards[:2], cards[2:]) for cards in (Random(seed).sample(DECK, 5) for seed in range(300))]
        theirs: list[float] = []
        peer = rate(lambda: theirs.extend(treys_strength(*spots[0])) or 1)
        np.testing.assert_allclose(hand_strength(*spots[0])[:3], theirs, atol=1e-9)
        [ours] = self.rates(lambda: len([hand_strength(*spot) for spot in spots]))
        yield row("exact HS, PPot and NPot on a new flop", "a loop over treys", peer, ours, 1000, "calls")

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
            lambda: len([fitted.predict_proba(one[None, columns]) for one in asked[: 300 // self.shrink]]),
            lambda: sum(len(chances()) for _ in range(50)),
        )
        yield row("one decision's forest, same probabilities", "scikit-learn", peer, ours, 200, "calls")

    def _match(self, agents: list[Any], hands: int) -> Job:
        def play() -> int:
            result = play_match(agents, hands, plain=True)
            assert not result.fault, result.fault
            return sum(len(outcome.nets) for outcome in result.outcomes)

        return play

    def engine(self) -> Rows:
        hands = 9000 // self.shrink
        for name, habit in HABITS.items():
            agents = [partial(Trivial, *habit)] * 6
            self._match(agents, 600)()
            peer, spiel, ours = self.rates(
                partial(pokerkit_play, hands // 60, *habit),
                partial(open_spiel_play, hands // 2, *habit),
                self._match(agents, hands),
            )
            yield row(f"six-max, trivial Python agents: {name}", "pokerkit", peer, ours, 40)
            yield row("… beside an engine in C++", "open_spiel", spiel, ours, None)

    def clones(self) -> Rows:
        clones, hands = self.folder(), 12_000 // self.shrink
        run(*HOLDEMML, "train", self.known, "--top", 6, "-o", clones)
        match = self._match([str(clones)], hands)
        match()
        peers = [partial(pokerkit_play, 200 // self.shrink, *habit) for habit in HABITS.values()]
        *rates, ours = self.rates(*peers, match)
        for name, peer in zip(HABITS, rates, strict=True):
            yield row("six-max, six clones, `--plain`", f"pokerkit, {name}", peer, ours, 10)
        yield from self._commands(rates[-1], hands, lambda: ["match", clones, "--plain", "--hands", hands])

    def start(self) -> Rows:
        commands = {"": (sys.executable, "-c", "import typer"), "holdemml --help": (*HOLDEMML, "--help")}
        commands["holdemml odds AdQc --board 3h4cJh"] = (*HOLDEMML, "odds", "AdQc", "--board", "3h4cJh")
        rounds = [
            [run(*command).seconds for command in commands.values()] for _ in range(1 + 3 * self.rounds)
        ]
        bare, *times = map(median, zip(*rounds[1:], strict=True))
        for name, seconds, most in zip(list(commands)[1:], times, (5, 20), strict=True):
            goal = verdict(f"at most {most}", seconds <= most * bare)
            yield [f"`{name}`", f"{bare:.3f} s", f"{seconds:.3f} s", f"{seconds / bare:.1f}", goal]

    def cores(self, hands: int) -> Rows:
        logs, output = self.folder(), self.folder()
        generate(logs, hands, hands // 2)
        warm_up(hands, self.folder())
        for stage in ("convert", "extract"):
            times = []
            for jobs in (1, 2):
                times.append(run(*HOLDEMML, stage, logs, "-o", output, "--jobs", jobs).seconds)
                shutil.rmtree(output)
            one, two = times
            goal = verdict("1.7", one >= 1.7 * two)
            yield [f"`{stage}`", f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}", goal]


RATIOS = ("convert", "extract", "strength", "model", "engine", "clones")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each job beside its peer.")
    parser.add_argument("--corpus", type=Path, default=os.environ.get("HOLDEMML_CORPUS"), metavar="DIR")
    parser.add_argument("--only", action="append", choices=[*RATIOS, "start", "cores"])
    parser.add_argument("--quick", action="store_true", help="one short round, and no cold runs")
    parser.add_argument("--hands", type=int, default=200_000, help="for two cores against one")
    options = parser.parse_args()
    chosen = options.only or [*RATIOS, "start", "cores"]
    if not options.corpus and {"convert", "extract", "model", "clones"} & set(chosen):
        parser.error("give --corpus, a folder with stars-observed.zip and pluribus-text-train.zip")
    warnings.filterwarnings("ignore", module="pokerkit")
    print(f"Measured on {machine()}.\n")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.corpus or Path(), Path(scratch), options.quick)
        if jobs := [getattr(bench, name) for name in RATIOS if name in chosen]:
            rows = (row for job in jobs for row in job())
            print_table(["job, one core each", "peer", "holdemml", "times as fast", "target"], rows)
        if "start" in chosen:
            print_table(["start-up", "`import typer`", "holdemml", "times as long", "target"], bench.start())
        if "cores" in chosen:
            columns = [f"{options.hands:,} hands", "`--jobs 1`", "`--jobs 2`", "times as fast", "target"]
            print_table(columns, bench.cores(options.hands))


if __name__ == "__main__":
    main()
