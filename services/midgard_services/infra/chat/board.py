"""Notices, which stand until they are taken down."""

from collections.abc import Callable
from contextlib import suppress
from typing import Final

import msgspec
from msgspec.structs import replace
from nats.js.errors import KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from midgard_contracts.chat import Message
from midgard_contracts.errors import ProblemError
from midgard_services.infra.bus import Bus, BusError, bus_errors, open_bucket

NOTICES: Final = "midgard-notices"
MAX_TRIES: Final = 20

_decode: Final = msgspec.json.Decoder(list[Message]).decode


class Board:
    """A room's notices are one value, so that their limit holds however many post at once."""

    def __init__(self, bucket: KeyValue) -> None:
        self._bucket = bucket

    async def notices(self, room: str) -> list[Message]:
        return (await self._read(room))[0]

    async def pin(self, room: str, notice: Message, most: int) -> list[Message]:
        """A player's notice that stands already is not doubled, so a retry is safe."""

        def add(notices: list[Message], revision: int) -> list[Message]:
            if any((n.player_id, n.text) == (notice.player_id, notice.text) for n in notices):
                return notices
            if len(notices) >= most:
                raise ProblemError("board_full", f"{most} notices stand. Take one down first.")
            return [*notices, replace(notice, id=revision + 1)]

        return await self._change(room, add)

    async def take_down(self, room: str, notice_id: int) -> list[Message]:
        def remove(notices: list[Message], revision: int) -> list[Message]:
            if all(notice.id != notice_id for notice in notices):
                raise ProblemError("not_found", f"There is no notice {notice_id} standing.")
            return [notice for notice in notices if notice.id != notice_id]

        return await self._change(room, remove)

    async def _change(
        self, room: str, change: Callable[[list[Message], int], list[Message]]
    ) -> list[Message]:
        for _ in range(MAX_TRIES):
            notices, revision = await self._read(room)
            changed = change(notices, revision)
            with bus_errors("store notices"), suppress(KeyWrongLastSequenceError):
                await self._bucket.update(room, msgspec.json.encode(changed), last=revision)
                return changed
        raise BusError("Others keep changing the notices.")

    async def _read(self, room: str) -> tuple[list[Message], int]:
        with bus_errors("read notices"), suppress(NotFoundError):
            entry = await self._bucket.get(room)
            return _decode(entry.value or b"[]"), entry.revision or 0
        return [], 0


async def open_board(bus: Bus) -> Board:
    return Board(await open_bucket(bus, NOTICES))
