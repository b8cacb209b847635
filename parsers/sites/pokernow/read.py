"""PokerNow: the CSV log of a home game."""

import re
from collections.abc import Iterable, Iterator

from ....engine.game import standard_rules
from ....schema import Hand, HandError, ReadError
from ....schema.hand import Cards, PostKind
from ... import values
from ...builder import positions
from ...builder.hand_builder import HandBuilder
from ...format import Entry, Problem
from ...options import Reading
from ...records import CoveringBuilder, key_without_id
from ...text.grammar import Lines, TextFormat, then_all_in
from .log import NOTICE, SEAT, HandContext, is_log, split_games

_START = re.compile(r"-- starting hand #(\d+)(?: +\(id: (\w+)\))?(?: +\((?!dealer:|dead )(.*?)\))?( .*)? --")
_GAME = re.compile(r"(No|Pot) Limit Texas Hold'em")
_SUITS = str.maketrans("♠♥♦♣", "shdc", "\ufe0f")
_BOMB_POT = "bomb pot: checks before the flop inferred"


class PokerNowBuilder(CoveringBuilder):
    """Every amount in the log is a player's total for the round, even that of a call or a post."""

    ended = False
    owners_cards: Cards = ()

    def call_to(self, seat: int, total: int) -> None:
        self.act(seat, "call", total)

    def bet_to(self, seat: int, total: int) -> None:
        if total and total == self.high:
            self.hand.repairs.append("a raise to the amount of the bet read as a call")
            self.call_to(seat, total)
        else:
            self.raise_to(seat, total)

    def post_to(self, seat: int, kind: PostKind, total: int) -> None:
        self.post(seat, kind, total - self.bets[seat])

    def bomb(self, seat: int, amount: int) -> None:
        self.ante(seat, amount)
        self.note_repair(_BOMB_POT)

    def street(self, second: str | None, shared: str, new: str) -> None:
        if _BOMB_POT in self.hand.repairs and not self.hand.boards:
            players = [seat for seat in positions.order(self) if self.behind(seat)]
            for seat in players if len(players) > 1 else ():
                self.act(seat, "check", inferred=True)
        self.board(_cards(f"{shared} {new}"), 1 if second else 0)

    def bounty(self, seat: int, amount: int, winner: str) -> None:
        if winner not in self.index:
            raise ReadError("a bounty is paid to a player who is not in the hand")
        self.transfer("bounty", seat, -amount)
        self.transfer("bounty", self.index[winner], amount)


def _cards(text: str) -> Cards:
    if "?" in text or "â" in text:
        raise ReadError("the suits were lost when the file was saved: open and save it as UTF-8")
    return values.cards(text.translate(_SUITS))


def _dead_button(builder: HandBuilder, rows: list[str]) -> int:
    """A bomb pot has no blinds to tell the order, so the button is put before the first to act."""
    for row in rows:
        label, _, said = row.partition('" ')
        if label in builder.index and said.startswith(("checks", "bets", "folds")):
            return builder.seats[builder.index[label]].number - 1
    return 0


_BETS: Lines = [
    ("calls (?:with )?{amount}", PokerNowBuilder.call_to),
    ("(?:bets|raises to|raises with) {amount}", PokerNowBuilder.bet_to),
    ("posts a small blind of {amount}", HandBuilder.small_blind),
    ("posts a big blind of {amount}", HandBuilder.big_blind),
    ("posts an ante of {amount}", HandBuilder.ante),
    ("posts a straddle of {amount}", lambda builder, seat, total: builder.post_to(seat, "straddle", total)),
    (
        "posts a missed big blind of {amount}",
        lambda builder, seat, total: builder.post_to(seat, "extra", total),
    ),
    (
        "posts a missing small blind of {amount}",
        lambda builder, seat, dead: builder.post(seat, "extra", 0, dead),
    ),
    (r"(?:posts a bet of|calls) {amount}(?: and go all in)? +\(bomb pot bet\)", PokerNowBuilder.bomb),
]


