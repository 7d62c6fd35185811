"""Game time under clocks that disagree, and through an outage.

The broker keeps the machine's time. Setting the bus's clock back makes the broker's look fast.
"""

import asyncio
from contextlib import aclosing

import msgspec
import pytest

from midgard_contracts.commands.admin import SkipOutage
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.values import HOUR_MS, MINUTE_MS
from midgard_contracts.wire import OrderBatch
from midgard_services.game.genesis import creation_order
from midgard_services.infra import metrics
from midgard_services.infra.bus import BusError, connect
from midgard_services.infra.bus.order_log import CLOCK_ORDER
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.operations.audit.order_stream import check_orders
from midgard_services.resolver import outages
from midgard_services.server.serve import _child_options
from midgard_services.server.settings import ServerSettings
from tests.support.game_kit import bare
from tests.support.resolver_kit import VILLAGE, Setup, order, rename

FARM = order("upgrade_building", "farm", village=VILLAGE, building="farm")  # It takes 145 s.
LIMIT_S = 1_200


class Stage(Setup):
    def set_clock(self, minutes):
        self.bus.wall_us = lambda: system_wall_us() + minutes * 60_000_000

    async def skipped_minutes(self):
        commands = [record.order.command for record in await self.records() if record.order]
        skips = [each for each in commands if isinstance(each, SkipOutage)]
        return [round((each.until_us - each.since_us) / 60e6) for each in skips]

    async def has_built(self):
        return any(record.due and record.due.kind == "build" for record in await self.records())

    async def is_sound(self):
        checked = check_orders(await self.records(), await self.messages(), 1)
        return checked.waiting == 0 and await self.verdict() == "sound"


@pytest.fixture
async def stage(nats_url):
    """A running world that began an hour ago by the broker's clock, and just now by the bus's."""
    async with connect(nats_url, "test") as bus:
        stage = Stage(bus)
        stage.set_clock(-60)
        await stage.log.create()
        await stage.orders.create(1)
        rules = ruleset_from({"extends": "midgard", **bare()})
        for each in (creation_order(rules, 1, "wall"), order("join_world")):
            await stage.orders.append(OrderBatch([each]))
        yield stage


async def test_a_broker_that_is_an_hour_fast_lands_nothing_early(stage):
    async with stage.resolver():
        await stage.ask(FARM)
        await stage.orders.append(OrderBatch())
        _, receipt = await stage.ask(rename("Hedeby"))
        sample = metrics.REGISTRY.get_sample_value
        async with asyncio.timeout(30):
            while not (sample("midgard_broker_skew_seconds", {"world": "main"}) or 0) > 3_500:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        assert sample("midgard_log_bytes", {"world": "main"}) > 0
    assert receipt["at_ms"] < 2 * MINUTE_MS
    assert not await stage.has_built()
    assert await stage.is_sound()


async def test_a_sender_that_is_an_hour_fast_gets_the_brokers_time(stage):
    stage.set_clock(60)
    await stage.orders.append(OrderBatch())
    assert (await stage.messages())[-1].wall_us <= system_wall_us()


@pytest.mark.parametrize("minutes", [-60, 60])
@pytest.mark.parametrize(
    "anchoring", [order("resume_world"), order("set_speed", speed_thousandths=2_000)]
)
async def test_the_clock_is_not_anchored_while_clocks_disagree(stage, minutes, anchoring):
    stage.set_clock(minutes)
    with pytest.raises(BusError, match=r"clocks .* are 3[56]\d\d s apart"):
        await stage.orders.append(OrderBatch([anchoring]))
    stage.set_clock(0)
    assert await stage.orders.append(OrderBatch([anchoring])) == 3


async def test_without_the_option_the_clock_runs_through_an_outage(stage):
    async with stage.resolver():
        await stage.ask(FARM)
    stage.set_clock(0)
    async with stage.resolver():
        _, receipt = await stage.ask(rename("Hedeby"))
    assert receipt["at_ms"] > HOUR_MS - MINUTE_MS
    assert (await stage.has_built(), await stage.skipped_minutes()) == (True, [])


@pytest.mark.parametrize("waiting", [[], [-55, -45, -35]], ids=["nothing waits", "orders wait"])
async def test_nothing_lands_in_a_long_outage_of_the_resolver(stage, waiting):
    async with stage.resolver(LIMIT_S):
        await stage.ask(FARM)
    for minutes in waiting:
        stage.set_clock(minutes)
        await stage.orders.append(OrderBatch([rename(f"At {minutes}")]))
    stage.set_clock(0)
    async with stage.resolver(LIMIT_S):
        await stage.first(lambda record: record.order and type(record.order.command) is SkipOutage)
    async with stage.resolver(LIMIT_S):
        _, receipt = await stage.ask(rename("Hedeby"))
    assert receipt["at_ms"] < 2 * MINUTE_MS
    assert (await stage.has_built(), await stage.skipped_minutes()) == (False, [60])
    assert await stage.is_sound()


async def test_a_change_of_speed_in_an_outage_does_not_undo_the_skip(stage):
    async with stage.resolver(LIMIT_S):
        await stage.ask(FARM)
    batch = msgspec.json.encode(OrderBatch([order("set_speed", speed_thousandths=2_000)]))
    sent = {"Midgard-Sent": str(system_wall_us() - 1_800_000_000)}
    await stage.bus.streams.append("midgard.main.orders.log", batch, sent)
    stage.set_clock(0)
    async with stage.resolver(LIMIT_S):
        _, receipt = await stage.ask(rename("Hedeby"))
    assert receipt["at_ms"] < 2 * MINUTE_MS


async def test_a_quiet_hour_is_no_outage_even_after_a_restart(stage):
    async with stage.resolver(LIMIT_S):
        await stage.ask(rename("Birka", "key"))
        await stage.ask(rename("Birka", "key"))
    for minutes in (-45, -30, -15):
        stage.set_clock(minutes)
        await stage.orders.append(OrderBatch())
    stage.set_clock(0)
    async with stage.resolver(LIMIT_S):
        _, receipt = await stage.ask(rename("Hedeby"))
    assert receipt["at_ms"] > HOUR_MS - MINUTE_MS
    assert await stage.skipped_minutes() == []


async def test_a_quiet_world_has_a_heartbeat(stage, monkeypatch):
    monkeypatch.setattr(outages, "SLOWEST_HEARTBEAT_S", 0.01)
    async with stage.resolver(LIMIT_S), aclosing(stage.orders.follow(4)) as batches:
        async with asyncio.timeout(30):
            while not (batch := await anext(batches)):
                pass
    assert batch[0].data == CLOCK_ORDER


async def test_a_resolver_that_is_an_hour_fast_skips_no_more_than_has_passed(stage):
    async with stage.resolver(LIMIT_S):
        await stage.ask(rename("Birka"))
    await stage.orders.append(OrderBatch([rename("Hedeby")]))
    stage.set_clock(60)
    async with stage.resolver(LIMIT_S):
        await stage.ask(rename("Kaupang"))
    assert await stage.skipped_minutes() == [60]


def test_serve_hands_the_option_to_its_resolver():
    settings = ServerSettings(skip_outages_over_s=300)
    assert " --skip-outages-over 300" in " ".join(_child_options(settings, "main"))
