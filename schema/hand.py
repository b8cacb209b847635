"""The one record of a hand, whether it was parsed or played.

Money is in integers: `10 ** hand.scale` of them make one unit of the currency. A `seat` is an index into
`hand.seats`. A card is two letters, such as "Ad" or "Tc".
"""

from dataclasses import dataclass, field
from decimal import Decimal
from hashlib import blake2b
from typing import Literal, NamedTuple

Cards = tuple[str, ...]
Limit = Literal["no", "pot", "fixed"]
ActionKind = Literal["fold", "check", "call", "bet", "raise"]
PostKind = Literal["ante", "small_blind", "big_blind", "straddle", "extra"]
TransferKind = Literal[
    "drop", "cash_out", "cash_out_fee", "pot_kept", "insurance", "bounty", "bonus", "adjustment"
]
Seen = Literal["hidden", "dealt", "showdown", "free", "one", "mucked"]

ROUNDS = ("preflop", "flop", "turn", "river")
BOARD_SIZES = (0, 3, 4, 5)


class Rules(NamedTuple):
    """Where tables differ. The defaults are those of an ordinary online no-limit table."""

    limit: Limit = "no"
    bet_sizes: tuple[int, ...] = ()
    """Fixed limit: the bet of each round. Empty means one, one, two and two big blinds."""
    max_raises: tuple[int, ...] = ()
    """Bets and raises allowed in each round, the blinds not counted. Empty means no cap."""
    cap: int | None = None
    """The most that a player can put into a hand; one who reaches it is all-in."""
    button_posts_small_blind: bool = True
    """Heads-up. When false, the button posts the big blind and acts last in every round."""
    short_all_in_reopens: bool = False
    """Whether an all-in of less than a full raise lets those who have acted raise again."""
    short_raise_may_cover: bool = False
    """Whether less than a full raise is legal when it puts every opponent all-in."""
    straddle_sets_raise: bool = True
    """Whether the least raise over a straddle is the straddle, rather than the big blind."""
    chip: int = 1
    """The smallest chip. Those that a split pot leaves over go to the first winner left of the button."""
    any_raise_size: bool = False
    """Whether the dealer takes any raise above the bet. Agents are still offered only the usual sizes."""


@dataclass(slots=True)
class Seat:
    """A player who was dealt in."""

    number: int
    name: str
    stack: int | None
    """Chips before any post; None when the log does not say."""
    cards: Cards = ()
    """Every hole card that is known: none, one or two."""
    dealt: bool = False
    """Whether the log gives the cards with the deal, and so whatever the player went on to do."""
    shown: Cards = ()
    """The cards that the table saw."""
    mucked: bool = False
    """Whether the player gave up at the showdown, or forfeited by being absent when all-in from a post."""
    anonymous: bool = False
    """Whether the name lasts only a hand or an evening, and so is not a person's."""
    account: str | None = None
    """The site's own id for the player, where it has one besides the name."""


class Post(NamedTuple):
    """Money put in before the deal. Only the live part counts toward a call.

    An `extra` post (a newcomer's, or a missed blind) does not move the start of the action.
    """

    seat: int
    kind: PostKind
    live: int
    dead: int = 0


class Action(NamedTuple):
    """A decision. `amount` is the player's total for the round after a call, bet or raise, else 0."""

    round: int
    seat: int
    kind: ActionKind
    amount: int = 0
    inferred: bool = False


class Payment(NamedTuple):
    """Chips that go from the middle to a seat."""

    seat: int
    amount: int


class Fee(NamedTuple):
    """Money that the house takes from the pot, such as `rake` or `jackpot`. An unknown one has no amount."""

    kind: str
    amount: int | None
    source: Literal["stated", "inferred", "unknown"] = "stated"


class Transfer(NamedTuple):
    """Money from outside the betting: to a seat (from it, when negative), or into the pot if seat is None.

    A `drop` is the house's gift to the pot, and `pot_kept` is what it keeps after a cash-out.
    """

    kind: TransferKind
    seat: int | None
    amount: int


