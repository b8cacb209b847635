"""Expectimax search against opponent profiles."""
