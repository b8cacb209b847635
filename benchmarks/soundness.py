"""Whether clones are right where the money is, beside those of an earlier release.

    python benchmarks/soundness.py [PART ...] [--corpus DIR] [--release DIR] [--keep DIR]

The parts are blunders, shoves, bets, oddities, few and classifier; all by default. `--release` is a folder
that holds a checkout named `holdemml`, which trains a second set of clones. Those in `--keep` are used again.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from clone_sets import OWNERS, Odd, Sets, odd_hands
from measuring import machine, print_table

from holdemml.agents import Agent, load_agent, play_match
from holdemml.agents.agent import sample
from holdemml.agents.blunders import blunder_rates
from holdemml.engine import Game, View, decisions, spot
from holdemml.engine.cards import HOLDINGS
from holdemml.engine.deal import Deal, shuffle
from holdemml.engine.kinds import FOLDS, kind_of
from holdemml.engine.strength.preflop import preflop_equity
from holdemml.engine.view import CALL, FOLD
from holdemml.models.evaluation.classifier import CONTEXT, WATCHED, held_out_log_odds, move_inputs
from holdemml.models.evaluation.verdict import BLUNDERS
from holdemml.models.features import features
from holdemml.models.sizes import Stakes
from holdemml.pipeline import evaluate, open_archive

SPOTS, BET_HANDS = 150, 6000
OTHER_TABLES = [(2, Game(stack=20_000)), (9, Game(stack=2500, ante=12))]


def blunders(versions: list[Sets]) -> None:
    """The worst clone of each set, at the worst of three tables: its own, deep heads-up, and a short nine."""
    groups = {
        "pokernow": lambda sets: sets.active("pokernow", 3).values(),
        "gg-hero": lambda sets: sets.active("gg-hero", 1, "--pool").values(),
        "pluribus-observed-train": lambda sets: sets.active("pluribus-observed-train", 6, skip=1).values(),
        "150 hands": lambda sets: [sets.owner(name, 150) for name in OWNERS],
    }

    def worst(paths) -> list[str]:
        rates = [
            blunder_rates(agent, game, seats, spots=SPOTS, seed=1)
            for agent in map(load_agent, paths)
            for seats, game in [(agent.clone.experience.seats[1], agent.clone.game), *OTHER_TABLES]
        ]
        return [f"{max(one[name] or 0 for one in rates):.2%}" for name in BLUNDERS]

    rows = ([name, sets.label, *worst(find(sets))] for name, find in groups.items() for sets in versions)
    print_table(["clones", "", *[blunder.words for blunder in BLUNDERS.values()]], rows)


def shover_wins(agent: Agent, stack: int) -> float:
    """In bb/100, exactly: against any two cards, a holding's equity is its equity against a random one."""
    showdown = stack * (1 - 2 * np.array(list(map(preflop_equity, HOLDINGS))))

    def answered(view: View) -> np.ndarray:
        moves, probabilities = agent.range_policy(view)
        folds = probabilities[:, moves.index(FOLD)]
        return folds * view.bets[view.seat] / view.big_blind + (1 - folds) * showdown

    first, on_button = spot("", seats=2, stack=stack), 0
    moves, probabilities = agent.range_policy(first)
    for move, share in zip(moves, probabilities.T, strict=True):
        line = "c a" if move == CALL else f"r{move.to / first.big_blind} a"
        won = (
            0.5
            if move == FOLD
            else showdown
            if move.to == first.max_raise
            else answered(spot(line, seats=2, stack=stack))
        )
        on_button += share * won
    return 50 * float(np.mean(on_button + answered(spot("a", seats=2, stack=stack))))


def shoves(versions: list[Sets]) -> None:
    rows = (
        [
            f"{at + 1}",
            sets.label,
            *[f"{shover_wins(load_agent(clones[name]), stack):+.0f}" for stack in (10, 30, 100)],
        ]
        for sets in versions
        for clones in [sets.active("pokernow", 3)]
        for at, name in enumerate(sets.names(sets.zip("pokernow"), 3))
    )
    print_table(["player", "", "shoving wins at 10 bb", "30 bb", "100 bb"], rows)


class AnyTwo(Agent):
    """Bets or raises by one share of the pot: always, or only when nobody has, and else it folds."""

    def __init__(self, share: float, gives_up: bool) -> None:
        self.share, self.gives_up = share, gives_up

    def policy(self, view: View):
        raised = any(
            action.kind in ("bet", "raise") and action.seat != view.seat
            for action in view.actions
            if action.round == view.round
        )
        return view.fold() if raised and self.gives_up else view.raise_pot(self.share)


def bets(versions: list[Sets]) -> None:
    shares = {"least": 0, "1/3": 1 / 3, "2/3": 2 / 3, "1": 1, "2": 2, "5": 5, "all-in": 1e6}

    def rows() -> Iterator[list[str]]:
        for sets in versions:
            (path,) = sets.active("deepstack-train", 1).values()
            for gives_up in (False, True):
                rates = [
                    play_match([AnyTwo(share, gives_up), path], BET_HANDS).agents[0].rate
                    for share in shares.values()
                ]
                cells = [f"{rate.mean:+.0f} ± {rate.interval[1] - rate.mean:.0f}" for rate in rates]
                yield ["folds to a raise" if gives_up else "always raises", sets.label, *cells]

    print_table(["the bot wins, by its size in pots", "", *shares], rows())


