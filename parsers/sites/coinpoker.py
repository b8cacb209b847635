"""CoinPoker. In a player's own export, everyone but `Hero` has a new alias in each hand."""

import re
from dataclasses import replace

from ...engine.pots import award, build_pots, take_fee
from ...engine.replay import replay
from ...engine.strength.equity import showdown_shares
from ...schema import Hand, Payment, ReadError, Transfer
from ...schema.hand import BOARD_SIZES, Cards
from .. import values
from ..builder.cash_outs import keep_unpaid_pot, refuse_collections
from ..builder.hand_builder import HandBuilder
from ..format import Entry
from ..options import Reading
from ..text.grammar import betting, cancelled, then_all_in
from ..text.sections import BAD_TITLE, SectionBuilder, SectionFormat
from ..values import AMOUNT, STAKE

_TITLE = re.compile(
    rf"CoinPoker Hand #(\w+): +(.*?) ?\((?:Level \w+ ?\(?)?({STAKE})/({STAKE})[^()]*\)+ (?:- )?"
    r"(\d{4}/\d\d/\d\d \d\d?:\d\d:\d\d)(?: (\S+))?"
)
_GAME = re.compile(r"(?:^|, |\d )(?:(NL|PL|FL)H|Hold'?em ((?:No |Pot |Fixed )?Limit))\b")
_TOURNAMENT = re.compile(r"Tournament #(\w+)")
_TOURNAMENT_TABLE = re.compile(r"'.*' '(\d+)'")
_CASH_OUT_MARGIN = 0.03
"""The share of the pot by which a cash-out may differ from the equity: the fee, and our sampling."""
_ALIAS = re.compile(r"[0-9a-f]{6,8}")


