"""What a clone's test figures come to, in a player's words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Blunder(NamedTuple):
    words: str
    most: float
    """The highest rate that passes for a person's slips."""


BLUNDERS = {
    "nuts": Blunder("folds the nuts", 0.005),
    "monster": Blunder("folds a top-2% hand to a usual bet", 0.015),
    "kings": Blunder("folds kings to at most one raise", 0.01),
    "cheap": Blunder("folds a middling hand with cards to come at 20 to 1", 0.1),
}
TOLD_APART = 0.75
"""The AUC above which a classifier tells clone from person."""
_ENOUGH_TESTED = 1000
"""Hands. A difference that so many do not show is too small to matter."""
_ENOUGH_BIG_POTS = 100
"""Decisions, which pin a rate down to about ten points."""


class Verdict(NamedTuple):
    grade: str
    """`blunders`, `too few hands`, `typical`, `rough likeness` or `likeness`."""
    text: str
    more_hands: int
    """About how many more would help; 0 when more would change little."""


def blunders_made(rates: Mapping[str, float | None]) -> list[str]:
    """Each blunder that is made too often, in words."""
    return [
        f"{blunder.words} ({rate:.1%} of the time)"
        for name, blunder in BLUNDERS.items()
        if (rate := rates.get(name) or 0) >= blunder.most
    ]


def verdict(
    *,
    hands: int,
    tested: int,
    big_pots: int | None,
    blunders: Mapping[str, float | None],
    over_base: Sequence[float] | None,
    over_field: Sequence[float] | None,
    told_apart: Mapping[str, Any] | None,
) -> Verdict:
    """From the `hands` and the decisions in `big_pots` that it learned from, and the intervals of its gains.

    Those are over `tested` hands. `over_field` is None where there is no field to compare with.
    """
    if made := blunders_made(blunders):
        return Verdict("blunders", f"Do not take it for the person: it {'; it '.join(made)}.", 0)
    if not over_base or over_base[0] <= 0:
        more = _to_clear(hands, over_base)
        text = "It predicts no better than the player's averages do."
        return Verdict("too few hands", f"{text} About {more:,} more hands would help.", more)
    if over_field and over_field[0] <= 0:
        grade, text = "typical", "It plays like a typical player of these games."
        if tested < _ENOUGH_TESTED:
            more = _to_clear(hands, over_field)
            return Verdict(grade, f"{text} About {more:,} more hands would show what is different.", more)
    elif not told_apart:
        grade, text = "rough likeness", "It has the outline of the player's style."
    elif told_apart["auc"] > TOLD_APART:
        grade, text = (
            "rough likeness",
            "It has the player's style, but 50 hands of it can be told from theirs.",
        )
    else:
        grade, text = "likeness", "It plays like the player."
    if big_pots is None or big_pots >= _ENOUGH_BIG_POTS:
        return Verdict(grade, text, 0)
    if not big_pots:
        return Verdict(grade, f"{text} It saw no big pots, so its play in them is a guess.", _rounded(hands))
    more = _rounded(hands * (_ENOUGH_BIG_POTS / big_pots - 1))
    thin = f"It saw only {big_pots} decision{'s' * (big_pots != 1)} in big pots"
    return Verdict(grade, f"{text} {thin}: about {more:,} more hands would pin those down.", more)


def _to_clear(hands: int, interval: Sequence[float] | None) -> int:
    """The further hands that would clear a gain's interval of zero: from as many again to ten times."""
    if not interval or interval[0] + interval[1] <= 0:
        return _rounded(10 * hands if interval else hands)
    ratio = (interval[1] - interval[0]) / (interval[1] + interval[0])
    return _rounded(hands * min(max(ratio**2 - 1, 1), 10))


def _rounded(hands: float) -> int:
    hands = max(hands, 100)
    return int(round(hands, -math.floor(math.log10(hands))))
