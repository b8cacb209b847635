"""How many hands luck removal saves, and whether its rates and intervals can be trusted.

python benchmarks/luck.py saving A.clone B.clone [C.clone ...]
python benchmarks/luck.py coverage
"""

import argparse
import sys
import time
from itertools import combinations

import numpy as np
from joblib import Parallel, delayed

from holdemml.agents import play_match
from holdemml.agents.loading import recipes
from holdemml.pipeline.workers import workers


def played(agents, hands, **options):
    result = play_match(agents, hands, **options)
    if result.fault or result.warnings:
        sys.exit(str(result.fault or result.warnings))
    return result.agents[0]


def saving(options):
    """Each pair heads-up. Independent deals would have the variance of single hands, over their number."""
    print("| pair | plain bb/100 | adjusted bb/100 | same deals | with luck out | ms a hand, plain | adjusted |")
    print("|---|---|---|---|---|---|---|")
    savings = []
    for pair in combinations(recipes(options.agents), 2):
        played(pair, 100)  # compile
        start = time.process_time()
        agent = played(pair, options.hands, seed=options.seed)
        middle = time.process_time()
        played(pair, options.hands // 5, seed=options.seed + 1, plain=True)
        costs = 5000 * (time.process_time() - middle) / options.hands, 1000 * (middle - start) / options.hands
        independent = 100**2 * agent.nets.var() / agent.hands
        savings.append(independent / agent.rate.error**2)
        rates = [f"{rate.mean:+.1f} ± {rate.interval[1] - rate.mean:.1f}" for rate in (agent.plain, agent.rate)]
        print(
            f"| {pair[0].name}, {pair[1].name} | {rates[0]} | {rates[1]} | {independent / agent.plain.error**2:.1f}"
            f" | {savings[-1]:.1f} | {costs[0]:.2f} | {costs[1]:.2f} |",
            flush=True,
        )
    print(f"\nThe least saving is {min(savings):.1f} times fewer hands; the target is 5.")
    return min(savings) >= 5


def short_match(agents, hands, seed):
    agent = played(agents, hands, seed=seed)
    return agent.rate, agent.plain


def coverage(options):
    """Many short adjusted matches against one long plain match."""
    with workers(options.jobs):
        truth = played(options.agents, options.long, seed=options.seed, plain=True).plain
        seeds = range(options.seed + 1, options.seed + 1 + options.matches)
        short = Parallel()(delayed(short_match)(options.agents, options.hands, seed) for seed in seeds)
    print(f"{' against '.join(options.agents)}: {truth.mean:+.2f} ± {1.96 * truth.error:.2f} bb/100", end=" ")
    print(f"over {options.long:,} plain hands.\n")
    print(f"| {options.matches:,} matches of {options.hands} hands | mean bb/100 | z against it | covered |")
    print("|---|---|---|---|")
    passed = {}
    for label, rates in zip(("adjusted", "plain"), zip(*short, strict=True), strict=True):
        means = np.array([rate.mean for rate in rates])
        error = means.std(ddof=1) / len(means) ** 0.5
        z = (means.mean() - truth.mean) / np.hypot(error, truth.error)
        covered = np.mean([low <= truth.mean <= high for low, high in (rate.interval for rate in rates)])
        print(f"| {label} | {means.mean():+.2f} ± {1.96 * error:.2f} | {z:+.2f} | {covered:.1%} |")
        passed[label] = abs(z) < 1.96 and 0.92 <= covered <= 0.98
    return passed["adjusted"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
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
    options = parser.parse_args()
    sys.exit(0 if options.run(options) else 1)


if __name__ == "__main__":
    main()
