"""The report: one self-contained HTML page."""

from .stage import report

__all__ = ["report"]
