"""Checking every hand: its form, the rules and the money."""

from collections.abc import Iterable
from pathlib import Path

from ..parsers import Reading, Summary
from .store.copies import gather
from .store.folder import scratch_folder
from .store.recipe import Recipe
from .store.sources import find_sources


def validate(sources: Iterable[str | Path], *, reading: Reading | None = None) -> Summary:
    """What becomes of each hand. Problems come in the order of the files, and then of their lines."""
    recipe, found = Recipe.of(reading), find_sources(sources)
    with scratch_folder() as work:
        return gather(found, recipe, work).summary
