"""The resolver on a real broker, with orders put straight on its stream."""

import asyncio
from contextlib import aclosing

import pytest
from structlog.testing import capture_logs

from midgard_contracts.chain import UnreadableError
from midgard_contracts.revisions import RULES_REVISION
from midgard_contracts.state import snapshot
from midgard_contracts.values import HOUR_MS
from midgard_contracts.wire import OrderBatch, orders_subject
from midgard_services.game import rulebook
from midgard_services.infra.bus import SnapshotStore, connect
from midgard_services.infra.worlds import WorldError, import_world
from midgard_services.operations.audit.order_stream import check_orders
from midgard_services.resolver import decider
from midgard_services.resolver.service import run_resolver
from tests.support.game_kit import bare_game
from tests.support.resolver_kit import VILLAGE, Setup, listed, order, rename


@pytest.fixture
async def stage(nats_url):
    async with connect(nats_url, "test") as bus:
        yield Setup(bus)


async def test_an_order_delivered_twice_takes_effect_once_even_across_a_restart(stage):
    await stage.create()
    build = order("upgrade_building", "key", village=VILLAGE, building="farm")
    async with stage.resolver():
        first = await stage.ask(build)
        assert await stage.ask(build) == first
    async with stage.resolver():
        assert await stage.ask(build) == first
        status, body = await stage.ask(rename("Other", "key"))
    assert (status, body["code"]) == (422, "key_reused")
    assert first[1]["position"] == (await stage.log.head()).position == 3


async def test_a_list_is_answered_item_by_item_and_so_is_its_retry(stage):
    await stage.create()
    wall = order("upgrade_building", village=VILLAGE, building="wall")
    async with stage.resolver():
        first = await stage.ask(*listed("key", rename("A"), wall, rename("B")))
        assert await stage.ask(*listed("key", rename("A"), wall, rename("B"))) == first
        assert (await stage.ask(*listed("key", rename("A"), wall)))[0] == 422
    assert [(each["position"], each.get("code")) for each in first[1]] == [
        (3, None),
        (4, "requirements_not_met"),
        (5, None),
    ]


async def test_a_list_that_begins_with_a_note_of_activity_takes_effect_once(stage):
    await stage.create()
    orders = listed("key", order("note_activity"), rename("A"))
    async with stage.resolver():
        assert await stage.ask(*orders) == await stage.ask(*orders)


async def test_a_resolver_that_dies_within_a_list_goes_on_where_it_was(stage, monkeypatch):
    await stage.create()
    monkeypatch.setattr(decider, "FULL_BYTES", 1)
    orders = listed("key", *map(rename, "ABC"))
    append = stage.bus.streams.append

    async def die_at_b(subject, data, headers=None):
        if b'"village_renamed"' in data and b'"name":"B"' in data:
            raise SystemError
        return await append(subject, data, headers)

    await stage.orders.append(OrderBatch(orders))
    monkeypatch.setattr(stage.bus.streams, "append", die_at_b)
    with pytest.raises(SystemError):
        await run_resolver(stage.bus, "main")
    monkeypatch.undo()
    assert (await stage.log.head()).position == 3
    async with stage.resolver():
        _, receipts = await stage.ask(*orders)
    assert [receipt["position"] for receipt in receipts] == [3, 4, 5]
    assert [record.order.command.name for record in (await stage.records())[2:]] == list("ABC")


async def test_a_wall_clock_finishes_a_job_unasked_and_downtime_shifts_nothing(stage):
    await stage.create("wall", speed=1_000_000)
    await stage.orders.append(
        OrderBatch([order("upgrade_building", village=VILLAGE, building="farm")])
    )
    async with aclosing(stage.orders.follow(2)) as batches:
        [logged] = await anext(batches)
    async with stage.resolver():
        done = await stage.first(lambda record: record.due and record.due.kind == "build")
    created, _, ordered, *_ = await stage.records()
    assert ordered.wall_us == logged.wall_us
    assert ordered.at_ms == logged.wall_us - created.wall_us
    assert done.at_ms == ordered.at_ms + 145_500
    assert await stage.verdict() == "sound"


async def test_an_older_world_moves_to_this_revision_before_the_orders_that_wait(stage):
    await stage.create("wall", speed=1_000_000, revision=1)
    build = order("upgrade_building", village=VILLAGE, building="farm")
    orders = listed("key", build, rename("A"))
    await stage.orders.append(OrderBatch(orders))
    await stage.resolve_like_release_1(records=3)  # it stopped in the middle of the list

    async with stage.resolver():
        done = await stage.first(lambda record: record.due and record.due.kind == "build")
        _, receipts = await stage.ask(*orders)
    async with stage.resolver():
        await stage.ask(rename("B"))

    records = await stage.records()
    [revised] = [each for each in records if each.order and each.order.operator][1:]
    assert (revised.position, revised.events[0].revision) == (4, RULES_REVISION)
    assert (revised.at_ms, revised.wall_us) == (records[2].at_ms, records[2].wall_us)
    assert [receipt["position"] for receipt in receipts] == [3, 5]
    assert done.at_ms == records[2].at_ms + 145_500
    assert await stage.verdict() == "sound"
    assert check_orders(records, await stage.messages(), epoch=1).matched == 5


