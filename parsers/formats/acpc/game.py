"""ACPC game definitions, and the betting and card strings that dealer logs and messages share."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ....engine import Move, Setup
from ....engine.stats.counts import STRANGER
from ....engine.table import Table
from ....engine.view import CALL, FOLD, UNKNOWN_STACK
from ....schema import Post, ReadError, Rules, UsageError
from ....schema.hand import Cards
from ... import values
from ...io.decode import small_text

_TOKEN = re.compile(r"r\d{0,18}|.")


class AcpcGame(NamedTuple):
    """Stacks and blinds by position, from the first seat after the button."""

    stacks: tuple[int, ...]
    blinds: tuple[int, ...]
    rules: Rules

    def setup(self, names: tuple[str, ...], unit: int = 1) -> Setup:
        """The table before the deal, with each chip worth `unit`."""
        posters = sorted((blind * unit, seat) for seat, blind in enumerate(self.blinds) if blind)
        kinds = ["big_blind"] if len(posters) == 1 else ["small_blind", "big_blind", *["straddle"] * 8]
        posts = tuple(Post(seat, kind, blind) for (blind, seat), kind in zip(posters, kinds, strict=False))  # type: ignore[arg-type]
        blinds = {post.kind: post.live for post in posts}
        return Setup(
            names,
            tuple(min(stack * unit, UNKNOWN_STACK) for stack in self.stacks),
            blinds.get("small_blind", 0),
            blinds["big_blind"],
            posts,
            self.rules._replace(bet_sizes=tuple(size * unit for size in self.rules.bet_sizes)),
            (STRANGER,) * len(names),
        )


def standard_game(seats: int, *, limit: bool = False) -> AcpcGame:
    """The competition's game for two or three seats, and beyond three the one that Pluribus played."""
    blinds = (100, 50) if seats == 2 else (50, 100, *[0] * (seats - 2))
    if limit:
        rules = Rules("fixed", (10, 10, 20, 20), (3, 4, 4, 4), short_all_in_reopens=True)
        return AcpcGame((UNKNOWN_STACK,) * seats, tuple(blind // 10 for blind in blinds), rules)
    return AcpcGame((20_000 if seats <= 3 else 10_000,) * seats, blinds, Rules(short_all_in_reopens=True))


@lru_cache(maxsize=8)
def read_game(path: Path) -> AcpcGame:
    """Read a game definition file."""
    lines = small_text(path, "--game an ACPC game definition").lower().splitlines()
    fields: dict[str, tuple[int, ...]] = {}
    for number, line in enumerate(lines, 1):
        key, _, text = line.partition("#")[0].partition("=")
        if not all(word.isdecimal() for word in text.split()):
            raise UsageError(f"{path}, line {number}: {key.strip()} takes whole numbers")
        fields[key.strip()] = tuple(map(int, text.split()))
    seats = (fields.get("numplayers") or (0,))[0]
    if "gamedef" not in fields or not 2 <= seats <= 10 or not any(fields.get("blind", ())):
        raise UsageError(f"{path}: a game definition needs GAMEDEF, numPlayers from 2 to 10, and blind")
    holdem = {"numrounds": (4,), "numsuits": (4,), "numranks": (13,), "numholecards": (2,)}
    if any(fields.get(key, due) != due for key, due in (holdem | {"numboardcards": (0, 3, 1, 1)}).items()):
        raise UsageError(f"{path}: the game is not Texas hold'em")
    limit = "nolimit" not in fields
    if (limit and len(fields.get("raisesize", ())) != 4) or len(fields.get("maxraises", ())) not in (0, 4):
        raise UsageError(f"{path}: raiseSize and maxRaises need a number for each of the four rounds")
    blinds = (*fields["blind"], *[0] * seats)[:seats]
    rules = Rules(
        "fixed" if limit else "no",
        fields["raisesize"] if limit else (),
        fields.get("maxraises", ()),
        button_posts_small_blind=seats > 2 or blinds[0] >= blinds[1],
        short_all_in_reopens=True,
    )
    if any(stack < max(blind, 1) for stack, blind in zip(fields.get("stack", ()), blinds, strict=False)):
        raise UsageError(f"{path}: each stack must be above zero and cover its blind")
    game = AcpcGame((*fields.get("stack", ()), *[UNKNOWN_STACK] * seats)[:seats], blinds, rules)
    deep = game._replace(stacks=(UNKNOWN_STACK,) * seats)
    first = (Table(deep.setup(("",) * seats)).actor or 0) + 1
    if fields.get("firstplayer", (first, 1, 1, 1)) != (first, 1, 1, 1):
        raise UsageError(f"{path}: firstPlayer must follow the blinds: {first} 1 1 1")
    return game


def moves(betting: str, table: Table, unit: int = 1) -> Iterator[Move]:
    """The moves of a betting string. Play each on the table before asking for the next."""
    round = 0
    for token in _TOKEN.findall(betting):
        if token == "/":
            round += 1
        elif table.actor is None or round != table.round:
            raise ReadError("an action comes out of turn: its round is not being played")
        elif token in ("f", "c"):
            yield FOLD if token == "f" else CALL
        elif token == "r":
            yield Move("raise", table.min_raise)
        elif token[0] == "r":
            # The number is the player's total for the whole hand.
            earlier = table.paid[table.actor] - table.bets[table.actor]
            yield Move("raise", int(token[1:]) * unit - earlier)
        else:
            raise ReadError(f"{token!r} is not an action")


def split_cards(text: str) -> tuple[list[Cards], Cards]:
    """The holdings by position, empty where hidden, and the board."""

    def read(run: str) -> Cards:
        return values.cards(" ".join([run[at : at + 2] for at in range(0, len(run), 2)]))

    holdings, _, board = text.partition("/")
    return [read(holding) for holding in holdings.split("|")], read(board.replace("/", ""))
