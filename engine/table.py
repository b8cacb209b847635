"""The betting rules: whose turn it is and what they may do. Replays and matches both run on them."""

from operator import sub

from ..schema import Action, Payment, RuleError
from ..schema.hand import Cards
from .stats.counts import Counts, count_actions
from .view import Move, Setup, View, move_of

# Builds a named tuple in half the time of its constructor, which counts at a dozen actions a hand.
_record = tuple.__new__


class Table:
    """The betting of one hand. It knows no cards.

    `actor` is the seat to act, or None once the betting is over. Rounds advance by themselves, and run on to
    the river when too few players have chips left to bet.
    """

    def __init__(self, setup: Setup) -> None:
        seats = len(setup.stacks)
        rules, big_blind = setup.rules, setup.big_blind
        self.setup = setup
        self.round = 0
        self.stacks = starting_stacks(setup)
        self.bets = [0] * seats
        self.paid = [0] * seats
        self.dead = [0] * seats
        self.folded = [False] * seats
        self.pot = setup.house_money
        self.actions: list[Action] = []
        self.could_raise: list[bool] = []
        self.calls: list[int] = []
        """For each action, what a call would have cost."""
        self.actor: int | None = None
        self.to_call = self.min_raise = self.max_raise = 0
        self._in_hand = seats
        self._fixed, self._pot_limit = rules.limit == "fixed", rules.limit == "pot"
        self._may_cover = rules.short_raise_may_cover
        limit_bets = rules.bet_sizes or (big_blind, big_blind, 2 * big_blind, 2 * big_blind)
        self.least_bets = limit_bets if self._fixed else (big_blind,) * 4

        stacks, bets = self.stacks, self.bets
        last_blind, straddle, high = -1, 0, 0
        for seat, kind, live, dead in setup.posts:
            if live + dead > stacks[seat]:
                raise RuleError(f"{setup.names[seat]} posts more than their stack")
            stacks[seat] -= live + dead
            bets[seat] += live
            self.paid[seat] += live + dead
            self.dead[seat] += dead
            self.pot += live + dead
            if kind == "straddle":
                last_blind, straddle = seat, bets[seat]
            elif kind == "big_blind":
                # A big blind who is all-in for less still sets the full price for the others.
                high = big_blind
                last_blind = last_blind if straddle else seat
            elif kind == "small_blind" and last_blind < 0:
                last_blind = seat
        order = [*range(last_blind + 1, seats), *range(last_blind + 1)]
        # Those who can still bet, the next to act first. The first `_waiting` of them have a turn to come.
        self._players = order if all(stacks) else [seat for seat in order if stacks[seat]]
        self._open_round(max(high, *bets))
        if straddle > self._step and rules.straddle_sets_raise and not self._fixed:
            self._step = straddle
        self._next_turn()

    def least_bet(self) -> int:
        """The smallest bet of the present round. A dealer with another rule overrides this."""
        return self.least_bets[self.round]

    @property
    def high(self) -> int:
        """The total to match in this round."""
        return self._high

    @property
    def step(self) -> int:
        """The least that a raise must add."""
        return self._step

    def _open_round(self, high: int) -> None:
        self._waiting = len(self._players)
        self._high = self._full_bet = high
        self._step = self.least_bet()
        caps = self.setup.rules.max_raises
        self._raises_left = caps[self.round] if caps else -1
        self._acted_at = [-1] * len(self.stacks)

    def _next_turn(self) -> None:
        players = self._players
        while self._in_hand > 1:
            if self._waiting:
                seat, stacks, bets, high = players[0], self.stacks, self.bets, self._high
                owed = high - bets[seat]
                if len(players) == 1:
                    owed = min(owed, max(bets) - bets[seat])
                if owed or len(players) > 1:
                    self.actor = seat
                    self.to_call = owed if owed < stacks[seat] else stacks[seat]
                    self.min_raise, self.max_raise = self.offered_raises(seat)
                    return
            if self.round == 3:
                break
            self.round += 1
            self.bets = [0] * len(self.bets)
            players.sort()
            self._open_round(0)
        self.actor = None
        self.to_call = self.min_raise = self.max_raise = 0

    def offered_raises(self, seat: int) -> tuple[int, int]:
        """The seat's `raise_range` if anyone could call. A dealer with another rule overrides this."""
        stacks, bets, high = self.stacks, self.bets, self._high
        for other in self._players:
            if other != seat and stacks[other] + bets[other] > high:
                return self.raise_range(seat)
        return 0, 0

    def raise_range(self, seat: int) -> tuple[int, int]:
        """The least and most that the seat may raise to, whether or not anyone could call; or two zeros."""
        high = self._high
        all_in = self.stacks[seat] + self.bets[seat]
        if all_in <= high or self._raises_left == 0:
            return 0, 0
        acted_at = self._acted_at[seat]
        if acted_at >= 0 and not self.setup.rules.short_all_in_reopens:
            reopened = self._full_bet > acted_at if self._fixed else high - acted_at >= self._step
            if not reopened:
                return 0, 0
        if self._fixed:
            size = min(self._full_bet + self._step, all_in)
            return size, size
        least = high + self._step
        most = all_in
        if self._pot_limit:
            most = min(all_in, max(least, 2 * high - self.bets[seat] + self.pot))
        if self._may_cover:
            covers = max([self.stacks[s] + self.bets[s] for s in self._players if s != seat], default=0)
            least = min(least, max(covers, high + 1))
        return (least if least < most else most), most

    def _check_raise(self, seat: int, total: int) -> None:
        # A raise that nobody can call is not offered, but sites take it, and the excess returns.
        least, most = self.raise_range(seat)
        name = self.setup.names[seat]
        if total > self.stacks[seat] + self.bets[seat]:
            raise RuleError(f"{name} bets more than their stack")
        if self.setup.rules.any_raise_size and total > self._high:
            return
        if not least:
            raise RuleError(f"{name} raises when the betting is not open to them")
        if total < least:
            raise RuleError(f"{name} bets or raises less than the minimum")
        if self._fixed and total == (-(-self._full_bet // self._step) + 1) * self._step:
            return  # Some sites round an all-in of half a bet or more up to a whole one before raising it.
        if total > most:
            raise RuleError(f"{name} bets or raises more than the limit")

    def act(self, move: Move, inferred: bool = False) -> Action:
        """Make the actor's move and return its record. An illegal one raises RuleError and does nothing."""
        return self.play(move[0], move[1], inferred)

    def play(self, kind: str, total: int, inferred: bool = False) -> Action:
        """`act`, given the parts of a move."""
        seat = self.actor
        if seat is None:
            raise RuleError("an action comes after the betting is over")
        if kind == "fold":
            self.folded[seat] = True
            self._in_hand -= 1
            total = 0
        elif kind == "raise":
            if not 0 < self.min_raise <= total <= self.max_raise:
                self._check_raise(seat, total)
            kind = "raise" if self._high else "bet"
            self._note_raise(total)
        elif kind != "call":
            raise RuleError(f"{kind!r} is not a move: use fold, call or raise")
        elif self.to_call:
            total = self.bets[seat] + self.to_call
        else:
            kind, total = "check", 0
        if total:
            added = total - self.bets[seat]
            self.bets[seat] = total
            self.stacks[seat] -= added
            self.paid[seat] += added
            self.pot += added
        del self._players[0]
        self._waiting -= 1
        if kind != "fold" and self.stacks[seat]:
            self._acted_at[seat] = self._high
            self._players.append(seat)
        action = _record(Action, (self.round, seat, kind, total, inferred))
        self.actions.append(action)
        self.could_raise.append(self.min_raise > 0)
        self.calls.append(self.to_call)
        self._next_turn()
        return action

    def _note_raise(self, total: int) -> None:
        # In fixed limit, half a bet counts as a whole one; less can only be completed.
        # At the ACPC dealer's table any all-in is a whole raise, and a short one need not lift the minimum.
        reopens = self.setup.rules.short_all_in_reopens
        if not self._fixed:
            added = total - self._high
            self._step = max(self._step - added * reopens, added)
            self._raises_left -= 1
        elif reopens or 2 * (total - self._full_bet) >= self._step:
            self._full_bet = total
            self._raises_left -= 1
        self._high = total
        self._waiting = len(self._players)

    def view(self, cards: Cards, board: Cards) -> View:
        """The actor's view, given their hole cards and the board so far."""
        assert self.actor is not None
        return _record(
            View,
            (
                self.setup,
                self.actor,
                cards,
                board,
                self.round,
                tuple(self.actions),
                tuple(self.stacks),
                tuple(self.bets),
                tuple(self.paid),
                tuple(self.folded),
                self.pot,
                self.to_call,
                self.min_raise,
                self.max_raise,
            ),
        )

    def counts(self) -> list[Counts]:
        """Each seat's counts for this hand."""
        return count_actions(len(self.stacks), self.actions, self.could_raise)

    def uncalled(self) -> Payment | None:
        """The part of the largest bet that nobody matched."""
        return uncalled(list(map(sub, self.paid, self.dead)) if any(self.dead) else self.paid)

    def copy(self) -> "Table":
        """A table that can be played on without touching this one."""
        twin = object.__new__(type(self))
        twin.__dict__ = {name: one.copy() if type(one) is list else one for name, one in vars(self).items()}
        return twin

    def follow(self, action: Action) -> None:
        """Make an action that has been made elsewhere, where a raise may be taken that ours would refuse."""
        if action.kind in ("bet", "raise"):
            self.min_raise = self.max_raise = action.amount
        self.act(move_of(action))

    @classmethod
    def from_view(cls, view: View) -> "Table":
        """The table at a decision, for looking ahead. The view has the last word on what may be raised."""
        table = cls(view.setup)
        for action in view.actions:
            table.follow(action)
        table.min_raise, table.max_raise = view.min_raise, view.max_raise
        return table


def starting_stacks(setup: Setup) -> list[int]:
    """What each seat can put into the hand."""
    cap = setup.rules.cap
    return [min(stack, cap) for stack in setup.stacks] if cap else list(setup.stacks)


def uncalled(live: list[int]) -> Payment | None:
    """The uncalled bet, given the live chips that each seat put in."""
    second, top = sorted(live)[-2:]
    return _record(Payment, (live.index(top), top - second)) if top > second else None
