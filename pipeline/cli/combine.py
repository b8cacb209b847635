"""The `combine` command."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from ..terminal.console import print_json, say
from .options import Json, OutFile


class SwitchChoice(StrEnum):
    random = "random"
    periodic = "periodic"
    losing = "losing"
    bandit = "bandit"


def combine(
    clones: Annotated[list[str], Argument(metavar="CLONE...", help="Clones, or folders of them.")],
    output: OutFile,
    switch: Annotated[SwitchChoice, Option(help="When to change tactic.")] = SwitchChoice.losing,
    period: Annotated[
        int | None, Option(min=1, metavar="N", help="Hands that a tactic plays at least.")
    ] = None,
    memory: Annotated[
        int | None, Option(min=1, metavar="N", help="The bandit's half-life, in hands.")
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Its name in results; the file's by default.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make a meta-agent that switches between clones, as a .clone of its own."""
    from ..stages.combine import combine as stage

    meta = stage(clones, output, switch=switch.value, period=period, memory=memory, name=name)
    tactics = [tactic.name for tactic in meta.tactics]
    if as_json:
        print_json(
            {
                "name": meta.name,
                "path": output,
                "tactics": tactics,
                **meta.switch,
                "provenance": meta.provenance,
            }
        )
    else:
        rule = f"the {switch} switch and a period of {meta.switch['period']:,}"
        say(f"Wrote {output}: {', '.join(tactics)}, with {rule}.")


COMMANDS = [combine]
