"""Logs that omit the blinds, who was dealt in, the uncalled bet or the rake, which must be inferred."""

import re
from typing import Any

from ...schema import Hand, MoneyError, ReadError, Skipped
from ...schema.hand import Cards
from .. import values
from ..builder import positions
from ..builder.hand_builder import HandBuilder
from ..format import Entry
from ..options import Reading
from .grammar import TextFormat

_CLOCK = r"(\d?\d):(\d\d):(\d\d)"
_NAMED_MONTH = re.compile(rf"([A-Za-z]{{3}})[a-z]* (\d?\d),? {_CLOCK} (?:(\S+) | ?)(\d{{4}})")


def set_time(hand: Hand, text: str) -> None:
    """Set the time and zone from a text such as "Sunday, May 17, 11:25:07 EDT 2009"."""
    match = _NAMED_MONTH.search(text)
    if not match:
        raise ReadError("the header has no time")
    month, day, hour, minute, second, hand.zone, year = match.groups()
    hand.time = values.moment(year, month, day, hour, minute, second)


class ImplicitBlindsBuilder(HandBuilder):
    """Blinds that the header leaves at zero are taken from the posts."""

    odd_blinds: tuple[tuple[int, int], ...] = ((2, 5), (10, 25))
    """The site's cash stakes, in cents, where the big blind is not twice the small."""
    dealing = False
    """Whether the posts are over."""
    guessed_blind = False

    def start_deal(self) -> None:
        self.dealing = True

    def small_blind(self, seat: int, amount: int) -> None:
        if self.bets[seat]:
            raise MoneyError(f"{self.seats[seat].name} posts a blind twice")
        first = not self.high or positions.owes_small_blind(self, seat)
        super().small_blind(seat, amount)
        if first and not self.hand.small_blind and self.behind(seat) != 0:
            self.hand.small_blind = amount

    def big_blind(self, seat: int, amount: int) -> None:
        super().big_blind(seat, amount)
        hand = self.hand
        if not hand.big_blind:
            hand.big_blind = amount
            if self.behind(seat) == 0:
                small = hand.small_blind
                hand.big_blind = max(amount, dict(self.odd_blinds).get(small, 2 * small))
                self.guessed_blind = True

    def call(self, seat: int, added: int) -> None:
        super().call(seat, added)
        if self.guessed_blind and self.behind(seat) != 0 and not self.round and not self.raised():
            self.hand.big_blind = self.bets[seat]
            self.guessed_blind = False

    def raised(self) -> bool:
        return any(action[2] in ("bet", "raise") for action in self.actions)

    def shove(self, seat: int, added: int) -> None:
        self.put_in(seat, added)
        self.all_in(seat)

    def street(self, name: str, cards: Cards) -> None:
        """The new cards of a named street. Some logs print a street twice."""
        before = {"flop": 0, "turn": 3, "river": 4}.get(name.lower())
        if before is None or len(self.hand.board) < before or len(cards) != (1 if before else 3):
            raise ReadError(f"the {name[:20].lower()} cannot be [{' '.join(cards)}] here")
        self.board(self.hand.board[:before] + cards)

    def same_board(self, cards: Cards) -> None:
        if cards != self.hand.board:
            raise ReadError("the summary's board is not the one that was dealt")

    def settle_blinds(self) -> None:
        hand = self.hand
        if not hand.big_blind and self.posts and all(self.behind(seat) == 0 for seat in self.involved()):
            hand.small_blind, hand.big_blind, self.guessed_blind = (
                0,
                max(self.dead),
                True,
            )  # all-in by the ante
        if not hand.big_blind:
            raise ReadError("the hand has no big blind")
        if hand.small_blind > hand.big_blind:
            raise MoneyError("the small blind is larger than the big blind")
        self._check_small_blind()
        if self.guessed_blind:
            hand.repairs.append("big blind inferred")
        if not hand.small_blind:
            odd = {big: small for small, big in self.odd_blinds}
            posted = [post.live for post in self.posts if post.kind == "small_blind"]
            hand.small_blind = max([odd.get(hand.big_blind, hand.big_blind // 2), *posted])

    def _check_small_blind(self) -> None:
        """There may be no small blind, but not while its seat plays: the rake would hide a lost post."""
        blinds = {post.kind: self.seats[post.seat].number for post in self.posts}
        if "small_blind" in blinds or "big_blind" not in blinds or self.button is None:
            return
        button = self.button
        seat = positions.from_button(self, self.involved(), button)[0]
        first = self.seats[seat]
        if first.number not in (blinds["big_blind"], button) and first.stack != self.dead[seat]:
            raise ReadError(f"{first.name} plays from the small blind, but no post is logged")

    def settle_seats(self) -> None:
        """For logs that list players who sit out like any other: whoever is dealt in must post or act."""
        if not self.dealing and not self.actions:
            raise Skipped("never dealt")
        self.away |= {seat for seat, player in enumerate(self.seats) if not player.cards}

    def return_unraised_blind(self) -> None:
        """For logs that print every return but that of a blind, which they count in the pot and the win."""
        returned = self.uncalled()
        if returned and not self.returns and not self.raised():
            self.derive_return(in_wins=True)
            if self.total is not None:
                self.total -= returned.amount

    def net(self, seat: int) -> int:
        """A seat's result, once the return is settled."""
        paid = sum([amount for at, amount in (*self.wins, *self.returns) if at == seat])
        outside = sum([amount for _, at, amount in self.transfers if at == seat])
        return paid + outside - self.live[seat] - self.dead[seat]

    def check_balance(self, seat: int, balance: int) -> None:
        """Raise unless a seat ends with the chips that the summary gives it."""
        player, money = self.seats[seat], self.hand.money
        if player.stack is not None and player.stack + self.net(seat) != balance:
            raise MoneyError(
                f"the money does not balance: {player.name} ends with {money(balance)},"
                f" but the play gives {money(player.stack + self.net(seat))}"
            )


def protect(builder: HandBuilder, seat: int) -> None:
    """Disconnection protection, once the return is settled: the seat is all-in for what it has put in.

    Its stack is cut to that. The checks and the uncalled bet that could not then have happened are left
    out, and since the stack is not the one that the players saw, no action counts as a decision.
    """
    builder.seats[seat].stack = builder.live[seat] + builder.dead[seat]
    paid = [at for at, action in enumerate(builder.actions) if action[1] == seat and action[3]]
    last_paid, last = (paid[-1], builder.actions[paid[-1]][0]) if paid else (-1, 0)
    folded = {action[1] for action in builder.actions if action[2] == "fold" and action[0] <= last}
    others = builder.involved() - folded - {seat}
    kept = [
        (action, line)
        for at, (action, line) in enumerate(zip(builder.actions, builder.hand.lines, strict=True))
        if (at <= last_paid if action[1] == seat else action[0] <= last or len(others) > 1)
    ]
    if len(others) == 1 and any(action[0] > last and action[3] for action in builder.actions):
        builder.returns.clear()
    builder.actions = [(*action[:4], True) for action, _ in kept]
    builder.hand.lines = [line for _, line in kept]
    builder.hand.repairs.append("stack cut for a disconnected player's all-in")


class ImplicitBlindsFormat(TextFormat):
    """A site gives `opening` and the tables of lines."""

    def opening(self, builder: Any, lines: list[str], entry: Entry) -> int:
        """As `header`, but the lines are stripped and none is blank, however a tracker spaced them out."""
        raise NotImplementedError

    def header(self, builder: Any, lines: list[str], entry: Entry, reading: Reading) -> int:
        filled = [at for at, line in enumerate(lines) if line and not line.isspace()]
        count = self.opening(builder, [lines[at].strip() for at in filled], entry)
        return filled[count] if count < len(filled) else len(lines)