@dataclass(slots=True, kw_only=True)
class Hand:
    """One hand of Texas hold'em."""

    site: str
    id: str
    """The site's own number for the hand. It need not be unique."""
    key: str = ""
    """Identifies the hand across files; see `hand_key`."""
    time: str | None = None
    """As logged, in the form 2024-01-31T23:59:59."""
    zone: str | None = None
    table: str | None = None
    table_size: int | None = None
    tournament: str | None = None
    currency: str | None = None
    """An ISO code, `play`, `chips` in a tournament, or None when the log names none."""
    scale: int = 2
    small_blind: int
    big_blind: int
    rules: Rules = field(default_factory=Rules)
    seats: list[Seat]
    """In the order of play after the flop: the button, or the last seat before a dead one, is last."""
    hero: int | None = None
    """The seat of the log's owner."""
    posts: list[Post] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    boards: list[Cards] = field(default_factory=list)
    """One for each time that the hand was run, shared cards repeated; none if it ended before the flop."""
    returned: Payment | None = None
    """The uncalled bet. It is never part of `wins`, whatever the site's own habit."""
    wins: list[Payment] = field(default_factory=list)
    """What was collected, after fees."""
    payout: Literal["stated", "derived", "unknown"] = "stated"
    """Whether `wins` comes from the log, was worked out from the play, or cannot be known."""
    fees: list[Fee] = field(default_factory=list)
    transfers: list[Transfer] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    """Each thing that had to be mended to read the hand."""
    lines: list[int] = field(default_factory=list, compare=False, repr=False)
    """The line of each action in its file, for error messages. It is not stored."""

    @property
    def board(self) -> Cards:
        """The first board."""
        return self.boards[0] if self.boards else ()

    def money(self, amount: int) -> Decimal:
        """An amount in units of the currency."""
        return Decimal(amount).scaleb(-self.scale)

    def paid(self) -> list[int]:
        """What each seat put in, the uncalled bet included."""
        paid = [0] * len(self.seats)
        bets = paid.copy()
        for post in self.posts:
            paid[post.seat] += post.live + post.dead
            bets[post.seat] += post.live
        current = 0
        for round, seat, _, amount, _ in self.actions:
            if amount:
                if round != current:
                    current, bets = round, [0] * len(paid)
                paid[seat] += amount - bets[seat]
                bets[seat] = amount
        return paid

    def remaining(self) -> list[int]:
        """The seats that never folded, nor mucked before the river. Two or more make a showdown."""
        folded = {action.seat for action in self.actions if action.kind == "fold"}
        if len(folded) < len(self.seats) - 1 and len(self.board) < 5:
            folded.update([at for at, seat in enumerate(self.seats) if seat.mucked])
        return [seat for seat in range(len(self.seats)) if seat not in folded]

    def nets(self) -> list[int | None]:
        """What each seat won or lost; None where the log does not determine it."""
        nets = [-amount for amount in self.paid()]
        if self.returned:
            nets[self.returned.seat] += self.returned.amount
        for seat, amount in self.wins:
            nets[seat] += amount
        for _, seat, amount in self.transfers:
            if seat is not None:
                nets[seat] += amount
        unknown = self.remaining() if self.payout == "unknown" else ()
        return [None if seat in unknown else net for seat, net in enumerate(nets)]

    def seen(self, seat: int) -> Seen:
        """How a seat's cards became known, or that they were mucked or stayed hidden."""
        player = self.seats[seat]
        if player.dealt:
            return "dealt"
        if player.mucked:
            return "mucked"
        if len(player.cards) < 2:
            return "one" if player.cards else "hidden"
        remaining = self.remaining()
        return "showdown" if len(remaining) > 1 and seat in remaining else "free"


def _digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).hexdigest()


def _play(hand: Hand) -> str:
    # Amounts are taken to one scale, so that two formats of one hand agree.
    unit = 10 ** (18 - hand.scale)
    betting = "".join([f"{action.seat}{action.kind}{action.amount * unit}" for action in hand.actions])
    return "\0".join([*[seat.name for seat in hand.seats], *hand.board, betting])


def play_key(hand: Hand) -> str:
    """A hash of the names, board and betting: what every copy of a hand must agree on."""
    return _digest(_play(hand))


def hand_key(hand: Hand, *, unique_id: bool = True) -> str:
    """A stable hash of the site and id; where ids repeat, also of the names, cards and betting."""
    if unique_id:
        return _digest(hand.site, hand.id)
    return _digest(hand.site, hand.id, _play(hand), *["".join(sorted(seat.cards)) for seat in hand.seats])
