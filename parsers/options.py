"""What the user can say about how logs are read."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from ..schema import Hand, Skipped
from .filters import moment


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """Filters, and facts that a log may leave out."""

    since: str | None = None
    """The first day or time to keep, as 2024-01-31 or 2024-01-31T18:00. `until` is the last, included."""
    until: str | None = None
    stakes: tuple[Decimal, ...] = ()
    """The big blinds to keep, in units of the currency."""
    table_size: tuple[int, ...] = ()
    only_site: tuple[str, ...] = ()
    site: str | None = None
    """The site of logs that name none."""
    hero: str | None = None
    """The logs' owner."""
    aliases: Path | None = None
    """A CSV of site,name,person that joins accounts."""
    game: Path | None = None
    """An ACPC game definition, for the blinds and stacks of dealer logs."""

    def __post_init__(self) -> None:
        for name in ("since", "until"):
            if given := getattr(self, name):
                object.__setattr__(self, name, moment(str(given)))

    def keeps(self, hand: Hand) -> bool:
        """Whether a hand passes the filters; its header is enough. With no time, it fails those on time."""
        time = hand.time
        if self.since and (time is None or time < self.since):
            return False
        if self.until and (time is None or time[: len(self.until)] > self.until):
            return False
        if self.stakes and hand.money(hand.big_blind) not in self.stakes:
            return False
        if self.table_size and (hand.table_size or len(hand.seats)) not in self.table_size:
            return False
        return not self.only_site or hand.site.casefold() in [name.casefold() for name in self.only_site]

    def check(self, hand: Hand) -> None:
        """Raise Skipped for a hand that the filters leave out."""
        if not self.keeps(hand):
            raise Skipped("filtered out")
