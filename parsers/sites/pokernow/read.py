"""PokerNow: the CSV log of a home game."""

import re
from collections.abc import Iterable, Iterator

from ....schema import Hand, HandError, ReadError
from ....schema.hand import Cards, Limit
from ... import values
from ...builder.hand_builder import HandBuilder
from ...format import Entry, Problem
from ...options import Reading
from ...records import key_without_id
from ...text.grammar import Lines, TextFormat, then_all_in
from .builder import SITE, PokerNowBuilder, label
from .log import NOTICE, SEAT, HandContext, is_log, split_games

_START = re.compile(r"-- starting hand #(\d+)(?: +\(id: (\w+)\))?(?: +\((?!dealer:|dead )(.*?)\))?( .*)? --")
_GAME = re.compile(r"(No|Pot) Limit Texas Hold'em")
_SUITS = str.maketrans("♠♥♦♣", "shdc", "\ufe0f")


def _cards(text: str) -> Cards:
    if "?" in text or "â" in text:
        raise ReadError("the suits were lost when the file was saved: open and save it as UTF-8")
    return values.cards(text.translate(_SUITS))


def _street(builder: PokerNowBuilder, run: str | None, shared: str, new: str) -> None:
    builder.street(1 if run else 0, _cards(f"{shared} {new}"))


def _dead_button(builder: HandBuilder, rows: list[str]) -> int:
    """A bomb pot has no blinds to tell the order, so the button is put before the first to act."""
    for row in rows:
        player, _, said = row.partition('" ')
        if player in builder.index and said.startswith(("checks", "bets", "folds")):
            return builder.seats[builder.index[player]].number - 1
    return 0


_BETS: Lines = [
    ("calls (?:with )?{amount}", PokerNowBuilder.call_to),
    ("(?:bets|raises to|raises with) {amount}", PokerNowBuilder.bet_to),
    ("posts a small blind of {amount}", HandBuilder.small_blind),
    ("posts a big blind of {amount}", HandBuilder.big_blind),
    ("posts an ante of {amount}", HandBuilder.ante),
    ("posts a straddle of {amount}", PokerNowBuilder.straddle_to),
    ("posts a missed big blind of {amount}", PokerNowBuilder.missed_big_blind),
    ("posts a missing small blind of {amount}", HandBuilder.dead_blind),
    (r"(?:posts a bet of|calls) {amount}(?: and go all in)? +\(bomb pot bet\)", PokerNowBuilder.bomb),
]


