"""The HTTP server that answers RoboPoker's dealer, with several agents on one address."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from ....engine import Event
from ....engine.view import CALL
from ...loading import Recipe
from ..fault_tolerant import FaultTolerantAgent, Warn
from .requests import BadRequest, Request, read_request

LARGEST_REQUEST = 65_536
_MOST_PLAYERS = 100


class _Player:
    """The agent that plays under one name. Each request repeats the hand so far, and it hears what is new."""

    def __init__(self, agent: FaultTolerantAgent) -> None:
        self._agent = agent
        self._heard: list[Event] = []

    def answer(self, request: Request) -> str:
        if not (view := request.view):
            return request.word(CALL)
        self._agent.where = f"playing as {request.name} with {' '.join(view.cards)}"
        known = len(self._heard) if request.events[: len(self._heard)] == self._heard else 0
        for event in request.events[known:]:
            self._agent.hear(event)
        self._heard = request.events
        return request.word(self._agent.move(view))


def robopoker_app(agents: Sequence[Recipe], seed: int, warn: Warn) -> Starlette:
    """A request's `name` picks the agent. A lone agent answers to every name."""
    named = {recipe.name: recipe for recipe in agents}

    @lru_cache(_MOST_PLAYERS)
    def player(name: str) -> _Player:
        return _Player(
            FaultTolerantAgent(named.get(name, agents[0]), Random(f"{seed} {name}").getrandbits(64), warn)
        )

    def refuse(status: int, reason: str) -> PlainTextResponse:
        warn(f"a request was refused: {reason}")
        return PlainTextResponse(f"error: {reason}\n", status)

    async def answer(http: HttpRequest) -> PlainTextResponse:
        if http.method != "POST":
            return PlainTextResponse(
                f"error: POST a RoboPoker request here, for {' or '.join(named)}\n", 405, {"Allow": "POST"}
            )
        body = b""
        try:
            async for piece in http.stream():
                body += piece
                if len(body) > LARGEST_REQUEST:
                    return refuse(413, f"a request may have at most {LARGEST_REQUEST:,} bytes")
            request = read_request(body)
        except (BadRequest, ClientDisconnect) as error:
            return refuse(400, str(error) or "the request was cut short")
        if request.name not in named and len(named) > 1:
            return refuse(
                404, f"no agent is called {request.name!r:.60}: the names here are {', '.join(named)}"
            )
        return PlainTextResponse(player(request.name).answer(request))

    return Starlette(routes=[Route("/{path:path}", answer, methods=["GET", "POST"])])
