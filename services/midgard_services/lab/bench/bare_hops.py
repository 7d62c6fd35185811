"""The bare bus's two processes: `python -m THIS front|back RECORD_BYTES RECEIPT_BYTES`.

A command takes Midgard's way, with nothing done on it. The front logs what has gathered as one
message. The back stores a record's worth of bytes for each command, and only then answers.
"""

import asyncio
import os
import sys
from collections import deque
from typing import Any, Final

import uvloop
from faststream.nats import NatsBroker
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api

import nats
from midgard_services.infra.bus.connection import confirm_subscriptions

URL_VARIABLE: Final = "MIDGARD_NATS"
_STORE_S: Final = 60
_MAX_BATCH: Final = 256


async def _front(url: str) -> None:
    gathered: asyncio.Queue[Msg] = asyncio.Queue()
    askers: deque[str] = deque()
    broker = NatsBroker(url, apply_types=False, logger=None)
    client = await broker.connect()

    async def whole(message: Any) -> Any:
        return message.raw_message

    requests = broker.subscriber("midgard.*.commands.*", "front", no_reply=True, decoder=whole)

    @requests
    async def gather(message: Any) -> None:
        gathered.put_nowait(message)

    async def tell(answers: Msg) -> None:
        for reply in answers.data.split(b"\n"):
            await client.publish(askers.popleft(), reply)

    await client.subscribe("bare.answers", cb=tell)
    await broker.start()
    await _announce(client)
    while True:
        batch = await _batch_of(gathered)
        askers.extend(message.reply for message in batch)
        await _store(client, "bare.orders", b"\n".join([message.data for message in batch]))


async def _back(url: str, record_bytes: int, receipt_bytes: int) -> None:
    record = b"r" * record_bytes + b"\n"
    reply = b'{"status":200,"body":{"position":1,"events":["%b"]}}' % (b"e" * receipt_bytes)
    logged: asyncio.Queue[Msg] = asyncio.Queue()
    client = await nats.connect(url)
    jetstream = client.jetstream()
    for name in ("orders", "records"):
        await jetstream.add_stream(name=name, subjects=[f"bare.{name}"])
    await client.subscribe("bare.logged", cb=logged.put)
    pushed = api.ConsumerConfig(
        deliver_subject="bare.logged", ack_policy=api.AckPolicy.NONE, mem_storage=True
    )
    await jetstream.add_consumer("orders", pushed)
    await _announce(client)
    while True:
        count = sum(message.data.count(b"\n") + 1 for message in await _batch_of(logged))
        for start in range(0, count, _MAX_BATCH):
            size = min(_MAX_BATCH, count - start)
            await _store(client, "bare.records", record * size)
            await client.publish("bare.answers", b"\n".join([reply] * size))


async def _batch_of(queue: asyncio.Queue[Msg]) -> list[Msg]:
    batch = [await queue.get()]
    return batch + [queue.get_nowait() for _ in range(min(queue.qsize(), _MAX_BATCH))]


async def _store(client: Client, subject: str, data: bytes) -> None:
    if b'"error"' in (acknowledgement := (await client.request(subject, data, _STORE_S)).data):
        raise SystemExit(acknowledgement.decode())


async def _announce(client: Client) -> None:
    await confirm_subscriptions(client)
    print("ready", flush=True)


if __name__ == "__main__":
    _url, _sizes = os.environ[URL_VARIABLE], map(int, sys.argv[2:])
    uvloop.run(_front(_url) if sys.argv[1] == "front" else _back(_url, *_sizes))
