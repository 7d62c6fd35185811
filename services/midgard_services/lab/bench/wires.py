"""The load generator's two ways to send a command.

It shares the cores with what it measures, and a general client would take a good part of them.
So each of these only fills in a request's bytes and finds where the answer ends.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from typing import Final, NamedTuple, cast
from urllib.parse import urlsplit

import msgspec
from httptools import HttpResponseParser

from midgard_contracts.wire import Reply, commands_subject
from midgard_services.lab.bench.result import BenchError
from midgard_services.lab.bench.workload import WORLD, Move

_decode_reply: Final = msgspec.json.Decoder(Reply).decode


class Answer(NamedTuple):
    status: int
    body: bytes


# Sends a move with a token.
Wire = Callable[[Move, str], asyncio.Future[Answer]]


class _Nats(asyncio.Protocol):
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._numbers = count()
        self._asked: dict[int, asyncio.Future[Answer]] = {}
        self._unsent: list[bytes] = []
        self._unread = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def send(self, move: Move, token: str) -> asyncio.Future[Answer]:
        number, subject = next(self._numbers), commands_subject(WORLD, move.service).encode()
        data = b'{"token":"%b","key":"%b","body":%b}' % (
            token.encode(),
            move.key.encode(),
            move.body,
        )
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent.append(b"PUB %b load.%d %d\r\n%b\r\n" % (subject, number, len(data), data))
        answer = self._asked[number] = self._loop.create_future()
        return answer

    def _flush(self) -> None:
        self._transport.write(b"".join(self._unsent))
        self._unsent.clear()

    def data_received(self, data: bytes) -> None:
        data, start = self._unread + data, 0
        while (end := data.find(b"\r\n", start)) >= 0:
            words = data[start:end].split()
            if words[0] == b"MSG":
                body, end = end + 2, end + 2 + int(words[-1])
                if end + 2 > len(data):
                    break
                answer = self._asked.pop(int(words[1].removeprefix(b"load.")), None)
                if answer and not answer.done():
                    reply = _decode_reply(data[body:end])
                    answer.set_result(Answer(reply.status, bytes(reply.body)))
            elif words[0] == b"PING":
                self._transport.write(b"PONG\r\n")
            start = end + 2
        self._unread = data[start:]

    def connection_lost(self, exc: Exception | None) -> None:
        for answer in self._asked.values():
            if not answer.done():
                answer.set_exception(BenchError("The broker closed the load's connection."))


@asynccontextmanager
async def nats_wire(url: str) -> AsyncIterator[Wire]:
    """To a private broker, with one such wire at a time."""
    parts = urlsplit(url)
    loop = asyncio.get_running_loop()
    transport, nats = await loop.create_connection(_Nats, str(parts.hostname), parts.port or 0)
    greeting = {"user": parts.username, "pass": parts.password, "verbose": False}
    transport.write(b"CONNECT %b\r\nSUB load.* 1\r\n" % msgspec.json.encode(greeting))
    try:
        yield nats.send
    finally:
        transport.close()


class _Connection(asyncio.Protocol):
    """It is among the `idle` whenever it is open and awaits no answer."""

    def __init__(self, idle: list["_Connection"]) -> None:
        self._idle = idle
        self._parser = HttpResponseParser(self)
        self._body = b""
        self._answer: asyncio.Future[Answer] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def ask(self, request: bytes, answer: asyncio.Future[Answer]) -> None:
        self._answer, self._body = answer, b""
        self.transport.write(request)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, part: bytes) -> None:
        self._body += part

    def on_message_complete(self) -> None:
        self._idle.append(self)
        if self._answer and not self._answer.done():
            self._answer.set_result(Answer(self._parser.get_status_code(), self._body))

    def connection_lost(self, exc: Exception | None) -> None:
        if self in self._idle:
            self._idle.remove(self)
        if self._answer and not self._answer.done():
            self._answer.set_exception(BenchError("The gateway closed a connection unanswered."))


class Http:
    """Requests under the world's path, on as many kept connections as are in use at once."""

    def __init__(self, address: str, tasks: asyncio.TaskGroup) -> None:
        self._address = urlsplit(address)
        self._tasks = tasks
        self._loop = asyncio.get_running_loop()
        self._idle: list[_Connection] = []
        self._opened: list[_Connection] = []

    def send(self, move: Move, token: str) -> asyncio.Future[Answer]:
        return self.ask("POST", "/commands", token, f"Idempotency-Key: {move.key}\r\n", move.body)

    def ask(
        self, method: str, path: str, token: str, headers: str = "", body: bytes = b""
    ) -> asyncio.Future[Answer]:
        request = (
            f"{method} /v1/worlds/{WORLD}{path} HTTP/1.1\r\nHost: bench\r\n{headers}"
            f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n"
        ).encode() + body
        answer: asyncio.Future[Answer] = self._loop.create_future()
        if self._idle:
            self._idle.pop().ask(request, answer)
        else:
            self._tasks.create_task(self._ask_anew(request, answer))
        return answer

    async def _ask_anew(self, request: bytes, answer: asyncio.Future[Answer]) -> None:
        _, connection = await self._loop.create_connection(
            lambda: _Connection(self._idle), str(self._address.hostname), self._address.port or 0
        )
        self._opened.append(connection)
        connection.ask(request, answer)

    def close(self) -> None:
        for connection in self._opened:
            connection.transport.close()


@asynccontextmanager
async def http_wire(address: str) -> AsyncIterator[Http]:
    async with asyncio.TaskGroup() as tasks:
        http = Http(address, tasks)
        try:
            yield http
        finally:
            http.close()
