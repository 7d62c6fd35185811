import asyncio
import json
import socket as sockets

import pytest
from websockets.exceptions import InvalidStatus

from midgard_services.gateway.stream import hub
from midgard_services.infra.worlds import WorldCard, post_card
from tests.support.lone_gateway import (
    bearer,
    ending,
    next_frame,
    records_until,
    staged,
    until_closed,
)
from tests.support.scripted_log import RULES, SALT, SEED

ATTACKER, DEFENDER, BYSTANDER = 1, 2, 3


@pytest.fixture
async def stage(nats_url):
    async with staged(nats_url) as stage:
        for player in (ATTACKER, DEFENDER, BYSTANDER):
            stage.log.join(player, player, 7)
        await stage.store()
        yield stage


def battle(stage):
    return stage.log.battle(ATTACKER, DEFENDER, survivors={})


async def refusal(opening):
    with pytest.raises(InvalidStatus) as refused:
        await opening
    response = refused.value.response
    return response.status_code, json.loads(response.body)["code"]


def positions(frames):
    return [frame["position"] for frame in frames if frame["type"] == "record"]


async def test_each_sees_their_own_part_live_and_again_from_the_log(stage):
    await stage.tokens.install_operator("odin", "the-operators-token")
    tokens = [await stage.token(player) for player in (ATTACKER, DEFENDER, BYSTANDER)]
    tokens.append("the-operators-token")
    async with stage.gateway() as gateway:
        streams = [await gateway.stream(token) for token in tokens]
        fought, joined = battle(stage), stage.log.join(4, 4, 7)
        await stage.store()
        live = [await records_until(stream, joined) for stream in streams]
        streams = [await gateway.stream(token, f"1-{fought - 1}") for token in tokens]
        again = [await records_until(stream, joined) for stream in streams]
        whole = await records_until(await gateway.stream(tokens[-1], after=0), joined)

    attacker, defender, bystander, operator = live
    assert positions(attacker) == positions(defender) == positions(operator) == [fought, joined]
    assert positions(bystander) == [joined]
    assert attacker[0]["events"][0].get("defenders") is None
    assert defender[0]["events"][0]["defenders"]
    assert "economy_changed" in json.dumps(operator)
    assert "economy_changed" not in json.dumps([attacker, defender, bystander])
    assert again == live
    assert positions(whole) == list(range(2, joined + 1))
    assert not [secret for secret in (SEED, SALT) if secret in json.dumps(whole)]


async def test_a_cursor_resumes_on_any_copy_with_no_gap_or_repeat_while_the_log_grows(stage):
    token, start = await stage.token(ATTACKER), stage.log.world.position
    last = start + 600

    async def write():
        while stage.log.world.position < last:
            for _ in range(3):
                battle(stage)
            await stage.store()

    async with (
        stage.gateway(heartbeat_s=0.01, rate_limit=False) as first,
        stage.gateway(heartbeat_s=0.01, rate_limit=False) as second,
    ):
        writing, frames = asyncio.create_task(write()), [{"cursor": start, "position": start}]
        while frames[-1]["position"] < last:
            first, second = second, first
            ticket = await first.ticket(token)
            stream = await second.stream(ticket=ticket, after=frames[-1]["cursor"], max_queue=None)
            frames += [await next_frame(stream) for _ in range(25)]
            await stream.close()
        await writing

    assert positions(frames[1:]) == list(range(start + 1, last + 1))


async def test_heartbeats_move_the_cursor_past_what_is_hidden(stage):
    async with stage.gateway(heartbeat_s=0.02) as gateway:
        stream = await gateway.stream(await stage.token(BYSTANDER))
        first = await next_frame(stream)
        fought = battle(stage)
        await stage.store()

        assert first == {"type": "heartbeat", "cursor": "1-4", "epoch": 1, "position": 4}
        assert await records_until(stream, fought) == []


async def test_a_cursor_that_cannot_resume_is_told_why(stage):
    token = await stage.token(ATTACKER)
    async with stage.gateway(max_catch_up=2) as gateway:
        assert positions(await records_until(await gateway.stream(token, 2), 4)) == [3, 4]
        assert await ending(await gateway.stream(token, "1-1")) == (4409, "resync_required")
        assert await ending(await gateway.stream(token, "2-4")) == (4409, "history_changed")
        assert await ending(await gateway.stream(token, "1-5")) == (4409, "history_changed")
        assert await refusal(gateway.stream(token, "soon")) == (400, "invalid_request")


