"""Positions, and the opportunities that trackers count: 3-bets, steals, continuation bets and showdowns."""

from collections import Counter
from collections.abc import Sequence

from ...schema import Hand, Post
from ..table import Table

POSITIONS = ("UTG", "UTG+1", "UTG+2", "UTG+3", "UTG+4", "UTG+5", "LJ", "HJ", "CO", "BTN", "SB", "BB")
"""In the order of play before the flop."""

STATISTICS = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "fold_to_three_bet": "Fold to 3-bet",
    "steal": "Steal",
    "blind_defence": "Blind defence",
    "c_bet": "C-bet",
    "fold_to_c_bet": "Fold to c-bet",
    "went_to_showdown": "Went to showdown",
    "won_at_showdown": "Won at showdown",
}
"""The key and the label of each rate."""

Chances = dict[str, bool]
"""For each statistic for which a seat had an opportunity in a hand, whether it took it."""


def positions(seats: int, posts: Sequence[Post]) -> list[str]:
    """Each seat's position. Heads-up there are only the button and the big blind."""
    names = [""] * seats
    for post in posts:
        if post.kind == "big_blind":
            names[post.seat] = "BB"
        elif post.kind == "small_blind":
            names[post.seat] = "BTN" if post.seat == seats - 1 else "SB"
    others = [seat for seat in range(seats) if not names[seat]]
    late = [name for name in ("BTN", "CO", "HJ", "LJ") if name not in names]
    for at, seat in enumerate(others):
        from_end = len(others) - 1 - at
        early = from_end >= len(late) or (at == 0 and late[from_end] == "LJ")
        names[seat] = POSITIONS[at] if early else late[from_end]
    return names


def chances(hand: Hand, table: Table) -> list[Chances]:
    """Each seat's opportunities in a valid hand, given the table that `replay` returned."""
    seats: list[Chances] = [{} for _ in hand.seats]
    for found, counts in zip(seats, table.counts(), strict=True):
        if counts.vpip_chances:
            found["vpip"] = bool(counts.vpips)
        if counts.pfr_chances:
            found["pfr"] = bool(counts.pfrs)
    raiser = _before_the_flop(hand, table, seats)
    _on_the_flop(hand, table, seats, raiser)
    if hand.boards:
        gone = {action.seat for action in hand.actions if action.kind == "fold" and action.round == 0}
        showdown = table.folded.count(False) > 1
        winners = {win.seat for win in hand.wins}
        for seat, found in enumerate(seats):
            if seat not in gone:
                found["went_to_showdown"] = showdown and not table.folded[seat]
                if found["went_to_showdown"] and hand.payout != "unknown":
                    found["won_at_showdown"] = seat in winners
    return seats


def _before_the_flop(hand: Hand, table: Table, seats: list[Chances]) -> int | None:
    """Note the preflop opportunities, and return the last raiser."""
    position = positions(len(seats), hand.posts)
    blinds = {post.seat for post in hand.posts if post.kind in ("small_blind", "big_blind")}
    raisers: list[int] = []
    called = stolen = False
    for (round, seat, kind, _, inferred), could_raise in zip(hand.actions, table.could_raise, strict=True):
        if round:
            break
        found = {} if inferred else seats[seat]
        raised = kind == "raise" or kind == "bet"
        if not raisers and not called and could_raise and position[seat] in ("CO", "BTN", "SB"):
            found["steal"] = stolen = raised
        elif len(raisers) == 1:
            if could_raise or raised:
                found.setdefault("three_bet", raised)
            if stolen and not called and seat in blinds:
                found.setdefault("blind_defence", kind != "fold")
        elif len(raisers) == 2 and seat == raisers[0]:
            found.setdefault("fold_to_three_bet", kind == "fold")
        if raised:
            raisers.append(seat)
        called |= kind in ("call", "check")  # a newcomer who posted is in with a check
    return raisers[-1] if raisers else None


def _on_the_flop(hand: Hand, table: Table, seats: list[Chances], raiser: int | None) -> None:
    continued = False
    for (round, seat, kind, _, inferred), could_raise in zip(hand.actions, table.could_raise, strict=True):
        if round != 1:
            continue
        found = {} if inferred else seats[seat]
        if continued:
            found["fold_to_c_bet"] = kind == "fold"
        elif seat == raiser and could_raise:
            found["c_bet"] = continued = kind == "bet"
            continue
        if kind == "bet" or kind == "raise":
            return


class Tally:
    """Opportunities added up over many hands."""

    def __init__(self) -> None:
        self.chances: Counter[str] = Counter()
        self.taken: Counter[str] = Counter()

    def add(self, found: Chances) -> None:
        for name, taken in found.items():
            self.chances[name] += 1
            self.taken[name] += taken

    def rate(self, name: str) -> float | None:
        """The share of a statistic's opportunities that were taken; None without any."""
        return self.taken[name] / self.chances[name] if self.chances[name] else None
