"""The gateway's socket, bound before anything else starts so that a clash shows at once."""

import errno
import socket
from typing import Final

BACKLOG: Final = 4_096
_UNACKNOWLEDGED_MS: Final = 60_000
_MAX_PORT: Final = 65_535


class GatewayError(Exception):
    """The gateway cannot start. The message says why and what to do."""


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free port."""
    if not 0 <= port <= _MAX_PORT:
        raise GatewayError(f"There is no port {port}. Choose one from 0 to {_MAX_PORT}.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise GatewayError(
                f"Port {port} on {host} is in use. Stop what holds it, or choose another --port."
            ) from None
        raise GatewayError(f"Cannot listen on {host}, port {port}: {error}.") from None
    # Connections inherit both options. Without the second, a peer that never reads would keep its
    # socket open for good, since a close waits for the unsent bytes.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNACKNOWLEDGED_MS)
    return listener
