"""Features, training, evaluation and the `.clone` file."""

from .clone_file import read_clone
from .features import FEATURES

__all__ = ["FEATURES", "read_clone"]
