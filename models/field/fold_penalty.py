"""A term of the fold's logit: the more a call is worth against a strong range, the less folding.

It is part of the model's form, in training as in play. The networks learn what is left, so they can cancel it
where a person really does fold, and have no reason to where the logs are silent. Stored clones rest on these
numbers, so they never change.
"""

import numpy as np

from ...engine.compiled import inlined
from ..features import COLUMN, HOLDING_START
from ..forest import Floats

WEIGHT, MOST_EQUITY = 3.0, 0.99
_STREET, _OPPONENTS, _ODDS = COLUMN["street"], COLUMN["opponents"], COLUMN["pot_odds"]
_RAISES, _FLOP_RAISES, _TURN_RAISES = COLUMN["raises"], COLUMN["flop_raises"], COLUMN["turn_raises"]
_OUTRANKED, _NPOT, _PPOT, _NEAR_NUTS, _HS, _EHS, _EQUITY_6 = (
    COLUMN[name] - HOLDING_START
    for name in ("outranked", "npot", "ppot", "near_nuts", "hs", "ehs", "equity_6")
)


@inlined
def random_share(round: float, odds: float) -> float:
    """With cards to come, the share of bets that are made with any two cards. Only tiny ones are."""
    return 0.16 * max(1 - 5 * odds, 0.0) * (round < 3)


@inlined
def equity_against_strength(row: Floats, cards: Floats) -> float:
    """A low estimate of a holding's equity against the ranges that bet this way."""
    opponents, raises, odds = row[_OPPONENTS], row[_RAISES], row[_ODDS]
    if row[_STREET] == 0:
        # Between its equities against one random holding and against five.
        tightness = min(0.06 * opponents + 0.4 * raises * odds, 1.0)
        equity = cards[_EHS] ** (1 - tightness) * cards[_EQUITY_6] ** tightness
        # The top few pairs are ahead of any range, however tight.
        return max(equity, cards[_HS] ** (5 + opponents + 30 * raises * odds))
    # The bettor holds the best of so many holdings from a loose range.
    best_of = opponents + row[_FLOP_RAISES] + row[_TURN_RAISES] + 12 * raises * odds
    ahead = (1 - cards[_OUTRANKED]) ** best_of
    outs = 0.3 * cards[_PPOT] + 0.6 * min(cards[_NEAR_NUTS], cards[_PPOT])
    return ahead * (1 - cards[_NPOT]) + (1 - ahead) * (outs + random_share(row[_STREET], odds) * cards[_HS])


@inlined
def fold_penalty(row: Floats, cards: Floats) -> float:
    """What comes off the fold's logit: how far the log-odds of that equity are above those of the price."""
    equity, odds = min(equity_against_strength(row, cards), MOST_EQUITY), row[_ODDS]
    if equity <= odds or odds <= 0:
        return 0.0
    return WEIGHT * np.log(equity * (1 - odds) / (odds * (1 - equity)))
