"""Logs laid out as most sites have them: a header, the seats, the play and a summary."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from ...schema import MoneyError, ReadError, Seat
from ...schema.hand import Cards
from .. import values
from ..builder.hand_builder import HandBuilder
from ..format import Entry
from ..options import Reading
from .grammar import Lines, Match, TextFormat

SUMMARY = "*** SUMMARY ***"
BAD_TITLE = "the header is cut short or damaged: it needs a number, a game, stakes and a time"
_RUNS = {None: 0, "FIRST": 0, "SECOND": 1, "THIRD": 2, 1: 0, 2: 1, 3: 2}
_STREETS = {"FLOP": 3, "TURN": 4, "RIVER": 5}
_HELD = re.compile(r"(showed|mucked) (\[[^\[\]]*\])")
_CASHED = re.compile(rf"cashed out\)|(?:EV Cashout|Cashout Risk) \(({values.AMOUNT})\)")
_WON = re.compile(rf"(?:won|collected) \(?({values.AMOUNT})")
# What mailed and exported archives put between hands.
_BETWEEN = re.compile(r"\*+ (?:#|n\.?º?) \d+ \*+|(?:Hand|Game) #\d+:?|BEGIN|END|[-*=_\W]+")
_FEE = re.compile(rf" \| ([A-Za-z ]+) ({values.AMOUNT})")


@lru_cache(maxsize=4096)
def _fees(text: str) -> dict[str, int]:
    if _FEE.sub("", text):
        raise ReadError(f"unknown fees: {text[:120]!r}")
    return {kind.lower().replace(" ", "_"): values.amount(amount) for kind, amount in _FEE.findall(text)}


class SectionBuilder(HandBuilder):
    """A run is named as the log names it: "FIRST", 1, or None for the only one."""

    summary: Sequence[str] = ()
    """The lines after the play."""

    def street(self, run: str | int | None, name: str, cards: Cards) -> None:
        """A later run may leave out the cards that it shares with the first."""
        if run not in _RUNS:
            raise ReadError(f"{run!r} does not number a board")
        at, size, boards = _RUNS[run], _STREETS[name], self.hand.boards
        if at and boards and 0 < len(cards) < size:
            cards = boards[at if at < len(boards) else 0][: size - len(cards)] + cards
        cards = self._in_dealt_order(at, cards)
        if len(cards) != size:
            raise ReadError(f"the {name.lower()} makes a board of {len(cards)} cards")
        self.board(cards, at)

    def _in_dealt_order(self, run: int, cards: Cards) -> Cards:
        """Some logs sort the flop when they repeat it."""
        flop = self.hand.boards[run][:3] if run < len(self.hand.boards) else ()
        return flop + cards[3:] if flop and flop != cards[:3] and sorted(flop) == sorted(cards[:3]) else cards

    def summary_board(self, run: str | int | None, cards: Cards) -> None:
        at, boards = _RUNS.get(run, 0), self.hand.boards
        board = boards[at] if at < len(boards) else ()
        if self._in_dealt_order(at, cards) != board and not (at and board[-len(cards) :] == cards):
            raise ReadError("the summary's board is not the one that was dealt")

    def totals(self, pot: int, rake: int | None = None) -> None:
        self.total = pot
        self.fee("rake", rake or 0)

    def total_and_fees(self, pot: int, fees: str) -> None:
        """The pot, and a list such as " | Rake $1 | Jackpot $0.50" of the fees that leave it."""
        amounts = _fees(fees)
        self.totals(pot, amounts.get("rake"))
        for kind, amount in amounts.items():
            if amount and kind != "rake":
                self.fee(kind, amount)

    def add_fees_to_total(self, change: int = 0) -> None:
        """For sites that state the pot after its fees."""
        self.total = (self.total or 0) + self.fees() + change

    def uncalled_bet(self, amount: int, seat: int) -> None:
        self.give_back(seat, amount)

    def drop(self, amount: int) -> None:
        """Money that the house adds to the pot."""
        self.transfer("drop", None, amount)

    def dead_post(self, seat: int, amount: int) -> None:
        """A missed small blind, or both blinds in one figure."""
        (self.both_blinds if amount > self.hand.big_blind else self.dead_blind)(seat, amount)

    def summary_seat(self, line: str) -> tuple[int, str]:
        """The seat that a line of the summary is about, and what it says after the name."""
        number, _, text = line[5:].partition(": ")
        return self.summary_of(number, text)

    def summary_seats(self) -> list[tuple[int, str]]:
        return [self.summary_seat(line) for line in self.summary if line.startswith("Seat ")]

    def summary_cards(self, seat: int, text: str) -> None:
        """The summary can give cards that no other line does."""
        if held := _HELD.search(text):
            (self.show if held[1] == "showed" else self.muck)(seat, values.cards(held[2]))
        if "ash" in text and (figures := _CASHED.findall(text)):
            stated = [values.amount(figure or "0") for figure in figures]
            paid = sum(
                [abs(amount) for kind, at, amount in self.transfers if (kind, at) == ("cash_out", seat)]
            )
            # PokerStars gives no figure here. Where GGPoker gives a zero, its figures are not to be trusted.
            # Of a split pot, it gives the share and the top-up together.
            share = sum([amount for at, amount in self.wins if at == seat])
            net = sum([amount for kind, at, amount in self.transfers if (kind, at) == ("cash_out", seat)])
            if not paid or (all(stated) and sum(stated) not in (paid, share + net)):
                raise MoneyError(
                    f"the summary gives {self.seats[seat].name} a cash-out that the play does not"
                )

    def summary_wins(self, seat: int, text: str) -> int:
        """Collect what the summary says that a seat won, and return it."""
        won = sum([values.amount(amount) for amount in _WON.findall(text)])
        self.collect(seat, won)
        return won

    def fit_limit_rules(self) -> None:
        """Fixed limit: the small blind is not always half a bet, and a tournament's last two have no cap."""
        hand = self.hand
        if hand.tournament and ("big_blind", 2 * hand.big_blind) in [post[1:3] for post in self.posts]:
            self.stakes("fixed", 2 * hand.big_blind, 0)  # The level was given as its blinds.
        for post in self.posts:
            if post.kind == "small_blind" and post.live <= hand.big_blind and self.behind(post.seat) != 0:
                hand.small_blind = post.live
        if hand.tournament and len(self.seats) == 2:
            hand.rules = hand.rules._replace(max_raises=())


