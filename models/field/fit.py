"""The `field` method: from a base model to everyone in the logs, and then to each person."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...engine.kinds import RAISES
from ...schema import ROUNDS
from ..evaluation.public import losses
from ..examples import CV_FOLDS, HIDDEN, NOBODY, Examples
from ..forest import Floats, Forest, join
from ..model import Fitted
from ..size_habits import fit_habits
from ..sizes import middles
from ..spot_kinds import count_kinds, spot_kinds
from .base import Base
from .imputation import HiddenCards, by_members, by_strength
from .model import OUTPUTS, SIZES_START, STREET, FieldModel, rows_to_probabilities
from .network import Network, batch_logits
from .offsets import as_tree, cells_of, fit_offsets, shifted
from .residuals import residual_forest, size_shifts, usual_sizes
from .trainer import POOL, RARE, Indices, Rehearsal, Settings, Start, Trainer

_MOST_EMBEDDINGS = 300
_LEAST_DECISIONS = 100

# Each pair is for before the flop, where play is nearly fixed by the cards, and for after it.
FROM_NOTHING = (
    Settings(30, 120, 8000, 0.004, 0.004, 0.12, 0.04, 0.0, 3.0, 0),
    Settings(35, 120, 8000, 0.004, 0.004, 0.48, 0.12, 0.2, 3.0, 0),
)
PRETRAINING = (
    Settings(20, 300, 14000, 0.004, 0.004, 0.12, 0.04, 0.0, 3.0, 64),
    Settings(40, 300, 12000, 0.004, 0.004, 0.3, 0.1, 0.1, 3.0, 128),
)
FROM_BASE = (
    Settings(9, 48, 4000, 0.004, 0.025, 0.12, 0.04, 0.0, 3.0, 24),
    Settings(9, 48, 4000, 0.004, 0.025, 0.48, 0.12, 0.1, 3.0, 24),
)
_DRAWS = 4_000_000
"""From nothing: hidden decisions to draw in all, which sets the iterations between the next two."""
_LEAST_ITERATIONS, _MOST_ITERATIONS = 20, 60
"""Of training, each followed by a new draw of the hidden cards."""
_ITERATIONS_FROM_BASE = 8
_ENOUGH_LINES = 2500
"""With fewer and no base, the draws keep to the first guess for longer."""
_ENOUGH_DECISIONS = 2000
"""With fewer and no base, a network can learn noise by heart, so its confidence is checked."""
_OUTWEIGHED = 30
"""So many real decisions of a kind halve how often it is rehearsed."""


def _embeddings(examples: Examples, players: Sequence[int]) -> Indices:
    """For each player's number, that of their embedding."""
    counts = np.bincount(examples.of_lines("who"), minlength=max([NOBODY, *players]) + 1)
    counts[NOBODY] = 0
    active = np.argsort(-counts, kind="stable")[:_MOST_EMBEDDINGS]
    own = np.union1d(active[counts[active] >= _LEAST_DECISIONS], np.array(players, dtype=np.int64))
    embeddings = np.full(len(counts), RARE)
    embeddings[own] = RARE + 1 + np.arange(len(own))
    return embeddings


def _probabilities(network: Network, rows: Floats) -> Floats:
    scores = batch_logits(network, rows)
    rows_to_probabilities(scores, rows, True)
    return scores


def _temper(trainer: Trainer) -> None:
    """Pull a network toward the plain rates of the actions, as far as suits the hands left out."""
    examples, chosen = trainer.examples, trainer.chosen
    actions, cv_folds = examples.decisions["action"][chosen], examples.of_lines("cv_fold")[chosen]
    probabilities = np.empty((len(chosen), SIZES_START))
    for cv_fold in range(CV_FOLDS):
        found = _probabilities(trainer.member(cv_fold)[0], examples.rows[chosen[cv_folds == cv_fold]])
        probabilities[cv_folds == cv_fold] = found[:, :SIZES_START]
    rates = (np.bincount(actions, minlength=SIZES_START) + 1) / ((probabilities > 0).sum(axis=0) + 2)

    def loss(kept: float) -> float:
        blend = probabilities**kept * rates ** (1 - kept)
        return losses(blend / blend.sum(axis=1, keepdims=True), actions).sum()

    kept = min(np.linspace(0.1, 1, 10).tolist(), key=loss)
    for name in ("last", "last_bias"):
        trainer.weights[name][:, :, :SIZES_START] *= kept
    trainer.weights["last_bias"][:, :, :SIZES_START] += (1 - kept) * np.log(rates)


