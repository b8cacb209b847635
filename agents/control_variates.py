"""The compiled arithmetic of luck: what each card and each drawn move added to a seat's expected result.

Every term is a value after a random event, less its mean over what the event could have been. Its own mean
is zero however rough the values are, and stays so with sampled run-outs because values are linear in equity.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.compiled import compiled
from ..engine.evaluator import CARD_MASKS, HOLDING_MASKS, mask_rank

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

FOLDS = -1
"""In place of the chips that a move adds."""
_CALLED = 0.55
"""A rough share of bets that get called."""
_TRIES = 50


class Betting(NamedTuple):
    """A hand's public history, in chips. Sets of seats are bit masks."""

    boards: Ints
    """The mask of the board in each round that was reached."""
    stacks: Ints
    states: Ints
    """Before each decision, and at the end: the round, the actor, the live seats, then what each has paid."""
    options: Ints
    """For each move that could have been drawn, in order: its decision, and the chips that it adds."""


class _Equity(NamedTuple):
    """Ranks over the run-outs of one round, and the shares found from them so far, by set of seats."""

    ranks: Ints
    shares: Floats
    known: NDArray[np.bool_]


@compiled
def _uniform(state: NDArray[np.uint64]) -> float:
    """SplitMix64. NumPy's generators take too long to seed anew for each hand."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@compiled
def _equity(
    hands: Ints, live: int, board: int, round: int, samples: int, state: NDArray[np.uint64]
) -> _Equity:
    seats, used = len(hands), board
    for hand in hands:
        used |= hand
    deck = CARD_MASKS[CARD_MASKS & used == 0]
    missing = (5, 2, 1, 0)[round]
    every = missing == 1 and samples >= len(deck)
    ranks = np.zeros((len(deck) if every else samples if missing else 1, seats), dtype=np.int64)
    for sample in range(len(ranks)):
        full = board | deck[sample] if every else board
        for place in range(0 if every else missing):
            other = place + int(_uniform(state) * (len(deck) - place))
            deck[place], deck[other] = deck[other], deck[place]
            full |= deck[place]
        for seat in range(seats):
            if live >> seat & 1:
                ranks[sample, seat] = mask_rank(hands[seat] | full)
    return _Equity(ranks, np.empty((1 << seats, seats)), np.zeros(1 << seats, dtype=np.bool_))


@compiled
def _add_pot(total: Floats, amount: float, group: int, equity: _Equity) -> None:
    """Add each seat's expected part of a pot that a group contends for."""
    ranks, shares, known = equity
    seats = len(total)
    if not known[group]:
        known[group] = True
        shares[group] = 0.0
        samples = len(ranks) if group & (group - 1) else 1
        for sample in range(samples):
            best = winners = 0
            for seat in range(seats):
                best = max(best, ranks[sample, seat] * (group >> seat & 1))
            for seat in range(seats):
                winners += (group >> seat & 1) * (ranks[sample, seat] == best)
            part = 1 / (winners * samples)
            for seat in range(seats):
                shares[group, seat] += part * (group >> seat & 1) * (ranks[sample, seat] == best)
    for seat in range(seats):
        total[seat] += amount * shares[group, seat]


@compiled
def _add_showdown(total: Floats, weight: float, paid: Ints, live: int, equity: _Equity) -> None:
    """Add each seat's expected result if no more chips went in."""
    seats, level = len(paid), 0
    for seat in range(seats):
        total[seat] -= weight * paid[seat]
    while live:
        top = min([paid[seat] for seat in range(seats) if live >> seat & 1])
        rest = amount = 0
        for seat in range(seats):
            rest |= (live >> seat & 1 and paid[seat] > top) << seat
        for seat in range(seats):
            amount += max((min(paid[seat], top) if rest else paid[seat]) - level, 0)
        _add_pot(total, weight * amount, live, equity)
        live, level = rest, top


