"""Asking a service whether it works. It answers with nothing, or with what is wrong."""

from typing import Final

from midgard_services.infra.bus.connection import Bus
from midgard_services.infra.bus.errors import BusError

HEARTBEAT_WAIT_S: Final = 2.0


async def trouble_at(bus: Bus, subject: str) -> str | None:
    """Empty if the service works, and None if it does not answer."""
    try:
        return (await bus.request(subject, b"", HEARTBEAT_WAIT_S)).decode(errors="replace")
    except BusError:
        return None
