"""ACPC game definitions, and the betting and card strings that dealer logs and messages share."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ....engine import Move, Setup
from ....engine.pots import best_hands
from ....engine.stats.counts import STRANGER
from ....engine.table import Table
from ....engine.view import CALL, FOLD, UNKNOWN_STACK
from ....schema import Post, ReadError, RuleError, Rules, UsageError
from ....schema.hand import Cards
from ... import values
from ...io.decode import small_text

_TOKEN = re.compile(r"r\d{0,18}|.")
_UNCAPPED = 255
# As for the dealer, a line begins with its key, in any case, and the "=" may be left out.
_FIELD = re.compile(
    r"(end gamedef|gamedef|nolimit|limit|stack|blind|raisesize|maxraises|firstplayer"
    r"|num(?:players|rounds|suits|ranks|holecards|boardcards))([^#]*)"
)


class AcpcGame(NamedTuple):
    """Stacks and blinds by position, from the first seat after the button."""

    stacks: tuple[int, ...]
    blinds: tuple[int, ...]
    rules: Rules
    first: int | None = None
    """The position that opens the betting, from 0, where that is not the one after the blinds."""

    @property
    def opener(self) -> int:
        """The position that acts first, whatever the stacks."""
        seats = len(self.stacks)
        return Table(self._replace(stacks=(UNKNOWN_STACK,) * seats).setup(("",) * seats)).actor or 0

    def setup(self, names: tuple[str, ...], unit: int = 1) -> Setup:
        """The table before the deal, with each chip worth `unit`."""
        posters = sorted((blind * unit, seat) for seat, blind in enumerate(self.blinds) if blind)
        kinds = ["big_blind"] if len(posters) == 1 else ["small_blind", "big_blind", *["straddle"] * 8]
        posts = tuple(Post(seat, kind, blind) for (blind, seat), kind in zip(posters, kinds, strict=False))  # type: ignore[arg-type]
        blinds = {post.kind: post.live for post in posts}
        if self.first is not None:  # A straddle of nothing moves the start of the action, and no money.
            posts += (Post((self.first - 1) % len(names), "straddle", 0),)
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
        if not (found := _FIELD.match(line.strip())):
            continue
        key, words = found[1], found[2].replace("=", " ").split()
        if key == "end gamedef":
            break
        if not all(word.isdecimal() for word in words):
            raise UsageError(f"{path}, line {number}: {key} takes whole numbers")
        fields["limit" if key == "nolimit" else key] = (0,) if key == "nolimit" else tuple(map(int, words))
    seats = (fields.get("numplayers") or (0,))[0]
    if not 2 <= seats <= 10 or not any(fields.get("blind", ())):
        raise UsageError(f"{path}: a game definition needs numPlayers from 2 to 10, and blind")
    holdem = {"numrounds": (4,), "numsuits": (4,), "numranks": (13,), "numholecards": (2,)}
    if any(fields.get(key, due) != due for key, due in (holdem | {"numboardcards": (0, 3, 1, 1)}).items()):
        raise UsageError(f"{path}: the game is not Texas hold'em")
    limit = not fields.get("limit")
    if limit and (len(fields.get("raisesize", ())) < 4 or 0 in fields["raisesize"][:4]):
        raise UsageError(f"{path}: raiseSize needs a number above zero for each of the four rounds")
    blinds = (*fields["blind"], *[0] * seats)[:seats]
    rules = Rules(
        "fixed" if limit else "no",
        fields["raisesize"][:4] if limit else (),
        (*fields["maxraises"], *[_UNCAPPED] * 4)[:4] if fields.get("maxraises") else (),
        button_posts_small_blind=seats > 2 or blinds[0] >= blinds[1],
        short_all_in_reopens=True,
    )
    if any(stack < max(blind, 1) for stack, blind in zip(fields.get("stack", ()), blinds, strict=False)):
        raise UsageError(f"{path}: each stack must be above zero and cover its blind")
    game = AcpcGame((*fields.get("stack", ()), *[UNKNOWN_STACK] * seats)[:seats], blinds, rules)
    first, *later = (*fields.get("firstplayer", ()), 1, 1, 1, 1)[:4]  # The dealer's default is 1 throughout.
    if not 1 <= first <= seats or later != [1, 1, 1]:
        raise UsageError(f"{path}: firstPlayer must be a position from 1 to {seats}, and then 1 1 1")
    return game if first - 1 == game.opener else game._replace(first=first - 1)


def awaits_blind(table: Table) -> int | None:
    """A blind to whom the dealer gives a turn though the betting is over, the rest being all-in for less."""
    if table.actor is not None or table.folded.count(False) < 2:
        return None
    acted = {action.seat for action in table.actions}
    return next((seat for seat, stack in enumerate(table.stacks) if stack and seat not in acted), None)


def payoffs(table: Table, holdings: Sequence[Cards], board: Cards) -> list[Fraction]:
    """Each seat's net as the dealer reckons it, which splits pots exactly. Cards not shown are beaten."""
    nets, below = [Fraction(-paid) for paid in table.paid], 0
    live = [seat for seat, folded in enumerate(table.folded) if not folded]
    for level in sorted(set(table.paid)):
        seats = live if len(live) == 1 else [seat for seat in live if table.paid[seat] >= level]
        winners = best_hands([seat for seat in seats if holdings[seat]], holdings, board) or seats
        for seat in winners:
            nets[seat] += Fraction((level - below) * sum(paid >= level for paid in table.paid), len(winners))
        below = level
    return nets


def moves(betting: str, table: Table, unit: int = 1) -> Iterator[Move]:
    """The moves of a betting string. Play each on the table before asking for the next."""
    round, spare = 0, 1
    for token in _TOKEN.findall(betting):
        if token == "/":
            round += 1
        elif token == "c" and not round and spare and awaits_blind(table) is not None:
            spare = 0
        elif table.actor is None or round != table.round:
            raise ReadError("an action comes out of turn: its round is not being played")
        elif token in ("f", "c"):
            yield FOLD if token == "f" else CALL
        elif token == "r":
            if table.to_call >= table.stacks[table.actor]:
                raise RuleError("the dealer took a raise from a player who had no more than a call")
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
