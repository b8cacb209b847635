"""The real decisions behind a leak."""

from collections.abc import Sequence
from typing import NamedTuple

from ...agents.agent import Agent
from ...agents.exploit.prices import Price
from ...agents.exploit.situations import MOVES, Adjustment, Situation, groups_on, moves_in, situation_of
from ...engine import View, decisions
from ...engine.cards import HOLDING_INDEX
from ...engine.kinds import RAISES, kind_of
from ...engine.stats.intervals import wilson
from ...schema import Action, Hand
from ..archive import Archive
from .subjects import person_of

_EXAMPLES = 5
_MOST_HANDS = 100_000
_SMALLEST, _LARGEST = 0.7, 1.55  # a real raise is like the advised one within these factors


class Real(NamedTuple):
    seen: int
    folded: int | None
    examples: list[str]
    hands: list[str]


def real_decisions(
    archive: Archive, agent: Agent, leaks: Sequence[tuple[Sequence[Situation], Adjustment]], table: int
) -> list[Real]:
    """For each leak, what the person really did there. Examples are hands in which they made the error.

    Heads-up play is another game, so only hands that are alike in that to a `table` of so many seats count.
    """
    person = person_of(archive, agent)
    found: list[list[tuple[bool, tuple | None]]] = [[] for _ in leaks]
    for hand, players, _ in archive.hands([person] if person else None, most=_MOST_HANDS):
        if (len(players) == 2) != (table == 2):
            continue
        seats = {at for at, player in enumerate(players) if (player == person if person else at != hand.hero)}
        played = list(decisions(hand))
        situations = [situation_of(view) for view, _ in played]
        for rows, (wanted, adjustment) in zip(found, leaks, strict=True):
            for at in [at for at, situation in enumerate(situations) if situation in wanted]:
                if theirs := _their_part(played, at, seats, adjustment):
                    rows.append((theirs[1].kind == "fold", _example(hand, *theirs, adjustment)))
                    if adjustment.fault in ("weak", "strong"):  # several players may face one bet
                        break
    real = []
    for rows, (_, adjustment) in zip(found, leaks, strict=True):
        folded = sum([folded for folded, _ in rows]) if adjustment.fault in ("folds", "calls") else None
        examples = sorted({example for _, example in rows if example})[:_EXAMPLES]
        real.append(Real(len(rows), folded, [one[-2] for one in examples], [one[-1] for one in examples]))
    return real


def contradicts(real: Real, price: Price, table: int) -> bool:
    """Whether the real folds fall clearly short of the price's fault, and do not show it by themselves."""
    if real.folded is None or not real.seen:
        return False
    low, high = wilson(real.folded, real.seen)
    if price.adjustment.fault == "folds":
        return high < price.rate and low < price.needed
    # Before the flop the rate is the whole table's, which folds less often than its last player.
    return low > price.rate and high > price.needed and (table == 2 or price.situations[0].round > 0)


def _their_part(
    played: Sequence[tuple[View, Action]], at: int, seats: set[int], adjustment: Adjustment
) -> tuple[View, Action] | None:
    """The person's bet that leads to an opponent's decision, or their answer to the opponent's raise."""
    view, action = played[at]
    raises = [(v, a) for v, a in played[:at] if a.round == view.round and kind_of(a) == RAISES]
    if raises and raises[-1][1].seat not in seats:
        return None
    if adjustment.fault in ("weak", "strong"):
        return raises[-1] if raises else None
    if kind_of(action) != RAISES:
        return None
    advised, high = moves_in(view)[max(MOVES.index(adjustment.move), RAISES)].to, max(view.bets)
    if not _SMALLEST * (advised - high) <= action.amount - high <= _LARGEST * (advised - high):
        return None
    # The answer that decides is the last one, after everyone else has folded.
    for later, answer in played[at + 1 :]:
        if later.opponents == 1:
            return (later, answer) if answer.seat in ({raises[-1][1].seat} if raises else seats) else None
        if answer.kind != "fold":
            break
    return None


def _example(hand: Hand, view: View, action: Action, adjustment: Adjustment) -> tuple | None:
    """A sort key that ends with the hand's key and number, if the hand shows the fault."""
    fault = adjustment.fault
    if fault in ("folds", "calls") and (action.kind == "fold") != (fault == "folds"):
        return None
    group = int(groups_on(view.board)[HOLDING_INDEX[view.cards]]) if view.cards else 0
    return (
        not view.cards,
        -group if fault in ("folds", "strong") else group,
        -view.pot / view.big_blind,
        hand.key,
        hand.id,
    )
