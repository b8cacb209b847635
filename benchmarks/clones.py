"""How well clones predict real players, and how like them they play.

    python benchmarks/clones.py [PART ...] [--corpus DIR] [--keep DIR]

The parts are cards, showdowns, no-base, heads-up, hero, observed and pool; all by default. Clones in the
`--keep` folder are used again. It prints Markdown.
"""

import argparse
import os
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from measuring import machine, print_table

from holdemml.agents import play_match
from holdemml.agents.stored import open_clone
from holdemml.engine import decisions, replay
from holdemml.engine.kinds import RAISES, kind_of
from holdemml.engine.stats.hud import Tally, chances
from holdemml.engine.stats.intervals import clustered_mean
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
    return found


def by_name(hand: Hand, seat: int) -> str:
    return hand.seats[seat].name


class Benchmark:
    def __init__(self, corpus: Path, folder: Path) -> None:
        self.corpus, self.folder = corpus, folder

    def open(self, name: str) -> Any:
        return open_archive([self.corpus / f"{name}.zip"], quiet=True)

    def clones(self, name: str, archive: Archive, **options: Any) -> dict[str, Path]:
        if not (folder := self.folder / name).exists():
            start = time.process_time()
            train(archive, folder, **options)
            print(f"Training {name}: {time.process_time() - start:.0f} s of CPU\n", flush=True)
        return {open_clone(path).name: path for path in sorted(folder.glob("*.clone"))}

    def six_max(self, source: str, label: str, **options: Any) -> None:
        with self.open(f"pluribus-{source}-train") as archive:
            bot, *humans = archive.players().most_common()  # the bot sat in every hand
            field = self.clones(label, archive, players=archive.players(), **options)
            people = [player for player, _ in humans]
            paper = None if options else self.clones("paper", archive, players=people[:8], method="paper")
            real = styles((played.hand for played in archive.hands()), by_name)
        with self.open("pluribus-text-check") as check:
            ours = evaluate([field[player.name] for player in people], check, public=False)
            rows = {"clones": ours, "field alone": ours | ours["field"], "base rates": ours | ours["base"]}
            if paper:
                rows["paper, the 8 most active"] = evaluate(paper.values(), check, public=False)
            print_table(
                ["model", "decisions", "accuracy", "log loss"],
                [
                    [n, f"{r['decisions']:,}", f"{r['accuracy']:.2%}", f"{r['log_loss']:.4f}"]
                    for n, r in rows.items()
                ],
            )
            sizes, big = ours["sizes"], ours["big_pots"]
            print(
                f"Calibration error {ours['calibration_error']:.2%}. Size loss {sizes['log_loss']:.2f}"
                f" (field {sizes['field_log_loss']:.2f}, base {sizes['base_log_loss']:.2f})."
                f" Log loss in big pots {big['log_loss']:.3f} (base {big['base']['log_loss']:.3f}).\n"
            )
            if source == "text":
                self.naming({p.name: field[p.name] for p, hands in [bot, *humans] if hands >= 1000}, check)
        self.table({player.name: field[player.name] for player in people[:6]}, real)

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
            f" right one in {both:.1%} of {DRAWS:,} draws, and in {actions:.1%} without bet sizes.\n"
        )

    def table(self, paths: dict[str, Path], real: dict[str, Style]) -> None:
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
            cells = [
                f"{len(loss):,}",
                f"{loss.mean():.3f}",
                f"{theirs.mean():.3f}",
                gain_text(gain, interval),
            ]
            rows.append([name, *cells])
        print_table(["against", "decisions", "clones' log loss", "theirs", "gain"], rows)

    def cards(self) -> None:
        self.six_max("text", "cards")

    def showdowns(self) -> None:
        self.six_max("observed", "showdowns")

    def no_base(self) -> None:
        """The shipped base has seen these players' cards, so only this measures learning from showdowns."""
        self.six_max("observed", "no-base", base="none")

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
        for key, label in RATES.items():
            theirs, ours = real.tally.rate(key), clone.tally.rate(key)
            rows.append([label, f"{theirs:.1%}", f"{ours:.1%}"])
        print_table(["", "real opponents", "pool clone"], rows)


def main() -> None:
    parts = ["cards", "showdowns", "no-base", "heads-up", "hero", "observed", "pool"]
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


if __name__ == "__main__":
    main()
