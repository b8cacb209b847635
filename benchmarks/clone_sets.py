"""The clones that the benchmarks judge, trained by `holdemml train` of this code or of another checkout."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from measuring import HOLDEMML, run

from holdemml.agents import Agent, load_agent
from holdemml.agents.agent import sample
from holdemml.engine import Game, View
from holdemml.engine.cards import HOLDING_INDEX
from holdemml.engine.deal import as_seen_by, shuffle
from holdemml.engine.session import Session
from holdemml.engine.strength.hand_strength import HS, strength_table
from holdemml.models import read_clone
from holdemml.parsers import write_hands
from holdemml.pipeline import open_archive
from holdemml.schema import Hand

OWNERS = ("stars-hero", "gg-hero", "888-hero", "wpn-hero")
ODD_HANDS = 3000


class Odd(Agent):
    """The bot `regular` with one oddity: it never folds the river, or folds all but monsters on the turn."""

    name = "Odd"

    def __init__(self, round: int) -> None:
        self.round, self._regular = round, load_agent("regular")

    def policy(self, view: View):
        if view.round != self.round or not view.to_call:
            return self._regular.policy(view)
        monster = strength_table(view.board)[HOLDING_INDEX[view.cards], HS] >= 0.97
        return view.call() if monster or view.round == 3 else view.fold()


def play(agents: Sequence[Agent], hands: int, *, seed: int, game: Game | None = None) -> Iterator[Hand]:
    """Independent deals, with the button moving and every card known."""
    session, rng = Session(game or Game(), [agent.name for agent in agents]), Random(seed)
    for number in range(hands):
        deal = session.deal(*shuffle(len(agents), rng))
        while deal.actor is not None:
            deal.act(sample(agents[session.order[deal.actor]].policy(deal.view()), rng))
        yield deal.hand(str(number + 1))
        session.settle()


def odd_hands(round: int, seats: int, *, seed: int) -> Iterator[Hand]:
    others = [load_agent(f"regular,looseness={0.2 + 0.05 * at}") for at in range(seats - 1)]
    for at, agent in enumerate(others):
        agent.name = f"Regular{at}"
    return play([Odd(round), *others], ODD_HANDS, seed=seed)


class Sets:
    """Logs and clones, kept in a folder and made when first asked for."""

    def __init__(self, corpus: Path, folder: Path, release: Path | None = None) -> None:
        """With `release`, a folder that holds a checkout named `holdemml`, that code does the training."""
        self.corpus, self.folder, self.release = corpus, folder, release
        self.label = "release" if release else "now"

    def zip(self, name: str) -> Path:
        return self.corpus / f"{name}.zip"

    def log(self, name: str, hands: Callable[[], Iterable[Hand]]) -> Path:
        if not (path := self.folder / f"{name}.xml").exists():
            write_hands(hands(), path)
        return path

    def names(self, source: Path, count: int) -> list[str]:
        """The most active players."""
        if not (path := self.folder / f"{source.stem}.names").exists():
            with open_archive([source]) as archive:
                path.write_text("\n".join(player.name for player, _ in archive.players().most_common(50)))
        return path.read_text().splitlines()[:count]

    def train(self, name: str, source: Path, players: Iterable[str], *options: str) -> dict[str, Path]:
        """Each player's clone, and with `--pool` the pool's."""
        if not (folder := self.folder / self.label / name).exists():
            named = [f"--player={player}" for player in players]
            code = ("env", f"PYTHONPATH={self.release}") if self.release else ()
            cache = self.release / "cache" if self.release else None
            cost = run(
                *code, *HOLDEMML, "train", source, "-o", folder, "--jobs=1", *named, *options, cache=cache
            )
            print(f"Training {name} ({self.label}): {cost.cpu_seconds:.0f} s of CPU", flush=True)
        return {read_clone(path).name: path for path in sorted(folder.glob("*.clone"))}

    def active(self, name: str, count: int, *options: str, skip: int = 0) -> dict[str, Path]:
        players = self.names(self.zip(name), skip + count)[skip:]
        return self.train(name, self.zip(name), players, *options)

    def part(self, name: str, start: int, stop: int | None, *, watched: bool = False) -> Path:
        """Some of a set's hands in time order, perhaps with only the cards that the table saw."""

        def hands() -> list[Hand]:
            with open_archive([self.zip(name)]) as archive:
                found = [played.hand for played in islice(archive.hands(), start, stop)]
            return [as_seen_by(hand, None) for hand in found] if watched else found

        return self.log(f"{name}-{start}-{stop}{'-watched' * watched}", hands)

    def owner(self, name: str, hands: int, *, watched: bool = False) -> Path:
        """The clone of a set's owner, from their first hands."""
        source, players = self.part(name, 0, hands, watched=watched), self.names(self.zip(name), 1)
        return self.train(source.stem, source, players)[players[0]]

    def odd(self, round: int, seats: int) -> Path:
        """The clone of `Odd`, from watched hands."""
        name = f"odd-{round}-{seats}"
        log = self.log(name, lambda: [as_seen_by(hand, None) for hand in odd_hands(round, seats, seed=0)])
        return self.train(name, log, [Odd.name])[Odd.name]
