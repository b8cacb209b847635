"""Bounds on a rake that the log does not state. Past them, the gap is a post or a payout that was lost."""

from ...schema import Fee, Hand, MoneyError

MAX_RAKE = 10
"""Dollars, euros or pounds. No site's cap comes near it."""
OPEN_SHARE = 0.10
"""The largest share of a pot that is believed in an open format, which may come from any site."""


def most_rake(hand: Hand, share: float) -> float:
    """The most that a site takes, given its share of the pot: nothing in a tournament or before the flop."""
    if hand.tournament or not hand.boards:
        return 0
    return min(share, MAX_RAKE * 10**hand.scale) if hand.currency in ("USD", "EUR", "GBP") else share


def inferred_rake(hand: Hand, rake: int, pot: int, most: float) -> Fee:
    if not 0 <= rake <= most + 1e-6:
        raise MoneyError(
            f"the money does not balance: {hand.money(pot - rake)} is collected of a pot of"
            f" {hand.money(pot)}, and the difference cannot be the rake"
        )
    return Fee("rake", rake, "inferred")
