"""Notices a private server that has stopped writing, and says when to start it again.

From NATS 2.14 on, a stream that has met a write error takes no more messages until the server is
restarted, even after the disk has room again.
"""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Final

import anyio
import msgspec
import structlog
from nats.aio.client import Client

import nats
from midgard_services.infra.nats_server.binary import Version

STOPS_WRITING_SINCE: Final = Version(2, 14, 0)
CHECK_S: Final = 1.0
ASK_S: Final = 5.0
# With less room than this, the server would soon stop again, or might not start at all.
ROOM_TO_RESTART_BYTES: Final = 8 * 1024 * 1024

log = structlog.get_logger()


class _Health(msgspec.Struct):
    error: str = ""


class _Answer(msgspec.Struct):
    data: _Health = msgspec.field(default_factory=_Health)


async def until_restart_would_help(system_url: str, folder: Path) -> None:
    """Return once the server has met a write error, and its disk has room."""
    while "write error" not in (error := await _health_error(system_url)):  # noqa: ASYNC110
        await asyncio.sleep(CHECK_S)
    cure = "It will be restarted as soon as its disk has room."
    log.error("the broker has stopped writing", cause=error, cure=cure)
    while shutil.disk_usage(folder).free < ROOM_TO_RESTART_BYTES:  # noqa: ASYNC110
        await asyncio.sleep(CHECK_S)


async def _health_error(system_url: str) -> str:
    """What the server says is wrong with it. It is empty if the server does not answer."""
    client = Client()
    # nats-py can swallow a cancellation, and anyio's timeout cancels again until the call ends.
    with suppress(nats.errors.Error, OSError), anyio.fail_after(ASK_S):
        await client.connect(system_url, allow_reconnect=False, error_cb=_ignore)
        async with client:
            answer = await client.request("$SYS.REQ.SERVER.PING.HEALTHZ", b"", ASK_S)
            return msgspec.json.decode(answer.data, type=_Answer).data.error
    return ""


async def _ignore(error: Exception) -> None:
    """A server that is down is reported by its supervisor."""
