from copy import deepcopy
from pathlib import Path
from random import Random

import numpy as np
import pytest

from helpers import play_hands
from holdemml.agents import Agent, load_agent
from holdemml.agents.clone import CloneAgent
from holdemml.agents.stored import open_base
from holdemml.engine import decisions
from holdemml.engine.cards import DECK, HOLDINGS, possible
from holdemml.engine.deal import as_seen_by
from holdemml.engine.kinds import kind_of
from holdemml.engine.stats.history import with_counts
from holdemml.engine.strength.evaluator import hand_rank
from holdemml.engine.strength.hand_strength import HS, holding_strength
from holdemml.models.clone_file import read_clone
from holdemml.models.evaluation import trust
from holdemml.models.evaluation.scores import lines_of, score_line
from holdemml.models.examples import HIDDEN, Collector, Role
from holdemml.models.features import HOLDING_START, features
from holdemml.models.field import fit
from holdemml.models.field.imputation import HiddenCards, by_strength
from holdemml.models.paper.fit import PAPER_COLUMNS, as_forest, fit_classifier
from holdemml.models.paper.model import class_probabilities
from holdemml.models.training import Target, fit_clones

FIXTURES = Path(__file__).parent / "fixtures"


class Thresholds(Agent):
    """Raises once with a strong hand, calls with a fair one, and otherwise gives up."""

    def __init__(self, call, raise_):
        self.call, self.raise_ = call, raise_

    def policy(self, view):
        strength = holding_strength(view.cards, view.board)[HS]
        raised = any(a.round == view.round and a.kind in ("bet", "raise") for a in view.actions)
        if strength > self.raise_ and not raised:
            return view.raise_pot(0.75) if view.round else view.raise_to(3 * view.big_blind)
        return view.call() if strength > self.call else view.fold()


BOTS = {"Tight": Thresholds(0.65, 0.85), "Loose": Thresholds(0.3, 0.6), "Fair": Thresholds(0.5, 0.75)}


def bots_play(hands, seed=0):
    return play_hands(list(BOTS.values()), hands, names=list(BOTS), seed=seed)


def examples_of(hands):
    collector = Collector()
    for played in with_counts(hands):
        roles = {at: Role(1 + list(BOTS).index(seat.name), True) for at, seat in enumerate(played.hand.seats)}
        collector.add(played, roles)
    return collector.examples()


@pytest.fixture(scope="module")
def watched():
    return [as_seen_by(hand, None) for hand in bots_play(1500)]


@pytest.mark.parametrize("base", [None, "none"])
def test_a_known_policy_is_recovered_from_showdowns_with_losers_mucked(watched, monkeypatch, base):
    monkeypatch.setattr(fit, "FROM_NOTHING", [one._replace(most_steps=1000) for one in fit.FROM_NOTHING])
    monkeypatch.setattr(fit, "_MOST_ITERATIONS", 20)
    monkeypatch.setitem(trust._MOST_TESTED, "public", 400)
    examples = examples_of(watched)
    hidden = examples.lines["holding"] == HIDDEN
    assert hidden.mean() > 0.75 and hidden[examples.lines["showdown"]].mean() > 0.15
    clones = fit_clones(examples, [Target("Tight", "x", 1), Target("Loose", "x", 2)], base=open_base(base))
    unseen = [pair for hand in bots_play(400, seed=1) for pair in decisions(hand)]
    for clone in clones:
        own = [(view, action) for view, action in unseen if view.setup.names[view.seat] == clone.name]
        made = np.array([kind_of(action) for _, action in own])
        probabilities = np.array([clone.model.predict(features(view))[:3] for view, _ in own])
        assert np.mean(probabilities.argmax(axis=1) == made) > 0.9
        # No fold ever came with its cards, and yet folds are predicted, at the right rate.
        # After the flop they are too few to show where the calls begin.
        foreseen, before = probabilities.argmax(axis=1) == 0, np.array([not view.round for view, _ in own])
        assert foreseen[(made == 0) & before].mean() > 0.85 and foreseen[made == 0].mean() > 0.75
        assert probabilities.mean(axis=0) == pytest.approx(np.bincount(made) / len(made), abs=0.04)
        view, action = next(pair for pair in own if pair[1].kind == "bet")
        policy = {move: p for move, p in CloneAgent(clone).policy(view).items() if move.kind == "raise"}
        assert max(policy, key=policy.get).to == pytest.approx(action.amount, abs=2)
        assert clone.trust["test"]["scored"] == "public"
        assert clone.trust["test"]["gain_over_field_interval"][0] > 0


