"""How many hands luck removal saves, and whether its rates and intervals can be trusted.

    python benchmarks/luck.py saving A.clone B.clone [C.clone ...]
    python benchmarks/luck.py coverage [AGENT AGENT]

Each prints Markdown, and exits with 1 when it misses its target.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from holdemml.agents import play_match
from holdemml.agents.arena.results import AgentResult
from holdemml.agents.loading import AgentLike, recipes
from holdemml.engine.stats.intervals import Rate
from holdemml.pipeline.workers import workers
from holdemml.schema import UsageError

LEAST_SAVING = 5
COVERAGE = (0.92, 0.98)


def played(agents: Sequence[AgentLike], hands: int, **options: Any) -> AgentResult:
    result = play_match(agents, hands, **options)
    if result.fault or result.warnings:
        raise UsageError(str(result.fault or result.warnings[0]))
    return result.agents[0]


def figure(rate: Rate) -> str:
    return f"{rate.mean:+.1f} ± {rate.interval[1] - rate.mean:.1f}"


def saving(options: argparse.Namespace) -> bool:
    """Each pair heads-up: how many times fewer hands give the interval of independent deals."""
    print("| pair | plain bb/100 | adjusted bb/100 | saving, same deals | with luck out | ms a hand |")
    print("|---|---|---|---|---|---|")
    hands, savings = 4 * -(-options.hands // 4), []
    for pair in combinations(recipes(options.agents), 2):
        played(pair, 100)  # compile
        start = time.process_time()
        agent = played(pair, hands, seed=options.seed)
        cost = 1000 * (time.process_time() - start) / hands
        # Independent deals take turns on the button too, so only the variance within a position counts.
        by_position = agent.nets.reshape(2, -1, 2)
        variance = np.mean(
            [np.append(by_position[0, :, at], by_position[1, :, 1 - at]).var() for at in (0, 1)]
        )
        if not agent.rate.error:
            raise UsageError(f"{pair[0].name} and {pair[1].name} play alike, and tie exactly: name others")
        plain, adjusted = (100**2 * variance / hands / rate.error**2 for rate in (agent.plain, agent.rate))
        savings.append(adjusted)
        cells = [f"{pair[0].name}, {pair[1].name}", figure(agent.plain), figure(agent.rate)]
        print(f"| {' | '.join(cells)} | {plain:.1f} | {adjusted:.1f} | {cost:.2f} |", flush=True)
    print(f"\nThe least saving is {min(savings):.1f} times fewer hands; the target is {LEAST_SAVING}.")
    return min(savings) >= LEAST_SAVING


def short_match(agents: Sequence[AgentLike], hands: int, seed: int) -> tuple[Rate, Rate]:
    agent = played(agents, hands, seed=seed)
    return agent.rate, agent.plain


def coverage(options: argparse.Namespace) -> bool:
    """Many short adjusted matches against one long plain match."""
    with workers(options.jobs):
        truth = played(options.agents, options.long, seed=options.seed, plain=True).plain
        seeds = range(options.seed + 1, options.seed + 1 + options.matches)
        short = Parallel()(delayed(short_match)(options.agents, options.hands, seed) for seed in seeds)
    print(f"{' against '.join(options.agents)}: {figure(truth)} bb/100 over {options.long:,} plain hands.\n")
    print(f"| {options.matches:,} matches of {options.hands} hands | mean bb/100 | z against it | covered |")
    print("|---|---|---|---|")
    passed = {}
    for label, rates in zip(("adjusted", "plain"), zip(*short, strict=True), strict=True):
        means = np.array([rate.mean for rate in rates])
        error = means.std(ddof=1) / len(means) ** 0.5
        z = (means.mean() - truth.mean) / np.hypot(error, truth.error)
        covered = np.mean([low <= truth.mean <= high for low, high in (rate.interval for rate in rates)])
        print(f"| {label} | {means.mean():+.1f} ± {1.96 * error:.1f} | {z:+.2f} | {covered:.1%} |")
        passed[label] = abs(z) < 1.96 and COVERAGE[0] <= covered <= COVERAGE[1]
    return passed["adjusted"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    first = commands.add_parser("saving", help=saving.__doc__)
    first.add_argument("agents", nargs="+")
    first.add_argument("--hands", type=int, default=10_000)
    first.set_defaults(run=saving)
    second = commands.add_parser("coverage", help=coverage.__doc__)
    second.add_argument("agents", nargs="*", default=["power", "random"])
    second.add_argument("--matches", type=int, default=1000)
    second.add_argument("--hands", type=int, default=200)
    second.add_argument("--long", type=int, default=2_000_000)
    second.add_argument("--jobs", type=int)
    second.set_defaults(run=coverage)
    for command in (first, second):
        command.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    try:
        if len(recipes(options.agents)) < 2:
            raise UsageError("name at least two agents")
        sys.exit(0 if options.run(options) else 1)
    except UsageError as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
