"""Taking luck out of a hand's result without bias, in the manner of AIVAT (Burch and others, 2018).

Each card, and each move drawn from stated probabilities, is charged with what it added to a seat's expected
result; for an all-in that leaves its equity. A big pot is also averaged over the other cards with which its
players would have played it the same way.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...engine import Move, View
from ...engine.cards import HOLDING_INDEX, HOLDINGS, possible
from ...engine.deal import Deal
from ...engine.ranges import RangeTracker
from ...engine.strength.evaluator import CARD_MASK
from ...schema.hand import BOARD_SIZES
from ..agent import Agent, Policy
from ..arena.faults import describe
from .control_variates import FOLDS, Betting, imagine, mean_luck

_IMAGINED_DEALS = 48
_CANDIDATES = 100
"""About how many holdings an agent is asked about after the flop."""
_BIG_POT, _BIG_POT_HEADS_UP = 1.0, 0.3
"""Reading ranges is slow, so it is kept for the pots above this many times the root mean square pot."""
_TOLERANCE = 1e-3


class Decision(NamedTuple):
    view: View
    move: Move
    policy: Policy | None
    """None when the agent gave just the move."""
    reader: Agent | None
    """The agent, if it can say after the hand what it would have done with any other cards."""


class _Range(NamedTuple):
    """A policy with a row for every holding, of which those that were asked about are filled."""

    moves: list[Move]
    chances: np.ndarray


class Adjuster:
    """Finds the luck in the hands of one rotation."""

    def __init__(self, asking: Callable[[str], None] = lambda name: None) -> None:
        """`asking` is told the name of each agent that is about to be asked for a range."""
        self._asking = asking
        self.warnings: list[str] = []
        self._unreadable: set[str] = set()
        self._hands, self._squares = 1, 10.0**2

    def luck(self, deal: Deal, decisions: Sequence[Decision], seed: int) -> list[float]:
        """The chips that luck gave each seat in a finished hand. Its mean is zero."""
        table = deal.table
        matched = sorted(table.paid)[-2]
        pot = 2 * matched / table.setup.big_blind
        least = _BIG_POT if len(table.paid) > 2 else _BIG_POT_HEADS_UP
        big = pot**2 * self._hands > least**2 * self._squares
        self._hands += 1
        self._squares += pot**2
        # Who is read depends on the betting alone. If it depended on their cards, that would be a bias.
        seats = [seat for seat, paid in enumerate(table.paid) if 4 * paid > matched] if big else []
        ranges: dict[int, _Range] = {}
        tried = {seat: self._read(seat, deal, decisions, ranges, seed) for seat in seats}
        read = {seat: weights for seat, weights in tried.items() if weights is not None}

        deals = np.array([[HOLDING_INDEX[holding] for holding in deal.holdings]])
        samples = min(48 + int(16 * pot), 2000)
        dice = np.array([seed], dtype=np.uint64)
        if read:
            others = [card for seat, cards in enumerate(deal.holdings) if seat not in read for card in cards]
            sums = (np.array(list(read.values())) * possible(others)).cumsum(axis=1)
            deals = imagine(deals[0], np.array(list(read)), sums, _IMAGINED_DEALS, dice)
            samples = 8 + samples // _IMAGINED_DEALS
        options, surprises = _options(decisions, ranges, deals)
        pots = np.array([(amount, _mask(group)) for amount, group in deal.pots])
        return mean_luck(deals, surprises, _betting(deal, decisions, options), pots, samples, dice).tolist()

    def _read(
        self, seat: int, deal: Deal, decisions: Sequence[Decision], ranges: dict[int, _Range], seed: int
    ) -> np.ndarray | None:
        """How likely each holding was to play as the seat did, if it has a range policy to be trusted.

        Its policy at each of its decisions goes into `ranges`.
        """
        own = {step: decision for step, decision in enumerate(decisions) if decision.view.seat == seat}
        name = deal.table.setup.names[seat]
        if name in self._unreadable or any(decision.reader is None for decision in own.values()):
            return None
        tracker, found, thinned = RangeTracker(deal.board), {}, False
        for step, decision in own.items():
            if decision.view.round and not thinned:
                tracker.weights = _thin(tracker.weights, HOLDING_INDEX[deal.holdings[seat]], [seed, seat])
                thinned = True
            self._asking(name)
            try:
                found[step] = moves, chances = _ask(decision, tracker.holdings)
            except (Exception, SystemExit) as error:
                self._unreadable.add(name)
                self.warnings.append(
                    f"less luck is taken out for {name}: its range_policy gave {describe(error)}"
                )
                return None
            tracker.update(chances[:, moves.index(decision.move)])
        ranges |= found
        return tracker.weights


def _thin(weights: np.ndarray, dealt: int, seed: list[int]) -> np.ndarray:
    """A sample of the holdings, with the real one among them, since asking about all of them is slow.

    Each is kept with a chance that follows its weight. By Bayes' rule, the real one is then any of those
    kept in proportion to its weight over that chance, so nothing is biased.
    """
    least = weights.sum() / _CANDIDATES
    kept = np.random.default_rng(seed).random(len(weights)) * least < weights
    kept[dealt] = True
    return np.maximum(weights, least) * kept


def _ask(decision: Decision, holdings: np.ndarray) -> _Range:
    view, move, policy, agent = decision
    assert agent
    moves, answer = agent.policy_for(view.with_cards(()), holdings)
    if answer.shape != (len(holdings), len(moves)) or len(set(moves)) < len(moves):
        raise ValueError("there must be a row for each holding and one column for each move")
    chances = np.zeros((len(HOLDINGS), len(moves)))
    chances[holdings] = answer
    stated = policy or {move: 1.0}
    row = dict(zip(moves, chances[HOLDING_INDEX[view.cards]].tolist(), strict=True))
    agree = all(abs(row.get(other, 0) - stated.get(other, 0)) < _TOLERANCE for other in {*row, *stated})
    if not agree or not row.get(move) or not answer.min() >= 0:
        raise ValueError("the probabilities differ from those of its policy")
    return _Range(list(moves), chances)


def _options(
    decisions: Sequence[Decision], ranges: dict[int, _Range], deals: np.ndarray
) -> tuple[list[tuple[int, int]], np.ndarray]:
    """Each move that might have been drawn, and for each deal 1 if it was, less its probability."""
    options: list[tuple[int, int]] = []
    stated: list[float] = []
    read: list[tuple[int, np.ndarray]] = []
    for step, (view, made, policy, _) in enumerate(decisions):
        if step in ranges:
            read.append((len(options), ranges[step].chances[deals[:, view.seat]]))
            policy = dict.fromkeys(ranges[step].moves, 0.0)
        if policy and (len(policy) > 1 or step in ranges):
            for move, chance in policy.items():
                added = move.to - view.bets[view.seat] if move.kind == "raise" else view.to_call
                options.append((step, FOLDS if move.kind == "fold" else added))
                stated.append((move == made) - chance)
    surprises = np.array([stated] * len(deals), dtype=np.float64)
    for first, chances in read:
        surprises[:, first : first + chances.shape[1]] -= chances
    return options, surprises


def _betting(deal: Deal, decisions: Sequence[Decision], options: list[tuple[int, int]]) -> Betting:
    table = deal.table
    live, states = (1 << len(table.paid)) - 1, []
    for view, move, _, _ in decisions:
        states.append((view.round, view.seat, live, *view.paid))
        live ^= (move.kind == "fold") << view.seat
    states.append((table.round, 0, live, *table.paid))
    masks = [0, *accumulate([CARD_MASK[card] for card in deal.board])]
    return Betting(
        np.array([masks[size] for size in BOARD_SIZES[: table.round + 1]]),
        np.array([paid + behind for paid, behind in zip(table.paid, table.stacks, strict=True)]),
        np.array(states),
        np.array(options, dtype=np.int64).reshape(-1, 2),
    )


def _mask(seats: Sequence[int]) -> int:
    return sum([1 << seat for seat in seats])
