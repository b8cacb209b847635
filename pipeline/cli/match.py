"""The `match`, `combine` and `bots` commands."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ...schema import UsageError
from ..terminal.console import note, print_json, print_table, say
from .options import Agents, Json, OutFile, Seed, parallel, seats


def _file(help: str) -> Any:
    return Option(metavar="FILE", help=help)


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
    name: Annotated[str | None, Option(help="Its name in results; the file's by default.")] = None,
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


@parallel
@seats
def match(
    agents: Agents,
    hands: Annotated[int, Option(min=1, metavar="N", help="Hands in all, over runs and seatings.")] = 10_000,
    runs: Annotated[int, Option(min=1, metavar="R", help="Independent runs, each with new deals.")] = 1,
    plain: Annotated[bool, Option("--plain", help="Skip the luck adjustment.")] = False,
    round_robin: Annotated[bool, Option("--round-robin", help="Play every pair heads-up.")] = False,
    log: Annotated[Path | None, _file("Write the hands; the ending picks the format.")] = None,
    plot: Annotated[Path | None, _file("Draw the bankrolls, as .png, .svg or .pdf.")] = None,
    csv: Annotated[Path | None, _file("Write the table of results.")] = None,
    show: Annotated[int, Option(min=0, metavar="N", help="Print the first N hands.")] = 0,
    learned: Annotated[bool, Option("--learned", help="Print the tables that agents learned.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
    *,
    table: Any,
) -> None:
    """Play agents against each other, and show their win rates with the luck taken out."""
    from ...agents.loading import recipes
    from ..provenance import provenance
    from ..stages import match as stage

    if as_json and show:
        raise UsageError("--show prints text, which --json has no room for: keep the hands with --log")
    found = recipes(agents)
    how = {"hands": hands, "runs": runs, "plain": plain, "round_robin": round_robin}
    result = stage.match(found, **how, seed=seed, table=table, log=log, plot=plot, csv=csv)
    tables = {agent.name: agent.learned for agent in result.agents if learned and agent.learned}
    if as_json:
        arguments = {"agents": result.names, **how, **asdict(table)}
        source = provenance(arguments, seed, [recipe.path for recipe in found if recipe.path])
        game = asdict(result.game) | {"rules": result.game.rules._asdict()}
        print_json(result.summary() | {"game": game, "learned": tables, "provenance": source})
    else:
        stage.print_hands(result, show)
        stage.print_match(result)
        for name, text in tables.items():
            say(f"\nWhat {name} learned in its last seating\n{text}")
    if learned and not tables:
        note("None of these agents has learned tables to print.")
    if fault := result.fault:
        if fault.situation:
            note(f"\nHand {fault.hand}\n{fault.situation}")
        raise UsageError(f"{fault}; the results are of the {result.hands:,} hands before it")


def bots(as_json: Json = False) -> None:
    """List the built-in bots, with their settings."""
    import inspect

    from ...agents.bots import built_in
    from ...agents.loading import setting_text

    listed = [
        {
            "name": name,
            "description": (inspect.getdoc(bot) or "").partition("\n")[0],
            "settings": {key: p.default for key, p in inspect.signature(bot).parameters.items()},
        }
        for name, bot in built_in().items()
    ]
    if as_json:
        print_json({"bots": listed})
        return
    rows = []
    for bot in listed:
        rows.append([bot["name"], bot["description"]])
        if bot["settings"]:
            rows.append(["", "  " + ",".join(setting_text(*setting) for setting in bot["settings"].items())])
    print_table(["bot", "how it plays, and its settings"], rows, left=2)
    say("\nSettings follow the name after commas, as in threshold,raise_at=0.8")


COMMANDS = [combine, match, bots]
