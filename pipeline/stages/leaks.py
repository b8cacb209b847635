"""The leaks stage: how to beat a player, priced."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median_high
from typing import Any, NamedTuple

from ...agents.arena.match import play_match
from ...agents.bots.spots import table_at
from ...agents.clone import CloneAgent
from ...agents.exploit.nemesis.bot import Nemesis
from ...agents.exploit.nemesis.margins import margin_shares, margins_of
from ...agents.exploit.policies import THIN, shrunk
from ...agents.exploit.prices import (
    Draws,
    Measured,
    Price,
    Sample,
    allocate,
    candidates,
    measure,
    price,
    promise,
    simulate,
)
from ...agents.exploit.situations import MOVES, Adjustment, Situation, moves_in
from ...agents.loading import AgentLike, default_game, recipes
from ...agents.recipe import Recipe
from ...engine import Game, View, decisions
from ...engine.game import TableOptions
from ...engine.kinds import RAISES, kind_of
from ...engine.spot import line_of
from ...engine.view import move_of
from ...parsers import Reading
from ...schema import ROUNDS, UsageError
from ...schema.files import Paths
from ...schema.frames import Records
from ..analysis.leak_evidence import contradicts, real_decisions
from ..analysis.leak_wording import describe
from ..analysis.subjects import opened, usual_seats, warn_if_unfamiliar
from ..archive import Archive
from ..messages import progress, warn
from ..workers import spread

_SIMULATED, _SAMPLES, _MATCH = 1500, 320, 1000
_TASKS = 12
_LEAST = 0.5  # bb/100
_SPARE = 2


class Leak(NamedTuple):
    round: str
    """Where the person errs."""
    spot: str
    """The commonest line of it. It ends with the person to act, or with their bet."""
    position: str
    """The person's in that line, and `hero` that of whoever exploits them."""
    hero: str
    finding: str
    advice: str
    bb_per_100: float
    interval: tuple[float, float]
    seen: int | None
    """The person's real decisions behind it. None for an agent that is no clone, unless logs are given."""
    examples: list[str]
    """The keys of real hands, those with known cards first, and `hands` their numbers."""
    hands: list[str]
    folded: int | None = None
    """In the logs, how many of `seen` were folds. None for a leak that is not about answering a bet."""


@dataclass(frozen=True, kw_only=True)
class Leaks:
    """Win rates are against a table at which every other seat is this player."""

    name: str
    seats: int
    game: Game
    bb_per_100: float | None
    """What `nemesis` should win. None if no match was played."""
    interval: tuple[float, float] | None
    leaks: Records[Leak]
    """The dearest first."""
    unproven: Records[Leak]
    """Those whose interval reaches below zero or that the logs contradict, if the `top` has room."""
    note: str | None
    prices: list[Price]
    """The situations and the adjustment of each leak, as data."""

    def summary(self) -> dict[str, Any]:
        """As `leaks --json` prints it."""
        rate = {"bb_per_100": self.bb_per_100, "interval": self.interval}
        found = {key: [leak._asdict() for leak in getattr(self, key)] for key in ("leaks", "unproven")}
        return {"name": self.name, "seats": self.seats, **rate, **found, "note": self.note}

    def to_frame(self) -> Any:
        return self.leaks.to_frame()


def leaks(
    agent: AgentLike,
    *,
    on: Archive | Paths | None = None,
    reading: Reading | None = None,
    top: int = 5,
    seats: int | None = None,
    table: TableOptions | None = None,
    effort: float = 1.0,
    hands: int | None = None,
    seed: int = 0,
) -> Leaks:
    """Find the adjustments that win most from a clone, or from any agent.

    The game and `seats` are by default those that the clone learned. `on` adds the real hands behind each
    leak. `effort` scales the simulation, and `hands` is the length of the nemesis's match, or 0 for none.
    """
    found = recipes([agent])
    if len(found) > 1:
        raise UsageError(f"{agent} holds {len(found)} clones: name one of them")
    if not 0 < effort <= 1000 or top < 1:
        raise UsageError("the effort must be above 0 and at most 1,000, and top at least 1")
    recipe, person = found[0], found[0].named()
    game = (table or TableOptions()).apply(default_game(found))
    seats = usual_seats([person], 2) if seats is None else seats
    game.setup([""] * seats)
    warn_if_unfamiliar(found, game, seats)
    if isinstance(person, CloneAgent) and person.clone.spot_counts is None and not person.clone.base:
        warn(f"{recipe.name} does not record what it saw, so a leak may be the clone's alone: train it again")

    with opened(on, reading) as archive:
        simulated = max(round(_SIMULATED * (effort * seats / 2) ** 0.5), 50)
        halves = dict(
            spread(partial(_simulate, recipe, game, seats, simulated, 2 * seed + at) for at in (0, 1))
        )
        first, second = halves[2 * seed], halves[2 * seed + 1]
        tried = _measure(recipe, game, allocate(first, simulated, round(_SAMPLES * effort)), 2 * seed)
        hopeful = [one for one in candidates(tried, game) if one.bb_per_100 >= _LEAST]
        chosen = sorted(hopeful, key=promise, reverse=True)[: top + _SPARE]
        # The best of many noisy prices is flattered, so those that are chosen are priced again on new hands.
        views = {s: second.get(s, first[s]) for one in chosen for s in one.situations}
        again = _measure(recipe, game, allocate(views, simulated, round(_SAMPLES * effort)), 2 * seed + 1)
        prices = [price(again, one.situations, one.adjustment) for one in chosen]
        likely = [one for one in prices if one.explained and not one.guessed and one.bb_per_100 >= _LEAST]
        described = {one: _leak(one, views, game) for one in likely}
        if archive and likely:
            counted = real_decisions(archive, person, [one[:2] for one in likely], seats)
            described = {
                one._replace(contradicted=contradicts(real, one, seats)): leak._replace(**real._asdict())
                for (one, leak), real in zip(described.items(), counted, strict=True)
            }
        likely = sorted(described, key=lambda one: (not one.proven, -one.bb_per_100))[:top]
        clear, listed = [one for one in likely if one.proven], [described[one] for one in likely]

    hands = round(_MATCH * effort) if hands is None else hands
    rate, interval = _nemesis_rate(agent, recipe, game, seats, hands, seed) if hands else (None, None)
    return Leaks(
        name=recipe.name,
        seats=seats,
        game=game,
        bb_per_100=rate,
        interval=interval,
        leaks=Records(listed[: len(clear)], Leak._fields),
        unproven=Records(listed[len(clear) :], Leak._fields),
        prices=clear,
        note=_note(clear, likely[len(clear) :], shrunk(person) is not person),
    )


