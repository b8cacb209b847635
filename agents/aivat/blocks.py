"""What the estimator needs of hands that are played side by side, gathered as arrays."""

from collections.abc import Iterator
from itertools import pairwise, repeat

import numpy as np

from ...engine.fast.tables import Tables
from ...engine.kinds import CALLS, RAISES
from ..agent import Policy
from ..batch import Policies
from .control_variates import Betting, Floats, Ints


class BlockRecord:
    """Tell `note` of each batch of moves before the tables make them."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._seats = tables, tables.orders.shape[1]
        self._states: list[tuple[Ints, Ints]] = []
        self._options: list[tuple[Ints, Ints, Floats]] = []
        self._policies: list[Policies] = []
        self._answers: dict[tuple[int, int], tuple[int, int]] = {}
        """For a hand and a step, the batch and the row that answered it."""

    def _note_states(self, hands: Ints) -> None:
        states, seats = self._tables.states, self._seats
        live = states["live"][hands, :seats] @ (1 << np.arange(seats))
        columns = [states["round"][hands], states["actor"][hands], live, states["paid"][hands, :seats]]
        self._states.append((hands, np.column_stack(columns)))

    def note(self, hands: Ints, policies: Policies, drawn: Ints) -> None:
        """`drawn` is the column of each policy that came up."""
        states, steps = self._tables.states, self._tables.lengths[hands]
        self._note_states(hands)
        surprises, added = (
            -policies.probabilities.astype(float),
            np.zeros(policies.probabilities.shape, np.int64),
        )
        surprises[np.arange(len(hands)), drawn] += 1
        added[:, CALLS] = states["to_call"][hands]
        added[:, RAISES:] = policies.totals - states["bet"][hands, states["actor"][hands], None]
        row, column = surprises.nonzero()
        options = np.column_stack([steps[row], np.minimum(column, RAISES), added[row, column]])
        self._options.append((hands[row], options, surprises[row, column]))
        places = zip(repeat(len(self._policies)), range(len(hands)), strict=False)
        self._answers.update(zip(zip(hands.tolist(), steps.tolist(), strict=True), places, strict=True))
        self._policies.append(policies)

    def policy(self, hand: int, step: int) -> Policy:
        batch, row = self._answers[hand, step]
        return self._policies[batch].as_dict(row)

    def hands(self, count: int) -> Iterator[tuple[Ints, Betting, Floats]]:
        """The holdings, the betting and the surprises of the first so many hands, which must be over."""
        tables, seats = self._tables, self._seats
        self._note_states(np.arange(count))
        self._options.append((np.zeros(0, np.int64), np.zeros((0, 3), np.int64), np.zeros(0)))
        stacks = (tables.states["stack"] + tables.states["paid"])[:, :seats].copy()
        for hand, (states,), (options, surprises) in zip(
            range(count), _by_hand(self._states, count), _by_hand(self._options, count), strict=True
        ):
            yield (
                tables.holdings[hand],
                Betting(tables.boards[hand], stacks[hand], states, options),
                surprises,
            )


def _by_hand(batches: list, count: int) -> Iterator[list[np.ndarray]]:
    """Each hand's rows of some arrays, from batches in which the first array has the hands."""
    hands, *arrays = map(np.concatenate, zip(*batches, strict=True))
    order = hands.argsort(kind="stable")
    arrays = [array[order] for array in arrays]
    for start, stop in pairwise(hands[order].searchsorted(np.arange(count + 1)).tolist()):
        yield [array[start:stop] for array in arrays]
