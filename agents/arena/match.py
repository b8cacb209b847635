"""Matches: runs and rotations on the same deals, fixed by the seed and the arguments."""

import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import replace
from itertools import combinations, takewhile
from math import comb
from random import Random
from typing import Any

from ...engine import Game
from ...schema import UsageError
from ..loading import AgentLike, Recipe, default_game, filled, recipes
from .faults import Interrupted
from .progress import reporters
from .results import MatchResult
from .rotation import Rotation, RotationResult, play_rotation
from .watchdog import MOVE_SECONDS

_MOST_TABLES = 60


def play_match(
    agents: Iterable[AgentLike],
    hands: int = 10_000,
    *,
    runs: int = 1,
    seed: int = 0,
    game: Game | None = None,
    plain: bool = False,
    round_robin: bool = False,
    statistics: bool = False,
    advance: Callable[[float], None] | None = None,
    seats: int | None = None,
    carry: bool = False,
    move_seconds: float | None = MOVE_SECONDS,
) -> MatchResult:
    """Play exactly `hands` hands in all, shared evenly among the runs and their rotations.

    The agents share one table, or meet heads-up in every pair for a `round_robin`. With `seats`, too few are
    copied and too many take turns. Stacks `carry` from hand to hand within a rotation. Rotations go where
    joblib sends them. `statistics` fills each agent's tally, and `advance` is told of hands as they end.

    When an agent fails, or takes over `move_seconds`, the match stops there and the result has a `fault`.
    Ctrl-C raises a KeyboardInterrupt whose `result` has the hands played.
    """
    from joblib import Parallel, delayed, effective_n_jobs

    found = filled(recipes(agents), seats)
    game = game or default_game(found)
    if here := any(recipe.outside for recipe in found):
        game = replace(game, muck=False)  # ACPC shows every hand at a showdown
    rotations = plan(
        found, game, hands, runs=runs, seed=seed, round_robin=round_robin, seats=seats, carry=carry
    )
    how = {"adjust": not plain, "statistics": statistics, "move_seconds": move_seconds}
    outcomes: list[RotationResult] = []
    with ExitStack() as stack, redirect_stdout(sys.stderr), warnings.catch_warnings():
        for host in [recipe.host for recipe in found if recipe.host]:
            stack.enter_context(host(game, len(rotations[0].agents)))
        elsewhere = not here and effective_n_jobs(None) > 1  # pyright: ignore[reportArgumentType]
        reports, stopped = stack.enter_context(reporters(len(rotations), advance, elsewhere))
        warnings.filterwarnings("ignore", ".*tasks.* (cancelled|not used)")  # those after a fault
        parallel = Parallel(
            return_as="generator", **({} if elsewhere else {"backend": "sequential", "n_jobs": 1})
        )
        wanted = takewhile(lambda _: not stopped.is_set(), zip(rotations, reports, strict=True))
        tasks = (delayed(_play)(rotation, report=report, **how) for rotation, report in wanted)
        try:
            with closing(parallel(tasks)) as played:  # pyright: ignore[reportArgumentType]
                for outcome, whole in played:
                    if whole or len(outcome.nets):
                        outcomes.append(outcome)
                    if not whole:
                        stopped.set()
                    if outcome.fault:
                        break
        except (KeyboardInterrupt, BrokenExecutor) as error:
            if isinstance(error, BrokenExecutor) and not stopped.is_set():  # Ctrl-C ends an idle worker too
                raise
            stopped.set()
    names = [recipe.name for recipe in found]
    result = MatchResult(names=names, game=game, plain=plain, round_robin=round_robin, outcomes=outcomes)
    if stopped.is_set():
        raise Interrupted(result) if result.hands else KeyboardInterrupt
    return result


def _play(rotation: Rotation, **how: Any) -> tuple[RotationResult, bool]:
    """Its result, and whether it ended without Ctrl-C."""
    try:
        return play_rotation(rotation, **how), True
    except Interrupted as interrupted:
        return interrupted.result, False


def plan(
    agents: Sequence[Recipe],
    game: Game,
    hands: int,
    *,
    runs: int,
    seed: int,
    round_robin: bool,
    seats: int | None = None,
    carry: bool = False,
) -> list[Rotation]:
    """The rotations in the order of play: for each run and table, every rotation of its agents."""
    if len(agents) < 2:
        raise UsageError("a match needs at least two agents: add an opponent, such as hsb")
    if round_robin and seats not in (None, 2):
        raise UsageError(f"--round-robin plays heads-up, not at {seats} seats: leave one of the two out")
    if len(agents) > 10 and not round_robin and not seats:
        raise UsageError(
            f"a table seats 10, not {len(agents)}: name fewer agents, or use --round-robin or --seats"
        )
    if carry and any(recipe.outside for recipe in agents):
        raise UsageError("the ACPC protocol starts every hand with the same stacks: leave out --carry")
    if runs < 1 or seed < 0:
        raise UsageError("a match needs at least one run, and a seed of 0 or more")
    tables = _tables(len(agents), 2 if round_robin else seats or len(agents), seed)
    if hands < runs * len(tables):
        raise UsageError(
            f"{hands} hands are too few: these runs and tables need {runs * len(tables)} or more"
        )

    rotations: list[Rotation] = []
    first = 1
    for run, in_run in enumerate(_shares(hands, runs)):
        for table, at_table in zip(tables, _shares(in_run, len(tables)), strict=True):
            seated = tuple(agents[agent] for agent in table)
            # An outside program cannot be made to forget, so it never meets a deal again.
            repeat = not any(recipe.outside for recipe in seated)
            for offset, count in enumerate(_shares(at_table, len(table))):
                rotations.append(
                    Rotation(
                        agents=table,
                        recipes=seated,
                        game=game,
                        seed=seed,
                        run=run,
                        stream=run if repeat else runs + len(rotations),
                        offset=offset,
                        first=first,
                        hands=count,
                        carry=carry,
                    )
                )
                first += count
    return rotations


def _tables(agents: int, seats: int, seed: int) -> list[tuple[int, ...]]:
    """Every choice of agents for the seats. If those are too many, some at which all play equally often."""
    if seats == 2 or comb(agents, seats) <= _MOST_TABLES:
        return list(combinations(range(agents), seats))
    rng = Random(seed)
    circles = [rng.sample(range(agents), agents) * 2 for _ in range(max(_MOST_TABLES // agents, 1))]
    return [tuple(sorted(circle[at : at + seats])) for circle in circles for at in range(agents)]


def _shares(total: int, parts: int) -> list[int]:
    """Parts as equal as can be, less any that are empty."""
    return [total // parts + (part < total % parts) for part in range(min(parts, total))]
