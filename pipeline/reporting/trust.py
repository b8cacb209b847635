"""The part of a clone's `trust` that pages show. Anyone may have written it, so it is checked first."""

from contextlib import suppress
from dataclasses import dataclass

from ...models.clone import Clone
from ..typed_json import Real, ShortDict, Text, Whole, typed

Interval = tuple[Real, Real]


@dataclass
class Scores:
    decisions: Whole
    accuracy: Real
    log_loss: Real | None = None
    gain_over_base_interval: Interval | None = None
    gain_over_field_interval: Interval | None = None


@dataclass
class Classifier:
    auc: Real
    interval: Interval


@dataclass(kw_only=True)
class Test(Scores):
    """Measured on hands that the model had not learned from."""

    set_aside: Text
    scored: Text
    big_pots: Scores | None = None
    classifier: Classifier | None = None


@dataclass
class Verdict:
    grade: Text
    text: Text


@dataclass
class Trust:
    """Clones of the first release have only the first two."""

    cards_known: Real
    test: Test | None = None
    big_pots: Whole | None = None
    blunders: ShortDict[Text, Real | None] | None = None
    verdict: Verdict | None = None


def read_trust(clone: Clone) -> Trust:
    """Raises ValueError with what is wrong with it."""
    return typed(Trust, clone.trust, "trust")


def verdict_text(clone: Clone) -> str | None:
    with suppress(ValueError):
        verdict = read_trust(clone).verdict
        return verdict and verdict.text
    return None
