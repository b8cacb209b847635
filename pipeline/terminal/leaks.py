"""Printing a player's leaks."""

from ..stages.leaks import Leak, Leaks
from ..stages.match import describe_game
from .console import say


def print_leaks(result: Leaks) -> None:
    table = "heads-up" if result.seats == 2 else f"against {result.seats - 1} of them"
    say(f"How to beat {result.name}: {table}, {describe_game(result.game)}")
    for place, leak in enumerate(result.leaks, 1):
        say(f"\n{place}. {_advice(leak)}")
        if leak.examples:
            say(f"   Hands: {' '.join(leak.hands)}")
    if result.note:
        say(f"\n{result.note}")
    for leak in result.unproven:
        say(f"\n?  {_advice(leak)}")
    if result.leaks:
        say("\nEach price is what a sound player gains by that one change, so they do not add up.")
    if result.bb_per_100 is not None:
        span = f" ({result.interval[0]:+.0f} to {result.interval[1]:+.0f})" if result.interval else ""
        say(f"The nemesis, which changes everything, should win {result.bb_per_100:+.0f} bb/100{span}.")


def _advice(leak: Leak) -> str:
    low, high = leak.interval
    price = f"{leak.bb_per_100:+.1f} bb/100 ({low:+.1f} to {high:+.1f}), {leak.round}"
    facts = f"As in: {leak.spot}"
    if leak.seen is not None:
        folds = "" if leak.folded is None else f", {leak.folded:,} of them folds"
        facts += f". {leak.seen:,} real decisions{folds}"
    return f"{price}\n   {leak.finding[0].upper()}{leak.finding[1:]}:\n   {leak.advice}.\n   {facts}."
