"""How well clones predict real players, and how like them they play.

    python benchmarks/clones.py [PART ...] [--corpus DIR] [--keep DIR]

The parts are cards, showdowns, heads-up, hero, observed and pool; all by default. Clones in the `--keep`
folder are used again. It prints Markdown, and exits with 1 when a target is missed.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from measuring import machine, print_table, verdict

from holdemml.agents import play_match
from holdemml.agents.stored import open_clone
from holdemml.engine import decisions, replay
from holdemml.engine.cards import HOLDINGS, possible
from holdemml.engine.kinds import RAISES, kind_of
from holdemml.engine.stats.hud import Tally, chances
from holdemml.engine.stats.intervals import clustered_mean
from holdemml.engine.strength.evaluator import hand_rank
from holdemml.models.evaluation.public import losses
from holdemml.models.evaluation.scores import lines_of, score_line
from holdemml.models.features import features
from holdemml.models.sizes import CLASSES, SPOTS, measure, spot_of
from holdemml.pipeline.archive import Archive, open_archive
from holdemml.pipeline.stages.evaluate import evaluate
from holdemml.pipeline.stages.stats import owner
from holdemml.pipeline.stages.train import train
from holdemml.pipeline.terminal.training import gain_text
from holdemml.pipeline.workers import workers
from holdemml.schema import Hand, Player

TABLE_HANDS = 30_000
DRAWS, DRAWN_HANDS = 2000, 200
RATES = {"vpip": "VPIP", "pfr": "PFR", "three_bet": "3-bet", "c_bet": "c-bet", "went_to_showdown": "showdown"}


class Style:
    """A player's statistics, counted alike in real hands and in those that clones play."""

    def __init__(self) -> None:
        self.tally, self.acts, self.sizes = Tally(), Counter[str](), np.zeros((len(SPOTS), CLASSES))

    @property
    def af(self) -> float:
        return (self.acts["bet"] + self.acts["raise"]) / self.acts["call"]

    def size_gap(self, other: "Style") -> float:
        """The share of this player's raises that would need another size to match the other's."""
        theirs = other.sizes / np.maximum(other.sizes.sum(axis=1, keepdims=True), 1)
        return (
            np.abs(self.sizes - theirs * self.sizes.sum(axis=1, keepdims=True)).sum() / 2 / self.sizes.sum()
        )


def styles(hands: Iterable[Hand], who: Callable[[Hand, int], str]) -> dict[str, Style]:
    found: dict[str, Style] = defaultdict(Style)
    for hand in hands:
        for seat, taken in enumerate(chances(hand, replay(hand))):
            found[who(hand, seat)].tally.add(taken)
        for view, action in decisions(hand):
            style = found[who(hand, view.seat)]
            style.acts[action.kind] += 1
            if kind_of(action) == RAISES:
                spot = spot_of(features(view.with_cards(())))
                style.sizes[spot, measure(view, spot, action.amount)[0]] += 1
            aces = view.round == 0 and [card[0] for card in view.cards] == ["A", "A"]
            if aces or (view.cards and view.round == 3 and view.to_call and has_nuts(view.cards, view.board)):
                style.acts["best hand"] += 1
                style.acts["best hand folded"] += action.kind == "fold"
    return found


def has_nuts(cards: tuple[str, ...], board: tuple[str, ...]) -> bool:
    own = hand_rank(cards + board)
    return all(hand_rank(HOLDINGS[at] + board) <= own for at in np.flatnonzero(possible(cards + board))[::-1])


def by_name(hand: Hand, seat: int) -> str:
    return hand.seats[seat].name


