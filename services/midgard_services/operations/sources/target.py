"""The broker that a command works on: a data folder's, running or stopped, or one at a URL."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from midgard_services.infra.bus import Bus, connect
from midgard_services.infra.nats_server import DataFolder, PrivateBroker, broker_url
from midgard_services.infra.nats_server.config import STORE_FOLDER
from midgard_services.operations.errors import ToolError


@dataclass(frozen=True)
class Target:
    """Exactly one of the two."""

    data: Path | None
    nats: str | None = field(repr=False)

    @classmethod
    def choose(cls, data: Path | None, nats: str | None) -> Self:
        """The one that the options name, or else the one that the environment names."""
        if not (data or nats):
            folder, nats = os.environ.get("MIDGARD_DATA"), os.environ.get("MIDGARD_NATS") or None
            data = Path(folder) if folder else None
        if bool(data) == bool(nats):
            cause = "Two brokers are named" if data else "No broker is named"
            raise ToolError(f"{cause}. Give one of --data DIR and --nats URL.")
        return cls(data, nats)

    @asynccontextmanager
    async def url(self, may_be_new: bool = False) -> AsyncIterator[str]:
        if self.data is None:
            yield self.nats or ""
            return
        folder = DataFolder(self.data)
        async with AsyncExitStack() as stack:
            if may_be_new and not (folder.broker / STORE_FOLDER).is_dir():
                stack.enter_context(folder.lock())
                yield (await stack.enter_async_context(PrivateBroker(folder.broker))).url
            else:
                yield await stack.enter_async_context(broker_url(folder))

    @asynccontextmanager
    async def connected(self, name: str, may_be_new: bool = False) -> AsyncIterator[Bus]:
        async with self.url(may_be_new) as url, connect(url, name) as bus:
            yield bus
