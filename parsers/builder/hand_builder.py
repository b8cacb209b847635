"""The hand builder: site parsers report each event of a log to it, and it makes the `Hand`."""

from collections.abc import Set
from functools import lru_cache

from ...schema import (
    Action,
    Fee,
    Hand,
    MoneyError,
    Payment,
    Post,
    ReadError,
    RuleError,
    Skipped,
    Transfer,
)
from ...schema.hand import BOARD_SIZES, ActionKind, Cards, PostKind, hand_key
from ..format import site_key
from . import positions, posts
from .cash_outs import check_cash_outs
from .rake import inferred_rake, most_rake
from .state import HandState

# Logs repeat themselves, and finding a named tuple again is several times quicker than making it.
_action, _post = lru_cache(16384)(Action), lru_cache(16384)(Post)
_payment, _fee = lru_cache(16384)(Payment), lru_cache(16384)(Fee)


class HandBuilder(HandState):
    """Collects a hand in the log's own order.

    Set the header's facts on `hand` directly, and call `finish` at the end.
    """

    posts_checked = False
    """Whether holdemml wrote the hand, and so checked its posts against what the original log said."""

    def sit_out(self, seat: int) -> None:
        if not self.actions:
            self.away.add(seat)

    def flag_absent_players(self) -> None:
        """Count a repair if someone marked as sitting out played all the same."""
        if self.away and any(seat in self.away and kind != "fold" for _, seat, kind, _, _ in self.actions):
            self.hand.repairs.append("a player marked as sitting out took part")

    def summary_of(self, number: int | str, text: str) -> tuple[int, str]:
        """The seat that a line of the summary is about, and what follows the name."""
        for seat, player in enumerate(self.seats):
            if text.startswith(player.name) and str(player.number) == str(number):
                return seat, text[len(player.name) :]
        raise ReadError(f"the summary names a player who is not in seat {str(number)[:10]}")

    # Posts

    def post(self, seat: int, kind: PostKind, live: int, dead: int = 0) -> None:
        self.posts.append(_post(seat, kind, live, dead))
        self.bets[seat] += live
        self.live[seat] += live
        self.dead[seat] += dead
        if self.bets[seat] > self.high:
            self.high = self.bets[seat]

    def _posted(self, kind: PostKind) -> bool:
        for post in self.posts:  # noqa: SIM110 (twice as fast as any)
            if post.kind == kind:
                return True
        return False

    def _check_first_blind(self, seat: int) -> None:
        for post in self.posts:
            if post.seat == seat and post.kind in ("small_blind", "big_blind"):
                raise MoneyError(f"{self.seats[seat].name} posts a blind twice")

    def ante(self, seat: int, amount: int) -> None:
        self.post(seat, "ante", 0, amount)

    def small_blind(self, seat: int, amount: int) -> None:
        """The small blind; a later one is a missed blind, and dead."""
        self._check_first_blind(seat)
        if not self.high:
            self.post(seat, "small_blind", amount)
        elif positions.owes_small_blind(self, seat):
            self.post(seat, "small_blind", amount)
            self.posts.insert([post.kind for post in self.posts].index("big_blind"), self.posts.pop())
        else:
            self.dead_blind(seat, amount)

    def big_blind(self, seat: int, amount: int) -> None:
        """The big blind; a later one is a newcomer's, and live."""
        self._check_first_blind(seat)
        if self._posted("big_blind"):
            return self.extra_blind(seat, amount)
        self.post(seat, "big_blind", amount)
        hand = self.hand
        if amount != hand.big_blind and hand.tournament and hand.small_blind and hand.rules.limit != "fixed":
            posts.fit_level(self, amount)

    def extra_blind(self, seat: int, amount: int) -> None:
        self.post(seat, "extra", amount)

    def dead_blind(self, seat: int, amount: int) -> None:
        self.post(seat, "extra", 0, amount)

    def both_blinds(self, seat: int, amount: int) -> None:
        """Missed blinds in one figure: up to a big blind is live, and the rest dead."""
        live = min(amount, self.hand.big_blind)
        self.post(seat, "extra", live, amount - live)

    def straddle(self, seat: int, amount: int) -> None:
        self.post(seat, "straddle", amount)

    # Actions

    def act(self, seat: int, kind: ActionKind, total: int = 0, inferred: bool = False) -> None:
        self.actions.append((self.round, seat, kind, total, inferred))
        self.hand.lines.append(self.line)
        if total:
            self.live[seat] += total - self.bets[seat]
            self.bets[seat] = total
            if total > self.high:
                self.high = total

    def fold(self, seat: int) -> None:
        self.actions.append((self.round, seat, "fold", 0, False))
        self.hand.lines.append(self.line)

    def check(self, seat: int) -> None:
        self.actions.append((self.round, seat, "check", 0, False))
        self.hand.lines.append(self.line)

    def call(self, seat: int, added: int) -> None:
        if added or self.bets[seat] < self.high:
            self.act(seat, "call", self.bets[seat] + added)
        else:
            self.note_repair("a call of nothing read as a check")
            self.check(seat)

    def check_around(self) -> None:
        """A bomb pot has no betting before the flop, where the rules give everyone a turn."""
        self.note_repair("bomb pot: checks before the flop inferred")
        players = [seat for seat in positions.order(self) if self.behind(seat)]
        for seat in players if len(players) > 1 else ():
            self.act(seat, "check", inferred=True)

    def raise_to(self, seat: int, total: int) -> None:
        """A bet or a raise, by its total for the round."""
        self.act(seat, "raise" if self.high else "bet", total)

    def raise_adding(self, seat: int, added: int) -> None:
        """A bet or a raise, by the chips added now."""
        self.raise_to(seat, self.bets[seat] + added)

    def raise_by_to(self, seat: int, step: int, total: int) -> None:
        """A raise that states both figures, which must agree."""
        if total - step != self.high and (self.round or total - step not in self._opening_prices()):
            money = self.hand.money
            raise MoneyError(f"a raise of {money(step)} over {money(self.high)} is not {money(total)}")
        self.raise_to(seat, total)

    def _opening_prices(self) -> list[int]:
        """What sites measure the first raise from when the big blind is short: a whole one, or the post."""
        if self.high > self.hand.big_blind:
            return [self.hand.big_blind]
        return [self.hand.big_blind, *[post.live for post in self.posts if post.kind == "big_blind"]]

    def raise_adding_to(self, seat: int, added: int, total: int) -> None:
        """A raise that states the chips added and the total, which must agree."""
        if self.bets[seat] + added != total:
            money = self.hand.money
            raise MoneyError(f"{money(added)} on top of {money(self.bets[seat])} is not {money(total)}")
        self.raise_to(seat, total)

    def put_in(self, seat: int, added: int) -> None:
        """Chips that the log does not call a call or a raise, as with many all-ins."""
        # A big blind who is all-in for less still sets the full price.
        price = self.hand.big_blind if not self.round and self._posted("big_blind") else 0
        if self.bets[seat] + added > max(self.high, price):
            self.raise_adding(seat, added)
        else:
            self.call(seat, added)

    def all_in(self, seat: int) -> None:
        """The log says that the seat is now all-in: that checks a known stack and settles an unknown one."""
        behind = self.behind(seat)
        if behind is None:
            self.seats[seat].stack = self.live[seat] + self.dead[seat]
        elif behind > 0 and not self.hand.rules.cap:
            raise MoneyError(f"{self.seats[seat].name} is all-in with {self.hand.money(behind)} behind")

    def capped(self, seat: int) -> None:
        """The log says that the seat has reached the table's cap, which settles one that the header omits."""
        if not self.hand.rules.cap:
            self.hand.rules = self.hand.rules._replace(cap=self.live[seat] + self.dead[seat])

    # Cards

    def board(self, cards: Cards, run: int = 0) -> None:
        """The whole board so far, for one run. Its length tells the round."""
        boards = self.hand.boards
        if len(cards) not in BOARD_SIZES[1:] or run > len(boards):
            raise ReadError(f"a board of {len(cards)} cards cannot come here")
        if run == len(boards):
            boards.append(cards)
        elif cards[: len(boards[run])] == boards[run]:
            boards[run] = cards
        else:
            raise ReadError(f"the board changes from {' '.join(boards[run])} to {' '.join(cards)}")
        if run == 0 and len(cards) - 2 > self.round:
            self.round = len(cards) - 2
            self.high = 0
            self.bets = [0] * len(self.seats)

    def more_board(self, cards: Cards) -> None:
        """Only the new cards of the first board."""
        self.board(self.hand.board + cards)

    def know(self, seat: int, cards: Cards) -> None:
        """Hole cards that the log gives, however it came by them."""
        player = self.seats[seat]
        if cards == player.cards:
            return
        if len(set(cards)) < len(cards):
            raise RuleError(f"the card {cards[0]} appears twice")
        player.cards += tuple([card for card in cards if card not in player.cards])
        if len(player.cards) > 2:
            raise ReadError(f"{player.name} has more than two hole cards: {' '.join(player.cards)}")

    def deal(self, seat: int, cards: Cards) -> None:
        self.know(seat, cards)
        self.seats[seat].dealt |= bool(cards)

    def show(self, seat: int, cards: Cards) -> None:
        self.know(seat, cards)
        player = self.seats[seat]
        player.shown = tuple([card for card in player.cards if card in cards or card in player.shown])

    def fold_showing(self, seat: int, cards: Cards) -> None:
        self.fold(seat)
        self.show(seat, cards)

    def muck(self, seat: int, cards: Cards = ()) -> None:
        self.know(seat, cards)
        self.seats[seat].mucked = True

    # Money

    def give_back(self, seat: int, amount: int) -> None:
        self.returns.append(_payment(seat, amount))

    def fee(self, kind: str, amount: int) -> None:
        self.hand.fees.append(_fee(kind, amount))

    def cash_out(self, seat: int, amount: int, fee: int | None = None) -> None:
        """The house buys a player's claim on the pot. The amount is after the fee."""
        self.transfer("cash_out", seat, amount + (fee or 0))
        if fee:
            self.transfer("cash_out_fee", seat, -fee)

    def derive_return(self, *, in_wins: bool = False) -> None:
        """For logs with no line for the uncalled bet. With `in_wins`, it comes out of the winnings."""
        if not self.actions and not in_wins:
            self._return_excess_ante()
        returned = self.uncalled()
        if returned and not self.returns:
            self.returns.append(returned)
            if in_wins:
                self.wins.append(Payment(returned.seat, -returned.amount))

    def _return_excess_ante(self) -> None:
        """The amount is what the log returns beyond the uncalled bet, or else what nobody collects."""
        if self.returns:
            due = self.uncalled()
            posts.return_excess_ante(self, self.returns[0].amount - (due.amount if due else 0))
        else:
            posts.return_excess_ante(self, self.pot() - sum([win.amount for win in self.wins]) - self.fees())

    def infer_rake(self, share: float, *, extra: int = 0) -> None:
        """For sites that state no rake: what is missing from the pot, if the site could have taken it."""
        pot = self.pot()
        rake = pot - sum([win.amount for win in self.wins]) - self.fees()
        self.hand.fees.append(inferred_rake(self.hand, rake, pot, most_rake(self.hand, pot * share + extra)))

    # The result

    def finish(self, *, unique_id: bool = True) -> Hand:
        """The hand, with its key. It has yet to be validated."""
        hand = self.hand
        if not self.posts and not self.actions and not self.wins:
            raise Skipped("never dealt")
        absent = posts.drop_turns_of_all_in_posters(self)
        if any(self.dead):
            positions.post_unpaid_blinds(self)
        if self.returns and self.actions and self.actions[-1][2] == "call":
            positions.cut_call_of_short_blind(self)
        order = positions.order(self)
        if not self.posts_checked:
            posts.check_posts(self, order)
        place = {seat: at for at, seat in enumerate(order)}
        hand.seats = [self.seats[seat] for seat in order]
        hand.posts = [_post(place[seat], kind, live, dead) for seat, kind, live, dead in self.posts]
        hand.actions = [_action(r, place[seat], kind, to, guess) for r, seat, kind, to, guess in self.actions]
        try:
            returns = self._summed(self.returns, place)
            hand.wins = self._summed(self.wins, place)
            for kind, seat, amount in self.transfers:
                hand.transfers.append(Transfer(kind, None if seat is None else place[seat], amount))
        except KeyError as error:
            raise RuleError(f"wrong winner: {self.seats[error.args[0]].name} was not dealt in") from None
        if hand.transfers:
            check_cash_outs(hand, self.pot())
        if len(returns) > 1:
            raise MoneyError("the money does not balance: bets are returned to more than one player")
        hand.returned = returns[0] if returns else None
        if self.owner is not None:
            hand.hero = place.get(self.owner)
        self._tidy_cards({place[seat] for seat in absent})
        hand.key = site_key(hand) if unique_id else hand_key(hand, unique_id=False)
        return hand

    def check_total(self) -> None:
        """Raise unless the stated pot is the one that the betting gives."""
        if self.returns and not self.actions:
            self._return_excess_ante()
        if self.total is not None and self.total != self.pot():
            money = self.hand.money
            raise MoneyError(
                f"the money does not balance: the pot is stated as {money(self.total)},"
                f" but the bets make {money(self.pot())}"
            )

    @staticmethod
    def _summed(payments: list[Payment], place: dict[int, int]) -> list[Payment]:
        if len(payments) == 1:
            [(seat, amount)] = payments
            return [_payment(place[seat], amount)] if amount else []
        sums: dict[int, int] = {}
        for seat, amount in payments:
            sums[place[seat]] = sums.get(place[seat], 0) + amount
        return [Payment(seat, amount) for seat, amount in sorted(sums.items()) if amount]

    def _tidy_cards(self, absent: Set[int] = frozenset()) -> None:
        hand = self.hand
        known = [at for at, seat in enumerate(hand.seats) if seat.dealt or seat.mucked]
        if not known and not absent:
            return
        dealt = [at for at in known if hand.seats[at].dealt]
        if len(dealt) == 1 and hand.hero is None:
            hand.hero = dealt[0]
        mucked = [at for at in known if hand.seats[at].mucked]
        if mucked or absent:
            # Sites also say "mucks" of a hand that folded, won unopposed, or had been shown.
            out = absent | {action.seat for action in hand.actions if action.kind == "fold"}
            for at in mucked:
                seat = hand.seats[at]
                seat.mucked = len(hand.seats) - len(out) > 1 and at not in out and len(seat.shown) < 2
                if seat.mucked and len(seat.cards) == 2 and at in dict(hand.wins):
                    seat.mucked = False
                    self.note_repair("a hand that is said to be mucked won a pot")
            for at in absent:
                hand.seats[at].mucked = True
