"""Logs of the Annual Computer Poker Competition's dealer: one STATE line a hand."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from ....engine.pots import award, build_pots
from ....engine.replay import replay
from ....engine.table import Table
from ....engine.view import UNKNOWN_STACK
from ....schema import Hand, HandError, MoneyError, Payment, ReadError, Rules, Seat, Skipped
from ....schema.hand import hand_key
from ...format import Entry, Format
from ...options import Reading
from ...writers import Writer, Written
from .game import AcpcGame, awaits_blind, moves, read_game, split_cards, standard_game

_PAYOFF = r"-?\d{1,10}(?:\.\d{1,6})?"
_STATE = re.compile(rf"STATE:(\d+):([^:]*):([^:]*):({_PAYOFF}(?:\|{_PAYOFF})+):(.+)", re.ASCII)
_CLOCK = re.compile(r"(\d{9,10})(?:\.\d*)?", re.ASCII)
_NUMBERS, _ROUNDS = r"(\d{1,9}(?:\|\d{1,9})+)", r"([1-9]\d{0,8}(?:\|[1-9]\d{0,8}){3})"
_OWN_GAME = re.compile(
    rf"blinds {_NUMBERS}(?: stacks {_NUMBERS})?(?: bets {_ROUNDS})?(?: raises {_ROUNDS})?(?: first (\d))?",
    re.ASCII,
)
_RAISE = re.compile(r"^[ \t]*STATE:\d+:[fc/]*r(\d?)", re.MULTILINE)
_NAMES = re.compile(r"^[ \t]*STATE:(?:[^:\n]*:){4}([^#\n]+)", re.MULTILINE)
_CUT = "the hand is cut short or garbled"


class _Match(NamedTuple):
    """What the opening of a log tells about the rest."""

    limit: bool | None
    names: frozenset[str]

    def cuts_short(self, names: tuple[str, ...]) -> bool:
        """Whether the last name is only the beginning of one that should be there."""
        missing = self.names.difference(names)
        return names[-1] not in self.names and any(name.startswith(names[-1]) for name in missing)


def _numbers(text: str | None) -> tuple[int, ...]:
    return tuple(map(int, text.split("|"))) if text else ()


def _game(
    seats: int, betting: str, nets: list[Decimal], note: str, entry: Entry, reading: Reading
) -> AcpcGame:
    if own := _OWN_GAME.fullmatch(note):
        blinds, stacks, sizes, caps, first = map(_numbers, own.groups())
        stacks = stacks or (UNKNOWN_STACK,) * len(blinds)
        rules = Rules("fixed" if sizes else "no", sizes, caps, short_all_in_reopens=True)
        rules = rules._replace(button_posts_small_blind=len(blinds) > 2 or blinds[:1] >= blinds[1:])
        game = AcpcGame(stacks, blinds, rules, (first[0] - 1) % len(blinds) if first else None)
        if len(blinds) != len(stacks) or not any(blinds):
            raise ReadError(f"{_CUT}: its blinds do not fit its stacks")
    elif note == "limit":
        game = standard_game(seats, limit=True)
    elif reading.game:
        game = read_game(reading.game)
    else:
        # A raise shows whether a hand is limit. Without one the log's others do, or else the blinds lost.
        limit = not re.search(r"r\d", betting) if "r" in betting else entry.context and entry.context.limit
        game = standard_game(seats, limit=-min(nets) in (5, 10) if limit is None else limit)
    if len(game.stacks) != seats:
        raise ReadError(f"the hand has {seats} players, and the game definition {len(game.stacks)}")
    return game


def _settle(hand: Hand, table: Table, nets: list[Decimal]) -> None:
    """Turn the logged payoffs into what was collected."""
    unit = 10**hand.scale
    wins = [int(net * unit) + paid for net, paid in zip(nets, table.paid, strict=True)]
    if hand.returned:
        wins[hand.returned.seat] -= hand.returned.amount
    # A pot split three ways is written to six decimals, and so can miss by a few millionths.
    if hand.scale == 6 and 0 < abs(sum(nets) * unit) <= len(nets):
        wins[wins.index(max(wins))] -= int(sum(nets) * unit)
        hand.repairs.append("rounded payoffs made to sum to zero")
    if min(wins) < 0 or any(won and folded for won, folded in zip(wins, table.folded, strict=True)):
        raise MoneyError(
            "the money does not balance: a player's loss is not what they bet; is --game needed?"
        )
    hand.wins = [Payment(seat, won) for seat, won in enumerate(wins) if won]
    if len(remaining := hand.remaining()) > 1:
        for seat in remaining:
            hand.seats[seat].shown = hand.seats[seat].cards

    # The dealer divides exactly, and our matches in whole chips, so a split gets no other room.
    if len(hand.wins) > 1 and all(len(hand.seats[seat].cards) == 2 for seat in remaining):
        pots = build_pots(replay(hand))
        exact, whole = (award(pots, [s.cards for s in hand.seats], hand.boards, chip) for chip in (1, unit))
        slack = max(abs(won - share) for won, share in zip(wins, exact, strict=True))
        if wins != whole and slack >= unit * len(pots):
            raise MoneyError("the money does not balance: a pot is not split evenly")


class Acpc(Format):
    name = "ACPC"
    start = r"STATE:\d"
    one_line = True

    def context(self, head: str) -> _Match:
        kinds = {not digit for digit in _RAISE.findall(head)}
        names = _NAMES.search(head)
        return _Match(
            kinds.pop() if len(kinds) == 1 else None, frozenset(names[1].strip().split("|") if names else ())
        )

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        text, _, note = entry.text.strip().partition(" #")
        if not (state := _STATE.fullmatch(text.rstrip())):
            raise ReadError(f"{_CUT}: a STATE line has six fields")
        entry.id, betting, cards, payoffs, players = state.groups()
        names, nets = tuple(players.split("|")), [Decimal(net) for net in payoffs.split("|")]
        holdings, board = split_cards(cards)
        if not len(names) == len(nets) == len(holdings) <= 10:
            raise ReadError(f"{_CUT}: the cards, payoffs and names differ in number")
        if entry.context and not entry.text.endswith("\n") and entry.context.cuts_short(names):
            raise ReadError("the hand is cut short in its last name")

        scale = 6 if re.search(r"\.\d{3}", payoffs) else 2
        setup = _game(len(names), betting, nets, note.strip(), entry, reading).setup(names, 10**scale)
        clock = _CLOCK.fullmatch(note.strip())
        hand = Hand(
            site=reading.site or self.name,
            id=state[1],
            time=datetime.fromtimestamp(int(clock[1]), UTC).isoformat()[:19] if clock else None,
            zone="UTC" if clock else None,
            table_size=len(names),
            currency="play",
            scale=scale,
            small_blind=setup.small_blind,
            big_blind=setup.big_blind,
            rules=setup.rules,
            seats=[
                Seat(at + 1, name, None if stack == UNKNOWN_STACK else stack, held, dealt=bool(held))
                for at, (name, stack, held) in enumerate(zip(names, setup.stacks, holdings, strict=True))
            ],
            posts=list(setup.posts),
            boards=[board] if board else [],
        )
        reading.check(hand)
        table = Table(setup)
        try:
            for move in moves(betting, table, 10**scale):
                table.act(move)
            if table.actor is not None:
                raise ReadError(f"the hand is cut short: {names[table.actor]} has yet to act")
        except HandError as error:
            hint = "" if reading.game else " (if this is not the standard game, give --game)"
            raise type(error)(f"{error}{hint}") from None
        hand.actions, hand.returned = table.actions, table.uncalled()
        _settle(hand, table, nets)
        hand.key = hand_key(hand, unique_id=False)
        return hand


def _chips(hand: Hand, amounts: list[int]) -> str:
    return "|".join(f"{hand.money(amount).normalize():f}" for amount in amounts)


def _betting(hand: Hand) -> str:
    rounds = [""] * max(len(hand.board) - 1, 1)
    paid = [sum(post.live for post in hand.posts if post.seat == seat) for seat in range(len(hand.seats))]
    earlier, current = [0] * len(paid), 0
    for round, seat, kind, amount, _ in hand.actions:
        if round != current:
            earlier, current = paid.copy(), round
        if amount:
            paid[seat] = earlier[seat] + amount
        if kind in ("bet", "raise"):
            rounds[round] += "r" if hand.rules.limit == "fixed" else f"r{_chips(hand, [paid[seat]])}"
        else:
            rounds[round] += "f" if kind == "fold" else "c"
    if awaits_blind(replay(hand)) is not None:
        rounds[0] += "c"
    return "/".join(rounds)


def _game_note(hand: Hand) -> str:
    """A comment that gives the game, unless it is the standard one and the line shows which."""
    rules, seats, fixed = hand.rules, len(hand.seats), hand.rules.limit == "fixed"
    usual = [hand.big_blind * units for units in (1, 1, 2, 2)]
    own = {
        "blinds": _chips(hand, [sum(p.live for p in hand.posts if p.seat == at) for at in range(seats)]),
        "stacks": _chips(hand, [seat.stack for seat in hand.seats if seat.stack]),
        "bets": _chips(hand, list(rules.bet_sizes or usual) if fixed else []),
        "raises": "|".join(map(str, rules.max_raises)),
        "first": "".join(str((p.seat + 1) % seats + 1) for p in hand.posts if p[1:3] == ("straddle", 0)),
    }
    game = standard_game(seats, limit=fixed)
    standard = game.blinds, () if fixed else game.stacks, game.rules.bet_sizes, game.rules.max_raises, ()
    if list(own.values()) != ["|".join(map(str, numbers)) for numbers in standard]:
        return " # " + " ".join(f"{key} {numbers}" for key, numbers in own.items() if numbers)
    return " # limit" if fixed and all(action.kind not in ("bet", "raise") for action in hand.actions) else ""


def _outcome(hand: Hand) -> object:
    play = [(action.seat, action.kind, hand.money(action.amount)) for action in hand.actions]
    return play, [
        (seat.name, hand.money(net or 0)) for seat, net in zip(hand.seats, hand.nets(), strict=True)
    ]


class AcpcWriter(Writer):
    """A game other than the standard one goes in a comment at the end of the line."""

    name, suffix, other_suffixes = "acpc", ".log", (".acpc",)

    def write(self, hand: Hand) -> Written:
        if hand.transfers or len(hand.boards) > 1 or any(fee.amount for fee in hand.fees):
            raise Skipped("a dealer log has no fees, house money or second board")
        if hand.payout == "unknown" or any(not seat.name.isprintable() for seat in hand.seats):
            raise Skipped("the payout is unknown, or a name cannot be printed")
        seats, board = hand.seats, hand.board
        cards = "|".join("".join(seat.cards) for seat in seats)
        cards += "".join(f"/{''.join(part)}" for part in (board[:3], board[3:4], board[4:]) if part)
        id = hand.id if hand.id.isascii() and hand.id.isdecimal() else "0"
        payoffs, names = (
            _chips(hand, [net or 0 for net in hand.nets()]),
            "|".join(seat.name for seat in seats),
        )
        text = f"STATE:{id}:{_betting(hand)}:{cards}:{payoffs}:{names}{_game_note(hand)}"
        try:
            back = Acpc().parse(Entry(Acpc.name, "", 1, text + "\n"), Reading())
            replay(back)
        except HandError:
            back = None
        if (
            not back
            or _outcome(back) != _outcome(hand)
            or back.money(back.big_blind) != hand.money(hand.big_blind)
        ):
            raise Skipped(
                "it is not a game that the dealer plays: whole chips, and blinds with no other posts"
            )
        facts = {
            "the site's name": hand.site != back.site,
            "the hand's own id": hand.id != id,
            "the time and the table": hand.time or hand.table,
            "the currency": hand.currency != back.currency,
            "the table's own rules": hand.rules.limit != back.rules.limit or hand.rules.cap,
            "how cards became known": any(seat.cards and not seat.dealt for seat in seats),
            "that an action was inferred": any(action.inferred for action in hand.actions),
        }
        return Written(text + "\n", tuple(fact for fact, lost in facts.items() if lost))


FORMATS = [Acpc()]
WRITERS = [AcpcWriter()]
