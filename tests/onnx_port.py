"""The models' inputs, worked out from the words of model.json with only our hand evaluator to help."""

from collections import Counter
from itertools import combinations

import numpy as np

from holdemml.engine.cards import DECK, HOLDINGS
from holdemml.engine.strength.evaluator import card_mask, category, mask_ranks

RANKS = "23456789TJQKA"
STRAIGHTS = [{14, 2, 3, 4, 5}, *[set(range(low, low + 5)) for low in range(2, 11)]]
RAISES = ("bet", "raise")
OWN = {"check": 1, "call": 2, "bet": 3, "raise": 3}


def rank(card):
    return RANKS.index(card[0]) + 2


def class_of(cards):
    high, low = sorted(cards, key=rank, reverse=True)
    return high[0] + low[0] + ("" if high[0] == low[0] else "os"[high[1] == low[1]])


def inputs(at, preflop):
    """`at` is an example's situation, and `preflop` the rows of preflop.csv by class."""
    high, low = sorted(map(rank, at["cards"]), reverse=True)
    row = {key: float(text) for key, text in preflop[class_of(at["cards"])].items() if key != "class"}
    row |= {"high_card": high, "low_card": low, "gap": high - low, "unbeatable": low == 14}
    row |= {"suited": at["cards"][0][1] == at["cards"][1][1], **seating(at), **betting(at)}
    if at["board"]:
        row |= texture(at["board"]) | hits(at["cards"], at["board"])
        row |= strengths(at["cards"], at["board"], preflop)
    return row


def habits(counts):
    def shrunk(hits, chances, prior):
        return (hits + 10 * prior) / (chances + 10)

    share = shrunk(counts["raises"], counts["raises"] + counts["calls"], 0.6)
    return {
        "rival_vpip": shrunk(counts["vpips"], counts["vpip_chances"], 0.26),
        "rival_pfr": shrunk(counts["pfrs"], counts["pfr_chances"], 0.17),
        "rival_af": share / (1 - share),
        "rival_folds": shrunk(counts["folds"], counts["bets_faced"], 0.5),
    }


def seating(at):
    me, blind, seats = at["seat"], at["big_blind"], len(at["stacks"])
    call, pot, bets, stack = at["to_call"], at["pot"], at["bets"], at["stacks"][me]
    live = [seat for seat in range(seats) if seat != me and not at["folded"][seat]]
    big = next(post["seat"] for post in at["posts"] if post["kind"] == "big_blind")
    theirs = [a for a in at["actions"] if a["seat"] != me and a["kind"] != "fold"]
    last = theirs[-1]["seat"] if theirs else min(live, key=lambda seat: (me - seat) % seats)
    raisers = [a["seat"] for a in theirs if a["kind"] in RAISES]
    rival = raisers[-1] if raisers and raisers[-1] in live else last
    leaders = [a["seat"] for a in at["actions"] if a["kind"] in RAISES and a["round"] < at["round"]]
    effective = max(call, min(stack, max(at["stacks"][seat] + bets[seat] for seat in live) - bets[me]), 1)
    posted = sum(post["live"] + post["dead"] for post in at["posts"])
    return habits(at["counts"][rival]) | {
        "position": me / (seats - 1),
        "call_share": call / stack,
        "paid_share": at["paid"][me] / at["starting_stacks"][me],
        "win_share": pot / stack,
        "last_raised": bool(theirs) and theirs[-1]["kind"] in RAISES,
        "last_aggressive": habits(at["counts"][last])["rival_af"] > 1,
        "last_tight": habits(at["counts"][last])["rival_vpip"] <= 0.28,
        "street": at["round"],
        "seats": seats,
        "opponents": len(live),
        "behind": sum(seat > me for seat in live),
        "order": (big - me) % seats,
        "posted_bb": sum(post["live"] for post in at["posts"] if post["seat"] == me) / blind,
        "extra_bb": max(posted - blind - at["small_blind"], 0) / blind,
        "fixed_limit": at["limit"] == "fixed",
        "can_raise": at["min_raise"] > 0,
        "to_call_bb": call / blind,
        "high_bet_bb": max(bets) / blind,
        "pot_bb": pot / blind,
        "pot_odds": call and call / (pot + call - sum(max(bet - bets[me] - call, 0) for bet in bets)),
        "effective_bb": effective / blind,
        "spr": (effective - call) / (pot + call),
        "commitment": call / effective,
        "initiative": bool(leaders) and (leaders[-1] == me) - (leaders[-1] in live),
        "rival_order": (big - rival) % seats,
        "rival_behind": rival > me,
        "rival_stack_bb": at["stacks"][rival] / blind,
    }


