"""The whole job on logs that built-in bots play on the spot."""

from pathlib import Path

from ...agents.arena.match import plan
from ...agents.arena.rotation import play_rotation
from ...agents.loading import recipes
from ...engine import Game
from ...parsers.writers import write_hands
from ...schema.files import whole_file
from ..messages import progress, verbose
from ..terminal.console import say
from .run import MATCH_HANDS, Job, run

HANDS = 9_000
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
    bots = recipes(f"regular,name={name},{settings}" for name, settings in STYLES.items())
    # One rotation alone, since the others of a match would repeat its deals. Its seed is not the matches'.
    rotation = plan(bots, Game(), hands * len(bots), runs=1, seed=seed + 1, round_robin=False)[0]
    with verbose(show), progress("Simulating", hands) as advance:
        played = play_rotation(rotation, adjust=False, report=lambda _: advance(1))
    with whole_file(log) as scratch:
        write_hands(played.played_hands(), scratch, to="xml")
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
