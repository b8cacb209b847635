"""Logs of the Annual Computer Poker Competition's dealer: one STATE line a hand."""

import re
from datetime import UTC, datetime
from decimal import Decimal

from ...engine.table import Table
from ...engine.view import UNKNOWN_STACK
from ...schema import Hand, MoneyError, Payment, ReadError, Seat
from ...schema.hand import hand_key
from ..acpc_game import moves, read_game, split_cards, standard_game
from ..format import Entry, Format
from ..options import Reading

_PAYOFF = r"-?\d{1,10}(?:\.\d{1,6})?"
_STATE = re.compile(
    rf"STATE:(\d+):([^:]*):([^:]*):({_PAYOFF}(?:\|{_PAYOFF})+):(.+?)(?: +# *(?:(\d{{9,10}})(?:\.\d*)?$)?.*)?"
)


class Acpc(Format):
    name = "ACPC"
    start = r"STATE:\d"
    one_line = True

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        state = _STATE.fullmatch(entry.text.partition("\n")[0].strip())
        if not state:
            raise ReadError("the hand is cut short or garbled: a STATE line has six fields")
        entry.id, betting, cards, payoffs, players, clock = state.groups()
        names, nets = tuple(players.split("|")), [Decimal(net) for net in payoffs.split("|")]
        holdings, board = split_cards(cards)
        if not len(names) == len(nets) == len(holdings) <= 10:
            raise ReadError("the hand is cut short or garbled: the cards, payoffs and names differ in number")
        if reading.game:
            game = read_game(reading.game)
            if len(game.stacks) != len(names):
                raise ReadError(
                    f"the hand has {len(names)} players, and the game definition {len(game.stacks)}"
                )
        else:
            # Only a raise shows whether a hand is limit; without one, the size of the blinds lost does.
            limit = not re.search(r"r\d", betting) and ("r" in betting or -min(nets) in (5, 10))
            game = standard_game(len(names), limit=limit)
        scale = 6 if re.search(r"\.\d{3}", payoffs) else 2
        unit = 10**scale
        setup = game.setup(names, unit)
        hand = Hand(
            site=reading.site or self.name,
            id=state[1],
            time=datetime.fromtimestamp(int(clock), UTC).isoformat()[:19] if clock else None,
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
        for move in moves(betting, table, unit):
            table.act(move)
        hand.actions, hand.returned = table.actions, table.uncalled()
        wins = [int(net * unit) + paid for net, paid in zip(nets, table.paid, strict=True)]
        if hand.returned:
            wins[hand.returned.seat] -= hand.returned.amount
        # A pot split three ways is written to six decimals, and so can miss by a few millionths.
        if scale == 6 and 0 < abs(sum(nets) * unit) <= len(names):
            wins[wins.index(max(wins))] -= int(sum(nets) * unit)
            hand.repairs.append("rounded payoffs made to sum to zero")
        if table.actor is None and min(wins) < 0:
            raise MoneyError(
                "the money does not balance: a player loses more than they bet; is --game needed?"
            )
        hand.wins = [Payment(seat, won) for seat, won in enumerate(wins) if won]
        if len(remaining := hand.remaining()) > 1:
            for seat in remaining:
                hand.seats[seat].shown = hand.seats[seat].cards
        hand.key = hand_key(hand, unique_id=False)
        return hand


FORMATS = [Acpc()]
