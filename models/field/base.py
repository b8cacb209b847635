"""A base model: what training starts from."""

from typing import NamedTuple

from ..forest import Floats
from .model import FieldModel


class Base(NamedTuple):
    model: FieldModel
    embeddings: tuple[Floats, ...]
    """For each network, (embedding, members * width): the first layer's weights for a player's embedding."""
    individuals: tuple[Floats, ...]
    """For each network, (members, embedding): the mean of its players, who are more decided than a pool."""
    rehearsal: Floats
    """Rows of features from every kind of table and bet, on which training keeps to the model's answers."""
