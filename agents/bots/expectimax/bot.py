"""Golbert's agent: an expectimax search against a profile of each opponent."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....engine import Move, Setup, View
from ....engine.cards import HOLDING_INDEX
from ....engine.fast.state import SEATS
from ....engine.kinds import KINDS
from ....engine.strength.evaluator import card_mask
from ....engine.strength.hand_strength import HS
from ....schema import Hand
from ....schema.hand import ROUNDS
from ..betting import history, history_of
from ..formula import strength
from ..learner import LearningBot
from ..settings import check
from ..spots import decision_rng, move_for, shown
from .profile_tree import ACTIONS, TURNS, UNSEEN, Profiles, line_of
from .search import Knowledge, action_values, sample_strengths

_NO_COUNTS = np.zeros((TURNS, ACTIONS))
_PRINTED = 0.02  # the share of an opponent's hands that a line needs to be printed


@dataclass(kw_only=True, eq=False)
class Expectimax(LearningBot):
    """Golbert: maximises its expected winnings against a tree of what each opponent has done and shown."""

    deals: int = 100
    """Boards sampled for a decision."""
    cutoff: float = 0.01
    """A branch that is less likely than this is guessed at, not searched."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check(self, 1, 2000, "deals")
        check(self, 0.0005, 1.0, "cutoff")
        self._profiles = Profiles()
        self._seed = 0

    def start(self, seed: int) -> None:
        self._seed = seed

    def policy(self, view: View) -> Move:
        _, kind, total = max(self.action_values(view), key=lambda action: action[0])
        return move_for(view, kind, total)

    def action_values(self, view: View) -> list[tuple[float, int, float]]:
        """Each action that is searched: the chips that it should net, its kind and a raise's total."""
        profiles, names = self._profiles, view.setup.names
        known = Knowledge(
            profiles.nodes,
            np.array([profiles.roots.get(name, UNSEEN) for name in names], dtype=np.int64),
            np.array([profiles.action_counts.get(name, _NO_COUNTS) for name in names]),
        )
        if view.round == 3:
            strengths = np.full((4, 1), strength(view.board, HS, HOLDING_INDEX[view.cards]))
        else:
            own, board, rng = card_mask(view.cards), card_mask(view.board), decision_rng(view, self._seed)
            strengths = sample_strengths(own, board, view.round, self.deals, rng)
        return action_values(*history_of(view), known, strengths, self.cutoff)

    def learn_from(self, setup: Setup, hand: Hand, own_seat: int) -> None:
        spots, kinds = history(setup, hand.actions)
        seen = {seat: strength(hand.board, HS, HOLDING_INDEX[held]) for seat, held in shown(hand).items()}
        for seat, player in enumerate(hand.seats):
            if seat != own_seat:
                showdown = None
                if len(hand.board) == 5 and (seat in seen or (player.mucked and seen)):
                    showdown = seen.get(seat, max(seen.values())), seat in seen
                self._profiles.learn(setup.names[seat], line_of(spots, kinds, seat), showdown)

    def describe(self) -> str:
        """The common lines of each profile tree."""
        lines = []
        for name, root in sorted(self._profiles.roots.items()):
            hands = self._profiles.nodes["reached"][root]
            lines += [
                f"{name}: lines taken in {_PRINTED:.0%} or more of {hands:,.0f} hands",
                "   times  folded  showdowns  strength  line",
                *self._branches(root, _PRINTED * hands, 0),
            ]
        return "\n".join(lines) or "No hand has been learned from."

    def _branches(self, at: int, least: float, depth: int) -> Iterator[str]:
        profiles = self._profiles
        for turn in profiles.children(at):
            round, rest = divmod(int(profiles.nodes["key"][turn]), 4 * SEATS)
            situation = f"{ROUNDS[round]}, {rest // 4 + 1} in, {rest % 4} to call"
            for action in profiles.children(turn):
                reached, gave_up, shows, total, _, key, *_ = profiles.nodes[action].item()
                if reached >= least:
                    mean = f"{total / shows:.3f}" if shows else ""
                    line = f"{'  ' * depth}{situation}: {(*KINDS, 'overbet')[key]}"
                    yield f"{reached:8,.0f}{gave_up / reached:8.0%}{shows:11,.0f}{mean:>10}  {line}"
                    yield from self._branches(action, least, depth + 1)


BOTS = {"expectimax": Expectimax}
