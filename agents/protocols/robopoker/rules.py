"""RoboPoker's one game, and where its dealer departs from the engine's rules."""

from ....engine.table import Table
from ....schema import Rules

SMALL_BLIND, BIG_BLIND = 10, 20
RULES = Rules(
    "fixed", (20, 20, 40, 40), (3, 4, 4, 4), button_posts_small_blind=False, short_all_in_reopens=True
)
_MOST_BETS = 4


class RoboPokerTable(Table):
    """The cap is on a round's total, not on its raises, and a raise is offered that nobody could cover."""

    def offered_raises(self, seat: int) -> tuple[int, int]:
        others = [at for at, stack in enumerate(self.stacks) if at != seat and stack and not self.folded[at]]
        return self.raise_range(seat) if others else (0, 0)

    def raise_range(self, seat: int) -> tuple[int, int]:
        high, bet = max(*self.bets, 0 if self.round else BIG_BLIND), self.least_bet()
        total = min(high + bet, self.stacks[seat] + self.bets[seat])
        return (total, total) if high < total and high + bet <= _MOST_BETS * bet else (0, 0)
