"""Replaying a recorded hand: to check it, and to see each decision as its player saw it."""

from collections.abc import Iterator, Sequence
from typing import get_args

from ..schema import ROUNDS, Action, Hand, MoneyError, RuleError
from ..schema.hand import BOARD_SIZES, TransferKind
from .cards import DECK
from .kinds import MOVE_KINDS
from .payouts import check_payouts
from .stats.counts import STRANGER, Counts
from .table import Table
from .view import UNKNOWN_STACK, Setup, View

_DECK = frozenset(DECK)


def setup_of(hand: Hand, counts: Sequence[Counts] | None = None) -> Setup:
    """What the table knew before the deal. Without `counts`, everyone is a stranger."""
    return Setup(
        tuple([seat.name for seat in hand.seats]),
        tuple([UNKNOWN_STACK if seat.stack is None else seat.stack for seat in hand.seats]),
        hand.small_blind,
        hand.big_blind,
        tuple(hand.posts),
        hand.rules,
        (STRANGER,) * len(hand.seats) if counts is None else tuple(counts),
        sum([amount for _, seat, amount in hand.transfers if seat is None]) if hand.transfers else 0,
    )


def decisions(hand: Hand, counts: Sequence[Counts] | None = None) -> Iterator[tuple[View, Action]]:
    """Each decision of a valid hand, with what was done. An inferred action is not a decision."""
    table = Table(setup_of(hand, counts))
    boards = [hand.board[:size] for size in BOARD_SIZES]
    holdings = [seat.cards if len(seat.cards) == 2 else () for seat in hand.seats]
    for action in hand.actions:
        if not action.inferred:
            yield table.view(holdings[action.seat], boards[action.round]), action
        table.play(MOVE_KINDS[action.kind], action.amount, action.inferred)


def replay(hand: Hand) -> Table:
    """Check turn order, legality, cards, winners and money, and return the table as the hand left it.

    Raises RuleError or MoneyError.
    """
    setup = setup_of(hand)
    _check_seats(hand, setup)
    table = Table(setup)
    _check_posts(hand, table)
    play, kinds = table.play, MOVE_KINDS.get
    for index, action in enumerate(hand.actions):
        round, seat, kind, amount, inferred = action
        try:
            if seat != table.actor or round != table.round:
                raise RuleError(_out_of_turn(hand, table, action))
            made = play(kinds(kind, kind), amount, inferred)
            if made != action:
                raise RuleError(_misstated(hand, action, made))
        except RuleError as error:
            raise RuleError(str(error), hand.lines[index] if hand.lines else None, index) from None
    if table.actor is not None:
        raise RuleError(f"the hand is cut short: {hand.seats[table.actor].name} has yet to act")
    if len(hand.board) < 5 and table.folded.count(False) > 1:
        _apply_forfeits(hand, table)
    _check_cards(hand, table)
    check_payouts(hand, table)
    return table


def _apply_forfeits(hand: Hand, table: Table) -> None:
    """No more cards are dealt when one player is left with those who are absent and all-in from a post."""
    acted = {action.seat for action in hand.actions}
    left = [seat for seat, folded in enumerate(table.folded) if not folded]
    absent = [at for at in left if hand.seats[at].mucked and not table.stacks[at] and at not in acted]
    if len(absent) == len(left) - 1:
        for seat in absent:
            table.folded[seat] = True
        table.round = max(len(hand.board) - 2, hand.actions[-1].round if hand.actions else 0)


def _check_seats(hand: Hand, setup: Setup) -> None:
    seats = len(hand.seats)
    if not 2 <= seats <= 10:
        raise RuleError(f"a hand needs 2 to 10 players, not {seats}")
    names = set(setup.names)
    if len(names) < seats or "" in names:
        raise RuleError("a player has no name, or sits twice")
    if hand.big_blind <= 0:
        raise RuleError("the big blind is not above zero")
    if min(setup.stacks) <= 0 or max(setup.stacks) >= UNKNOWN_STACK:
        for seat in hand.seats:
            if seat.stack is not None and not 0 < seat.stack < UNKNOWN_STACK:
                raise RuleError(f"{seat.name} is dealt in with a stack of {hand.money(seat.stack)}")
    for record in (*hand.posts, *hand.wins, *hand.transfers):
        if record.seat is not None and not 0 <= record.seat < seats:
            raise RuleError(f"money is put down to seat {record.seat}, which is not at the table")
    for transfer in hand.transfers:
        if transfer.kind not in (kinds := get_args(TransferKind)):
            raise RuleError(f"{transfer.kind[:30]!r} is not a kind of transfer: use {', '.join(kinds)}")


def _check_posts(hand: Hand, table: Table) -> None:
    for seat, kind, live, dead in hand.posts:
        if live < 0 or dead < 0:
            raise MoneyError(f"{hand.seats[seat].name} posts a negative amount")
        if kind == "small_blind" or kind == "big_blind":
            due = hand.small_blind if kind == "small_blind" else hand.big_blind
            if live > due or (live < due and table.stacks[seat]):
                raise MoneyError(
                    f"{hand.seats[seat].name} posts {hand.money(live)}"
                    f" for a {kind.replace('_', ' ')} of {hand.money(due)}"
                )


def _out_of_turn(hand: Hand, table: Table, action: Action) -> str:
    if not (0 <= action.seat < len(hand.seats) and 0 <= action.round < len(ROUNDS)):
        return "an action names a seat or a round that does not exist"
    name = hand.seats[action.seat].name
    if table.actor is None:
        return f"{name} acts out of turn: the betting is over"
    due = hand.seats[table.actor].name
    return f"{name} acts out of turn: it is {due}'s turn in the {ROUNDS[table.round]} round"


def _misstated(hand: Hand, action: Action, made: Action) -> str:
    def words(action: Action) -> str:
        return f"{action.kind} to {hand.money(action.amount)}" if action.amount else action.kind

    return f"{hand.seats[action.seat].name} makes a {words(action)} where the rules give a {words(made)}"


def _check_cards(hand: Hand, table: Table) -> None:
    cards = list(hand.board)
    for seat in hand.seats:
        if seat.cards or seat.shown:
            if len(seat.cards) > 2 or (seat.shown and not set(seat.shown) <= set(seat.cards)):
                raise RuleError(f"{seat.name} has more than two hole cards")
            cards += seat.cards
    size = BOARD_SIZES[table.round]
    for board in hand.boards or [()]:
        if len(board) != size:
            cause = "the hand is cut short: " if len(board) < size else ""
            raise RuleError(f"{cause}the board has {len(board)} cards where the play needs {size}")
    for board in hand.boards[1:]:
        shared = next((count for count in (4, 3) if board[:count] == hand.board[:count]), 0)
        cards += board[shared:]
    distinct = set(cards)
    if not distinct <= _DECK:
        raise RuleError(f"{min(distinct - _DECK)!r} is not a card")
    if len(distinct) < len(cards):
        twice = next(card for card in cards if cards.count(card) > 1)
        raise RuleError(f"the card {twice} appears twice")
