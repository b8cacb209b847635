"""Checking every hand: its form, the rules and the money."""

from ...parsers import Reading, Summary
from ...schema.files import Paths, as_paths
from ..store.copies import gather
from ..store.folder import scratch_folder
from ..store.recipe import Recipe
from ..store.sources import find_sources


def validate(sources: Paths, *, reading: Reading | None = None) -> Summary:
    """What becomes of each hand. Problems come in the order of the files, and then of their lines."""
    recipe, found = Recipe.of(reading), find_sources(as_paths(sources))
    with scratch_folder() as work:
        return gather(found, recipe, work).summary
