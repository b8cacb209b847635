"""The table's web application. It answers only its own page, on this machine."""

import json
import re
from collections.abc import Awaitable, Callable
from importlib import resources
from threading import Lock
from typing import Any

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
from ..messages import warn
from .review import review
from .state import Json, state
from .table_session import TableSession

MOST_BYTES = 1024
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_FILES = {
    "/": ("table.html", "text/html"),
    "/table.css": ("table.css", "text/css"),
    **{f"/{name}.js": (f"{name}.js", "text/javascript") for name in ("table", "felt", "review", "parts")},
}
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


async def _order(request: Request) -> Json:
    """The small JSON object that a request holds."""
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send JSON.")
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_BYTES:
                raise HTTPException(413, f"Send at most {MOST_BYTES} bytes.")
        order = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        order = None
    if not isinstance(order, dict):
        raise HTTPException(400, "Send a JSON object.")
    return order


def _act(session: TableSession, order: Json) -> Json:
    dealt = session.current
    # An order from a second tab, or a double click, is for a decision that has passed: it only catches up.
    if (
        dealt
        and not session.fault
        and (order.get("sitting"), order.get("hand")) == (session.id, dealt.number)
    ):
        if order.get("kind") == "next":
            if session.over:
                session.next_hand()
        elif not session.over and order.get("turn") == len(dealt.steps):
            kind, total = order.get("kind", ""), order.get("to") if order.get("kind") == "raise" else 0
            if type(total) is not int or not dealt.deal.view().is_legal(move := Move(kind, total)):
                raise HTTPException(400, "That is not a legal move.")
            session.act(move)
        if session.fault:
            warn(f"{session.fault}; the table has stopped")
    return state(session)


def _review(session: TableSession, number: str) -> Json:
    for dealt in session.finished:
        if str(dealt.number) == number:
            return review(dealt)
    raise HTTPException(404, "Only a hand that is over can be reviewed.")


def application(session: TableSession) -> Starlette:
    lock = Lock()

    async def answer(work: Callable[..., Json], *arguments: Any) -> Response:
        def in_turn() -> str:
            with lock:
                return json.dumps(work(session, *arguments))

        return Response(await run_in_threadpool(in_turn), headers=_HEADERS, media_type="application/json")

    async def get_state(request: Request) -> Response:
        return await answer(state)

    async def post_move(request: Request) -> Response:
        return await answer(_act, await _order(request))

    async def get_review(request: Request) -> Response:
        return await answer(_review, request.path_params["number"])

    def file(name: str, media_type: str) -> Callable[[Request], Awaitable[Response]]:
        content = resources.files(str(__package__)).joinpath("static", name).read_bytes()

        async def get(request: Request) -> Response:
            return Response(content, headers=_HEADERS, media_type=media_type)

        return get

    routes = [
        Route("/api/state", get_state),
        Route("/api/move", post_move, methods=["POST"]),
        Route("/api/review/{number}", get_review),
        *[Route(path, file(*served)) for path, served in _FILES.items()],
    ]
    return Starlette(routes=routes, middleware=[Middleware(_guarded)])
