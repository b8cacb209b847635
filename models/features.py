"""The one function from a view to a model's inputs, for training and for play alike.

Clones name the inputs that they use, so a released feature never changes its meaning: add a new one.
"""

from struct import Struct

import numpy as np
from numpy.typing import NDArray

from ..engine import View
from ..engine.cards import HOLDING_INDEX, HOLDINGS
from .card_features import BOARD, HOLDING, card_row, every_card_row, preflop_rows
from .situation import SITUATION, situation

DEFINITIONS = SITUATION | BOARD | HOLDING
"""Each feature's name and meaning, in the order of a row."""
FEATURES = tuple(DEFINITIONS)
COLUMN = {name: column for column, name in enumerate(FEATURES)}
CARD_FEATURES = tuple(HOLDING)
"""Those that need the seat's hole cards. They come last."""
PAPER_FEATURES = (
    "position",
    "ehs",
    "call_share",
    "paid_share",
    "win_share",
    "last_raised",
    "last_aggressive",
    "last_tight",
)
"""The eight of the HoldemML paper, in its order."""

CARDS_START = len(SITUATION)
"""The first column that depends on the board or the hole cards."""
_pack = Struct(f"{CARDS_START}f").pack_into


def features(view: View) -> NDArray[np.float32]:
    """A new row of `FEATURES`. Without hole cards in the view, `CARD_FEATURES` are NaN."""
    row = np.empty(len(FEATURES), dtype=np.float32)
    _pack(row, 0, *situation(view))  # pyright: ignore[reportArgumentType]
    holding = HOLDING_INDEX[view.cards] if view.cards else None
    row[CARDS_START:] = (
        card_row(view.board, holding) if view.board or holding is None else preflop_rows()[holding]
    )
    return row


def range_features(view: View) -> NDArray[np.float32]:
    """`features` for each of the 1,326 `HOLDINGS`. Rows that clash with the board mean nothing."""
    rows = np.empty((len(HOLDINGS), len(FEATURES)), dtype=np.float32)
    rows[:, :CARDS_START] = situation(view)
    rows[:, CARDS_START:] = every_card_row(view.board)
    return rows
