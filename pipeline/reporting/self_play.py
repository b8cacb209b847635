"""Self-play among the clones, to measure their statistics at the table sizes that their people played."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from ...agents.agent import Agent, sample
from ...agents.arena.faults import IllegalAnswer, check_policy, describe
from ...agents.loading import load_agent
from ...engine import Game
from ...engine.deal import shuffle
from ...engine.session import Session
from ...schema import UsageError
from ..analysis.askable import askable
from ..analysis.stat_counts import StatCounts, bet_sizes, seat_counts
from ..messages import progress

HANDS = 2000
"""Roughly how many hands each clone plays."""
_RARE = 0.02
_SLOWER = 8


class Entrant(NamedTuple):
    agent: Agent
    game: Game
    tables: dict[int, int]


def self_play(entrants: Sequence[Entrant], seed: int) -> list[StatCounts]:
    """Each entrant's counts. Clones of one limit and table size play together, and copies fill the seats."""
    habits, rng = [StatCounts() for _ in entrants], Random(seed)
    tables: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
    for at, entrant in enumerate(entrants):
        if not askable(entrant.agent):
            # It may learn, so it has no copies; and it may be slow.
            seats = max(entrant.tables, key=entrant.tables.__getitem__)
            others = [(load_agent("regular"), StatCounts()) for _ in range(seats - 1)]
            entrant.agent.start(seed)
            _play([(entrant.agent, habits[at]), *others], entrant.game, seats, HANDS // _SLOWER, rng)
            continue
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
    listeners = {at: agent.observe for at, (agent, _) in enumerate(players) if agent.learns}
    for _ in range(deals):
        order = list(islice(cycle(rng.sample(range(len(players)), len(players))), seats))
        rng.shuffle(order)
        agent = players[0][0]
        try:
            deal = session.deal(*shuffle(seats, rng), listeners, order=order, names=names)
            while deal.actor is not None:
                agent, view = players[order[deal.actor]][0], deal.view()
                check_policy(policy := agent.policy(view), view)
                deal.act(sample(policy, rng))
        except (Exception, SystemExit) as error:
            reason = str(error) if isinstance(error, IllegalAnswer) else f"raised {describe(error)}"
            raise UsageError(f"{(players[0][0] if listeners else agent).name} {reason}") from error
        session.settle()
        hand = deal.hand()
        for at, seen in zip(order, seat_counts(hand, deal.table), strict=True):
            players[at][1].add(seats, seen)
        for seat, spot, size in bet_sizes(hand, range(seats)):
            players[order[seat]][1].sizes[spot][size] += 1
