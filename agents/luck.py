"""Taking luck out of a hand's result, without bias."""

from collections.abc import Sequence
from typing import NamedTuple

from ..engine import Move, View
from ..engine.deal import Deal
from .agent import Agent, Policy


class Decision(NamedTuple):
    view: View
    move: Move
    policy: Policy | None
    agent: Agent


class Adjuster:
    def __init__(self, seed: int) -> None:
        self.warnings: list[str] = []

    def luck(self, deal: Deal, decisions: Sequence[Decision]) -> list[float]:
        return [0.0] * len(deal.nets)
