"""The worlds on a broker: making one, importing one, and knowing which there are."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager
from typing import Final

import msgspec
import structlog
from nats.js.errors import KeyWrongLastSequenceError

from midgard_contracts.chain import ChainReader
from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.wire import OrderBatch
from midgard_services.bus import Bus, OrderLog, RecordLog, bus_errors, open_bucket, watch_bucket

BUCKET: Final = "midgard-worlds"
_IMPORT_BATCH_BYTES: Final = 4 * 1024 * 1024

logger = structlog.get_logger()


class WorldError(Exception):
    """A world cannot be made or run. The message says why, and what to do."""


class WorldCard(msgspec.Struct, frozen=True):
    """What the stateless services need to know of a world. Its resolver keeps it true."""

    name: str
    epoch: int
    ruleset: Ruleset


class Worlds:
    """The cards, kept up to date. `changed` is set at each change, for its one waiter to clear."""

    def __init__(self) -> None:
        self._cards: dict[str, WorldCard] = {}
        self._loaded = asyncio.Event()
        self.changed = asyncio.Event()

    def get(self, name: str) -> WorldCard | None:
        return self._cards.get(name)

    def cards(self) -> list[WorldCard]:
        return [card for _, card in sorted(self._cards.items())]

    async def _follow(self, bus: Bus) -> None:
        async with aclosing(watch_bucket(bus, BUCKET)) as changes:
            async for change in changes:
                if change is None:
                    self._loaded.set()
                else:
                    self._note(*change)

    def _note(self, name: str, value: bytes | None) -> None:
        self._cards.pop(name, None)
        try:
            if value is not None:
                self._cards[name] = msgspec.json.decode(value, type=WorldCard)
        except msgspec.DecodeError as error:
            logger.error("world_card_unreadable", world=name, cause=str(error))
        self.changed.set()


@asynccontextmanager
async def watch_worlds(bus: Bus) -> AsyncIterator[Worlds]:
    await open_bucket(bus, BUCKET)
    worlds = Worlds()
    following = asyncio.create_task(worlds._follow(bus))
    try:
        await worlds._loaded.wait()
        yield worlds
    finally:
        following.cancel()
        await asyncio.wait([following])


async def post_card(bus: Bus, card: WorldCard) -> None:
    bucket = await open_bucket(bus, BUCKET)
    with bus_errors(f"list the world {card.name}"):
        await bucket.put(card.name, msgspec.json.encode(card))


async def create_world(bus: Bus, name: str, creation: Order) -> bool:
    """Log the order that makes a world, unless it exists. Says whether the world is new."""
    assert isinstance(creation.command, CreateWorld)
    records, orders = RecordLog(bus, name), OrderLog(bus, name)
    if (await records.head()).position:
        return False
    await records.create()
    await orders.create(epoch=1)
    await orders.append_first(OrderBatch([creation]))
    # The card comes last: no service logs an order for a world that has none.
    bucket = await open_bucket(bus, BUCKET)
    with bus_errors(f"list the world {name}"):
        try:
            await bucket.create(
                name, msgspec.json.encode(WorldCard(name, 1, creation.command.ruleset))
            )
        except KeyWrongLastSequenceError:  # somebody was first, perhaps with other rules
            return False
    return True


async def import_world(bus: Bus, name: str, lines: Iterable[bytes], least_epoch: int = 0) -> None:
    """Store a record log as a new world, which starts paused in a new epoch.

    An import that was cut short can be run again, and goes on where it stopped.
    """
    records, orders = RecordLog(bus, name), OrderLog(bus, name)
    if await orders.epoch() is not None:
        raise WorldError(f"The world {name} exists already. Choose another name or data folder.")
    await records.create()
    writer = await records.writer()
    stored, chain = writer.head, ChainReader(Record)
    foreign = WorldError(f"The world {name} holds other records already. Choose another name.")
    creation, epoch = None, 0
    batch: list[bytes] = []
    size = 0
    for line in lines:
        record = chain.read(line)
        creation, epoch = creation or record.order, record.epoch
        if record.position == stored.position and record.hash != stored.hash:
            raise foreign
        if record.position > stored.position:
            batch.append(line)
            size += len(line)
        if size >= _IMPORT_BATCH_BYTES:
            await writer.append(batch)
            batch, size = [], 0
    if chain.head.position < stored.position:
        raise foreign
    if not (creation and isinstance(creation.command, CreateWorld)):
        raise WorldError("The log does not begin with the record that creates a world.")
    await writer.append(batch)
    epoch = max(epoch + 1, least_epoch)
    await orders.create(epoch)
    await post_card(bus, WorldCard(name, epoch, creation.command.ruleset))
