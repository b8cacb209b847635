"""Finding, decoding and reading hand histories, and writing them in other formats."""

from .options import Reading
from .reader import Summary, read_hands
from .split import Problem

__all__ = ["Problem", "Reading", "Summary", "read_hands"]
