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
from ..features import COLUMN, features
from ..forest import Floats
from ..model import Model
from ..sizes import CLASSES, NO_SIZE, SPOTS, Stakes, measure, spot_of
from ..spot_kinds import BIG_POT
from .classifier import CONTEXT, draw_moves, tell_apart
from .policy_model import PolicyModel
from .public import losses, public_probabilities

_OUTPUTS = len(KINDS) + CLASSES
SCORE = np.dtype(
    [
        ("hand", "u8"),
        ("step", "i4"),  # its place among the hand's decisions
        ("round", "i1"),
        ("faced", "?"),
        ("big_pot", "?"),
        ("action", "i1"),
        ("spot", "i1"),
        ("size_class", "i1"),
        ("total", "i8"),
        ("stakes", "i8", len(Stakes._fields)),
        ("context", "f4", len(CONTEXT)),
        # The probabilities of the actions, then of the classes of size; NaN where there are none.
        *[(name, "f4", _OUTPUTS) for name in ("base", "known", "known_field", "public", "public_field")],
        # A move that was drawn from them: its action and its total.
        *[(name, "i8", 2) for name in ("known_drawn", "public_drawn")],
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

    def answers(self, model: Model, *, public: bool) -> tuple[NDArray[np.floating], NDArray[np.int64]]:
        """(decisions, 3 + the model's sizes), and each size's total.

        They are for the seat's cards, or if `public`, summed over all that it may hold.
        """
        if isinstance(model, PolicyModel):
            return model.answers(self.views, self.actions, public=public)
        totals = model.raise_totals(self.rows, self.facts["stakes"])
        if not public:
            return model.predict_rows(self.rows), totals
        return public_probabilities(
            model, self.rows, self.views[-1].board, self.facts["action"].tolist()
        ), totals

    def by_class(self, probabilities: NDArray[np.floating], totals: NDArray[np.int64]) -> Floats:
        """`answers`, with the model's own sizes as the classes that they come to at the table."""
        found = np.zeros((len(self.rows), _OUTPUTS), np.float32)
        found[:, : len(KINDS)] = probabilities[:, : len(KINDS)]
        for at in np.flatnonzero(self.facts["size_class"] != NO_SIZE):
            classes = [
                measure(self.views[at], self.facts["spot"][at], total)[0] for total in totals[at].tolist()
            ]
            found[at, len(KINDS) :] = np.bincount(classes, probabilities[at, len(KINDS) :], CLASSES)
        return found

    def loss(self, model: Model, *, public: bool) -> tuple[float, float]:
        """The summed log loss of the actions, and of the sizes that were chosen."""
        scores, probabilities = self.facts, self.by_class(*self.answers(model, public=public))
        sized = scores["size_class"] != NO_SIZE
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


def _facts(view: View, action: Action, row: Floats) -> tuple:
    spot, kind = spot_of(row), kind_of(action)
    chosen = kind == RAISES and 0 < view.min_raise < view.max_raise
    size = measure(view, spot, action.amount)[0] if chosen else NO_SIZE
    situation = view.round, view.to_call > 0, row[COLUMN["pot_bb"]] >= BIG_POT
    return *situation, kind, spot, size, action.amount, Stakes.of(view), row[CONTEXT], *[np.nan] * 5, 0, 0


def score_line(clone: Clone, line: Line, *, public: bool = True) -> np.ndarray:
    """A `SCORE` for each of the line's decisions."""
    scores, rng = line.facts.copy(), np.random.default_rng([line.fingerprint, line.views[0].seat])
    set_base(scores, clone.base_rates, clone.base_sizes)
    for kind in ["known"] * line.known + ["public"] * public:
        answers = line.answers(clone.model, public=kind == "public")
        scores[kind], scores[f"{kind}_drawn"] = line.by_class(*answers), draw_moves(*answers, rng)
        if clone.field:
            scores[f"{kind}_field"] = line.by_class(*line.answers(clone.field, public=kind == "public"))
    return scores


def set_base(scores: np.ndarray, rates: Floats, sizes: Floats) -> None:
    scores["base"] = np.hstack(
        [rates[scores["round"], scores["faced"].astype(np.intp)], sizes[scores["spot"]]]
    )


def figures(scores: np.ndarray) -> dict[str, Any]:
    """The figures where cards are known, with the same under `public` for every decision."""
    return _figures(scores, "known") | {"public": _figures(scores, "public")}


def fair_kind(scores: np.ndarray) -> str:
    """`known` if the logs give nearly all the cards. Otherwise those that they give are a biased sample."""
    return "known" if len(scores) and np.isnan(scores["known"][:, 0]).mean() < 0.02 else "public"


def classifier_figures(scores: np.ndarray) -> dict[str, Any] | None:
    """Whether a classifier tells one player's real moves from those drawn."""
    kind = fair_kind(scores)
    scores = scores[~np.isnan(scores[kind][:, 0])]
    scores["context"][:, -1] *= kind == "known"
    made = np.column_stack([scores["action"], scores["total"]])
    return tell_apart(scores["context"], scores["stakes"], made, scores[f"{kind}_drawn"], scores["hand"])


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
