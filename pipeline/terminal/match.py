"""The results of a match, as text."""

import sys
from itertools import islice

from ...agents.arena.results import MatchResult
from ...agents.transcript import transcript
from ...engine.stats.intervals import ENOUGH_RUNS, Rate
from ..stages.match import describe_game
from .console import number, percent, print_table, say


def print_hands(result: MatchResult, count: int) -> None:
    """Print the first hands of a match."""
    symbols = sys.stdout.isatty() and sys.stdout.encoding == "utf-8"
    for hand in islice(result.played_hands(), count):
        say(transcript(hand, symbols=symbols) + "\n")


def print_match(result: MatchResult) -> None:
    """Print the table of results, with those of a round-robin's pairs and of several runs."""
    runs = f" in {result.runs} runs" if result.runs > 1 else ""
    kind = "heads-up in every pair" if result.round_robin else f"{result.seats} seats"
    game = describe_game(result.game) + (", carried with top-ups" if result.carry else "")
    say(f"{result.hands:,} hand{'s' * (result.hands != 1)}{runs}: {kind}, {game}\n")
    rates = ["bb/100", "95% interval", *([] if result.plain else ["plain bb/100", "95% interval"])]
    rows = [
        [
            agent.name,
            *_cells(agent.rate),
            *([] if result.plain else _cells(agent.plain)),
            percent(agent.counts.vpip),
            percent(agent.counts.pfr),
            number(agent.counts.af),
            agent.counts.style or "-",
        ]
        for agent in result.agents
    ]
    print_table(["agent", *rates, "VPIP", "PFR", "AF", "style"], rows)
    if result.round_robin:
        _print_pairs(result)
    if result.runs > 1:
        _print_runs(result)
    notes = [] if result.plain else ["bb/100 has the luck taken out; plain is what the chips did."]
    notes += [f"{a.name} switched tactics {len(a.switches):,} times." for a in result.agents if a.switches]
    if result.learning and result.runs < ENOUGH_RUNS:
        notes.append(
            "An agent here changes as it plays."
            f" To cover how that might have gone otherwise, the intervals need --runs {ENOUGH_RUNS} or more."
        )
    if notes:
        say("\n" + "\n".join(notes))


def _cells(rate: Rate) -> list[str]:
    return [
        number(rate.mean, "+z.1f"),
        "{:+z.1f} to {:+z.1f}".format(*rate.interval) if rate.interval else "-",
    ]


def _print_pairs(result: MatchResult) -> None:
    def cell(agent: int, opponent: int) -> str:
        if agent == opponent:
            return ""
        mean, interval, _ = result.versus(agent, opponent).rate
        return number(mean, "+z.1f") + (f" ± {(interval[1] - interval[0]) / 2:.1f}" if interval else "")

    places = range(len(result.names))
    say("\nbb/100 of each row against each column\n")
    print_table(["", *result.names], [[result.names[a], *[cell(a, b) for b in places]] for a in places])


def _print_runs(result: MatchResult) -> None:
    rows = [
        [
            agent.name,
            f"{runs.won} of {runs.runs}",
            number(runs.won_t, "+z.2f"),
            number(runs.mean, "+z.1f"),
            number(runs.deviation, ".1f"),
            number(runs.t, "+z.2f"),
        ]
        for agent in result.agents
        if (runs := agent.runs)
    ]
    say()
    print_table(["agent", "runs won", "t-value", "plain bb/100", "deviation", "t-value"], rows)