class SectionFormat(TextFormat):
    """A site gives patterns for its first line, its second and its seats, and the tables of lines."""

    builder: type[HandBuilder] = SectionBuilder
    title_line: re.Pattern[str]
    """The first line. Its groups are named `id`, `game` and `time`, and perhaps `tournament`."""
    game_text: re.Pattern[str]
    """Finds hold'em in the title's `game`. Its groups are the limit, and the two figures of the stakes."""
    table_line: re.Pattern[str] | None = None
    """The second line. Its groups are the table's name, its size and the button's seat."""
    seat_line: re.Pattern[str]
    """Its groups are the number, the name, the stack, and any words that mark the player as not dealt in."""
    summary_lines: Lines = ()
    """The lines of the summary, but for those of the seats."""

    def __init__(self) -> None:
        self._seat = lru_cache(maxsize=16384)(self._read_seat)
        self._table_facts = lru_cache(maxsize=1024)(self._read_table)

    @cached_property
    def _summary(self) -> Callable[[str], Match | None]:
        return self.matcher(self.summary_lines)

    def title(self, builder: Any, line: str) -> None:
        """Read the first line. Raise Skipped for other games."""
        hand = builder.hand
        if not (title := self.title_line.fullmatch(line)):
            raise ReadError(BAD_TITLE)
        hand.id, hand.tournament = title["id"], title.groupdict().get("tournament")
        if not (game := self.game_text.search(title["game"])):
            raise values.not_holdem(title["game"])
        hand.time, hand.zone = values.time_and_zone(title["time"])
        hand.currency = "chips" if hand.tournament else values.currency(game[2]) or "play"
        builder.stakes(values.limit(game[1]), values.stake(game[2]), values.stake(game[3]))

    def table(self, builder: Any) -> None:
        """Once the second line is read."""

    def _read_table(self, line: str) -> tuple[str, int | None, int | None]:
        if not self.table_line or not (match := self.table_line.fullmatch(line.strip())):
            raise ReadError(f"the hand is cut short, or its second line names no table: {line[:120]!r}")
        return match[1], int(match[2]) if match[2] else None, int(match[3]) if match[3] else None

    def _read_seat(self, line: str) -> tuple[int, str, int, bool] | None:
        if not (match := self.seat_line.fullmatch(line.strip())):
            return None
        number, name, chips, away = match.groups()
        stack = values.amount(chips or "0")
        return int(number), name, stack, bool(away) or not stack

    def header(self, builder: HandBuilder, lines: list[str], entry: Entry, reading: Reading) -> int:
        self.title(builder, lines[0].replace("\xa0", " ").strip())
        at, end, read_seat = 1, len(lines), self._seat
        if self.table_line:
            while at < end and not lines[at].strip():
                at += 1
            facts = self._table_facts(lines[at] if at < end else "")
            builder.hand.table, builder.hand.table_size, builder.button = facts
            self.table(builder)
            at += 1
        seats, index = builder.seats, builder.index
        for line in lines[at:]:
            # This is `HandBuilder.sit`, unrolled: seats are a fifth of a hand's lines.
            if found := read_seat(line):
                number, name, stack, away = found
                if name in index:
                    raise ReadError(f"{name} sits twice")
                if away:
                    builder.away.add(len(seats))
                index[name] = len(seats)
                seats.append(Seat(number, name, stack))
            elif line.strip() and not line.strip().startswith("Seats: "):
                break
            at += 1
        builder.bets, builder.live, builder.dead = [0] * len(seats), [0] * len(seats), [0] * len(seats)
        return at

    def read_lines(self, builder: Any, lines: list[str], first: int) -> None:
        if SUMMARY not in lines:
            lines = [line.strip() for line in lines]
        end = lines.index(SUMMARY) if SUMMARY in lines else len(lines)
        builder.summary = lines[end + 1 :]
        if end == len(lines):
            self._read_unfinished(builder, lines, first)
        TextFormat.read_lines(self, builder, lines[:end], first)
        for number, line in enumerate(builder.summary, first + end + 1):
            if line[:5] == "Seat ":
                if "[" in line:
                    builder.line = number
                    builder.summary_cards(*builder.summary_seat(line))
            elif line := line.strip():
                builder.line = number
                if found := self._summary(line):
                    found[0](builder, *found[1])
                elif not _BETWEEN.fullmatch(line):
                    TextFormat.read_lines(self, builder, [line], number)
        if builder.total is None:
            raise ReadError("the hand is cut short: its summary has no total")
        if builder.hand.rules.limit == "fixed":
            builder.fit_limit_rules()

    def _read_unfinished(self, builder: HandBuilder, lines: list[str], first: int) -> None:
        """A hand with no summary may have been cancelled. Else it is cut short, perhaps in its last line."""
        while lines and not lines[-1]:
            lines.pop()
        try:
            TextFormat.read_lines(self, builder, lines, first)
        except ReadError:
            if builder.line < first + len(lines) - 1:
                raise
        raise ReadError("the hand is cut short: it has no summary")
