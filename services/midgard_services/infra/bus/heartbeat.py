"""Checks whether a service works. It answers an empty request with nothing, or with its trouble."""

from typing import Final

from midgard_services.infra.bus.connection import Bus
from midgard_services.infra.bus.errors import BusError

HEARTBEAT_WAIT_S: Final = 2.0


async def trouble_at(bus: Bus, subject: str) -> str | None:
    """What the service says is wrong: empty if it works, and None if it does not answer."""
    try:
        return (await bus.request(subject, b"", HEARTBEAT_WAIT_S)).decode(errors="replace")
    except BusError:
        return None