class PokerNow(TextFormat):
    name = site = SITE
    builder = PokerNowBuilder
    nicknames = True
    outer_start = '(?:"entry|entry)"?[,;]"?at"?[,;]"?order'
    # A player is written "name @ id", so the builder knows each by all of that but the closing quote.
    separator = '" '
    player_lines = (
        ("folds", HandBuilder.fold),
        ("checks", HandBuilder.check),
        *_BETS,
        *[(line + " and go all in", then_all_in(handler)) for line, handler in _BETS if handler],
        (r"shows a {text}\.", lambda builder, seat, cards: builder.show(seat, _cards(cards))),
        ("collected {amount} from pot(?: with .*)?", HandBuilder.collect),
        ("gained {amount}", HandBuilder.collect),
        (
            r"wins {amount} with .*\(hand: {text}\)",
            lambda builder, seat, won, cards: (builder.collect(seat, won), builder.show(seat, _cards(cards))),
        ),
        ('paid {amount} for the .*bounty to {text}"', PokerNowBuilder.bounty),
        ("chooses to +(?:not )?run it twice.|collected .* from the .*bounty", None),
    )
    table_lines = (
        (
            'Uncalled bet of {amount} returned to {player}"',
            lambda builder, amount, seat: builder.give_back(seat, amount),
        ),
        (r"(?i:flop|turn|river)(?: \({text} (?:run|board)\))?: {text}\[{text}\]", _street),
        (r"-- ending hand #\d+ --", lambda builder: setattr(builder, "ended", True)),
        ("Your hand is {text}", lambda builder, cards: setattr(builder, "owners_cards", _cards(cards))),
        (
            r'The player "{text} @ [\w-]+" changed the ID from {text} to {text}(?: because .*|\.)?',
            PokerNowBuilder.change_id,
        ),
        (f"(?:{NOTICE}).*", None),
    )

    def recognises(self, head: str) -> bool:
        return is_log(head)

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        for line, rows, facts in split_games(blocks, reading.hero):
            yield Entry(self.name, file, line, "\n".join(rows), facts, facts.repairs)

    def build(self, builder: PokerNowBuilder, entry: Entry, reading: Reading) -> Hand:
        facts: HandContext = entry.context
        hand, rows = builder.hand, entry.text.split("\n")
        if not (start := _START.fullmatch(rows[0])):
            raise ReadError("the hand is cut short: its first row is missing or garbled")
        entry.id = hand.id = start[2] or start[1]
        if not (game := _GAME.fullmatch(start[3] or "No Limit Texas Hold'em")):
            raise values.not_holdem(start[3])
        hand.time, hand.zone = facts.time, facts.time and "UTC"
        stacks = next((at for at, row in enumerate(rows) if re.match("Players? stacks:", row)), None)
        if stacks is None:
            raise ReadError("the hand is cut short: it has no list of stacks")
        try:
            builder.line = stacks
            self._seat(builder, "no" if game[1] == "No" else "pot", rows[stacks], rows[0])
            if builder.button is None and "(bomb pot" in entry.text:
                builder.button = _dead_button(builder, rows)
            rows[0] = rows[stacks] = ""
            self.read_lines(builder, rows, 0)
        except HandError as error:
            error.line = facts.lines[builder.line]
            raise
        finally:
            for unknown in builder.unknown_lines:
                unknown.line = facts.lines[unknown.line or 0]
        hand.lines = [facts.lines[row] for row in hand.lines]
        self._settle(builder, facts)
        builder.finish()
        if not start[2]:  # Older logs only count hands.
            hand.key = key_without_id(hand)
        return hand

    def _seat(self, builder: PokerNowBuilder, limit: Limit, row: str, start: str) -> None:
        seats = SEAT.findall(row)
        if row.partition(": ")[2] != " | ".join(['#{} "{} @ {}" ({})'.format(*seat) for seat in seats]):
            raise ReadError("the list of stacks is garbled")
        builder.set_table(limit, whole_chips=not any("." in seat[3] for seat in seats))
        builder.seat_all(
            [(int(at), name, account, values.amount(stack)) for at, name, account, stack in seats]
        )
        for number, name, account, _ in seats:
            if f'(dealer: {label(name, account)}")' in start:
                builder.button = int(number)

    def _settle(self, builder: PokerNowBuilder, facts: HandContext) -> None:
        hand = builder.hand
        if not builder.ended:
            raise ReadError("the hand is cut short: it has no ending")
        # A blind that is dead, or all-in for less, does not show the stakes. Other hands do, or a call.
        posted = {post.kind: post.live for post in builder.posts}
        full = {
            p.kind: p.live
            for p in builder.posts
            if p.live + builder.dead[p.seat] != builder.seats[p.seat].stack
        }
        small, big = [values.amount(blind) if blind else 0 for blind in facts.blinds]
        round, _, kind, total, _ = next((one for one in builder.actions if one[3]), (0, 0, "fold", 0, False))
        if not big and not round and kind == "call":
            big = total
        hand.big_blind = (
            full.get("big_blind") or max(big, posted.get("big_blind", 0)) or max(builder.dead or [0])
        )
        hand.small_blind = full.get("small_blind") or max(
            small or hand.big_blind // 2, posted.get("small_blind", 0)
        )
        builder.settle()
        if builder.owners_cards:
            owner = next((at for at, seat in enumerate(builder.seats) if seat.account == facts.owner), None)
            if owner is None:
                hand.repairs.append("cards of an unknown owner left out: give --hero")
            else:
                builder.deal(owner, builder.owners_cards)


FORMATS = [PokerNow()]
