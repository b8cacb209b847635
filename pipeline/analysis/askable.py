"""Whether an agent can be asked about whole ranges while somebody waits."""

from time import thread_time

from ...agents.agent import Agent
from ...engine.cards import HOLDINGS
from ...engine.spot import spot

_SLOW = 0.0005
"""Seconds of CPU for one holding."""


def askable(agent: Agent) -> bool:
    """It must not learn as it plays, and must either answer for all holdings at once, or quickly for each."""
    if agent.learns or agent.answers_ranges:
        return not agent.learns
    view = spot("r c /", seats=2, board="Ks 7d 2c")
    first, *others = [view.with_cards(cards) for cards in HOLDINGS[::47] if not set(cards) & set(view.board)]
    try:
        agent.policy(first)  # it may compile, or fill a cache
        deadline = thread_time() + _SLOW * len(others)
        return all(agent.policy(other) and thread_time() < deadline for other in others)
    except (Exception, SystemExit):
        return False
