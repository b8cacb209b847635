"""A hand as it is being read. Site parsers say what happened; the draft turns it into one form."""

from ..engine.table import uncalled
from ..schema import (
    Action,
    Fee,
    Hand,
    MoneyError,
    Payment,
    Post,
    ReadError,
    RuleError,
    Seat,
    Skipped,
    Transfer,
)
from ..schema.hand import BOARD_SIZES, ActionKind, Cards, PostKind, hand_key


class Draft:
    """Collects a hand in the log's own order. A `seat` here is an index into `seats`, as listed.

    Set the header's facts on `hand` directly, and call `finish` at the end.
    """

    def __init__(self, site: str) -> None:
        self.hand = Hand(site=site, id="", small_blind=0, big_blind=0, seats=[])
        self.seats: list[Seat] = []
        self.index: dict[str, int] = {}
        self.button: int | None = None
        """The button's seat number."""
        self.line = 0
        self.round = 0
        self.high = 0
        self.bets: list[int] = []
        self.live: list[int] = []
        self.dead: list[int] = []
        self.posts: list[Post] = []
        self.actions: list[tuple[int, int, ActionKind, int, bool]] = []
        self.away: set[int] = set()
        """Seats marked as sitting out. They are dealt in only if they post or act."""
        self.returns: list[Payment] = []
        self.wins: list[Payment] = []
        self.transfers: list[Transfer] = []
        self.total: int | None = None
        """The pot as the log states it, fees included and the uncalled bet not."""

    def sit(self, number: int, name: str, stack: int | None) -> int:
        if name in self.index:
            raise ReadError(f"{name} sits twice")
        self.index[name] = seat = len(self.seats)
        self.seats.append(Seat(number, name, stack))
        self.bets.append(0)
        self.live.append(0)
        self.dead.append(0)
        return seat

    def sit_out(self, seat: int) -> None:
        if not self.actions:
            self.away.add(seat)

    def behind(self, seat: int) -> int | None:
        """The chips that a seat has left."""
        stack = self.seats[seat].stack
        return None if stack is None else stack - self.live[seat] - self.dead[seat]

    # Posts

    def post(self, seat: int, kind: PostKind, live: int, dead: int = 0) -> None:
        self.posts.append(Post(seat, kind, live, dead))
        self.bets[seat] += live
        self.live[seat] += live
        self.dead[seat] += dead
        self.high = max(self.high, self.bets[seat])

    def _posted(self, kind: PostKind) -> bool:
        return any(post.kind == kind for post in self.posts)

    def ante(self, seat: int, amount: int) -> None:
        self.post(seat, "ante", 0, amount)

    def small_blind(self, seat: int, amount: int) -> None:
        """The small blind; a later one is a missed blind, and dead."""
        if self.high:
            self.post(seat, "extra", 0, amount)
        else:
            self.post(seat, "small_blind", amount)

    def big_blind(self, seat: int, amount: int) -> None:
        """The big blind; a later one is a newcomer's, and live."""
        self.post(seat, "extra" if self._posted("big_blind") else "big_blind", amount)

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
        self.act(seat, "fold")

    def check(self, seat: int) -> None:
        self.act(seat, "check")

    def call(self, seat: int, added: int) -> None:
        self.act(seat, "call", self.bets[seat] + added)

    def raise_to(self, seat: int, total: int) -> None:
        """A bet or a raise, by its total for the round."""
        self.act(seat, "raise" if self.high else "bet", total)

    def raise_adding(self, seat: int, added: int) -> None:
        """A bet or a raise, by the chips added now."""
        self.raise_to(seat, self.bets[seat] + added)

    def raise_by_to(self, seat: int, step: int, total: int) -> None:
        """A raise that states both figures, which must agree."""
        if total - step != self.high and (self.round or total - step != self.hand.big_blind):
            money = self.hand.money
            raise MoneyError(f"a raise of {money(step)} over {money(self.high)} is not {money(total)}")
        self.raise_to(seat, total)

    def put_in(self, seat: int, added: int) -> None:
        """Chips that the log does not call a call or a raise, as with many all-ins."""
        if self.bets[seat] + added > self.high:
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
        if len(set(cards)) < len(cards):
            raise RuleError(f"the card {cards[0]} appears twice")
        player.cards += tuple([card for card in cards if card not in player.cards])
        if len(player.cards) > 2:
            raise ReadError(f"{player.name} has more than two hole cards: {' '.join(player.cards)}")

    def deal(self, seat: int, cards: Cards) -> None:
        self.know(seat, cards)
        self.seats[seat].dealt = True

    def show(self, seat: int, cards: Cards) -> None:
        self.know(seat, cards)
        player = self.seats[seat]
        player.shown = tuple([card for card in player.cards if card in cards or card in player.shown])

    def muck(self, seat: int, cards: Cards = ()) -> None:
        self.know(seat, cards)
        self.seats[seat].mucked = True

    # Money

    def give_back(self, seat: int, amount: int) -> None:
        self.returns.append(Payment(seat, amount))

    def collect(self, seat: int, amount: int) -> None:
        self.wins.append(Payment(seat, amount))

    def fee(self, kind: str, amount: int) -> None:
        self.hand.fees.append(Fee(kind, amount))

    def transfer(self, kind: str, seat: int | None, amount: int) -> None:
        self.transfers.append(Transfer(kind, seat, amount))

    def uncalled(self) -> Payment | None:
        """The uncalled bet, as the betting gives it."""
        return uncalled(self.live) if len(self.live) > 1 else None

    def pot(self) -> int:
        """The pot as the betting gives it: with house money, and without the uncalled bet."""
        returned = self.uncalled()
        house = sum([amount for _, seat, amount in self.transfers if seat is None])
        return sum(self.live) + sum(self.dead) + house - (returned.amount if returned else 0)

    def derive_return(self, *, in_wins: bool = False) -> None:
        """For logs with no line for the uncalled bet. With `in_wins`, it is taken out of what was collected."""
        returned = self.uncalled()
        if returned and not self.returns:
            self.returns.append(returned)
            if in_wins:
                self.wins.append(Payment(returned.seat, -returned.amount))

    def infer_rake(self, share: float, *, before_flop: bool = False) -> None:
        """For logs that state no rake: what is missing from the pot, if it is at most a share of it."""
        pot = self.pot()
        rake = pot - sum([win.amount for win in self.wins]) - sum([fee.amount or 0 for fee in self.hand.fees])
        if not 0 <= rake <= (pot * share + 1e-6 if self.hand.boards or before_flop else 0):
            raise MoneyError(
                f"the money does not balance: {self.hand.money(rake)} of a pot of {self.hand.money(pot)}"
                " is not collected, and that cannot be the rake"
            )
        self.hand.fees.append(Fee("rake", rake, "inferred"))

    # The result

    def involved(self) -> set[int]:
        """The seats that posted or acted."""
        return {post.seat for post in self.posts} | {action[1] for action in self.actions}

    def _order(self) -> list[int]:
        """The seats dealt in, from the first to act after the flop. The posts outrank the stated button."""
        away = self.away - self.involved() if self.away else ()
        order = [seat for seat in range(len(self.seats)) if seat not in away]
        order.sort(key=lambda seat: self.seats[seat].number)
        blinds = {post.kind: post.seat for post in self.posts}
        first = blinds.get("small_blind", blinds.get("big_blind"))
        if len(order) == 2 and "big_blind" in blinds:
            first = self._first_heads_up(blinds["big_blind"], order)
        if first is None:
            if self.button is None:
                raise ReadError("the hand has no blinds and no button")
            button = self.button
            return sorted(order, key=lambda seat: self.seats[seat].number <= button)
        at = order.index(first)
        return order[at:] + order[:at]

    def _first_heads_up(self, big: int, order: list[int]) -> int:
        small = order[0] + order[1] - big
        opener = next((action[1] for action in self.actions if action[0]), big)
        if self.seats[big].number == self.button and opener == small:
            self.hand.rules = self.hand.rules._replace(button_posts_small_blind=False)
            return small
        return big

    def finish(self, *, unique_id: bool = True) -> Hand:
        """The hand, with its key. It has yet to be validated."""
        hand = self.hand
        if not self.posts and not self.actions and not self.wins:
            raise Skipped("never dealt")
        order = self._order()
        place = {seat: at for at, seat in enumerate(order)}
        hand.seats = [self.seats[seat] for seat in order]
        hand.posts = [Post(place[seat], kind, live, dead) for seat, kind, live, dead in self.posts]
        hand.actions = [Action(r, place[seat], kind, to, guess) for r, seat, kind, to, guess in self.actions]
        try:
            returns = self._summed(self.returns, place)
            hand.wins = self._summed(self.wins, place)
            hand.transfers = [
                t._replace(seat=None if t.seat is None else place[t.seat]) for t in self.transfers
            ]
        except KeyError as error:
            raise RuleError(f"wrong winner: {self.seats[error.args[0]].name} was not dealt in") from None
        if len(returns) > 1:
            raise MoneyError("the money does not balance: bets are returned to more than one player")
        hand.returned = returns[0] if returns else None
        self._tidy_cards()
        hand.key = hand_key(hand, unique_id=unique_id)
        return hand

    def check_total(self) -> None:
        """Raise unless the stated pot is the one that the betting gives."""
        if self.total is not None and self.total != self.pot():
            money = self.hand.money
            raise MoneyError(
                f"the money does not balance: the pot is stated as {money(self.total)},"
                f" but the bets make {money(self.pot())}"
            )

    @staticmethod
    def _summed(payments: list[Payment], place: dict[int, int]) -> list[Payment]:
        sums: dict[int, int] = {}
        for seat, amount in payments:
            sums[place[seat]] = sums.get(place[seat], 0) + amount
        return [Payment(seat, amount) for seat, amount in sorted(sums.items()) if amount]

    def _tidy_cards(self) -> None:
        hand = self.hand
        dealt = [at for at, seat in enumerate(hand.seats) if seat.dealt]
        if len(dealt) == 1 and hand.hero is None:
            hand.hero = dealt[0]
        mucked = [at for at, seat in enumerate(hand.seats) if seat.mucked]
        if mucked:
            # Sites also say "mucks" of a hand that folded, won unopposed, or had been shown.
            remaining = hand.remaining()
            for at in mucked:
                seat = hand.seats[at]
                seat.mucked = len(remaining) > 1 and at in remaining and len(seat.shown) < 2
