"""The `field` method: learn poker from everyone, then each person's departures from it."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled
from ...schema import ROUNDS
from ..evaluation.public import losses
from ..examples import CV_FOLDS, HIDDEN, NO_SIZE, NOBODY, Examples
from ..features import HOLDING_START
from ..forest import Floats, Forest, from_tree, join
from ..model import Fitted
from ..sizes import ALL_IN, CLASSES, SPOTS, USUAL, middles
from .imputation import HiddenCards, by_members, by_strength
from .model import OUTPUTS, SIZES_START, FieldModel
from .network import Network, logits
from .trainer import POOL, SETTINGS, USED, Indices, Trainer, to_probabilities

RARE = POOL + 1
"""The embedding that players share when they are anonymous or seldom seen."""
_MOST_EMBEDDINGS = 300
_LEAST_DECISIONS = 100
_LEAST_ROUNDS, _MOST_ROUNDS = 20, 60
"""Of training, each followed by a new draw of the hidden cards. They converge slowly, so more is better."""
_DRAWS = 4_000_000
"""Hidden decisions to draw in all, which sets the rounds between those bounds."""
_ENOUGH_LINES = 2500
"""With fewer, the networks have little to go by, and the draws keep to the first guess for longer."""
_ENOUGH_DECISIONS = 2000
"""With fewer, a network can learn noise by heart, so its confidence is checked."""
_TREES, _LEAF, _DEPTH, _ROWS = 6, 20, 8, 4000
"""Trees for each cv_fold of the logs; the fewest decisions in a leaf; and the most that shape one tree."""
_RIDGE = 5.0
"""Added to the curvature of a leaf, which keeps its step small when its decisions are few."""


def _embeddings(examples: Examples, players: Sequence[int]) -> Indices:
    """For each player's number, that of their embedding."""
    counts = np.bincount(examples.of_lines("who"), minlength=max([NOBODY, *players]) + 1)
    counts[NOBODY] = 0
    active = np.argsort(-counts, kind="stable")[:_MOST_EMBEDDINGS]
    own = np.union1d(active[counts[active] >= _LEAST_DECISIONS], np.array(players, dtype=np.int64))
    embeddings = np.full(len(counts), RARE)
    embeddings[own] = RARE + 1 + np.arange(len(own))
    return embeddings


@compiled
def _probabilities(network: Network, rows: Floats) -> Floats:
    probabilities = np.empty((len(rows), OUTPUTS), dtype=np.float32)
    for at in range(len(rows)):
        row = rows[at]
        scores = logits(network, row, row[HOLDING_START:].reshape(1, -1))
        to_probabilities(scores, 0, row, True)
        probabilities[at] = scores[0]
    return probabilities


