"""Worlds shared out among resolvers, and a batcher whose resolver or broker is far behind."""

import asyncio
from functools import partial

import pytest

from midgard_contracts.errors import ProblemError
from midgard_contracts.wire import MAX_BODY_BYTES, resolver_subject
from midgard_services.commands import order_batcher
from midgard_services.infra.bus import connect
from midgard_services.infra.bus.heartbeat import trouble_at
from midgard_services.infra.concurrency import task_group
from midgard_services.resolver.service import run_resolver
from midgard_services.server.hosting import host_worlds
from tests.integration.test_resolver import Setup, rename


async def test_worlds_are_shared_out_and_one_resolver_fails_alone(nats_url):
    async with connect(nats_url, "test") as bus, task_group() as tasks:
        north, south, east = stages = [Setup(bus, name) for name in ("north", "south", "east")]
        first, second = (
            tasks.create_task(host_worlds(bus, names, partial(run_resolver, bus)))
            for names in (["north", "south"], ["east"])
        )
        for stage in stages:
            await stage.create()
            assert (await stage.ask(rename("A")))[0] == 200
        second.cancel()
        await asyncio.wait([second])
        assert await trouble_at(bus, resolver_subject(east.world)) is None
        assert [(await stage.ask(rename("B")))[0] for stage in (north, south)] == [200, 200]
        first.cancel()


@pytest.mark.parametrize(
    ("size", "most"), [(10, order_batcher.MAX_UNANSWERED), (MAX_BODY_BYTES, 128)]
)
async def test_a_batcher_holds_only_so_much_and_has_room_again_later(
    nats_url, monkeypatch, size, most
):
    monkeypatch.setattr(order_batcher, "ANSWER_WAIT_S", 0)
    monkeypatch.setattr(order_batcher.logger, "warning", lambda *_, **__: None)
    told = asyncio.Queue()
    async with connect(nats_url, "test") as bus, task_group() as tasks:
        await Setup(bus).create()
        busy = order_batcher.OrderBatcher(
            bus, "main", lambda _, reply: told.put(reply.status), tasks
        )
        submit = partial(busy.submit, "_INBOX.test", "key", [rename("A")], size)
        for _ in range(most):
            submit()
        with pytest.raises(ProblemError) as refused:
            submit()
        assert (refused.value.problem.status, refused.value.problem.retry_after_s) == (503, 1)
        running = tasks.create_task(busy.run())
        assert {await told.get() for _ in range(most)} <= {202, 503}
        submit()
        running.cancel()