class Benchmark:
    def __init__(self, corpus: Path, folder: Path) -> None:
        self.corpus, self.folder, self.missed = corpus, folder, False

    def open(self, name: str) -> Any:
        return open_archive([self.corpus / f"{name}.zip"], quiet=True)

    def target(self, text: str, met: bool) -> str:
        self.missed |= not met
        return verdict(text, met)

    def clones(self, name: str, archive: Archive, **options: Any) -> dict[str, Path]:
        if not (folder := self.folder / name).exists():
            start = time.process_time()
            train(archive, folder, **options)
            print(f"Training {name}: {time.process_time() - start:.0f} s of CPU\n")
        return {open_clone(path).name: path for path in sorted(folder.glob("*.clone"))}

    def six_max(self, source: str, *, accuracy: float, loss: float, vpip: float, af: float) -> None:
        with self.open(f"pluribus-{source}-train") as archive:
            bot, *humans = archive.players().most_common()  # the bot sat in every hand
            field = self.clones(f"{source}-field", archive, players=archive.players())
            people = [player for player, _ in humans]
            paper = self.clones(f"{source}-paper", archive, players=people[:8], method="paper")
            real = styles((played.hand for played in archive.hands()), by_name)
        with self.open("pluribus-text-check") as check:
            ours = evaluate([field[player.name] for player in people], check, public=False)
            met = ours["accuracy"] >= accuracy and ours["log_loss"] <= loss
            goal = self.target(f"{accuracy:.1%} and {loss}", met)
            rows = [
                ("clones", ours, goal),
                ("field alone", ours | ours["field"], ""),
                ("base rates", ours | ours["base"], ""),
            ]
            rows.append(("paper, the 8 most active", evaluate(paper.values(), check, public=False), ""))
            print_table(
                ["model", "decisions", "accuracy", "log loss", "target"],
                [
                    [n, f"{r['decisions']:,}", f"{r['accuracy']:.2%}", f"{r['log_loss']:.4f}", t]
                    for n, r, t in rows
                ],
            )
            sizes = ours["sizes"]
            print(
                f"Calibration error {ours['calibration_error']:.2%}. Size loss {sizes['log_loss']:.2f}"
                f" (field {sizes['field_log_loss']:.2f}, base {sizes['base_log_loss']:.2f}).\n"
            )
            if source == "text":
                self.naming({p.name: field[p.name] for p, hands in [bot, *humans] if hands >= 1000}, check)
        self.table({player.name: field[player.name] for player in people[:6]}, real, vpip, af)

    def naming(self, paths: dict[str, Path], check: Archive) -> None:
        """Draw some of a player's unseen hands, and see whether their own clone fits them best."""
        models, fits = [open_clone(path).tactics[0].model for path in paths.values()], defaultdict(list)
        for played in check.hands():
            for seat, line in lines_of(
                played, [at for at, p in enumerate(played.players) if p.name in paths]
            ):
                fits[played.players[seat].name].append([line.loss(model, public=False) for model in models])
        found = {name: np.array(rows) for name, rows in sorted(fits.items())}
        rng, right = np.random.default_rng(0), np.zeros(2)
        for name in rng.choice(list(found), DRAWS):
            few = len(found[name]) < DRAWN_HANDS
            actions, sizes = rng.choice(found[name], DRAWN_HANDS, replace=few).sum(axis=0).T
            right += [list(paths)[loss.argmin()] == name for loss in (actions + sizes, actions)]
        both, actions = right / DRAWS
        print(
            f"From {DRAWN_HANDS} hands of one of {len(found)} players, {len(paths)} clones name the"
            f" right one in {both:.1%} of {DRAWS:,} draws, and in {actions:.1%} without bet sizes."
            f" {self.target('90%', both >= 0.9)}\n"
        )

    def table(self, paths: dict[str, Path], real: dict[str, Style], vpip: float, af: float) -> None:
        match = play_match(paths.values(), TABLE_HANDS, plain=True)
        played, rows, gaps = styles(match.played_hands(), by_name), [], []
        for at, name in enumerate(paths):
            person, clone = real[name], played[name]
            pairs = [(100 * person.tally.rate(key), 100 * clone.tally.rate(key)) for key in RATES]
            gaps.append(
                [*[abs(a - b) for a, b in pairs], abs(clone.af / person.af - 1), person.size_gap(clone)]
            )
            cells = [f"{a:.1f} / {b:.1f}" for a, b in pairs]
            rows.append([str(at + 1), *cells, f"{person.af:.2f} / {clone.af:.2f}", f"{gaps[-1][-1]:.1%}"])
        mean = np.mean(gaps, axis=0)
        rows.append(["mean gap", *[f"{gap:.2f}" for gap in mean[:-2]], *[f"{gap:.1%}" for gap in mean[-2:]]])
        print_table(["person / clone", *RATES.values(), "af", "size gap"], rows)
        folded = max(one.acts["best hand folded"] / one.acts["best hand"] for one in played.values())
        print(
            self.target(f"VPIP within {vpip} points", mean[0] <= vpip),
            self.target(f"af within {af:.0%}", mean[-2] <= af),
            self.target(f"aces or the nuts folded at most 1% of the time ({folded:.1%})", folded <= 0.01),
            sep="; ",
            end=".\n\n",
        )

    def against_pool(
        self, paths: dict[str, Path], archive: Archive, players: Sequence[Player], public: bool
    ) -> None:
        """Score the hands that neither the player's clone nor the pool's learned from."""
        clones = {name: open_clone(path).tactics[0] for name, path in paths.items()}
        pool, kind = clones["pool"], "public" if public else "known"
        learned = {player: set(clones[player.name].trained_on.tolist()) for player in players}
        own, pooled = [], []
        for played in archive.hands(players):
            for seat, line in lines_of(played, [at for at, p in enumerate(played.players) if p in learned]):
                if line.fingerprint not in learned[player := played.players[seat]]:
                    own.append(score_line(clones[player.name], line, public=public))
                    pooled.append(score_line(pool, line, public=public))
        scores, rivals = np.concatenate(own), np.concatenate(pooled)
        loss, rows = losses(scores[kind], scores["action"]), []
        for name, chances_ in (("base rates", scores["base"]), ("pool clone", rivals[kind])):
            theirs = losses(chances_, scores["action"])
            gain, interval, _ = clustered_mean(theirs - loss, scores["hand"])
            goal = self.target("above zero", bool(interval and interval[0] > 0))
            cells = [
                f"{len(loss):,}",
                f"{loss.mean():.3f}",
                f"{theirs.mean():.3f}",
                gain_text(gain, interval),
            ]
            rows.append([name, *cells, goal])
        print_table(["against", "decisions", "clones' log loss", "theirs", "gain", "target"], rows)

    def cards(self) -> None:
        self.six_max("text", accuracy=0.90, loss=0.235, vpip=1.1, af=0.07)

    def showdowns(self) -> None:
        self.six_max("observed", accuracy=0.875, loss=0.32, vpip=1.5, af=0.08)

    def heads_up(self) -> None:
        with self.open("deepstack-train") as archive:
            people = [player for player, hands in archive.players().most_common()[1:] if hands >= 500]
            paths = self.clones("heads-up", archive, players=people, pool=True)
        with self.open("deepstack-check") as check:
            self.against_pool(paths, check, people, public=False)

    def hero(self) -> None:
        with self.open("stars-hero") as archive:
            people = [owner(archive)]
            paths = self.clones("hero", archive, players=people, pool=True, holdout=0.25)
            self.against_pool(paths, archive, people, public=False)

    def observed(self) -> None:
        with self.open("stars-observed") as archive:
            people = [player for player, _ in archive.players().most_common(10)]
            paths = self.clones("observed", archive, players=people, pool=True, holdout=0.25)
            self.against_pool(paths, archive, people, public=True)

    def pool(self) -> None:
        with self.open("gg-hero") as archive:
            path = self.clones("pool", archive, pool=True)["pool"]
            six = (played.hand for played in archive.hands() if len(played.hand.seats) == 6)
            real = styles(six, lambda hand, seat: "owner" if seat == hand.hero else "pool")["pool"]
        match = play_match([path] * 6, TABLE_HANDS // 3, plain=True)
        clone, rows = styles(match.played_hands(), lambda hand, seat: "pool")["pool"], []
        for at, (key, label) in enumerate(RATES.items()):
            theirs, ours = real.tally.rate(key), clone.tally.rate(key)
            goal = self.target("within 2 points", abs(ours - theirs) <= 0.02) if at < 3 else ""
            rows.append([label, f"{theirs:.1%}", f"{ours:.1%}", goal])
        print_table(["", "real opponents", "pool clone", "target"], rows)


def main() -> int:
    parts = ["cards", "showdowns", "heads-up", "hero", "observed", "pool"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--corpus", type=Path, default=os.environ.get("HOLDEMML_CORPUS"))
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if not options.corpus or not set(options.parts) <= set(parts):
        parser.error(f"give --corpus or set HOLDEMML_CORPUS, and choose parts from {', '.join(parts)}")
    print(f"{machine()}\n")
    with tempfile.TemporaryDirectory() as scratch, workers(options.jobs):
        benchmark = Benchmark(options.corpus, options.keep or Path(scratch))
        for part in options.parts or parts:
            print(f"## {part}\n", flush=True)
            getattr(benchmark, part.replace("-", "_"))()
    return int(benchmark.missed)


if __name__ == "__main__":
    sys.exit(main())
