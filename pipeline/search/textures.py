"""Flop textures, as players name them."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...schema import UsageError

_HIGH_CARDS = {"ace-high": 12, "king-high": 11, "queen-high": 10, "jack-high": 9, "ten-high": 8}
TEXTURES = (
    *("dry", "wet", "rainbow", "two-tone", "monotone", "paired", "unpaired", "trips", "connected"),
    *(*_HIGH_CARDS, "broadway", "low"),
)


def parse_textures(text: str) -> tuple[str, ...]:
    """The textures in text such as "dry, ace high". Case, spaces and hyphens are free."""
    known = {name.replace("-", ""): name for name in TEXTURES}
    words = re.sub(r"[\s_-]*(high|tone)", r"\1", text.lower()).replace(",", " ").split()
    for word in [word for word in words if word not in known]:
        raise UsageError(f"{word!r} is not a flop texture: choose from {', '.join(TEXTURES)}")
    return tuple(known[word] for word in words)


def has_textures(flops: NDArray[np.int64], textures: Sequence[str]) -> NDArray[np.bool_]:
    """Which flops have all of the textures. `flops` is (n, 3), of places in `engine.cards.DECK`."""
    ranks, suits = np.sort(flops // 4), np.sort(flops % 4)
    low, middle, high = ranks.T
    distinct, colours = (1 + (np.diff(values) > 0).sum(axis=1) for values in (ranks, suits))
    wheel = (high == 12) & (middle <= 3)
    connected = (distinct == 3) & ((high - low <= 4) | wheel)
    tests = {
        "dry": (colours == 3) & ~connected,
        "wet": (colours == 1) | ((colours == 2) & connected),
        "rainbow": colours == 3,
        "two-tone": colours == 2,
        "monotone": colours == 1,
        "paired": distinct < 3,
        "unpaired": distinct == 3,
        "trips": distinct == 1,
        "connected": connected,
        "broadway": low >= _HIGH_CARDS["ten-high"],
        "low": high < _HIGH_CARDS["ten-high"],
    } | {name: high == rank for name, rank in _HIGH_CARDS.items()}
    return np.logical_and.reduce([tests[name] for name in textures])
