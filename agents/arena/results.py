"""What a match came to: each agent's rates, curves and statistics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...engine import Counts, Game
from ...engine.stats.hud import Tally
from ...engine.stats.intervals import Rate, RunSummary, blocks_per_run, rate, summarise_runs
from ...schema import Hand
from .faults import Fault
from .rotation import RotationResult, Switch


@dataclass(frozen=True, kw_only=True, eq=False)
class AgentResult:
    """One agent's part in a match. Arrays have an entry for each of its hands, in big blinds."""

    name: str
    rate: Rate
    """With luck taken out; the same as `plain` in a plain match."""
    plain: Rate
    counts: Counts
    tally: Tally = field(repr=False)
    """Empty unless the match was asked for statistics."""
    runs: RunSummary | None
    """None for a single run."""
    switches: list[Switch] = field(repr=False)
    learned: str = field(repr=False)
    """What its `describe` method said after its last rotation."""
    numbers: np.ndarray = field(repr=False)
    """The numbers of its hands in the match."""
    nets: np.ndarray = field(repr=False)
    adjusted_nets: np.ndarray = field(repr=False)

    @property
    def hands(self) -> int:
        return len(self.nets)

    @property
    def bankroll(self) -> np.ndarray:
        """Big blinds won after each hand, one rotation after another."""
        return self.nets.cumsum()

    @property
    def adjusted_bankroll(self) -> np.ndarray:
        return self.adjusted_nets.cumsum()

    def summary(self) -> dict[str, Any]:
        """Its entry in the JSON of `match`."""
        return {
            "name": self.name,
            "hands": self.hands,
            **_rates(self.rate, self.plain),
            "vpip": self.counts.vpip,
            "pfr": self.counts.pfr,
            "af": self.counts.af,
            "style": self.counts.style,
            "switches": len(self.switches),
            "runs": self.runs and self.runs._asdict(),
        }


def _rates(adjusted: Rate, plain: Rate) -> dict[str, Any]:
    return {
        "bb_per_100": adjusted.mean,
        "interval": adjusted.interval,
        "plain_bb_per_100": plain.mean,
        "plain_interval": plain.interval,
    }


@dataclass(frozen=True, kw_only=True, eq=False)
class MatchResult:
    """A match, or the part of it that was played before an agent was at fault."""

    names: list[str]
    game: Game
    plain: bool
    round_robin: bool
    outcomes: list[RotationResult] = field(repr=False)
    """One for each rotation, in the order of play."""

    @property
    def hands(self) -> int:
        return sum([len(outcome.nets) for outcome in self.outcomes])

    @property
    def runs(self) -> int:
        return len({outcome.rotation.run for outcome in self.outcomes})

    @property
    def seats(self) -> int:
        return len(self.outcomes[0].rotation.agents)

    @property
    def carry(self) -> bool:
        return self.outcomes[0].rotation.carry

    @property
    def fault(self) -> Fault | None:
        return self.outcomes[-1].fault

    @property
    def learning(self) -> bool:
        """Whether any agent changes as it plays."""
        return any(outcome.learning for outcome in self.outcomes)

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(text for outcome in self.outcomes for text in outcome.warnings))

    @cached_property
    def agents(self) -> list[AgentResult]:
        """In the order given."""
        return [self._result(agent, self.outcomes) for agent in range(len(self.names))]

    def versus(self, agent: int, opponent: int) -> AgentResult:
        """An agent's result at the tables where it met an opponent. Both are places in `agents`."""
        return self._result(agent, [o for o in self.outcomes if opponent in o.rotation.agents])

    def contrast(self, weights: Sequence[float]) -> Rate:
        """A weighted sum of the rates at one table, such as [1, -1, 0] for the first less the second."""
        if self.round_robin or self.seats < len(self.names):
            raise ValueError(
                "agents at several tables, as in a round-robin, do not share their hands: use versus"
            )
        return self._rate(self.outcomes, [outcome.adjusted @ np.array(weights) for outcome in self.outcomes])

    def played_hands(self) -> Iterator[Hand]:
        """Every hand with all its cards, in the order of play. They are made as they are asked for."""
        for outcome in self.outcomes:
            yield from outcome.played_hands()

    def summary(self) -> dict[str, Any]:
        """The JSON of `match`, less the provenance."""
        places = range(len(self.names))
        pairs = [(a, b, self.versus(a, b)) for a in places for b in places if a != b and self.round_robin]
        return {
            "hands": self.hands,
            "runs": self.runs,
            "seats": self.seats,
            "agents": [agent.summary() for agent in self.agents],
            "pairs": [
                {"name": r.name, "opponent": self.names[b], "hands": r.hands, **_rates(r.rate, r.plain)}
                for _, b, r in pairs
            ],
            "fault": self.fault and self.fault._asdict(),
        }

    def _rate(self, outcomes: Sequence[RotationResult], nets: Sequence[np.ndarray]) -> Rate:
        runs = max(self.runs, 1)
        blocks = blocks_per_run(runs, self.carry or any(outcome.learning for outcome in outcomes))
        deals = max(map(len, nets), default=0)
        totals, hands = np.zeros((runs, blocks)), np.zeros((runs, blocks))
        for outcome, won in zip(outcomes, nets, strict=True):
            block = np.arange(len(won)) * blocks // max(deals, 1)
            totals[outcome.rotation.run] += np.bincount(block, won, blocks)
            hands[outcome.rotation.run] += np.bincount(block, minlength=blocks)
        return rate(totals, hands)

    def _result(self, agent: int, among: Sequence[RotationResult]) -> AgentResult:
        outcomes = [outcome for outcome in among if agent in outcome.rotation.agents]
        sat = [(outcome, outcome.rotation.agents.index(agent)) for outcome in outcomes]
        nets = [outcome.nets[:, at] for outcome, at in sat]
        adjusted = [outcome.adjusted[:, at] for outcome, at in sat]
        counts, tally, by_run = Counts(), Tally(), np.zeros((2, self.runs))
        for outcome, at in sat:
            counts = counts.plus(outcome.counts[at])
            tally.chances.update(outcome.tallies[at].chances)
            tally.taken.update(outcome.tallies[at].taken)
            by_run[:, outcome.rotation.run] += outcome.nets[:, at].sum(), len(outcome.nets)
        won, hands = by_run[:, by_run[1] > 0]
        numbers = [outcome.rotation.first + np.arange(len(outcome.nets)) for outcome in outcomes]
        return AgentResult(
            name=self.names[agent],
            rate=self._rate(outcomes, adjusted),
            plain=self._rate(outcomes, nets),
            counts=counts,
            tally=tally,
            runs=summarise_runs(100 * won / hands) if len(hands) > 1 else None,
            switches=[switch for outcome, at in sat for switch in outcome.switches[at]],
            learned=sat[-1][0].learned[sat[-1][1]] if sat else "",
            numbers=np.concatenate([np.zeros(0, dtype=int), *numbers]),
            nets=np.concatenate([np.zeros(0), *nets]),
            adjusted_nets=np.concatenate([np.zeros(0), *adjusted]),
        )
