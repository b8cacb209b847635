"""From examples to clones, each with figures that say how far it can be trusted."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ..engine.kinds import FOLDS, KINDS
from ..engine.stats.intervals import clustered_mean
from ..schema import ROUNDS, UsageError
from .clone import Clone
from .evaluation.public import known_probabilities, losses, public_probabilities
from .examples import HIDDEN, NO_SIZE, Examples
from .field.fit import Field
from .field.model import TO_CALL
from .forest import Floats
from .model import Fitted
from .paper.fit import LEAST_SHOWDOWNS, fit_paper, shown_down
from .sizes import CLASSES, SPOTS
from .training_domain import TrainingDomain

METHODS = ("field", "paper")
LEAST_HANDS = 30
_MOST_TESTED = {"known": 20_000, "public": 2_000}
"""Lines to score for the trust figures, by how they are scored."""


class Target(NamedTuple):
    """Someone to clone."""

    name: str
    site: str | None
    who: int | None
    """The player's number in the examples; None for the pool."""

    def lines(self, examples: Examples) -> NDArray[np.bool_]:
        return examples.lines["in_pool"] if self.who is None else examples.lines["who"] == self.who

    def __str__(self) -> str:
        return "the pool" if self.who is None else self.name


def require_hands(who: object, hands: int) -> None:
    if hands < LEAST_HANDS:
        raise UsageError(
            f"{who} has {hands} hand{'s' * (hands != 1)} to learn from, and a clone needs {LEAST_HANDS}:"
            " give more logs"
        )


def require_examples(examples: Examples, target: Target, method: str) -> None:
    lines = examples.lines[target.lines(examples)]
    require_hands(target, len(np.unique(lines["hand"])))
    if method == "paper" and (shown := int(shown_down(lines).sum())) < LEAST_SHOWDOWNS:
        raise UsageError(
            f"{target} showed down {shown} of {len(lines):,} hands, and the paper's method needs"
            f" {LEAST_SHOWDOWNS}: give more logs, or use --method field"
        )


def fit_clones(
    examples: Examples,
    targets: Sequence[Target],
    *,
    held: Examples | None = None,
    method: str = "field",
    seed: int = 0,
    advance: Callable[[float], None] = lambda share: None,
) -> list[Clone]:
    """A clone of each target, tested on the `held` examples or else by cross-validation.

    `advance` is told of shares of the work, which add up to 1.
    """
    for target in targets:
        require_examples(examples, target, method)
    rng, clones = np.random.default_rng(seed), []
    shared = 0.75 * (method == "field")
    # The matrices are too small for threads to help, and one thread gives one result on any number of cores.
    with threadpool_limits(1):
        players = [target.who for target in targets if target.who is not None]
        field = Field(examples, players, rng, lambda share: advance(shared * share)) if shared else None
        for target in targets:
            lines = target.lines(examples)
            own = examples.take(lines)
            fitted = field.person(target.who, lines) if field else fit_paper(own, rng)
            clones.append(_clone(target, own, fitted, held and held.take(target.lines(held))))
            advance((1 - shared) / len(targets))
    return clones


def _clone(target: Target, own: Examples, fitted: Fitted, held: Examples | None) -> Clone:
    decisions, hands = own.decisions, np.unique(own.lines["hand"])
    sized = decisions[decisions["size_class"] != NO_SIZE]
    sizes = np.full((len(SPOTS), CLASSES), 1 / CLASSES)
    np.add.at(sizes, (sized["spot"], sized["size_class"]), 1)
    if target.who is None:  # the pool is the field, so it has no gain over it to test
        tested = Fitted(
            fitted.model, None, {cv_fold: (model, None) for cv_fold, (model, _) in fitted.tests.items()}
        )
    else:
        tested = fitted
    known = float(np.mean(own.lines["holding"] != HIDDEN))
    trust = {"cards_known": known, "showdowns": int(shown_down(own.lines).sum())}
    return Clone(
        name=target.name,
        site=target.site,
        pool=target.who is None,
        hands=len(hands),
        decisions=len(decisions),
        experience=TrainingDomain.of(own.lines),
        model=fitted.model,
        field=fitted.field,
        base_rates=_base_rates(own),
        base_sizes=(sizes / sizes.sum(axis=1, keepdims=True)).astype(np.float32),
        trained_on=hands,
        trust=trust | _test(own, tested, held, "known" if known > 0.98 else "public"),
    )


def _situations(examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    return examples.decisions["round"], (examples.rows[:, TO_CALL] > 0).astype(np.intp)


def _base_rates(examples: Examples) -> Floats:
    counts = np.full((len(ROUNDS), 2, len(KINDS)), 0.5)
    counts[:, 0, FOLDS] = 0
    np.add.at(counts, (*_situations(examples), examples.decisions["action"]), 1)
    return (counts / counts.sum(axis=2, keepdims=True)).astype(np.float32)


def _trials(own: Examples, fitted: Fitted, held: Examples | None) -> Iterator[tuple[Examples, Floats, tuple]]:
    """Lines to test on, each time with base rates, a model and a field that never saw them."""
    if held and len(held.lines):
        yield held, _base_rates(own), fitted[:2]
        return
    for cv_fold, models in fitted.tests.items():
        inside = own.lines["cv_fold"] == cv_fold
        yield own.take(inside), _base_rates(own.take(~inside)), models


def _test(own: Examples, fitted: Fitted, held: Examples | None, scored: str) -> dict[str, Any]:
    trials = list(_trials(own, fitted, held))
    hands, actions, found = [], [], {"clone": [], "field": [], "base": []}
    for examples, rates, models in trials:
        usable = (examples.lines["holding"] != HIDDEN) | (scored == "public")
        lowest = np.argsort(np.argsort(examples.lines["hand"])) < _MOST_TESTED[scored] // len(trials)
        examples = examples.take(usable & lowest)
        order = np.argsort(examples.decisions["line"], kind="stable")
        by_line = np.split(order, np.flatnonzero(np.diff(examples.decisions["line"][order])) + 1)
        for board, chosen in zip(examples.boards, by_line, strict=False):
            rows, made = examples.rows[chosen], examples.decisions["action"][chosen]
            for name, model in zip(("clone", "field"), models, strict=True):
                if model:
                    probabilities = (
                        known_probabilities(model, rows)
                        if scored == "known"
                        else public_probabilities(model, rows, board, made)
                    )
                    found[name].append(probabilities[:, : len(KINDS)])
        found["base"].append(rates[_situations(examples)][order])
        hands.append(examples.of_lines("hand")[order])
        actions.append(examples.decisions["action"][order])
    if not found["clone"]:
        return {"test": None}
    fingerprints, made = np.concatenate(hands), np.concatenate(actions)
    loss = {
        name: losses(np.concatenate(probabilities), made)
        for name, probabilities in found.items()
        if probabilities
    }
    test = {
        "set_aside": "latest hands" if held and len(held.lines) else "cross-validation",
        "scored": scored,
        "hands": len(np.unique(fingerprints)),
        "decisions": len(made),
        "accuracy": float(np.mean(np.concatenate(found["clone"]).argmax(axis=1) == made)),
        "log_loss": float(loss["clone"].mean()),
    }
    for name in ("field", "base"):
        gain, interval = (
            clustered_mean(loss[name] - loss["clone"], fingerprints)[:2] if name in loss else (None, None)
        )
        test |= {f"gain_over_{name}": gain, f"gain_over_{name}_interval": interval}
    return {"test": test}
