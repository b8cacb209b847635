"""Agents, and the arena where they play."""

from .agent import Agent, Policy

__all__ = ["Agent", "Policy"]
