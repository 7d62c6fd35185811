"""Connects to a source's broker: a NATS server, or a data folder's, running or stopped."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from midgard_services.infra.bus import Bus, connect
from midgard_services.infra.nats_server import DataFolder, PrivateBroker, broker_url, running_url
from midgard_services.infra.nats_server.config import STORE_FOLDER
from midgard_services.infra.worlds import watch_worlds
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import DEFAULT_WORLD, Source, checked_world


def is_stopped_folder(source: Source) -> bool:
    """Whether the source is a data folder that has a broker's files, but no running broker."""
    if source.data is None:
        return False
    broker = DataFolder(source.data).broker
    return broker.is_dir() and running_url(broker) is None


@asynccontextmanager
async def url_of(source: Source, may_be_new: bool = False) -> AsyncIterator[str]:
    """The broker's URL. For a stopped folder, a broker runs until the block ends.

    With `may_be_new`, a folder that holds no data yet is set up instead of being refused.
    """
    if source.data is None:
        yield source.nats or ""
        return
    folder = DataFolder(source.data)
    async with AsyncExitStack() as stack:
        if may_be_new and not (folder.broker / STORE_FOLDER).is_dir():
            stack.enter_context(folder.lock())
            yield (await stack.enter_async_context(PrivateBroker(folder.broker))).url
        else:
            yield await stack.enter_async_context(broker_url(folder))


@asynccontextmanager
async def connected(source: Source, name: str, may_be_new: bool = False) -> AsyncIterator[Bus]:
    """A connection to the source's broker. `name` labels it in the broker's monitoring."""
    async with url_of(source, may_be_new) as url, connect(url, name) as bus:
        yield bus


async def world_meant(bus: Bus, named: str | None) -> str:
    """With several worlds and no `main`, a guess could ban a player in the wrong round."""
    if named is not None:
        return checked_world(named)
    async with watch_worlds(bus) as worlds:
        names = [card.name for card in worlds.cards()]
    if len(names) > 1 and DEFAULT_WORLD not in names:
        raise ToolError(f"Name one of {', '.join(names)} with --world.")
    return names[0] if len(names) == 1 else DEFAULT_WORLD
