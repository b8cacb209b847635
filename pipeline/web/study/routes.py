"""The study application: its page, its routes, and the table at /table."""

import secrets
from collections.abc import Awaitable, Callable
from functools import lru_cache
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..frames import Json
from ..hand_log import HandLog
from ..server import TableRoutes, answer, read_order, site
from ..state import state
from ..table_session import TableSession
from . import clones, hands, players, spots
from .fields import Fields
from .tables import NAME, seat_table
from .workspace import Workspace

_MOST_BYTES = 16_384
VIEWS: dict[str, Callable[[Workspace, Fields], Json]] = {
    "overview": players.overview,
    "players": players.ranking,
    "player/results": players.results,
    "player/statistics": players.statistics,
    "player/cards": players.known_cards,
    "player/ranges": players.ranges,
    "player/leaks": clones.player_leaks,
    "player/mistakes": clones.player_mistakes,
    "hands": hands.find_hands,
    "hand": hands.show_hand,
    "hand/ranges": hands.hand_ranges,
    "hand/values": hands.hand_values,
    "spot": spots.build,
    "spot/answer": spots.answer,
    "clones": clones.clones,
}
_OF_THE_LOGS = ("player/results", "player/statistics", "player/cards", "hands")
"""These go through the whole archive and use no clone, so their answers are kept, and Back is quick."""


def study_application(space: Workspace, log: HandLog, seed: int | None = None) -> Starlette:
    """One table is open at a time. The hands of all of them go to one log."""
    table, opened = TableRoutes(), {}

    def work_out(path: str, fields: frozenset[tuple[str, str]]) -> Json:
        return VIEWS[path](space, dict(fields))

    kept = lru_cache(maxsize=32)(work_out)

    def view(path: str) -> Callable[[Request], Awaitable[Response]]:
        async def get(request: Request) -> Response:
            work = kept if path in _OF_THE_LOGS else work_out
            return await answer(lambda: work(path, frozenset(request.query_params.items())))

        return get

    async def train(request: Request) -> Response:
        order = await read_order(request, _MOST_BYTES)
        return await answer(lambda: clones.start_training(space, order))

    async def open_table(request: Request) -> Response:
        fields = dict(parse_qsl(str((await read_order(request, _MOST_BYTES)).get("query", ""))))

        def work() -> Json:
            with table.lock:
                # A reload keeps the session, unless clones have been trained since.
                if not table.session or opened != {"fields": fields, "clones": space.clones}:
                    opponents, game, drill = seat_table(space, fields)
                    first = secrets.randbits(64) if seed is None else seed
                    table.session = TableSession(NAME, opponents, game, first, log, drill=drill)
                    opened.update(fields=fields, clones=space.clones)
                return state(table.session)

        return await answer(work)

    routes = [
        *table.routes,
        Route("/api/table", open_table, methods=["POST"]),
        Route("/api/study/train", train, methods=["POST"]),
        *[Route(f"/api/study/{path}", view(path)) for path in VIEWS],
    ]
    return site({"/": "study.html", "/table": "table.html"}, routes)
