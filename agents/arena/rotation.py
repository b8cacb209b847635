"""The match loop: one seating of fresh agents, played from its first hand to its last."""

import random
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engine import Counts, Event, Game, Move, View
from ...engine.cards import DECK
from ...engine.deal import Deal
from ...engine.stats.counts import STRANGER
from ...engine.stats.hud import Tally, chances
from ...engine.view import CALL, FOLD
from ...schema import Hand
from ...schema.hand import Cards
from ..agent import Agent, Policy
from ..aivat.estimator import Adjuster, Decision
from ..clone import CloneAgent
from ..loading import Recipe
from ..meta import MetaAgent
from ..transcript import situation
from .faults import Fault, IllegalAnswer, check_move, check_policy, describe

_CHUNK = 128
_DICE_PER_SEAT = 8
_FOLD_CODE, _CALL_CODE = -1, 0


class Cut(NamedTuple):
    """All the chance of one deal. Every seating gets the same, so that most of it cancels."""

    holdings: list[Cards]
    board: Cards
    dice: list[float]
    """What draws each seat's first two moves of each round from its policy."""
    salt: int
    """Seeds the sampling that measures luck, and any further dice."""

    def roll(self, view: View) -> float:
        """A point from 0 to 1 for a decision. Each die is used once."""
        first = _DICE_PER_SEAT * view.seat + 2 * view.round
        for die in (first, first + 1):
            if (point := self.dice[die]) >= 0:
                self.dice[die] = -1.0
                return point
        return random.Random(self.salt + len(view.actions)).random()


def cuts(seats: int, seed: int, stream: int = 0) -> Iterator[Cut]:
    """The deals of a match without end. Each run has a `stream` of its own, counted from 0."""
    rng = np.random.default_rng([seed, stream, 0])
    decks = np.tile(np.arange(len(DECK)), (_CHUNK, 1))
    while True:
        dealt = np.array(DECK, dtype=object)[rng.permuted(decks, axis=1)[:, : 2 * seats + 5]].tolist()
        dice, salts = rng.random((_CHUNK, _DICE_PER_SEAT * seats)), rng.integers(2**63, size=_CHUNK)
        for cards, points, salt in zip(dealt, dice.tolist(), salts.tolist(), strict=True):
            yield Cut(list(zip(cards[:-5:2], cards[1:-5:2], strict=True)), tuple(cards[-5:]), points, salt)


@dataclass(frozen=True, kw_only=True)
class Seating:
    """One unit of a match. It holds all that its play depends on, so it can be played anywhere."""

    agents: tuple[int, ...]
    """Who is at the table, by their places among the match's agents."""
    recipes: tuple[Recipe, ...]
    game: Game
    seed: int
    run: int
    stream: int
    rotation: int
    first: int
    """The number of its first hand in the match."""
    hands: int

    def seeds(self) -> list[int]:
        """What each of `agents` starts with."""
        entropy = [self.seed, self.stream, 1 + self.rotation, *self.agents]
        return np.random.SeedSequence(entropy).generate_state(len(self.agents)).tolist()

    def deals(self) -> Iterator[tuple[list[int], Cut]]:
        """For each hand, who is in each seat (by their places in `agents`) and the cards."""
        seats = len(self.agents)
        orders = [[(seat + turn) % seats for seat in range(seats)] for turn in range(seats)]
        for number, cut in enumerate(islice(cuts(seats, self.seed, self.stream), self.hands)):
            yield orders[(number + self.rotation) % seats], cut


class Switch(NamedTuple):
    """A meta-agent took up another tactic, from this hand of the match on."""

    hand: int
    tactic: str


