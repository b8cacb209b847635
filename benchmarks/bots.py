"""Whether the bots that think beat the ones that they should, with 95% intervals clear of zero.

python benchmarks/bots.py --clone PAPER.clone
python benchmarks/bots.py --limit fixed --only mcts
"""

import argparse
import sys
import time

import numpy as np

from holdemml.agents import play_match
from holdemml.agents.loading import default_game, recipes
from holdemml.agents.stored import open_clone
from holdemml.engine.game import TableOptions
from holdemml.engine.stats.intervals import rate
from holdemml.pipeline.workers import workers
from holdemml.schema import UsageError

RUNS = 8  # a learner's hands depend on one another, so its interval comes from whole runs
# The first agent must win. Close or swingy matches get more hands.
MATCHES = [
    ("smart random", 8_000),
    ("smart simple", 8_000),
    ("rollout power", 16_000),
    ("expectimax call", 2_400),
    ("expectimax hsb", 4_000),
    ("bayesian call", 2_400),
    ("bayesian hsb", 8_000),
    ("mcts call", 800),
    ("mcts hsb", 1_600),
    ("mcts smart", 1_600),
    ("mcts rollout", 1_600),
    ("mcts regular", 3_200),
    ("mcts bayesian", 2_400),
    ("mcts regular rollout smart hsb simplebot", 2_880),
]
# Shown, but not required: `mcts` has no clear lead here, nor over clones of the field method.
CLOSE = [("mcts expectimax", 2_400), ("mcts regular regular regular regular regular", 9_600)]
CLONE_HANDS = 3_200
LEARNING = [("hsb", 2_400)]


def play(agents, hands, options):
    game = TableOptions(limit=options.limit).apply(default_game(recipes(agents)))
    result = play_match(agents, round(hands * options.scale), runs=RUNS, seed=options.seed, game=game)
    if result.fault:
        sys.exit(str(result.fault))
    return result


def run_totals(result):
    """The first agent's big blinds and hands in each run."""
    totals = np.zeros((2, RUNS))
    for outcome in result.outcomes:
        totals[:, outcome.rotation.run] += outcome.adjusted[:, 0].sum(), len(outcome.adjusted)
    return totals


def match_row(agents, hands, options):
    result = play(agents, hands, options)
    first, *others = agents
    return (
        f"`{first}` against {', '.join(f'`{name}`' for name in others)}",
        result.hands,
        result.agents[0].rate,
    )


def learning_row(opponent, hands, options):
    """Both play the same deals, so the runs are compared in pairs."""
    (on, played), (off, _) = [
        run_totals(play([bot, opponent], hands, options)) for bot in ("mcts", "mcts,learn=off")
    ]
    return f"`mcts` less `mcts,learn=off`, against `{opponent}`", int(played.sum()), rate(on - off, played)


def required(text, agents):
    if text == "mcts clone":
        return all(clone.method == "paper" for clone in open_clone(agents[1]).tactics)
    return text not in dict(CLOSE)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clone", action="append", default=[], help="a clone for mcts to play; may repeat")
    parser.add_argument("--limit", choices=["no", "pot", "fixed"], default="no")
    parser.add_argument(
        "--only", action="append", help="only the rows with this text, such as learn; may repeat"
    )
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the hands")
    parser.add_argument("--seed", type=int, default=2024)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    if not 0.02 <= options.scale <= 1000:
        parser.error("--scale must be from 0.02 to 1000")
    rows = [
        *[("mcts clone", match_row, ["mcts", clone], CLONE_HANDS) for clone in options.clone],
        *[("mcts learn", learning_row, opponent, hands) for opponent, hands in LEARNING],
        *[(agents, match_row, agents.split(), hands) for agents, hands in MATCHES + CLOSE],
    ]
    rows = [row for row in rows if any(part in row[0] for part in options.only or [""])]
    if not rows:
        parser.error(f"no row holds {' or '.join(options.only)}: try mcts")

    print("| match | hands | bb/100 | 95% interval | clear of zero |\n|---|---|---|---|---|")
    missed, start = 0, time.process_time()
    with workers(options.jobs):
        for text, measure, agents, hands in rows:
            label, played, (mean, (low, high), _) = measure(agents, hands, options)
            missed += low <= 0 and required(text, agents)
            verdict = "yes" if low > 0 else "no"
            print(
                f"| {label} | {played:,} | {mean:+.0f} | {low:+.0f} to {high:+.0f} | {verdict} |", flush=True
            )
    seconds = time.process_time() - start
    print(f"\nRequired wins missed: {missed}; {seconds:.0f} s of CPU in this process.")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        sys.exit(str(error))
