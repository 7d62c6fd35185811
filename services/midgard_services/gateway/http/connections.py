"""Keeps the number of connections under the limit on open files, and closes those that stall."""

import asyncio
import time
from typing import Final, Protocol

import structlog

from midgard_services.gateway.settings import GatewaySettings

# For the broker, the metrics, the children's pipes, and connections accepted but not yet counted.
SPARE_FILES: Final = 128
# The rest of the room is kept for requests, so that streams never crowd out `/healthz`.
_STREAMS_SHARE: Final = 0.8
_SWEEP_S: Final = 1.0
_WARN_EVERY_S: Final = 60.0

logger = structlog.get_logger()


class Connection(Protocol):
    def time_out(self) -> None: ...
    def evict(self) -> None: ...


class Connections:
    """A connection is *waiting* while it is the client's turn: idle, or with a half-sent request.

    When there is no room for a new connection, the one that has waited longest makes way. So
    stalled clients cannot keep others out, however many they are.
    """

    def __init__(self, settings: GatewaySettings, open_files: int) -> None:
        self.settings = settings
        self._open_files = open_files
        self._room = max(open_files - SPARE_FILES, open_files // 2)
        self._room_for_streams = int(self._room * _STREAMS_SHARE)
        self._http: set[Connection] = set()
        self._deadlines: dict[Connection, float] = {}
        self._warn_at = 0.0
        self.streams: set[object] = set()
        if self._room_for_streams < settings.max_streams:
            self._warn("few_open_files")

    def admit(self, connection: Connection) -> bool:
        if len(self._http) + len(self.streams) >= self._room:
            self._warn_of_crowding()
            if (oldest := next(iter(self._deadlines), None)) is None:
                return False
            self.forget(oldest)
            oldest.evict()
        self._http.add(connection)
        return True

    def admits_stream(self) -> bool:
        if len(self.streams) >= self._room_for_streams:
            self._warn_of_crowding()
            return False
        return True

    def wait(self, connection: Connection, seconds: float) -> None:
        self._deadlines.pop(connection, None)
        self._deadlines[connection] = time.monotonic() + seconds

    def stop_waiting(self, connection: Connection) -> None:
        self._deadlines.pop(connection, None)

    def forget(self, connection: Connection) -> None:
        self._http.discard(connection)
        self.stop_waiting(connection)

    async def sweep(self) -> None:
        """Until cancelled. One sweep costs less than a timer for each request."""
        while True:
            await asyncio.sleep(min(_SWEEP_S, self.settings.request_wait_s))
            now = time.monotonic()
            for connection in [each for each, at in self._deadlines.items() if at <= now]:
                self.stop_waiting(connection)
                connection.time_out()

    def _warn_of_crowding(self) -> None:
        if (now := time.monotonic()) >= self._warn_at:
            self._warn_at = now + _WARN_EVERY_S
            self._warn("connections_full")

    def _warn(self, event: str) -> None:
        logger.warning(
            event,
            open_files=self._open_files,
            max_connections=self._room,
            max_streams=self._room_for_streams,
            cure="Raise the hard limit on open files: `ulimit -Hn`, or systemd's LimitNOFILE.",
        )
