"""What a NATS server says of itself, and whether its version can be trusted with a log."""

import asyncio
import re
from contextlib import closing
from typing import Final

import msgspec
import structlog
from nats.aio.client import Client

from midgard_services.infra.bus.errors import BusError

# Older servers have lost acknowledged writes when a cluster's leader was killed.
LEAST_VERSION: Final = (2, 10, 23)
# In an older cluster, a node with an empty disk can elect a node that lacks acknowledged writes.
LEAST_CLUSTER_VERSION: Final = (2, 12, 0)

logger = structlog.get_logger()


class ServerInfo(msgspec.Struct):
    version: str
    cluster: str = ""


async def read_server_info(client: Client) -> ServerInfo:
    """Read the INFO line with which a server greets anyone. nats-py keeps its own copy private."""
    if (url := client.connected_url) is None:
        raise ConnectionResetError
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    with closing(writer):
        return msgspec.json.decode((await reader.readline()).removeprefix(b"INFO"), type=ServerInfo)


def check_version(server: ServerInfo) -> None:
    """Refuse a cluster that can lose writes in a crash, and warn of any other old server."""
    version = tuple(map(int, re.findall(r"\d+", server.version)[:3]))
    wanted = LEAST_CLUSTER_VERSION if server.cluster else LEAST_VERSION
    if version >= wanted:
        return
    cure = f"Upgrade it to {'.'.join(map(str, wanted))} or later."
    if not server.cluster:
        logger.warning("broker_old", version=server.version, cure=cure)
    elif version < LEAST_VERSION:
        raise BusError(f"This cluster runs NATS {server.version}, which can lose writes. {cure}")
    else:
        logger.warning(
            "cluster_can_lose_writes",
            version=server.version,
            cause="A node that starts with an empty disk can LOSE ACKNOWLEDGED COMMANDS.",
            cure=f'{cure} Until then, follow "Replacing a disk" in docs/running.md.',
        )
