"""A leak in a player's words."""

from ...agents.exploit.prices import Price
from ...agents.exploit.situations import BEST, GOOD, MIDDLING, STARTING_SHARES, WEAK
from ...schema import ROUNDS

_WIDE, _TIGHT, _TOP = (f"the best {share:.0%} of hands" for share in STARTING_SHARES)
_HANDS = {
    (WEAK,): (f"every hand below {_WIDE}", "every unpaired hand"),
    (WEAK, MIDDLING): (f"every hand below {_TIGHT}", "every hand below top pair"),
    (MIDDLING,): (
        f"hands from the {STARTING_SHARES[1]:.0%} mark to the {STARTING_SHARES[0]:.0%}",
        "any pair below top pair",
    ),
    (MIDDLING, GOOD): (f"{_WIDE}, but for the best {STARTING_SHARES[2]:.0%}", "any one pair"),
    (MIDDLING, GOOD, BEST): (_WIDE, "any pair or better"),
    (GOOD, BEST): (_TIGHT, "top pair or better"),
    (BEST,): (_TOP, "two pair or better"),
}
_PREFLOP = {
    "steal": ("a steal", "raise first in from late position"),
    "open": ("an early open", "raise first in from early position"),
    "limp": ("a raise after limping", "raise their limps"),
    "raise": ("a 3-bet", "3-bet their opens"),
    "re-raise": ("a 4-bet", "4-bet their 3-bets"),
}
_BARRELS = ("", "a c-bet", "a second barrel", "a river barrel")
_SIZES = {"raise": "two thirds of the pot", "overbet": "one and a half pots"}


def describe(price: Price, sized: bool) -> tuple[str, str]:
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

    bet, act = _bet(round, name, adjustment.move if sized else "raise", sized)
    if adjustment.fault == "folds" and price.rate < price.needed + 0.01:
        finding = (
            f"folds {price.rate:.0%} to {bet}, about the {price.needed:.0%} that a hand with no outs needs"
        )
    elif adjustment.fault == "folds":
        finding = f"folds {price.rate:.0%} to {bet} where {price.needed:.0%} would do"
    else:
        finding = f"folds only {price.rate:.0%} to {bet}, where a bluff needs {price.needed:.0%}"
    if adjustment.move in ("fold", "call"):
        return finding, f"never {_bet(round, name, 'raise', False)[1]} with {hands.replace('every', 'any')}"
    return finding, f"{act} with {hands}"


def _bet(round: int, name: str, move: str, sized: bool) -> tuple[str, str]:
    """What they face, and how one is told to make it."""
    if round == 0:
        bet, act = _PREFLOP[name]
        if move == "raise":
            return bet, act
        size = "all-in" if move == "all-in" else "twice the usual size"
        return f"{bet} {'' if move == 'all-in' else 'of '}{size}", f"{act}, {size},"
    street = ROUNDS[round]
    if name in ("raise", "re-raise"):
        theirs, kind = ("bet", "raise") if name == "raise" else ("raise", "re-raise")
        size = " all-in" if move == "all-in" else ""
        return f"a {kind}{size} of their {street} {theirs}", f"{kind} their {street} {theirs}s{size}"
    bet, when = {
        "barrel": (
            _BARRELS[round],
            f", after betting {'the ' + ROUNDS[round - 1] if round > 1 else 'last preflop'},",
        ),
        "stab": (f"a {street} bet after showing weakness", ", once they have checked,"),
        "lead": (f"a lead on the {street}", ", leading into them,"),
        "any": (f"a bet on the {street}", ""),
    }[name]
    if move == "all-in":
        return f"{bet} that is all-in", f"go all-in on the {street}{when}"
    size = f"{_SIZES.get(move, _SIZES['raise'])} on " if sized else ""
    return bet + (f" of {_SIZES[move]}" if move == "overbet" else ""), f"bet {size}the {street}{when}"
