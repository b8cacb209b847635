"""Agents, and the arena where they play."""

from .agent import Agent, Policy, mix
from .arena import play_match
from .loading import load_agent
from .meta import MetaAgent
from .results import MatchResult

__all__ = ["Agent", "MatchResult", "MetaAgent", "Policy", "load_agent", "mix", "play_match"]
