"""Checks on cash-outs. The house pays them outside the pot, so a wrong one would still balance."""

from ...schema import Hand, MoneyError


def check_cash_outs(hand: Hand, pot: int) -> None:
    """Raise unless each cash-out is logged once, is by a player at the showdown, and is within the pot."""
    remaining = hand.remaining()
    for transfer in hand.transfers:
        kind, seat, amount = transfer
        if kind not in ("cash_out", "cash_out_fee") or seat is None or not amount:
            continue
        name = hand.seats[seat].name
        if seat not in remaining or len(remaining) < 2:
            raise MoneyError(f"{name} cashes out, but is not in a showdown")
        if abs(amount) > pot:
            raise MoneyError(f"{name} cashes out {hand.money(abs(amount))} of a pot of {hand.money(pot)}")
        if hand.transfers.count(transfer) > 1:
            raise MoneyError(f"{name} cashes out twice")
