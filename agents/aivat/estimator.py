"""Taking luck out of a hand's result without bias, in the manner of AIVAT (Burch and others, 2018).

Each card, and each move drawn from stated probabilities, is charged with what it added to a seat's expected
result; for an all-in that leaves its equity. A big pot is also averaged over the other cards with which its
players would have played it the same way.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...engine import Move, View
from ...engine.cards import HOLDING_INDEX, HOLDINGS, possible
from ...engine.deal import Deal
from ...engine.kinds import CALLS, RAISES, kind_of
from ...engine.ranges import RangeTracker
from ...engine.strength.evaluator import CARD_MASK
from ...schema.hand import BOARD_SIZES
from ..agent import Agent, Policy
from ..arena.faults import describe
from .control_variates import PAID, STEP, Betting, Floats, Ints, imagine, mean_luck

_IMAGINED_DEALS = 48
_CANDIDATES = 100
"""About how many holdings an agent is asked about after the flop."""
_BIG_POT, _BIG_POT_HEADS_UP = 1.25, 0.3
"""Reading ranges is slow, so it is kept for the pots above this many times the root mean square pot."""
_TOLERANCE = 1e-3
_NO_POTS = np.zeros((0, 2), np.int64)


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
        drawn = [(step, one) for step, one in enumerate(decisions) if one.policy and len(one.policy) > 1]
        options = _options([(step, one.view, one.policy or ()) for step, one in drawn])
        surprises = [(move == one.move) - p for _, one in drawn for move, p in (one.policy or {}).items()]
        holdings = np.array([HOLDING_INDEX[holding] for holding in deal.holdings])
        betting, big_blind = _betting(deal, decisions, options), deal.table.setup.big_blind
        found = self.luck_of(
            holdings, betting, np.array(surprises, float), big_blind, seed, lambda: (deal, decisions)
        )
        return found.tolist()

    def luck_of(
        self,
        holdings: Ints,
        betting: Betting,
        surprises: Floats,
        big_blind: int,
        seed: int,
        replay: Callable[[], tuple[Deal, Sequence[Decision]]],
    ) -> Floats:
        """`luck` from arrays, with a surprise for each option. Only a big pot calls for `replay`."""
        paid = betting.states[-1, PAID:].tolist()
        matched = sorted(paid)[-2]
        pot = 2 * matched / big_blind
        least = _BIG_POT if len(paid) > 2 else _BIG_POT_HEADS_UP
        big = pot**2 * self._hands > least**2 * self._squares
        self._hands += 1
        self._squares += pot**2
        samples, rng = min(48 + int(16 * pot), 2000), np.array([seed], dtype=np.uint64)
        if big:
            deal, decisions = replay()
            ranges: dict[int, _Range] = {}
            # Who is read depends on the betting alone. If it depended on their cards, that would be a bias.
            seats = [seat for seat, chips in enumerate(paid) if 4 * chips > matched]
            tried = {seat: self._read(seat, deal, decisions, ranges, seed) for seat in seats}
            if read := {seat: weights for seat, weights in tried.items() if weights is not None}:
                others = [
                    card for seat, cards in enumerate(deal.holdings) if seat not in read for card in cards
                ]
                sums = (np.array(list(read.values())) * possible(others)).cumsum(axis=1)
                deals = imagine(holdings, np.array(list(read)), sums, _IMAGINED_DEALS, rng)
                betting, each = _with_ranges(betting, surprises, decisions, ranges, deals)
                pots = np.array([(amount, _mask(group)) for amount, group in deal.pots])
                return mean_luck(deals, each, betting, pots, 8 + samples // _IMAGINED_DEALS, rng)
        return mean_luck(holdings[None], surprises[None], betting, _NO_POTS, samples, rng)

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


def _options(choices: Sequence[tuple[int, View, Iterable[Move]]]) -> Ints:
    """The rows of `Betting.options` for some steps, each with its view and its moves."""
    rows = []
    for step, view, moves in choices:
        for move in moves:
            kind = kind_of(move)
            rows.append(
                (
                    step,
                    kind,
                    move.to - view.bets[view.seat] if kind == RAISES else view.to_call * (kind == CALLS),
                )
            )
    return np.array(rows, dtype=np.int64).reshape(-1, 3)


def _with_ranges(
    betting: Betting, surprises: Floats, decisions: Sequence[Decision], ranges: dict[int, _Range], deals: Ints
) -> tuple[Betting, Floats]:
    """The options and each deal's surprises, which come from the ranges at the steps that were read."""
    unread = np.array([step not in ranges for step in range(len(decisions))], bool)[betting.options[:, STEP]]
    columns = [np.tile(surprises[unread], (len(deals), 1))]
    for step, (moves, chances) in ranges.items():
        columns.append(-chances[deals[:, decisions[step].view.seat]])
        columns[-1][:, moves.index(decisions[step].move)] += 1
    read = _options([(step, decisions[step].view, found.moves) for step, found in ranges.items()])
    return betting._replace(options=np.vstack([betting.options[unread], read])), np.hstack(columns)


def _betting(deal: Deal, decisions: Sequence[Decision], options: Ints) -> Betting:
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
        options,
    )


def _mask(seats: Sequence[int]) -> int:
    return sum([1 << seat for seat in seats])
