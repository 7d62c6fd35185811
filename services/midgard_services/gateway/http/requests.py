"""uvicorn's HTTP/1.1, with bounds on a request's size and on the time that it takes to come."""

import asyncio
from http import HTTPStatus
from typing import Any, Final, cast

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from midgard_contracts.errors import Problem, problem
from midgard_services.gateway.exchange import refuse
from midgard_services.gateway.http.connections import Connections
from midgard_services.gateway.http.corking import Corked

MAX_HEAD_BYTES: Final = 32 * 1024
MAX_PIPELINED: Final = 100
# The rest of a refused request is read and dropped, up to this much. Closing at once would reset
# the connection, and the client might never see the refusal.
MAX_DROPPED_BYTES: Final = 16 * 1024 * 1024

_HEAD_TOO_LARGE: Final = problem(
    "headers_too_large", f"The URL and headers are over {MAX_HEAD_BYTES} bytes. Send fewer."
)
_TOO_SLOW: Final = problem("request_timeout", "The request did not arrive in time. Send it again.")
_FULL: Final = problem("unavailable", "This gateway has no room for more connections.", 5)
_TOO_MANY: Final = problem("rate_limited", f"Over {MAX_PIPELINED} requests are pipelined.", 1)


class HttpProtocol(HttpToolsProtocol):
    def __init__(self, connections: Connections, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._all = connections
        self._settings = connections.settings
        self._is_mid_request = self._is_refused = self._offers_upgrade = False
        self._request_bytes = 0
        # Since the parser last gave a whole head or some body. It holds on to these bytes.
        self._held_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.transport = cast(asyncio.Transport, Corked(transport))
        if self._all.admit(self):
            self._all.wait(self, self._settings.request_wait_s)
        else:
            self._refuse(_FULL)
            self.transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._all.forget(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._request_bytes += len(data)
        self._held_bytes += len(data)
        if self._request_bytes > MAX_DROPPED_BYTES:
            self.transport.abort()
        while data and not self._is_refused:
            data = self._parse(data)
        if self._held_bytes > MAX_HEAD_BYTES:
            self._refuse(_HEAD_TOO_LARGE)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_mid_request = True
        self._all.wait(self, self._settings.request_wait_s)

    def on_headers_complete(self) -> None:
        self._held_bytes, self._offers_upgrade = 0, self.parser.should_upgrade()
        size = len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)
        if size > MAX_HEAD_BYTES:
            raise _RefusalError(_HEAD_TOO_LARGE)
        if len(self.pipeline) >= MAX_PIPELINED:
            raise _RefusalError(_TOO_MANY)
        if not self._offers_upgrade:
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._offers_upgrade:
            super().on_message_complete()
            self._is_mid_request, self._request_bytes = False, 0
            self._wait_if_idle()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._wait_if_idle()

    def timeout_keep_alive_handler(self) -> None:
        """`Connections` keeps all the deadlines."""

    def time_out(self) -> None:
        if self._is_mid_request:
            self._refuse(_TOO_SLOW)
        self.transport.close()

    def evict(self) -> None:
        self.transport.abort()

    @property
    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _wait_if_idle(self) -> None:
        if self._is_mid_request:
            return
        if self._is_answering or self.transport.is_closing():
            self._all.stop_waiting(self)
        else:
            self._all.wait(self, self._settings.keep_alive_s)

    def _parse(self, data: bytes) -> bytes:
        """Return what is left to parse."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as offer:
            return self._answer_offer(data[offer.args[0] :])
        except httptools.HttpParserError as error:
            if isinstance(cause := error.__context__, _RefusalError):
                self._refuse(cause.why)
            else:
                self._refuse(_malformed(str(cause or error)))
        return b""

    def _answer_offer(self, rest: bytes) -> bytes:
        """Take up an offer of WebSocket. Decline any other, such as `curl --http2` makes.

        The parser skips the body of a request that offers an upgrade. So a new parser is given the
        request again, without the offer.
        """
        method = self.parser.get_method()
        offers = [value.lower() for name, value in self.headers if name == b"upgrade"]
        if method == b"CONNECT":
            self._refuse(_malformed("this server is no proxy"))
        elif offers != [b"websocket"] or self._is_answering:
            version = self.parser.get_http_version().encode()
            lines = [b"%b: %b\r\n" % each for each in self.headers if each[0] != b"upgrade"]
            self.parser = httptools.HttpRequestParser(self)
            return b"%b %b HTTP/%b\r\n%b\r\n%b" % (method, self.url, version, b"".join(lines), rest)
        elif self._all.admits_stream():
            self._all.forget(self)
            self.scope["method"] = method.decode()
            self.handle_websocket_upgrade()
        else:
            self._refuse(_FULL)
        return b""

    def _refuse(self, why: Problem) -> None:
        """Answer outside the application, and take no more requests on this connection."""
        if self._is_refused:
            return
        self._is_refused = True
        # A refusal must not pass for the answer to an earlier request, or follow this one's.
        if self._is_answering or (
            self.cycle is not None and self.cycle.scope is self.scope and self._is_mid_request
        ):
            self.transport.close()
            return
        answer = refuse(why).with_header(b"connection", "close")
        status = f"HTTP/1.1 {why.status} {HTTPStatus(why.status).phrase}\r\n".encode()
        headers = b"".join(b"%b: %b\r\n" % header for header in answer.head())
        self.transport.write(b"%b%b\r\n%b" % (status, headers, answer.body))
        self.transport.write_eof()


class _RefusalError(Exception):
    """Stops the parser from within one of its callbacks."""

    def __init__(self, why: Problem) -> None:
        self.why = why


def _malformed(cause: str) -> Problem:
    return problem("invalid_request", f"This is not a valid HTTP/1.1 request: {cause[:100]}.")
