"""Taking luck out of a result with only what one seat saw: its own cards, the board, and hands shown."""

from ...engine import replay
from ...engine.stats.all_in_ev import seat_results
from ...engine.strength.hand_strength import EHS, holding_strength
from ...engine.strength.preflop import preflop_equity
from ...schema import Hand
from ...schema.hand import BOARD_SIZES


def result_without_luck(hand: Hand, seat: int) -> float:
    """A seat's result in big blinds, from its own record of the hand.

    An all-in counts at its equity. The deal, and each card that came while there was betting to come, is
    charged with what it added to the seat's equity against a random hand, times the pot that it fell on.
    """
    cards = hand.seats[seat].cards
    result = seat_results(hand, replay(hand))[seat].all_in_net or 0.0
    before = preflop_equity(cards)
    luck = (before - 0.5) * 2 * hand.big_blind
    totals = {(0, post.seat): post.live for post in hand.posts if post.live}
    dead, dealt = sum([post.dead for post in hand.posts]), 0
    for round, actor, kind, amount, _ in hand.actions:
        if round > dealt:
            dealt = round
            after = float(holding_strength(cards, hand.board[: BOARD_SIZES[round]])[EHS])
            luck += (after - before) * (dead + sum(totals.values()))
            before = after
        if kind == "fold" and actor == seat:
            break
        if amount:
            totals[round, actor] = amount
    return (result - luck) / hand.big_blind
