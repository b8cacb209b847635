"""The real decisions behind a leak."""

from collections.abc import Sequence
from typing import NamedTuple

from ...agents.agent import Agent
from ...agents.exploit.situations import Adjustment, Situation, groups_on, situation_of
from ...engine import View, decisions
from ...engine.cards import HOLDING_INDEX
from ...engine.kinds import RAISES, kind_of
from ...schema import Action, Hand
from ..archive import Archive
from .subjects import person_of

_EXAMPLES = 5
_MOST_HANDS = 100_000
_LARGE, _LARGE_OPEN = 1.1, 1.6  # pots


class Real(NamedTuple):
    seen: int
    folded: int | None
    examples: list[str]
    hands: list[str]


def real_decisions(
    archive: Archive, agent: Agent, leaks: Sequence[tuple[Sequence[Situation], Adjustment]]
) -> list[Real]:
    """For each leak, what the person really did there. Examples are hands in which they made the error."""
    person = person_of(archive, agent)
    found: list[list[tuple[bool, tuple | None]]] = [[] for _ in leaks]
    for hand, players, _ in archive.hands([person] if person else None, most=_MOST_HANDS):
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
    share = (action.amount - max(view.bets)) / max(view.pot + view.to_call, 1)
    all_in = action.amount >= view.stack + view.bets[view.seat]
    large = share > (_LARGE if view.round and not raises else _LARGE_OPEN)
    if not {"all-in": all_in, "overbet": large}.get(adjustment.move, not large):
        return None
    for later, answer in played[at + 1 :]:
        if answer.round == view.round and (
            answer.seat == raises[-1][1].seat if raises else answer.seat in seats
        ):
            return later, answer
        if answer.round > view.round or kind_of(answer) == RAISES:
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
