"""The feed on three nodes with the users of deploy/nats, while the stream's leader is killed."""

import asyncio
import json
from contextlib import AsyncExitStack
from functools import partial

from midgard_contracts.feed import feed_stream, feed_subject
from midgard_services.feed.publisher import run_feed
from midgard_services.infra.bus import RecordLog, connect, with_retries
from midgard_services.lab.chaos.cluster import Cluster, has_leader, placement_of
from midgard_services.lab.chaos.deployment import until
from midgard_services.lab.chaos.members import running
from midgard_services.server.hosting import keep_running
from tests.support.scripted_log import ScriptedLog

STREAM = feed_stream("main")
PLAYERS = 200


async def test_a_subscriber_gets_each_event_once_and_sees_no_log(tmp_path):
    cluster, log = Cluster(tmp_path), ScriptedLog()
    for player in range(PLAYERS):
        log.join(player + 1, player % 20 - 10, -10 + player // 20)
    async with running(cluster.nodes), AsyncExitStack() as stack:

        def log_in(user):
            return until(lambda: stack.enter_async_context(connect(cluster.url(user), user)), user)

        owner = await log_in("owner")
        await until(partial(has_leader, owner), "a leader")
        records = RecordLog(owner, "main")
        await records.create()
        writer = await with_retries(records.writer)
        await writer.append(log.lines[:10])
        for _ in range(2):
            run = partial(run_feed, await log_in("feed"), publisher := await log_in("publisher"))
            stack.callback(asyncio.create_task(keep_running("main", run)).cancel)
        placement = await until(partial(placement_of, publisher, STREAM), "the feed")

        subscriber, found = await log_in("subscriber"), []
        jetstream = subscriber.client.jetstream(timeout=60)
        assert [each.config.name for each in await jetstream.streams_info()] == [STREAM]
        durable = await jetstream.pull_subscribe(feed_subject("main"), durable="mine")
        assert json.loads((await durable.fetch(1, 60))[0].data)["position"] == 2

        await writer.append(log.lines[10:])
        async for batch in subscriber.streams.read(STREAM):
            found += [json.loads(message.data) for message in batch]
            if len(found) > 30:
                cluster.node(placement.leader).kill()
            if len(found) >= 3 * PLAYERS:
                break
    places = [(each["position"], each["index"]) for each in found]
    assert places == [(position, index) for position in range(2, PLAYERS + 2) for index in range(3)]
