"""The review stage: a player's costliest real decisions."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...agents.exploit.mistakes import (
    ClonesByPlayer,
    Cost,
    decision_cost,
    evidence,
    own_decisions,
    pot_in_reach,
    rough_cost,
)
from ...agents.exploit.ranges import Seated
from ...agents.loading import AgentLike, recipes
from ...agents.recipe import Recipe
from ...engine import Move, View
from ...engine.cards import HOLDING_INDEX
from ...engine.ranges import starting_order
from ...engine.spot import line_of, move_text
from ...engine.stats.hud import positions
from ...engine.view import move_of
from ...parsers import Reading
from ...schema import ROUNDS, Hand, Player, UsageError
from ...schema.files import Paths
from ...schema.frames import Records
from ..analysis.subjects import Rake, one_or_many, opened, usual_rake
from ..archive import Archive
from ..messages import progress
from ..workers import spread

T = TypeVar("T")

MOST = 1500
_TASKS = 16
_LEAST = 0.05  # big blinds
_RAKED_HANDS = 2000


class Mistake(NamedTuple):
    key: str
    hand: str
    seat: int
    action: int
    """Its place in the hand's actions."""
    round: str
    position: str
    line: str
    cards: str
    board: str
    pot: float
    played: str
    best: str
    cost: float
    interval: tuple[float, float]
    seen: int | None
    """The fewest real decisions behind the opponent's latest move, or their answer to either raise."""


@dataclass(frozen=True, kw_only=True)
class Review:
    """Amounts are in big blinds."""

    player: Player
    hands: int
    """Those in which the player's cards are known."""
    count: int
    """Their decisions in those hands, of which the `screened` with most at stake were looked at."""
    screened: int
    cloned: float
    """The share of the opponents in the screened decisions who have a clone of their own."""
    pooled: bool
    """Whether the others are played by the pool's clone, and not by the base model."""
    rake: float
    decisions: Records[Mistake]
    """The costliest first."""

    def summary(self) -> dict[str, Any]:
        """As `review --json` prints it."""
        counts = {
            name: getattr(self, name) for name in ("hands", "count", "screened", "cloned", "pooled", "rake")
        }
        return {"player": self.player.name, **counts, "decisions": [one._asdict() for one in self.decisions]}

    def to_frame(self) -> Any:
        return self.decisions.to_frame()


class _Decision(NamedTuple):
    view: View
    made: Move
    players: tuple[Player, ...]
    key: str
    hand: str


