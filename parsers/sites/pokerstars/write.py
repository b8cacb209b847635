"""Writing any site's hands as PokerStars text, which trackers and solvers import."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from ....engine.replay import replay
from ....engine.strength.evaluator import hand_name, hand_rank
from ....schema import Action, Hand, HandError, Post, Skipped
from ....schema.hand import BOARD_SIZES, Cards, hand_key
from ...format import Entry, formats
from ...options import Reading
from ...values import SYMBOLS
from ...writers import CASH_OUT, Writer, Written

_SIGNS = {code: sign for sign, code in SYMBOLS.items()}
_LIMITS = {"no": "No Limit", "pot": "Pot Limit", "fixed": "Limit"}
_STREETS = ("", "FLOP", "TURN", "RIVER")
_FOLDS = ("before Flop", "on the Flop", "on the Turn", "on the River")
_RUNS = ("FIRST ", "SECOND ", "THIRD ")
_POSTS = {"ante": "the ante", "small_blind": "small blind", "big_blind": "big blind", "straddle": "straddle"}
_ZONES = {
    "UTC": "UTC GMT",
    "America/New_York": "ET EST EDT",
    "America/Chicago": "CT CDT",
    "America/Denver": "MT MST MDT",
    "America/Los_Angeles": "PT PST PDT",
    "America/Halifax": "AT",
    "America/Sao_Paulo": "BRT",
    "America/Argentina/Buenos_Aires": "ART",
    "Europe/London": "WET WEST BST",
    "Europe/Paris": "CET CEST",
    "Europe/Helsinki": "EET EEST",
    "Europe/Moscow": "MSK MSD",
    "Asia/Shanghai": "CCT",
    "Asia/Tokyo": "JST",
    "Australia/Perth": "AWST",
    "Australia/Sydney": "AET AEST AEDT",
    "Pacific/Auckland": "NZT",
}
_PLACES = {zone: place for place, zones in _ZONES.items() for zone in zones.split()}


def _cards(cards: Cards) -> str:
    return f"[{' '.join(cards)}]"


class _Text:
    """The lines of one hand, and what they leave out."""

    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.lines: list[str] = []
        self.lost: list[str] = []
        self.names = [seat.name for seat in hand.seats]
        self.sign = _SIGNS.get(hand.currency or "", "")
        self.remaining = hand.remaining()
        self.bets = [0] * len(hand.seats)
        self.won = self.bets.copy()
        for seat, amount in hand.wins:
            self.won[seat] += amount

        deep = max(hand.paid()) + 100 * hand.big_blind
        self.stacks = [deep if seat.stack is None else seat.stack for seat in hand.seats]
        self.lose("that a stack is unknown", any(seat.stack is None for seat in hand.seats))
        self.numbers = [seat.number for seat in hand.seats]
        first = self.numbers.index(min(self.numbers))
        around = self.numbers[first:] + self.numbers[:first]
        if around != sorted(set(around)) or around[0] < 1 or around[-1] > (hand.table_size or 10):
            self.numbers = list(range(1, len(around) + 1))
            self.lose("seat numbers")

        # A cash-out can be written only in PokerStars' own accounting, where the house keeps the pot.
        self.transfers = {(kind, seat): amount for kind, seat, amount in hand.transfers}
        if len(self.transfers) < len(hand.transfers) or not all(
            kind in CASH_OUT and (amount > 0) == (kind == "cash_out") for kind, _, amount in hand.transfers
        ):
            self.transfers = {}
            self.lose("money from outside the pot, such as a bounty or another site's cash-out")

    def lose(self, what: str, when: object = True) -> None:
        if when and what not in self.lost:
            self.lost.append(what)

    def money(self, amount: int) -> str:
        cents, rest = divmod(amount * 100, 10**self.hand.scale)
        if rest:
            raise Skipped("an amount has a fraction of a cent")
        return f"{self.sign}{cents // 100}.{cents % 100:02}".removesuffix(".00")

    def number(self) -> str:
        """Trackers take a hand's number to be unique, so one that is not gives way to a hash."""
        hand = self.hand
        if re.fullmatch(r"[0-9]{1,19}", hand.id) and hand.key == hand_key(hand):
            return hand.id
        self.lose("the hand's own id")
        return str(10**17 + int(hand_key(hand, unique_id=False), 16) % (9 * 10**17))

    def time(self) -> str:
        """Trackers take the line's last time for Eastern, whatever zone stands beside it."""
        hand, form = self.hand, "%Y/%m/%d %H:%M:%S"
        logged = datetime.fromisoformat(hand.time or "1970-01-01")
        zone = hand.zone if hand.time and hand.zone and re.fullmatch("[A-Z]+", hand.zone) else "ET"
        self.lose("that the time is unknown", not hand.time)
        self.lose("the time zone, or that it is unknown", hand.time and hand.zone not in _PLACES)
        if zone == "ET" or zone not in _PLACES:
            return f"{logged:{form}} {zone}"
        eastern = logged.replace(tzinfo=ZoneInfo(_PLACES[zone])).astimezone(ZoneInfo(_PLACES["ET"]))
        return f"{logged:{form}} {zone} [{eastern:{form}} ET]"

    def header(self) -> None:
        hand, rules = self.hand, self.hand.rules
        low, high = hand.small_blind, hand.big_blind
        if rules.limit == "fixed":
            low, high = hand.big_blind, rules.bet_sizes[-1] if rules.bet_sizes else 2 * hand.big_blind
        stakes, game = f"{self.money(low)}/{self.money(high)}", f"Hold'em {_LIMITS[rules.limit]}"
        table = " ".join((hand.table or hand.site).split())
        if hand.tournament or hand.currency == "chips":
            number = re.sub(r"[^0-9]", "", hand.tournament or "") or "0"
            game = f"Tournament #{number}, Freeroll  {game} - Level I ({stakes})"
            # Parsers know a tournament's table only as the tournament's number and its own.
            table = f"{number} {(re.findall('[0-9]+', table) or ['1'])[-1]}"
            self.lose("the table's name", hand.table and table != hand.table)
            self.lose("the buy-in and level, which are written as a freeroll's first")
        else:
            cap = f" - {self.money(rules.cap)} Cap - " if rules.cap else ""
            code = f" {hand.currency}" if re.fullmatch("[A-Z]{3}", hand.currency or "") else ""
            game = f" {game} ({stakes}{cap}{code})"
            self.lose("that the currency is unknown: it is written as play money", not hand.currency)
        size = hand.table_size or next(size for size in (2, 6, 9, 10) if size >= max(self.numbers))
        self.lines += [
            f"PokerStars Hand #{self.number()}: {game} - {self.time()}",
            f"Table '{table}' {size}-max Seat #{self.numbers[-1]} is the button",
        ]
        for number, name, stack in sorted(zip(self.numbers, self.names, self.stacks, strict=True)):
            self.lines.append(f"Seat {number}: {name} ({self.money(stack)} in chips)")

    def pay(self, seat: int, words: str, amount: int) -> None:
        self.stacks[seat] -= amount
        self.lines.append(f"{self.names[seat]}: {words}{'' if self.stacks[seat] else ' and is all-in'}")

    def post(self, post: Post) -> None:
        seat, kind, live, dead = post
        extra = "small & big blinds" if live and dead else "big blind" if live else "small blind"
        self.bets[seat] += live
        self.pay(seat, f"posts {_POSTS.get(kind, extra)} {self.money(live + dead)}", live + dead)

    def deal(self) -> None:
        hand = self.hand
        for post in sorted(hand.posts, key=lambda post: (post.kind != "ante", post.kind == "extra")):
            self.post(post)
        self.lines.append("*** HOLE CARDS ***")
        # A tracker takes whoever was dealt to for the owner.
        for at, seat in enumerate(hand.seats):
            if seat.cards and (seat.dealt if hand.hero is None else at == hand.hero):
                self.lines.append(f"Dealt to {seat.name} {_cards(seat.cards)}")
            elif len(seat.cards) > len(seat.shown) and not seat.mucked:
                self.lose("cards that the table did not see")

    def act(self, action: Action) -> None:
        _, seat, kind, total, inferred = action
        self.lose("that an action was inferred", inferred)
        if not total:
            self.lines.append(f"{self.names[seat]}: {kind}s")
            return
        added = total - self.bets[seat]
        if kind == "raise":
            words = f"raises {self.money(total - max(self.bets))} to {self.money(total)}"
        else:
            words = f"{kind}s {self.money(added)}"
        self.bets[seat] = total
        self.pay(seat, words, added)

    def streets(self, run: int, rounds: range) -> None:
        boards = self.hand.boards
        for round in rounds:
            board = boards[run][: BOARD_SIZES[round]]
            shared = all(other[: len(board)] == board for other in boards)
            cards = _cards(board) if round == 1 else f"{_cards(board[:-1])} {_cards(board[-1:])}"
            if not (shared and run):
                self.lines.append(f"*** {'' if shared else _RUNS[run]}{_STREETS[round]} *** {cards}")

    def play(self) -> None:
        hand, round = self.hand, 0
        for action in hand.actions:
            if action.round > round:
                self.streets(0, range(round + 1, action.round + 1))
                round, self.bets = action.round, [0] * len(self.bets)
            self.act(action)
        for at, seat in enumerate(hand.seats):
            if seat.mucked and at not in self.remaining:  # absent, and all-in from a post
                self.lines.append(f"{seat.name}: folds")
        if hand.returned:
            seat, amount = hand.returned
            self.lines.append(f"Uncalled bet ({self.money(amount)}) returned to {self.names[seat]}")
        for run, board in enumerate(hand.boards):
            self.streets(run, range(1 if run else round + 1, len(board) - 1))

    def holding(self, seat: int) -> str:
        cards = self.hand.seats[seat].shown + self.hand.board
        return hand_name(hand_rank(cards)).lower() if len(cards) == 7 else ""

    def showdown(self) -> None:
        if len(self.remaining) > 1:
            self.lines.append("*** SHOW DOWN ***")
        for at, seat in enumerate(self.hand.seats):
            if seat.shown:
                holding = f" ({name})" if (name := self.holding(at)) else ""
                self.lines.append(f"{seat.name}: shows {_cards(seat.shown)}{holding}")
            if seat.mucked and at in self.remaining:
                self.lines.append(f"{seat.name}: mucks hand")
        for at, name in enumerate(self.names):
            if self.won[at] and ("pot_kept", at) not in self.transfers:
                self.lines.append(f"{name} collected {self.money(self.won[at])} from pot")
            if amount := self.transfers.get(("cash_out", at)):
                fee = -self.transfers.get(("cash_out_fee", at), 0)
                charge = f" | Cash Out Fee {self.money(fee)}"  # fpdb needs it, even of nothing
                self.lines.append(f"{name} cashed out the hand for {self.money(amount - fee)}{charge}")

    def ending(self, at: int) -> str:
        seat, won = self.hand.seats[at], f"({self.money(self.won[at])})"
        if at not in self.remaining:
            return f"folded {_FOLDS[max((a.round for a in self.hand.actions if a.seat == at), default=0)]}"
        if len(self.remaining) > 1 and (holding := self.holding(at)):
            kept = " (pot not awarded as player cashed out)" if ("pot_kept", at) in self.transfers else ""
            result = f"won {won}" if self.won[at] else "lost"
            return f"showed {_cards(seat.shown)} and {result} with {holding}{kept}"
        if self.won[at]:
            return f"collected {won}"
        return f"mucked {_cards(seat.cards)}" if seat.mucked and seat.cards else "mucked"

    def summary(self) -> None:
        hand = self.hand
        rake = sum(fee.amount or 0 for fee in hand.fees)
        self.lose(
            "fees other than rake, which are added to it",
            any(f.amount for f in hand.fees if f.kind != "rake"),
        )
        self.lose("that the rake was not stated", any(fee.source != "stated" for fee in hand.fees))
        self.lines += [
            "*** SUMMARY ***",
            f"Total pot {self.money(sum(self.won) + rake)} | Rake {self.money(rake)}",
        ]
        if len(hand.boards) > 1:
            self.lines.append(f"Hand was run {'twice' if len(hand.boards) == 2 else 'three times'}")
        for run, board in zip(_RUNS, hand.boards, strict=False):
            self.lines.append(f"{run if len(hand.boards) > 1 else ''}Board {_cards(board)}")
        blinds = {p.seat: f" ({_POSTS[p.kind]})" for p in hand.posts if p.kind.endswith("_blind")}
        for number, at in sorted((number, at) for at, number in enumerate(self.numbers)):
            place = (" (button)" if at == len(self.names) - 1 else "") + blinds.get(at, "")
            self.lines.append(f"Seat {number}: {self.names[at]}{place} {self.ending(at)}")


