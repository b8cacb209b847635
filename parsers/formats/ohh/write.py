"""Writing Open Hand History."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ....engine.pots import build_pots
from ....engine.replay import replay
from ....schema import Hand, Skipped
from ....schema.hand import BOARD_SIZES, Cards, Limit
from ...writers import CASH_OUT, Writer, Written
from ..extras import FIELD, always_lost, as_json, extras_of

Record = dict[str, Any]
BET_TYPES: dict[Limit, str] = {"no": "NL", "pot": "PL", "fixed": "FL"}
_POSTS = {
    "small_blind": "Post SB",
    "big_blind": "Post BB",
    "straddle": "Straddle",
    "extra": "Post Extra Blind",
}
_STREETS = ("Preflop", "Flop", "Turn", "River")
_ZONES = {
    **dict.fromkeys(("ET", "EST", "EDT"), "America/New_York"),
    **dict.fromkeys(("CET", "CEST"), "Europe/Paris"),
}


def _utc(hand: Hand) -> str | None:
    """The time in UTC, if the log gives a time and a zone that is known."""
    if hand.time and hand.zone:
        with suppress(ZoneInfoNotFoundError, ValueError, OverflowError, OSError):
            zone = UTC if hand.zone in ("UTC", "GMT") else ZoneInfo(_ZONES.get(hand.zone, hand.zone))
            return datetime.fromisoformat(hand.time).replace(tzinfo=zone).astimezone(UTC).isoformat()[:19]
    return None


def _money(hand: Hand, amount: int) -> float:
    """A float prints as the decimal that it came from, up to fifteen digits."""
    whole, rest = divmod(amount, 10**hand.scale)
    return amount / 10**hand.scale if rest else whole


class _Rounds:
    """A hand's rounds. An amount is the chips that the action adds."""

    def __init__(self, hand: Hand) -> None:
        self.hand, self.rounds, self.count = hand, list[Record](), 0
        self.paid, self.bets = [0] * len(hand.seats), [0] * len(hand.seats)
        self.open("Preflop")
        self.posts()
        for round, seat, kind, total, _ in hand.actions:
            self.deal(hand.board, len(self.rounds), round)
            self.wager(seat, kind.title(), total and total - self.bets[seat])
        self.deal(hand.board, len(self.rounds), len(hand.board) - 2)
        for board in hand.boards[1:]:
            shared = next((round for round in (2, 1) if board[: round + 2] == hand.board[: round + 2]), 0)
            self.deal(board, shared + 1, len(board) - 2)
        self.showdown()

    def open(self, street: str, cards: Cards = ()) -> None:
        self.rounds.append({"id": len(self.rounds), "street": street, "cards": cards, "actions": []})
        self.bets = [0] * len(self.bets)

    def deal(self, board: Cards, first: int, last: int) -> None:
        for round in range(first, last + 1):
            self.open(_STREETS[round], board[BOARD_SIZES[round - 1] : BOARD_SIZES[round]])

    def say(
        self, seat: int | None, verb: str, amount: int = 0, all_in: bool = False, cards: Cards = ()
    ) -> None:
        self.count += 1
        action = {"action_number": self.count, "player_id": seat, "action": verb}
        action |= {"amount": _money(self.hand, amount), "is_allin": all_in} | (
            {"cards": cards} if cards else {}
        )
        self.rounds[-1]["actions"].append(action)

    def wager(self, seat: int, verb: str, amount: int, *, live: bool = True) -> None:
        self.paid[seat] += amount
        self.bets[seat] += amount * live
        self.say(seat, verb, amount, self.paid[seat] == self.hand.seats[seat].stack)

    def posts(self) -> None:
        for seat, kind, live, dead in self.hand.posts:
            if dead:
                self.wager(seat, "Post Ante" if kind == "ante" else "Post Dead", dead, live=False)
            if kind != "ante" and (live or kind != "extra"):
                self.wager(seat, _POSTS[kind], live)
        for _, seat, amount in self.hand.transfers:
            if seat is None:
                self.say(None, "Add to Pot", amount)
        for at, seat in enumerate(self.hand.seats):
            if seat.dealt:
                self.say(at, "Dealt Cards", cards=seat.cards)

    def showdown(self) -> None:
        self.open("Showdown")
        for at, seat in enumerate(self.hand.seats):
            if seat.shown:
                self.say(at, "Shows Cards", cards=seat.shown)
            if seat.mucked or (not seat.dealt and len(seat.cards) > len(seat.shown)):
                self.say(at, "Mucks Cards", cards=seat.cards)
        for kind, seat, amount in self.hand.transfers:
            if seat is not None and kind not in CASH_OUT:
                self.say(seat, "Player Adjustment", amount)
        if not self.rounds[-1]["actions"] and len(self.hand.remaining()) < 2:
            self.rounds.pop()