def oddities(versions: list[Sets]) -> None:
    def rows() -> Iterator[list[str]]:
        for round, what in (3, "never folds the river"), (2, "folds all but monsters on the turn"):
            for seats in (2, 6):
                faced = [
                    (view, kind_of(action) == FOLDS)
                    for hand in odd_hands(round, seats, seed=1)
                    for view, action in decisions(hand)
                    if view.round == round and view.to_call and view.setup.names[view.seat] == Odd.name
                ]
                clones = [load_agent(sets.odd(round, seats)) for sets in versions]
                folds = [[clone.policy(view).get(FOLD, 0) for view, _ in faced] for clone in clones]
                yield [what, str(seats), *[f"{np.mean(one):.1%}" for one in [[f for _, f in faced], *folds]]]

    print_table(["bot", "seats", "it folds", *[f"its clone, {sets.label}" for sets in versions]], rows())


def few(versions: list[Sets]) -> None:
    for names, hands, watched in (OWNERS, 150, False), (("stars-hero", "wpn-hero"), 1000, True):
        found = defaultdict(list)
        for name in names:
            clones = [sets.owner(name, hands, watched=watched) for sets in versions]
            result = evaluate(clones, versions[0].part(name, hands, None), public=False)
            for sets, player in zip(versions, result["players"], strict=True):
                found[sets.label].append(player["log_loss"])
        rows = [[label, *[f"{loss:.3f}" for loss in [*each, np.mean(each)]]] for label, each in found.items()]
        print_table([f"{hands:,} {'watched ' * watched}hands", *names, "mean"], rows)


def classifier(versions: list[Sets], check: str = "pluribus-text-check") -> None:
    """Seat the clones as each real table sat, deal as many fresh hands, and try to tell the two apart."""
    from sklearn.metrics import roc_auc_score

    def rows() -> Iterator[list[str]]:
        for sets in versions:
            agents = {name: load_agent(path) for name, path in sets.active("pluribus-text-train", 14).items()}
            facts, context, stakes, moves = [], [], [], []
            rng, tables, seen = Random(0), {}, defaultdict(int)
            with open_archive([sets.zip(check)]) as archive:
                for played in archive.hands():
                    hand, names = played.hand, [seat.name for seat in played.hand.seats]
                    table, unit = tables.setdefault(hand.table, len(tables)), hand.big_blind // 100
                    deal = Deal(Game(), Game().setup(names, played.counts), *shuffle(len(names), rng))
                    made = [
                        (view, kind_of(action), action.amount // unit, unit)
                        for view, action in decisions(hand)
                    ]
                    real = len(made)
                    while deal.actor is not None:
                        move = sample(agents[names[deal.actor]].policy(view := deal.view()), rng)
                        made.append((view, kind_of(move), move.to, 1))
                        deal.act(move)
                    for at, (view, kind, total, chip) in enumerate(made):
                        facts.append(
                            (at < real, table, list(agents).index(names[view.seat]), seen[table] // WATCHED)
                        )
                        context.append(features(view)[CONTEXT])
                        stakes.append(np.array(Stakes.of(view)) // chip)
                        moves.append((kind, total))
                    seen[table] += 1
            real, table, player, block = np.array(facts).T
            inputs = np.column_stack([player, move_inputs(*map(np.array, (context, stakes, moves)))])
            whole = block < np.array([seen[at] // WATCHED for at in table])
            groups, which = np.unique(np.array(facts)[whole], axis=0, return_inverse=True)
            # The price is a size too.
            actions = [0, 1, 2, 3, 4, 5, len(CONTEXT) + 1]
            cells = []
            for columns in actions, [*actions, len(CONTEXT)], list(range(inputs.shape[1])):
                log_odds = held_out_log_odds(inputs[:, columns], real > 0, table % 5, 100)
                cells.append(
                    f"{roc_auc_score(groups[:, 0], np.bincount(which.ravel(), log_odds[whole])):.2f}"
                )
            yield [sets.label, *cells]

    print_table(["AUC from", "actions", "cards too", "sizes too"], rows())


def main() -> None:
    parts = {part.__name__: part for part in (blunders, shoves, bets, oddities, few, classifier)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--corpus", type=Path, default=os.environ.get("HOLDEMML_CORPUS"))
    parser.add_argument("--release", type=Path)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    if not options.corpus or not set(options.parts) <= set(parts):
        parser.error(f"give --corpus or set HOLDEMML_CORPUS, and choose parts from {', '.join(parts)}")
    print(f"{machine()}\n")
    with tempfile.TemporaryDirectory() as scratch:
        releases = [None, *filter(None, [options.release])]
        versions = [Sets(options.corpus, options.keep or Path(scratch), release) for release in releases]
        for name in options.parts or parts:
            print(f"## {name}\n", flush=True)
            parts[name](versions)


if __name__ == "__main__":
    main()