def _temper(trainer: Trainer) -> None:
    """Pull a network toward the plain rates of the actions, as far as suits the hands left out."""
    examples, chosen = trainer.examples, trainer.chosen
    actions, cv_folds = examples.decisions["action"][chosen], examples.of_lines("cv_fold")[chosen]
    probabilities = np.empty((len(chosen), SIZES_START))
    for cv_fold in range(CV_FOLDS):
        found = _probabilities(tuple(trainer.member(cv_fold)[0]), examples.rows[chosen[cv_folds == cv_fold]])  # pyright: ignore[reportArgumentType]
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
        advance: Callable[[float], None],
    ) -> None:
        """`players` are sure of a embedding of their own. `advance` is told of shares of the work."""
        self.examples, self.rng = examples, rng
        self.embeddings = _embeddings(examples, players)
        unseen = int(np.sum(examples.of_lines("holding") == HIDDEN))
        hidden, guess = HiddenCards(examples, rng), by_strength(examples)
        hidden.draw(guess, effort=3)
        who, after = self.embeddings[examples.of_lines("who")], examples.decisions["round"] > 0
        groups = zip((np.flatnonzero(~after), np.flatnonzero(after)), SETTINGS, strict=True)
        self.trainers = [Trainer(examples, group, who, rng, settings) for group, settings in groups]
        rounds = int(np.clip(_DRAWS // max(unseen, 1), _LEAST_ROUNDS, _MOST_ROUNDS))
        guessed = max(0.05, 1 - len(examples.lines) / _ENOUGH_LINES)
        for start, stop in pairwise(np.linspace(0, 1, rounds + 1)):
            for trainer in self.trainers:
                trainer.train(start, stop)
            if unseen:
                hidden.draw(guess if stop < guessed else by_members(examples, self.trainers))
            advance(1 / rounds)
        for trainer in self.trainers:
            if 0 < len(trainer.chosen) < _ENOUGH_DECISIONS:
                _temper(trainer)
        self._sizes = _usual_sizes(examples.decisions, middles())

    def person(self, player: int | None, lines: NDArray[np.bool_]) -> Fitted:
        """The model of a player, or of the pool for None, given which lines are theirs."""
        embedding = POOL if player is None else self.embeddings[player]
        chosen = lines[self.examples.decisions["line"]]
        rows, decisions = self.examples.rows[chosen], self.examples.decisions[chosen]
        cv_folds = self.examples.lines["cv_fold"][decisions["line"]]

        # What the networks expect of each decision, by the member that never saw it.
        members = [self._networks(slice(cv_fold, cv_fold + 1), embedding) for cv_fold in range(CV_FOLDS)]
        expected = np.empty((len(rows), OUTPUTS), dtype=np.float32)
        for cv_fold, (networks, _) in enumerate(members):
            for after, network in enumerate(networks):
                inside = (cv_folds == cv_fold) & ((decisions["round"] > 0) == after)
                expected[inside] = _probabilities(tuple(network), rows[inside])  # pyright: ignore[reportArgumentType]

        # The trees come in groups that leave out the same cv_folds as the members do.
        groves = [
            [
                _shifts(rows[inside], decisions["action"][inside], expected[inside, :SIZES_START], self.rng)
                for round in range(len(ROUNDS))
                for inside in [(cv_folds != cv_fold) & (decisions["round"] == round)]
            ]
            for cv_fold in range(CV_FOLDS)
        ]
        shifts, sizes = (
            _size_shifts(decisions, expected[:, SIZES_START:], self.examples),
            _usual_sizes(decisions, self._sizes),
        )

        def models(networks: tuple[Network, ...], biases: list[Floats], forests: list[Forest]) -> tuple:
            model = FieldModel(networks, tuple(forests), shifts, sizes)
            return model, model.as_field(biases)

        forests = [join(grove, SIZES_START, 1 / CV_FOLDS) for grove in zip(*groves, strict=True)]
        tests = {cv_fold: models(*members[cv_fold], groves[cv_fold]) for cv_fold in range(CV_FOLDS)}
        model, field = models(*self._networks(slice(None), embedding), forests)
        return Fitted(model, field, tests)

    def _networks(self, members: slice, embedding: int) -> tuple[tuple[Network, ...], list[Floats]]:
        """A player's networks, and the field's biases for them."""
        biases = [trainer.biases(members) for trainer in self.trainers]
        pairs = zip(self.trainers, biases, strict=True)
        networks = tuple(
            one.network(members)._replace(first_bias=bias[embedding].copy()) for one, bias in pairs
        )
        return networks, [bias[POOL].copy() for bias in biases]


def _shifts(rows: Floats, actions: Indices, expected: Floats, rng: np.random.Generator) -> Forest:
    """A random forest of the residuals. Each leaf takes a cautious Newton step in the logits."""
    from sklearn.tree import DecisionTreeRegressor

    if len(rows) < 2 * _LEAF:
        return join([], SIZES_START)
    residuals, spreads = np.eye(SIZES_START)[actions] - expected, expected * (1 - expected)
    rows, trees = np.ascontiguousarray(rows[:, USED]), []
    for _ in range(_TREES):
        sample = rng.integers(len(rows), size=min(len(rows), _ROWS))
        tree = DecisionTreeRegressor(
            min_samples_leaf=_LEAF, max_depth=_DEPTH, max_features=0.15, random_state=rng.integers(2**31)
        ).fit(rows[sample], residuals[sample])
        leaves, size = tree.apply(rows, check_input=False), tree.tree_.node_count
        sums = [[np.bincount(leaves, column, size) for column in table.T] for table in (residuals, spreads)]
        values = np.transpose(sums[0]) / (np.transpose(sums[1]) + _RIDGE)
        trees.append(from_tree(tree.tree_, USED, values))
    return join(trees, SIZES_START, 1 / len(trees))


def _size_shifts(decisions: np.ndarray, expected: Floats, everyone: Examples) -> Floats:
    """How much more or less often the player used each size than the networks expect, as logits."""
    if np.sum(everyone.decisions["size_class"] != NO_SIZE) < 20:
        return 20 * np.eye(CLASSES, dtype=np.float32)[list(USUAL)]
    sized = decisions["size_class"] != NO_SIZE
    used, due = np.full((2, len(SPOTS), CLASSES), 0.7)
    np.add.at(used, (decisions["spot"][sized], decisions["size_class"][sized]), 1)
    np.add.at(due, decisions["spot"][sized], expected[sized])
    return np.log(used / due).astype(np.float32)


def _usual_sizes(decisions: np.ndarray, otherwise: Floats) -> Floats:
    """(spots, classes but all-in): the median of the sizes that were used in each."""
    sizes = otherwise.copy()
    sized = decisions[(decisions["size_class"] != NO_SIZE) & (decisions["size_class"] != ALL_IN)]
    cells = sized["spot"] * ALL_IN + sized["size_class"]
    for cell in np.unique(cells):
        sizes.flat[cell] = np.quantile(sized["size"][cells == cell], 0.5, method="lower").clip(0, 1000)
    return sizes
