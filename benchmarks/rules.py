"""Play random hands with uneven stacks in our engine and in pokerkit, and sort every difference by its rule.

python benchmarks/rules.py [HANDS]
"""

import sys
import warnings
from collections import Counter
from itertools import pairwise
from random import Random
from typing import Any

import pokerkit
from pokerkit import Automation

from holdemml.engine import Game, Move, View
from holdemml.engine.deal import Deal, shuffle
from holdemml.schema import Rules

AGREE = "agree"
UNEXPLAINED = "unexplained"
_BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
_AUTOMATIONS = tuple(automation for automation in Automation if automation not in _BY_HAND)


class PotLimitHoldem(pokerkit.PotLimitPokerMixin, pokerkit.TexasHoldemMixin, pokerkit.UnfixedLimitHoldem):
    pass


def peer_state(game: Game, stacks: list[int]) -> Any:
    blinds = (game.small_blind, game.big_blind, *([game.straddle] if game.straddle else []))
    common = (_AUTOMATIONS, True, game.ante, blinds)
    if game.rules.limit == "fixed":
        peer = pokerkit.FixedLimitTexasHoldem(*common, game.big_blind, 2 * game.big_blind)
    else:
        kind = pokerkit.NoLimitTexasHoldem if game.rules.limit == "no" else PotLimitHoldem
        peer = kind(*common, game.big_blind)
    return peer(stacks, len(stacks))


def random_move(view: View, rng: Random) -> Move:
    point = rng.random()
    if point < 0.2:
        return view.fold()
    if point < 0.7:
        return view.call()
    return rng.choice([view.raise_to(0), view.raise_pot(rng.random()), view.raise_pot(0.5), view.all_in()])


def raise_difference(view: View, least: int, most: int) -> str:
    """The rule behind a difference in the raises offered, given pokerkit's least and most."""
    high, rules = max(view.bets), view.setup.rules
    raises = [a for a in view.actions if a.round == view.round and a.kind in ("bet", "raise")]
    totals = [max([0, *[p.live for p in view.setup.posts if not view.round]]), *[a.amount for a in raises]]
    steps = [after - before for before, after in pairwise(totals)]
    full = view.big_blind * (2 if rules.limit == "fixed" and view.round > 1 else 1)
    short = any(step < max([full, *steps[:at]]) for at, step in enumerate(steps))
    others = [s for s in range(len(view.bets)) if s != view.seat and not view.folded[s]]
    cover = max(view.stacks[seat] + view.bets[seat] for seat in others)
    if least and least == cover < view.min_raise and (rules.limit == "fixed" or most == view.max_raise):
        return "an opponent's short stack does not lower the least raise"
    if rules.limit == "fixed" and short:
        return "in fixed limit, half a bet counts as a bet, and less is completed"
    if (
        short
        and bool(least) != view.can_raise
        and any(a[:2] == (view.round, view.seat) for a in view.actions)
    ):
        return "only a full raise since a player's own last turn reopens the betting to them"
    return f"{UNEXPLAINED}: raises of {least} to {most} over {high} at {view}"


def compare(seed: int) -> set[str]:
    """The kinds of difference in one hand. Play goes on past one for as long as both take the same moves."""
    rng = Random(seed)
    seats = rng.randint(2, 10)
    stacks = [rng.choice([rng.randint(1, 60), rng.randint(20, 400), 1000]) for _ in range(seats)]
    ante = rng.choice([0, 0, 3])
    limit = rng.choice(["no", "no", "pot", "fixed"])
    game = Game(
        small_blind=5,
        big_blind=10,
        ante=ante,
        straddle=20 if seats > 2 and stacks[2] >= 20 + ante and rng.random() < 0.1 else 0,
        # Two of our table rules are set to pokerkit's: four raises over the blind, and a straddle's raise.
        rules=Rules(limit, max_raises=(4,) * 4 if limit == "fixed" else (), straddle_sets_raise=False),
    )
    holdings, board = shuffle(seats, rng)
    deal = Deal(game, game.setup([str(seat) for seat in range(seats)], stacks=stacks), holdings, board)
    peer, found = peer_state(game, stacks), set()
    for holding in holdings:
        peer.deal_hole("".join(holding))
    cards = iter([board[:3], board[3:4], board[4:]])
    while True:
        while peer.can_burn_card("??"):
            peer.burn_card("??")
            peer.deal_board("".join(next(cards)))
        if peer.actor_index is not None and not peer.checking_or_calling_amount:
            with_chips = [seat for seat in range(seats) if peer.statuses[seat] and peer.stacks[seat]]
            if len(with_chips) == 1:
                found.add("the last player with chips is not asked to check")
                peer.check_or_call()
                continue
        short_blind = stacks[0 if seats == 2 else 1] < game.big_blind + ante and not deal.table.round
        view = None if deal.actor is None else deal.view()
        ours = view and (view.seat, view.to_call)
        theirs = None if peer.actor_index is None else (peer.actor_index, peer.checking_or_calling_amount)
        if ours != theirs:
            if short_blind:
                return found | {"a short big blind still sets the full price"}
            if view and not view.to_call and view.opponents and not view.can_raise:
                found.add("a player whom nobody can raise still has a turn")
                deal.act(view.call())
                continue
            return found | {f"{UNEXPLAINED}: the turn {theirs} at {view}"}
        if view is None:
            break
        least = peer.min_completion_betting_or_raising_to_amount or 0
        most = peer.max_completion_betting_or_raising_to_amount or 0
        if (least, most) != (view.min_raise, view.max_raise):
            if short_blind and max(view.bets) < game.big_blind:
                found.add("a short big blind still sets the full price")
            else:
                found.add(raise_difference(view, least, most))
        move = random_move(view, rng)
        if move.kind == "raise" and not least <= move.to <= most:
            move = view.call()
        deal.act(move)
        if move.kind == "raise":
            peer.complete_bet_or_raise_to(move.to)
        else:
            (peer.fold if move.kind == "fold" else peer.check_or_call)()
    gaps = [abs(ours - theirs) for ours, theirs in zip(deal.nets, peer.payoffs, strict=True)]
    if any(gaps):
        split = len(deal.pots) > 1 and max(gaps) < len(deal.pots) * seats and sum(map(bool, deal.wins)) > 1
        found.add(
            "odd chips are given pot by pot"
            if split
            else f"{UNEXPLAINED}: payoffs {peer.payoffs} {deal.nets}"
        )
    return found or {AGREE}


def differences(hands: int) -> Counter[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return Counter(kind for seed in range(hands) for kind in compare(seed))


if __name__ == "__main__":
    print("| rule of ours that pokerkit lacks | hands |\n|---|---|")
    for kind, count in differences(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000).most_common():
        print(f"| {kind} | {count:,} |")
