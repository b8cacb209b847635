"""The `validate` command."""

from typing import Any

import typer

from ..terminal.console import say
from .convert import print_import_json
from .options import Json, Sources, parallel, reads


@parallel
@reads
def validate(sources: Sources, as_json: Json = False, *, reading: Any) -> None:
    """Replay every hand, and list those that break the rules or do not balance."""
    from ..stages.validate import validate
    from ..store.duplicates import require_hands
    from ..terminal.import_summary import print_counts, problem_line

    summary = validate(sources, reading=reading)
    if as_json:
        print_import_json(summary, sources, reading, {})
    else:
        for problem in summary.problems:
            say(problem_line(problem))
        print_counts(summary)
    if summary.rejected:
        raise typer.Exit(1)
    require_hands(summary)


COMMANDS = [validate]
