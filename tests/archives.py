"""Small archives on disk, and what the stages make of them."""

from functools import cache
from random import Random

import pyarrow.parquet as pq

from helpers import play_hands
from holdemml.agents import Agent, mix
from holdemml.parsers import read_hands
from holdemml.parsers.writers import write_hands
from holdemml.pipeline.stages.convert import convert
from holdemml.pipeline.stages.extract import extract
from holdemml.pipeline.store import parts, sorting
from holdemml.pipeline.store.contents import TABLES
from holdemml.schema.hand import hand_key

NAMES = ["Ada", "Bo", "Cyd", "Dev", "Eli", "Fay", "Gus"]
STAGES = [convert, extract]


class Loose(Agent):
    def policy(self, view):
        return mix((view.fold(), 5), (view.call(), 3), (view.raise_pot(0.6), 1.5))


@cache
def stock():
    """120 hands at tables of two to five, whose times are not in the order of their numbers."""
    rng, hands = Random(0), []
    for seed in range(12):
        seats = 2 + seed % 4
        hands += play_hands([Loose()] * seats, 10, seed=seed, names=rng.sample(NAMES, seats))
    for number, hand in enumerate(hands, 1000):
        hand.site, hand.id, hand.currency, hand.scale = "PokerStars", str(number), "USD", 2
        hand.time, hand.zone = f"2024-03-{rng.randint(1, 28):02}T20:0{rng.randint(0, 2)}:00", "ET"
        hand.key = hand_key(hand)
    return hands


def write_log(path, hands):
    write_hands(hands, path, to="pokerstars")
    return path


def write_logs(folder):
    """The stock in four files that overlap by ten hands, and a file that is no log."""
    for at in range(4):
        write_log(folder / f"{at}.txt", stock()[30 * at : 30 * at + 40])
    (folder / "notes.txt").write_text("Buy milk.\n")
    return folder


def cut_small(monkeypatch, size=32_000):
    """Make a small archive go the way of a huge one: many parts, and sorts that spill to disk."""
    monkeypatch.setattr(parts, "PART_BYTES", (size, size))
    monkeypatch.setattr(sorting, "RUN_BYTES", 2500)
    monkeypatch.setattr(sorting, "_BLOCKS_A_RUN", 3)


def content(stage, folder):
    """All that a stage wrote, in a form that does not depend on where the work was cut."""
    if stage is convert:
        return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}
    return {name: pq.read_table(folder / name).combine_chunks() for name in TABLES}


def hands_by_key(*sources):
    return {hand.key: hand for hand in read_hands(*sources)[0]}