@dataclass(kw_only=True)
class Outcome:
    """What a seating came to. Lists and columns follow `seating.agents`, and amounts are in big blinds."""

    seating: Seating
    nets: np.ndarray
    """Of shape (hands, agents), as is `adjusted`."""
    adjusted: np.ndarray
    counts: list[Counts]
    tallies: list[Tally]
    switches: list[list[Switch]]
    learned: list[str]
    """What each agent with a `describe` method says at the end."""
    learning: bool
    moves: Sequence[int] = field(repr=False)
    fault: Fault | None
    warnings: list[str]

    def played_hands(self) -> Iterator[Hand]:
        """The records of its hands, dealt again from the seed and the moves."""
        seating, moves = self.seating, iter(self.moves)
        for number, (order, cut) in enumerate(islice(seating.deals(), len(self.nets)), seating.first):
            setup = seating.game.setup([seating.recipes[at].name for at in order])
            deal = Deal(seating.game, setup, cut.holdings, cut.board)
            while deal.actor is not None:
                code = next(moves)
                deal.act(FOLD if code == _FOLD_CODE else CALL if code == _CALL_CODE else Move("raise", code))
            yield deal.hand(str(number))


def learns(agent: Agent) -> bool:
    """Whether an agent's play may depend on more than its view."""
    return type(agent).observe is not Agent.observe or type(agent).start is not Agent.start


def _reader(agent: Agent) -> Agent | None:
    """What decides for an agent, if it answers for all holdings at once and does not change in a hand."""
    while type(agent) is MetaAgent:
        agent = agent.tactic
    return None if learns(agent) or type(agent).range_policy is Agent.range_policy else agent


def _code(move: Move) -> int:
    return _FOLD_CODE if move.kind == "fold" else move.to


def draw(policy: Policy, point: float) -> Move:
    """The move at a point from 0 to 1, with the moves laid out from the meekest to the boldest."""
    moves = sorted(policy, key=_code)
    point *= sum(policy.values())
    for move in moves:
        point -= policy[move]
        if point < 0:
            return move
    return max(moves, key=policy.__getitem__)


def choose(answer: Move | Policy, view: View, cut: Cut) -> tuple[Move, Policy | None]:
    """The legal move that an answer comes to, and the policy that it was drawn from."""
    if isinstance(answer, Move):
        check_move(answer, view)
        move, policy = answer, None
    else:
        check_policy(answer, view)
        policy = {move: chance for move, chance in answer.items() if chance}  # only these were checked
        move = draw(policy, cut.roll(view))
    return move if type(move.to) is int else Move(move.kind, int(move.to)), policy


class _Blamed(Exception):
    """Holds the place of the agent at fault, and what it did."""


def _blame(at: int, error: BaseException) -> _Blamed:
    return _Blamed(at, str(error) if isinstance(error, IllegalAnswer) else f"raised {describe(error)}")


