"""Reads a request's body, and stops as soon as it is too large or too slow."""

import asyncio
from typing import Final

from starlette.types import Receive, Scope

from midgard_contracts.errors import ProblemError
from midgard_contracts.wire import MAX_BODY_BYTES
from midgard_services.gateway.exchange import header

BODY_WAIT_S: Final = 15


async def read_body(scope: Scope, receive: Receive) -> bytes:
    if int(header(scope, b"content-length") or 0) > MAX_BODY_BYTES:
        raise _too_large()
    body = b""
    try:
        async with asyncio.timeout(BODY_WAIT_S):
            while (message := await receive())["type"] == "http.request":
                body += bytes(message.get("body", b""))
                if len(body) > MAX_BODY_BYTES:
                    raise _too_large()
                if not message.get("more_body"):
                    return body
    except TimeoutError:
        pass
    detail = f"The body did not arrive whole within {BODY_WAIT_S} s. Send it again."
    raise ProblemError("invalid_request", detail)


def _too_large() -> ProblemError:
    return ProblemError("too_large", f"The body is over {MAX_BODY_BYTES} bytes. Send less at once.")
