"""A player's range: a weight for each of the 1,326 holdings, narrowed by Bayes' rule as a hand goes on."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..schema import UsageError
from ..schema.hand import Cards
from .cards import CLASSES, HOLDING_CARDS, HOLDING_CLASS, HOLDING_INDEX, HOLDINGS, RANKS, possible
from .strength.kinds import KINDS, hand_kinds
from .strength.preflop import preflop_column
from .strength.range_equity import equities_against

_HIGH, _LOW = (HOLDING_CARDS // 4).T
_SUITED = HOLDING_CARDS[:, 0] % 4 == HOLDING_CARDS[:, 1] % 4
_RUN_OUTS = 50_000  # before the flop; 95% of equities are then within 0.005
_CLASS = rf"([{RANKS}])([{RANKS}])([SO]?)"


class RangeTracker:
    """What one player may hold. Arrays follow `cards.HOLDINGS`.

    It takes likelihoods and not an agent, so that models, agents and pages can all use it:

        tracker = RangeTracker(dead=my_cards)
        tracker.remove(board)
        tracker.update(chances[:, moves.index(made)])
    """

    def __init__(self, dead: Iterable[str] = ()) -> None:
        self.live: NDArray[np.bool_] = possible(dead)
        """The holdings that use no card known to be elsewhere."""
        self.weights: NDArray[np.float64] = self.live.astype(np.float64)
        """Each holding's probability of having played as the player did. They do not sum to 1."""

    def remove(self, cards: Iterable[str]) -> None:
        """Rule out the holdings that use any of these cards."""
        self.live = self.live & possible(cards)
        self.weights = self.weights * self.live

    def update(self, likelihoods: ArrayLike, floor: float = 0.0) -> None:
        """Take in an action, given each holding's probability of it, which counts as at least `floor`."""
        self.weights = self.weights * np.maximum(likelihoods, floor)

    @property
    def holdings(self) -> NDArray[np.int64]:
        """The indices of the holdings that are still possible. None are after an action that none takes."""
        return np.flatnonzero(self.weights)

    @property
    def share(self) -> float:
        """The share of the live holdings that play this way, as in "opens 18% of hands"."""
        return float(self.weights.sum() / self.live.sum())

    def probabilities(self) -> NDArray[np.float64]:
        """The weights scaled to sum to 1, or zeros if the range is empty."""
        total = self.weights.sum()
        return self.weights / total if total else np.zeros(len(HOLDINGS))

    def grid(self) -> list[float | None]:
        """The mean weight in each of `cards.CLASSES`, with the likeliest at 1. None if no holding is live."""
        combos = np.bincount(HOLDING_CLASS, self.live, len(CLASSES))
        means = np.bincount(HOLDING_CLASS, self.weights, len(CLASSES)) / np.maximum(combos, 1)
        scaled = (means / (means.max() or 1.0)).round(3).tolist()
        return [weight if left else None for weight, left in zip(scaled, combos, strict=True)]

    def kinds(self, board: Cards) -> dict[str, float]:
        """The range's share in each of the `KINDS` of hand that it holds. Before the flop there are none."""
        if not board:
            return {}
        shares = np.bincount(hand_kinds(board), self.probabilities(), len(KINDS)).tolist()
        return {kind: share for kind, share in zip(KINDS, shares, strict=True) if share > 0}

    def copy(self) -> "RangeTracker":
        """A range that can be narrowed without touching this one."""
        twin = RangeTracker()
        twin.live, twin.weights = self.live, self.weights  # never changed in place
        return twin


@cache
def starting_order() -> np.ndarray:
    """For each holding, the share of holdings that are better to play: 0 for aces, near 1 for the worst."""
    equity = (np.array(preflop_column("players_2")) + 2 * np.array(preflop_column("players_6")))[
        HOLDING_CLASS
    ]
    return (equity[:, None] < equity).mean(axis=1)


def parse_range(text: str) -> NDArray[np.float64]:
    """A weight for each of `HOLDINGS`, from a range as players write it.

    Its parts are classes (`AKs`, `AK`), runs (`QQ+`, `ATs+`, `A5s-A2s`, `T9s-65s`), holdings (`AhKd`), the
    best hands (`15%`) or `any`. Each may have a weight, as in `AQo:0.5`.
    """
    weights = np.zeros(len(HOLDINGS))
    joined = re.sub(r"(?i)\b((?:10|\w)[cdhs])[\s,]+((?:10|\w)[cdhs])\b", r"\1\2", text)  # "Ah Kd"
    for part in re.findall(r"[^\s,]+", joined):
        hands, colon, weight = part.partition(":")
        if colon and not re.fullmatch(r"0|0?\.\d+|1(\.0*)?", weight):
            raise UsageError(f"{part!r} needs a weight from 0 to 1, as in AQo:0.5")
        chosen = _holdings_of(hands.upper())
        if chosen is None or not chosen.any():
            raise UsageError(f"{part!r} is not part of a range: write AKs, QQ+, A5s-A2s, AhKd or 15%")
        weights[chosen] = float(weight or 1)
    if not weights.any():
        raise UsageError(f"the range {text!r} holds no hands: write one such as QQ+,AKs")
    return weights


def _holdings_of(part: str) -> NDArray[np.bool_] | None:
    if part in ("ANY", "RANDOM"):
        return np.ones(len(HOLDINGS), dtype=np.bool_)
    if re.fullmatch(r"(100|\d\d?(\.\d+)?)%", part):
        return starting_order() < float(part[:-1]) / 100
    part = part.replace("10", "T")
    if (index := HOLDING_INDEX.get((part[:2].capitalize(), part[2:].capitalize()))) is not None:
        return np.arange(len(HOLDINGS)) == index
    if not (found := re.fullmatch(rf"{_CLASS}(?:(\+)|-{_CLASS})?", part)):
        return None
    low, high = sorted(map(RANKS.index, found.group(1, 2)))
    last_low, last_high = low, high
    if found[4]:
        last_low, last_high = (12, 12) if low == high else (high - 1, high)
    elif found[5]:
        last_low, last_high = sorted(map(RANKS.index, found.group(5, 6)))
    if (found[5] and found[7] != found[3]) or (low == high and found[3]):
        return None
    chosen = (min(low, last_low) <= _LOW) & (max(low, last_low) >= _LOW)
    if last_high - last_low == high - low:
        chosen &= high - low == _HIGH - _LOW
    elif last_high == high:
        chosen &= high == _HIGH
    else:
        return None
    return chosen & (_SUITED if found[3] == "S" else ~_SUITED) if found[3] else chosen


def range_against(
    own: NDArray[np.float64], board: Sequence[str], theirs: NDArray[np.float64]
) -> tuple[float, float, bool]:
    """One range's equity against another, the combinations that it meets, and whether it is exact."""
    if len(board) not in (0, 3, 4, 5):
        raise UsageError(f"a board has 3, 4 or 5 cards, or none before the flop, not {len(board)}")
    own, theirs = own * possible(board), theirs * possible(board)
    with_card = np.bincount(HOLDING_CARDS.ravel(), theirs.repeat(2), 52)
    pairs = own * (theirs.sum() - with_card[HOLDING_CARDS].sum(axis=1) + theirs).round(9)
    if not pairs.any():
        raise UsageError("no two hands of these ranges can be dealt together on this board")
    equities = np.nan_to_num(equities_against(board, theirs, _RUN_OUTS))
    return float(equities @ pairs / pairs.sum()), round(float(pairs.sum() / own.sum()), 1), bool(board)
