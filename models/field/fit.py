"""The `field` method: learn poker from everyone, then each person's departures from it."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled
from ...schema import ROUNDS
from ..evaluation.public import losses
from ..examples import HIDDEN, NO_SIZE, NOBODY, PARTS, Examples
from ..features import HOLDING_START
from ..forest import Floats, Forest, from_tree, join
from ..model import Fitted
from ..sizes import ALL_IN, CLASSES, SPOTS, USUAL, middles
from .imputation import HiddenCards, by_members, by_strength
from .model import OUTPUTS, SIZES_START, FieldModel
from .network import Network, logits
from .trainer import POOL, SETTINGS, USED, Indices, Learner, to_chances

RARE = POOL + 1
"""The vector that players share when they are anonymous or seldom seen."""
_MOST_VECTORS = 300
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
"""Trees for each part of the logs; the fewest decisions in a leaf; and the most that shape one tree."""
_CAUTION = 5.0
"""Added to the curvature of a leaf, which keeps its step small when its decisions are few."""


def _vectors(examples: Examples, players: Sequence[int]) -> Indices:
    """For each player's number, that of their vector."""
    counts = np.bincount(examples.of_lines("who"), minlength=max([NOBODY, *players]) + 1)
    counts[NOBODY] = 0
    active = np.argsort(-counts, kind="stable")[:_MOST_VECTORS]
    own = np.union1d(active[counts[active] >= _LEAST_DECISIONS], np.array(players, dtype=np.int64))
    vectors = np.full(len(counts), RARE)
    vectors[own] = RARE + 1 + np.arange(len(own))
    return vectors


@compiled
def _chances(network: Network, rows: Floats) -> Floats:
    chances = np.empty((len(rows), OUTPUTS), dtype=np.float32)
    for at in range(len(rows)):
        row = rows[at]
        scores = logits(network, row, row[HOLDING_START:].reshape(1, -1))
        to_chances(scores, 0, row, True)
        chances[at] = scores[0]
    return chances


def _temper(learner: Learner) -> None:
    """Pull a network toward the plain rates of the actions, as far as suits the hands left out."""
    examples, chosen = learner.examples, learner.chosen
    actions, parts = examples.decisions["action"][chosen], examples.of_lines("part")[chosen]
    chances = np.empty((len(chosen), SIZES_START))
    for part in range(PARTS):
        found = _chances(tuple(learner.member(part)[0]), examples.rows[chosen[parts == part]])  # pyright: ignore[reportArgumentType]
        chances[parts == part] = found[:, :SIZES_START]
    rates = (np.bincount(actions, minlength=SIZES_START) + 1) / ((chances > 0).sum(axis=0) + 2)

    def loss(kept: float) -> float:
        blend = chances**kept * rates ** (1 - kept)
        return losses(blend / blend.sum(axis=1, keepdims=True), actions).sum()

    kept = min(np.linspace(0.1, 1, 10).tolist(), key=loss)
    for name in ("last", "last_bias"):
        learner.weights[name][:, :, :SIZES_START] *= kept
    learner.weights["last_bias"][:, :, :SIZES_START] += (1 - kept) * np.log(rates)


class Field:
    """The networks, fitted to everyone. The examples' hidden cards are filled in along the way."""

    def __init__(
        self,
        examples: Examples,
        players: Sequence[int],
        rng: np.random.Generator,
        advance: Callable[[float], None],
    ) -> None:
        """`players` are sure of a vector of their own. `advance` is told of shares of the work."""
        self.examples, self.rng = examples, rng
        self.vectors = _vectors(examples, players)
        unseen = int(np.sum(examples.of_lines("holding") == HIDDEN))
        hidden, guess = HiddenCards(examples, rng), by_strength(examples)
        hidden.draw(guess, effort=3)
        who, after = self.vectors[examples.of_lines("who")], examples.decisions["round"] > 0
        groups = zip((np.flatnonzero(~after), np.flatnonzero(after)), SETTINGS, strict=True)
        self.learners = [Learner(examples, group, who, rng, settings) for group, settings in groups]
        rounds = int(np.clip(_DRAWS // max(unseen, 1), _LEAST_ROUNDS, _MOST_ROUNDS))
        guessed = max(0.05, 1 - len(examples.lines) / _ENOUGH_LINES)
        for start, stop in pairwise(np.linspace(0, 1, rounds + 1)):
            for learner in self.learners:
                learner.train(start, stop)
            if unseen:
                hidden.draw(guess if stop < guessed else by_members(examples, self.learners))
            advance(1 / rounds)
        for learner in self.learners:
            if 0 < len(learner.chosen) < _ENOUGH_DECISIONS:
                _temper(learner)
        self._sizes = _usual_sizes(examples.decisions, middles())

    def person(self, player: int | None, lines: NDArray[np.bool_]) -> Fitted:
        """The model of a player, or of the pool for None, given which lines are theirs."""
        vector = POOL if player is None else self.vectors[player]
        chosen = lines[self.examples.decisions["line"]]
        rows, decisions = self.examples.rows[chosen], self.examples.decisions[chosen]
        parts = self.examples.lines["part"][decisions["line"]]

        # What the networks expect of each decision, by the member that never saw it.
        members = [self._networks(slice(part, part + 1), vector) for part in range(PARTS)]
        expected = np.empty((len(rows), OUTPUTS), dtype=np.float32)
        for part, (networks, _) in enumerate(members):
            for after, network in enumerate(networks):
                inside = (parts == part) & ((decisions["round"] > 0) == after)
                expected[inside] = _chances(tuple(network), rows[inside])  # pyright: ignore[reportArgumentType]

        # The trees come in groups that leave out the same parts as the members do.
        groves = [
            [
                _shifts(rows[inside], decisions["action"][inside], expected[inside, :SIZES_START], self.rng)
                for round in range(len(ROUNDS))
                for inside in [(parts != part) & (decisions["round"] == round)]
            ]
            for part in range(PARTS)
        ]
        shifts, sizes = (
            _size_shifts(decisions, expected[:, SIZES_START:], self.examples),
            _usual_sizes(decisions, self._sizes),
        )

        def models(networks: tuple[Network, ...], biases: list[Floats], forests: list[Forest]) -> tuple:
            model = FieldModel(networks, tuple(forests), shifts, sizes)
            return model, model.as_field(biases)

        forests = [join(grove, SIZES_START, 1 / PARTS) for grove in zip(*groves, strict=True)]
        tests = {part: models(*members[part], groves[part]) for part in range(PARTS)}
        model, field = models(*self._networks(slice(None), vector), forests)
        return Fitted(model, field, tests)

    def _networks(self, members: slice, vector: int) -> tuple[tuple[Network, ...], list[Floats]]:
        """A player's networks, and the field's biases for them."""
        biases = [learner.biases(members) for learner in self.learners]
        pairs = zip(self.learners, biases, strict=True)
        networks = tuple(one.network(members)._replace(first_bias=bias[vector].copy()) for one, bias in pairs)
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
        values = np.transpose(sums[0]) / (np.transpose(sums[1]) + _CAUTION)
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
