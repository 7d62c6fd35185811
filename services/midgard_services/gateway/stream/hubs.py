"""Admits streams, and keeps a hub running for each world that has any."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import structlog

from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_services.gateway.settings import GatewaySettings
from midgard_services.gateway.stream.frames import Cursor, history_changed
from midgard_services.gateway.stream.hub import Hub
from midgard_services.gateway.stream.reader import Reader
from midgard_services.infra.accounts import Identity
from midgard_services.infra.bus import Bus, BusError, RecordLog
from midgard_services.infra.chat import Rooms
from midgard_services.infra.worlds import Worlds

TOKEN_ENDED: Final = problem("unauthenticated", "The token expired or was revoked. Log in again.")
_RETRY_AFTER_S: Final = 5

logger = structlog.get_logger()


class Hubs:
    def __init__(self, bus: Bus, worlds: Worlds, settings: GatewaySettings) -> None:
        self._bus = bus
        self._worlds = worlds
        self._settings = settings
        self._hubs: dict[str, Hub] = {}
        self._running: set[asyncio.Task[None]] = set()
        self._relays: dict[Hub, asyncio.Task[None]] = {}
        self._by_account: dict[str, set[Reader]] = {}
        self._by_token: dict[str, set[Reader]] = {}
        self._open = 0

    async def head(self, world: str) -> int:
        try:
            return (await RecordLog(self._bus, world).head()).position
        except BusError as error:
            raise ProblemError("unavailable", log_away().detail, _RETRY_AFTER_S) from error

    async def last_said(self, world: str) -> int | None:
        """Where the world's chat stands, if it has any. Records flow even if chat cannot."""
        card = self._worlds.get(world)
        if card is None or card.ruleset.alliances is None:
            return None
        try:
            return await Rooms(self._bus, world).open(card.ruleset.alliances)
        except BusError as error:
            logger.warning("chat_unavailable", world=world, cause=str(error))
            return None

    @contextmanager
    def admit(
        self, world: str, identity: Identity, cursor: Cursor | None, head: int, said: int | None
    ) -> Iterator[tuple[Hub, Reader]]:
        """Add a reader after `cursor`, or else after `head`, the log's last position.

        If the cursor cannot be resumed from, the reader has already ended.
        """
        self._check_room(identity)
        hub = self._hub(world, head)
        if said is not None and hub not in self._relays:
            chat = Rooms(self._bus, world).follow(said)
            self._relays[hub] = asyncio.create_task(hub.relay(chat))
        start = cursor.position if cursor else head
        reader = Reader(identity, start + 1, self._settings.max_unsent_bytes)
        if cursor and (fault := self._fault_in(cursor, hub.epoch, head)):
            reader.end(fault)
        self._open += 1
        hub.add(reader)
        try:
            with (
                _indexed(self._by_account, identity.account, reader),
                _indexed(self._by_token, identity.digest, reader),
            ):
                yield hub, reader
        finally:
            hub.remove(reader)
            self._open -= 1

    def end_token(self, digest: str) -> None:
        for reader in self._by_token.get(digest, ()):
            reader.end(TOKEN_ENDED)

    async def aclose(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _check_room(self, identity: Identity) -> None:
        settings = self._settings
        if self._open >= settings.max_streams:
            detail = f"This gateway already has {settings.max_streams} streams. Try again shortly."
            raise ProblemError("unavailable", detail, _RETRY_AFTER_S)
        own = len(self._by_account.get(identity.account, ()))
        if settings.rate_limit and own >= settings.max_streams_per_account:
            detail = f"This account already has {own} streams. Close one first."
            raise ProblemError("rate_limited", detail, _RETRY_AFTER_S)

    def _fault_in(self, cursor: Cursor, epoch: int, head: int) -> Problem | None:
        if cursor.epoch not in (None, epoch) or cursor.position > head:
            return history_changed().problem
        if head - cursor.position > self._settings.max_catch_up:
            return problem(
                "resync_required",
                f"The cursor is over {self._settings.max_catch_up} records old."
                " Read the views again, and connect with their `position` as `after`.",
            )
        return None

    def _hub(self, world: str, head: int) -> Hub:
        hub, epoch = self._hubs.get(world), self._epoch(world)
        if hub is None or hub.epoch != epoch:
            hub = self._hubs[world] = Hub(RecordLog(self._bus, world), epoch, head)
            task = asyncio.create_task(self._run(world, hub))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        return hub

    def _epoch(self, world: str) -> int:
        if card := self._worlds.get(world):
            return card.epoch
        raise ProblemError("not_found", "The world is gone. GET /v1/worlds lists the worlds.")

    async def _run(self, world: str, hub: Hub) -> None:
        """Run a hub until it has no readers or fails. Its readers then resume on a new one."""
        why = log_away()
        following = asyncio.create_task(hub.follow())
        try:
            while any(hub.readers()):
                await asyncio.wait([following], timeout=self._settings.heartbeat_s)
                if following.done():
                    return following.result()
                if (relay := self._relays.get(hub)) and relay.done():
                    return relay.result()
                if self._epoch(world) != hub.epoch:
                    raise history_changed()
                hub.beat()
        except ProblemError as error:
            why = error.problem
        except Exception:
            logger.exception("stream_hub_failed", world=world)
        finally:
            if self._hubs.get(world) is hub:
                del self._hubs[world]
            for reader in hub.readers():
                reader.end(why)
            tasks = [following, self._relays.pop(hub, following)]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)


def log_away() -> Problem:
    detail = "The world's log cannot be read. Connect again shortly, with the last cursor."
    return problem("unavailable", detail)


@contextmanager
def _indexed(index: dict[str, set[Reader]], key: str, reader: Reader) -> Iterator[None]:
    index.setdefault(key, set()).add(reader)
    try:
        yield
    finally:
        index[key].remove(reader)
        if not index[key]:
            del index[key]
