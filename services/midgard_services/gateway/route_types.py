"""What a route declares. The server and the published schemas are both made from it."""

from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Final, Literal

from msgspec import Struct
from starlette.websockets import WebSocket

from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call

# "anyone": a token is ignored. "viewer": none is needed, but one that is sent must be valid.
# "token": any valid one. "owner": a player's own, and not a sitter's. "moderator" and "operator":
# that of someone who acts in this role.
Access = Literal["anyone", "viewer", "token", "owner", "moderator", "operator"]

W: Final = "/v1/worlds/{world}"


@dataclass(frozen=True)
class Route:
    """`query` holds the path's parameters too, but for `world`. Its handler decodes `body`."""

    method: Literal["GET", "POST", "PUT", "DELETE"]
    path: str
    access: Access
    handler: Callable[[Gateway, Call], Awaitable[Answer]]
    summary: str
    _: KW_ONLY
    query: type[Struct] | None = None
    body: Any = None
    response: Any = None


@dataclass(frozen=True)
class SocketRoute:
    """Its handler checks a ticket, since a browser cannot put a token on a WebSocket.

    The server sends `frames`, and `takes` is the message that a client may send.
    """

    path: str
    handler: Callable[[Gateway, Call, WebSocket], Awaitable[None]]
    summary: str
    _: KW_ONLY
    query: type[Struct]
    frames: Any
    takes: type[Struct] | None = None
