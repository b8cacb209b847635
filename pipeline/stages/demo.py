"""The whole job on logs that built-in bots play on the spot."""

from functools import partial
from pathlib import Path

from ...agents.arena.match import play_match
from ...agents.arena.simulation import Simulation
from ...agents.loading import recipes
from ...engine import Game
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
    log = Path(output, "logs", "simulated.xml")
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
    if hands < 1 or seed < 0:
        raise UsageError("the demo needs a hand or more, and a seed of 0 or more")
    bots = recipes(f"regular,name={name},{settings}" for name, settings in STYLES.items())
    simulation = Simulation(recipes=tuple(bots), game=Game(), hands=hands, seats=len(bots), seed=seed)
    parts = [range(at, min(at + _TASK_HANDS, hands)) for at in range(0, hands, _TASK_HANDS)]
    tasks = [partial(_play, simulation, part) for part in parts]
    if threads() > 1:
        tasks.insert(0, partial(_compile))
    texts: dict[int, list[str]] = {}
    with progress("Simulating", hands) as advance:
        for start, made in spread(tasks):
            texts[start] = made
            advance(len(made))
    with whole_file(log) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(writers()["xml"].join(text for start in sorted(texts) for text in texts[start]))


def _play(simulation: Simulation, part: range) -> tuple[int, list[str]]:
    return part.start, [writers()["xml"].write(hand).text for hand in simulation.play(part)]


def _compile() -> tuple[int, list[str]]:
    """Fill an empty cache with the code of clones and matches now, or later every worker would compile it."""
    play_match(["base"] * len(STYLES), 2 * len(STYLES), move_seconds=None)
    return -1, []