def _simulate(recipe: Recipe, game: Game, seats: int, hands: int, seed: int) -> tuple[int, dict]:
    return seed, simulate(shrunk(recipe.named()), game, seats, hands, seed)


def _measure(recipe: Recipe, game: Game, draws: dict[Situation, Draws], seed: int) -> Measured:
    counts = Counter([view for some in draws.values() for view in some.views])
    numbered = [(view, count, seed << 40 | at << 20) for at, (view, count) in enumerate(counts.items())]
    tasks = [partial(_samples, recipe, game, numbered[start::_TASKS]) for start in range(_TASKS)]
    samples: dict[View, list[Sample]] = {}
    with progress("Pricing adjustments", len(numbered)) as advance:
        for some in spread(tasks):
            samples |= some
            advance(len(some))
    return {s: (some, [samples[view].pop() for view in some.views]) for s, some in draws.items()}


def _samples(recipe: Recipe, game: Game, wanted: Iterable[tuple[View, int, int]]) -> dict[View, list[Sample]]:
    agent = shrunk(recipe.named())
    return {view: measure(agent, game, view, count, seed) for view, count, seed in wanted}


def _leak(found: Price, views: dict[Situation, list[View]], game: Game) -> Leak:
    lines = Counter(
        _spot(view, found.adjustment) for situation in found.situations for view in views[situation]
    )
    return Leak(
        ROUNDS[found.situations[0].round],
        *lines.most_common(1)[0][0],
        *describe(found, game.rules.limit != "fixed", len(views[found.situations[0]][0].stacks)),
        found.bb_per_100,
        (found.bb_per_100 - found.margin, found.bb_per_100 + found.margin),
        found.seen,
        [],
        [],
    )


def _spot(view: View, adjustment: Adjustment) -> tuple[str, str, str]:
    """A line without sizes, which also serves as a search; the person's position; and the exploiter's."""
    table, names = table_at(view), view.setup.names
    person = next((a.seat for a in reversed(view.actions) if a.kind in ("bet", "raise")), None)
    if adjustment.fault in ("folds", "calls") and view.can_raise:
        table.act(moves_in(view)[max(MOVES.index(adjustment.move), 2)])
        person = person if view.to_call and person is not None else table.actor
    line = re.sub(r"\b([br])[\d.]+%?", r"\1", line_of(view.setup, table.actions))
    if adjustment.move == "overbet" and line[-1] != "a":
        line += "110-190%" if view.round else "4-7"
    return line, names[view.seat if person is None else person], names[view.seat]


def _nemesis_rate(
    agent: AgentLike, recipe: Recipe, game: Game, seats: int, hands: int, seed: int
) -> tuple[float | None, tuple[float, float] | None]:
    # By name, a worker's rotations share one distilled network.
    if isinstance(agent, str | os.PathLike) and os.path.isfile(agent):
        nemesis = partial(Nemesis, of=os.path.abspath(agent))
    else:
        nemesis = Nemesis(of=recipe)
    with progress("Playing the nemesis", hands) as advance:
        result = play_match([nemesis, *[recipe] * (seats - 1)], hands, seed=seed, game=game, advance=advance)
    if result.fault:
        raise UsageError(str(result.fault))
    # What the nemesis holds against its own raises is what the clone may give away and the person would not.
    shares = margin_shares([recipe.named()], game.rules.limit)
    held = sum(
        margins_of(shares, view, [move_of(action)]).item()
        for outcome in result.outcomes
        for hand in outcome.played_hands()
        for view, action in decisions(hand)
        if view.setup.names[view.seat] == result.names[0] and kind_of(action) == RAISES
    )
    (mean, interval, *_), less = result.agents[0].rate, 100 * held / game.big_blind / hands
    return mean and mean - less, interval and (interval[0] - less, interval[1] - less)


def _note(clear: Sequence[Price], doubtful: Sequence[Price], is_clone: bool) -> str | None:
    if doubtful:
        possible = "possible leaks are" if doubtful[1:] else "possible leak is"
        start = f"{len(doubtful)} {'more ' if clear else ''}{possible} unproven"
        if contradicted := sum(one.contradicted for one in doubtful):
            which = f" of {contradicted} of them" if doubtful[1:] else ""
            return f"{start}: the real folds in the logs do not bear out the rate{which}."
        counts = [one.seen or 0 for one in doubtful if one.thin]
        if 2 * len(counts) < len(doubtful):
            return f"{start}: a larger --effort may settle more."
        return f"{start}: the evidence is thin, about {median_high(counts):,} real decisions in each spot."
    if clear:
        return None
    where = f", in spots with {THIN} real decisions. Elsewhere the evidence is thin" if is_clone else ""
    return f"No adjustment that was tried gains against this player{where}."
