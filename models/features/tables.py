"""`features` at many tables at once, kept up to date as their hands are played."""

import numpy as np
from numpy.typing import NDArray

from ...engine.fast.tables import Tables
from .cards import many_card_rows, preflop_rows
from .history import History
from .packed import Numbers
from .situation import situation_rows


class TableFeatures:
    """Every action must be given to `note`."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._history = History.of(tables.setups, tables.which, tables.known)
        self._cards = preflop_rows()[tables.holdings]
        self._rounds = np.zeros(len(tables.orders), np.int64)
        """The round that `_cards` is for, in each hand."""

    def note(self, actions: Numbers) -> None:
        self._history.note(actions)

    def rows(self, hands: Numbers) -> NDArray[np.float32]:
        """The features of the seat to act in each of these hands."""
        states = self._tables.states
        round, seat = states["round"][hands], states["actor"][hands]
        if (new := round != self._rounds[hands]).any():
            self._deal(hands[new], round[new])
        to_call, can_raise = states["to_call"][hands], states["min_raise"][hands] > 0
        situation = situation_rows(self._history, hands, round, seat, to_call, can_raise)
        return np.hstack([situation, self._cards[hands, seat]])

    def _deal(self, hands: Numbers, rounds: Numbers) -> None:
        # All live seats at once, since they share most of the work on a board.
        self._rounds[hands] = rounds
        at, seat = self._tables.states["live"][hands].nonzero()
        hand, round, boards = hands[at], rounds[at], self._tables.boards
        newest = (boards[hand, round] ^ boards[hand, round - 1]) * (round > 1)
        self._cards[hand, seat] = many_card_rows(
            boards[hand, round], newest, self._tables.holdings[hand, seat]
        )
