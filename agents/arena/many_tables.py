"""Playing a block of hands side by side, with each agent answering for all the tables where it is to act."""

from collections.abc import Sequence

import numpy as np

from ...engine import View
from ...engine.fast.state import NOBODY
from ...engine.fast.tables import Ints, Tables
from ...engine.kinds import RAISES
from ...models.features.tables import TableFeatures
from ..agent import Agent
from ..aivat.blocks import BlockRecord
from ..batch import Decisions, Policies
from ..batch_agent import policies_of
from .deals import DRAWS_PER_SEAT, DealArrays, further_draw
from .faults import Blamed, check_policies
from .watchdog import Clock


class ManyTables:
    """Gives the moves that playing the same hands one at a time would."""

    def __init__(self, tables: Tables, deals: DealArrays, clock: Clock, adjust: bool) -> None:
        self.tables, self.hands = tables, len(tables.orders)
        """Only the first `hands` count: those before any fault."""
        self.blamed: Blamed | None = None
        self.asked = 0
        """The hand that an agent is being asked about, or the first of them."""
        self.record = BlockRecord(tables) if adjust else None
        self._deals, self._clock, self._features = deals, clock, TableFeatures(tables)
        self._draws = np.zeros((*tables.orders.shape, 4), np.int64)
        """How many each seat has made in each round."""

    def play(self, agents: Sequence[Agent], names: Sequence[str]) -> None:
        """Play to the end. After a fault, only the hands before it are finished."""
        actors, orders = self.tables.states["actor"], self.tables.orders
        while len(playing := np.flatnonzero(actors[: self.hands] != NOBODY)):
            players = orders[playing, actors[playing]]
            # Asking the agent with the most turns first keeps the batches few and large.
            player = int(np.bincount(players).argmax())
            hands = playing[players == player]
            try:
                policies = self._ask(agents[player], names[player], hands)
            except (Exception, SystemExit) as error:
                self.blamed, self.hands = Blamed.of(names[player], error), self.asked
                if self._clock.abandoned:
                    return
            else:
                self._move(hands, policies)
        self._clock.turn = None

    def _ask(self, agent: Agent, name: str, hands: Ints) -> Policies:
        states = self.tables.states
        seats = states["actor"][hands]

        def view(row: int) -> View:
            self.asked, self._clock.turn = int(hands[row]), [name]
            return self.tables.deal(self.asked).view()

        decisions = Decisions(
            game=self.tables.game,
            seats=self.tables.orders.shape[1],
            bet=states["bet"][hands, seats],
            stack=states["stack"][hands, seats],
            view=view,
            find_features=lambda: self._features.rows(hands),
            **{
                key: states[key][hands]
                for key in ("round", "pot", "to_call", "min_raise", "max_raise", "high")
            },
        )
        self.asked, self._clock.turn = int(hands[0]), [name]
        policies = policies_of(agent, decisions)
        check_policies(policies, decisions)
        return policies

    def _move(self, hands: Ints, policies: Policies) -> None:
        seat, round = self.tables.states["actor"][hands], self.tables.states["round"][hands]
        drawn = np.ones(len(hands), np.bool_) if policies.certain is None else ~policies.certain
        made = self._draws[hands, seat, round]
        points = self._deals.draws[hands, DRAWS_PER_SEAT * seat + 2 * round + np.minimum(made, 1)]
        for row in np.flatnonzero(drawn & (made > 1)).tolist():
            points[row] = further_draw(
                int(self._deals.seeds[hands[row]]), int(self.tables.lengths[hands[row]])
            )
        self._draws[hands, seat, round] = made + drawn
        columns = policies.draw(points)
        if self.record:
            self.record.note(hands, policies, columns)
        totals = policies.totals[np.arange(len(hands)), np.maximum(columns - RAISES, 0)]
        self._features.note(self.tables.act(hands, np.minimum(columns, RAISES), totals))