def test_a_few_dozen_hands_are_not_learned_by_heart():
    hands = play_hands([load_agent("random") for _ in BOTS], 40, names=list(BOTS))
    (clone,) = fit_clones(examples_of(hands), [Target("Tight", "x", 1)])
    assert clone.trust["test"]["gain_over_base"] > -0.2  # nothing can beat the base rates of random play


def test_a_drawn_holding_is_possible_and_a_mucked_one_no_better_than_the_winner(watched):
    hands = watched[:400]
    examples = examples_of(hands)
    hidden = HiddenCards(examples, np.random.default_rng(0))
    hidden.draw(by_strength(examples))
    seats = [(hand, seat) for hand in hands for seat in dict.fromkeys(a.seat for a in hand.actions)]
    mucked = 0
    for (hand, seat), holding in zip(seats, hidden.holdings, strict=True):
        others = [card for at, other in enumerate(hand.seats) if at != seat for card in other.cards]
        assert not {*HOLDINGS[holding]} & {*hand.board, *others}
        if hand.seats[seat].mucked:
            mucked += 1
            winner = hand.seats[hand.wins[0].seat]
            assert hand_rank(HOLDINGS[holding] + hand.board) <= hand_rank(winner.cards + hand.board)
    assert mucked > 10


@pytest.mark.parametrize("method", ["field", "paper"])
def test_hidden_cards_and_the_future_change_no_prediction(method):
    clone, rng = read_clone(FIXTURES / f"{method}-v1.clone"), Random(0)

    def scores(hand, seat):
        (_, line), *_ = lines_of(next(with_counts([as_seen_by(hand, None)]))._replace(hand=hand), [seat])
        found = score_line(clone, line)
        return np.hstack([found["known"][:, :3], found["public"][:, :3]])

    for hand in play_hands([load_agent("regular,looseness=0.7") for _ in range(3)], 12):
        for step, action in enumerate(hand.actions):
            other = deepcopy(hand)
            seen = hand.board[: (0, 3, 4, 5)[action.round]]
            deck = [card for card in DECK if card not in (*seen, *hand.seats[action.seat].cards)]
            rng.shuffle(deck)
            for at, seat in enumerate(other.seats):
                seat.cards = seat.cards if at == action.seat else (deck.pop(), deck.pop())
            other.boards, other.wins = [(*seen, *deck)[:5]], []
            other.actions = [*hand.actions[:step], action._replace(kind="fold", amount=0)]
            altered = scores(other, action.seat)
            assert altered == pytest.approx(scores(hand, action.seat)[: len(altered)], abs=1e-6)


def test_public_probabilities_are_a_sum_over_holdings():
    clone = read_clone(FIXTURES / "field-v1.clone")
    played = next(one for one in with_counts(bots_play(50)) if one.hand.actions[-1].round == 3)
    (_, line), *_ = lines_of(played, played.hand.remaining())
    weights = dict.fromkeys(range(len(HOLDINGS)), 1.0)
    for view, action, found in zip(
        line.views, line.actions, line.answers(clone.model, public=True)[0], strict=True
    ):
        live = possible(view.board)
        each = {
            at: clone.model.predict(features(view.with_cards(HOLDINGS[at])))[:3] for at in weights if live[at]
        }
        expected = np.average(list(each.values()), axis=0, weights=[weights[at] for at in each])
        assert found[:3] == pytest.approx(expected, abs=1e-4)
        weights = {
            at: weights[at] * float(probabilities[kind_of(action)]) for at, probabilities in each.items()
        }


def test_the_papers_forest_gives_scikit_learns_probabilities():
    examples = examples_of(bots_play(150))
    taught = examples.decisions["paper"] >= 0
    classifier = fit_classifier(
        examples.rows[taught][:400], examples.decisions["paper"][taught][:400], seed=0
    )
    forest = tuple(as_forest(classifier))
    ours = np.array([class_probabilities(forest, row, row[None, HOLDING_START:])[0] for row in examples.rows])
    theirs = classifier.predict_proba(examples.rows[:, PAPER_COLUMNS])
    assert ours[:, classifier.classes_] == pytest.approx(theirs, abs=1e-5)
    assert np.array_equal(class_probabilities(forest, examples.rows[0], examples.rows), ours)


def test_a_batch_of_decisions_gets_the_answers_of_each_alone():
    model, rows = read_clone(FIXTURES / "field-v1.clone").model, examples_of(bots_play(50)).rows
    assert all(len(forest.roots) for forest in model.forests)
    assert model.predict_rows(rows) == pytest.approx(np.array(list(map(model.predict, rows))), abs=1e-5)