class _Session:
    """The agents of a seating, and what is kept from hand to hand."""

    def __init__(self, seating: Seating, adjust: bool, statistics: bool) -> None:
        self.seating, self.statistics = seating, statistics
        self.names = [recipe.name for recipe in seating.recipes]
        seats = len(self.names)
        self.seeds = seating.seeds()
        self.adjuster = Adjuster() if adjust else None
        self.agents: list[Agent] = []
        self.listeners: dict[int, Callable[[Event], None]] = {}
        self.counts = [STRANGER] * seats
        self.tallies = [Tally() for _ in range(seats)]
        self.nets, self.luck, self.moves = array("d"), array("d"), array("q")
        self.deal: Deal | None = None

    def sit_down(self) -> None:
        for at, recipe in enumerate(self.seating.recipes):
            try:
                agent = recipe.named()
                agent.start(self.seeds[at])
            except (Exception, SystemExit) as error:
                raise _blame(at, error) from error
            self.agents.append(agent)
            if type(agent).observe is not Agent.observe:
                self.listeners[at] = self._listener(at, agent)

    @staticmethod
    def _listener(at: int, agent: Agent) -> Callable[[Event], None]:
        def listen(event: Event) -> None:
            try:
                agent.observe(event)
            except (Exception, SystemExit) as error:
                raise _blame(at, error) from error

        return listen

    def play(self, order: list[int], cut: Cut) -> None:
        """Play one hand, and keep its results."""
        game, counts, seats = self.seating.game, self.counts, len(order)
        setup = game.setup([self.names[at] for at in order], [counts[at] for at in order])
        listeners = {order.index(at): listen for at, listen in self.listeners.items()}
        self.deal = None
        self.deal = deal = Deal(game, setup, cut.holdings, cut.board, listeners)
        decisions: list[Decision] = []
        table, agents, keep = deal.table, self.agents, self.moves.append
        while (seat := table.actor) is not None:
            view, agent, policy = deal.view(), agents[order[seat]], None
            try:
                if type(agent) is CloneAgent and not self.adjuster:  # only luck needs the whole policy
                    move = agent.move_at(view, cut.roll(view))
                elif (answer := agent.policy(view)) is CALL or answer is FOLD:
                    move = CALL if answer is CALL else FOLD
                else:
                    move, policy = choose(answer, view, cut)
            except (Exception, SystemExit) as error:
                raise _blame(order[seat], error) from error
            keep(_code(move))
            if self.adjuster:
                decisions.append(Decision(view, move, policy, _reader(agent)))
            deal.act(move)

        by_agent = [(at - order[0]) % seats for at in range(seats)]
        self.nets.extend([deal.nets[seat] for seat in by_agent])
        if self.adjuster:
            luck = self.adjuster.luck(deal, decisions, cut.salt)
            self.luck.extend([luck[seat] for seat in by_agent])
        for at, added in zip(order, table.counts(), strict=True):
            counts[at] = counts[at].plus(added)
        if self.statistics:
            for at, found in zip(order, chances(deal.hand(), table), strict=True):
                self.tallies[at].add(found)

    def outcome(self, fault: Fault | None) -> Outcome:
        seating, seats = self.seating, len(self.names)
        nets = np.array(self.nets).reshape(-1, seats) / seating.game.big_blind
        luck = np.array(self.luck).reshape(-1, seats) / seating.game.big_blind
        agents = [*self.agents, *[Agent()] * (seats - len(self.agents))]
        return Outcome(
            seating=seating,
            nets=nets,
            adjusted=nets - luck if self.adjuster else nets,
            counts=self.counts,
            tallies=self.tallies,
            switches=[_switches(agent, seating.first, len(nets)) for agent in agents],
            learned=[_learned(agent) for agent in agents],
            learning=any(map(learns, agents)),
            moves=self.moves,
            fault=fault,
            warnings=self.adjuster.warnings if self.adjuster else [],
        )


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """A user's bot may well call `random.random()`, and its matches should repeat all the same."""
    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])


def play_seating(
    seating: Seating,
    *,
    adjust: bool = True,
    statistics: bool = False,
    report: Callable[[int], None] = lambda hands: None,
) -> Outcome:
    """Play until the hands run out or an agent is at fault. `report` is told how many hands are done."""
    session, done = _Session(seating, adjust, statistics), 0
    # An agent that prints must not spoil the results on standard output.
    with redirect_stdout(sys.stderr), _seeded_globals(sum(session.seeds) % 2**32):
        try:
            session.sit_down()
            for order, cut in seating.deals():
                session.play(order, cut)
                done += 1
                report(done)
        except _Blamed as blamed:
            at, reason = blamed.args
            so_far = situation(session.deal) if session.deal else ""
            return session.outcome(Fault(session.names[at], seating.first + done, reason, so_far))
        return session.outcome(None)


def _switches(agent: Agent, first: int, hands: int) -> list[Switch]:
    found = agent.switches if isinstance(agent, MetaAgent) else []
    return [Switch(first + after, tactic) for after, tactic in found if after < hands]


def _learned(agent: Agent) -> str:
    try:
        return str(getattr(agent, "describe", str)())
    except (Exception, SystemExit) as error:
        return f"describe() raised {describe(error)}"
