"""Finding, decoding and reading hand histories, and writing them in other formats."""

from .format import Problem
from .options import Reading
from .reader import Summary, read_hands
from .writers import write_hands

__all__ = ["Problem", "Reading", "Summary", "read_hands", "write_hands"]
