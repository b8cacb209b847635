"""The same jobs done by pokerkit, open_spiel and treys. As a program, pokerkit parses and replays a log."""

import sys
import warnings
from itertools import combinations
from pathlib import Path
from random import Random

import pokerkit
import treys

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def pokerkit_play(hands: int, fold: float, call: float) -> int:
    draw = Random(0).random
    game = pokerkit.NoLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (50, 100), 100)
    for _ in range(hands):
        state = game(10_000, 6)
        while state.status:
            point = draw()
            if point < fold and state.checking_or_calling_amount:
                state.fold()
            elif point >= call and state.can_complete_bet_or_raise_to():
                state.complete_bet_or_raise_to()
            else:
                state.check_or_call()
    return hands


def open_spiel_play(hands: int, fold: float, call: float) -> int:
    """With its usual abstraction of the bets, in which the least raise is the pot."""
    import pyspiel

    rng = Random(0)
    game = pyspiel.load_game(
        "universal_poker(betting=nolimit,numPlayers=6,numRounds=4,blind=50 100 0 0 0 0,firstPlayer=3 1 1 1,"
        f"numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1,stack={' '.join(['10000'] * 6)},"
        "bettingAbstraction=fcpa)"
    )
    for _ in range(hands):
        state, deck = game.new_initial_state(), rng.sample(range(52), 17)
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(deck.pop())
                continue
            point = rng.random()
            action = 0 if point < fold else 1 if point < call else 2
            state.apply_action(action if action in state.legal_actions() else 1)
        state.returns()
    return hands


def treys_strength(cards: list[str], board: list[str]) -> tuple[float, float, float]:
    """HS, PPot and NPot as Billings and others define them, with our own rank kept for each run-out."""
    rank = treys.Evaluator().evaluate
    ours, flop = [list(map(treys.Card.new, some)) for some in (cards, board)]
    rest = [card for card in map(treys.Card.new, DECK) if card not in ours + flop]
    now, last = rank(ours, flop), {more: rank(ours, [*flop, *more]) for more in combinations(rest, 2)}
    counts = [[0, 0, 0] for _ in range(3)]  # by behind, tied or ahead: now, and then at the river
    for theirs in map(list, combinations(rest, 2)):
        other = rank(theirs, flop)
        row = counts[(now < other) + (now <= other)]
        for more in combinations([card for card in rest if card not in theirs], 2):
            other = rank(theirs, [*flop, *more])
            row[(last[more] < other) + (last[more] <= other)] += 1
    behind, tied, ahead = map(sum, counts)
    return (
        (ahead + tied / 2) / (behind + tied + ahead),
        (counts[0][2] + counts[0][1] / 2 + counts[1][2] / 2) / (behind + tied / 2),
        (counts[2][0] + counts[2][1] / 2 + counts[1][0] / 2) / (ahead + tied / 2),
    )


def pokerkit_read(path: Path) -> None:
    """A hand that it gives up on is passed over, in its favour."""
    warnings.simplefilter("ignore")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    for history in pokerkit.HandHistory.from_pokerstars(text + "\n\n"):
        for _ in history:
            pass


if __name__ == "__main__":
    pokerkit_read(Path(sys.argv[1]))
