"""The client against scripted answers: of a server in trouble, and of a newer one."""

import asyncio
import json

import httpx
import msgspec
import pytest
from websockets.asyncio.server import serve

from midgard_contracts.client import Client, ClientError, NoAnswerError, line
from midgard_contracts.errors import problem
from midgard_contracts.events.villages import BuildEnded
from midgard_contracts.ruleset.files import load_ruleset

VIEW = {"epoch": 1, "position": 7, "as_of_ms": 0}
KNOWN = {"type": "build_ended", "player": 1, "village": 2, "job": 3, "cheers": 4}
UNKNOWN = {"type": "dragon_woke", "lair": [1, 2]}
RECEIPT = {"epoch": 1, "position": 7, "at_ms": 0, "hash": "", "events": [UNKNOWN, KNOWN], "new": 1}


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(line, "_FIRST_PAUSE_S", 0.001)


def trouble(code, retry_after_s=None):
    why = problem(code, "Trouble.", retry_after_s)
    return httpx.Response(why.status, content=msgspec.json.encode(why))


def scripted(*answers, address="http://127.0.0.1", **options):
    """A client that gets these answers, and the last for ever after; and its requests."""
    asked = []

    def answer(request):
        asked.append(request)
        given = answers[min(len(asked), len(answers)) - 1]
        if isinstance(given, Exception):
            raise given
        return httpx.Response(200, json=given) if isinstance(given, dict) else given

    http = httpx.AsyncClient(transport=httpx.MockTransport(answer), trust_env=False)
    return Client(address, "token", http=http, **options), asked


async def test_a_command_keeps_its_key_through_every_trouble_and_the_next_has_another():
    troubles = [trouble(code) for code in ("pending", "rate_limited", "unavailable")]
    game, asked = scripted(*troubles, httpx.ReadTimeout(""), httpx.Response(502), RECEIPT)
    await game.join_world()
    await game.join_world()

    *first, second = [request.headers["Idempotency-Key"] for request in asked]
    assert (len(first), len(set(first))) == (6, 1)
    assert second not in first


async def test_patience_ends_with_the_key_and_heeds_retry_after():
    game, asked = scripted(trouble("unavailable", retry_after_s=61))
    with pytest.raises(NoAnswerError, match="unavailable: Trouble") as raised:
        await game.join_world()
    assert [raised.value.key] == [request.headers["Idempotency-Key"] for request in asked]

    with pytest.raises(NoAnswerError, match="ConnectError"):
        await scripted(httpx.ConnectError(""), patience_s=0.02)[0].me()


async def test_what_has_no_key_is_repeated_only_if_it_had_no_effect():
    game, asked = scripted(httpx.ConnectError(""), trouble("rate_limited"), httpx.ReadTimeout(""))
    with pytest.raises(NoAnswerError, match="not safe"):
        await game.post_notice(1, "Muster")
    assert len(asked) == 3


async def test_views_wait_for_the_last_receipt_until_a_restore_takes_it_away():
    offers = {"offers": [], "next_offset": None}
    restored = VIEW | {"epoch": 2, "position": 4}
    game, asked = scripted(RECEIPT, VIEW | offers, trouble("unavailable"), restored | offers)
    await game.join_world()
    await game.offers()
    await game.offers()

    assert [each.url.params.get("min_position") for each in asked[1:]] == ["7", "7", None, "4"]


async def test_a_newer_servers_events_fields_and_words_are_borne():
    reports = [{"position": 1, "at_ms": 0, "type": e["type"], "event": e} for e in (UNKNOWN, KNOWN)]
    cell = {"x": 0, "y": 0, "kind": "volcano", "zone": "inner", "reserved": False, "heat": 9}
    rules = load_ruleset("midgard")
    newer_rules = json.loads(msgspec.json.encode(rules)) | {"weather": {}}
    game, _ = scripted(
        RECEIPT,
        VIEW | {"reports": reports, "next_offset": None},
        VIEW | {"cells": [cell]},
        VIEW | {"ruleset": newer_rules},
    )

    assert (await game.join_world()).events == [BuildEnded(1, 2, 3)]
    assert [report.event for report in (await game.reports()).reports] == [BuildEnded(1, 2, 3)]
    assert (await game.map()).cells[0].kind == "volcano"
    assert (await game.ruleset()).ruleset == rules


async def test_a_newer_servers_frames_are_passed_over_and_a_slow_reader_resumes():
    paths = []

    async def speak(socket):
        paths.append(socket.request.path)
        record = RECEIPT | {"type": "record", "cursor": f"1-{len(paths)}"}
        slow = {"type": "error", "code": "slow_reader", "detail": ""}
        for frame in ({"type": "omen"}, record, slow):
            await socket.send(json.dumps(frame))

    async with serve(speak, "127.0.0.1", 0) as server:
        address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        events = scripted({"ticket": "t", "expires_at": ""}, address=address)[0].events(after=0)
        async with asyncio.timeout(60):
            assert [await anext(events), await anext(events)] == [BuildEnded(1, 2, 3)] * 2
        await events.aclose()

    assert [path.partition("after=")[2] for path in paths] == ["0", "1-1"]


@pytest.mark.parametrize("body", ["<html>", "{}", json.dumps(VIEW | {"cells": 3})])
async def test_an_answer_that_is_not_midgards_is_named(body):
    with pytest.raises(ClientError, match="not one of Midgard's"):
        await scripted(httpx.Response(200, text=body))[0].map()
