"""The inputs that come from the betting: everything that the whole table can see, but the board."""

from ..engine import View
from ..engine.counts import AGGRESSIVE_AF, TIGHT_VPIP
from ..engine.view import UNKNOWN_STACK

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
    "order": "Seats from this one round to the big blind: 0 for the big blind, 1 for the seat on its right.",
    "posted_bb": "The seat's live posts, in big blinds.",
    "extra_bb": "All other money posted or dropped before the deal, beyond the two blinds, in big blinds.",
    "fixed_limit": "1 in fixed limit.",
    "can_raise": "1 if a bet or raise is open to the seat.",
    "to_call_bb": "The call, in big blinds.",
    "high_bet_bb": "The round's highest total, in big blinds.",
    "pot_bb": "The pot with this round's bets, in big blinds.",
    "pot_odds": "The call as a share of the pot that the seat can win by making it.",
    "effective_bb": "The most that the seat can still lose to a live opponent, in big blinds.",
    "spr": "That amount less the call, over the pot after the call.",
    "commitment": "The call as a share of that amount.",
    "raises": "Bets and raises in this round, the blinds not counted.",
    "bet_faced": "The last of them, less its call, as a share of the pot after its call; 0 with none.",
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


def stack_behind(view: View, stack: int) -> int:
    """One of the view's stacks, or what stands in for it when it is unknown."""
    return max(100 * view.big_blind, view.to_call) if stack > UNKNOWN_STACK // 2 else stack


def situation(view: View) -> tuple[float, ...]:
    """The values of `SITUATION`, in its order."""
    setup, seat, _, _, street, actions, stacks, bets, paid, folded, pot, to_call, min_raise, _ = view
    seats, blind = len(stacks), setup.big_blind
    if max(stacks) > UNKNOWN_STACK // 2:
        stacks = [stack_behind(view, stack) for stack in stacks]

    put, middle, big_seat = [0] * seats, setup.house_money, 1
    for poster, kind, live, dead in setup.posts:
        put[poster] += live
        middle += live + dead
        if kind == "big_blind":
            big_seat = poster
    posted, extra = put[seat], max(middle - blind - setup.small_blind, 0)

    # One pass over the betting. The lists run by round.
    raises, own, sizes = [0, 0, 0, 0], [0, 0, 0, 0], [0.0, 0.0, 0.0, 0.0]
    current = callers = checks = limpers = last_raised = 0
    high = max(blind, *put)
    last = rival = leader = -1
    for round, actor, kind, amount, _ in actions:
        if kind == "fold":
            continue
        if round != current:
            current, put, high, callers, checks = round, [0] * seats, 0, 0, 0
        if kind == "check":
            code = 1
            checks += 1
        elif kind == "call":
            code = 2
            callers += 1
            limpers += not round and not raises[0]
        else:
            code, callers = 3, 0
            raises[round] += 1
            sizes[round] = (amount - high) / (middle + high - put[actor] or 1)
            high = amount
            if round < street:
                leader = actor
            if actor != seat:
                rival = actor
        if amount:
            middle += amount - put[actor]
            put[actor] = amount
        if actor == seat:
            own[round] = code
        else:
            last, last_raised = actor, code == 3
    if current != street:
        callers = checks = 0

    opponents = behind = deepest = 0
    for other in range(seats):
        if other != seat and not folded[other]:
            opponents += 1
            behind += other > seat
            if stacks[other] + bets[other] > deepest:
                deepest = stacks[other] + bets[other]
    if last < 0:
        last = (seat - 1) % seats
        while folded[last]:
            last = (last - 1) % seats
    if rival < 0 or folded[rival]:
        rival = last
    theirs = setup.counts[last].tendencies()
    stack = stacks[seat]
    effective = max(min(stack, deepest - bets[seat]), to_call, 1)
    return (
        seat / (seats - 1),
        to_call / stack,
        paid[seat] / (paid[seat] + stack),
        pot / stack,
        last_raised,
        theirs[2] > AGGRESSIVE_AF,
        theirs[0] <= TIGHT_VPIP,
        street,
        seats,
        opponents,
        behind,
        (big_seat - seat) % seats,
        posted / blind,
        extra / blind,
        setup.rules.limit == "fixed",
        min_raise > 0,
        to_call / blind,
        max(bets) / blind,
        pot / blind,
        view.pot_odds,
        effective / blind,
        (effective - to_call) / (pot + to_call or 1),
        to_call / effective,
        raises[street],
        sizes[street],
        callers,
        checks,
        own[street],
        limpers,
        *((raises[0], own[0]) if street > 0 else (0, 0)),
        *((raises[1], own[1], sizes[1]) if street > 1 else (0, 0, 0)),
        *((raises[2], own[2], sizes[2]) if street > 2 else (0, 0, 0)),
        *((own[street - 1], raises[street - 1]) if street else (0, 0)),
        0 if leader < 0 or folded[leader] else 1 if leader == seat else -1,
        (big_seat - rival) % seats,
        rival > seat,
        stacks[rival] / blind,
        *(theirs if rival == last else setup.counts[rival].tendencies()),
    )
