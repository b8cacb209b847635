"""The web application's frame, and the table's routes. It answers only its own pages, on this machine."""

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from importlib import resources
from pathlib import PurePath
from threading import Lock

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ...engine import Move
from ...schema import UsageError
from ..messages import warn
from .frames import Json
from .review import review, values
from .state import state
from .table_session import TableHand, TableSession

MOST_BYTES = 1024
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_ENCODER = msgspec.json.Encoder(enc_hook=lambda array: array.tolist(), decimal_format="number")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(headers: Headers, path: str) -> str | None:
    """The host check stops a name that was pointed at this machine; the origin check stops other pages."""
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return "This table answers only at 127.0.0.1 or localhost."
    foreign = path.startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "This table answers only its own page."
    return None


def _guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (reason := _refusal(Headers(scope=scope), scope["path"])):
            await PlainTextResponse(reason, 403, _HEADERS)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guard


async def read_order(request: Request, most_bytes: int = MOST_BYTES) -> Json:
    """The small JSON object that a request holds."""
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send JSON.")
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > most_bytes:
                raise HTTPException(413, f"Send at most {most_bytes} bytes.")
        order = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        order = None
    if not isinstance(order, dict):
        raise HTTPException(400, "Send a JSON object.")
    return order


async def answer(work: Callable[[], Json], headers: dict[str, str] | None = None) -> Response:
    """Do the work in a thread. What the user asked wrongly is an answer too, under `error`."""

    def encoded() -> bytes:
        try:
            return _ENCODER.encode(work())
        except UsageError as error:
            return _ENCODER.encode({"error": str(error)})

    body = await run_in_threadpool(encoded)
    return Response(body, headers=_HEADERS | (headers or {}), media_type="application/json")


class TableRoutes:
    """The routes of whichever table is open."""

    def __init__(self, session: TableSession | None = None) -> None:
        self.session = session
        self.lock = Lock()
        self._valuing = Lock()
        """Values take long, and only read finished hands, so play goes on meanwhile."""

    def _open(self) -> TableSession:
        if self.session is None:
            raise HTTPException(404, "No table is open. Reload this page.")
        return self.session

    def _finished(self, number: str) -> TableHand:
        for dealt in self._open().finished:
            if str(dealt.number) == number:
                return dealt
        raise HTTPException(404, "Only a hand that is over can be reviewed.")

    async def state(self, request: Request) -> Response:
        def work() -> Json:
            with self.lock:
                return state(self._open())

        return await answer(work)

    async def move(self, request: Request) -> Response:
        order, headers = await read_order(request), {}

        def work() -> Json:
            with self.lock:
                if not _act(self._open(), order):
                    headers["X-Stale-Order"] = "1"
                return state(self._open())

        return await answer(work, headers)

    async def review(self, request: Request) -> Response:
        def work() -> Json:
            with self.lock:
                return review(self._finished(request.path_params["number"]))

        return await answer(work)

    async def values(self, request: Request) -> Response:
        def work() -> Json:
            with self.lock:
                session, dealt = self._open(), self._finished(request.path_params["number"])
            with self._valuing:
                return values(dealt, session.mistakes)

        return await answer(work)

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/api/state", self.state),
            Route("/api/move", self.move, methods=["POST"]),
            Route("/api/review/{number}", self.review),
            Route("/api/values/{number}", self.values),
        ]


def _act(session: TableSession, order: Json) -> bool:
    """Carry out an order. One for a decision that has passed, as from a second tab, gives False."""
    dealt, kind = session.current, order.get("kind", "")
    if not dealt or session.fault or (order.get("sitting"), order.get("hand")) != (session.id, dealt.number):
        return False
    if kind == "next" and session.over:
        session.next_hand()
    elif kind != "next" and not session.over and order.get("turn") == len(dealt.steps):
        total = order.get("to") if kind == "raise" else 0
        if type(total) is not int or not dealt.deal.view().is_legal(move := Move(kind, total)):
            raise HTTPException(400, "That is not a legal move.")
        session.act(move)
    else:
        return False
    if session.fault:
        warn(f"{session.fault}; the table has stopped")
    return True


def site(pages: dict[str, str], routes: Sequence[Route]) -> Starlette:
    """An application of these routes, the HTML `pages` by their paths, and every script and style sheet."""
    static = resources.files(str(__package__)).joinpath("static")

    def file(name: str) -> Callable[[Request], Awaitable[Response]]:
        content, media_type = static.joinpath(name).read_bytes(), _MEDIA_TYPES[PurePath(name).suffix]

        async def get(request: Request) -> Response:
            return Response(content, headers=_HEADERS, media_type=media_type)

        return get

    files = pages | {
        f"/{one.name}": one.name for one in static.iterdir() if one.name.endswith((".js", ".css"))
    }
    served = [Route(path, file(name)) for path, name in files.items()]
    return Starlette(routes=[*routes, *served], middleware=[Middleware(_guarded)])


def application(session: TableSession) -> Starlette:
    """The table alone."""
    return site({"/": "table.html"}, TableRoutes(session).routes)
