"""A leak in a player's words."""

from ...agents.exploit.prices import Price
from ...agents.exploit.situations import BEST, GOOD, MIDDLING, STARTING_SHARES, WEAK
from ...schema import ROUNDS

_WIDE, _TIGHT, _TOP = (f"the top {share:.0%}" for share in STARTING_SHARES)
_HANDS = {
    (WEAK,): (f"every hand outside {_WIDE}", "every unpaired hand"),
    (WEAK, MIDDLING): (f"every hand outside {_TIGHT}", "every hand below top pair"),
    (MIDDLING,): (f"hands in {_WIDE} but not {_TIGHT}", "any pair below top pair"),
    (MIDDLING, GOOD): (f"hands in {_WIDE} but not {_TOP}", "any one pair"),
    (MIDDLING, GOOD, BEST): (f"{_WIDE} of hands", "any pair or better"),
    (GOOD, BEST): (f"{_TIGHT} of hands", "top pair or better"),
    (BEST,): (f"{_TOP} of hands", "two pair or better"),
}
_PREFLOP = {
    "steal": ("a steal", "raise first in from late position"),
    "open": ("an early open", "raise first in from early position"),
    "limp": ("a raise of their limp", "raise their limps"),
    "raise": ("a 3-bet", "3-bet their opens"),
    "re-raise": ("a 4-bet", "4-bet their 3-bets"),
}
_BARRELS = ("", "a c-bet", "a second barrel", "a river barrel")
_SIZES = {"raise": "two thirds of the pot", "overbet": "one and a half pots"}


def describe(price: Price, sized: bool, seats: int) -> tuple[str, str]:
    """The finding and the advice. Several situations stand for any bet in their round."""
    situations, adjustment = price[:2]
    round, name = situations[0] if len(situations) == 1 else (situations[0].round, "any")
    hands = _HANDS[adjustment.groups][round > 0]
    if adjustment.fault in ("weak", "strong"):
        bets = ("opens", "3-bets") if round == 0 else (f"{ROUNDS[round]} bets", f"{ROUNDS[round]} raises")
        theirs, only = bets[name == "re-raise"], "only " if adjustment.fault == "strong" else ""
        finding = (
            f"has no pair in {only}{price.rate:.0%} of {theirs}, where a call needs {price.needed:.0%}"
            if round
            else f"{theirs} {only}{price.rate:.0%} of hands, where a sound player does {price.needed:.0%}"
        )
        return finding, f"{'fold to' if only else 'call'} their {theirs} with {hands}"

    gives_up = adjustment.move in ("fold", "call")
    bet, act = _bet(round, name, adjustment.move if sized and not gives_up else "raise", sized)
    folds, needed = "the whole table folds" if round == 0 and seats > 2 else "folds", f"{price.needed:.0%}"
    if adjustment.fault == "folds" and price.rate < price.needed + 0.01:
        finding = f"{folds} {price.rate:.0%} to {bet}, near the {needed} that a bluff with no outs needs"
    elif adjustment.fault == "folds":
        finding = f"{folds} {price.rate:.0%} to {bet} where {needed} would do"
    else:
        mark = "a sound player folds" if adjustment.move == "all-in" else "a bluff needs"
        finding = (
            f"{folds} {'only ' if price.rate > 0.005 else ''}{price.rate:.0%} to {bet}, where {mark} {needed}"
        )
    if gives_up:
        return finding, f"never {_bet(round, name, 'raise', False)[1]} with {hands.replace('every', 'any')}"
    return finding, f"{act} with {hands}"


def _bet(round: int, name: str, move: str, sized: bool) -> tuple[str, str]:
    """What they face, and how one is told to make it."""
    if round == 0:
        bet, act = _PREFLOP[name]
        if move == "raise":
            return bet, act
        if move == "all-in":
            return _all_in(bet), f"{act}, all-in,"
        return f"a double-sized {bet.split(' ', 1)[1]}", f"{act}, to twice the usual size,"
    street = ROUNDS[round]
    if name in ("raise", "re-raise"):
        theirs, kind = ("bet", "raise") if name == "raise" else ("raise", "re-raise")
        bet, act = f"a {kind} of their {street} {theirs}", f"{kind} their {street} {theirs}s"
        return (_all_in(bet), f"{act} all-in") if move == "all-in" else (bet, act)
    bet, when = {
        "barrel": (
            _BARRELS[round],
            f", after betting the {ROUNDS[round - 1]}," if round > 1 else ", as the preflop raiser,",
        ),
        "stab": (f"a {street} bet after showing weakness", ", once they have checked,"),
        "lead": (f"a lead on the {street}", ", leading into them,"),
        "any": (f"a bet on the {street}", ""),
    }[name]
    if move == "all-in":
        return _all_in(bet), f"go all-in on the {street}{when}"
    size = f"{_SIZES.get(move, _SIZES['raise'])} on " if sized else ""
    bet = f"an oversized {bet.split(' ', 1)[1]}" if move == "overbet" else bet
    return bet, f"bet {size}the {street}{when}"


def _all_in(bet: str) -> str:
    return f"an all-in {bet.split(' ', 1)[1]}"
