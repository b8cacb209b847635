"""Choosing the hands that clones learn from, so that the work is bounded however large the archive is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engine.stats.history import Played
from ...models.examples import NOBODY, Collector, Examples, Role, hand_fingerprint, join_examples
from ...models.training import Target
from ...schema import Player
from ..archive import Archive
from ..messages import progress
from ..workers import spread

FIELD_HANDS = 40_000
"""The field learns from a fixed sample of so many hands."""
OWN_HANDS = 50_000
"""A person's hands are sampled down to so many, and those of all the people together to `ALL_OWN_HANDS`."""
ALL_OWN_HANDS = 400_000
POOL_NAME = "pool"
_TASK_HANDS = 1000


class TrainingSet(NamedTuple):
    examples: Examples
    held: Examples | None
    targets: list[Target]


class _Gatherer:
    def __init__(self, players: Sequence[Player], everyone: bool) -> None:
        self._everyone = everyone
        self.numbers = {player: NOBODY + 1 + at for at, player in enumerate(players)}
        self._chosen = set(players)
        self._taken: dict[str, set[int]] = {}
        self.order: dict[Player | None, list[int]] = defaultdict(list)
        """The fingerprints of each chosen player's hands, and under None the field's, in time order."""
        self.sites: set[str] = set()

    def field_roles(self, played: Played, *, whole: bool) -> dict[int, Role]:
        """Take a hand of the fair sample, which may be the `whole` archive."""
        hand, roles, fingerprint = played.hand, {}, hand_fingerprint(played.hand)
        for seat, player in enumerate(played.players):
            anonymous = hand.seats[seat].anonymous
            chosen = player in self._chosen and not anonymous
            if chosen or self._everyone:
                who = NOBODY if anonymous else self.numbers.setdefault(player, NOBODY + 1 + len(self.numbers))
                roles[seat] = Role(who, seat != hand.hero)
            if chosen and whole:
                self.order[player].append(fingerprint)
        self.order[None].append(fingerprint)
        self.sites.add(hand.site)
        self._taken[hand.key] = set(roles)
        return roles

    def own_roles(self, played: Played, players: Iterable[Player]) -> dict[int, Role]:
        """Take some players' seats in a hand, unless the field's sample had them."""
        hand, roles = played.hand, {}
        for seat, player in enumerate(played.players):
            if player in players and not hand.seats[seat].anonymous:
                self.order[player].append(hand_fingerprint(hand))
                if seat not in self._taken.get(hand.key, ()):
                    roles[seat] = Role(self.numbers[player], False)
        return roles


def _collect(at: int, hands: Iterable[tuple[Played, dict[int, Role]]]) -> tuple[int, Examples]:
    collector = Collector()
    for played, roles in hands:
        collector.add(played, roles)
    return at, collector.examples()


def _examples(hands: Iterator[tuple[Played, dict[int, Role]]]) -> Examples:
    """The workers make the features, and the lines keep the order of the hands."""
    batches = iter(lambda: list(islice(hands, _TASK_HANDS)), [])
    found = dict(spread(partial(_collect, at, batch) for at, batch in enumerate(batches)))
    return join_examples([found[at] for at in sorted(found)] or [Collector().examples()])


def log_owners(archive: Archive) -> dict[Player, int]:
    """Those whose own logs these are, each with their hands, the most first."""
    owners = Counter[Player]()
    for batch in archive.results(["site", "player", "hero", "anonymous"]):
        own = batch.filter(batch["hero"]).to_pydict()
        rows = zip(own["site"], own["player"], own["anonymous"], strict=True)
        owners.update(Player(site, name) for site, name, passing in rows if not passing)
    return dict(owners.most_common())


def gather(
    archive: Archive,
    players: Sequence[Player],
    *,
    pool: bool,
    field: bool,
    holdout: float,
    sample: int | None = None,
) -> TrainingSet:
    """The examples for these players, and for the `pool`. With `field`, everyone else's come too.

    Those are from a `sample` of so many hands, by default `FIELD_HANDS`.
    """
    sample = sample or FIELD_HANDS
    gatherer = _Gatherer(players, pool or field)
    counts, whole = archive.players(), archive.summary.hands <= sample
    most = min(OWN_HANDS, ALL_OWN_HANDS // max(len(players), 1))
    groups = [{player for player in players if counts[player] <= most}]
    groups = [] if whole else [*filter(None, groups), *[{p} for p in players if counts[p] > most]]
    sampled = min(archive.summary.hands, sample) if whole or pool or field else 0
    total = sampled + sum(min(counts[player], most) for group in groups for player in group)

    def hands(advance: Callable[[float], None]) -> Iterator[tuple[Played, dict[int, Role]]]:
        for played in archive.hands(most=sample) if sampled else ():
            yield played, gatherer.field_roles(played, whole=whole)
            advance(1)
        for group in groups:
            for played in archive.hands(group, most=most * len(group)):
                if roles := gatherer.own_roles(played, group):
                    yield played, roles
                advance(len(group.intersection(played.players)))

    with progress("Reading decisions", total) as advance:
        examples = _examples(hands(advance))
    targets = [Target(player.name, player.site, gatherer.numbers[player]) for player in players]
    if pool:
        targets.append(Target(POOL_NAME, min(gatherer.sites) if len(gatherer.sites) == 1 else None, None))
    if not holdout:
        return TrainingSet(examples, None, targets)

    def latest(player: Player | None) -> np.ndarray:
        fingerprints = gatherer.order[player]
        return np.isin(
            examples.lines["hand"],
            np.array(fingerprints[round(len(fingerprints) * (1 - holdout)) :], np.uint64),
        )

    # Each person keeps their own earlier hands. Everyone else leaves any hand that is set aside.
    late = {player: latest(player) for player in [*players, *[None] * pool]}
    held = np.logical_or.reduce(list(late.values()))
    for player in players:
        theirs = examples.lines["who"] == gatherer.numbers[player]
        held[theirs] = late[player][theirs]
    return TrainingSet(examples.take(~held), examples.take(held), targets)
