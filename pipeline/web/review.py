"""A finished hand with the cards face up: each agent's probabilities, and its range after each decision."""

from time import perf_counter

import numpy as np

from ...agents.agent import Agent, as_policy
from ...agents.arena.faults import describe
from ...agents.exploit.policies import policy_rows
from ...agents.exploit.ranges import narrow
from ...engine.cards import CLASSES, HOLDING_CLASS, HOLDINGS, holding_index
from ...engine.kinds import kind_of
from ...engine.ranges import RangeTracker
from ...engine.stats.hud import positions
from ...engine.strength.range_equity import equity_against
from ...schema import UsageError
from .drill import LEAST_LIKELIHOOD
from .frames import Json, high_first, made_hand, move_json, situation
from .state import hand_state
from .table_session import Mistakes, Step, TableHand
from .valuation import model_of, priced, unpriced

_PATIENCE = 4.0
"""Seconds for one decision of an agent that has to be asked about each holding in turn."""
_RUN_OUTS = 1000


class _NoRange(Exception):
    """Holds why an agent's range cannot be worked out."""


def review(dealt: TableHand) -> Json:
    """The opponents come in the order of how long they stayed in."""
    deal, setup = dealt.deal, dealt.deal.table.setup
    assert deal.actor is None, "a hand in play is never reviewed"
    places = positions(len(dealt.order), setup.posts)
    left_at = {step.view.seat: at for at, step in enumerate(dealt.steps) if step.move.kind == "fold"}

    def player(seat: int) -> Json:
        cards = deal.holdings[seat]
        return {
            "name": setup.names[seat],
            "position": places[seat],
            "cards": high_first(cards),
            "class": int(HOLDING_CLASS[holding_index(cards)]),
            "made": None if seat in left_at else made_hand(cards, deal.board),
            "net": deal.nets[seat],
        }

    others = [seat for seat in range(len(dealt.order)) if seat != dealt.hero]
    others.sort(key=lambda seat: -left_at.get(seat, len(dealt.steps)))
    return {
        "number": dealt.number,
        "board": deal.board,
        "classes": CLASSES,
        "hand": hand_state(dealt),
        "you": player(dealt.hero) | {"decisions": [unpriced(s.view, s.move) for s in dealt.own_steps]},
        "opponents": [player(seat) | _decisions(dealt, seat) for seat in others],
    }


def values(dealt: TableHand, mistakes: Mistakes) -> Json:
    """The values of the person's moves. They are worked out once, and added to the session's mistakes."""
    if dealt.values is None:
        models = {seat: model_of(agent) for seat, agent in dealt.agents.items()}
        try:
            decisions = [priced(step.view, step.move, models, dealt.deal.game) for step in dealt.own_steps]
        except UsageError as error:
            dealt.values = {"note": f"Your moves cannot be valued: {error}."}
        else:
            replaced = [dealt.deal.table.setup.names[s] for s in models if models[s] is not dealt.agents[s]]
            note = (
                f"A sound player stands in for {', '.join(replaced)}, who cannot be asked about other cards."
            )
            dealt.values = {"decisions": decisions, "note": note if replaced else None}
            mistakes.hands += 1
            mistakes.decisions += len(decisions)
            mistakes.count += sum(one["clear"] for one in decisions)
            mistakes.cost += sum(one["cost"] for one in decisions if one["clear"])
    return dealt.values | {"mistakes": vars(mistakes)}


def _decisions(dealt: TableHand, seat: int) -> Json:
    steps = [step for step in dealt.steps if step.view.seat == seat]
    own_cards = dealt.deal.holdings[dealt.hero]
    given, chosen = [s for s in steps if not s.policy], [s for s in steps if s.policy]
    decisions, after_line = [_decision(step) for step in chosen], None
    held, any_size, why_not = RangeTracker(own_cards), RangeTracker(own_cards), None

    def range_at(step: Step) -> Json:
        equity = equity_against(own_cards, step.view.board, held.weights, samples=_RUN_OUTS)
        return {"grid": held.grid(), "share": any_size.share, "equity": equity}

    try:
        if given and given[-1].move.kind != "fold":
            for step in given:  # a drill's line, whose sizes need not be the agent's own
                model = model_of(step.agent)
                held.remove(step.view.board)
                any_size.remove(step.view.board)
                if narrow(held, model, step.view, step.move, LEAST_LIKELIHOOD):
                    any_size.update(_of_its_kind(model, step, any_size.holdings), LEAST_LIKELIHOOD)
            after_line = situation(given[-1].view) | {"moves": [], "range": range_at(given[-1])}
        for step, decision in zip(chosen, decisions, strict=True):
            held.remove(step.view.board)
            any_size.remove(step.view.board)
            exact, kind = _likelihoods(step, any_size.weights > 0)
            held.update(exact)
            any_size.update(kind)
            if not held.weights.any():
                raise _NoRange("It answers differently when asked again, so its range cannot be worked out.")
            decision["range"] = range_at(step)
    except _NoRange as reason:
        why_not = str(reason)
    agent = steps[0].agent if steps else None
    tactic = agent.name if agent and agent.name != dealt.deal.table.setup.names[seat] else None
    return {"decisions": decisions, "after_line": after_line, "no_range": why_not, "tactic": tactic}


def _decision(step: Step) -> Json:
    view, policy = step.view, step.policy or {}
    moves = sorted(policy, key=lambda move: (kind_of(move), move.to))
    return situation(view) | {
        "moves": [
            move_json(move, view) | {"chance": policy[move], "made": move == step.move} for move in moves
        ],
        "range": None,
    }


def _of_its_kind(agent: Agent, step: Step, holdings: np.ndarray) -> np.ndarray:
    """For these holdings, the chance of a move of the kind that was made, at any size."""
    moves, rows = policy_rows(agent, step.view, holdings)
    found = np.zeros(len(HOLDINGS))
    found[holdings] = rows[:, [move.kind == step.move.kind for move in moves]].sum(axis=1)
    return found


def _likelihoods(step: Step, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each wanted holding, the chance of the very move that was made, and of one of its kind."""
    agent = step.agent
    assert agent
    if agent.learns:
        raise _NoRange("It learns as it plays, so it cannot be asked afterwards about other cards.")
    exact, kind = np.zeros((2, len(HOLDINGS)))
    try:
        if agent.answers_ranges:
            moves, chances = agent.range_policy(step.view)
            chances = np.where(wanted[:, None], chances, 0.0)
            exact += chances[:, [move == step.move for move in moves]].sum(axis=1)
            kind += chances[:, [move.kind == step.move.kind for move in moves]].sum(axis=1)
        else:
            rows, start = np.flatnonzero(wanted).tolist(), perf_counter()
            for asked, row in enumerate(rows, 1):
                policy = as_policy(agent.policy(step.view.with_cards(HOLDINGS[row])))
                exact[row] = policy.get(step.move, 0.0)
                kind[row] = sum([chance for move, chance in policy.items() if move.kind == step.move.kind])
                if (spent := perf_counter() - start) > _PATIENCE / 8 and spent / asked * len(
                    rows
                ) > _PATIENCE:
                    raise _NoRange("It thinks too long to be asked about every other hand.")
    except _NoRange:
        raise
    except (Exception, SystemExit) as error:
        raise _NoRange(f"Asked about other cards, it raised {describe(error)}.") from error
    if not all(np.isfinite(chances).all() and chances.min() >= 0 for chances in (exact, kind)):
        raise _NoRange("Asked about other cards, it did not answer with probabilities.")
    return exact, kind