def betting(at):
    row, pot, street = {}, sum(post["live"] + post["dead"] for post in at["posts"]), at["round"]
    for round, name in enumerate(["preflop", "flop", "turn", "river"][: street + 1]):
        bets, size = Counter(), 0
        for post in at["posts"] * (round == 0):
            bets[post["seat"]] += post["live"]
        actions = [a for a in at["actions"] if a["round"] == round]
        for a in [a for a in actions if a["to"]]:
            high = max([at["big_blind"] * (round == 0), *bets.values()])
            if a["kind"] in RAISES:
                size = (a["to"] - high) / (pot + high - bets[a["seat"]])
            pot, bets[a["seat"]] = pot + a["to"] - bets[a["seat"]], a["to"]
        kinds = "".join({"check": "x", "bet": "r"}.get(a["kind"], a["kind"][0]) for a in actions)
        own = [0, *[OWN[a["kind"]] for a in actions if a["seat"] == at["seat"]]][-1]
        row.setdefault("limpers", kinds.split("r")[0].count("c"))
        if round < street:
            row |= {f"{name}_raises": kinds.count("r"), f"own_{name}": own, f"{name}_bet": size}
            row |= {"previous_raises": kinds.count("r"), "own_previous": own}
        row |= {"raises": kinds.count("r"), "own_action": own, "bet_faced": size}
        row |= {"callers": kinds.split("r")[-1].count("c"), "checks": kinds.count("x")}
    return row


def texture(board):
    ranks, suits = set(map(rank, board)), [card[1] for card in board]
    row = {
        "board_high": max(ranks),
        "board_low": min(ranks),
        "board_paired": len(board) - len(ranks),
        "board_suited": max(map(suits.count, suits)),
        "board_connected": max(len(ranks & straight) for straight in STRAIGHTS),
        "board_straights": sum(len(ranks & straight) >= 3 for straight in STRAIGHTS),
    }
    if len(board) > 3:
        row["newest_place"] = sum(other > rank(board[-1]) for other in ranks)
        row["newest_pairs"] = rank(board[-1]) in map(rank, board[:-1])
        row["newest_suited"] = suits.count(suits[-1])
    return row


def draws(cards, board):
    ranks, own = set(map(rank, board)), set(map(rank, cards))
    through = [straight - ranks - own for straight in STRAIGHTS if straight & own - ranks]
    made = any(straight <= ranks | own for straight in STRAIGHTS)
    row = {
        "straight_outs": 0 if made else len({min(gap) for gap in through if len(gap) == 1}),
        "straight_ways": sum(len(gap) <= 2 for gap in through),
        "flush_cards": 0,
    }
    suits = [card[1] for card in (*cards, *board)]
    if shared := [card for card in cards if card[1] in suits[2:]]:
        best = max(shared, key=lambda card: (suits.count(card[1]), rank(card), card[1]))
        unseen = [above for above in RANKS[rank(best) - 1 :] if above + best[1] not in (*cards, *board)]
        row |= {"flush_cards": suits.count(best[1]), "flush_held": suits[:2].count(best[1])}
        row["flush_high"] = 13 - len(unseen)
    return row


def hits(cards, board):
    ranks, own = set(map(rank, board)), [rank(card) for card in cards]
    hit, pocket = [one for one in own if one in ranks], own[0] == own[1]
    row = draws(cards, board) | {"hits": len(hit), "overcards": sum(one > max(ranks) for one in own)}
    if pairs := own if pocket else hit:
        row["pair_place"] = 12 - 2 * sum(other > max(pairs) for other in ranks) - (not pocket)
    if len(hit) == 1:
        row["kicker"] = sum(own) - hit[0]
    if len(board) > 3:
        before = draws(cards, board[:-1])
        row["had_draw"] = 2 * (before["flush_cards"] == 4) + min(before["straight_outs"], 2)
        row["newest_hits"] = own.count(rank(board[-1]))
    return row


def strengths(cards, board, preflop):
    me = next(at for at, holding in enumerate(HOLDINGS) if set(holding) == set(cards))
    apart = np.array([not set(holding) & set(cards) for holding in HOLDINGS])
    now = mask_ranks(card_mask(board))  # 0 for a holding that uses a board card
    score = (1 + np.sign(now[me] - now)) / 2
    before, after = [], []
    for rest in combinations([card for card in DECK if card not in (*cards, *board)], 5 - len(board)):
        end = mask_ranks(card_mask([*board, *rest]))
        before.append(score[apart & (end > 0)])
        after.append((1 + np.sign(end[me] - end[apart & (end > 0)])) / 2)
    before, after = np.array(before), np.array(after)
    hs, river = before.mean(), after.mean(axis=1)
    ppot = np.maximum(after - before, 0).sum() / ((1 - before).sum() or 1)
    npot = np.maximum(before - after, 0).sum() / (before.sum() or 1)
    equity = np.array([float(preflop[class_of(holding)]["equity_4"]) for holding in HOLDINGS])
    return {
        "hs": hs,
        "ppot": ppot,
        "npot": npot,
        "ehs": hs * (1 - npot) + (1 - hs) * ppot,
        "hs2": (river**2).mean(),
        "near_nuts": (river >= 0.95).mean(),
        "unbeatable": len(board) == 5 and score[apart].min() > 0,
        "hs_tight": score[(equity >= 0.32) & (now > 0)].mean(),
        "hs_loose": score[(equity >= 0.255) & (now > 0)].mean(),
        "outranked": ((score == 0) & apart)[(equity >= 0.255) & (now > 0)].mean(),
        "made": category(int(now[me])),
    }
