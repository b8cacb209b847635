"""Backpropagation against finite differences of a loss that is written out separately."""

import numpy as np
import pytest

from helpers import play_hands
from holdemml.agents import load_agent
from holdemml.agents.stored import open_base
from holdemml.engine.stats.history import with_counts
from holdemml.models.examples import Collector, Role
from holdemml.models.features import COLUMN, HOLDING_START
from holdemml.models.field import trainer as module
from holdemml.models.field.fit import FROM_NOTHING
from holdemml.models.field.fold_penalty import fold_penalty
from holdemml.models.field.network import batch_logits, running_weights
from holdemml.models.field.offsets import fit_offsets, shifted
from holdemml.models.field.trainer import MEMBERS, Start, Trainer, targets_of


@pytest.fixture(scope="module")
def examples():
    collector = Collector()
    for played in with_counts(play_hands([load_agent("regular,looseness=0.8") for _ in range(3)], 40)):
        collector.add(played, {seat: Role(1 + seat, True) for seat in range(3)})
    return collector.examples()


def trainer_of(examples, start=None):
    chosen, who = np.flatnonzero(examples.decisions["round"] > 0), examples.of_lines("who").astype(np.int64)
    settings = FROM_NOTHING[1]._replace(input_dropout=0.0)
    return Trainer(examples, chosen, who, np.random.default_rng(0), settings, start)


def log_softmax(scores):
    return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


def loss(trainer, weights, rows, targets, who):
    columns, lows, slopes = trainer.ramps
    embeddings = weights["players"][np.arange(MEMBERS)[:, None], who]
    ramps = ((rows[:, :, columns] - lows) * slopes).clip(0, 1) - trainer._means
    hidden = np.maximum(np.dstack([ramps, embeddings]) @ weights["first"] + weights["first_bias"], 0)
    scores = np.maximum(hidden @ weights["second"] + weights["second_bias"], 0) @ weights["last"]
    scores += weights["last_bias"]
    scores[:, :, 0] -= [[fold_penalty(row, row[HOLDING_START:]) for row in member] for member in rows]
    scores[:, :, 0] -= 100 * (rows[:, :, COLUMN["to_call_bb"]] == 0)
    scores[:, :, 2] -= 100 * (rows[:, :, COLUMN["can_raise"]] == 0)
    actions = -(targets[:, :, :3] * log_softmax(scores[:, :, :3])).sum()
    sizes = -(targets[:, :, 3:] * log_softmax(scores[:, :, 3:])).sum()
    return actions + module._SIZE_WEIGHT * sizes + (trainer._prior[who][:, :, None] * embeddings**2).sum() / 2


def test_the_gradients_are_those_of_the_loss(examples, monkeypatch):
    monkeypatch.setattr(module, "_DROPOUT", 0.0)
    trainer, rng = trainer_of(examples), np.random.default_rng(1)
    trainer.weights["players"][:, 1:] = rng.normal(0, 0.3, trainer.weights["players"][:, 1:].shape)
    chosen = rng.choice(trainer.chosen, (MEMBERS, 24))
    batch = examples.rows[chosen], targets_of(examples.decisions)[chosen], trainer.who[chosen]
    trainer.find_gradients(*batch)
    weights = {name: array.astype(float) for name, array in trainer.weights.items()}
    for name, array in weights.items():
        direction = rng.normal(size=array.shape)
        above, below = (loss(trainer, weights | {name: array + h * direction}, *batch) for h in (1e-7, -1e-7))
        assert (trainer.gradients[name] * direction).sum() == pytest.approx(
            (above - below) / 2e-7, rel=2e-3
        ), name


def test_training_from_a_base_starts_with_its_answers(examples):
    base = open_base().base
    trainer = trainer_of(examples, Start(base.model.networks[1], base.embeddings[1], base.individuals[1]))
    rows = examples.rows[trainer.chosen]
    expected = batch_logits(base.model.networks[1], rows)
    assert batch_logits(trainer.network(slice(None)), rows) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("scale", [1, 0.37, -1, 1000], ids=["seen", "between knots", "below", "above"])
def test_running_weights_give_what_the_matrix_product_does(examples, scale):
    rows = examples.rows * np.float32(scale)
    for network in open_base().base.model.networks:
        found = batch_logits(network, rows, running_weights(network))
        assert found == pytest.approx(batch_logits(network, rows), abs=1e-4)


@pytest.mark.parametrize(("folds", "low", "high"), [(0, 0.0, 3 / 40), (17, 0.44, 0.5)])
def test_offsets_believe_a_plain_oddity_and_doubt_a_small_one(folds, low, high):
    """Of 40 decisions, in which half were expected to be folds. None in 40 allows a rate of 3 in 40."""
    expected = np.tile(np.float32([0.5, 0.4, 0.1]), (40, 1))
    actions = np.array([0] * folds + [1] * (36 - folds) + [2] * 4)
    offsets = fit_offsets(np.full(40, 10), actions, expected)
    assert low < shifted(expected, offsets[10])[0, 0] < high and not offsets[:10].any()
