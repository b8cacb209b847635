"""Hands as arrays to learn from. A *line* is what one seat did in one hand."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine import decisions
from ..engine.cards import HOLDING_INDEX
from ..engine.kinds import CALLS, FOLDS, RAISES, kind_of
from ..engine.stats.history import Played
from ..engine.strength.evaluator import BEST_RANK, card_mask, hand_rank
from ..parsers.format import site_key
from ..schema import Hand
from ..schema.hand import Cards, hand_key, play_key
from .features import FEATURES, features
from .features.situation import stack_behind
from .forest import Floats
from .paper.model import PAPER_CLASSES, paper_class
from .sizes import NO_SIZE, Stakes, measure, spot_of
from .training_domain import LIMITS

HIDDEN = -1
_PAPER_INDEX = {name: at for at, name in enumerate(PAPER_CLASSES)} | {"fold": -1}


CV_FOLDS = 5
"""For cross-validation, by hand."""
NOBODY = 0
"""The number of every anonymous player."""


class Role(NamedTuple):
    """How a line is to be used."""

    who: int
    """The player's number."""
    in_pool: bool
    """Whether the line is part of a fair sample of everyone but the logs' owner."""


LINE = np.dtype(
    [
        ("who", "i4"),
        ("in_pool", "?"),
        ("hand", "u8"),  # its `hand_fingerprint`
        ("cv_fold", "i4"),
        ("holding", "i8"),  # an index into HOLDINGS, or HIDDEN
        ("showdown", "?"),
        ("dead", "i8"),  # the mask of the cards that are known to be elsewhere
        ("best", "i8"),  # the best rank that the hand can have had
        ("limit", "i1"),
        ("seats", "i1"),
        ("stack", "f4"),  # effective, in big blinds, as is the ante
        ("ante", "f4"),
    ]
)
DECISION = np.dtype(
    [
        ("line", "i8"),
        ("round", "i8"),
        ("action", "i8"),
        ("spot", "i8"),
        ("size_class", "i8"),  # NO_SIZE unless the player chose a size
        ("size", "f4"),
        ("paper", "i8"),
        ("total", "i8"),  # of a raise
        ("stakes", "i8", len(Stakes._fields)),
    ]
)


@dataclass(frozen=True)
class Examples:
    rows: Floats
    """(decisions, features). The `CARD_FEATURES` of a hidden holding are filled in as it is inferred."""
    decisions: np.ndarray
    lines: np.ndarray
    boards: list[Cards]
    """For each line."""

    def of_lines(self, field: str) -> NDArray:
        """A field of `LINE`, for each decision."""
        return self.lines[field][self.decisions["line"]]

    def take(self, kept: NDArray[np.bool_]) -> "Examples":
        """A copy with only some of the lines."""
        chosen = kept[self.decisions["line"]]
        decisions = self.decisions[chosen]
        decisions["line"] = (np.cumsum(kept) - 1)[decisions["line"]]
        return Examples(self.rows[chosen], decisions, self.lines[kept], list(compress(self.boards, kept)))


def join_examples(parts: Sequence[Examples]) -> Examples:
    """The lines of all the parts, in turn."""
    decisions = np.concatenate([part.decisions for part in parts])
    firsts = np.cumsum([0, *[len(part.lines) for part in parts[:-1]]])
    decisions["line"] += np.repeat(firsts, [len(part.decisions) for part in parts])
    rows, lines = np.concatenate([p.rows for p in parts]), np.concatenate([p.lines for p in parts])
    return Examples(rows, decisions, lines, [board for part in parts for board in part.boards])


def hand_fingerprint(hand: Hand) -> int:
    """A short hash of a hand. Given a board, it is the same in every log, whichever cards that log shows."""
    # Without one, two hands of the same number may differ only in their hole cards, which the key has.
    # Stored clones know a site's own hands by its number alone, also where the key has the table too.
    key = "" if hand.board else hand_key(hand) if hand.key == site_key(hand) else hand.key
    text = f"{hand.id} {play_key(hand)} {key}"
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def fair_holding(hand: Hand, seat: int) -> int:
    """The seat's holding, or HIDDEN. Cards shown by choice count as hidden: people pick which to show."""
    cards = hand.seats[seat].cards
    return HOLDING_INDEX[cards] if len(cards) == 2 and hand.seen(seat) != "free" else HIDDEN


def _best_possible(hand: Hand, seat: int, remaining: list[int]) -> int:
    """A hand that lost a showdown unseen was no better than the winner's."""
    winners = {win.seat for win in hand.wins}
    if seat not in remaining or seat in winners or not winners or len(hand.board) < 5:
        return BEST_RANK
    shown = [hand.seats[winner].cards for winner in winners]
    return max([hand_rank(cards + hand.board) if len(cards) == 2 else BEST_RANK for cards in shown])


class Collector:
    """Gathers lines a hand at a time, without keeping the hands."""

    def __init__(self) -> None:
        self._rows = array("f")
        self._decisions: list[tuple] = []
        self._lines: list[tuple] = []
        self._boards: list[Cards] = []

    def add(self, played: Played, roles: Mapping[int, Role]) -> None:
        """Take the lines of the seats that have a role."""
        hand = played.hand
        remaining, fingerprint = hand.remaining(), hand_fingerprint(hand)
        ante = sum([post.dead for post in hand.posts if post.kind == "ante"]) / len(hand.seats)
        known = card_mask([*hand.board, *[card for seat in hand.seats for card in seat.cards]])
        lines: dict[int, int] = {}
        for view, action in decisions(hand, played.counts):
            seat = view.seat
            if seat not in roles:
                continue
            if seat not in lines:
                lines[seat] = len(self._lines)
                holding = fair_holding(hand, seat)
                showdown = len(remaining) > 1 and seat in remaining
                best = _best_possible(hand, seat, remaining) if holding == HIDDEN else BEST_RANK
                dead = known ^ card_mask(hand.seats[seat].cards)
                stacks = [stack_behind(view, stack) for stack in view.setup.stacks]
                stack = min(stacks.pop(seat), max(stacks)) / hand.big_blind
                game = list(LIMITS).index(hand.rules.limit), len(hand.seats), stack, ante / hand.big_blind
                self._lines.append(
                    (*roles[seat], fingerprint, fingerprint % CV_FOLDS, holding, showdown, dead, best, *game)
                )
                self._boards.append(hand.board)
            row, kind = features(view), kind_of(action)
            spot = spot_of(row)
            chosen = kind == RAISES and 0 < view.min_raise < view.max_raise
            size = measure(view, spot, action.amount) if chosen else (NO_SIZE, 0.0)
            # A model neither folds for free nor makes a raise that nobody can call.
            if (kind == FOLDS and not view.to_call) or (kind == RAISES and not view.can_raise):
                kind = CALLS
            paper = _PAPER_INDEX[paper_class(view, action)]
            money = action.amount, Stakes.of(view)
            self._decisions.append((lines[seat], view.round, kind, spot, *size, paper, *money))
            self._rows.frombytes(row.tobytes())

    def examples(self) -> Examples:
        rows = np.frombuffer(self._rows, dtype=np.float32).reshape(-1, len(FEATURES))
        return Examples(rows, np.array(self._decisions, DECISION), np.array(self._lines, LINE), self._boards)
