"""The game that a table deals: stakes, stacks and house rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..schema import Post, Rules, UsageError
from ..schema.hand import Limit, PostKind
from .stats.counts import STRANGER, Counts
from .view import Setup


def standard_rules(limit: Limit) -> Rules:
    """The usual rules for a limit. Fixed limit is capped at four bets a round, the big blind being one."""
    return Rules(limit, max_raises=(3, 4, 4, 4) if limit == "fixed" else ())


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    """Amounts are in chips. Stacks are restored for every hand."""

    small_blind: int = 50
    big_blind: int = 100
    stack: int = 10_000
    ante: int = 0
    straddle: int = 0
    """Posted by the seat after the big blind, when there are three or more."""
    rake: float = 0.0
    """The share of a pot that is taken once there is a flop, rounded down."""
    rake_cap: int | None = None
    rules: Rules = field(default_factory=Rules)
    muck: bool = True
    """Whether a beaten hand is thrown away unseen at a showdown without an all-in."""

    def __post_init__(self) -> None:
        if not 0 <= self.small_blind <= self.big_blind or self.big_blind <= 0 or self.stack <= 0:
            raise UsageError("the stack and the big blind must be above zero, and the small blind no larger")
        if self.ante < 0 or not 0 <= self.rake < 1 or (self.rake_cap or 0) < 0:
            raise UsageError("the ante and the rake cannot be negative, and the rake must be under 100%")
        if self.straddle and self.straddle <= self.big_blind:
            raise UsageError("a straddle must be larger than the big blind")

    def setup(
        self,
        names: Sequence[str],
        counts: Sequence[Counts] | None = None,
        stacks: Sequence[int] | None = None,
    ) -> Setup:
        """Seat the players, the button last, and post for them."""
        seats = len(names)
        if not 2 <= seats <= 10:
            raise UsageError(f"a table seats 2 to 10 players, not {seats}")
        stacks = (self.stack,) * seats if stacks is None else tuple(stacks)
        counts = (STRANGER,) * seats if counts is None else tuple(counts)
        posts = self._posts(stacks)
        blinds = self.small_blind, self.big_blind
        return Setup(tuple(names), stacks, *blinds, posts, self.rules, counts, 0, self.rake, self.rake_cap)

    @lru_cache(maxsize=16)  # noqa: B019 (a game is a few numbers, and a match asks for every hand)
    def _posts(self, stacks: tuple[int, ...]) -> tuple[Post, ...]:
        seats = len(stacks)
        antes = [min(self.ante, stack) for stack in stacks]
        posts = [Post(seat, "ante", 0, ante) for seat, ante in enumerate(antes) if ante]
        small, big = (1, 0) if seats == 2 and self.rules.button_posts_small_blind else (0, 1)
        blinds: list[tuple[int, PostKind, int]] = [
            (small, "small_blind", self.small_blind),
            (big, "big_blind", self.big_blind),
        ]
        if self.straddle and seats > 2 and stacks[2] - antes[2] >= self.straddle:
            blinds.append((2, "straddle", self.straddle))
        posts += [Post(seat, kind, min(due, stacks[seat] - antes[seat])) for seat, kind, due in blinds]
        return tuple(posts)

    def rake_on(self, pot: int, round: int) -> int:
        """The rake on a pot that was won in a round."""
        if not self.rake or round == 0:
            return 0
        rake = int(pot * self.rake + 1e-9)
        return rake if self.rake_cap is None else min(rake, self.rake_cap)


@dataclass(frozen=True, slots=True, kw_only=True)
class TableOptions:
    """Changes to a game as a user gives them, in big blinds. None leaves the game as it is."""

    limit: Limit | None = None
    stack: float | None = None
    ante: float | None = None
    straddle: bool = False
    rake: float = 0.0
    rake_cap: float | None = None

    def apply(self, game: Game) -> Game:
        def chips(big_blinds: float) -> int:
            if not abs(big_blinds) < 1e9:
                raise UsageError(f"{big_blinds} big blinds is more than a table takes")
            return round(big_blinds * game.big_blind)

        return replace(
            game,
            rules=game.rules if self.limit is None else standard_rules(self.limit),
            stack=game.stack if self.stack is None else chips(self.stack),
            ante=game.ante if self.ante is None else chips(self.ante),
            straddle=2 * game.big_blind if self.straddle else game.straddle,
            rake=self.rake or game.rake,
            rake_cap=game.rake_cap if self.rake_cap is None else chips(self.rake_cap),
        )
