"""What PokerNow's CSV log and JSON export share: its rules and its accounting."""

from ....engine.game import standard_rules
from ....schema import ReadError
from ....schema.hand import Cards, Limit
from ...records import CoveringBuilder

SITE = "PokerNow"


def label(name: str, account: str) -> str:
    """How the builder knows a player: as the CSV log writes them, but for the closing quote."""
    return f'"{name} @ {account}'


class PokerNowBuilder(CoveringBuilder):
    """Every amount is a player's total for the round, even that of a call or a post."""

    ended = False
    bomb_pot = False
    owners_cards: Cards = ()

    def set_table(self, limit: Limit, *, whole_chips: bool) -> None:
        hand, rules = self.hand, standard_rules(limit)
        chip = 10**hand.scale if whole_chips else 1
        hand.rules = rules._replace(short_raise_may_cover=True, straddle_sets_raise=False, chip=chip)
        hand.table_size = 10

    def seat_all(self, players: list[tuple[int, str, str, int]]) -> None:
        """Each has a seat number, a name, an id and a stack. Namesakes keep their ids in their names."""
        names = [player[1].strip() for player in players]
        for (number, typed, account, stack), name in zip(players, names, strict=True):
            seat = self.seats[self.sit(number, label(typed, account), stack)]
            seat.name, seat.account = name if name and names.count(name) == 1 else seat.name[1:], account

    def change_id(self, name: str, old: str, new: str) -> None:
        """A player who logs in during a hand is known by both ids."""
        for seat, player in enumerate(self.seats):
            if player.account in (old, new):
                self.index[label(name, old)] = self.index[label(name, new)] = seat

    def call_to(self, seat: int, total: int) -> None:
        self.call(seat, total - self.bets[seat])

    def bet_to(self, seat: int, total: int) -> None:
        if total and total == self.high:
            self.hand.repairs.append("a raise to the amount of the bet read as a call")
            self.call_to(seat, total)
        else:
            self.raise_to(seat, total)

    def straddle_to(self, seat: int, total: int) -> None:
        self.straddle(seat, total - self.bets[seat])

    def missed_big_blind(self, seat: int, total: int) -> None:
        self.extra_blind(seat, total - self.bets[seat])

    def bomb(self, seat: int, amount: int) -> None:
        self.ante(seat, amount)
        self.bomb_pot = True

    def street(self, run: int, board: Cards) -> None:
        if self.bomb_pot and not self.hand.boards:
            self.check_around()
        self.board(board, run)

    def bounty(self, seat: int, amount: int, winner: str) -> None:
        if winner not in self.index:
            raise ReadError("a bounty is paid to a player who is not in the hand")
        self.transfer("bounty", seat, -amount)
        self.transfer("bounty", self.index[winner], amount)

    def settle(self) -> None:
        """Once the blinds are known."""
        self._fit_call_of_short_blind()
        # Older logs have no line for the uncalled bet, and pay it with the pot.
        self.derive_return(in_wins=sum(win.amount for win in self.wins) > self.pot())

    def _fit_call_of_short_blind(self) -> None:
        """A big blind who is all-in for less can be matched for less, where the rules ask for a whole one."""
        hand = self.hand
        short = next((p for p in self.posts if p.kind == "big_blind" and p.live < hand.big_blind), None)
        bets = [at for at, action in enumerate(self.actions) if action[3] and self.behind(action[1]) != 0]
        if not short or not bets:
            return
        round, seat, _, total, _ = self.actions[at := bets[0]]
        folded = {action[1] for action in self.actions[:at] if action[2] == "fold"}
        others = [other for other in range(len(self.seats)) if other not in (seat, short.seat, *folded)]
        if round or total >= hand.big_blind or not others:
            return
        self.note_repair("a short big blind matched for less than a whole one")
        if any(self.live[other] >= total and self.behind(other) != 0 for other in others) or any(
            self.live[other] > total for other in others
        ):
            hand.small_blind, hand.big_blind = min(hand.small_blind, total), total
        else:
            # Nobody pays more than was logged, so the rest of a whole blind comes back uncalled.
            rest = min(hand.big_blind - total, self.behind(seat) or 0)
            self.live[seat] += rest
            self.returns.clear()
            total += rest
        self.actions[at] = round, seat, "call", total, False
