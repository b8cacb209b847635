"""The geometry of the report's charts, in percent of their boxes, so that they fit any width."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

_LABEL_GAP = 6.5


class Scale(NamedTuple):
    low: float
    high: float

    def __call__(self, value: float) -> float:
        """Where a value lies, from 0 to 100. One beyond an end is put at that end."""
        return round(min(max(100 * (value - self.low) / (self.high - self.low), 0), 100), 2)

    def ticks(self, most: int) -> list[float]:
        rough = (self.high - self.low) / most
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        return [step * n for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def scale_of(values: Iterable[float]) -> Scale:
    """A scale that holds the values and zero, with a margin."""
    everything = [0.0, *values]
    margin = max(max(everything) - min(everything), 1.0) * 0.04
    return Scale(min(everything) - margin, max(everything) + margin)


class Line(NamedTuple):
    label: str
    style: str
    points: str
    label_at: float


class Chart(NamedTuple):
    """Places are measured from the top left, as in SVG."""

    lines: list[Line]
    across: list[tuple[float, float]]
    """The value and the place of each tick, as in `up`."""
    up: list[tuple[float, float]]


def line_chart(curves: Sequence[tuple[str, str, Sequence[float], Sequence[float]]]) -> Chart:
    """A chart of curves, each given as its label, CSS class, hand numbers and winnings."""
    across = Scale(0, max([6, *[hand for _, _, hands, _ in curves for hand in hands]]))
    up = scale_of(value for _, _, _, values in curves for value in values)
    ends = _spread_out([100 - up(values[-1]) for _, _, _, values in curves])
    lines = [
        Line(
            label,
            style,
            " ".join([f"{across(x):g},{100 - up(y):.1f}" for x, y in zip(xs, ys, strict=True)]),
            end,
        )
        for (label, style, xs, ys), end in zip(curves, ends, strict=True)
    ]
    return Chart(
        lines,
        [(tick, across(tick)) for tick in across.ticks(5)],
        [(tick, round(100 - up(tick), 2)) for tick in up.ticks(7)],
    )


def _spread_out(places: list[float]) -> list[float]:
    """The places of labels, moved so that they keep their order and do not overlap."""
    gap = min(_LABEL_GAP, 100 / max(len(places), 1))
    order, moved = sorted(range(len(places)), key=places.__getitem__), places.copy()
    for above, below in pairwise(order):
        moved[below] = max(moved[below], moved[above] + gap)
    floor = 100.0
    for at in reversed(order):
        moved[at] = round(min(moved[at], floor), 2)
        floor = moved[at] - gap
    return moved
