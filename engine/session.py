"""A series of hands among the same players: the button moves, and counts and winnings add up."""

from collections.abc import Callable, Mapping, Sequence

from ..schema.hand import Cards
from .deal import Deal
from .events import Event
from .game import Game
from .stats.counts import STRANGER


class Session:
    """What lasts from hand to hand. Players are numbered by their places in `names`.

        session = Session(game, names)
        deal = session.deal(*shuffle(len(names), rng))
        while deal.actor is not None:
            deal.act(bots[session.order[deal.actor]].policy(deal.view()))
        session.settle()

    Every hand starts with the game's stack, unless stacks `carry`: then each player keeps their chips, and
    tops up to the game's stack on falling below half of it. Player `rotation` has seat 0 in the first hand.
    """

    def __init__(self, game: Game, names: Sequence[str], *, rotation: int = 0, carry: bool = False) -> None:
        self.game, self.names, self.carry = game, list(names), carry
        self.hands = 0
        """How many hands have been settled."""
        self.counts = [STRANGER] * len(names)
        self.stacks = [game.stack] * len(names)
        """What each player brings to the next hand."""
        self.totals = [0] * len(names)
        """Each player's net winnings in chips."""
        self.order: Sequence[int] = ()
        """The player in each seat of the latest deal."""
        self._rotation = rotation
        self._unsettled: Deal | None = None

    def next_order(self) -> list[int]:
        """The player in each seat of the next hand, the button last."""
        players = len(self.names)
        return [(seat + self._rotation + self.hands) % players for seat in range(players)]

    def deal(
        self,
        holdings: Sequence[Cards],
        board: Cards,
        listeners: Mapping[int, Callable[[Event], object]] | None = None,
        *,
        order: Sequence[int] | None = None,
        stacks: Sequence[int] | None = None,
        names: Sequence[str] | None = None,
    ) -> Deal:
        """Start a hand. `listeners` maps a player to the function that hears their events.

        `holdings` run by seat, as do the three overrides: `order` seats any of the players, even one twice.
        A deal that is never settled leaves no trace.
        """
        self.order = order = self.next_order() if order is None else order
        setup = self.game.setup(
            names or [self.names[player] for player in order],
            [self.counts[player] for player in order],
            stacks or [self.stacks[player] for player in order],
        )
        by_seat = {order.index(at): listen for at, listen in (listeners or {}).items() if at in order}
        self._unsettled = Deal(self.game, setup, holdings, board, by_seat)
        return self._unsettled

    def settle(self) -> list[int]:
        """Add the finished hand to the counts, totals and stacks. Returns each player's net in it."""
        deal, self._unsettled = self._unsettled, None
        assert deal is not None and deal.actor is None, "there is no finished hand to settle"
        nets = [0] * len(self.names)
        for player, net, added in zip(self.order, deal.nets, deal.table.counts(), strict=True):
            nets[player] += net
            self.totals[player] += net
            self.counts[player] = self.counts[player].plus(added)
        if self.carry:
            for player, stack, net in zip(self.order, deal.table.setup.stacks, deal.nets, strict=True):
                self.stacks[player] = topped_up(stack + net, self.game.stack)
        self.hands += 1
        return nets

    def add(self, hands: int, totals: Sequence[int], counts: Sequence[Sequence[int]]) -> None:
        """Settle hands that were played side by side, given what they add for each player."""
        self.hands += hands
        self.totals = [before + added for before, added in zip(self.totals, totals, strict=True)]
        self.counts = [before.plus(added) for before, added in zip(self.counts, counts, strict=True)]


def topped_up(stack: int, buy_in: int) -> int:
    """A carried stack at the start of the next hand."""
    return stack if 2 * stack >= buy_in else buy_in
