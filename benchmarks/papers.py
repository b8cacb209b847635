"""Redo Figures 6 to 9 of the HoldemML paper with both methods, and the main comparison of four other papers.

    python benchmarks/papers.py [LOGS] -o DIR [--size 4] [--only PART]...

LOGS are $HOLDEMML_CORPUS/pokernow.zip unless given. Markdown is printed; DIR gets the figures and the clones.
Clones that are already there are used again.

The rule: a claim says that one or more margins are above zero. Each run gives one value of a margin, in
bb/100 with the luck taken out, and Student's 95% interval is taken over the runs. The claim has held if
every interval is above zero, has failed if any is below zero, and is otherwise within noise.
"""

import argparse
import io
import json
import math
import os
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from holdemml.agents import MatchResult, play_match
from holdemml.agents.loading import default_game, recipes
from holdemml.agents.meta import SWITCHES
from holdemml.engine import Game
from holdemml.engine.game import standard_rules
from holdemml.engine.stats.intervals import Rate, rate
from holdemml.pipeline import cli
from holdemml.pipeline.messages import note, progress, verbose
from holdemml.pipeline.reporting.plots import plot_match
from holdemml.pipeline.stages.match import describe_game
from holdemml.pipeline.workers import workers
from holdemml.schema import UsageError

LIMIT = Game(rules=standard_rules("fixed"))
LABELS = "ABCD"
"""The cloned players, from the best win rate to the worst. The paper's John was second of its four."""
JOHN = 1
QUICK = 2
"""Matches of clones or of Kollárová's bots alone get this many times the runs."""


def verdict(margins: list[Rate]) -> str:
    intervals = [margin.interval or (0, 0) for margin in margins]
    if all(low > 0 for low, _ in intervals):
        return "held"
    return "failed" if any(high < 0 for _, high in intervals) else "within noise"


def over_runs(values: np.ndarray) -> Rate:
    return rate(values / 100, np.ones(len(values)))


def cell(found: Rate) -> str:
    assert found.mean is not None and found.interval
    return f"{found.mean:+z.1f} ± {found.interval[1] - found.mean:.1f}"


def by_run(result: MatchResult, part: slice = slice(None)) -> np.ndarray:
    """(agents, runs) of bb/100, over a part of each seating's hands."""
    seatings = np.array([outcome.adjusted[part].mean(axis=0) for outcome in result.outcomes])
    return 100 * seatings.reshape(result.runs, -1, len(result.names)).mean(axis=1).T


class Section:
    """One paper's matches and claims, printed as two tables."""

    def __init__(self, title: str, game: Game, options: argparse.Namespace, length: float = 1) -> None:
        self.title, self.game, self.options = title, game, options
        self.deals = math.ceil(length * options.deals)
        self.matches: list[str] = []
        self.claims: list[str] = []

    def play(self, agents: list[str], *, runs: int, figure: str = "") -> MatchResult:
        """Every match has the same seed, so those at tables of one size can be compared run by run."""
        hands, start = runs * len(agents) * self.deals, time.monotonic()
        with progress(self.title, hands) as advance:
            result = play_match(
                agents, hands, runs=runs, seed=self.options.seed, game=self.game, advance=advance
            )
        if result.fault:
            raise UsageError(str(result.fault))
        rates = [f"`{n}` {cell(over_runs(r))}" for n, r in zip(result.names, by_run(result), strict=True)]
        told = f"{rates[0]} against `{result.names[1]}`" if len(agents) == 2 else ", ".join(rates)
        self.matches.append(f"| {told} | {runs} | {hands:,} |")
        note(f"{told}: {time.monotonic() - start:.0f} s")
        if figure:
            plot_match(result, self.options.output / f"{figure}.png")
        return result

    def claim(self, text: str, *margins: np.ndarray) -> None:
        found = [over_runs(margin) for margin in margins]
        least = cell(min(found, key=lambda margin: margin.mean or 0)) + " (least)" * (len(found) > 1)
        self.claims.append(f"| {text} | {least} | {verdict(found)} |")

    def show(self, *remarks: str) -> None:
        print(f"## {self.title}\n\n{describe_game(self.game).capitalize()}.", *remarks, end="\n\n")
        print("| claim | margin, bb/100 | verdict |", "|---|---|---|", *self.claims, "", sep="\n")
        print("| match, bb/100 | runs | hands |", "|---|---|---|", *self.matches, "", sep="\n", flush=True)


