"""What a log has said of a hand so far."""

from ...engine.game import standard_rules
from ...engine.table import uncalled
from ...schema import Hand, Payment, Post, ReadError, Seat, Transfer
from ...schema.hand import ActionKind, Limit, TransferKind

_RULES = {limit: standard_rules(limit) for limit in ("no", "pot", "fixed")}


class HandState:
    """The seats, posts, actions and payments read so far. A `seat` is an index into `seats`, as listed."""

    def __init__(self, site: str) -> None:
        self.hand = Hand(site=site, id="", small_blind=0, big_blind=0, rules=_RULES["no"], seats=[])
        self.seats: list[Seat] = []
        self.index: dict[str, int] = {}
        self.button: int | None = None
        """The button's seat number."""
        self.owner: int | None = None
        """The owner's seat, for logs that give the cards of others with the deal too."""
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
        self.unknown_lines: list[ReadError] = []
        """Lines that were taken for notices. If the hand then fails, the first is given as the reason."""
        self.total: int | None = None
        """The pot as the log states it, fees included and the uncalled bet not."""

    def stakes(self, limit: Limit, low: int, high: int, cap: int | None = None) -> None:
        """The stakes as headers give them: the blinds, or in fixed limit the two bets."""
        hand = self.hand
        hand.rules = _RULES[limit]._replace(cap=cap) if cap else _RULES[limit]
        hand.small_blind, hand.big_blind = (low // 2, low) if limit == "fixed" else (low, high)

    def sit(self, number: int, name: str, stack: int | None) -> int:
        if name in self.index:
            raise ReadError(f"{name} sits twice")
        self.index[name] = seat = len(self.seats)
        self.seats.append(Seat(number, name, stack))
        self.bets.append(0)
        self.live.append(0)
        self.dead.append(0)
        return seat

    def note_repair(self, repair: str) -> None:
        """Count a repair, once for the hand."""
        if repair not in self.hand.repairs:
            self.hand.repairs.append(repair)

    def behind(self, seat: int) -> int | None:
        """The chips that a seat has left."""
        stack = self.seats[seat].stack
        return None if stack is None else stack - self.live[seat] - self.dead[seat]

    def involved(self) -> set[int]:
        """The seats that posted or acted."""
        return {post.seat for post in self.posts} | {action[1] for action in self.actions}

    def fees(self) -> int:
        return sum([fee.amount or 0 for fee in self.hand.fees])

    def collect(self, seat: int, amount: int) -> None:
        if amount:
            self.wins.append(Payment(seat, amount))

    def transfer(self, kind: TransferKind, seat: int | None, amount: int) -> None:
        self.transfers.append(Transfer(kind, seat, amount))

    def uncalled(self) -> Payment | None:
        """The uncalled bet, as the betting gives it."""
        return uncalled(self.live) if len(self.live) > 1 else None

    def pot(self) -> int:
        """The pot as the betting gives it: with house money, and without the uncalled bet."""
        returned = self.uncalled()
        house = sum([amount for _, seat, amount in self.transfers if seat is None]) if self.transfers else 0
        return sum(self.live) + sum(self.dead) + house - (returned.amount if returned else 0)
