"""The inputs that come from the betting: everything that the whole table can see, but the board."""

# pyright: reportArgumentType=false, reportReturnType=false

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine import Counts, View
from ...engine.compiled import compiled, inlined
from ...engine.stats.counts import AGGRESSIVE_AF, TIGHT_VPIP
from ...engine.view import UNKNOWN_STACK
from .history import HAND, SEAT, History, Records, begin, enter_round, note
from .packed import Numbers, pack_view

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


_ROW = np.dtype((np.record, [(name, np.float32) for name in SITUATION]))
Row = Any
"""A record of `_ROW`: the same memory as the start of a row of floats, with the features as its fields."""
_tendencies = inlined(Counts.tendencies)


@inlined
def _behind(stack: int, big_blind: int, to_call: int) -> int:
    if stack <= UNKNOWN_STACK // 2:
        return stack
    return 100 * big_blind if 100 * big_blind > to_call else to_call


def stack_behind(view: View, stack: int) -> int:
    """One of the view's stacks, or what stands in for it when it is unknown."""
    return _behind(stack, view.big_blind, view.to_call)


@inlined
def _opponents(row: Row, hand: Records, seats: Records, seat: int, to_call: int) -> None:
    """Fill in the features of the opponent who acted last, and of the rival."""
    last = rival = -1
    acted = raised = 0
    for other in range(hand.seats):
        if other != seat and seats[other].acted > acted:
            last, acted = other, seats[other].acted
        if other != seat and seats[other].raised > raised:
            rival, raised = other, seats[other].raised
    row.last_raised = acted > 0 and acted == raised
    if last < 0:
        last = (seat - 1) % hand.seats
        while seats[last].folded:
            last = (last - 1) % hand.seats
    if rival < 0 or seats[rival].folded:
        rival = last
    row.rival_order, row.rival_behind = (hand.big_seat - rival) % hand.seats, rival > seat
    row.rival_stack_bb = _behind(seats[rival].stack, hand.big_blind, to_call) / hand.big_blind
    for other in (last, rival):
        c = seats[other].counts
        vpip, pfr, af, folds = _tendencies(Counts(c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]))
        if other == last:
            row.last_aggressive, row.last_tight = af > AGGRESSIVE_AF, vpip <= TIGHT_VPIP
        row.rival_vpip, row.rival_pfr, row.rival_af, row.rival_folds = vpip, pfr, af, folds


@inlined
def _money(row: Row, hand: Records, seats: Records, seat: int, to_call: int) -> None:
    own, blind, pot = seats[seat], hand.big_blind, hand.pot
    opponents = behind = deepest = high = beyond = 0
    for at in range(hand.seats):
        other = seats[at]
        high = other.bet if other.bet > high else high
        beyond += other.bet - own.bet - to_call if other.bet > own.bet + to_call else 0
        if at != seat and not other.folded:
            opponents += 1
            behind += at > seat
            reach = _behind(other.stack, blind, to_call) + other.bet
            deepest = reach if reach > deepest else deepest
    stack = _behind(own.stack, blind, to_call)
    effective = max(min(stack, deepest - own.bet), to_call, 1)
    row.opponents, row.behind = opponents, behind
    row.call_share, row.win_share = to_call / stack, pot / stack
    row.paid_share = own.paid / (own.paid + stack)
    row.posted_bb, row.extra_bb = own.posted / blind, hand.extra / blind
    row.to_call_bb, row.high_bet_bb, row.pot_bb = to_call / blind, high / blind, pot / blind
    row.pot_odds = to_call / (pot - beyond + to_call) if to_call else 0.0
    row.effective_bb, row.commitment = effective / blind, to_call / effective
    row.spr = (effective - to_call) / (pot + to_call or 1)


