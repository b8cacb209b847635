"""What `ask`, `leaks` and `review` need to know of the agents and the logs that they are asked about."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from ...agents.agent import Agent
from ...agents.clone import CloneAgent
from ...agents.loading import AgentLike
from ...agents.recipe import Recipe
from ...agents.stored import unfamiliar
from ...engine import Game, View
from ...parsers import Reading
from ...schema import Hand, Player
from ...schema.files import Paths
from ..messages import warn

if TYPE_CHECKING:
    from ..archive import Archive


def one_or_many(agents: AgentLike | Sequence[AgentLike]) -> Sequence[AgentLike]:
    return agents if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]


def usual_seats(agents: Sequence[Agent], default: int = 6) -> int:
    """The table size that most of the clones learned."""
    sizes = [
        agent.clone.experience.seats[1]
        for agent in agents
        if isinstance(agent, CloneAgent) and not agent.clone.base
    ]
    return max(sizes, key=sizes.count, default=default)


def warn_if_unfamiliar(recipes: Sequence[Recipe], game: Game, seats: int) -> None:
    if unlike := unfamiliar([recipe.path for recipe in recipes], game, seats):
        warn(unlike)


def opened(
    sources: "Archive | Paths | None", reading: Reading | None
) -> AbstractContextManager["Archive | None"]:
    """The archive of some logs, if there are any."""
    if not sources:
        return nullcontext()
    from ..archive import Archive, open_archive  # slow to import

    return nullcontext(sources) if isinstance(sources, Archive) else open_archive(sources, reading)


def person_of(archive: "Archive", agent: Agent) -> Player | None:
    """Whom an agent stands for in some logs. None is the pool, which also serves a bot of no one's name."""
    clone = agent.clone if isinstance(agent, CloneAgent) else None
    if clone and clone.pool:
        return None
    if clone and Player(clone.site or "", clone.name) in archive.players():
        return Player(clone.site or "", clone.name)
    named = clone or any(player.name == agent.name for player in archive.players())
    return archive.find(clone.name if clone else agent.name) if named else None


class Rake(NamedTuple):
    share: float
    cap: float | None
    """In big blinds."""

    def game(self, view: View) -> Game:
        """A game with this rake, at the stakes of a decision."""
        return Game(rake=self.share, rake_cap=None if self.cap is None else round(self.cap * view.big_blind))


def usual_rake(hands: Iterable[Hand]) -> Rake:
    """The median share of a pot that the house took after a flop, and the cap if large pots paid less."""
    fees = []
    for hand in hands:
        if hand.boards:
            fee = sum([one.amount or 0 for one in hand.fees])
            pot = sum(hand.paid()) - (hand.returned.amount if hand.returned else 0)
            fees.append((fee / max(pot, 1), fee / hand.big_blind))
    share = min(median([share for share, _ in fees] or [0.0]), 0.5)
    capped = any(0 < theirs < 0.7 * share and fee >= 1 for theirs, fee in fees)
    return Rake(share, max([fee for _, fee in fees]) if capped else None)