def _results(hand: Hand, *, transfers: bool) -> object:
    names, nets = [seat.name for seat in hand.seats], [net or 0 for net in hand.nets()]
    for _, seat, amount in [] if transfers else hand.transfers:
        nets[seat or 0] -= amount
    play = [
        (action.round, names[action.seat], action.kind, hand.money(action.amount)) for action in hand.actions
    ]
    return play, dict(zip(names, map(hand.money, nets), strict=True))


class PokerStarsWriter(Writer):
    name, suffix = "pokerstars", ".txt"

    def write(self, hand: Hand) -> Written:
        if hand.payout == "unknown":
            raise Skipped("the payout is unknown")
        if len(hand.boards) > len(_RUNS):
            raise Skipped("it was run more than three times")
        if any(transfer.seat is None for transfer in hand.transfers):
            raise Skipped("the house added money to the pot")
        if any(seat.name.splitlines() != [seat.name.strip()] for seat in hand.seats):
            raise Skipped("a name has a line end, or a space at either end")
        text = _Text(hand)
        for part in (text.header, text.deal, text.play, text.showdown, text.summary):
            part()
        written = "\n".join(text.lines) + "\n\n\n\n"

        # Other tables allow raises and posts that PokerStars does not. Reading back finds every such case.
        try:
            back = formats()["PokerStars"].parse(Entry("PokerStars", "", 1, written), Reading())
            replay(back)
        except (HandError, Skipped):
            back = None
        if not back or _results(back, transfers=True) != _results(hand, transfers=bool(text.transfers)):
            raise Skipped("its posts, raises or names are not possible on PokerStars")
        text.lose("the site's name", back.site != hand.site)
        text.lose("the table's own rules", back.rules._replace(chip=hand.rules.chip) != hand.rules)
        text.lose("account ids", any(seat.account for seat in hand.seats))
        text.lose("that names are not lasting", any(seat.anonymous for seat in hand.seats))
        text.lose("the list of repairs", hand.repairs)
        return Written(written, tuple(text.lost))


WRITERS = [PokerStarsWriter()]
