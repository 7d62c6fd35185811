import asyncio
import os
import signal
from contextlib import aclosing

import pytest
import zstandard

from midgard_contracts.chain import EMPTY, Link, hash_of, seal
from midgard_contracts.wire import records_subject
from midgard_services.infra.bus import (
    BusError,
    FencedError,
    NoAnswerError,
    NoResponderError,
    RecordLog,
    bus_errors,
    connect,
    open_bucket,
    retry,
    with_retries,
)
from midgard_services.infra.bus.errors import DamagedLogError
from midgard_services.infra.nats_server import PrivateBroker
from tests.support.processes import freeze


class Padded(Link, frozen=True, kw_only=True):
    padding: str


def chain(*sizes):
    lines, previous = [], EMPTY.hash
    for position, size in enumerate(sizes, 1):
        record, line = seal(Padded(log="world", position=position, padding="x" * size), previous)
        lines.append(line)
        previous = record.hash
    return lines


async def read(log, after=0):
    return [line async for lines in log.read(after) for line in lines]


@pytest.fixture
async def bus(nats_url):
    async with connect(nats_url, "test") as bus:
        yield bus


@pytest.fixture
async def log(bus):
    log = RecordLog(bus, "main")
    await log.create()
    return log


async def test_lines_of_any_size_are_read_back_from_any_position(log):
    lines = chain(2_000_000, 10, 10, 500_000, 500_000, 1_000_000, *[10] * 20)
    writer = await log.writer()
    for start in range(0, len(lines), 3):
        await writer.append(lines[start : start + 3])
        writer = await log.writer()
    assert (await log.head()).hash == hash_of(lines[-1])
    for after in range(len(lines) + 2):
        assert await read(log, after) == lines[after:]
    assert await log.hash_at(6) == hash_of(lines[5])
    assert await log.hash_at(len(lines) + 1) is None


async def test_a_reader_never_gets_many_bytes_at_once_however_well_they_compress(log):
    lines = chain(*[60_000] * 300)
    await (await log.writer()).append(lines)
    batches = [batch async for batch in log.read(0)]
    assert [line for batch in batches for line in batch] == lines
    assert max(sum(map(len, batch)) for batch in batches) < 1_400_000


async def test_a_log_that_is_not_there_is_empty(bus):
    assert await RecordLog(bus, "other").head() == EMPTY
    assert await read(RecordLog(bus, "other")) == []


async def test_a_new_writer_fences_the_old_one_even_if_both_have_the_same_lines(log):
    lines = chain(1, 1)
    old = await log.writer()
    await old.append(lines[:1])
    new = await log.writer()
    with pytest.raises(FencedError):
        await old.append(lines[1:])
    await new.append(lines[1:])
    assert await read(log) == lines


async def test_a_lost_acknowledgement_stores_the_lines_once(bus, log, monkeypatch):
    writer, append = await log.writer(), bus.streams.append

    async def append_unheard(*message):
        await append(*message)
        raise NoAnswerError("lost")

    monkeypatch.setattr(bus.streams, "append", append_unheard)
    await writer.append(chain(1, 1))
    assert await read(log) == chain(1, 1)


async def test_a_long_line_whose_writer_died_is_dropped(bus, log, monkeypatch):
    writer, append = await log.writer(), bus.streams.append
    await writer.append(chain(1))

    async def die_at_the_last_part(subject, data, headers):
        if headers["Midgard-Part"] == "3/3":
            raise SystemError
        return await append(subject, data, headers)

    monkeypatch.setattr(bus.streams, "append", die_at_the_last_part)
    with pytest.raises(SystemError):
        await writer.append(chain(1, 2_000_000)[1:])
    monkeypatch.undo()
    assert (await log.head()).position == 1

    async with aclosing(log.follow(1)) as following:
        next_lines = asyncio.ensure_future(anext(following))
        await (await log.writer()).append(chain(1, 900_000)[1:])
        assert await next_lines == chain(1, 900_000)[1:]
    assert await read(log) == chain(1, 900_000)


async def test_a_foreign_message_stops_the_reader_and_says_how_to_restore(bus, log):
    await (await log.writer()).append(chain(1))
    await bus.streams.append(records_subject("main"), b"junk")
    with pytest.raises(DamagedLogError, match=r"message 3 .*midgard restore"):
        await read(log)


