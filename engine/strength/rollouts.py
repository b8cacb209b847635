"""Makes the shipped preflop table: rollouts for 3 to 10 players, and exact figures for two."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..cards import CLASSES, HOLDING_CLASS
from ..compiled import compiled
from .equity import draw
from .evaluator import CARD_MASKS, HOLDING_MASKS, mask_rank
from .isomorphism import CANONICAL_FLOPS, flops
from .potential import COLUMNS, EHS, HS2, NUTS, count_strength
from .preflop import PLAYERS

DEALS = 250_000  # a share's deviation is at most 0.5, so its standard error is at most 0.001
STEPS = len(CLASSES) + CANONICAL_FLOPS


@compiled
def roll_out(holding: int, deals: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """A holding's mean share against 1 to 9 random hands. Each deal serves every size of table."""
    deck = CARD_MASKS[CARD_MASKS & holding == 0]
    shares = np.zeros(9)
    for _ in range(deals):
        board = draw(deck, 0, 5, rng)
        own = mask_rank(holding | board)
        winners = 1
        for opponent in range(9):
            rank = mask_rank(draw(deck, 5 + 2 * opponent, 2, rng) | board)
            if rank > own:
                break
            winners += rank == own
            shares[opponent] += 1 / winners
    return shares / deals


def _exact_columns(advance: Callable[[], object]) -> NDArray[np.float64]:
    """Each class's mean of the strength columns over all flops."""
    sums = np.zeros((len(CLASSES), len(COLUMNS)))
    counts = np.zeros((len(CLASSES), 1))
    for flop, copies in zip(flops().canonical, np.bincount(flops().places), strict=True):
        live = np.flatnonzero(HOLDING_MASKS & flop == 0)
        np.add.at(sums, HOLDING_CLASS[live], copies * count_strength(np.full_like(live, flop), live))
        np.add.at(counts, HOLDING_CLASS[live], copies)
        advance()
    return sums / counts


def preflop_csv(deals: int = DEALS, seed: int = 0, advance: Callable[[], object] = lambda: None) -> str:
    """The text of the table. `advance` is called `STEPS` times, for a progress bar."""
    exact = _exact_columns(advance)
    equity = exact[:, EHS]
    lines = [",".join(["class", "hs", "hs2", "nuts", *(f"players_{count}" for count in PLAYERS)])]
    for index, name in enumerate(CLASSES):
        holding = int(HOLDING_MASKS[index == HOLDING_CLASS][0])
        shares = roll_out(holding, deals, np.random.default_rng([seed, index]))
        percentile = (1 + np.sign(equity[index] - equity[HOLDING_CLASS]).mean()) / 2
        exactly = (percentile, exact[index, HS2], exact[index, NUTS], equity[index])
        lines.append(",".join([name, *(f"{x:.6f}" for x in exactly), *(f"{x:.4f}" for x in shares[1:])]))
        advance()
    return "\n".join(lines) + "\n"
