"""Checks on cash-outs. The house pays them outside the pot, so a wrong one would still balance."""

from ...engine.pots import best_hands
from ...schema import Hand, MoneyError
from ..writers import CASH_OUT
from .state import HandState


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
    for seat in {seat for kind, seat, amount in hand.transfers if kind == "cash_out" and amount > 0}:
        paid = [amount for at, amount in hand.wins if at == seat]
        paid += [amount for kind, at, amount in hand.transfers if at == seat and kind in CASH_OUT]
        if seat is not None and sum(paid) > pot:
            raise MoneyError(f"{hand.seats[seat].name} both collects the pot and cashes it out")


def refuse_collections(state: HandState) -> None:
    """For sites where a cash-out takes the place of every pot that the player wins."""
    for seat, _ in state.wins:
        if any(transfer[:2] == ("cash_out", seat) for transfer in state.transfers):
            raise MoneyError(f"{state.seats[seat].name} both collects the pot and cashes it out")


def keep_unpaid_pot(state: HandState) -> None:
    """For logs that pay nobody what a player who cashed out would have won: the house keeps it."""
    cashed = dict.fromkeys([seat for kind, seat, _ in state.transfers if kind == "cash_out"])
    seats = [seat for seat in cashed if seat is not None and len(state.seats[seat].cards) == 2]
    if not seats or len(state.hand.board) < 5:
        return
    if (unpaid := state.pot() - sum([win.amount for win in state.wins]) - state.fees()) > 0:
        winners = best_hands(seats, [seat.cards for seat in state.seats], state.hand.board)
        for at, seat in enumerate(winners):
            share = (unpaid + at) // len(winners)
            state.collect(seat, share)
            state.transfer("pot_kept", seat, -share)
