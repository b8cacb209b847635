"""Agents that answer for many tables in one call. This is not public, so the arrays may change."""

from .agent import Agent
from .arena.faults import check_policy
from .batch import Decisions, Policies


class BatchAgent(Agent):
    """An agent with `policies`, which must give what `policy` gives for each view."""

    answers_batches: bool = True

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if vars(cls).keys() & {"policy", "policies"}:  # inherited batches would answer for another policy
            cls.answers_batches = "policies" in vars(cls)

    def policies(self, decisions: Decisions) -> Policies:
        """`policy` at many tables."""
        raise NotImplementedError


def answers_batches(agent: Agent) -> bool:
    return isinstance(agent, BatchAgent) and agent.answers_batches


def policies_of(agent: Agent, decisions: Decisions) -> Policies:
    """Any agent's answers: in one call if it can, else one view at a time."""
    if isinstance(agent, BatchAgent) and agent.answers_batches:
        return agent.policies(decisions)
    answers = []
    for view in decisions.views():
        check_policy(answer := agent.policy(view), view)
        answers.append(answer)
    return Policies.of(answers)
