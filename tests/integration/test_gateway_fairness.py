"""One client's costly requests wait their turn at the gateway, and hold up nobody else's."""

import asyncio
from functools import partial

import msgspec
import pytest

from midgard_contracts.wire import Reply, views_subject
from midgard_services.gateway import pacing, throttle
from midgard_services.gateway.stream import catching_up
from tests.support.lone_gateway import W, bearer, next_frame, records_until, staged

PAST_MAP = f"{W}/map?radius=50&at_ms=5"


@pytest.fixture
async def stage(nats_url):
    async with staged(nats_url) as stage:
        yield stage


def get(gateway, host, path):
    return gateway.http.get(path, headers={"X-Forwarded-For": f"192.0.2.{host}"})


def view(work_us=0):
    return msgspec.json.encode(Reply(200, msgspec.Raw(b"{}"), work_us=work_us))


async def test_an_address_has_one_large_view_under_way_and_a_bounded_queue(stage):
    taken, release, most = asyncio.Queue(), asyncio.Event(), throttle.LARGE_VIEWS.most

    async def projector(data):
        if b'"radius":50' in data:
            taken.put_nowait(data)
            await release.wait()
        return view()

    async with (
        stage.bus.serve(views_subject("main"), projector),
        stage.gateway(trusted_proxies=("127.0.0.1",)) as gateway,
    ):
        flood = [asyncio.create_task(get(gateway, 1, PAST_MAP)) for _ in range(most + 1)]
        [refused], _ = await asyncio.wait(flood, return_when=asyncio.FIRST_COMPLETED)
        others = [await get(gateway, 2, f"{W}/atlas"), await get(gateway, 1, f"{W}/map")]
        under_way = taken.qsize()
        release.set()
        statuses = sorted(each.status_code for each in await asyncio.gather(*flood))

    assert (under_way, [each.status_code for each in others]) == (1, [200, 200])
    assert (statuses, refused.result().headers["Retry-After"]) == ([200] * most + [429], "1")


async def test_the_work_that_the_projector_reports_is_charged_to_the_address(stage, monkeypatch):
    monkeypatch.setattr(pacing, "MAX_WAIT_S", 0.05)

    async def projector(_):
        return view(work_us=4_500_000)

    async with (
        stage.bus.serve(views_subject("main"), projector),
        stage.gateway(trusted_proxies=("127.0.0.1",)) as gateway,
    ):
        first, second, other = [await get(gateway, host, PAST_MAP) for host in (1, 1, 2)]

    assert [each.status_code for each in (first, second, other)] == [200, 429, 200]
    assert 90 < int(second.headers["Retry-After"]) <= 100  # 4 s over the burst, at 4%


async def test_an_account_that_has_had_its_share_of_catching_up_holds_up_no_other(
    stage, monkeypatch
):
    last = [stage.log.join(player, player, 7) for player in (1, 2)][-1]
    await stage.store()
    greedy, other = await stage.token(1), await stage.token(2)
    async with stage.gateway() as gateway:
        with monkeypatch.context() as patch:
            patch.setattr(catching_up, "OPENING_S", 3_600)
            await next_frame(await gateway.stream(greedy, after=1))
        waiting = asyncio.create_task(next_frame(await gateway.stream(greedy, after=0)))

        assert len(await records_until(await gateway.stream(other, after=0), last)) == 2
        assert (await next_frame(await gateway.stream(greedy)))["type"] == "heartbeat"
        assert not waiting.done()
        waiting.cancel()


async def test_bodies_are_limited_by_their_bytes_before_they_are_decoded(stage):
    async with stage.gateway() as gateway:
        post = partial(gateway.http.post, f"{W}/commands", content=b"?" * 60_000)
        greedy, other = bearer(await stage.token(1)), bearer(await stage.token(2))
        answers = await asyncio.gather(*(post(headers=greedy) for _ in range(40)))
        statuses = [each.status_code for each in answers]
        assert (set(statuses), (await post(headers=other)).status_code) == ({400, 429}, 400)
        assert statuses.count(400) >= throttle.BODY_BYTES_AT_ONCE // 60_000