class CoinBuilder(SectionBuilder):
    def street(self, run: str | int | None, name: str, cards: Cards) -> None:
        if not self.hand.boards and not self.actions and not self.high:
            self.check_around()
        super().street(run, name, cards)

    def summary_cards(self, seat: int, text: str) -> None:
        """The summary says "showed" of the owner's cards whenever they win."""
        if cards := re.search(r"(?:showed|mucked) (\[[^\[\]]*\])", text):
            self.know(seat, values.cards(cards[1]))

    def pay_splash(self) -> None:
        """The house's splash is in the stated pot and in the winners' next stacks, but not in `collected`."""
        splash = sum([amount for kind, _, amount in self.transfers if kind == "drop"])
        won = sum([amount for _, amount in self.wins])
        if not splash or not won or self.pot() - won - self.fees() != splash:
            return
        shares = [(seat, splash * amount // won) for seat, amount in self.wins]
        shares.append((shares[0][0], splash - sum([share for _, share in shares])))
        for seat, share in shares:
            self.collect(seat, share)
        self.note_repair("a splash added to what the winners collected")


def _infer_cash_outs(hand: Hand) -> None:
    """A cash-out can be logged as a collection, with no word of it. It must be near the player's equity."""
    table = replay(replace(hand, payout="unknown", wins=[]))
    live, last = hand.remaining(), hand.actions[-1].round if hand.actions else 0
    holdings = [seat.cards for seat in hand.seats]
    if len(live) < 2 or last == table.round or any(len(holdings[seat]) < 2 for seat in live):
        return
    pots = take_fee(build_pots(table), sum([fee.amount or 0 for fee in hand.fees]))
    total, due, won = sum([pot.amount for pot in pots]), award(pots, holdings, hand.boards), dict(hand.wins)
    groups = [[live.index(seat) for seat in pot.seats] for pot in pots]
    board = hand.board[: BOARD_SIZES[last]]
    shares = showdown_shares([holdings[seat] for seat in live], board, groups, samples=20_000)
    equities = dict(zip(live, ([pot.amount for pot in pots] @ shares).tolist(), strict=True))
    cashed = {seat: won.get(seat, 0) for seat in live if abs(won.get(seat, 0) - due[seat]) > len(pots)}
    if not cashed or any(
        not paid or abs(paid - equities[seat]) > _CASH_OUT_MARGIN * total + 1 for seat, paid in cashed.items()
    ):
        return
    won |= {seat: due[seat] for seat in cashed}
    if due[most := max(cashed, key=due.__getitem__)]:
        won[most] += total - sum(won.values())  # The site rounds each pot's share of the rake its own way.
    for seat, paid in cashed.items():
        hand.transfers.append(Transfer("cash_out", seat, paid))
        if won[seat]:
            hand.transfers.append(Transfer("pot_kept", seat, -won[seat]))
    hand.wins = [Payment(seat, amount) for seat, amount in sorted(won.items()) if amount]
    hand.repairs.append("a collection that matches the player's equity read as a cash-out")


class CoinPoker(SectionFormat):
    name = site = "CoinPoker"
    start = "CoinPoker Hand #"
    separator = ": "
    builder = CoinBuilder
    table_line = re.compile(
        r"(?:Table|Tournament) ('.*')(?: (\d\d?)-max| heads-up)?(?: \(.*\))? Seat #(\d\d?) is the button"
    )
    seat_line = re.compile(
        rf"Seat (\d\d?): (.+) \(({AMOUNT}) in chips(?:, [^()]*)?\)( is sitting out| out of hand.*)?"
    )
    player_lines = (
        *betting(
            ("raises {amount} to {amount}", HandBuilder.raise_by_to),
            ("posts (?:the )?small blind {amount}", HandBuilder.small_blind),
            ("posts (?:the )?big blind {amount}", HandBuilder.big_blind),
            ("posts (?:the )?ante {amount}", HandBuilder.ante),
            ("(?:posts auto big blind|AUTOBB) {amount}", HandBuilder.extra_blind),
            ("(?:posts straddle|straddles?|STRADDLE) {amount}", HandBuilder.straddle),
            all_in="(?: ALLIN| and is all-in)",
        ),
        ("ALLIN {amount}", then_all_in(HandBuilder.put_in)),
        ("RETURN {amount}", HandBuilder.give_back),
        (r"shows {cards}(?: \(.*\))?", HandBuilder.show),
        ("mucks hand", HandBuilder.muck),
        ("doesn't show hand", None),
    )
    table_lines = (
        ("Dealt to {player} {hole}", HandBuilder.deal),
        (r"Dealt to [^\[\]]+|\*\*\* (?:HOLE CARDS|(?:\w+ )?SHOW ?DOWN) \*\*\*", None),
        (r"\*\*\* (?:{run} )?{street} \*\*\* +{cards}", CoinBuilder.street),
        (r"{player} collected {amount} from (?:main |side[- ])?pot(?:[- ]\d+)?", HandBuilder.collect),
        (r"Uncalled bet \({amount}\) returned to {player}", CoinBuilder.uncalled_bet),
        (r"{player} cashed out the hand for {amount}(?: \| Cash Out Fee {amount})?", CoinBuilder.cash_out),
        ("(?:MEGA )?SPLASH dropped {amount}", CoinBuilder.drop),
        ("Hand cancell?ed", cancelled),
    )
    summary_lines = (
        (r"Total pot {amount}{text}", CoinBuilder.total_and_fees),
        ("(?:{run} )?Board {cards}", CoinBuilder.summary_board),
        (r"Hand was run .*|Game ended: .*", None),
    )

    def title(self, builder: CoinBuilder, line: str) -> None:
        hand = builder.hand
        if not (title := _TITLE.fullmatch(line)):
            raise ReadError(BAD_TITLE)
        hand.id, name, low, high, time, hand.zone = title.groups()
        if not (game := _GAME.search(name)):
            raise values.not_holdem(name)
        hand.time = values.time_and_zone(time)[0]
        hand.tournament = tournament[1] if (tournament := _TOURNAMENT.search(name)) else None
        hand.currency = values.currency(low)
        builder.stakes(values.limit(game[1] or game[2]), values.stake(low), values.stake(high))

    def table(self, builder: CoinBuilder) -> None:
        hand = builder.hand
        if number := _TOURNAMENT_TABLE.fullmatch(hand.table or ""):
            hand.tournament = number[1]
        hand.table = (hand.table or "")[1:].removesuffix(f"' '{hand.tournament}'" if number else "'")
        hand.currency = "chips" if hand.tournament else hand.currency

    def settle(self, builder: CoinBuilder) -> None:
        aliased = all(seat.name == "Hero" or _ALIAS.fullmatch(seat.name) for seat in builder.seats)
        for seat in builder.seats:
            seat.anonymous = aliased and seat.name != "Hero"
        builder.check_total()
        refuse_collections(builder)
        builder.pay_splash()
        keep_unpaid_pot(builder)

    def build(self, builder: CoinBuilder, entry: Entry, reading: Reading) -> Hand:
        hand = super().build(builder, entry, reading)
        paid = sum([amount for _, amount in hand.wins]) + builder.fees()
        if paid != builder.pot() and not hand.tournament and not hand.transfers:
            _infer_cash_outs(hand)
        return hand


FORMATS = [CoinPoker()]
