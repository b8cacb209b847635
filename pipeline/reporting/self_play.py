"""Self-play among the clones, to measure their statistics at the table sizes that their people played."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from ...agents.agent import Agent, sample
from ...agents.loading import load_agent
from ...engine import Game
from ...engine.deal import shuffle
from ...engine.session import Session
from ..analysis.stat_counts import StatCounts, bet_sizes, seat_counts
from ..messages import progress

HANDS = 2000
"""Roughly how many hands each clone plays."""
_RARE = 0.02


class Entrant(NamedTuple):
    agent: Agent
    game: Game
    tables: dict[int, int]


def self_play(entrants: Sequence[Entrant], seed: int) -> list[StatCounts]:
    """Each entrant's counts. Clones of one limit and table size play together, and copies fill the seats."""
    habits, rng = [StatCounts() for _ in entrants], Random(seed)
    tables: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
    for at, entrant in enumerate(entrants):
        for seats, hands in entrant.tables.items():
            if (share := hands / sum(entrant.tables.values())) >= _RARE:
                tables[entrant.game.rules.limit, seats][at] = share
    with progress("Watching the clones", len(entrants)) as advance:
        for (_, seats), shares in sorted(tables.items()):
            players = [(entrants[at].agent, habits[at]) for at in shares]
            if len(players) == 1:
                players.append((load_agent("regular"), StatCounts()))
            game = Counter(entrants[at].game for at in shares).most_common(1)[0][0]
            each = HANDS * sum(shares.values()) / len(shares)
            _play(players, game, seats, math.ceil(each * len(players) / seats), rng)
            advance(sum(shares.values()))
    return habits


def _play(
    players: Sequence[tuple[Agent, StatCounts]], game: Game, seats: int, deals: int, rng: Random
) -> None:
    session, names = Session(game, [""] * len(players)), [f"Seat{seat + 1}" for seat in range(seats)]
    for _ in range(deals):
        order = list(islice(cycle(rng.sample(range(len(players)), len(players))), seats))
        rng.shuffle(order)
        deal = session.deal(*shuffle(seats, rng), order=order, names=names)
        while deal.actor is not None:
            deal.act(sample(players[order[deal.actor]][0].policy(deal.view()), rng))
        session.settle()
        hand = deal.hand()
        for at, seen in zip(order, seat_counts(hand, deal.table), strict=True):
            players[at][1].add(seats, seen)
        for seat, spot, size in bet_sizes(hand, range(seats)):
            players[order[seat]][1].sizes[spot][size] += 1
