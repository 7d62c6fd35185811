"""Serves finished files over the bus. A file may be huge, so each request gets one piece of it."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Final

from midgard_services.infra.bus import Bus

PIECE_BYTES: Final = 512 * 1_024
MAX_DOWNLOADS: Final = 4
ABANDONED_AFTER_S: Final = 60


class Downloads:
    def __init__(self, bus: Bus, subject: str) -> None:
        self._bus = bus
        self._subject = subject
        self._offers: set[asyncio.Task[None]] = set()

    @property
    def is_full(self) -> bool:
        return len(self._offers) >= MAX_DOWNLOADS

    async def offer(self, path: Path) -> str:
        """Return a subject that serves the file until it is read to its end or abandoned.

        The file is opened at once, so the caller may delete it.
        """
        subject = f"{self._subject}.{os.urandom(16).hex()}"
        listening = asyncio.Event()
        offer = asyncio.create_task(self._serve(subject, path.open("rb"), listening))
        self._offers.add(offer)
        offer.add_done_callback(self._offers.discard)
        offer.add_done_callback(lambda _: listening.set())
        await listening.wait()
        return subject

    def close(self) -> None:
        for offer in self._offers:
            offer.cancel()

    async def _serve(self, subject: str, file: BinaryIO, listening: asyncio.Event) -> None:
        loop = asyncio.get_running_loop()

        async def read(offset: bytes) -> bytes:
            piece = await asyncio.to_thread(os.pread, file.fileno(), PIECE_BYTES, int(offset))
            # The last piece still needs a moment to be sent.
            linger_s = ABANDONED_AFTER_S if len(piece) == PIECE_BYTES else 1
            deadline.reschedule(loop.time() + linger_s)
            return piece

        with file, suppress(TimeoutError):
            async with (
                asyncio.timeout(ABANDONED_AFTER_S) as deadline,
                self._bus.serve(subject, read),
            ):
                listening.set()
                await loop.create_future()