@compiled
def _add_value(total: Floats, weight: float, paid: Ints, live: int, stacks: Ints, equity: _Equity) -> None:
    """Add a rough value for a spot: an open bet is called by one player or by none, and then all check."""
    seats, high, owing, callers = len(paid), 0, 0, 0
    for seat in range(seats):
        high = max(high, paid[seat] * (live >> seat & 1))
    for seat in range(seats):
        if live >> seat & 1 and paid[seat] < min(high, stacks[seat]):
            owing |= 1 << seat
            callers += 1
    _add_showdown(total, weight * (1 - _CALLED if callers else 1.0), paid, live & ~owing, equity)
    for seat in range(seats):
        if owing >> seat & 1:
            before, paid[seat] = paid[seat], min(high, stacks[seat])
            _add_showdown(total, weight * _CALLED / callers, paid, live & ~owing | 1 << seat, equity)
            paid[seat] = before


@compiled
def _add_luck(
    total: Floats, hands: Ints, surprise: Floats, betting: Betting, samples: int, state: NDArray[np.uint64]
) -> _Equity:
    """Add the luck of one deal, and return the equities of its last round."""
    boards, stacks, states, options = betting
    seats, everyone = len(hands), (1 << len(hands)) - 1
    equity = _equity(hands, everyone, boards[0], 0, samples, state)
    # The deal. Before it, every seat had the same share of a pot that all had limped into.
    limp = states[0, 3:].max()
    _add_pot(total, seats * limp, everyone, equity)
    total -= limp
    round = option = 0
    for step in range(len(states)):
        actor, live, paid = states[step, 1], states[step, 2], states[step, 3:].copy()
        while round < states[step, 0]:
            round += 1
            _add_showdown(total, -1.0, paid, live, equity)
            equity = _equity(hands, live, boards[round], round, samples, state)
            _add_showdown(total, 1.0, paid, live, equity)
        while option < len(options) and options[option, 0] == step:
            added = options[option, 1]
            paid[actor] = states[step, 3 + actor] + max(added, 0)
            left = live & ~(1 << actor) if added == FOLDS else live
            if surprise[option]:
                _add_value(total, surprise[option], paid, left, stacks, equity)
            option += 1
    return equity


@compiled
def mean_luck(
    deals: Ints, surprises: Floats, betting: Betting, pots: Ints, samples: int, seed: int
) -> Floats:
    """Each seat's luck in the first of `deals`, averaged over the others if there are any.

    A deal is a holding for each seat. Its surprise at an option is 1 if that was drawn, less its probability.
    `pots` are the final ones, each an amount and a set of seats. Averaged, luck includes how much more the
    first deal won of them than the others would have.
    """
    state = np.full(1, seed, dtype=np.uint64)
    total = np.zeros(deals.shape[1])
    others = len(deals) - 1
    if not others:
        _add_luck(total, HOLDING_MASKS[deals[0]], surprises[0], betting, samples, state)
        return total
    for deal in range(others + 1):
        hands = HOLDING_MASKS[deals[deal]]
        if deal:
            equity = _add_luck(total, hands, surprises[deal], betting, samples, state)
        else:
            equity = _equity(
                hands, betting.states[-1, 2], betting.boards[-1], betting.states[-1, 0], 1, state
            )
        for amount, group in pots:
            _add_pot(total, -amount if deal else amount * others, group, equity)
    return total / others


@compiled
def imagine(dealt: Ints, seats: Ints, weights: Floats, count: int, seed: int) -> Ints:
    """The deal, and then `count` others in which these seats hold cards drawn by their weights."""
    state = np.full(1, ~seed, dtype=np.uint64)
    sums = np.empty_like(weights)
    for at in range(len(seats)):
        sums[at] = weights[at].cumsum()
    deals = np.empty((count + 1, len(dealt)), dtype=np.int64)
    deals[:] = dealt
    for deal in range(1, count + 1):
        for _ in range(_TRIES):
            used = clash = 0
            for at, seat in enumerate(seats):
                holding = np.searchsorted(sums[at], (1 - _uniform(state)) * sums[at, -1])
                deals[deal, seat] = holding
                clash |= used & HOLDING_MASKS[holding]
                used |= HOLDING_MASKS[holding]
            if not clash:
                break
            # Should every try clash, the real deal stands in: it too is a draw from these ranges.
            deals[deal] = dealt
    return deals
