"""Main and side pots, and who wins them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..schema.hand import Cards
from .strength.evaluator import hand_rank
from .table import Table


class Pot(NamedTuple):
    amount: int
    seats: tuple[int, ...]
    """Those who can win it."""


def build_pots(table: Table) -> list[Pot]:
    """The main pot, then the side pots, once the betting is over. The uncalled bet is in none of them."""
    returned = table.uncalled()
    total = table.pot - (returned.amount if returned else 0)
    if table.folded.count(False) == 1:
        return [Pot(total, (table.folded.index(False),))]
    seats = [seat for seat, folded in enumerate(table.folded) if not folded]
    if all(table.stacks) or all(table.stacks[seat] for seat in seats):
        return [Pot(total, tuple(seats))]

    live = [paid - dead for paid, dead in zip(table.paid, table.dead, strict=True)]
    if returned:
        live[returned.seat] -= returned.amount
    antes = [0] * len(live)
    for post in table.setup.posts:
        if post.kind == "ante":
            antes[post.seat] += post.dead

    def claim(seat: int) -> int:
        beyond = sum(max(other - live[seat], 0) for other in live)
        if table.paid[seat] == antes[seat] and not table.stacks[seat]:
            beyond += sum(max(other - antes[seat], 0) for other in antes)
        return total - beyond

    claims = {seat: claim(seat) for seat in seats}
    levels = sorted(set(claims.values()))
    # Whatever folded players left above the largest claim goes with the last pot.
    tops = [*levels[:-1], total]
    return [
        Pot(top - bottom, tuple(seat for seat in seats if claims[seat] >= level))
        for level, bottom, top in zip(levels, [0, *tops], tops, strict=False)
    ]


def best_hands(seats: Sequence[int], holdings: Sequence[Cards], board: Cards) -> list[int]:
    """Those of the seats that hold the best hand."""
    if len(seats) < 2:
        return list(seats)
    ranks = [hand_rank(holdings[seat] + board) for seat in seats]
    best = max(ranks)
    return [seat for seat, rank in zip(seats, ranks, strict=True) if rank == best]


def split(amount: int, ways: int, chip: int = 1) -> list[int]:
    """Equal shares in whole chips, with the odd ones in the first."""
    share = amount // (ways * chip) * chip
    return [amount - share * (ways - 1)] + [share] * (ways - 1)


def award(
    pots: Sequence[Pot], holdings: Sequence[Cards], boards: Sequence[Cards], chip: int = 1
) -> list[int]:
    """What each seat wins, pot by pot and board by board. Every contender's cards must be known."""
    wins = [0] * len(holdings)
    for amount, seats in pots:
        if len(seats) == 1:
            wins[seats[0]] += amount
            continue
        for board, part in zip(boards, split(amount, len(boards), chip), strict=True):
            winners = best_hands(seats, holdings, board)
            for seat, share in zip(winners, split(part, len(winners), chip), strict=True):
                wins[seat] += share
    return wins


def take_fee(pots: Sequence[Pot], fee: int) -> list[Pot]:
    """The pots after each has paid its share of a fee."""
    total = sum(pot.amount for pot in pots)
    shares = [fee * pot.amount // total if total else 0 for pot in pots]
    shares[0] += fee - sum(shares)
    return [Pot(pot.amount - share, pot.seats) for pot, share in zip(pots, shares, strict=True)]