class PokerNow(TextFormat):
    name = site = "PokerNow"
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
        (r"(?i:flop|turn|river)(?: \({text} (?:run|board)\))?: {text}\[{text}\]", PokerNowBuilder.street),
        (r"-- ending hand #\d+ --", lambda builder: setattr(builder, "ended", True)),
        ("Your hand is {text}", lambda builder, cards: setattr(builder, "owners_cards", _cards(cards))),
        (f"(?:{NOTICE}).*", None),
    )

    def recognises(self, head: str) -> bool:
        return is_log(head)

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        for line, rows, facts in split_games(blocks, reading.hero):
            yield Entry(self.name, file, line, "\n".join(rows), facts, facts.repairs)

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        facts: HandContext = entry.context
        builder, rows = PokerNowBuilder(self.site), entry.text.split("\n")
        has_id = self._start(builder, rows[0], entry)
        hand = builder.hand
        hand.time, hand.zone, hand.table_size = facts.time, facts.time and "UTC", 10
        stacks = next((at for at, row in enumerate(rows) if re.match("Players? stacks:", row)), None)
        if stacks is None:
            raise ReadError("the hand is cut short: it has no list of stacks")
        try:
            builder.line = stacks
            self._seat(builder, rows[stacks], rows[0])
            if builder.button is None and "(bomb pot" in entry.text:
                builder.button = _dead_button(builder, rows)
            rows[0] = rows[stacks] = ""
            self.read_lines(builder, rows, 0)
        except HandError as error:
            error.line = facts.lines[builder.line]
            raise
        hand.lines = [facts.lines[row] for row in hand.lines]
        self._settle(builder, facts)
        builder.finish()
        if not has_id:
            hand.key = key_without_id(hand)
        return hand

    def _start(self, builder: HandBuilder, row: str, entry: Entry) -> bool:
        """Read the first row, and say whether it gives the hand an id. Older logs only count hands."""
        if not (start := _START.fullmatch(row)):
            raise ReadError("the hand is cut short: its first row is missing or garbled")
        entry.id = builder.hand.id = start[2] or start[1]
        game = _GAME.fullmatch(start[3] or "No Limit Texas Hold'em")
        if not game:
            raise values.not_holdem(start[3])
        rules = standard_rules("no" if game[1] == "No" else "pot")
        builder.hand.rules = rules._replace(short_raise_may_cover=True, straddle_sets_raise=False)
        return bool(start[2])

    def _seat(self, builder: HandBuilder, row: str, start: str) -> None:
        seats = SEAT.findall(row)
        if row.partition(": ")[2] != " | ".join(['#{} "{} @ {}" ({})'.format(*seat) for seat in seats]):
            raise ReadError("the list of stacks is garbled")
        names = [seat[1].strip() for seat in seats]
        for (number, typed, account, stack), name in zip(seats, names, strict=True):
            label = f'"{typed} @ {account}'
            seat = builder.seats[builder.sit(int(number), label, values.amount(stack))]
            seat.name, seat.account = name if name and names.count(name) == 1 else label[1:], account
            if f'(dealer: {label}")' in start:
                builder.button = seat.number
        if not any("." in seat[3] for seat in seats):
            builder.hand.rules = builder.hand.rules._replace(chip=10**builder.hand.scale)

    def _settle(self, builder: PokerNowBuilder, facts: HandContext) -> None:
        hand = builder.hand
        if not builder.ended:
            raise ReadError("the hand is cut short: it has no ending")
        # A blind that is dead, or all-in for less, does not show the stakes. The hands around it do.
        posted = {post.kind: post.live for post in builder.posts}
        full = {
            p.kind: p.live
            for p in builder.posts
            if p.live + builder.dead[p.seat] != builder.seats[p.seat].stack
        }
        small, big = [values.amount(blind) if blind else 0 for blind in facts.blinds]
        hand.big_blind = (
            full.get("big_blind") or max(big, posted.get("big_blind", 0)) or max(builder.dead or [0])
        )
        hand.small_blind = full.get("small_blind") or max(
            small or hand.big_blind // 2, posted.get("small_blind", 0)
        )
        # Older logs have no line for the uncalled bet, and pay it with the pot.
        builder.derive_return(in_wins=sum(win.amount for win in builder.wins) > builder.pot())
        if builder.owners_cards:
            owner = next((at for at, seat in enumerate(builder.seats) if seat.account == facts.owner), None)
            if owner is None:
                hand.repairs.append("cards of an unknown owner left out: give --hero")
            else:
                builder.deal(owner, builder.owners_cards)


FORMATS = [PokerNow()]