@inlined
def _betting(row: Row, hand: Records, seats: Records, seat: int) -> None:
    street, raises, sizes, own = hand.round, hand.raises, hand.sizes, seats[seat].actions
    row.street, row.seats, row.fixed_limit = street, hand.seats, hand.fixed_limit
    row.position, row.order = seat / (hand.seats - 1), (hand.big_seat - seat) % hand.seats
    row.raises, row.bet_faced, row.own_action = raises[street], sizes[street], own[street]
    row.callers, row.checks, row.limpers = hand.callers, hand.checks, hand.limpers
    if street > 0:
        row.preflop_raises, row.own_preflop = raises[0], own[0]
        row.previous_raises, row.own_previous = raises[street - 1], own[street - 1]
    if street > 1:
        row.flop_raises, row.own_flop, row.flop_bet = raises[1], own[1], sizes[1]
    if street > 2:
        row.turn_raises, row.own_turn, row.turn_bet = raises[2], own[2], sizes[2]
    if hand.leader >= 0 and not seats[hand.leader].folded:
        row.initiative = 1 if hand.leader == seat else -1


@inlined
def _describe(row: Row, hand: Records, seats: Records, seat: int, to_call: int, can_raise: int) -> None:
    """Fill in `SITUATION`, in a row of zeros."""
    row.can_raise = can_raise
    _opponents(row, hand, seats, seat, to_call)
    _money(row, hand, seats, seat, to_call)
    _betting(row, hand, seats, seat)


@compiled
def _replay(
    rows: Row, chips: Numbers, packed: Numbers, counts: Numbers, hands: Records, seats: Records
) -> None:
    hand, at, row, counted = hands[0], 0, 0, 0
    while at < len(packed):
        at = begin(hand, seats, packed, at)
        for seat in range(hand.seats):
            for field in range(8):
                seats[seat].counts[field] = counts[counted]
                counted += 1
        actions, described = packed[at], packed[at + 1]
        choice = at + 2 + 4 * actions
        for action in range(actions):
            start = at + 2 + 4 * action
            seat = packed[start + 1]
            enter_round(hand, seats, packed[start])
            if action >= actions - described:
                to_call, can_raise = packed[choice], packed[choice + described]
                _describe(rows[row, 0], hand, seats, seat, to_call, can_raise)
                chips[row, 0], chips[row, 1] = (
                    seats[seat].bet,
                    _behind(seats[seat].stack, hand.big_blind, to_call),
                )
                row, choice = row + 1, choice + 1
            note(hand, seats, seat, packed[start + 2], packed[start + 3])
        at = choice + described


def packed_situations(count: int, packed: Numbers, counts: Numbers) -> tuple[NDArray[np.float32], Numbers]:
    """`SITUATION` at the `count` decisions of packed hands, given the counts of all their seats in turn.

    For each, it also gives the seat's chips in the round, and those behind.
    """
    rows, chips = np.zeros((count, len(SITUATION)), np.float32), np.empty((count, 2), np.int64)
    _replay(rows.view(_ROW), chips, packed, counts, np.empty(1, HAND), np.empty(len(counts) // 8, SEAT))
    return rows, chips


_latest: list[tuple[tuple, NDArray[np.float32]]] = [((), np.zeros(0, np.float32))]


def situation_row(view: View) -> NDArray[np.float32]:
    """The values of `SITUATION` at a decision. The row is shared, as several models often ask in turn."""
    decision = view.seat, view.to_call, view.round, view.can_raise, view.actions, view.setup
    before, row = _latest[0]
    if decision != before:
        row = packed_situations(1, *pack_view(view))[0][0]
        _latest[0] = decision, row
    return row


@compiled
def _describe_many(rows: Row, hands: Records, seats: Records, turns: Numbers) -> None:
    for row in range(len(rows)):
        at = turns[0, row]
        enter_round(hands[at], seats[at], turns[1, row])
        _describe(rows[row, 0], hands[at], seats[at], turns[2, row], turns[3, row], turns[4, row])


def situation_rows(
    history: History, hands: Numbers, round: Numbers, seat: Numbers, to_call: Numbers, can_raise: Numbers
) -> NDArray[np.float32]:
    """`situation_row` at the next decision of some of a history's hands."""
    rows = np.zeros((len(hands), len(SITUATION)), np.float32)
    turns = np.array([hands, round, seat, to_call, can_raise], np.int64)
    _describe_many(rows.view(_ROW), history.hands, history.seats, turns)
    return rows
