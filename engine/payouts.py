"""Checking a log's money and winners against its play."""

from ..schema import Hand, MoneyError, RuleError
from .pots import Pot, best_hands, build_pots
from .table import Table


def check_payouts(hand: Hand, table: Table) -> None:
    """Raise unless the money balances to the last unit and went to the best hands."""
    returned = table.uncalled()
    if hand.returned != returned:
        stated, due = (hand.money(bet.amount if bet else 0) for bet in (hand.returned, returned))
        raise MoneyError(f"the money does not balance: {stated} is returned where {due} was uncalled")
    if hand.payout == "unknown":
        if hand.wins:
            raise MoneyError("the payout is marked unknown, yet a pot is collected")
        return

    pot = table.pot - (returned.amount if returned else 0)
    won = [0] * len(hand.seats)
    fees, negative = 0, False
    for seat, amount in hand.wins:
        won[seat] += amount
    for fee in hand.fees:
        fees += fee.amount or 0
        negative |= (fee.amount or 0) < 0
    if min(won) < 0 or negative:
        raise MoneyError("the money does not balance: a fee or a win is negative")
    if sum(won) + fees != pot:
        raise MoneyError(
            f"the money does not balance: the pot is {hand.money(pot)},"
            f" but {hand.money(sum(won))} is collected and {hand.money(fees)} taken in fees"
        )
    if table.folded.count(False) == 1 and won[table.folded.index(False)] == pot - fees:
        return
    _check_winners(hand, build_pots(table), won, fees)


def contenders(hand: Hand, pot: Pot) -> list[int]:
    """Those with a claim on a pot. Mucking gives it up, unless everyone else has too."""
    return [seat for seat in pot.seats if not hand.seats[seat].mucked] or list(pot.seats)


def _check_winners(hand: Hand, pots: list[Pot], won: list[int], fees: int) -> None:
    """Bound each seat's winnings. Sites differ in which pot pays the fees and who gets odd chips."""
    holdings = [seat.cards for seat in hand.seats]
    least, most = [0.0] * len(won), [0.0] * len(won)
    for pot in pots:
        seats = contenders(hand, pot)
        known = [seat for seat in seats if len(holdings[seat]) == 2]
        # Someone who collects with unseen cards may have had the best hand: that cannot be verified.
        unseen = [seat for seat in seats if seat not in known and (won[seat] or not known)]
        boards = hand.boards if len(seats) > 1 else [hand.board]
        for board in boards:
            winners = best_hands(known, holdings, board)
            share = pot.amount / len(boards) / max(len(winners), 1)
            ways = max(len(winners), 1) * len(boards)
            odd = max(hand.small_blind, hand.rules.chip * ways) if ways > 1 else 0
            for seat in winners:
                least[seat] += 0 if unseen else share - odd
                most[seat] += share + odd
            for seat in unseen:
                most[seat] += pot.amount / len(boards) + odd
    for seat, amount in enumerate(won):
        if amount > most[seat]:
            raise RuleError(
                f"wrong winner: {hand.seats[seat].name} collects {hand.money(amount)},"
                f" but the cards give them {'less' if most[seat] else 'nothing'}"
            )
    for seat, amount in enumerate(won):
        if amount < least[seat] - fees:
            raise RuleError(
                f"wrong winner: {hand.seats[seat].name} collects {hand.money(amount)},"
                " but the cards give them more"
            )
