"""From examples to clones, each with figures that say how far it can be trusted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ..schema import UsageError
from .clone import Clone
from .evaluation.base_rates import base_rates, base_sizes
from .evaluation.trust import trust_figures
from .examples import Examples
from .field.base import Base
from .field.fit import Field
from .field.model import TO_CALL
from .field.trainer import Rehearsal
from .model import Fitted
from .paper.fit import LEAST_SHOWDOWNS, fit_paper, shown_down
from .spot_kinds import count_kinds
from .training_domain import LIMITS, TrainingDomain

METHODS = ("field", "paper")
LEAST_HANDS = 30
BASE_NAME = "base"
_REHEARSED = 24_000
"""The teacher's rows that a base model keeps."""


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


@contextmanager
def _side_by_side(jobs: int) -> Iterator[Callable[..., Iterable]]:
    """A `map` over threads. Each job has its own random numbers, so any `jobs` give the same result."""
    # The matrices are too small for threads of their own to help.
    with threadpool_limits(1), ThreadPoolExecutor(jobs) as threads:
        yield threads.map if jobs > 1 else map


def fit_clones(
    examples: Examples,
    targets: Sequence[Target],
    *,
    held: Examples | None = None,
    method: str = "field",
    base: Clone | None = None,
    seed: int = 0,
    jobs: int = 1,
    advance: Callable[[float], None] = lambda share: None,
) -> list[Clone]:
    """A clone of each target, tested on the `held` examples or else by cross-validation.

    The `field` method starts from the `base` model, if any. `advance` is told of shares of the work.
    """
    for target in targets:
        require_examples(examples, target, method)
    rng, shared = np.random.default_rng(seed), 0.6 * (method == "field")
    with _side_by_side(jobs) as each:
        players, field = [target.who for target in targets if target.who is not None], None
        if shared:
            start = base and base.base
            field = Field(
                examples, players, rng, base=start, each=each, advance=lambda by: advance(shared * by)
            )

        def fit(target: Target, rng: np.random.Generator) -> Clone:
            lines = target.lines(examples)
            own = examples.take(lines)
            fitted = field.person(target.who, lines, rng) if field else fit_paper(own, rng)
            # The pool is the field, so it has no gain over it to test.
            trust = trust_figures(
                own, fitted, held and held.take(target.lines(held)), target.who is not None, rng
            )
            started_from = base.fingerprint if base and field else None
            return replace(_clone(target, own, fitted), trust=trust, started_from=started_from)

        clones = []
        for clone in each(fit, targets, rng.spawn(len(targets))):
            clones.append(clone)
            advance((1 - shared) / len(targets))
    return clones


def fit_base(
    examples: Examples,
    teacher: Rehearsal,
    *,
    seed: int = 0,
    jobs: int = 1,
    advance: Callable[[float], None] = lambda share: None,
) -> Clone:
    """A base model, from real decisions and the teacher's. It is the clone of everyone, with no forests."""
    rng = np.random.default_rng(seed)
    with _side_by_side(jobs) as each:
        field = Field(examples, [], rng, teacher=teacher, each=each, advance=advance)
    model, embeddings = field.pool(), tuple(trainer.embedding_weights() for trainer in field.trainers)
    individuals = tuple(trainer.mean_individual() for trainer in field.trainers)
    return replace(
        _clone(Target(BASE_NAME, None, None), examples, Fitted(model, model, {})),
        experience=TrainingDomain(tuple(LIMITS), (2, 6, 10), (5, 100, 300)),
        base=Base(model, embeddings, individuals, rng.permutation(teacher.rows)[:_REHEARSED]),
    )


def _clone(target: Target, own: Examples, fitted: Fitted) -> Clone:
    hands = np.unique(own.lines["hand"])
    return Clone(
        name=target.name,
        site=target.site,
        pool=target.who is None,
        hands=len(hands),
        decisions=len(own.decisions),
        experience=TrainingDomain.of(own.lines),
        model=fitted.model,
        field=fitted.field,
        base_rates=base_rates(own.decisions["round"], own.rows[:, TO_CALL] > 0, own.decisions["action"]),
        base_sizes=base_sizes(own.decisions["spot"], own.decisions["size_class"]),
        trained_on=hands,
        spot_counts=count_kinds(own.rows),
    )
