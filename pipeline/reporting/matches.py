"""The matches on the page."""

from collections.abc import Sequence

import numpy as np

from ...agents.arena.match import play_match
from ...agents.arena.results import AgentResult, MatchResult
from ...agents.loading import Recipe
from ...agents.stored import unfamiliar
from ..messages import note, progress
from .charts import Chart, line_chart

HANDS = 1000
_MOST_SEATS, _FILLED_TO = 10, 6
_POINTS = 200


def short_match(found: Sequence[Recipe], seats: int, seed: int) -> MatchResult:
    """The agents at one table, or in pairs if `seats` is 2. `regular` fills empty seats."""
    if len(found) > _MOST_SEATS:
        note(f"The report's match is among the first {_MOST_SEATS} of these {len(found)} agents.")
    agents = [*found[:_MOST_SEATS], *["regular"] * (min(seats, _FILLED_TO) - len(found))]
    in_pairs = seats == 2 and len(agents) > 2
    with progress("Playing a match", HANDS) as advance:
        return play_match(agents, HANDS, seed=seed, round_robin=in_pairs, advance=advance)


def match_order(result: MatchResult) -> list[tuple[str, AgentResult]]:
    """The agents from the best down, each with the style of its line."""
    agents = sorted(result.agents, key=lambda agent: -(agent.rate.mean or 0))
    return [(f"agent{at % 7} dash{at % 3}", agent) for at, agent in enumerate(agents)]


def match_chart(result: MatchResult) -> Chart:
    curves = []
    for style, agent in match_order(result):
        won = np.concatenate([[0.0], agent.adjusted_bankroll])
        hands = np.unique(np.linspace(0, agent.hands, _POINTS).round().astype(int))
        curves.append((agent.name, style, hands.tolist(), won[hands].tolist()))
    return line_chart(curves)


def all_clones(result: MatchResult) -> bool:
    return all(recipe.game for outcome in result.outcomes for recipe in outcome.rotation.recipes)


def unlike(result: MatchResult) -> str | None:
    """How the match's game differs from the one that its clones learned."""
    paths = dict.fromkeys(recipe.path for outcome in result.outcomes for recipe in outcome.rotation.recipes)
    seats = 2 if result.round_robin else len(result.names)
    return unfamiliar([path for path in paths if path and path.is_file()], result.game, seats)