async def test_a_restore_ends_open_streams_and_old_cursors(stage):
    token = await stage.token(ATTACKER)
    async with stage.gateway(heartbeat_s=0.02) as gateway:
        stream = await gateway.stream(token)
        await post_card(stage.bus, WorldCard("main", 2, RULES))

        assert await ending(stream) == (4409, "history_changed")
        assert await ending(await gateway.stream(token, "1-4")) == (4409, "history_changed")
        assert (await next_frame(await gateway.stream(token, 3)))["cursor"] == "2-4"


async def test_a_stream_needs_an_unused_ticket_of_a_live_token(stage):
    token = await stage.token(ATTACKER)
    async with stage.gateway() as gateway:
        used, outlived = await gateway.ticket(token), await gateway.ticket(token)
        await gateway.stream(ticket=used)
        for ticket in (used, "", token):
            assert await refusal(gateway.stream(ticket=ticket)) == (401, "unauthenticated")
        await gateway.http.delete("/v1/tokens", headers=bearer(token))
        assert await refusal(gateway.stream(ticket=outlived)) == (401, "unauthenticated")


async def test_a_stream_closes_when_its_token_ends(stage):
    revoked, kept = await stage.token(ATTACKER), await stage.token(ATTACKER)
    async with stage.gateway() as gateway, stage.gateway() as other:
        streams = {token: await gateway.stream(token) for token in (revoked, kept)}
        brief = await gateway.stream(await stage.token(DEFENDER, life_s=3))
        await other.http.delete("/v1/tokens", headers=bearer(revoked))

        assert await ending(streams[revoked]) == (4401, "unauthenticated")
        assert await ending(brief) == (4401, "unauthenticated")
        fought = battle(stage)
        await stage.store()
        assert positions(await records_until(streams[kept], fought)) == [fought]


async def test_a_slow_reader_is_dropped_alone_and_can_resume(stage):
    token = await stage.token(BYSTANDER)
    async with stage.gateway(max_unsent_bytes=100_000) as gateway:
        gateway.listener.setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, 32_768)
        slow, quick = await gateway.stream(token), await gateway.stream(token)
        slow.transport.pause_reading()
        sent = []
        for n in range(40):
            sent.append(stage.log.join(10 + n, n % 10, -2 - n // 10, name="n" * 50_000))
            await stage.store()
            assert positions(await records_until(quick, sent[-1])) == sent[-1:]

        slow.transport.resume_reading()
        *read, last = await until_closed(slow)
        rest = await records_until(await gateway.stream(token, read[-1]["cursor"]), sent[-1])

    assert last["code"] == "slow_reader"
    assert positions(read + rest) == sent


async def test_public_frames_in_a_rest_go_out_in_order_with_the_readers_own(stage, monkeypatch):
    monkeypatch.setattr(hub, "BROADCAST_REST_S_PER_VIEWER", 3_600)
    async with stage.gateway() as gateway:
        stream = await gateway.stream(await stage.token(ATTACKER))
        first = stage.log.join(10, 1, -2)
        await stage.store()
        assert positions(await records_until(stream, first)) == [first]
        sent = [stage.log.join(11, 2, -2), stage.log.join(12, 3, -2), battle(stage)]
        await stage.store()
        assert positions(await records_until(stream, sent[-1])) == sent


async def test_public_frames_in_a_rest_go_out_at_its_end(stage, monkeypatch):
    monkeypatch.setattr(hub, "BROADCAST_REST_S_PER_VIEWER", 0.1)
    async with stage.gateway(heartbeat_s=3_600) as gateway:
        stream = await gateway.stream(await stage.token(BYSTANDER))
        for n in range(3):
            position = stage.log.join(10 + n, n, -2)
            await stage.store()
            assert positions(await records_until(stream, position)) == [position]


async def test_open_streams_are_bounded(stage):
    first, second, third = [await stage.token(player) for player in (1, 2, 3)]
    async with stage.gateway(max_streams=2, max_streams_per_account=1) as gateway:
        held = await gateway.stream(first)
        assert await refusal(gateway.stream(first)) == (429, "rate_limited")
        await gateway.stream(second)
        assert await refusal(gateway.stream(third)) == (503, "unavailable")

        await held.close()
        assert (await next_frame(await gateway.stream(first)))["type"] == "heartbeat"
