"""The table in the browser."""

from .stage import play

__all__ = ["play"]
