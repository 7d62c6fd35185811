"""The ASGI application: it checks each request against its route, and answers errors as problems.

The checks run in one order: the token, the world, the parameters, the body.
"""

from collections.abc import Iterable
from typing import Final

import structlog
from starlette import routing
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_services.gateway.body import read_body
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, header, no_token, refuse
from midgard_services.gateway.parameters import Parameters
from midgard_services.gateway.route_types import Route, SocketRoute
from midgard_services.gateway.routes import PAGE_ROUTES, ROUTES, SOCKET_ROUTES

_RESPONSE: Final = {"http": "http.response", "websocket": "websocket.http.response"}

logger = structlog.get_logger()


def build_app(gateway: Gateway) -> ASGIApp:
    routes = (*ROUTES, *PAGE_ROUTES)
    paths = dict.fromkeys(route.path for route in routes)
    resources = [
        routing.Route(path, _Resource(gateway, (route for route in routes if route.path == path)))
        for path in paths
    ]
    sockets = [routing.WebSocketRoute(r.path, _Socket(gateway, r)) for r in SOCKET_ROUTES]
    return routing.Router([*resources, *sockets], redirect_slashes=False, default=_no_such_route)


class _Resource:
    """The routes of one path."""

    def __init__(self, gateway: Gateway, routes: Iterable[Route]) -> None:
        self._gateway = gateway
        self._routes: dict[str, tuple[Route, Parameters | None]] = {
            route.method: (route, Parameters(route.query) if route.query else None)
            for route in routes
        }
        if "GET" in self._routes:
            self._routes["HEAD"] = self._routes["GET"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            answer = await self._answer(scope, receive)
        except Exception as error:
            answer = refuse(_problem_of(error, scope))
        await _send(answer, scope, send)

    async def _answer(self, scope: Scope, receive: Receive) -> Answer:
        if scope["method"] not in self._routes:
            allowed = ", ".join(self._routes)
            detail = f"This path does not take {scope['method']}. Use {allowed}."
            return refuse(problem("method_not_allowed", detail)).with_header(b"allow", allowed)
        route, parameters = self._routes[scope["method"]]
        call, tokens = Call(scope), self._gateway.tokens
        if route.access != "anyone" and (token := _bearer(scope)):
            call.token, call.identity = token, tokens.known(token) or await tokens.identify(token)
        elif route.access not in ("anyone", "viewer"):
            raise no_token()
        if route.access == "owner":
            call.caller.require_owner("This route")
        elif route.access in ("moderator", "operator"):
            call.caller.require(route.access, "This route")
        if call.identity:
            self._gateway.visits.note(call.identity.person, scope)
        call.world = _world(self._gateway, scope)
        if call.world and route.method == "GET":
            self._gateway.throttle.view(scope, call.identity)
        if parameters:
            call.query = parameters.read(scope["query_string"], scope["path_params"])
        if route.body:
            call.body = await read_body(scope, receive)
            self._gateway.throttle.body(scope, call.identity, len(call.body))
        return await route.handler(self._gateway, call)


class _Socket:
    """An error that reaches here refuses the handshake. After that, the handler tells its own."""

    def __init__(self, gateway: Gateway, route: SocketRoute) -> None:
        self._gateway = gateway
        self._handler = route.handler
        self._parameters = Parameters(route.query)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            call = Call(scope, world=_world(self._gateway, scope))
            call.query = self._parameters.read(scope["query_string"], scope["path_params"])
            await self._handler(self._gateway, call, WebSocket(scope, receive, send))
        except ProblemError as error:
            await _send(refuse(error.problem), scope, send)


async def _no_such_route(scope: Scope, receive: Receive, send: Send) -> None:
    kind = "WebSocket" if scope["type"] == "websocket" else "HTTP"
    detail = f"There is no {kind} route {quoted(scope['path'])}. GET /v1 lists the routes."
    await _send(refuse(problem("not_found", detail)), scope, send)


def _bearer(scope: Scope) -> str:
    scheme, _, token = (header(scope, b"authorization") or "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _world(gateway: Gateway, scope: Scope) -> str:
    name: str = scope["path_params"].get("world", "")
    if name and gateway.worlds.get(name) is None:
        detail = f"There is no world {quoted(name)}. GET /v1/worlds lists the worlds."
        detail += " Retired ones are in GET /v1/hall-of-fame."
        raise ProblemError("not_found", detail)
    return name


def _problem_of(error: Exception, scope: Scope) -> Problem:
    if isinstance(error, ProblemError):
        return error.problem
    logger.exception("request_failed", method=scope["method"], route=scope["route"].path)
    return problem("failed", "The request failed. The server's log says why.")


async def _send(answer: Answer, scope: Scope, send: Send) -> None:
    response = _RESPONSE[scope["type"]]
    await send({"type": f"{response}.start", "status": answer.status, "headers": answer.head()})
    if answer.pieces:
        async for piece in answer.pieces:
            await send({"type": f"{response}.body", "body": piece, "more_body": True})
    await send({"type": f"{response}.body", "body": answer.body})
