"""The inputs that come from the betting: everything that the whole table can see, but the board."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine import Counts, View
from ...engine.compiled import compiled
from ...engine.stats.counts import AGGRESSIVE_AF, TIGHT_VPIP
from ...engine.view import UNKNOWN_STACK
from .packed import CALL, FOLD, RAISE, Numbers, pack_view, unpack_setup

SITUATION = {
    "position": "Evenly from 0 for the first seat to act after the flop to 1 for the button.",
    "call_share": "The call as a share of the stack behind.",
    "paid_share": "Chips put in during the hand, as a share of the starting stack.",
    "win_share": "The pot over the stack behind.",
    "last_raised": "1 if the last action of an opponent in this hand was a bet or raise. Folds are passed"
    " over.",
    "last_aggressive": "1 if that opponent's `af` is above 1. Until one has acted, the nearest live seat on"
    " the right stands in.",
    "last_tight": "1 if that opponent's VPIP is at most 28%.",
    "street": "0 before the flop, 1 on the flop, 2 on the turn, 3 on the river.",
    "seats": "Players dealt in.",
    "opponents": "Others who have not folded.",
    "behind": "Those of them who act later than this seat after the flop.",
    "order": "The big blind's seat less this one, modulo `seats`: 0 for the big blind, 1 on its right.",
    "posted_bb": "The seat's live posts, in big blinds.",
    "extra_bb": "The pot before the first action, less a small and a big blind, in big blinds; at least 0.",
    "fixed_limit": "1 in fixed limit.",
    "can_raise": "1 if a bet or raise is open to the seat.",
    "to_call_bb": "The call, in big blinds.",
    "high_bet_bb": "The round's highest total, in big blinds.",
    "pot_bb": "The pot with this round's bets, in big blinds.",
    "pot_odds": "The call over the pot after it, leaving out the parts of this round's bets that are above"
    " the seat's total after calling. 0 with nothing to call.",
    "effective_bb": "The most that the seat can still lose, in big blinds: the largest stack behind plus bet"
    " of a live opponent, less the seat's bet; at most its stack behind, and at least the call and one chip.",
    "spr": "That amount less the call, over the pot after the call.",
    "commitment": "The call as a share of that amount.",
    "raises": "Bets and raises in this round, the blinds not counted.",
    "bet_faced": "What the last of them added to the round's highest total, over the pot had its maker only"
    " called; 0 with none. Before the flop the highest total is at least the big blind.",
    "callers": "Calls since that bet or raise, or limps when there is none.",
    "checks": "Checks in this round.",
    "own_action": "The seat's last action in this round: 0 none, 1 check, 2 call, 3 bet or raise.",
    "limpers": "Calls before the first raise before the flop.",
    "preflop_raises": "Raises before the flop, once that round is over; until then 0.",
    "own_preflop": "`own_action` as that round ended; until then 0.",
    "flop_raises": "Bets and raises on the flop, once that round is over.",
    "own_flop": "`own_action` as the flop ended.",
    "flop_bet": "`bet_faced` as the flop ended.",
    "turn_raises": "Bets and raises on the turn, once that round is over.",
    "own_turn": "`own_action` as the turn ended.",
    "turn_bet": "`bet_faced` as the turn ended.",
    "own_previous": "`own_action` as the previous round ended.",
    "previous_raises": "Bets and raises in the previous round.",
    "initiative": "1 if the last bet or raise of earlier rounds was the seat's, -1 if a live opponent's,"
    " else 0.",
    "rival_order": "`order` of the rival: the opponent who last bet or raised, if still in, else the"
    " opponent of `last_aggressive`.",
    "rival_behind": "1 if the rival acts later than this seat after the flop.",
    "rival_stack_bb": "The rival's stack behind, in big blinds.",
    "rival_vpip": "The rival's VPIP in earlier hands, shrunk toward 0.26 with the weight of ten chances.",
    "rival_pfr": "The rival's PFR, shrunk likewise toward 0.17.",
    "rival_af": "The rival's `af`, with the share of raises shrunk likewise toward 0.6.",
    "rival_folds": "The share of bets after the flop that the rival folded to, shrunk likewise toward 0.5.",
}
"""A stack that the log does not give counts as 100 big blinds behind, or as the call if that is more."""


class _Price(NamedTuple):
    """What `View.pot_odds` reads of a view."""

    seat: int
    bets: Numbers
    pot: int
    to_call: int


_pot_odds = compiled(View.pot_odds.fget)  # pyright: ignore[reportArgumentType]
_tendencies = compiled(Counts.tendencies)


def _behind(stack: int, big_blind: int, to_call: int) -> int:
    return max(100 * big_blind, to_call) if stack > UNKNOWN_STACK // 2 else stack


_compiled_behind = compiled(_behind)


def stack_behind(view: View, stack: int) -> int:
    """One of the view's stacks, or what stands in for it when it is unknown."""
    return _behind(stack, view.big_blind, view.to_call)


@compiled
def _habits(counts: Numbers, seat: int) -> tuple[float, float, float, float]:
    c = counts[8 * seat :]
    return _tendencies(Counts(c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]))


