"""Agents, and the arena where they play."""

from .agent import Agent, Policy, mix
from .arena.match import play_match
from .arena.results import MatchResult
from .loading import load_agent
from .meta import MetaAgent

__all__ = ["Agent", "MatchResult", "MetaAgent", "Policy", "load_agent", "mix", "play_match"]
