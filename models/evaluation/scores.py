"""Scoring clones on hands: each decision's probabilities, and the figures that sum them up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine import View, decisions
from ...engine.kinds import KINDS, RAISES, kind_of
from ...engine.stats.history import Played
from ...engine.stats.intervals import clustered_mean
from ...schema import Action
from ..clone import Clone
from ..examples import hand_fingerprint
from ..features import features
from ..forest import Floats
from ..model import Model
from ..sizes import CLASSES, NO_SIZE, SPOTS, measure, spot_of
from .public import losses, public_probabilities

_OUTPUTS = len(KINDS) + CLASSES
SCORE = np.dtype(
    [
        ("hand", "u8"),
        ("step", "i4"),  # its place among the hand's decisions
        ("round", "i1"),
        ("action", "i1"),
        ("spot", "i1"),
        ("size_class", "i1"),
        # The probabilities of the actions, then of the classes of size; NaN where there are none.
        *[(name, "f4", _OUTPUTS) for name in ("base", "known", "known_field", "public", "public_field")],
    ]
)
_BINS = 10


class Line(NamedTuple):
    """One seat's decisions in one hand."""

    fingerprint: int
    views: list[View]
    actions: list[Action]
    rows: Floats
    facts: np.ndarray
    """A `SCORE` for each decision, without any probabilities."""

    @property
    def known(self) -> bool:
        return bool(self.views[0].cards)

    def probabilities(self, model: Model, *, public: bool) -> NDArray[np.floating]:
        """(decisions, 3 + the model's sizes), with the seat's cards or summed over all that it may hold."""
        if not public:
            return model.predict_rows(self.rows)
        return public_probabilities(model, self.rows, self.views[-1].board, list(map(kind_of, self.actions)))

    def loss(self, model: Model, *, public: bool) -> tuple[float, float]:
        """The summed log loss of the actions, and of the sizes that were chosen."""
        scores = self.facts
        probabilities, sized = _by_class(self, model, public), scores["size_class"] != NO_SIZE
        of_sizes = losses(probabilities[sized, len(KINDS) :], scores["size_class"][sized])
        return float(losses(probabilities, scores["action"]).sum()), float(of_sizes.sum())


def lines_of(played: Played, seats: Iterable[int]) -> Iterator[tuple[int, Line]]:
    """The line of each of these seats that made a decision."""
    seats, found = set(seats), defaultdict(list)
    for step, (view, action) in enumerate(decisions(played.hand, played.counts)):
        if view.seat in seats:
            found[view.seat].append((step, view, action))
    fingerprint = hand_fingerprint(played.hand)
    for seat, made in found.items():
        steps, views, actions = map(list, zip(*made, strict=True))
        rows = np.array([features(view) for view in views])
        facts = [
            (fingerprint, step, *_facts(*one)) for step, *one in zip(steps, views, actions, rows, strict=True)
        ]
        yield seat, Line(fingerprint, views, actions, rows, np.array(facts, SCORE))


def _chose_size(view: View, action: Action) -> bool:
    return kind_of(action) == RAISES and 0 < view.min_raise < view.max_raise


def _facts(view: View, action: Action, row: Floats) -> tuple:
    spot = spot_of(row)
    size = measure(view, spot, action.amount)[0] if _chose_size(view, action) else NO_SIZE
    return view.round, kind_of(action), spot, size, *[np.nan] * 5


def _by_class(line: Line, model: Model, public: bool) -> Floats:
    """The model's probabilities, with its own sizes as the classes that they come to at the table."""
    probabilities, found = (
        line.probabilities(model, public=public),
        np.zeros((len(line.rows), _OUTPUTS), np.float32),
    )
    found[:, : len(KINDS)] = probabilities[:, : len(KINDS)]
    for at, (view, action, row) in enumerate(zip(line.views, line.actions, line.rows, strict=True)):
        if _chose_size(view, action):
            spot = spot_of(row)
            classes = [measure(view, spot, total)[0] for total in model.raises(view, row)]
            found[at, len(KINDS) :] = np.bincount(classes, probabilities[at, len(KINDS) :], CLASSES)
    return found