def command(*arguments: object) -> dict[str, Any]:
    with redirect_stdout(io.StringIO()) as printed:
        if status := cli.main([*map(str, arguments), "--json"]):
            sys.exit(status)
    return json.loads(printed.getvalue())


def clone_players(method: str, options: argparse.Namespace) -> list[Path]:
    """The clones of the four players with the most showdowns, the best player's first."""
    tables, folder = options.output / "tables", options.output / method
    jobs = ["--jobs", options.jobs] if options.jobs else []
    if not tables.exists():
        command("extract", options.logs, "-o", tables, *jobs)
    players = command("rank", tables, "--by", "shows", "--top", len(LABELS))["players"]
    if len(players) < len(LABELS):
        raise UsageError(f"{options.logs} has {len(players)} players: give logs with four or more")
    players.sort(key=lambda player: -player["bb_per_100"])
    paths = [folder / f"{label}.clone" for label in LABELS]
    if not all(path.exists() for path in paths):
        named = [word for p in players for word in ("--player", f"{p['site']}/{p['player']}")]
        how = ["--method", method, "--seed", options.seed, *jobs]
        made = {
            (c["site"], c["player"]): c["path"]
            for c in command("train", tables, "-o", folder, *named, *how)["clones"]
        }
        for player, path in zip(players, paths, strict=True):
            Path(made[player["site"], player["player"]]).replace(path)
    options.players = players
    return paths


def holdemml(method: str, options: argparse.Namespace) -> None:
    paths = clone_players(method, options)
    clones = [f"{path},name={label}" for path, label in zip(paths, LABELS, strict=True)]
    # 400 deals are near the paper's 1,000 hands heads-up, and one full turn of the periodic switch.
    section = Section(f"HoldemML, `--method {method}`", default_game(recipes(paths)), options, 0.4)
    runs, john = options.size, LABELS[JOHN]

    rates = by_run(section.play(clones, runs=QUICK * runs, figure=f"figure-6-{method}"))
    slope = np.polyfit(-np.arange(len(clones)), rates, 1)[0]
    section.claim("Figure 6: better players make better clones (gain for each place in their order)", slope)

    for bot in ("hsb", "call"):
        result = section.play([clones[JOHN], bot], runs=QUICK * runs, figure=f"figure-7-{method}-{bot}")
        section.claim(f"Figure 7: {john} beats `{bot}`", by_run(result)[0])

    alone = [
        by_run(section.play([clone, options.mcts], runs=runs, figure=f"figure-8-{method}" * (at == JOHN)))[0]
        for at, clone in enumerate(clones)
    ]
    section.claim(f"Figure 8: `mcts` beats {john}", -alone[JOHN])

    for switch in SWITCHES:
        meta = options.output / method / f"meta-{switch}.clone"
        command("combine", *paths, "--switch", switch, "-o", meta)
        agents = [f"{meta},name={switch}", options.mcts]
        mixed = by_run(section.play(agents, runs=runs, figure=f"figure-9-{method}-{switch}"))[0]
        section.claim(
            f"Figure 9: the `{switch}` switch does better against `mcts` than {john}", mixed - alone[JOHN]
        )
        section.claim("... and better than its four tactics do on average", mixed - np.mean(alone, axis=0))

    people = [
        f"{label} {one['bb_per_100']:+.1f} bb/100 over {one['hands']:,} hands with {one['shows']:,} shows"
        for label, one in zip(LABELS, options.players, strict=True)
    ]
    section.show(f"The people: {'; '.join(people)}.")


