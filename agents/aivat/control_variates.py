"""The compiled arithmetic of luck: what each card and each drawn move added to a seat's expected result.

Every term is a value after a random event, less its mean over what the event could have been. Its own mean
is zero however rough the values are, and stays so with sampled run-outs because values are linear in equity.

Loops stand where array expressions would be shorter: those take three times as long to compile.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled
from ...engine.strength.evaluator import CARD_MASKS, HOLDING_MASKS, mask_rank

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Dice = NDArray[np.uint64]
"""The one number that is a random generator's state."""

FOLDS = -1
"""In place of the chips that a move adds."""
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
    known: Ints


@compiled
def _uniform(state: Dice) -> float:
    """SplitMix64. NumPy's generators take too long to seed anew for each hand."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@compiled
def _equity(hands: Ints, live: int, board: int, round: int, samples: int, state: Dice) -> _Equity:
    seats, used = len(hands), board
    for hand in hands:
        used |= hand
    deck, left = np.zeros(len(CARD_MASKS), dtype=np.int64), 0
    for card in CARD_MASKS:
        if not card & used:
            deck[left] = card
            left += 1
    missing = 3 - round if round else 5
    every = missing == 1 and samples >= left
    ranks = np.zeros((left if every else samples if missing else 1, seats), dtype=np.int64)
    for sample in range(len(ranks)):
        full = board | deck[sample] if every else board
        for place in range(0 if every else missing):
            other = place + int(_uniform(state) * (left - place))
            deck[place], deck[other] = deck[other], deck[place]
            full |= deck[place]
        for seat in range(seats):
            if live >> seat & 1:
                ranks[sample, seat] = mask_rank(hands[seat] | full)
    return _Equity(ranks, np.empty((1 << seats, seats)), np.zeros(1 << seats, dtype=np.int64))


@compiled
def _add_pot(total: Floats, amount: float, group: int, equity: _Equity) -> None:
    """Add each seat's expected part of a pot that a group contends for."""
    ranks, shares, known = equity
    seats = len(total)
    if not known[group]:
        known[group] = 1
        for seat in range(seats):
            shares[group, seat] = 0.0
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
        top, rest, amount = 1 << 62, 0, 0
        for seat in range(seats):
            if live >> seat & 1:
                top = min(top, paid[seat])
        for seat in range(seats):
            rest |= (live >> seat & 1 and paid[seat] > top) << seat
        for seat in range(seats):
            amount += max((min(paid[seat], top) if rest else paid[seat]) - level, 0)
        _add_pot(total, weight * amount, live, equity)
        live, level = rest, top


@compiled
def _add_value(total: Floats, weight: float, paid: Ints, live: int, stacks: Ints, equity: _Equity) -> None:
    """Add a rough value for a spot: an open bet is called by one player or by none, and then all check."""
    seats, high, owing, callers, pot = len(paid), 0, 0, 0, 0
    for seat in range(seats):
        pot += paid[seat]
        high = max(high, paid[seat] * (live >> seat & 1))
    for seat in range(seats):
        if live >> seat & 1 and paid[seat] < min(high, stacks[seat]):
            owing |= 1 << seat
            callers += 1
    uncalled = 1.0
    for seat in range(seats):
        if owing >> seat & 1:
            before, paid[seat] = paid[seat], min(high, stacks[seat])
            # Just often enough that a bluff breaks even. A fixed share would make an overbet look huge.
            called = (1 - (paid[seat] - before) / pot) / callers
            _add_showdown(total, weight * called, paid, live & ~owing | 1 << seat, equity)
            paid[seat] = before
            uncalled -= called
    _add_showdown(total, weight * uncalled, paid, live & ~owing, equity)


@compiled
def _add_luck(
    total: Floats, hands: Ints, surprise: Floats, betting: Betting, samples: int, state: Dice
) -> _Equity:
    """Add the luck of one deal, and return the equities of its last round."""
    boards, stacks, states, options = betting
    seats, everyone = len(hands), (1 << len(hands)) - 1
    option = limp = 0
    # For a literal 0, `_equity` would be compiled a second time.
    round: int = np.int64(0)  # pyright: ignore[reportAssignmentType]
    equity = _equity(hands, everyone, boards[0], round, samples, state)
    # The deal. Before it, every seat had the same share of a pot that all had limped into.
    for seat in range(seats):
        limp = max(limp, states[0, 3 + seat])
    _add_pot(total, float(seats * limp), everyone, equity)
    for seat in range(seats):
        total[seat] -= limp
    paid = np.zeros(seats, dtype=np.int64)
    for step in range(len(states)):
        actor, live = states[step, 1], states[step, 2]
        for seat in range(seats):
            paid[seat] = states[step, 3 + seat]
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
    deals: Ints, surprises: Floats, betting: Betting, pots: Ints, samples: int, state: Dice
) -> Floats:
    """Each seat's luck in the first of `deals`, averaged over the others if there are any.

    A deal is a holding for each seat. Its surprise at an option is 1 if that was drawn, less its probability.
    `pots` are the final ones, each an amount and a set of seats. Averaged, luck includes how much more the
    first deal won of them than the others would have.
    """
    seats, others = deals.shape[1], len(deals) - 1
    total, hands = np.zeros(seats), np.zeros(seats, dtype=np.int64)
    for deal in range(others + 1):
        for seat in range(seats):
            hands[seat] = HOLDING_MASKS[deals[deal, seat]]
        if deal or not others:
            equity = _add_luck(total, hands, surprises[deal], betting, samples, state)
        else:
            round, live = betting.states[-1, 0], betting.states[-1, 2]
            equity = _equity(hands, live, betting.boards[-1], round, samples, state)
        for pot in range(len(pots) if others else 0):
            _add_pot(total, float(pots[pot, 0] * (-1 if deal else others)), pots[pot, 1], equity)
    for seat in range(seats):
        total[seat] /= max(others, 1)
    return total


@compiled
def imagine(dealt: Ints, seats: Ints, sums: Floats, count: int, state: Dice) -> Ints:
    """The deal, and then `count` others in which these seats' cards are drawn by running sums of weights."""
    deals = np.zeros((count + 1, len(dealt)), dtype=np.int64)
    for deal in range(count + 1):
        for attempt in range(_TRIES + 1):
            for seat in range(len(dealt)):
                deals[deal, seat] = dealt[seat]
            # Should every try clash, the real deal stands in: it too is a draw from these ranges.
            if not deal or attempt == _TRIES:
                break
            used = clash = 0
            for at in range(len(seats)):
                point, low, high = (1 - _uniform(state)) * sums[at, -1], 0, sums.shape[1] - 1
                while low < high:
                    middle = (low + high) // 2
                    low, high = (middle + 1, high) if sums[at, middle] < point else (low, middle)
                deals[deal, seats[at]] = low
                clash |= used & HOLDING_MASKS[low]
                used |= HOLDING_MASKS[low]
            if not clash:
                break
    return deals
