"""The figures that training stores in a clone, from hands that it never learned from."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...engine.kinds import KINDS
from ...engine.stats.intervals import clustered_mean
from ..examples import HIDDEN, Examples
from ..features import COLUMN
from ..field.model import TO_CALL
from ..model import Fitted, Model
from ..paper.fit import shown_down
from ..spot_kinds import BIG_POT
from .base_rates import base_rates
from .classifier import CONTEXT, draw_moves, tell_apart
from .public import losses, public_probabilities

_MOST_TESTED = {"known": 20_000, "public": 1_500}
"""Lines to score, by how they are scored."""
_HOLDINGS = 80


def trust_figures(
    own: Examples, fitted: Fitted, held: Examples | None, against_field: bool, rng: np.random.Generator
) -> dict[str, Any]:
    """Test on the `held` examples, or else by cross-validation."""
    known = float(np.mean(own.lines["holding"] != HIDDEN))
    return {
        "cards_known": known,
        "showdowns": int(shown_down(own.lines).sum()),
        "big_pots": int(np.sum(own.rows[:, COLUMN["pot_bb"]] >= BIG_POT)),
        "test": _test(own, fitted, held, "known" if known > 0.98 else "public", against_field, rng),
    }


def _trials(
    own: Examples, fitted: Fitted, held: Examples | None
) -> Iterator[tuple[Examples, Examples, tuple]]:
    """Lines to test on, each time with the others, and a model and a field that saw only those others."""
    if held and len(held.lines):
        yield held, own, fitted[:2]
        return
    for cv_fold, models in fitted.tests.items():
        inside = own.lines["cv_fold"] == cv_fold
        yield own.take(inside), own.take(~inside), models


def _predict(model: Model, examples: Examples, scored: str) -> np.ndarray:
    if scored == "known":
        return model.predict_rows(examples.rows)
    lines = examples.decisions["line"]
    order = np.argsort(lines, kind="stable")
    by_line = np.split(order, np.flatnonzero(np.diff(lines[order])) + 1)
    actions = examples.decisions["action"]
    each = [
        public_probabilities(model, examples.rows[chosen], board, actions[chosen].tolist(), _HOLDINGS)
        for board, chosen in zip(examples.boards, by_line, strict=True)
    ]
    return np.concatenate(each)[np.argsort(order)]


def _test(
    own: Examples,
    fitted: Fitted,
    held: Examples | None,
    scored: str,
    against_field: bool,
    rng: np.random.Generator,
) -> dict[str, Any] | None:
    trials, parts = list(_trials(own, fitted, held)), []
    for examples, others, (model, field) in trials:
        usable = (examples.lines["holding"] != HIDDEN) | (scored == "public")
        lowest = np.argsort(np.argsort(examples.lines["hand"])) < _MOST_TESTED[scored] // len(trials)
        if not len((examples := examples.take(usable & lowest)).lines):
            continue
        rows, decisions = examples.rows, examples.decisions
        rates = base_rates(others.decisions["round"], others.rows[:, TO_CALL] > 0, others.decisions["action"])
        found = _predict(model, examples, scored)
        part = {
            "rows": rows,
            "decisions": decisions,
            "hands": examples.of_lines("hand"),
            "clone": found[:, : len(KINDS)],
            "base": rates[decisions["round"], (rows[:, TO_CALL] > 0).astype(np.intp)],
            "drawn": draw_moves(found, model.raise_totals(rows, decisions["stakes"]), rng),
        }
        parts.append(part | ({"field": _predict(field, examples, scored)} if field and against_field else {}))
    if not parts:
        return None
    every = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    rows, decisions, hands = every["rows"], every["decisions"], every["hands"]
    loss = {
        name: losses(every[name], decisions["action"]) for name in ("clone", "field", "base") if name in every
    }

    def figures(inside: np.ndarray) -> dict[str, Any]:
        found = {
            "decisions": int(inside.sum()),
            "accuracy": float(np.mean((every["clone"].argmax(axis=1) == decisions["action"])[inside])),
            "log_loss": float(loss["clone"][inside].mean()),
        }
        for name in ("field", "base"):
            gain = name in loss and clustered_mean((loss[name] - loss["clone"])[inside], hands[inside])
            found[f"gain_over_{name}"], found[f"gain_over_{name}_interval"] = (
                gain[:2] if gain else (None, None)
            )
        return found

    big, context = rows[:, COLUMN["pot_bb"]] >= BIG_POT, rows[:, CONTEXT]
    context[:, -1] *= scored == "known"
    made = np.column_stack([decisions["action"], decisions["total"]])
    return {
        "set_aside": "latest hands" if held and len(held.lines) else "cross-validation",
        "scored": scored,
        "hands": len(np.unique(hands)),
        **figures(np.ones(len(rows), np.bool_)),
        "big_pots": figures(big) if big.any() else None,
        "classifier": tell_apart(context, decisions["stakes"], made, every["drawn"], hands),
    }