def _pot(hand: Hand, total: int) -> Record:
    """All the pots as one, since a hand records what each player won and not from which."""
    won = dict(hand.wins)
    cashed = {
        seat: Counter[str]() for kind, seat, _ in hand.transfers if kind in CASH_OUT and seat is not None
    }
    for kind, seat, amount in hand.transfers:
        if seat in cashed:
            cashed[seat][kind] += amount
    wins = []
    for seat in sorted({*won, *cashed}):
        win = {"win_amount": won.get(seat, 0)}
        if seat in cashed:
            win |= {"cashout_amount": cashed[seat]["cash_out"], "cashout_fee": -cashed[seat]["cash_out_fee"]}
        wins.append({"player_id": seat} | {name: _money(hand, amount) for name, amount in win.items()})
    fees = sum([fee.amount or 0 for fee in hand.fees])
    jackpot = sum([fee.amount or 0 for fee in hand.fees if fee.kind == "jackpot"])
    amounts = {"amount": total, "rake": fees - jackpot, "jackpot": jackpot}
    return (
        {"number": 0}
        | {name: _money(hand, amount) for name, amount in amounts.items()}
        | {"player_wins": wins}
    )


def _tournament(hand: Hand, start: str) -> Record:
    if hand.tournament is None:
        return {"tournament": False}
    info = {"tournament_number": hand.tournament, "name": "", "start_date_utc": start, "currency": ""}
    # The standard requires these three, which a hand does not record.
    filler = {"initial_stack": 0, "type": "MTT", "speed": {"type": "Normal", "round_time": 0}}
    return {"tournament": True, "tournament_info": info | filler}


class OhhWriter(Writer):
    name = "ohh"
    suffix = ".ohh"

    def write(self, hand: Hand) -> Written:
        if hand.scale > 6:
            raise Skipped("amounts with more than six decimals")
        utc, pots = _utc(hand), build_pots(replay(hand))
        start = f"{utc or hand.time or '1970-01-01T00:00:00'}Z"
        flags = {
            "Run_It_Twice": len(hand.boards) > 1,
            "Anonymous": any(seat.anonymous for seat in hand.seats),
            "Observed": hand.hero is None,
            "Cap": hand.rules.cap,
        }
        private = ["time", "zone", "currency", "table_size", "hero", "small_blind"]
        private += ["posts"] * any(post.kind == "extra" for post in hand.posts)
        # Other programs take the order of play from the seat numbers.
        numbers = [seat.number for seat in hand.seats]
        in_order = sum(map(int.__ge__, numbers, numbers[1:] + numbers[:1])) == 1
        extras = extras_of(hand, private) | ({} if in_order else {"numbers": numbers})
        numbers = numbers if in_order else list(range(1, len(numbers) + 1))
        record = {
            "spec_version": "1.4.7",
            "internal_version": "1",
            "site_name": hand.site,
            "network_name": hand.site,
            "game_number": hand.id,
            "start_date_utc": start,
            "table_name": hand.table or "",
            "table_size": hand.table_size or len(hand.seats),
            "game_type": "Holdem",
            "bet_limit": {
                "bet_type": BET_TYPES[hand.rules.limit],
                "bet_cap": _money(hand, hand.rules.cap or 0),
            },
            "currency": {"play": "XPM", "chips": "", None: ""}.get(hand.currency, hand.currency),
            **_tournament(hand, start),
            "dealer_seat": numbers[-1],
            "small_blind_amount": _money(hand, hand.small_blind),
            "big_blind_amount": _money(hand, hand.big_blind),
            "ante_amount": _money(hand, max([p.dead for p in hand.posts if p.kind == "ante"], default=0)),
            "hero_player_id": hand.hero,
            "flags": [flag for flag, holds in flags.items() if holds],
            "players": [
                {
                    "id": at,
                    "seat": numbers[at],
                    "name": s.name,
                    "starting_stack": s.stack and _money(hand, s.stack),
                }
                for at, s in enumerate(hand.seats)
            ],
            "rounds": _Rounds(hand).rounds,
            "pots": [_pot(hand, sum([pot.amount for pot in pots]))],
            FIELD: extras,
        }
        lost = {
            "a time whose zone is unknown (written as UTC)": hand.time and not utc,
            "that the time is unknown (written as 1970)": not hand.time,
            "an unknown stack (written as null)": any(seat.stack is None for seat in hand.seats),
            "that the payout or the rake is unknown": hand.payout != "stated",
            "the kind of a fee": any(fee.amount and fee.kind not in ("rake", "jackpot") for fee in hand.fees),
            "seat numbers that are in no order": not in_order,
            "side pots (written as one)": len(pots) > 1,
            "a tournament's details (written as placeholders)": hand.tournament is not None,
        }
        phrases = [what for what, present in lost.items() if present]
        return Written(as_json({"ohh": record}) + "\n\n", (*phrases, *always_lost(hand)))
