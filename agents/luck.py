"""Taking luck out of a hand's result without bias, in the manner of AIVAT (Burch and others, 2018).

Each card, and each move drawn from stated probabilities, is charged with what it added to a seat's expected
result; for an all-in that leaves its equity. A big pot is also averaged over the other cards with which its
players would have played it the same way.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..engine import Move, View
from ..engine.cards import HOLDING_INDEX, HOLDINGS, possible
from ..engine.deal import Deal
from ..engine.evaluator import CARD_MASK
from ..schema.hand import BOARD_SIZES
from .agent import Agent, Policy
from .control_variates import FOLDS, Betting, imagine, mean_luck
from .faults import describe

_IMAGINED_DEALS = 48
_BIG_POT = 1.0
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
    """A policy for every holding."""

    moves: list[Move]
    chances: np.ndarray


class Adjuster:
    """Finds the luck in the hands of one seating."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._unreadable: set[str] = set()
        self._hands, self._squares = 1, 10.0**2

    def luck(self, deal: Deal, decisions: Sequence[Decision], seed: int) -> list[float]:
        """The chips that luck gave each seat in a finished hand. Its mean is zero."""
        table = deal.table
        matched = sorted(table.paid)[-2]
        pot = 2 * matched / table.setup.big_blind
        big = pot**2 * self._hands > _BIG_POT**2 * self._squares
        self._hands += 1
        self._squares += pot**2
        # Who is read depends on the betting alone. If it depended on their cards, that would be a bias.
        seats = [seat for seat, paid in enumerate(table.paid) if 4 * paid > matched] if big else []
        ranges: dict[int, _Range] = {}
        seats = [seat for seat in seats if self._read(seat, decisions, ranges)]

        deals = np.array([[HOLDING_INDEX[holding] for holding in deal.holdings]])
        samples = min(48 + int(16 * pot), 2000)
        dice = np.array([seed], dtype=np.uint64)
        if seats:
            sums = _weights(deal, decisions, seats, ranges).cumsum(axis=1)
            deals = imagine(deals[0], np.array(seats), sums, _IMAGINED_DEALS, dice)
            samples = 8 + samples // _IMAGINED_DEALS
        options, surprises = _options(decisions, ranges, deals)
        pots = np.array([(amount, _mask(group)) for amount, group in deal.pots])
        return mean_luck(deals, surprises, _betting(deal, decisions, options), pots, samples, dice).tolist()

    def _read(self, seat: int, decisions: Sequence[Decision], ranges: dict[int, _Range]) -> bool:
        """Add the seat's policy for every holding at each of its decisions, if it has one to be trusted."""
        found = {}
        for step, decision in enumerate(decisions):
            if decision.view.seat != seat:
                continue
            name = decision.view.setup.names[seat]
            if decision.reader is None or name in self._unreadable:
                return False
            try:
                found[step] = _ask(decision.reader, decision)
            except (Exception, SystemExit) as error:
                self._unreadable.add(name)
                self.warnings.append(
                    f"less luck is taken out for {name}: its range_policy gave {describe(error)}"
                )
                return False
        ranges |= found
        return True


def _ask(agent: Agent, decision: Decision) -> _Range:
    view, stated = decision.view, decision.policy or {decision.move: 1.0}
    moves, chances = agent.range_policy(view.with_cards(()))
    if chances.shape != (len(HOLDINGS), len(moves)) or len(set(moves)) < len(moves):
        raise ValueError("there must be a row for each holding and one column for each move")
    row = dict(zip(moves, chances[HOLDING_INDEX[view.cards]].tolist(), strict=True))
    agree = all(abs(row.get(move, 0) - stated.get(move, 0)) < _TOLERANCE for move in {*row, *stated})
    if not agree or not row.get(decision.move) or not chances.min(axis=1)[possible(view.board)].min() >= 0:
        raise ValueError("the probabilities differ from those of its policy")
    return _Range(list(moves), chances)


def _weights(
    deal: Deal, decisions: Sequence[Decision], seats: list[int], ranges: dict[int, _Range]
) -> np.ndarray:
    """For each of these seats, how likely each holding was to play as it did."""
    others = [card for seat, holding in enumerate(deal.holdings) if seat not in seats for card in holding]
    free = possible([*deal.board, *others])
    weights = np.ones((len(seats), len(HOLDINGS)))
    for step, (moves, chances) in ranges.items():
        view, move, *_ = decisions[step]
        weights[seats.index(view.seat)] *= chances[:, moves.index(move)]
    return np.where(free, weights, 0.0)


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
