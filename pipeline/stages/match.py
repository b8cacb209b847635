"""The match stage: play, then write the log, the plot and the table that were asked for."""

import csv
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...agents.arena.faults import Interrupted
from ...agents.arena.match import plan, play_match
from ...agents.arena.results import MatchResult
from ...agents.arena.watchdog import MOVE_SECONDS
from ...agents.loading import AgentLike, default_game, filled, recipes
from ...agents.stored import unfamiliar
from ...engine import Game
from ...engine.game import TableOptions
from ...models.training_domain import LIMITS
from ...parsers.writers import write_hands, writer_for
from ...schema.files import check_outputs, csv_file, csv_text, whole_file
from ..messages import progress, warn
from ..reporting.plots import picture_format, plot_match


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
    seats: int | None = None,
    carry: bool = False,
    move_seconds: float | None = MOVE_SECONDS,
) -> MatchResult:
    """Play the game that the clones came from, with `table` on top. See `agents.play_match` for the rest."""
    found = filled(recipes(agents), seats)
    game = (table or TableOptions()).apply(default_game(found))
    if log:
        writer_for(log)
    if plot:
        picture_format(plot)
    check_outputs([log, plot, csv], [r.path for r in found if r.path])
    how: dict[str, Any] = {
        "runs": runs,
        "seed": seed,
        "round_robin": round_robin,
        "seats": seats,
        "carry": carry,
    }
    first = plan(found, game, hands, **how)[0]  # a wrong call gets one line
    if unlike := unfamiliar([recipe.path for recipe in found], game, len(first.agents)):
        warn(unlike)

    how |= {"game": game, "plain": plain, "statistics": statistics, "move_seconds": move_seconds}
    try:
        with progress("Playing", hands) as advance:
            result = play_match(found, hands, advance=advance, **how)
    except Interrupted as interrupted:
        _write(interrupted.result, log, plot, csv)
        raise
    _write(result, log, plot, csv)
    return result


def _write(
    result: MatchResult, log: str | Path | None, plot: str | Path | None, csv: str | Path | None
) -> None:
    for text in result.warnings:
        warn(text)
    if log:
        with whole_file(log) as scratch:
            losses = write_hands(result.played_hands(), scratch, to=writer_for(log).name)
        for lost, count in losses.items():
            warn(f"{log} leaves out, in {count:,} hands, {lost}")
        deals = Counter(outcome.rotation.stream for outcome in result.outcomes)
        if (repeats := max(deals.values())) > 1:
            warn(
                f"{log} repeats each deal up to {repeats} times under new hand numbers, which would leak"
                " across a train and test split: `holdemml simulate` writes independent deals"
            )
    if plot:
        plot_match(result, plot)
    if csv:
        write_csv(result, csv)


def write_csv(result: MatchResult, path: str | Path) -> None:
    """A row for each agent, and for a round-robin also one for each agent and opponent."""
    places = range(len(result.names))
    rows = [("", agent) for agent in result.agents]
    if result.round_robin:
        rows += [(result.names[b], result.versus(a, b)) for a in places for b in places if a != b]
    with csv_file(path) as file:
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
