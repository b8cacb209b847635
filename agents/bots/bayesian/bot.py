"""A player in the style of Monash's Bayesian Poker Player, with McGain's sandbagging and bluffing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....engine import Setup, View
from ....engine.cards import HOLDING_INDEX
from ....engine.kinds import CALLS, FOLDS, RAISES, kind_of
from ....schema import Hand
from ....schema.hand import BOARD_SIZES, ROUNDS
from ..formula import Choices, Formula, Holdings, Values
from ..learner import LearningBot
from ..settings import check, check_switches
from ..spots import opponents_of, played, pot_up_to, raises_in_round, shown
from .belief_network import (
    ACTIONS,
    DID_BET,
    DID_FOLD,
    DID_RAISE,
    Finding,
    Opponent,
    board_type,
    final_seen_from_outside,
    outlook,
)
from .hand_types import QUEENS, TYPE_NAMES, TYPES, Floats, card_tables, holding_types

_STRANGER = Opponent()
_SANDBAG_ABOVE, _SANDBAG_RATE, _SANDBAG_CALLS = 0.6, 0.5, 0.75
_CREDIBLE, _LIKELY_TO_BET = 0.15, 0.3
_EDGE = 1.15  # a bet needs this much more than its fair share of the calls, since it may be raised


class Assessment(NamedTuple):
    """What the network makes of a decision. Arrays have an entry for each own type now."""

    win: Floats
    plain: np.ndarray
    """The kind of action with the highest utility."""
    bluff: np.ndarray
    """The kind of action while bluffing."""
    pressed: bool
    """Whether an opponent has bet or raised in this round."""
    credible: bool
    """Whether a bluff may start."""
    hopeless: bool
    """Whether a bluff must stop."""


@dataclass(kw_only=True, eq=False)
class Bayesian(LearningBot, Formula):
    """McGain: a Bayesian network over 17 hand types that learns each opponent, sandbags and bluffs."""

    sandbagging: bool = True
    bluffing: bool = True
    bluff_rate: float = 0.05
    """The chance at each decision that it starts a bluff, if the board makes one credible."""
    size: float = 0.75

    def __post_init__(self) -> None:
        super().__post_init__()
        check_switches(self, "sandbagging", "bluffing")
        check(self, 0.0, 1.0, "bluff_rate")
        check(self, 0.0, 100.0, "size")
        self._opponents: dict[str, Opponent] = {}

    def choices(self, view: View, holdings: Holdings) -> Choices:
        """Sandbagging and bluffing last for more than a decision. Rather than being kept as a state, they are
        inferred from the own actions so far, which gives the same play and a policy without side effects."""
        findings: list[Finding] = []
        modes: Sequence[Values] = (1.0, 0.0, 0.0)
        for spot, action in played(view.setup, view.actions, view.board):
            if spot.seat == view.seat and (self.sandbagging or self.bluffing):
                modes, chances = self._step(spot, findings, holdings, modes)
                modes = [
                    mode * (odds[kind_of(action)] + 1e-9) for mode, odds in zip(modes, chances, strict=True)
                ]
                modes = [mode / sum(modes) for mode in modes]
            findings.append(Finding.of(spot, action))
        modes, chances = self._step(view, findings, holdings, modes)
        return [
            (move, sum([mode * odds[kind] for mode, odds in zip(modes, chances, strict=True)]))
            for kind, move in enumerate((view.fold(), view.call(), view.raise_pot(self.size)))
        ]

    def _step(
        self, view: View, findings: Sequence[Finding], holdings: Holdings, modes: Sequence[Values]
    ) -> tuple[Sequence[Values], list[list[Values]]]:
        """The chances that it plays straight, sandbags and bluffs, and for each, those of each action."""
        assessment, types = self.assess(view, findings), holding_types(view.board)[holdings]
        straight, sandbags, bluffs = modes
        if view.round >= 2:
            straight, sandbags = straight + sandbags, 0.0
        if self.sandbagging and view.round < 3:
            starts = _SANDBAG_RATE * (assessment.win[types] > _SANDBAG_ABOVE)
            sandbags = sandbags + (straight + bluffs) * starts
            straight, bluffs = straight * (1 - starts), bluffs * (1 - starts)
        if self.bluffing and assessment.credible:
            straight, bluffs = straight * (1 - self.bluff_rate), bluffs + straight * self.bluff_rate
        if assessment.hopeless:
            straight, bluffs = straight + bluffs, 0.0
        plain, bluff = ([1.0 * (kinds[types] == kind) for kind in range(3)] for kinds in assessment[1:3])
        slow = [0.0, _SANDBAG_CALLS, 1 - _SANDBAG_CALLS] if view.can_raise else [0.0, 1.0, 0.0]
        return (straight, sandbags, bluffs), [plain, plain if assessment.pressed else slow, bluff]

    def assess(self, view: View, findings: Sequence[Finding]) -> Assessment:
        """Enter the findings, and weigh up the actions."""
        round, board, seats = view.round, board_type(view), opponents_of(view)
        models = [self._opponents.get(view.setup.names[seat], _STRANGER) for seat in seats]
        fits = np.array(
            [
                model.likelihood([found for found in findings if found.seat == seat], round, board)
                for seat, model in zip(seats, models, strict=True)
            ]
        )
        chances = np.array([model.chances[round] for model in models])
        level = view.bets[view.seat] + view.to_call
        owing = np.array([max(min(level - view.bets[seat], view.stacks[seat]), 0) for seat in seats])
        called = outlook(round, fits, chances[:, :, DID_FOLD] * (owing > 0)[:, None])
        pot = pot_up_to(view, view.paid[view.seat] + view.to_call) + view.to_call + owing @ called.stays
        plain = np.where(called.win * pot >= view.to_call, CALLS, FOLDS)
        raises = np.zeros(TYPES, dtype=bool)
        if view.can_raise:
            with_chips = np.array([view.stacks[seat] > 0 for seat in seats])
            raised = outlook(round, fits, chances[:, :, DID_FOLD] * with_chips[:, None])
            raises = raised.win * (1 + with_chips @ raised.stays) > _EDGE
            plain = np.where(raises & (plain == CALLS), RAISES, plain)

        outside, pressed = final_seen_from_outside(round, board), _pressed(view)
        posed = [own + 1 + int(outside[own + 1 :].argmax()) for own in range(TYPES - 1)] + [TYPES - 1]
        bluff = np.where(raises[posed] & (raises_in_round(view) < 2), RAISES, plain)
        credible = bool(outside[max(QUEENS, board + 1) :].max(initial=0.0) > _CREDIBLE)
        hopeless = round == 3 and pressed
        if round >= 2 and not hopeless:
            now = card_tables().final @ fits
            expected = (now[:, :, None] * chances).sum(axis=1) / now.sum(axis=1, keepdims=True)
            hopeless = bool(expected[:, [DID_BET, DID_RAISE]].max() > _LIKELY_TO_BET)
        return Assessment(called.win, plain, bluff, pressed, credible, hopeless)

    def learn_from(self, setup: Setup, hand: Hand, own_seat: int) -> None:
        findings = [Finding.of(*decision) for decision in played(setup, hand.actions, hand.board)]
        boards = [hand.board[:size] for size in BOARD_SIZES if size <= len(hand.board)]
        types = {
            seat: [holding_types(board).item(HOLDING_INDEX[cards]) for board in boards]
            for seat, cards in shown(hand).items()
        }
        for seat in {finding.seat for finding in findings} - {own_seat}:
            if (name := setup.names[seat]) not in self._opponents:
                self._opponents[name] = Opponent()
            theirs = [finding for finding in findings if finding.seat == seat]
            if seat in types:
                self._opponents[name].credit(theirs, types[seat])
            elif hand.seats[seat].mucked and types:
                self._opponents[name].spread(theirs, max([held[-1] for held in types.values()]))
            else:
                self._opponents[name].spread(theirs)

    def describe(self) -> str:
        """Each opponent's action table, without the rows that it has not been seen in."""
        lines = []
        for name, opponent in sorted(self._opponents.items()):
            lines += [
                f"{name}: actions by hand type, facing a bet and not",
                f"  {'round':9}{'type':16}" + "".join(f"{label:>7}" for label in (*ACTIONS, "seen")),
            ]
            seen = (opponent.counts - _STRANGER.counts).sum(axis=2)
            for round, held in np.argwhere(seen > 0.5).tolist():
                row = "".join(f"{chance:7.0%}" for chance in opponent.chances[round, held])
                lines.append(f"  {ROUNDS[round]:9}{TYPE_NAMES[held]:16}{row}{seen[round, held]:7.0f}")
        return "\n".join(lines) or "No hand has been learned from."


def _pressed(view: View) -> bool:
    return any(a.round == view.round and a.seat != view.seat and kind_of(a) == RAISES for a in view.actions)


BOTS = {"bayesian": Bayesian}
