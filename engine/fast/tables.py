"""Many hands of one game, played side by side."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...schema.hand import BOARD_SIZES
from ..cards import DECK
from ..compiled import compiled
from ..deal import Deal
from ..game import Game
from ..kinds import CALLS, FOLDS, KINDS, RAISES
from ..stats.counts import Counts
from ..strength.evaluator import CARD_MASKS, HOLDING_MASKS, mask_rank
from ..table import Table
from ..view import Move
from .state import States, act, first_states

Ints = NDArray[np.int64]

HAND, ROUND, SEAT, KIND, AMOUNT, TO_CALL, COULD_RAISE = range(7)
"""The columns of an action."""


@compiled
def _act_many(states: States, actions: Ints) -> None:
    for row in range(len(actions)):
        state = states[actions[row, HAND]]
        actions[row, ROUND], actions[row, SEAT] = state.round, state.actor
        actions[row, TO_CALL], actions[row, COULD_RAISE] = state.to_call, state.min_raise > 0
        actions[row, AMOUNT] = act(state, actions[row, KIND], actions[row, AMOUNT])


@compiled
def _rank_many(masks: Ints) -> None:
    for at in range(len(masks)):
        masks[at] = mask_rank(int(masks[at]))


class Tables:
    """A hand at each of many tables. Players are numbered by their places in `names`.

    `counts` is (hands, players, 8), the fields of `Counts`.
    `orders` is (hands, seats), the player in each seat; `stacks`, if given, has the same shape. `cards` has
    indices into `DECK`: two for each seat, and then the board.
    """

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        counts: Ints,
        orders: Ints,
        cards: Ints,
        stacks: Ints | None = None,
    ) -> None:
        self.game, self.orders, self.cards = game, orders, cards
        self._names, self.known = names, counts[np.arange(len(orders))[:, None], orders]
        """(hands, seats, 8): the counts that each hand is played with."""
        hands, seats = orders.shape
        each = [None] if stacks is None else stacks.tolist()
        self.setups = [game.setup([""] * seats, stacks=own) for own in each]
        """The different setups, without names or counts. `which` has each hand's."""
        self.which = np.arange(hands) % len(self.setups)
        self.states = first_states(list(map(Table, self.setups))).take(self.which)
        first, second = cards[:, :-5:2], cards[:, 1:-5:2]
        high, low = np.maximum(first, second), np.minimum(first, second)
        self.holdings = np.ascontiguousarray(high * (high - 1) // 2 + low)
        """(hands, seats): indices into `HOLDINGS`."""
        self.boards = np.zeros((hands, len(BOARD_SIZES)), np.int64)
        """The mask of each hand's board in each round."""
        self.boards[:, 1:] = CARD_MASKS[cards[:, -5:]].cumsum(axis=1)[:, 2:]
        self.lengths = np.zeros(hands, np.int64)
        """How many actions each hand has had."""
        self._actions = np.empty((hands, 16, 7), np.int64)
        self._deals: dict[int, Deal] = {}

    def act(self, hands: Ints, kinds: Ints, totals: Ints) -> Ints:
        """Make a legal move in each of these hands, and return the actions."""
        actions = np.empty((len(hands), 7), np.int64)
        actions[:, HAND], actions[:, KIND], actions[:, AMOUNT] = hands, kinds, totals
        _act_many(self.states, actions)
        places = self.lengths[hands]
        if places.max() == self._actions.shape[1]:
            self._actions = np.concatenate([self._actions, np.empty_like(self._actions)], axis=1)
        self._actions[hands, places] = actions
        self.lengths[hands] = places + 1
        return actions

    def actions(self, hands: int) -> Ints:
        """The actions of the first so many hands, in order."""
        return self._actions[:hands][np.arange(self._actions.shape[1]) < self.lengths[:hands, None]]

    def moves(self, hand: int, start: int = 0) -> list[Move]:
        made = self._actions[hand, start : self.lengths[hand], KIND : AMOUNT + 1].tolist()
        return [Move(KINDS[kind], amount if kind == RAISES else 0) for kind, amount in made]

    def new_deal(self, hand: int) -> Deal:
        """A hand in the plain engine, before its first action."""
        order, cards = self.orders[hand].tolist(), [DECK[card] for card in self.cards[hand].tolist()]
        setup = self.setups[self.which[hand]]._replace(
            names=tuple([self._names[player] for player in order]),
            counts=tuple(map(Counts._make, self.known[hand].tolist())),
        )
        return Deal(self.game, setup, list(zip(cards[:-5:2], cards[1:-5:2], strict=True)), tuple(cards[-5:]))

    def deal(self, hand: int) -> Deal:
        """A hand in the plain engine, as it stands."""
        deal = self._deals.get(hand) or self._deals.setdefault(hand, self.new_deal(hand))
        for move in self.moves(hand, len(deal.table.actions)):
            deal.act(move)
        return deal

    def nets(self, hands: int) -> Ints:
        """(hands, seats): the results of the first so many hands, which must be over."""
        seats, states, every = self.orders.shape[1], self.states[:hands], np.arange(hands)
        paid, ranks = states["paid"][:, :seats], states["live"][:, :seats].astype(np.int64)
        holes = HOLDING_MASKS[self.holdings[:hands]]
        shown = (ranks > 0) & (states["in_hand"][:, None] > 1)
        masks = (holes | self.boards[:hands, -1:])[shown]
        _rank_many(masks)
        ranks[shown] = masks
        winners, nets = ranks.argmax(axis=1), -paid
        nets[every, winners] += states["pot"]
        if self.game.rake:
            antes = np.minimum(paid + states["stack"][:, :seats], self.game.ante)
            second, top = np.sort(paid - antes, axis=1)[:, -2:].T
            pots = (states["pot"] - top + second).tolist()
            nets[every, winners] -= np.array(
                list(map(self.game.rake_on, pots, states["round"].tolist())), int
            )
        # Split pots and side pots are few, and are left to the one statement of their rules.
        tied = (ranks == ranks.max(axis=1, keepdims=True)).sum(axis=1) > 1
        for hand in np.flatnonzero(tied | (paid[every, winners] < paid.max(axis=1))).tolist():
            nets[hand] = self.deal(hand).nets
        return nets

    def counts(self, hands: int) -> Ints:
        """(hands, players, 8): what each of the first so many hands adds to the players' counts."""
        hand, round, seat, kind, _, to_call, could_raise = self.actions(hands).T
        players = len(self._names)
        places = hand * players + self.orders[hand, seat]
        raised, called = kind == RAISES, (kind == CALLS) & (to_call > 0)
        preflop, faced = round == 0, (round > 0) & (to_call > 0)

        def times(chosen: NDArray[np.bool_]) -> Ints:
            return np.bincount(places[chosen], minlength=hands * players)

        def in_hands(chosen: NDArray[np.bool_]) -> Ints:
            return np.minimum(times(preflop & chosen), 1)

        columns = {
            "vpip_chances": in_hands(preflop),
            "vpips": in_hands(raised | called),
            "pfr_chances": in_hands(could_raise > 0),
            "pfrs": in_hands(raised),
            "raises": times(raised),
            "calls": times(called),
            "bets_faced": times(faced),
            "folds": times(faced & (kind == FOLDS)),
        }
        return np.column_stack([columns[name] for name in Counts._fields]).reshape(
            hands, players, len(columns)
        )
