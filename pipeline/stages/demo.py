"""The whole job on logs that built-in bots play on the spot."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, Popen

from ...agents.arena.match import play_match
from ...agents.arena.simulation import Simulation
from ...agents.loading import load_agent, recipes
from ...engine import Game, spot
from ...engine.compiled import cache_dir
from ...parsers.writers import writers
from ...schema import UsageError
from ...schema.files import whole_file
from ..messages import progress, verbose
from ..terminal.console import say
from ..workers import spread, threads
from .run import MATCH_HANDS, Job, run

HANDS = 9_000
_TASK_HANDS = 1_000
STYLES = {
    "Rock": "looseness=0.14,aggression=0.15,bluff=0.03,size=0.5",
    "Station": "looseness=0.5,aggression=0.1,bluff=0.05,size=0.45",
    "Tag": "looseness=0.17,aggression=0.9,bluff=0.35,size=0.7",
    "Maniac": "looseness=0.6,aggression=1,bluff=0.8,size=1.1",
    "Regular": "looseness=0.23,aggression=0.7,bluff=0.25,size=0.6",
    "Lag": "looseness=0.36,aggression=0.95,bluff=0.5,size=0.8",
}
"""The players' names, and the settings of the `regular` bot behind each."""


def demo(output: str | Path = "demo", *, hands: int = HANDS, seed: int = 0, show: bool = False) -> Job:
    """Simulate a table of six styles into `logs` in the folder, and clone them all."""
    if hands < 1 or seed < 0:
        raise UsageError("the demo needs a hand or more, and a seed of 0 or more")
    log = Path(output, "logs", "simulated.xml")
    with _compiling_meanwhile():
        with verbose(show):
            _simulate(log, hands, seed)
        if show:
            say(f"These hands are simulated: six built-in bots of distinct styles played them into {log}.\n")
        return run(
            [log],
            output,
            top=len(STYLES),
            min_hands=0,
            hands=min(hands, MATCH_HANDS),
            seed=seed,
            simulated=True,
            show=show,
        )


def _simulate(log: Path, hands: int, seed: int) -> None:
    bots = recipes(f"regular,name={name},{settings}" for name, settings in STYLES.items())
    simulation = Simulation(recipes=tuple(bots), game=Game(), hands=hands, seats=len(bots), seed=seed)
    parts = [range(at, min(at + _TASK_HANDS, hands)) for at in range(0, hands, _TASK_HANDS)]
    texts: dict[int, list[str]] = {}
    with progress("Simulating", hands) as advance:
        for start, made in spread(partial(_play, simulation, part) for part in parts):
            texts[start] = made
            advance(len(made))
    with whole_file(log) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(writers()["xml"].join(text for start in sorted(texts) for text in texts[start]))


def _play(simulation: Simulation, part: range) -> tuple[int, list[str]]:
    return part.start, [writers()["xml"].write(hand).text for hand in simulation.play(part)]


@contextmanager
def _compiling_meanwhile() -> Iterator[None]:
    """Fill an empty cache on a spare core, or later every worker would compile the same code."""
    if threads() == 1:
        yield
        return
    command = [sys.executable, "-P", "-c", f"import {__name__} as demo; demo._compile()"]
    env = os.environ | {"HOLDEMML_CACHE": str(cache_dir())}
    with Popen(command, env=env, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def _compile() -> None:
    """Run the code of features, clones and matches, in the order in which the stages need it."""
    load_agent("base").policy(spot("BTN r2.5", cards="AsKs"))
    play_match(["base"] * len(STYLES), 2 * len(STYLES), move_seconds=None)
