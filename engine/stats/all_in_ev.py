"""What a hand cost each seat in fees, and what it was worth once the luck of an all-in is taken out."""

from itertools import repeat
from typing import NamedTuple

from ...schema import Hand
from ...schema.hand import BOARD_SIZES
from ..pots import build_pots
from ..strength.equity import showdown_shares
from ..table import Table

# Before the flop there are too many run-outs to count for every hand of an archive.
_RUN_OUTS = 10_000
_HEDGES = ("cash_out", "pot_kept", "insurance")
"""Transfers that bet on the run-out or stand in for it, and so are replaced by the equity too."""


class SeatResult(NamedTuple):
    """Amounts are at the hand's scale, and None where the log does not determine them."""

    net: int | None
    fee: float | None
    """The pot's fees in proportion to the seat's chips in it, plus its own cash-out fee."""
    all_in_net: float | None


def seat_results(hand: Hand, table: Table) -> list[SeatResult]:
    """The result of each seat of a valid hand, given the table that `replay` returned."""
    nets = hand.nets()
    staked = table.paid.copy()
    if hand.returned:
        staked[hand.returned.seat] -= hand.returned.amount
    if hand.payout == "unknown":
        return [SeatResult(net, None, net) for net in nets]
    taken = sum([fee.amount or 0 for fee in hand.fees])
    rate = taken / sum(staked) if taken else 0.0
    fees = [rate * chips for chips in staked]
    for kind, seat, amount in hand.transfers:
        if kind == "cash_out_fee" and seat is not None:
            fees[seat] -= amount
    unknown = None in [fee.amount for fee in hand.fees]
    expected = _expected_nets(hand, table, staked, taken) or nets
    rows = zip(nets, [None] * len(nets) if unknown else fees, expected, strict=True)
    return list(map(tuple.__new__, repeat(SeatResult), rows))  # half the time of the constructor


def _expected_nets(hand: Hand, table: Table, staked: list[int], taken: int) -> list[float] | None:
    """Each seat's mean result over the run-outs, if the betting ended early with every live hand known."""
    last_round = hand.actions[-1].round if hand.actions else 0
    if last_round == table.round:
        return None
    live = [seat for seat, folded in enumerate(table.folded) if not folded]
    if any(len(hand.seats[seat].cards) < 2 for seat in live):
        return None
    pots = build_pots(table)
    shares = showdown_shares(
        [hand.seats[seat].cards for seat in live],
        hand.board[: BOARD_SIZES[last_round]],
        [[live.index(seat) for seat in pot.seats] for pot in pots],
        [
            card
            for seat, folded in zip(hand.seats, table.folded, strict=True)
            if folded
            for card in seat.cards
        ],
        samples=_RUN_OUTS,
        seed=int.from_bytes(hand.key.encode()[:16]),
    )
    kept = 1 - taken / (sum(pot.amount for pot in pots) or 1)
    nets = [-float(chips) for chips in staked]
    for pot, row in zip(pots, shares.tolist(), strict=True):
        for seat, share in zip(live, row, strict=True):
            nets[seat] += share * pot.amount * kept
    for kind, seat, amount in hand.transfers:
        if seat is not None and kind not in _HEDGES:
            nets[seat] += amount
    return nets