async def test_a_large_message_is_stored_as_a_zstandard_frame(bus, log):
    lines = chain(5_000, 1)
    await (await log.writer()).append(lines)
    stored = await bus.streams.last(log.stream, records_subject("main"))
    assert stored.headers["Midgard-Encoding"] == "zstd"
    assert zstandard.decompress(stored.data) == b"\n".join(lines)
    assert await read(log) == lines


@pytest.mark.parametrize(
    "payload",
    [b"junk", zstandard.compress(b"torn" * 99)[:-2], zstandard.compress(bytes(2**20))],
    ids=["no frame", "torn", "too large"],
)
async def test_a_bad_frame_stops_the_reader_and_says_how_to_restore(bus, log, payload):
    await (await log.writer()).append(chain(1))
    headers = {"Midgard-Encoding": "zstd", "Midgard-Head": f"2:{'0' * 64}"}
    await bus.streams.append(records_subject("main"), payload, headers)
    with pytest.raises(DamagedLogError, match=r"message 3 cannot be decompressed.*midgard restore"):
        await read(log)


async def test_a_stream_that_could_lose_records_is_refused(bus):
    await bus.streams.jetstream.add_stream(name="MIDGARD_RECORDS_main", subjects=["x"], max_age=60)
    with pytest.raises(BusError, match="could lose messages"):
        await RecordLog(bus, "main").create()


async def test_writer_and_reader_go_on_after_the_broker_is_killed(tmp_path):
    lines = chain(1, 1, 1)
    async with PrivateBroker(tmp_path) as broker, connect(broker.url, "test") as bus:
        log = RecordLog(bus, "main")
        await log.create()
        writer = await log.writer()
        await writer.append(lines[:1])
        async with aclosing(log.follow(0)) as following:
            assert await anext(following) == lines[:1]
            os.kill(broker.pid, signal.SIGKILL)
            await writer.append(lines[1:])
            assert await anext(following) == lines[1:]


async def test_setting_up_outlasts_a_broker_that_stalls(tmp_path, monkeypatch):
    monkeypatch.setattr("midgard_services.infra.bus.streams.API_TIMEOUT_S", 0.1)
    async with PrivateBroker(tmp_path) as broker, connect(broker.url, "test") as bus:
        log = RecordLog(bus, "main")
        freeze(broker.pid)
        try:
            setting_up = asyncio.gather(log.create(), open_bucket(bus, "things"))
            with pytest.raises(NoAnswerError):
                await log.head()
            with pytest.raises(NoAnswerError):
                await log.head()
        finally:
            os.kill(broker.pid, signal.SIGCONT)
        await setting_up
        made = await with_retries(bus.streams.jetstream.streams_info, (TimeoutError,))
        assert {each.config.name for each in made} == {log.stream, "KV_things"}


async def test_a_lost_request_is_sent_again_before_it_times_out(monkeypatch):
    monkeypatch.setattr(retry, "_RETRY_S", 0)
    lost, heard = asyncio.Future(), asyncio.Future()
    heard.set_result("answer")
    assert await retry.first_answer(iter([lost, heard]).__next__) == "answer"
    assert lost.cancelled()


async def test_an_answer_may_be_larger_than_a_message(bus):
    async def repeat(data):
        return data * 1_000_000

    async with bus.serve("echo", repeat):
        assert await bus.request("echo", b"abc") == b"abc" * 1_000_000
        assert await bus.request("echo", b"") == b""
    with pytest.raises(NoResponderError):
        await bus.request("echo", b"")


async def test_a_cancellation_that_comes_with_an_answer_is_not_lost():
    answer = asyncio.get_running_loop().create_future()
    asking = asyncio.Event()

    async def ask():
        with bus_errors("ask"):
            asking.set()
            await asyncio.wait_for(answer, 60)

    task = asyncio.create_task(ask())
    await asking.wait()
    answer.set_result(None)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()


async def test_a_reader_catches_up_when_its_pending_messages_expire(bus, monkeypatch):
    jetstream = bus.streams.jetstream
    await jetstream.add_stream(name="brief", subjects=["brief"])
    await bus.streams.append("brief", b"soon gone")
    add_consumer = jetstream.add_consumer

    async def add_and_lose_the_message(*arguments):
        consumer = await add_consumer(*arguments)
        await jetstream.purge_stream("brief")
        return consumer

    monkeypatch.setattr(jetstream, "add_consumer", add_and_lose_the_message)
    async with aclosing(bus.streams.read("brief")) as batches:
        assert await anext(batches) == []
