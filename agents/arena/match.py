"""Matches: runs and rotations on the same deals, fixed by the seed and the arguments."""

import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import replace
from itertools import combinations

from ...engine import Game
from ...schema import UsageError
from ..loading import AgentLike, Recipe, default_game, recipes
from .progress import reporters
from .results import MatchResult
from .rotation import Rotation, RotationResult, play_rotation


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
) -> MatchResult:
    """Play exactly `hands` hands in all, shared evenly among the runs and their rotations.

    The agents share one table, or meet heads-up in every pair for a `round_robin`. Rotations go where joblib
    sends them. `statistics` fills each agent's tally, and `advance` is told of hands as they end.
    When an agent fails, the match stops there and the result has a `fault`.
    """
    from joblib import Parallel, delayed

    found = recipes(agents)
    game = game or default_game(found)
    if here := any(recipe.outside for recipe in found):
        game = replace(game, muck=False)  # ACPC shows every hand at a showdown
    rotations = plan(found, game, hands, runs=runs, seed=seed, round_robin=round_robin)
    outcomes: list[RotationResult] = []
    with ExitStack() as stack, redirect_stdout(sys.stderr), warnings.catch_warnings():
        for host in [recipe.host for recipe in found if recipe.host]:
            stack.enter_context(host(game, len(rotations[0].agents)))
        reports = stack.enter_context(reporters(len(rotations), advance))
        warnings.filterwarnings("ignore", ".*tasks.* (cancelled|not used)")  # those after a fault
        parallel = Parallel(return_as="generator", **({"backend": "sequential", "n_jobs": 1} if here else {}))
        tasks = (
            delayed(play_rotation)(rotation, adjust=not plain, statistics=statistics, report=report)
            for rotation, report in zip(rotations, reports, strict=True)
        )
        with closing(parallel(tasks)) as played:  # pyright: ignore[reportArgumentType]
            for outcome in played:
                outcomes.append(outcome)
                if outcome.fault:
                    break
    names = [recipe.name for recipe in found]
    return MatchResult(names=names, game=game, plain=plain, round_robin=round_robin, outcomes=outcomes)


def plan(
    agents: Sequence[Recipe], game: Game, hands: int, *, runs: int, seed: int, round_robin: bool
) -> list[Rotation]:
    """The rotations in the order of play: for each run and table, every rotation of its agents."""
    if len(agents) < 2:
        raise UsageError("a match needs at least two agents: add an opponent, such as hsb")
    if len(agents) > 10 and not round_robin:
        raise UsageError(f"a table seats 10, not {len(agents)}: name fewer agents, or use --round-robin")
    if runs < 1 or seed < 0:
        raise UsageError("a match needs at least one run, and a seed of 0 or more")
    tables = list(combinations(range(len(agents)), 2 if round_robin else len(agents)))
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
                    )
                )
                first += count
    return rotations


def _shares(total: int, parts: int) -> list[int]:
    """Parts as equal as can be, less any that are empty."""
    return [total // parts + (part < total % parts) for part in range(min(parts, total))]