def kollarova(options: argparse.Namespace) -> None:
    section = Section("Kollárová", LIMIT, options)
    runs = QUICK * options.size
    smart, *others = by_run(section.play(["smart", "random", "simple", "threshold"], runs=runs))
    section.claim("Figure 4: `smart` wins more than `random`, `simple` and `threshold`", *(smart - others))
    table = ["aggressive-tight", "aggressive-loose", "passive-tight", "passive-loose", "smart"]
    best, *others = by_run(section.play([*table, "randomized-smart", "threshold"], runs=runs))
    section.claim(
        "Figure 5: `aggressive-tight` wins most among the variants and `threshold`", *(best - others)
    )
    section.claim("`randomized-smart` does worse than `smart` there", others[3] - others[4])
    section.show()


def ellefsen(options: argparse.Namespace) -> None:
    section = Section("Ellefsen", LIMIT, options)
    rates = by_run(section.play(["rollout"] * 3 + ["power"] * 3, runs=options.size))
    section.claim(
        "Phase II (`rollout`) beats phase I (`power`)", rates[:3].mean(axis=0) - rates[3:].mean(axis=0)
    )
    table = ["modeller-conservative", "power", "power", "rollout", "rollout", "modeller-liberal"]
    rates = by_run(section.play(table, runs=options.size))
    rollout = rates[3:5].mean(axis=0)
    section.claim("The conservative modeller wins more than phase II", rates[0] - rollout)
    section.claim("The conservative modeller wins more than the liberal one", rates[0] - rates[5])
    section.show()


def golbert(options: argparse.Namespace) -> None:
    section = Section("Golbert", LIMIT, options, 2)
    deals = options.deals
    result = section.play(["expectimax", "aggressive-loose"], runs=options.size)
    early, late = by_run(result, slice(deals))[0], by_run(result, slice(deals, None))[0]
    section.claim("`expectimax` loses to a fixed aggressive player", -by_run(result)[0])
    section.claim(f"It does better in its second {deals:,} hands than in its first", late - early)
    section.show()


def mcgain(options: argparse.Namespace) -> None:
    # The report has 20 sessions of 1,000 hands.
    section = Section("McGain", LIMIT, options, 0.5)
    result = section.play(["bayesian", "bayesian,sandbagging=off,bluffing=off"], runs=5 * options.size)
    section.claim("Sandbagging and bluffing beat the same player without them", by_run(result)[0])
    runs = result.agents[0].runs
    assert runs
    section.show(
        f"By the chips alone, {runs.won} of {runs.runs} runs were won (t = {runs.won_t or 0:.2f}),",
        f"at {runs.mean:+.1f} bb/100 (t = {runs.t or 0:.2f}).",
    )


PARTS = {
    "paper": lambda options: holdemml("paper", options),
    "field": lambda options: holdemml("field", options),
    "kollarova": kollarova,
    "ellefsen": ellefsen,
    "golbert": golbert,
    "mcgain": mcgain,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("logs", nargs="?", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--size", type=int, default=4, help="runs of a match, of which quick ones get more")
    parser.add_argument("--deals", type=int, default=1000, help="scales the length of every run")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--mcts", default="mcts", metavar="AGENT", help="such as mcts,iterations=500")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    parts = options.only or list(PARTS)
    if options.size < 2 or options.deals < 1:
        parser.error("an interval needs a --size of 2 or more, and at least one deal")
    if not options.logs and {"paper", "field"} & set(parts):
        if not os.environ.get("HOLDEMML_CORPUS"):
            parser.error("give the logs to clone, or set HOLDEMML_CORPUS")
        options.logs = Path(os.environ["HOLDEMML_CORPUS"], "pokernow.zip")
    try:
        with verbose(), workers(options.jobs):
            for part in parts:
                PARTS[part](options)
    except UsageError as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
