"""Any sources, as hands in time order with their players."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..engine.history import Played, with_counts
from ..parsers import Reading, read_hands
from ..schema import Player, UsageError


class Archive:
    def __init__(self, sources: Iterable[str | Path], reading: Reading) -> None:
        hands, self.summary = read_hands(*sources, reading=reading)
        if not hands:
            raise UsageError("no hold'em hand could be read: `holdemml validate` shows why")
        self._played = list(with_counts(sorted(hands, key=lambda hand: hand.time or "")))

    def players(self) -> Counter[Player]:
        """The hands of each player who is a person, and not a passing name."""
        return Counter(
            player
            for played in self._played
            for player, seat in zip(played.players, played.hand.seats, strict=True)
            if not seat.anonymous
        )

    def find(self, name: str) -> Player:
        """The player that NAME or SITE/NAME means."""
        players = self.players()
        found = [player for player in players if name in (player.name, str(player))]
        if len(found) > 1:
            raise UsageError(f"{name} is ambiguous: choose from {', '.join(map(str, found))}")
        if not found:
            nearest = difflib.get_close_matches(name, [player.name for player in players], cutoff=0)
            raise UsageError(f"no player is named {name}: the nearest are {', '.join(nearest)}")
        return found[0]

    def hands(
        self, players: Collection[Player] | None = None, *, most: int | None = None
    ) -> Iterator[Played]:
        """In time order: all hands, or those of any of the players; at `most` so many, by a fixed sample."""
        chosen = [p for p in self._played if players is None or any(x in players for x in p.players)]
        if most is not None and len(chosen) > most:
            keep = set(sorted(played.hand.key for played in chosen)[:most])
            chosen = [played for played in chosen if played.hand.key in keep]
        return iter(chosen)


@contextmanager
def open_archive(sources: Iterable[str | Path], reading: Reading | None = None) -> Iterator[Archive]:
    """Read logs, or open a folder written by `extract`."""
    yield Archive(sources, reading or Reading())
