"""The compiled arithmetic of luck: what each card and each drawn move added to a seat's expected result.

Every term is a value after a random event, less its mean over what the event could have been. Its own mean
is zero however rough the values are, and stays so with sampled run-outs because values are linear in equity.
So a hand's values are first listed as pots, each with the seats that contend for it, and then shared out by
the equities of each deal. Sets of seats are bit masks.
"""

# pyright: reportArgumentType=false

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiled import compiled, inlined
from ...engine.kinds import FOLDS
from ...engine.strength.evaluator import CARD_MASKS, HOLDING_MASKS, mask_rank

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
RandomState = NDArray[np.uint64]
"""The one number that is a random generator's state."""

ROUND, ACTOR, LIVE, PAID = range(4)
"""The columns of a state. From `PAID` on there is one for each seat."""
STEP, KIND, ADDED = range(3)
"""The columns of an option: its decision, its kind of move, and the chips that it adds."""
_OPTION, _SLOT, _AMOUNT = range(3)
_CERTAIN = -1
"""In place of the option of a pot that counts whatever was drawn."""
_TRIES = 50
_WHOLE = 2520
_PARTS = np.array([0, *[_WHOLE // winners for winners in range(1, 11)]], dtype=np.int32)


class Betting(NamedTuple):
    """A hand's public history, in chips."""

    boards: Ints
    """The mask of the board in each round."""
    stacks: Ints
    states: Ints
    """Before each decision, and at the end."""
    options: Ints
    """Each move that could have been drawn."""


def mean_luck(
    deals: Ints, surprises: Floats, betting: Betting, pots: Ints, samples: int, rng: RandomState
) -> Floats:
    """Each seat's luck in the first of `deals`, averaged over the others if there are any.

    A deal is a holding for each seat. Its surprise at an option is 1 if that was drawn, less its probability.
    `pots` are the final ones, each an amount and a set of seats. Averaged, luck includes how much more the
    first deal won of them than the others would have.
    """
    seats, options = deals.shape[1], len(betting.options)
    total, terms = np.zeros(seats), np.empty(((options + 7) * seats * (seats + 1), 3))
    mean = surprises[0] if len(deals) == 1 else surprises[1:].mean(axis=0)
    lives = np.empty(4, np.int64)
    count = _list_pots(total, terms, mean, *betting[1:], lives, np.empty(seats, np.int64))
    room = np.empty((seats + 2, max(samples, len(CARD_MASKS))), np.int32), np.empty(len(CARD_MASKS), np.int64)
    last = betting.states[-1, ROUND]
    _share_out(
        total,
        terms[:count],
        deals,
        surprises,
        betting.boards,
        lives,
        last,
        pots,
        samples,
        rng,
        np.zeros(4 << seats),
        *room,
    )
    return total


@inlined
def _uniform(state: RandomState) -> float:
    """SplitMix64. NumPy's generators take too long to seed anew for each hand."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inlined
def _showdown(
    total: Floats,
    terms: Floats,
    count: int,
    option: int,
    round: int,
    weight: float,
    mean: float,
    paid: Ints,
    live: int,
) -> int:
    """List the pots if no more chips went in, and charge what was paid. It returns the new count of terms."""
    seats, level = len(paid), 0
    for seat in range(seats):
        total[seat] -= mean * weight * paid[seat]
    while live:
        top, rest, amount = 1 << 62, 0, 0
        for seat in range(seats):
            if live >> seat & 1 and paid[seat] < top:
                top = paid[seat]
        for seat in range(seats):
            rest |= (live >> seat & 1 and paid[seat] > top) << seat
        for seat in range(seats):
            amount += max((top if rest and paid[seat] > top else paid[seat]) - level, 0)
        terms[count, _OPTION], terms[count, _SLOT] = option, round << seats | live
        terms[count, _AMOUNT] = weight * amount
        live, level, count = rest, top, count + 1
    return count


@compiled
def _list_pots(
    total: Floats,
    terms: Floats,
    means: Floats,
    stacks: Ints,
    states: Ints,
    options: Ints,
    lives: Ints,
    paid: Ints,
) -> int:
    """Fill in `terms`, and the `lives` of each round, and return how many terms there are."""
    seats, limp, round, count = len(paid), 0, 0, 1
    # The deal. Before it, every seat had the same share of a pot that all had limped into.
    lives[0] = (1 << seats) - 1
    for seat in range(seats):
        limp = max(limp, states[0, PAID + seat])
    for seat in range(seats):
        total[seat] -= limp
    terms[0, _OPTION], terms[0, _SLOT], terms[0, _AMOUNT] = _CERTAIN, lives[0], seats * limp
    for step in range(len(states)):
        while round < states[step, ROUND]:
            for seat in range(seats):
                paid[seat] = states[step, PAID + seat]
            round += 1
            lives[round] = states[step, LIVE]
            for after in range(2):
                sign = 2.0 * after - 1
                count = _showdown(
                    total, terms, count, _CERTAIN, round - 1 + after, sign, 1.0, paid, lives[round]
                )

    # A rough value for each option: an open bet is called by one player or by none, and then all check.
    for option in range(len(options)):
        step, mean = options[option, STEP], means[option]
        round, actor, live = states[step, ROUND], states[step, ACTOR], states[step, LIVE]
        live &= ~((options[option, KIND] == FOLDS) << actor)
        high = owing = callers = pot = 0
        for seat in range(seats):
            paid[seat] = states[step, PAID + seat] + (seat == actor) * options[option, ADDED]
            pot += paid[seat]
            high = max(high, paid[seat] * (live >> seat & 1))
        for seat in range(seats):
            if live >> seat & 1 and paid[seat] < high and paid[seat] < stacks[seat]:
                owing |= 1 << seat
                callers += 1
        uncalled = 1.0
        for seat in range(seats):
            if owing >> seat & 1:
                before, paid[seat] = paid[seat], high if high < stacks[seat] else stacks[seat]
                # Just often enough that a bluff breaks even. A fixed share would make an overbet look huge.
                called = (1 - (paid[seat] - before) / pot) / callers
                count = _showdown(
                    total, terms, count, option, round, called, mean, paid, live & ~owing | 1 << seat
                )
                paid[seat] = before
                uncalled -= called
        count = _showdown(total, terms, count, option, round, uncalled, mean, paid, live & ~owing)
    return count


@inlined
def _rank_run_outs(
    ranks: NDArray[np.int32],
    deck: Ints,
    holdings: Ints,
    live: int,
    board: int,
    round: int,
    samples: int,
    rng: RandomState,
) -> int:
    """Rank the live seats on some run-outs, or on all if they are fewer, and return how many."""
    used, left = board, 0
    for seat in range(len(holdings)):
        used |= HOLDING_MASKS[holdings[seat]]
    for card in range(len(CARD_MASKS)):
        deck[left] = CARD_MASKS[card]
        left += not CARD_MASKS[card] & used
    missing = 3 - round if round else 5
    every = missing == 1 and samples >= left
    count = left if every else samples if missing else 1
    for sample in range(count):
        full = board | deck[sample] if every else board
        for place in range(0 if every else missing):
            other = place + int(_uniform(rng) * (left - place))
            deck[place], deck[other] = deck[other], deck[place]
            full |= deck[place]
        for seat in range(len(holdings)):
            if live >> seat & 1:
                ranks[seat, sample] = mask_rank(HOLDING_MASKS[holdings[seat]] | full)
    return count


@inlined
def _add_pot(total: Floats, amount: float, group: int, ranks: NDArray[np.int32], count: int) -> None:
    """Add each seat's expected part of a pot that a group contends for."""
    seats, samples = len(total), np.uint64(count if group & (group - 1) else 1)
    best, parts = seats, seats + 1  # two spare rows
    for sample in range(samples):
        ranks[best, sample] = ranks[parts, sample] = 0
    for seat in range(seats):
        for sample in range(samples if group >> seat & 1 else np.uint64(0)):
            rank, top = ranks[seat, sample], ranks[best, sample]
            ranks[parts, sample] = 1 if rank > top else ranks[parts, sample] + (rank == top)
            ranks[best, sample] = rank if rank > top else top
    for seat in range(seats):
        if group >> seat & 1:
            won = 0
            for sample in range(samples):
                won += _PARTS[np.uint32(ranks[parts, sample])] * (ranks[seat, sample] == ranks[best, sample])
            total[seat] += amount * won / (_WHOLE * np.int64(samples))


@compiled
def _share_out(
    total: Floats, terms: Floats, deals: Ints, surprises: Floats, boards: Ints, lives: Ints, last: int,
    pots: Ints, samples: int, rng: RandomState, amounts: Floats, ranks: NDArray[np.int32], deck: Ints,
) -> None:  # fmt: skip
    """`amounts` is zeros, with a slot for each round and group."""
    seats, others = len(total), len(deals) - 1
    for deal in range(others + 1):
        counts = deal > 0 or others == 0
        for term in range(len(terms) if counts else 0):
            option = int(terms[term, _OPTION])
            surprise = 1.0 if option == _CERTAIN else surprises[deal, option]
            amounts[int(terms[term, _SLOT])] += surprise * terms[term, _AMOUNT]
        for pot in range(len(pots) if others else 0):
            amounts[last << seats | pots[pot, 1]] += pots[pot, 0] * (-1 if deal else others)
        for round in range(0 if counts else last, last + 1):
            count = _rank_run_outs(ranks, deck, deals[deal], lives[round], boards[round], round, samples, rng)
            for group in range(1 << seats):
                if amounts[round << seats | group]:
                    _add_pot(total, amounts[round << seats | group] / (others or 1), group, ranks, count)
                    amounts[round << seats | group] = 0


def imagine(dealt: Ints, seats: Ints, sums: Floats, count: int, state: RandomState) -> Ints:
    """The deal, and then `count` others in which these seats' cards are drawn by running sums of weights."""
    deals = np.tile(dealt, (count + 1, 1))
    _imagine(deals, seats, sums, state)
    return deals


@compiled
def _imagine(deals: Ints, seats: Ints, sums: Floats, state: RandomState) -> None:
    for deal in range(len(deals)):
        for attempt in range(_TRIES + 1):
            for seat in range(deals.shape[1]):
                deals[deal, seat] = deals[0, seat]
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
