"""The `aliases` command."""

from typing import Any

from ..terminal.console import print_json, print_table, say
from .options import Json, OutFile, Sources, parallel, reads


@parallel
@reads
def aliases(sources: Sources, output: OutFile, as_json: Json = False, *, reading: Any) -> None:
    """Propose which accounts are one person, as a CSV to edit and pass to --aliases."""
    from ..provenance import provenance
    from ..stages.aliases import aliases as propose
    from ..terminal.import_summary import counted

    rows = propose(sources, output, reading=reading)
    if as_json:
        origin = provenance({"command": "aliases"}, None, sources)
        print_json({"accounts": [row._asdict() for row in rows], "path": output, "provenance": origin})
        return
    joined = [row for row in rows if row.person]
    if joined:
        table = [(row.person, row.site, row.name, row.why, f"{row.hands:,}") for row in joined]
        print_table(["person", "site", "name", "why", "hands"], table, left=4)
        persons = len({row.person for row in joined})
        say(f"\nThe file joins {counted(len(joined), 'account')} into {counted(persons, 'person')}.")
    else:
        say("No two accounts look like one person.")
    say(f"Wrote {output}. Check its person column, then pass it on with --aliases.")


COMMANDS = [aliases]