def score_line(clone: Clone, line: Line, *, public: bool = True) -> np.ndarray:
    """A `SCORE` for each of the line's decisions."""
    scores = line.facts.copy()
    faced = [int(view.to_call > 0) for view in line.views]
    scores["base"] = np.hstack([clone.base_rates[scores["round"], faced], clone.base_sizes[scores["spot"]]])
    for kind in ["known"] * line.known + ["public"] * public:
        scores[kind] = _by_class(line, clone.model, kind == "public")
        if clone.field:
            scores[f"{kind}_field"] = _by_class(line, clone.field, kind == "public")
    return scores


def figures(scores: np.ndarray) -> dict[str, Any]:
    """The figures where cards are known, with the same under `public` for every decision."""
    return _figures(scores, "known") | {"public": _figures(scores, "public")}


def _figures(scores: np.ndarray, kind: str) -> dict[str, Any]:
    scores = scores[~np.isnan(scores[kind][:, 0])]
    if not len(scores):
        rest = ("accuracy", "log_loss", "calibration_error", "calibration", "base", "field", "sizes")
        return {"decisions": 0} | dict.fromkeys(rest)
    actions, probabilities = scores["action"], scores[kind][:, : len(KINDS)]
    loss = losses(probabilities, actions)

    def beside(other: Floats) -> dict[str, Any] | None:
        if np.isnan(other).any():
            return None
        gain, interval, _ = clustered_mean(losses(other, actions) - loss, scores["hand"])
        return _plain_figures(other, actions) | {"gain": gain, "gain_interval": interval}

    return {
        "decisions": len(scores),
        **_plain_figures(probabilities, actions),
        **_calibration(probabilities, actions),
        "base": beside(scores["base"][:, : len(KINDS)]),
        "field": beside(scores[f"{kind}_field"][:, : len(KINDS)]),
        "sizes": _size_fit(scores[scores["size_class"] != NO_SIZE], kind),
    }


def _plain_figures(probabilities: Floats, actions: np.ndarray) -> dict[str, float]:
    accuracy = float(np.mean(probabilities.argmax(axis=1) == actions))
    return {"accuracy": accuracy, "log_loss": float(losses(probabilities, actions).mean())}


def _calibration(probabilities: Floats, actions: np.ndarray) -> dict[str, Any]:
    """Each chance that was given to an action, in tenths, against how often that action followed."""
    given, happened = probabilities[probabilities > 0], np.eye(len(KINDS))[actions][probabilities > 0]
    bins = np.minimum(given * _BINS, _BINS - 1).astype(int)
    count, predicted, observed = (np.bincount(bins, weights, _BINS) for weights in (None, given, happened))
    table = [
        {
            "count": int(count[at]),
            "predicted": predicted[at] / count[at],
            "observed": observed[at] / count[at],
        }
        for at in np.flatnonzero(count)
    ]
    return {
        "calibration_error": float(np.abs(predicted - observed).sum() / count.sum()),
        "calibration": table,
    }


def _size_fit(scores: np.ndarray, kind: str) -> dict[str, Any] | None:
    if not len(scores):
        return None

    def loss(name: str) -> float | None:
        probabilities = scores[name][:, len(KINDS) :]
        return (
            None
            if np.isnan(probabilities).any()
            else float(losses(probabilities, scores["size_class"]).mean())
        )

    excess = np.zeros((len(SPOTS), CLASSES))
    np.add.at(excess, scores["spot"], scores[kind][:, len(KINDS) :])
    np.add.at(excess, (scores["spot"], scores["size_class"]), -1)
    return {
        "raises": len(scores),
        "log_loss": loss(kind),
        "base_log_loss": loss("base"),
        "field_log_loss": loss(f"{kind}_field"),
        "distance": float(np.abs(excess).sum() / (2 * len(scores))),
    }


def fit_of(clones: Sequence[Clone], line: Line, *, public: bool) -> list[float]:
    """How badly each clone explains a line: the log loss of its actions and sizes together."""
    return [sum(line.loss(clone.model, public=public)) for clone in clones]
