"""The leaks stage: how to beat a player, priced."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ...agents.arena.match import play_match
from ...agents.bots.spots import table_at
from ...agents.exploit.nemesis.bot import Nemesis
from ...agents.exploit.policies import shrunk
from ...agents.exploit.prices import Price, Sample, allocate, measure, price, simulate
from ...agents.exploit.situations import MOVES, UNOPENED, Adjustment, Situation, adjustments, moves_in
from ...agents.loading import AgentLike, default_game, recipes
from ...agents.recipe import Recipe
from ...engine import Game, View
from ...engine.game import TableOptions
from ...engine.spot import line_of
from ...parsers import Reading
from ...schema import ROUNDS, UsageError
from ...schema.files import Paths
from ...schema.frames import Records
from ..analysis.leak_evidence import real_decisions
from ..analysis.leak_wording import describe
from ..analysis.subjects import opened, usual_seats, warn_if_unfamiliar
from ..archive import Archive
from ..messages import progress
from ..workers import spread

_SIMULATED, _SAMPLES, _MATCH = 3000, 900, 1200
_TASKS = 12
_LEAST = 0.5  # bb/100
_MARGIN = 0.03  # by which a rate must miss its mark
_MOSTLY = 0.75  # a situation with this much of a round's price is named alone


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
    note: str | None

    def summary(self) -> dict[str, Any]:
        """As `leaks --json` prints it."""
        rate = {"bb_per_100": self.bb_per_100, "interval": self.interval}
        found = [leak._asdict() for leak in self.leaks]
        return {"name": self.name, "seats": self.seats, **rate, "leaks": found, "note": self.note}

    def to_frame(self) -> Any:
        return self.leaks.to_frame()


class _Found(NamedTuple):
    situations: tuple[Situation, ...]
    adjustment: Adjustment
    price: Price

    @property
    def low(self) -> float:
        return self.price.bb_per_100 - 1.96 * self.price.error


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
    game, seats = (
        (table or TableOptions()).apply(default_game(found)),
        usual_seats([person], 2) if seats is None else seats,
    )
    game.setup([""] * seats)
    warn_if_unfamiliar(found, game, seats)

    with opened(on, reading) as archive:
        simulated = max(round(_SIMULATED * effort**0.5), 50)
        views = simulate(shrunk(person), game, seats, simulated, seed)
        samples = _sample(recipe, game, allocate(views, round(_SAMPLES * effort)), seed)
        parts = {
            s: (len(views[s]) / simulated, len(views[s]), samples[s]) for s in views if len(samples[s]) > 1
        }
        likely = [one for one in _best_of_each(parts, game) if one.price.bb_per_100 >= _LEAST]
        clear = sorted([one for one in likely if one.low > 0], key=lambda one: -one.price.bb_per_100)[:top]
        listed = [_leak(one, views, game) for one in clear]
        if archive and clear:
            real = real_decisions(archive, person, [one[:2] for one in clear])
            listed = [leak._replace(**one._asdict()) for leak, one in zip(listed, real, strict=True)]

    hands = round(_MATCH * effort) if hands is None else hands
    rate, interval = _promise(agent, recipe, game, seats, hands, seed) if hands else (None, None)
    return Leaks(
        name=recipe.name,
        seats=seats,
        game=game,
        bb_per_100=rate,
        interval=interval,
        leaks=Records(listed, Leak._fields),
        note=_note(clear, [one for one in likely if one.low <= 0], top),
    )


def _sample(
    recipe: Recipe, game: Game, chosen: Sequence[tuple[Situation, View, int]], seed: int
) -> dict[Situation, list[Sample]]:
    numbered = [(at, view, count) for at, (_, view, count) in enumerate(chosen)]
    tasks = [partial(_measure, recipe, game, numbered[start::_TASKS], seed) for start in range(_TASKS)]
    measured: dict[int, list[Sample]] = {}
    with progress("Pricing adjustments", len(chosen)) as advance:
        for some in spread(tasks):
            measured |= some
            advance(len(some))
    samples = defaultdict[Situation, list[Sample]](list)
    for at, (situation, _, _) in enumerate(chosen):
        samples[situation] += measured[at]
    return samples


def _measure(
    recipe: Recipe, game: Game, decisions: Iterable[tuple[int, View, int]], seed: int
) -> dict[int, list[Sample]]:
    agent = shrunk(recipe.named())
    return {at: measure(agent, game, view, count, (seed << 40) + (at << 20)) for at, view, count in decisions}


def _best_of_each(parts: dict[Situation, Any], game: Game) -> Iterator[_Found]:
    """For each fault in each kind of spot, the adjustment that is surest to gain."""
    kinds = defaultdict[Situation, list[Situation]](list)
    for situation in parts:
        alike = situation.name in (*UNOPENED, "steal", "open")
        kinds[situation._replace(name="unopened") if alike else situation].append(situation)
    for situations in kinds.values():
        tried = [a for a in adjustments(situations[0]) if game.rules.limit == "no" or a.move in MOVES[:3]]
        choices = [(one,) for one in situations]
        if situations[0].round and len(situations) > 1:
            choices.append(tuple(situations))
        found = [_Found(some, a, price([parts[s] for s in some], a)) for some in choices for a in tried]
        for fault in dict.fromkeys([adjustment.fault for adjustment in tried]):
            if borne_out := [one for one in found if one.adjustment.fault == fault and _borne_out(one)]:
                yield max(borne_out, key=_preference)


def _borne_out(found: _Found) -> bool:
    """Whether the fault is there. An adjustment may gain only because the sound player is imperfect."""
    gap = found.price.rate - found.price.needed
    return gap > _MARGIN if found.adjustment.fault in ("folds", "weak") else gap < -_MARGIN


def _preference(found: _Found) -> tuple[bool, float]:
    return found.low > 0, (found.low + found.price.bb_per_100) * (_MOSTLY if found.situations[1:] else 1)


def _leak(found: _Found, views: dict[Situation, list[View]], game: Game) -> Leak:
    situations, adjustment, priced = found
    lines = Counter(_spot(view, adjustment) for situation in situations for view in views[situation])
    margin = priced.bb_per_100 - found.low
    return Leak(
        ROUNDS[situations[0].round],
        *lines.most_common(1)[0][0],
        *describe(situations, adjustment, priced, game.rules.limit != "fixed"),
        priced.bb_per_100,
        (priced.bb_per_100 - margin, priced.bb_per_100 + margin),
        priced.seen,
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


def _promise(
    agent: AgentLike, recipe: Recipe, game: Game, seats: int, hands: int, seed: int
) -> tuple[float | None, tuple[float, float] | None]:
    # By name, a worker's rotations share one distilled network.
    nemesis = partial(Nemesis, of=os.path.abspath(agent)) if _is_path(agent) else Nemesis(of=recipe)
    with progress("Playing the nemesis", hands) as advance:
        result = play_match([nemesis, *[recipe] * (seats - 1)], hands, seed=seed, game=game, advance=advance)
    if result.fault:
        raise UsageError(str(result.fault))
    return result.agents[0].rate[:2]


def _is_path(agent: Any) -> bool:
    return isinstance(agent, str | os.PathLike) and os.path.isfile(agent)


def _note(clear: Sequence[_Found], doubtful: Sequence[_Found], top: int) -> str | None:
    if len(clear) == top or (clear and not doubtful):
        return None
    if not doubtful:
        return "No adjustment that was tried gains against this player."
    counts = sorted([one.price.seen for one in doubtful if one.price.seen is not None])
    possible = "possible leaks are" if doubtful[1:] else "possible leak is"
    start = f"{len(doubtful)} {'more ' if clear else ''}{possible} unproven"
    if not counts:
        return f"{start}: a larger --effort would settle more."
    return f"{start}: the evidence is thin, about {counts[len(counts) // 2]:,} real decisions in each spot."
