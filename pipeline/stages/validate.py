"""Checking every hand: its form, the rules and the money."""

from ...parsers import Reading, Summary
from ...schema.files import Paths
from ..store.duplicates import gather
from ..store.folder import scratch_folder
from ..store.sources import find_sources
from ..store.spec import TableSpec


def validate(sources: Paths, *, reading: Reading | None = None) -> Summary:
    """What becomes of each hand. Problems come in the order of the files, and then of their lines."""
    spec, found = TableSpec.of(reading), find_sources(sources, reading)
    with scratch_folder() as work:
        return gather(found, spec, work).summary
