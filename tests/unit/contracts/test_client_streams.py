"""Where a client's stream starts, and how long it goes on trying, against a scripted server."""

import asyncio
import json
from contextlib import aclosing
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from websockets.asyncio.server import serve

from midgard_contracts.client import Client, NoAnswerError, ResyncError, line

OFFERS = {"as_of_ms": 0, "offers": [], "next_offset": None}


class Server:
    """Record n has the jobs 10n, 10n + 1 and 10n + 2. `end` is the last record."""

    def __init__(self):
        self.end, self.oldest, self.away_for, self.opened = 0, 0, 0, []

    def record(self, position):
        jobs = range(10 * position, 10 * position + 3)
        events = [{"type": "build_ended", "player": 1, "village": 2, "job": job} for job in jobs]
        return {"epoch": 1, "position": position, "at_ms": -position, "hash": "", "events": events}

    def answer(self, request):
        if self.away_for:
            self.away_for -= 1
            raise httpx.ConnectError("")
        if request.url.path.endswith("commands"):
            self.end += 1
            return httpx.Response(200, json=self.record(self.end))
        view = {"epoch": 1, "position": self.end, **OFFERS}
        return httpx.Response(200, json=view | {"ticket": "t", "expires_at": ""})

    async def speak(self, socket):
        [after] = parse_qs(urlsplit(socket.request.path).query)["after"]
        self.opened.append(after := int(after.rpartition("-")[2]))
        if after < self.oldest:
            await socket.send(
                json.dumps({"type": "error", "code": "resync_required", "detail": ""})
            )
        for position in range(after + 1, self.end + 1):
            frame = {"type": "record", "cursor": f"1-{position}", **self.record(position)}
            await socket.send(json.dumps(frame))
        await socket.wait_closed()

    def client(self, **options):
        http = httpx.AsyncClient(transport=httpx.MockTransport(self.answer), trust_env=False)
        return Client(self.address, "token", http=http, **options)


@pytest.fixture
async def server():
    scripted = Server()
    async with serve(scripted.speak, "127.0.0.1", 0) as listening:
        scripted.address = f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        yield scripted


async def first(stream):
    async with aclosing(stream), asyncio.timeout(60):
        return await anext(stream)


async def jobs(game, count):
    return [(await first(game.events())).job for _ in range(count)]


async def test_a_new_iterator_for_each_event_drops_nothing_and_connects_once_a_record(server):
    game, server.end = server.client(), 1
    await game.offers()
    server.end = 3
    assert await jobs(game, 2) == [20, 21]
    await game.join_world()
    await game.offers()
    assert await jobs(game, 7) == [22, 30, 31, 32, 40, 41, 42]
    assert server.opened == [1, 2, 3]


async def test_the_first_stream_has_what_a_receipt_passed_over_but_not_the_receipt(server):
    game, server.end = server.client(), 1
    await game.offers()
    server.end = 2
    await game.join_world()
    server.end = 4
    await game.offers()
    assert await jobs(game, 4) == [20, 21, 22, 40]


async def test_an_entrys_cursor_resumes_in_the_middle_of_a_record(server):
    server.end, after, found = 2, 0, []
    for _ in range(6):
        entry = await first(server.client().entries(after))
        found.append((entry.position, entry.index, entry.at_ms, entry.event.job))
        after = entry.cursor
    assert found == [(n, i, -n, 10 * n + i) for n in (1, 2) for i in range(3)]


async def test_a_start_that_is_too_old_is_an_error_until_the_views_are_read_again(server):
    game, server.end = server.client(), 1
    await first(game.stream(0))
    server.end = server.oldest = 5
    with pytest.raises(ResyncError):
        await first(game.events())
    await game.offers()
    server.end = 6
    assert await jobs(game, 1) == [60]


async def test_a_stream_outlasts_a_requests_patience_unless_the_caller_set_one(server, monkeypatch):
    monkeypatch.setattr(line, "PATIENCE_S", 0)
    monkeypatch.setattr(line, "_FIRST_PAUSE_S", 0.001)
    server.end, server.away_for = 1, 6
    with pytest.raises(NoAnswerError):
        await server.client().join_world()
    with pytest.raises(NoAnswerError):
        await first(server.client(patience_s=0).events(0))
    assert (await first(server.client().events(0))).job == 10