def review(
    sources: Archive | Paths,
    clones: AgentLike | Sequence[AgentLike] = (),
    *,
    player: str | Player | None = None,
    top: int = 10,
    most: int = MOST,
    reading: Reading | None = None,
    seed: int = 0,
) -> Review:
    """Price a player's decisions against the clones of those they faced, from what the player could see.

    The player is by default the logs' owner. The `most` decisions with most at stake get a quick estimate,
    and the costliest of those are played out.
    """
    if top < 1 or most < 1:
        raise UsageError("top and most must be at least 1")
    found = recipes(one_or_many(clones))
    with opened(sources, reading) as archive:
        if not archive:
            raise UsageError("there are no logs to review: give a file or a folder")
        who = _player(archive, player)
        hands, count, chosen, rake = _largest(archive, who, most)
    if not hands:
        raise UsageError(f"{who.name}'s cards are known in none of these hands, so no decision can be priced")

    rough = _each("Screening decisions", found, chosen, _screen)
    shortlist = _highest(chosen, rough, 4 * top + 10)
    costs = _each("Pricing decisions", found, shortlist, partial(_price, rake, 16, 2 * seed))
    finalists = _highest(shortlist, [one.cost for one in costs], top + top // 3 + 1)
    costs = _each("Pricing the costliest", found, finalists, partial(_price, rake, 64, 2 * seed + 1))

    agents = ClonesByPlayer(recipe.named() for recipe in found)
    mistakes = [
        _mistake(d, cost, agents) for d, cost in zip(finalists, costs, strict=True) if cost.cost >= _LEAST
    ]
    faced = [
        p for d in chosen for p, out in zip(d.players, d.view.folded, strict=True) if not out and p != who
    ]
    return Review(
        player=who,
        hands=hands,
        count=count,
        screened=len(chosen),
        cloned=sum([agents.own(opponent) is not None for opponent in faced]) / max(len(faced), 1),
        pooled=agents.has_pool,
        rake=rake.share,
        decisions=Records(sorted(mistakes, key=lambda one: -one.cost)[:top], Mistake._fields),
    )


def _player(archive: Archive, player: str | Player | None) -> Player:
    if player is not None:
        return archive.find(player) if isinstance(player, str) else player
    owners = Counter[Player]()
    for batch in archive.results(["site", "player", "hero"]):
        own = batch.filter(batch["hero"])
        owners.update(map(Player, own["site"].to_pylist(), own["player"].to_pylist()))
    if not owners:
        raise UsageError("these logs have no owner: say whose decisions to review with --player NAME")
    return owners.most_common(1)[0][0]


def _largest(archive: Archive, who: Player, most: int) -> tuple[int, int, list[_Decision], Rake]:
    """How many hands and decisions there are, those with most at stake, and the rake that the hands show."""
    hands = count = 0
    heap: list[tuple[float, int, _Decision]] = []
    raked: list[Hand] = []
    for hand, players, counts in archive.hands([who]):
        if hand.boards and len(raked) < _RAKED_HANDS:
            raked.append(hand)
        seat = players.index(who)
        if len(hand.seats[seat].cards) < 2:
            continue
        hands += 1
        for view, action in own_decisions(hand, seat, counts):
            count, made = count + 1, move_of(action)
            entry = _at_stake(view, made), count, _Decision(view, made, players, hand.key, hand.id)
            (heapq.heappush if len(heap) < most else heapq.heappushpop)(heap, entry)
    return (
        hands,
        count,
        [decision for *_, decision in sorted(heap, key=lambda entry: entry[1])],
        usual_rake(raked),
    )


def _at_stake(view: View, made: Move) -> float:
    """About the most that a decision can cost, in big blinds."""
    stake = (pot_in_reach(view) + max(made.to - view.bets[view.seat], view.to_call)) / view.big_blind
    if view.round or made.kind != "fold":
        return stake
    place = starting_order()[HOLDING_INDEX[view.cards]]
    return stake * (4.0 if place < 0.05 else 1.0 if place < 0.25 else 0.1)


def _highest(decisions: Sequence[_Decision], costs: Sequence[float], count: int) -> list[_Decision]:
    order = sorted(range(len(costs)), key=lambda at: -costs[at])
    return [decisions[at] for at in order[:count] if costs[at] > 0]


def _each(
    title: str, found: list[Recipe], decisions: Sequence[_Decision], work: Callable[[_Decision, Seated], T]
) -> list[T]:
    size = max(-(-len(decisions) // _TASKS), 1)
    starts, done = range(0, len(decisions), size), dict[int, list[T]]()
    with progress(title, len(decisions)) as advance:
        for start, some in spread(
            partial(_work, at, found, decisions[at : at + size], work) for at in starts
        ):
            done[start] = some
            advance(len(some))
    return [result for start in starts for result in done[start]]


def _work(
    start: int, found: list[Recipe], decisions: Iterable[_Decision], work: Callable[[_Decision, Seated], T]
) -> tuple[int, list[T]]:
    agents = ClonesByPlayer(recipe.named() for recipe in found)
    return start, [work(decision, agents(decision.players)) for decision in decisions]


def _screen(decision: _Decision, agents: Seated) -> float:
    return rough_cost(decision.view, decision.made, agents)


def _price(rake: Rake, run_outs: int, seed: int, decision: _Decision, agents: Seated) -> Cost:
    return decision_cost(decision.view, decision.made, agents, rake.game(decision.view), run_outs, seed)


def _mistake(decision: _Decision, cost: Cost, agents: ClonesByPlayer) -> Mistake:
    view = decision.view
    return Mistake(
        key=decision.key,
        hand=decision.hand,
        seat=view.seat,
        action=len(view.actions),
        round=ROUNDS[view.round],
        position=positions(len(view.stacks), view.setup.posts)[view.seat],
        line=line_of(view.setup, view.actions),
        cards="".join(view.cards),
        board="".join(view.board),
        pot=pot_in_reach(view) / view.big_blind,
        played=move_text(view, decision.made),
        best=move_text(view, cost.best),
        cost=cost.cost,
        interval=cost.interval,
        seen=evidence(view, [decision.made, cost.best], agents(decision.players)),
    )
