"""The serve stage: agents at the table of an ACPC dealer, RoboPoker or the Meerkat testbed."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

from ...agents.loading import AgentLike, Recipe, default_game, recipes
from ...agents.meta import MetaAgent
from ...agents.protocols.acpc.client import AcpcSeat, play_seats
from ...agents.protocols.fault_tolerant import FaultTolerantAgent, Score, warm_up
from ...agents.protocols.meerkat.client import play_testbed
from ...agents.protocols.sockets import LOOPBACK, connect, listen
from ...agents.stored import unfamiliar
from ...engine import Game, Setup
from ...engine.view import UNKNOWN_STACK
from ...models.training_domain import LIMITS
from ...parsers.formats.acpc.game import read_game, standard_game
from ...schema import UsageError
from ..messages import note, progress, warn

ROBOPOKER_PORT = 8080


def serve_acpc(
    agents: Iterable[AgentLike],
    ports: Sequence[int],
    *,
    host: str = LOOPBACK,
    game: str | Path | None = None,
    seed: int = 0,
) -> list[AcpcSeat]:
    """Seat each agent on its port of a dealer, and play until the dealer hangs up."""
    found = _ours(agents)
    if len(ports) != len(found) or len(set(ports)) < len(ports) or 0 in ports:
        raise UsageError(
            f"the dealer has a port for each seat: give {len(found)} of them, each after its own --port"
        )
    defined = read_game(Path(game)) if game else None
    if defined and defined.rules.limit == "no" and UNKNOWN_STACK in defined.stacks:
        raise UsageError(f"{game}: a no-limit game needs a stack for each position")
    limit = (defined or default_game(found)).rules.limit == "fixed"
    if not defined:
        warn(f"without --game, the game is taken for the standard {'limit' if limit else 'no-limit'} one")
    table = defined or standard_game(2, limit=limit)
    setup = table.setup(tuple(map(str, range(len(table.stacks)))))
    stack = 100 * setup.big_blind if UNKNOWN_STACK in table.stacks else min(table.stacks)
    like = Game(small_blind=setup.small_blind, big_blind=setup.big_blind, stack=stack, rules=table.rules)
    _warn_if_unfamiliar(found, like, len(table.stacks) if defined else None)
    with redirect_stdout(sys.stderr):
        for recipe in found:
            warm_up(recipe, setup)
        players = [
            FaultTolerantAgent(recipe, seed * len(found) + at, warn) for at, recipe in enumerate(found)
        ]
        seats = [AcpcSeat(player, defined, warn, limit=limit) for player in players]
        with progress("Hands played") as advance:
            play_seats(seats, host, ports, note, advance)
    return seats


def serve_robopoker(
    agents: Iterable[AgentLike], *, host: str = LOOPBACK, port: int = ROBOPOKER_PORT, seed: int = 0
) -> None:
    """Answer requests until interrupted."""
    import uvicorn

    from ...agents.protocols.robopoker import rules
    from ...agents.protocols.robopoker.server import robopoker_app

    found = _ours(agents)
    game = Game(small_blind=rules.SMALL_BLIND, big_blind=rules.BIG_BLIND, rules=rules.RULES)
    _warn_if_unfamiliar(found, game, None)
    with listen(host, port) as server, redirect_stdout(sys.stderr):
        for recipe in found:
            warm_up(recipe, game.setup(["first", "second"]))
            if loss := _withheld(recipe):
                warn(f"RoboPoker never tells how a hand ended or what was shown, so {recipe.name} {loss}")
        host, port = server.getsockname()[:2]
        who = f"{found[0].name}, under any name" if len(found) == 1 else " or ".join(r.name for r in found)
        note(f"Answering on http://{f'[{host}]' if ':' in host else host}:{port}/ as {who}. Ctrl-C stops.")
        app = robopoker_app(found, seed, warn)
        config = uvicorn.Config(app, log_level="warning", lifespan="off", timeout_graceful_shutdown=2)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([server])


def serve_meerkat(agent: AgentLike, port: int, *, host: str = LOOPBACK, seed: int = 0) -> list[Score]:
    """Play for the exported Meerkat player that listens on the port, until the testbed exits."""
    [recipe], setups = _ours([agent]), []

    def check_first(setup: Setup) -> None:
        if not setups:
            setups.append(setup)
            stack, rules = min(setup.stacks), setup.rules
            game = Game(small_blind=setup.small_blind, big_blind=setup.big_blind, stack=stack, rules=rules)
            _warn_if_unfamiliar([recipe], game, len(setup.stacks))

    lines = connect(host, port, note)
    with lines.connection, redirect_stdout(sys.stderr):
        return play_testbed(recipe, lines, seed, warn, check_first)


def _ours(agents: Iterable[AgentLike]) -> list[Recipe]:
    found = recipes(agents)
    for recipe in [recipe for recipe in found if recipe.outside]:
        raise UsageError(
            f"{recipe.name} is an outside bot, which can only play in a match: serve another agent"
        )
    return found


def _warn_if_unfamiliar(agents: Sequence[Recipe], game: Game, seats: int | None) -> None:
    """With no `seats`, the table's size is not yet known, and only the limit is compared."""
    if seats is None:
        for recipe in [r for r in agents if r.game and r.game.rules.limit != game.rules.limit]:
            warn(f"{recipe.name} did not learn {LIMITS[game.rules.limit]}: its play is legal, but a guess")
    elif text := unfamiliar([recipe.path for recipe in agents], game, seats):
        warn(text)


def _withheld(recipe: Recipe) -> str | None:
    """What an agent loses when hands have no end."""
    agent = recipe.make()
    if isinstance(agent, MetaAgent):
        return "never switches tactics"
    if agent.learns and getattr(agent, "learn", True):
        return "cannot learn from results or showdowns"
    return "takes every opponent for a stranger" if recipe.game else None
