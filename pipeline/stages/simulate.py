"""The simulate stage: independent hands that agents play, streamed to a file or to tables."""

import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...agents.arena.simulation import Simulation
from ...agents.arena.watchdog import MOVE_SECONDS
from ...agents.loading import AgentLike, default_game, filled, recipes
from ...agents.stored import unfamiliar
from ...engine import Game
from ...engine.game import TableOptions
from ...parsers import Reading
from ...parsers.io.files import Log
from ...parsers.writers import Writer, writer_for
from ...schema import Hand, Skipped, UsageError
from ...schema.files import check_outputs, whole_file
from ..messages import progress, warn
from ..workers import spread

_USUAL_SEATS = 6


class Simulated(NamedTuple):
    hands: int
    """How many were written."""
    path: Path
    game: Game
    seats: int
    names: list[str]


def simulate(
    agents: Iterable[AgentLike],
    output: str | Path,
    *,
    hands: int,
    seats: int | None = None,
    stacks: tuple[float, float] | None = None,
    cards: Literal["all", "shown"] = "all",
    seed: int = 0,
    table: TableOptions | None = None,
    move_seconds: float | None = MOVE_SECONDS,
) -> Simulated:
    """Write hands in the format of the output's ending, or with no ending, as `extract`'s tables in a folder.

    Too few agents for the seats are copied, and of too many some are drawn for each hand. Each stack is drawn
    evenly between `stacks`, in big blinds.
    """
    found, path, table = recipes(agents), Path(output), table or TableOptions()
    if not found or hands < 1 or seed < 0 or cards not in ("all", "shown"):
        raise UsageError(
            "simulate needs an agent, a hand or more, a seed of 0 or more, and cards all or shown"
        )
    for recipe in [recipe for recipe in found if recipe.outside]:
        raise UsageError(f"{recipe.name} is another program, which can only play in a match")
    if seats is None:
        seats = len(found) if 2 <= len(found) <= 10 else _USUAL_SEATS
    found, game = filled(found, seats), table.apply(default_game(found))
    chips = stacks and _chips(stacks, table, game)
    writer = _writer(path)
    files = [recipe.path for recipe in found]
    if writer:
        check_outputs([path], filter(None, files))
    depths = [replace(game, stack=stack) for stack in chips] if chips else [game]
    if unlike := next(filter(None, (unfamiliar(files, one, seats) for one in depths)), None):
        warn(unlike)

    simulation = Simulation(
        recipes=tuple(found),
        game=game,
        hands=hands,
        seats=seats,
        seed=seed,
        stacks=chips,
        all_cards=cards == "all",
        move_seconds=move_seconds,
    )
    written = _write_file(simulation, writer, path) if writer else _write_tables(simulation, path)
    return Simulated(written, path, game, seats, [recipe.name for recipe in found])


def _writer(path: Path) -> Writer | None:
    """None for a folder of tables."""
    try:
        return writer_for(path) if path.suffix and not os.path.isdir(path) else None
    except UsageError as error:
        raise UsageError(f"{error}; or for Parquet tables, name a folder with no ending") from None


def _chips(stacks: tuple[float, float], table: TableOptions, game: Game) -> tuple[int, int]:
    if table.stack is not None:
        raise UsageError("--stack and --stacks both set the stacks: give one of them")
    low, high = (TableOptions(stack=stack).apply(game).stack for stack in stacks)
    if low > high:
        raise UsageError(f"--stacks takes the lower figure first, as in {stacks[1]:g},{stacks[0]:g}")
    return low, high


def _texts(simulation: Simulation, part: range, writer: Writer) -> tuple[range, list[str], Counter[str]]:
    texts, lost = [], Counter[str]()
    for hand in simulation.play(part):
        try:
            text, left_out = writer.write(hand)
            texts.append(text)
        except Skipped as reason:
            left_out = [f"the whole hand: {reason}"]
        lost.update(left_out)
    return part, texts, lost


def _write_file(simulation: Simulation, writer: Writer, path: Path) -> int:
    lost, written = Counter[str](), 0

    def texts(advance: Callable[[float], None]) -> Iterator[str]:
        nonlocal written
        early: dict[int, tuple[range, list[str]]] = {}
        due = 0
        for part, made, left_out in spread(
            partial(_texts, simulation, one, writer) for one in simulation.parts()
        ):
            early[part.start] = part, made
            lost.update(left_out)
            advance(len(part))
            while due in early:
                part, made = early.pop(due)
                due, written = part.stop, written + len(made)
                yield from made
        if not written:
            raise UsageError(
                f"{path} would leave out {next(iter(lost))}: choose another format, such as .xml"
            )

    with (
        progress("Simulating", simulation.hands) as advance,
        whole_file(path) as scratch,
        scratch.open("w", encoding="utf-8", newline="\n") as file,
    ):
        file.writelines(writer.join(texts(advance)))
    for what, count in lost.items():
        warn(f"{path} leaves out, in {count:,} hands, {what}")
    return written


class _PartSource(NamedTuple):
    """Stands for a `store.sources.Source`, and is played by the worker that reads it."""

    id: str
    name: str
    simulation: Simulation
    part: range
    size: int
    log: Log
    stored: bool = True

    def items(self, reading: Reading) -> list[Hand]:
        return self.simulation.play(self.part)


def _write_tables(simulation: Simulation, path: Path) -> int:
    from ..outputs import holding
    from ..store.folder import HandsFolder
    from ..store.parts import PART_BYTES
    from ..store.spec import TableSpec
    from .extract import plan_tables

    run = secrets.token_hex(8)  # an agent may have changed since an earlier run, so none is resumed
    log = Log(path.absolute(), (), 0, "")
    sources: list[Any] = [
        _PartSource(f"{run}-{part.start}", "simulated", simulation, part, PART_BYTES[1], log)
        for part in simulation.parts()
    ]
    with holding(HandsFolder(path, "simulate", [])) as folder:
        return plan_tables(folder, sources, TableSpec.of(None, results=True, betting=True))[0].summary.hands
