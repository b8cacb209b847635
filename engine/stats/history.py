"""Hands in order, each with what the table knew of its players from the hands before."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ...schema import Hand, Player
from ..replay import replay
from .counts import STRANGER, Counts


class Played(NamedTuple):
    """A valid hand with, for each seat, the player and their counts from earlier hands."""

    hand: Hand
    players: tuple[Player, ...]
    counts: tuple[Counts, ...]


def players_of(hand: Hand, aliases: Mapping[Player, Player] | None = None) -> tuple[Player, ...]:
    """The player in each seat."""
    accounts = [Player(hand.site, seat.name) for seat in hand.seats]
    return tuple([aliases.get(account, account) for account in accounts] if aliases else accounts)


def with_counts(hands: Iterable[Hand], aliases: Mapping[Player, Player] | None = None) -> Iterator[Played]:
    """Keep running counts over hands that come in time order. An anonymous seat is always a stranger."""
    running: dict[Player, Counts] = {}
    for hand in hands:
        players = players_of(hand, aliases)
        before = tuple([running.get(player, STRANGER) for player in players])
        yield Played(hand, players, before)
        for seat, player, counts, added in zip(
            hand.seats, players, before, replay(hand).counts(), strict=True
        ):
            if not seat.anonymous:
                running[player] = counts.plus(added)