async def test_a_world_that_an_older_release_ordered_moves_as_soon_as_it_is_made(stage):
    await stage.create(revision=1)
    async with stage.resolver():
        assert (await stage.ask(rename("A")))[0] == 200
    created, revised, *_ = await stage.records()
    assert (created.events[0].rules_revision, revised.events[0].revision) == (1, RULES_REVISION)


async def test_an_older_world_that_is_imported_begins_its_epoch_and_then_moves(stage):
    game = bare_game(revision=1)
    game.join()
    await import_world(stage.bus, "main", game.lines)
    async with stage.resolver():
        assert (await stage.ask(rename("A")))[1]["code"] == "world_paused"
    tags = [each.order.command.__struct_config__.tag for each in await stage.records()]
    assert tags[2:] == ["begin_epoch", "revise_rules", "rename_village"]
    assert await stage.verdict() == "sound"


async def test_a_resolver_leaves_a_world_of_a_newer_revision_as_it_is(stage, monkeypatch):
    await stage.create()
    game = bare_game()
    with monkeypatch.context() as newer:
        newer.setattr("midgard_contracts.revisions.RULES_REVISION", RULES_REVISION + 1)
        game.revise(RULES_REVISION + 1)
    await stage.store(game.lines)

    with pytest.raises(UnreadableError, match=r"position 2: .* needs revision 3 of the rules"):
        await run_resolver(stage.bus, "main")

    assert await stage.lines() == game.lines


async def test_a_rule_that_raises_is_recorded_as_failed_and_changes_nothing(stage, monkeypatch):
    await stage.create()
    kind = type(rename("A").command)
    sound_rule = rulebook._ORDERS[kind]

    def raises_halfway(world, sender, command):
        yield from sound_rule(world, sender, command)
        if command.name == "Bad":
            world.villages[VILLAGE].buildings.clear()
            raise ZeroDivisionError

    monkeypatch.setitem(rulebook._ORDERS, kind, raises_halfway)
    with capture_logs() as logged:
        async with stage.resolver():
            _, outcomes = await stage.ask(*listed("key", *map(rename, ["A", "Bad", "C"])))
            after = await stage.ask(order("upgrade_building", village=VILLAGE, building="farm"))
    assert [each.get("code") for each in outcomes] == [None, "failed", None]
    assert after[0] == 200
    [failed] = [entry for entry in logged if entry["event"] == "cause_failed"]
    assert (failed["command"], failed["position"]) == ("key", 4)


@pytest.mark.parametrize("junk", [b"{", b"\xff", b'{"orders":[{"command":{"type":"fly"}}]}'])
async def test_a_message_that_is_no_order_is_put_on_record_and_stops_nothing(stage, junk):
    await stage.create()
    await stage.bus.streams.append(orders_subject("main"), junk)
    for name in "AB":
        async with stage.resolver():
            assert (await stage.ask(rename(name)))[0] == 200
    assert [bool(record.failure) for record in await stage.records()] == [0, 0, 1, 0, 0]


@pytest.mark.parametrize("damage", [None, b"not a snapshot"])
async def test_a_restart_uses_the_snapshot_unless_it_is_damaged(stage, monkeypatch, damage):
    await stage.create()
    monkeypatch.setattr(snapshot, "LEAST_INTERVAL", 10)
    monkeypatch.setattr(snapshot, "RECORDS_PER_ENTITY", 0)
    saved, save = asyncio.Event(), SnapshotStore.save

    async def save_and_tell(store, data):
        await save(store, damage or data)
        saved.set()

    monkeypatch.setattr(SnapshotStore, "save", save_and_tell)
    orders = listed("key", *map(rename, "ABCDEFGHIJ"))
    async with stage.resolver():
        first = await stage.ask(*orders)
        await saved.wait()
        await stage.ask(rename("Tail"))
    with capture_logs() as logged:
        async with stage.resolver():
            assert await stage.ask(*orders) == first
            await stage.ask(order("advance_clock", ms=HOUR_MS))
    [recovered] = [entry for entry in logged if entry["event"] == "state_recovered"]
    assert (recovered["snapshot"], recovered["position"]) == (0 if damage else 12, 13)
    assert await stage.verdict() == "sound"


async def test_of_two_resolvers_one_writes_and_the_other_takes_over(stage):
    await stage.create()
    async with stage.resolver() as first:
        await stage.ask(rename("A"))
        async with stage.resolver():
            await stage.ask(rename("B"))
            first.cancel()
            assert (await stage.ask(rename("C")))[1]["position"] == 5
    assert await stage.verdict() == "sound"


async def test_an_import_begins_a_paused_epoch_and_remembers_its_keys(stage):
    await stage.create()
    async with stage.resolver():
        first = await stage.ask(rename("A", "key"))
    lines, copy = await stage.lines(), Setup(stage.bus, "copy")
    await copy.log.create()
    await (await copy.log.writer()).append(lines[:2])  # an import that was cut short
    with pytest.raises(WorldError, match="restore"):
        await run_resolver(stage.bus, "copy")

    await import_world(stage.bus, "copy", lines)
    async with copy.resolver():
        assert await copy.ask(rename("A", "key")) == first
        _, refusal = await copy.ask(rename("B"))
    assert (refusal["code"], refusal["epoch"]) == ("world_paused", 2)
    assert await copy.verdict() == "sound"
    with pytest.raises(WorldError, match="exists already"):
        await import_world(stage.bus, "copy", lines)
