"""Large archives of simulated PokerStars logs, made cheaply: a stock of hands, dealt again to other players.

Like the paper's archive, they are full-ring hands watched from outside, so cards are known only at showdown.
"""

import re
from datetime import datetime, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random

from measuring import HOLDEMML, run

from holdemml.engine import Game, Move, View
from holdemml.engine.deal import Deal, as_seen_by, shuffle
from holdemml.parsers.writers import writers

SEATS = 9
SESSION = 10
"""Hands that the same players spend together."""
FILE_HANDS = 1000
COPIED = 0.01
"""The share of the hands that are written a second time, in a last file."""
_NEWCOMERS = 5


def _move(view: View, rng: Random) -> Move:
    point = rng.random()
    if not view.to_call:
        return view.raise_pot(0.7) if point < 0.33 else view.call()
    if point < (0.55 if view.round else 0.79):
        return view.fold()
    return view.call() if point < 0.92 else view.raise_pot()


@cache
def _stock(count: int) -> list[str]:
    """Hands as format strings, with places for the names, then the number and the time."""
    rng, game, stock = Random(0), Game(small_blind=25, big_blind=50, rake=0.05, rake_cap=300), []
    names = [f"<{seat}>" for seat in range(SEATS)]
    for _ in range(count):
        deal = Deal(
            game, game.setup(names, stacks=[rng.randint(1000, 9000) for _ in names]), *shuffle(SEATS, rng)
        )
        while deal.actor is not None:
            deal.act(_move(deal.view(), rng))
        hand = as_seen_by(deal.hand(), None)
        hand.site, hand.time, hand.currency, hand.scale = "PokerStars", "2009-07-01T00:00:00", "USD", 2
        text = re.sub(r"<(\d)>", r"{\1}", writers()["pokerstars"].write(hand).text)
        stock.append(re.sub(r"#\d+", "#{9}", text, count=1).replace("2009/07/01 00:00:00", "{10}"))
    return stock


def _stock_size(hands: int) -> int:
    return min(hands // 10 + 600, 20_000)


def warm_up(hands: int, folder: Path, *, train: bool = False) -> None:
    """Fill the caches with the code and the boards that an archive of so many hands needs."""
    folder.mkdir(parents=True)
    names = [f"player{at}" for at in range(SEATS)]
    stock = enumerate(_stock(_stock_size(hands)), 10**10)
    texts = [text.format(*names, number, "2009/07/01 00:00:00") for number, text in stock]
    (folder / "stock.txt").write_text("".join(texts), encoding="utf-8")
    run(*HOLDEMML, "extract", folder / "stock.txt", "-o", folder / "tables")
    if train:
        (folder / "few.txt").write_text("".join(texts[:600]), encoding="utf-8")
        run(*HOLDEMML, "train", folder / "few.txt", "--top", 1, "-o", folder / "clones")


def generate(folder: Path, hands: int, players: int) -> int:
    """Write so many distinct hands, and return how many players they have.

    Five seats at each table go round all the players in turn, and the other four mostly to a few regulars.
    Twenty files cover the same stretch of time, so that putting the hands in order is real work.
    """
    rng, stock = Random(1), _stock(_stock_size(hands))
    names = [f"player{at}" for at in range(players)]
    weights = list(accumulate(1 / (rank + 20) for rank in range(players)))
    seen: set[str] = set()
    copies: list[str] = []
    table: list[str] = []
    folder.mkdir(parents=True)
    for file, first in enumerate(range(0, hands, FILE_HANDS)):
        texts = []
        for number in range(first, min(first + FILE_HANDS, hands)):
            if number % SESSION == 0:
                table = [names[(number // SESSION * _NEWCOMERS + at) % players] for at in range(_NEWCOMERS)]
                while len(table) < SEATS:
                    table += {*rng.choices(names, cum_weights=weights)} - {*table}
                seen.update(table)
            table.append(table.pop(0))
            minute = file // 20 * FILE_HANDS + number - first
            time = datetime(2009, 7, 1) + timedelta(minutes=minute, seconds=file % 20)
            texts.append(rng.choice(stock).format(*table, 10**10 + number, str(time).replace("-", "/")))
        copies += rng.sample(texts, round(COPIED * len(texts)))
        (folder / f"table-{file:06}.txt").write_text("".join(texts), encoding="utf-8")
    (folder / "written-twice.txt").write_text("".join(copies), encoding="utf-8")
    return len(seen)
