"""The worlds on a broker: making one, importing one, and knowing which there are."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager
from typing import Final

import msgspec
import structlog
from nats.js.errors import KeyWrongLastSequenceError

from midgard_contracts.chain import ChainReader
from midgard_contracts.commands.admin import BeginEpoch, CreateWorld
from midgard_contracts.events.world import RulesetActivated, WorldCreated
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.wire import OrderBatch
from midgard_services.infra.bus import (
    Bus,
    OrderLog,
    RecordLog,
    bus_errors,
    open_bucket,
    watch_bucket,
)
from midgard_services.infra.bus.hold_log import HoldLogs

BUCKET: Final = "midgard-worlds"
_IMPORT_BATCH_BYTES: Final = 4 * 1024 * 1024

logger = structlog.get_logger()


class WorldError(Exception):
    """A world cannot be made or run. The message says why, and what to do."""


class WorldCard(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the stateless services need to know of a world. Its resolver keeps it true.

    A restore leaves the order that begins the epoch as `beginning`, for the resolver to record.
    """

    name: str
    epoch: int
    ruleset: Ruleset
    beginning: Order | None = None


class Declaration(msgspec.Struct, frozen=True):
    """Who restored a world and why, and how many records they know to have been dropped."""

    operator: str
    reason: str = ""
    dropped: int | None = None

    def order(self, epoch: int) -> Order:
        return Order(BeginEpoch(epoch, self.dropped, reason=self.reason), operator=self.operator)


class Worlds:
    """The cards, kept up to date. `changed` is set at each change, for its one waiter to clear."""

    def __init__(self) -> None:
        self._cards: dict[str, WorldCard] = {}
        self._loaded = asyncio.Event()
        # Not those whose card cannot be read, which only a newer release may know how to.
        self.removed: set[str] = set()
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
        (self.removed.add if value is None else self.removed.discard)(name)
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


async def beginning_of(bus: Bus, name: str, epoch: int) -> Order | None:
    """The order that a restore has left for this epoch, if any."""
    async with watch_worlds(bus) as worlds:
        card = worlds.get(name)
    return card.beginning if card and card.epoch == epoch else None


async def post_card(bus: Bus, card: WorldCard) -> None:
    bucket = await open_bucket(bus, BUCKET)
    with bus_errors(f"list the world {card.name}"):
        await bucket.put(card.name, msgspec.json.encode(card))


async def remove_card(bus: Bus, name: str) -> None:
    """Every service then lets go of the world."""
    bucket = await open_bucket(bus, BUCKET)
    with bus_errors(f"unlist the world {name}"):
        await bucket.delete(name)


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


async def import_world(
    bus: Bus,
    name: str,
    lines: Iterable[bytes],
    least_epoch: int = 0,
    hold_lines: Iterable[bytes] | None = None,
    declaration: Declaration | None = None,
) -> int:
    """Store a record log as a new world, which starts paused in a new epoch. Gives that epoch.

    An import that was cut short can be run again, and goes on where it stopped.
    """
    await require_new(bus, name)
    epoch, rules = await _store_records(bus, name, lines)
    if hold_lines is not None:
        await HoldLogs(bus, name).restore(hold_lines)
    orders = OrderLog(bus, name)
    await orders.create(max(epoch + 1, least_epoch))
    epoch = await orders.epoch() or 0
    beginning = declaration.order(epoch) if declaration else None
    await post_card(bus, WorldCard(name, epoch, rules, beginning))
    return epoch


async def require_new(bus: Bus, name: str) -> None:
    """What an unfinished import has left is no world yet: it has no card and no order."""
    async with watch_worlds(bus) as worlds:
        is_listed = worlds.get(name) is not None
    if is_listed or await OrderLog(bus, name).last_sequence():
        raise WorldError(f"The world {name} exists already. Choose another name or data folder.")


async def _store_records(bus: Bus, name: str, lines: Iterable[bytes]) -> tuple[int, Ruleset]:
    """Gives the epoch and the ruleset that the log ends with."""
    records = RecordLog(bus, name)
    await records.create()
    writer = await records.writer()
    stored, chain = writer.head, ChainReader(Record)
    foreign = WorldError(f"The world {name} holds other records already. Choose another name.")
    rules, epoch = None, 0
    batch: list[bytes] = []
    size = 0
    for line in lines:
        record = chain.read(line)
        epoch, first = record.epoch, record.events[0] if record.events else None
        if isinstance(first, WorldCreated | RulesetActivated):
            rules = first.ruleset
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
    if rules is None:
        raise WorldError("The log does not begin with the record that creates a world.")
    await writer.append(batch)
    return epoch, rules
