"""Positions, and the opportunities that trackers count: 3-bets, steals, barrels, showdowns and the like."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ...schema import Action, Hand, Post
from ..table import Table

POSITIONS = ("UTG", "UTG+1", "UTG+2", "UTG+3", "UTG+4", "UTG+5", "LJ", "HJ", "CO", "BTN", "SB", "BB")
"""In the order of play before the flop."""

CORE_STATISTICS = {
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
"""The key and the label of the rates that every stored profile has."""

STATISTICS = CORE_STATISTICS | {
    "limp": "Limp",
    "cold_call": "Cold call",
    "squeeze": "Squeeze",
    "four_bet": "4-bet",
    "fold_to_four_bet": "Fold to 4-bet",
    "donk_bet": "Donk bet",
    "check_raise": "Check-raise",
    "turn_barrel": "Turn barrel",
    "fold_to_turn_barrel": "Fold to turn barrel",
    "river_barrel": "River barrel",
    "fold_to_river_barrel": "Fold to river barrel",
    "river_raise": "River raise",
}
"""The key and the label of every rate."""
_BARRELS = {1: "c_bet", 2: "turn_barrel", 3: "river_barrel"}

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


_positions = lru_cache(maxsize=1024)(positions)


def chances(hand: Hand, table: Table, against: int | None = None) -> list[Chances]:
    """Each seat's opportunities in a valid hand, given the table that `replay` returned.

    With a seat to be `against`, an answer to a bet counts only if the bet was that seat's, and any other
    opportunity only while that seat has not folded.
    """
    walk = _Walk(hand, table, against)
    aggressor = walk.preflop()
    if hand.boards:
        saw_flop = [seat for seat in range(len(hand.seats)) if seat not in walk.folded]
        for round in _BARRELS:
            aggressor = walk.postflop(round, aggressor)
        if against is None or against in saw_flop:
            walk.showdown(saw_flop)
    return walk.seats


class _Walk:
    """Goes through a hand's rounds in order, and notes each seat's opportunities."""

    def __init__(self, hand: Hand, table: Table, against: int | None) -> None:
        self.hand, self.table, self.against = hand, table, against
        self.seats: list[Chances] = [{} for _ in hand.seats]
        self.folded: set[int] = set()
        self._rounds: list[list[tuple[Action, bool]]] = [[], [], [], []]
        for pair in zip(hand.actions, table.could_raise, strict=True):
            self._rounds[pair[0].round].append(pair)

    def _note(self, action: Action, name: str, taken: bool, bettor: int | None = None) -> None:
        """A hand is one opportunity at most, which is taken if it ever is."""
        against = self.against
        if against is not None and (against in self.folded if bettor is None else bettor != against):
            return
        if not action.inferred:
            found = self.seats[action.seat]
            found[name] = taken or found.get(name, False)

    def preflop(self) -> int | None:
        """Returns the last raiser."""
        note, posts = self._note, self.hand.posts
        position = _positions(len(self.seats), tuple(posts))
        blinds = {post.seat for post in posts if post.kind in ("small_blind", "big_blind")}
        invested = {post.seat for post in posts if post.live}
        raisers: list[int] = []
        entered = raise_called = stolen = False
        for (action, could_raise), to_call in zip(self._rounds[0], self.table.calls, strict=False):
            _, seat, kind, _, _ = action
            raised, called, folded = kind == "raise" or kind == "bet", kind == "call", kind == "fold"
            may_raise, last = could_raise or raised, raisers[-1] if raisers else None
            note(action, "vpip", raised or called)
            if may_raise:
                note(action, "pfr", raised)
            if last is None:
                if to_call:
                    note(action, "limp", called)
                if not entered and could_raise and position[seat] in ("CO", "BTN", "SB"):
                    note(action, "steal", stolen := raised)
            elif seat not in invested:
                note(action, "cold_call", called, last)
            if len(raisers) == 1:
                if may_raise:
                    note(action, "three_bet", raised, last)
                    if raise_called:
                        note(action, "squeeze", raised, last)
                if stolen and not entered and seat in blinds:
                    note(action, "blind_defence", not folded, last)
                raise_called |= called
            elif len(raisers) == 2:
                if may_raise:
                    note(action, "four_bet", raised, last)
                if seat == raisers[0]:
                    note(action, "fold_to_three_bet", folded, last)
            elif len(raisers) == 3 and seat == raisers[1]:
                note(action, "fold_to_four_bet", folded, last)
            if raised:
                raisers.append(seat)
            if folded:
                self.folded.add(seat)
            invested.add(seat)
            entered |= called or kind == "check"  # a newcomer who posted is in with a check
        return raisers[-1] if raisers else None

    def postflop(self, round: int, aggressor: int | None) -> int | None:
        """`aggressor` raised last before the flop and has bet ever since. Returns them if they go on."""
        note, barrel, actions = self._note, _BARRELS[round], self._rounds[round]
        bettors: list[int] = []
        checked: set[int] = set()
        # One who is all-in has no turn, so a bet into them is no donk bet.
        to_come = round == 1 and any(action.seat == aggressor for action, _ in actions)
        for action, could_raise in actions:
            _, seat, kind, _, _ = action
            raised = kind == "raise" or kind == "bet"
            if not bettors:
                if seat == aggressor:
                    to_come = False
                    if could_raise:
                        note(action, barrel, raised)
                elif to_come and could_raise:
                    note(action, "donk_bet", raised, aggressor)
            else:
                if bettors == [aggressor]:
                    note(action, f"fold_to_{barrel}", kind == "fold", aggressor)
                if could_raise or raised:
                    if seat in checked:
                        note(action, "check_raise", raised, bettors[-1])
                    if round == 3 and len(bettors) == 1:
                        note(action, "river_raise", raised, bettors[0])
                checked.discard(seat)
            if raised:
                bettors.append(seat)
            elif kind == "check":
                checked.add(seat)
            elif kind == "fold":
                self.folded.add(seat)
        return aggressor if bettors == [aggressor] else None

    def showdown(self, saw_flop: list[int]) -> None:
        remaining = [seat for seat in saw_flop if not self.table.folded[seat]]
        winners = {win.seat for win in self.hand.wins}
        for seat in saw_flop:
            went = self.seats[seat]["went_to_showdown"] = len(remaining) > 1 and seat in remaining
            if went and self.hand.payout != "unknown" and self.against not in self.folded:
                self.seats[seat]["won_at_showdown"] = seat in winners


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
