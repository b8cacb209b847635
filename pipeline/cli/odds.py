"""The `odds` and `rollouts` commands."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer


def odds(
    cards: Annotated[str, typer.Argument(metavar="CARDS", help="Two hole cards, such as AdQc.")],
    board: Annotated[str, typer.Option(metavar="CARDS", help="3 to 5 board cards, such as 3h4cJh.")] = "",
    opponents: Annotated[int, typer.Option(metavar="K", help="Opponents with random cards, 1 to 9.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show a hand's strength, potentials, effective strength and Chen score."""
    from ...engine.cards import parse_cards
    from ...engine.evaluator import hand_name, hand_rank
    from ...engine.preflop import chen, preflop_equity
    from ...engine.strength import hand_strength
    from ...schema import UsageError

    try:
        hole, shared = parse_cards(cards), parse_cards(board)
        strength = hand_strength(hole, shared, opponents)
    except ValueError as error:
        raise UsageError(str(error)) from error
    made = hand_name(hand_rank(hole + shared)) if shared else None
    score, equity = chen(hole), preflop_equity(hole, opponents + 1)

    if as_json:
        asked = {"cards": hole, "board": shared, "opponents": opponents, "hand": made}
        typer.echo(json.dumps(asked | strength._asdict() | {"chen": score, "preflop_equity": equity}))
        return
    where = f"on {' '.join(shared)} ({made})" if shared else "before the flop"
    typer.echo(f"{' '.join(hole)} {where}, against {opponents} opponent{'s' * (opponents > 1)}")
    rows = {"Hand strength (HS)": strength.hs}
    if shared:
        rows |= {"Positive potential (PPot)": strength.ppot, "Negative potential (NPot)": strength.npot}
    rows |= {"Effective strength (EHS)": strength.ehs, "Preflop rollout equity": equity}
    for label, value in rows.items():
        typer.echo(f"  {label:<27}{value:.4f}")
    typer.echo(f"  {'Chen score':<27}{score}")


def rollouts(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The CSV file to write.")],
    deals: Annotated[int, typer.Option(min=1, help="Deals for each of the 169 classes.")] = 250_000,
    seed: Annotated[int, typer.Option(min=0, help="The defaults give the shipped table.")] = 0,
) -> None:
    """Remake the table of preflop equities for 2 to 10 players."""
    from rich.console import Console
    from rich.progress import Progress

    from ...engine.rollouts import STEPS, preflop_csv
    from ...schema import UsageError

    if output.is_dir():
        raise UsageError(f"{output} is a folder: give -o a file name, such as preflop.csv")
    partial = output.with_name(f".{output.name}.{os.getpid()}.part")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()  # fail now, not after the work
        try:
            with Progress(console=Console(stderr=True), transient=True) as progress:
                task = progress.add_task("Rolling out", total=STEPS)
                text = preflop_csv(deals, seed, lambda: progress.advance(task))
            partial.write_text(text, encoding="utf-8", newline="\n")
            partial.replace(output)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {output} ({error.strerror}): give -o another place") from error
    typer.echo(f"Wrote {output}")