class Field:
    """The networks, fitted to everyone. The examples' hidden cards are filled in along the way."""

    def __init__(
        self,
        examples: Examples,
        players: Sequence[int],
        rng: np.random.Generator,
        *,
        base: Base | None = None,
        teacher: Rehearsal | None = None,
        each: Callable[..., Iterable] = map,
        advance: Callable[[float], None] = lambda share: None,
    ) -> None:
        """Train from a `base`, or from nothing; with a `teacher`'s decisions, the result is fit to be a base.

        `players` are sure of an embedding of their own. `each` maps a function over jobs that may run side
        by side, and `advance` is told of shares of the work.
        """
        self.examples, self.base = examples, base
        self.embeddings = _embeddings(examples, players)
        unseen = int(np.sum(examples.of_lines("holding") == HIDDEN))
        hidden, guess = HiddenCards(examples, rng), by_strength(examples)
        hidden.draw(guess, effort=1 if base else 3, each=each)
        self.trainers = list(each(self._trainer, (0, 1), rng.spawn(2), (teacher, teacher)))
        offsets = np.zeros((len(examples.rows), SIZES_START), np.float32)
        if base:
            iterations, guessed = _ITERATIONS_FROM_BASE, 0
            hidden.draw(by_members(examples, self.trainers, offsets), effort=2, each=each)
        else:
            iterations = int(np.clip(_DRAWS // max(unseen, 1), _LEAST_ITERATIONS, _MOST_ITERATIONS))
            guessed = max(0.05, 1 - len(examples.lines) / _ENOUGH_LINES)
        theirs = [np.flatnonzero(examples.of_lines("who") == player) for player in players]

        def refit_offsets(player: int, chosen: Indices) -> None:
            cells, expected = cells_of(examples.rows[chosen]), self._expected(chosen, self.embeddings[player])
            offsets[chosen] = fit_offsets(cells, examples.decisions["action"][chosen], expected)[cells]

        for start, stop in pairwise(np.linspace(0, 1, iterations + 1)):
            list(each(Trainer.train, self.trainers, (start, start), (stop, stop)))
            if unseen and stop < guessed:
                hidden.draw(guess, each=each)
            elif unseen:
                list(each(refit_offsets, players, theirs))
                hidden.draw(by_members(examples, self.trainers, offsets), each=each)
            advance(1 / iterations)
        for trainer in self.trainers:
            if not base and not teacher and 0 < len(trainer.chosen) < _ENOUGH_DECISIONS:
                _temper(trainer)
        self._sizes = usual_sizes(examples.decisions, base.model.sizes if base else middles())
        self._habits = fit_habits(examples.decisions, rng)

    def _trainer(self, after: int, rng: np.random.Generator, teacher: Rehearsal | None) -> Trainer:
        """Of the network for before the flop, or for `after` it."""
        examples, base, start, rehearsal = self.examples, self.base, None, None
        if base:
            start = Start(base.model.networks[after], base.embeddings[after], base.individuals[after])
            rows = base.rehearsal[(base.rehearsal[:, STREET] > 0) == after]
            rehearsal = Rehearsal(rows, _probabilities(start.network, rows))
            rehearsal.targets[:, SIZES_START:] *= rehearsal.targets[:, [RAISES]]
        elif teacher:
            rehearsal = Rehearsal(*[array[(teacher.rows[:, STREET] > 0) == after] for array in teacher])
        # Real hands outweigh the prior: the more there are of a kind of spot, the less it is rehearsed.
        seen = count_kinds(examples.rows).astype(np.float32)
        weighted = (rehearsal, 1 / (_OUTWEIGHED + seen[spot_kinds(rehearsal.rows)])) if rehearsal else None
        settings = (FROM_BASE if base else PRETRAINING if teacher else FROM_NOTHING)[after]
        chosen = np.flatnonzero((examples.decisions["round"] > 0) == after)
        return Trainer(
            examples, chosen, self.embeddings[examples.of_lines("who")], rng, settings, start, weighted
        )

    def _expected(self, chosen: Indices, embedding: int) -> Floats:
        """What the networks expect of some decisions, each by the member that never saw it."""
        rows, cv_folds = self.examples.rows[chosen], self.examples.of_lines("cv_fold")[chosen]
        expected = np.empty((len(rows), OUTPUTS), dtype=np.float32)
        for cv_fold in range(CV_FOLDS):
            for after, network in enumerate(self._networks(slice(cv_fold, cv_fold + 1), embedding)[0]):
                inside = (cv_folds == cv_fold) & ((rows[:, STREET] > 0) == after)
                expected[inside] = _probabilities(network, rows[inside])
        return expected

    def person(self, player: int | None, lines: NDArray[np.bool_], rng: np.random.Generator) -> Fitted:
        """The model of a player, or of the pool for None, given which lines are theirs."""
        embedding = POOL if player is None else self.embeddings[player]
        chosen = np.flatnonzero(lines[self.examples.decisions["line"]])
        rows, decisions = self.examples.rows[chosen], self.examples.decisions[chosen]
        cv_folds, expected = self.examples.of_lines("cv_fold")[chosen], self._expected(chosen, embedding)

        def model(members: slice, forests: Iterable[Forest], kept: NDArray[np.bool_]) -> tuple:
            networks, biases = self._networks(members, embedding)
            shifts = size_shifts(decisions[kept], expected[kept, SIZES_START:])
            habits = fit_habits(decisions[kept], rng)
            if habits is None:
                habits = self.base.model.habits if self.base and self._habits is None else self._habits
            sizes = usual_sizes(decisions[kept], self._sizes)
            found = FieldModel(networks, tuple(forests), shifts, sizes, habits, penalised=True)
            return found, found.as_field(biases)

        # The trees come in groups that leave out the same hands as the members do.
        tests = {}
        for cv_fold in range(CV_FOLDS):
            kept = cv_folds != cv_fold
            forests = _forests(rows[kept], decisions["action"][kept], expected[kept], rng)
            tests[cv_fold] = model(slice(cv_fold, cv_fold + 1), forests, kept)
        by_round = zip(*[tested.forests for tested, _ in tests.values()], strict=True)
        forests = [join(forests, SIZES_START, 1 / CV_FOLDS) for forests in by_round]
        whole, field = model(slice(None), forests, np.ones(len(rows), np.bool_))
        return Fitted(whole, field, tests)

    def _networks(self, members: slice, embedding: int) -> tuple[tuple[Network, ...], list[Floats]]:
        """A player's networks, and the field's biases for them."""
        biases = [trainer.biases(members) for trainer in self.trainers]
        networks = [
            trainer.network(members)._replace(first_bias=bias[embedding].copy())
            for trainer, bias in zip(self.trainers, biases, strict=True)
        ]
        return tuple(networks), [bias[POOL].copy() for bias in biases]

    def pool(self) -> FieldModel:
        """The networks alone, as a base model has them."""
        networks, forests = self._networks(slice(None), POOL)[0], (join([], SIZES_START),) * len(ROUNDS)
        shifts = size_shifts(self.examples.decisions[:0], np.zeros((0, OUTPUTS - SIZES_START), np.float32))
        return FieldModel(networks, forests, shifts, self._sizes, self._habits, penalised=True)


def _forests(rows: Floats, actions: Indices, expected: Floats, rng: np.random.Generator) -> list[Forest]:
    """For each round: the player's offsets, and a random forest of what those leave unexplained."""
    cells = cells_of(rows)
    offsets = fit_offsets(cells, actions, expected)
    expected = shifted(expected, offsets[cells])
    return [
        join(
            [as_tree(offsets, round), residual_forest(rows[at], actions[at], expected[at], rng)], SIZES_START
        )
        for round in range(len(ROUNDS))
        for at in [rows[:, STREET] == round]
    ]
