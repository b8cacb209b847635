"""The match stage: play, then write the log, the plot and the table that were asked for."""

import csv
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ...agents.arena.match import plan, play_match
from ...agents.arena.results import MatchResult
from ...agents.loading import AgentLike, default_game, recipes
from ...agents.stored import unfamiliar
from ...agents.transcript import transcript
from ...engine import Game
from ...engine.game import TableOptions
from ...engine.stats.intervals import ENOUGH_RUNS, Rate
from ...models.training_domain import LIMITS
from ...parsers.writers import write_hands, writer_for
from ...schema.files import check_outputs, csv_text, whole_file
from ..messages import progress, warn
from ..reporting.plots import picture_format, plot_match
from ..terminal.console import number, percent, print_table, say


def match(
    agents: Iterable[AgentLike],
    *,
    hands: int = 10_000,
    runs: int = 1,
    seed: int = 0,
    table: TableOptions | None = None,
    plain: bool = False,
    round_robin: bool = False,
    statistics: bool = False,
    log: str | Path | None = None,
    plot: str | Path | None = None,
    csv: str | Path | None = None,
) -> MatchResult:
    """Play the game that the clones came from, with `table` on top. See `agents.play_match` for the rest."""
    found = recipes(agents)
    game = (table or TableOptions()).apply(default_game(found))
    if log:
        writer_for(log)
    if plot:
        picture_format(plot)
    check_outputs([log, plot, csv], [r.path for r in found if r.path])
    plan(found, game, hands, runs=runs, seed=seed, round_robin=round_robin)  # a wrong call gets one line
    if unlike := unfamiliar([recipe.path for recipe in found], game, 2 if round_robin else len(found)):
        warn(unlike)

    with progress("Playing", hands) as advance:
        result = play_match(
            found,
            hands,
            runs=runs,
            seed=seed,
            game=game,
            plain=plain,
            round_robin=round_robin,
            statistics=statistics,
            advance=advance,
        )
    for text in result.warnings:
        warn(text)
    if log:
        for lost, count in write_hands(result.played_hands(), log).items():
            warn(f"{log} leaves out, in {count:,} hands, {lost}")
    if plot:
        plot_match(result, plot)
    if csv:
        write_csv(result, csv)
    return result


def write_csv(result: MatchResult, path: str | Path) -> None:
    """A row for each agent, and for a round-robin also one for each agent and opponent."""
    places = range(len(result.names))
    rows = [("", agent) for agent in result.agents]
    if result.round_robin:
        rows += [(result.names[b], result.versus(a, b)) for a in places for b in places if a != b]
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        rates = ["bb_per_100", "low", "high", "plain_bb_per_100", "plain_low", "plain_high"]
        writer.writerow(["name", "opponent", "hands", *rates, "vpip", "pfr", "af", "style", "runs_won", "t"])
        for opponent, agent in rows:
            figures = [x for r in (agent.rate, agent.plain) for x in (r.mean, *(r.interval or (None, None)))]
            style = [agent.counts.vpip, agent.counts.pfr, agent.counts.af, agent.counts.style]
            runs = [agent.runs.won, agent.runs.t] if agent.runs else [None, None]
            writer.writerow([csv_text(agent.name), csv_text(opponent), agent.hands, *figures, *style, *runs])


def describe_game(game: Game) -> str:
    """The game in a few words, with amounts in big blinds."""
    parts = [LIMITS[game.rules.limit], f"stacks of {game.stack / game.big_blind:g} bb"]
    if game.ante:
        parts.append(f"an ante of {game.ante / game.big_blind:g} bb")
    if game.straddle:
        parts.append("a straddle at three or more seats")
    if game.rake:
        cap = "" if game.rake_cap is None else f" up to {game.rake_cap / game.big_blind:g} bb"
        parts.append(f"{100 * game.rake:g}% rake{cap}")
    return ", ".join(parts)


def print_hands(result: MatchResult, count: int) -> None:
    """Print the first hands of a match."""
    for hand in islice(result.played_hands(), count):
        say(transcript(hand) + "\n")


def print_match(result: MatchResult) -> None:
    """Print the table of results, with those of a round-robin's pairs and of several runs."""
    runs = f" in {result.runs} runs" if result.runs > 1 else ""
    kind = "heads-up in every pair" if result.round_robin else f"{len(result.names)} seats"
    say(f"{result.hands:,} hand{'s' * (result.hands != 1)}{runs}: {kind}, {describe_game(result.game)}\n")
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
