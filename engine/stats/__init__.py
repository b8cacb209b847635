"""Counting what players do, and intervals for the results."""