@compiled
def _situation(
    row: NDArray[np.float32], setup: Numbers, counts: Numbers, actions: Numbers,
    street: int, seat: int, to_call: int, can_raise: int,
) -> tuple[int, int]:  # fmt: skip
    """Fill in `SITUATION`, in its order. It returns the seat's chips in this round, and those behind."""
    small_blind, blind, pot, fixed_limit, starts, posts, _ = unpack_setup(setup)
    seats = len(starts)
    # The first four run by seat, and the others by round.
    bets, paid, folded, stacks, raises, own = np.zeros((6, max(seats, 4)), np.int64)
    sizes = np.zeros(4)
    big_seat = 1
    for at in range(0, len(posts), 4):
        poster, is_big_blind, live, dead = posts[at : at + 4]
        bets[poster] += live
        paid[poster] += live + dead
        pot += live + dead
        if is_big_blind:
            big_seat = poster
    posted, extra = bets[seat], max(pot - blind - small_blind, 0)

    current = callers = checks = limpers = last_raised = 0
    high = max(blind, bets.max())
    last = rival = leader = -1
    for at in range(0, len(actions), 4):
        round, actor, kind, amount = actions[at : at + 4]
        if kind == FOLD:
            folded[actor] = 1
            continue
        if round != current:
            current, high, callers, checks = round, 0, 0, 0
            bets[:] = 0
        if kind == CALL:
            callers += 1
            limpers += round == 0 and raises[0] == 0
        elif kind == RAISE:
            callers = 0
            raises[round] += 1
            sizes[round] = (amount - high) / (pot + high - bets[actor] or 1)
            high = amount
            if round < street:
                leader = actor
            if actor != seat:
                rival = actor
        else:
            checks += 1
        if amount:
            pot += amount - bets[actor]
            paid[actor] += amount - bets[actor]
            bets[actor] = amount
        if actor == seat:
            own[round] = kind
        else:
            last, last_raised = actor, int(kind == RAISE)
    if current != street:
        callers = checks = 0
        bets[:] = 0

    opponents = behind = deepest = 0
    for other in range(seats):
        stacks[other] = _compiled_behind(starts[other] - paid[other], blind, to_call)
        if other != seat and not folded[other]:
            opponents += 1
            behind += other > seat
            deepest = max(deepest, stacks[other] + bets[other])
    if last < 0:
        last = (seat - 1) % seats
        while folded[last]:
            last = (last - 1) % seats
    if rival < 0 or folded[rival]:
        rival = last
    theirs, rivals = _habits(counts, last), _habits(counts, rival)
    stack = stacks[seat]
    effective = max(min(stack, deepest - bets[seat]), to_call, 1)
    values = [
        seat / (seats - 1),
        to_call / stack,
        paid[seat] / (paid[seat] + stack),
        pot / stack,
        last_raised,
        int(theirs[2] > AGGRESSIVE_AF),
        int(theirs[0] <= TIGHT_VPIP),
        street,
        seats,
        opponents,
        behind,
        (big_seat - seat) % seats,
        posted / blind,
        extra / blind,
        fixed_limit,
        can_raise,
        to_call / blind,
        bets.max() / blind,
        pot / blind,
        _pot_odds(_Price(seat, bets, pot, to_call)),
        effective / blind,
        (effective - to_call) / (pot + to_call or 1),
        to_call / effective,
        raises[street],
        sizes[street],
        callers,
        checks,
        own[street],
        limpers,
        raises[0] if street > 0 else 0,
        own[0] if street > 0 else 0,
        raises[1] if street > 1 else 0,
        own[1] if street > 1 else 0,
        sizes[1] if street > 1 else 0,
        raises[2] if street > 2 else 0,
        own[2] if street > 2 else 0,
        sizes[2] if street > 2 else 0,
        own[street - 1] if street else 0,
        raises[street - 1] if street else 0,
        0 if leader < 0 or folded[leader] else 1 if leader == seat else -1,
        (big_seat - rival) % seats,
        int(rival > seat),
        stacks[rival] / blind,
        rivals[0],
        rivals[1],
        rivals[2],
        rivals[3],
    ]
    for column, value in enumerate(values):
        row[column] = value
    return bets[seat], stack


@compiled
def _in_play(
    row: NDArray[np.float32], packed: Numbers, street: int, seat: int, to_call: int, can_raise: int
) -> None:
    starts, _, rest = unpack_setup(packed)[4:]
    end = 8 * len(starts)
    _situation(row, packed, rest[:end], rest[end:], street, seat, to_call, can_raise)


def fill_situation(row: NDArray[np.float32], view: View) -> None:
    """Write the values of `SITUATION` to the start of a row."""
    packed = np.frombuffer(pack_view(view), np.int64)
    _in_play(row, packed, view.round, view.seat, view.to_call, int(view.min_raise > 0))


@compiled
def fill_situations(rows: NDArray[np.float32], hands: Numbers, counts: Numbers) -> Numbers:
    """`fill_situation` before each action of packed hands, given the counts of all their seats in turn.

    For each action, it returns the seat's chips in the round before it, and those behind.
    """
    chips, row = np.empty((len(rows), 2), np.int64), 0
    while len(hands):
        starts, _, rest = unpack_setup(hands)[4:]
        count = rest[0]
        actions, calls, could_raise = rest[1:], rest[1 + 4 * count :], rest[1 + 5 * count :]
        for at in range(count):
            street, seat = actions[4 * at], actions[4 * at + 1]
            chips[row, 0], chips[row, 1] = _situation(
                rows[row], hands, counts, actions[: 4 * at], street, seat, calls[at], could_raise[at]
            )
            row += 1
        hands, counts = could_raise[count:], counts[8 * len(starts) :]
    return chips
